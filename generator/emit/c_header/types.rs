//! Type definitions, in dependency order.

use super::sections::Section;
use super::syntax::{escape_cpp_params, format_member};
use crate::c::{CType, Record};
use crate::model::{Api, Item, Set, Type};

pub fn format_type_definitions(section: &Section, api: &Api) -> String {
    let (declared, defined, text) = Default::default();
    let mut writer = TypeWriter { api, section, declared, defined, text };
    for name in section.items.keys() {
        writer.declare_tags(name);
        writer.define_type(name);
    }
    writer.text
}

struct TypeWriter<'a> {
    api: &'a Api,
    section: &'a Section<'a>,
    /// The names and struct tags that have been declared.
    declared: Set<String>,
    /// The types that are complete.
    defined: Set<&'a str>,
    text: String,
}

impl<'a> TypeWriter<'a> {
    fn get_local_type(&self, name: &str) -> Option<&'a Item<Type>> {
        self.api.types.get(name).filter(|_| self.section.items.contains_key(name))
    }

    /// Forward-declares struct tags, because a tag that first appears in a parameter list is local
    /// to that prototype.
    fn declare_tags(&mut self, name: &str) {
        let signatures = self.api.commands.get(name).map(|command| &command.signature);
        let definition = self
            .get_local_type(name)
            .filter(|item| !item.is_handle())
            .map(|item| self.restore_c_type(&item.ty));
        for ty in
            signatures.into_iter().flat_map(|signature| signature.iter_types()).chain(&definition)
        {
            ty.walk(&mut |child| {
                if matches!(child, CType::Tag(_)) && self.declared.insert(child.to_string()) {
                    self.text.insert_str(0, &format!("{child};\n"));
                }
            });
        }
    }

    /// Declares `name`, so that pointers to it are valid.
    fn declare_type(&mut self, name: &str) {
        let Some(item) = self.get_local_type(name).filter(|_| !self.declared.contains(name)) else {
            return;
        };
        self.declared.insert(name.to_owned());
        if let Some(record) = item.as_record() {
            self.text += &format!("typedef {} _{name} {name};\n", get_record_keyword(record));
        } else {
            self.write_dependencies(&item.ty, false);
            self.text +=
                &format!("typedef {};\n", self.restore_c_type(&item.ty).to_c_declaration(name));
        }
    }

    /// Defines `name`, so that it is a complete type.
    fn define_type(&mut self, name: &str) {
        let Some(item) = self.get_local_type(name).filter(|item| self.defined.insert(&item.name))
        else {
            return;
        };
        let CType::Record(record) = self.restore_c_type(&item.ty) else {
            self.declare_type(name);
            return self.write_dependencies(&item.ty, true);
        };
        self.write_dependencies(&item.ty, true);
        let members: String = record.members.iter().map(format_member).collect();
        let body = format!("{} _{name} {{\n{members}}}", record.format_keyword());
        let definition = match self.declared.insert(name.to_owned()) {
            true => format!("typedef {body} {name};\n"),
            false => format!("{body};\n"),
        };
        self.text += &match record.max_alignment {
            Some(bytes) => format!("#pragma pack(push, {bytes})\n{definition}#pragma pack(pop)\n"),
            None => definition,
        };
    }

    /// Writes the declarations and definitions that a use of `ty` requires.
    fn write_dependencies(&mut self, ty: &CType, by_value: bool) {
        match ty {
            CType::Named(name) if self.api.get_nested_record(name).is_some() => {
                self.write_dependencies(&self.api.types[name.as_str()].ty, true)
            }
            CType::Named(name) if by_value => self.define_type(name),
            CType::Named(name) => self.declare_type(name),
            _ => {
                let contains_children = matches!(ty, CType::Array { .. } | CType::Record(_));
                ty.iter_children()
                    .for_each(|child| self.write_dependencies(child, contains_children));
            }
        }
    }

    /// Returns `ty` with its nested records inlined and its parameter names escaped.
    fn restore_c_type(&self, ty: &CType) -> CType {
        fn escape_params(ty: &mut CType) {
            ty.iter_children_mut().for_each(escape_params);
            if let CType::Function(signature) = ty {
                **signature = escape_cpp_params(signature);
            }
        }
        let mut ty = self.api.inline_nested_records(ty);
        escape_params(&mut ty);
        ty
    }
}

fn get_record_keyword(record: &Record) -> &'static str {
    if record.is_union { "union" } else { "struct" }
}
