//! What the stub driver and the loader layer share. Each is a crate without dependencies that has
//! C entry points and a trait with one method for each command.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use super::code_writer::{CodeWriter, make_comment};
use super::docs;
use super::tokens::make_ident;
use crate::c::{DataModel, Primitive, PrimitiveKind};
use crate::emit::file::{File, FileTree, WritePolicy};
use crate::model::{Api, Command, Item, Type};
use crate::plan::raw::RawItem;
use crate::plan::{RawCrate, Receiver, Signature, names};

/// One command's function.
pub struct Function<'a> {
    pub command: &'a Item<Command>,
    pub name: Ident,
    pub signature: &'a Signature,
    /// The names of the parameters.
    pub args: Vec<Ident>,
}

impl Function<'_> {
    /// Returns `name`, with as many underscores appended as distinguish it from every parameter.
    pub fn make_local_ident(&self, name: &str) -> Ident {
        let mut name = name.to_owned();
        while self.args.iter().any(|arg| *arg == name) {
            name.push('_');
        }
        make_ident(&name)
    }

    /// Writes the command's trait method. `signature` has no receiver, and `body` is unsafe.
    pub fn write_method(
        &self,
        out: &mut CodeWriter,
        api: &Api,
        signature: Signature,
        body: TokenStream,
    ) {
        let (command, name) = (self.command, &self.name);
        let signature = Signature { receiver: Some(Receiver::Shared), ..signature };
        let comment =
            make_comment("SAFETY: the arguments and the return type are those of this command.");
        let (summary, providers) =
            (docs::format_summary(command), docs::format_providers(api, command));
        out.write_doc(format!("{summary} {providers}"));
        out.write_item(quote! {
            unsafe fn #name #signature {
                #comment
                unsafe { #body }
            }
        });
    }
}

pub fn iter_functions<'a>(plan: &'a RawCrate) -> impl Iterator<Item = Function<'a>> {
    plan.iter_items().filter_map(|(_, item)| {
        let RawItem::FunctionType(function) = item else { return None };
        let (command, signature) = (function.binding.source, &function.signature);
        let args = signature.params.iter().map(|param| make_ident(&param.name)).collect();
        let name = make_ident(&names::to_item_name(&command.name));
        Some(Function { command, name, signature, args })
    })
}

/// Starts a file that imports the raw bindings.
pub fn start_file(docs: &str) -> CodeWriter {
    let mut out = CodeWriter::new(docs);
    out.write_lines("#![allow(deprecated, unused_imports, clippy::missing_safety_doc)]\n\n");
    out.write_lines("use std::ffi::*;\n\nuse crate::sys::*;\n\n");
    out
}

/// The safety comment of an entry point's body.
pub fn make_entry_point_comment() -> TokenStream {
    make_comment("SAFETY: the caller meets the specification's requirements for this command.")
}

/// Writes the slice `declaration`, with one element on each line.
pub fn write_table(out: &mut CodeWriter, docs: &str, declaration: &str, rows: Vec<String>) {
    out.write_blank_line();
    out.write_doc(docs);
    out.write_delimited(format_args!("pub static {declaration} = &["), "];", |out| {
        rows.iter().for_each(|row| out.write_line(format_args!("{row},")));
    });
}

/// Returns `Signed(SIZE)`, `Unsigned(SIZE)` or `Float(SIZE)`. `SIZE` may be `POINTER_SIZE`.
pub fn format_primitive(primitive: Primitive) -> String {
    let variant = match primitive.kind {
        PrimitiveKind::Signed => "Signed",
        PrimitiveKind::Unsigned | PrimitiveKind::Bool | PrimitiveKind::Void => "Unsigned",
        PrimitiveKind::Float => "Float",
    };
    match (primitive.get_size(DataModel::Pointer64), primitive.get_size(DataModel::Pointer32)) {
        (wide, narrow) if wide == narrow => format!("{variant}({wide})"),
        _ => format!("{variant}(POINTER_SIZE)"),
    }
}

/// Returns each key of the property list type `ty` whose value is a list, with its terminator.
pub fn list_property_terminators(api: &Api, ty: Option<&Item<Type>>) -> Vec<(i128, i128)> {
    let get_value = |name: &str| api.constants.get(name)?.value.as_int();
    let keys = ty.into_iter().flat_map(|item| &item.properties);
    keys.filter_map(|key| get_value(&key.key).zip(get_value(key.end.as_ref()?))).collect()
}

pub fn make_module_file(name: &str, text: impl Into<String>) -> File {
    File::new(format!("{name}.rs"), text)
}

/// Returns the crate `name`, with `sources` under `src/`. Its manifest and `user_file` are user-owned.
pub fn assemble_crate(name: &str, manifest: &str, user_file: File, sources: Vec<File>) -> FileTree {
    let user_files = [File::new("Cargo.toml", manifest.replace("@@name@@", name)), user_file];
    let mut tree = FileTree::default();
    tree.add_directory("src", sources);
    tree.files.extend(user_files.map(|file| file.with_policy(WritePolicy::IfMissing)));
    tree
}
