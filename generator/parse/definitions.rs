//! `<type>`, `<enums>`, `<enum>` and `<command>`.

use super::schema::Reader;
use super::xml::Element;
use crate::c::{self, CType, Declaration, Expr, Primitive, Record, Signature};
use crate::diagnostics::{Code, Diagnostic, Name, make_count_limit_error, make_unsupported_error};
use crate::model::{Block, Definition, DefinitionKind, Deprecation, ParamHint, Version};

/// The maximum number of parameters of a command: the number that every C compiler supports.
pub const MAX_PARAMS: usize = 127;

type ReadResult = Result<(), Diagnostic>;

impl Reader<'_> {
    /// `category` is unreliable, so a type is classified by its text.
    pub fn read_type(&mut self, element: &Element) -> ReadResult {
        let category = element.get_value("category").unwrap_or_default();
        let mut enumerators = Vec::new();
        let mut definition = if let Some(alias) = self.read_attribute(element, "alias") {
            Definition::new(self.read_name(element)?, DefinitionKind::Type(CType::Named(alias)))
        } else if matches!(category, "struct" | "union") {
            let members = self.collect_children(element, &["member"]);
            let members =
                members.into_iter().map(|member| c::parse_members(&self.read_fragment(member)));
            let members = members.collect::<Result<Vec<_>, _>>()?.concat();
            if members.is_empty() {
                return Err(make_unsupported_error(
                    format_args!("a {category} with no members"),
                    &self.get_span(element),
                ));
            }
            let record = Record::new(category == "union", members);
            Definition::new(self.read_name(element)?, DefinitionKind::Type(CType::Record(record)))
        } else if element.iter_elements().any(|child| child.name == "proto") {
            self.read_function_pointer(element)?
        } else {
            let text = self.read_fragment(element);
            if text.is_include()
                || element.get_value("name").and_then(Primitive::from_name).is_some()
            {
                self.registry.unbound.extend(element.get_value("name").map(str::to_owned));
                return Ok(());
            } else if !text.is_blank() {
                let mut definition = c::parse_definition(&text)?;
                enumerators = std::mem::take(&mut definition.enumerators);
                Definition::from(definition)
            } else if category == "enum" {
                let ty = CType::Named(self.get_span(element).wrap("int".to_owned()));
                Definition::new(self.read_name(element)?, DefinitionKind::Type(ty))
            } else {
                Definition::new(self.read_name(element)?, DefinitionKind::Foreign)
            }
        };
        if let Some(pack) = self.read_attribute(element, "pack") {
            apply_packing(&mut definition, &pack)?;
        }
        let type_name = definition.name.clone();
        self.registry
            .definitions
            .push(Definition { deprecated: parse_deprecation(element), ..definition });
        for (name, value) in enumerators {
            self.enumerators.entry(type_name.value.clone()).or_default().push(name.clone());
            let constant = Definition::new(name, DefinitionKind::Constant(value));
            self.registry.definitions.push(Definition { ty: Some(type_name.clone()), ..constant });
        }
        Ok(())
    }

    /// Reads a `<type>` that has `<proto>` and `<param>` elements. It is a `CL_CALLBACK`.
    fn read_function_pointer(&mut self, element: &Element) -> Result<Definition, Diagnostic> {
        let parts = self.collect_children(element, &["proto", "param"]);
        let Some(proto) = parts.iter().find(|part| part.name == "proto") else {
            return Err(Diagnostic::error(Code::MissingElement, "`<type>` has no `<proto>`")
                .at(&self.get_span(element)));
        };
        let proto = c::parse_param(&self.read_fragment(proto))?;
        let name = if proto.name.is_empty() { self.read_name(element)? } else { proto.name };
        let (params, _) = self.read_params(&parts, &name)?;
        let signature = Signature { returns: proto.ty, params, cdecl: false };
        Ok(Definition::new(name, DefinitionKind::Type(CType::Function(Box::new(signature)))))
    }

    /// Reads the `<param>` elements among the `parts` of the function `name`.
    fn read_params(
        &mut self,
        parts: &[&Element],
        name: &Name,
    ) -> Result<(Vec<Declaration>, Vec<ParamHint>), Diagnostic> {
        let (mut params, mut hints) = (Vec::new(), Vec::new());
        for part in parts.iter().filter(|part| part.name == "param") {
            if params.len() == MAX_PARAMS {
                return Err(make_count_limit_error(MAX_PARAMS, "parameters", &name.span));
            }
            let text = self.read_fragment(part);
            let param = c::parse_param(&text)?;
            let len =
                self.read_attribute(part, "len").or_else(|| get_declared_length(&text, &param));
            let optional =
                part.get_value("optional").is_some_and(|levels| levels.starts_with("true"));
            if len.is_some() || optional {
                hints.push(ParamHint { param: param.name.value.clone(), len, optional });
            }
            params.push(param);
        }
        Ok((c::remove_void_param(params), hints))
    }

    /// Reads the `group` attribute, a comma-separated list, and records its `etype`.
    pub fn read_groups(&mut self, element: &Element) -> Vec<String> {
        let Some(list) = element.get_value("group") else { return Vec::new() };
        let groups: Vec<_> = list.split(',').map(|group| group.trim().to_owned()).collect();
        if element.get_value("etype") == Some("bitfield") {
            self.registry.bitfield_groups.extend(groups.iter().cloned());
        }
        groups
    }

    /// Makes each `<require>` that lists a C enum require its enumerators too.
    pub fn require_enumerators(&mut self) {
        let features = self.registry.features.iter_mut().filter(|_| !self.enumerators.is_empty());
        for require in features.flat_map(|feature| &mut feature.requires) {
            let lists = require.names.iter().filter_map(|name| self.enumerators.get(name.as_str()));
            let enumerators: Vec<_> = lists.flatten().cloned().collect();
            require.names.extend(enumerators);
        }
    }

    pub fn read_block(&mut self, element: &Element) -> ReadResult {
        let name = element.get_attribute("name").and_then(|_| self.read_name(element).ok());
        let name = name.or_else(|| self.read_attribute(element, "group"));
        let name = name.unwrap_or_else(|| self.get_span(element).wrap(String::new()));
        let first_index = self.registry.definitions.len();
        self.read_children(element, "enum", |reader, constant| {
            reader.read_constant(constant, Some(&name))
        });
        let mut groups = self.read_groups(element);
        groups.retain(|group| *group != *name);
        for constant in &mut self.registry.definitions[first_index..] {
            constant.groups.extend_from_slice(&groups);
        }
        let mut read_bound = |attribute| {
            let text = self.read_attribute(element, attribute)?;
            let value = c::parse_integer(&text).ok_or_else(|| {
                let message = format!("`{text}` is not an integer, so the block has no range");
                Diagnostic::warning(Code::InvalidRange, message).at(&text.span)
            });
            Some(text.span.wrap(self.diagnostics.check(value)?))
        };
        let range = read_bound("start").zip(read_bound("end"));
        let range = range.map(|(start, end)| start.span.wrap((start.min(*end), start.max(*end))));
        self.registry.blocks.push(Block {
            name,
            vendor: element.get_value("vendor").map(str::to_owned),
            range,
        });
        Ok(())
    }

    pub fn read_constant(&mut self, element: &Element, block: Option<&Name>) -> ReadResult {
        const VALUE_ATTRIBUTES: [&str; 3] = ["value", "bitpos", "alias"];
        let name = self.read_name(element)?;
        if let Some(offset) = self.read_attribute(element, "offset") {
            return Err(
                make_unsupported_error("the `offset` attribute", &offset.span).help("use `value`")
            );
        }
        let value = match VALUE_ATTRIBUTES.map(|attribute| self.read_attribute(element, attribute))
        {
            [Some(value), None, None] => {
                c::parse_expression(&c::Fragment::from_text(&value, &value.span))?
            }
            [None, Some(bit), None] => Expr::Bit(bit.parse().map_err(|_| {
                Diagnostic::error(Code::InvalidValue, format!("`{bit}` is not a valid `bitpos`"))
                    .at(&bit.span)
            })?),
            [None, None, Some(alias)] => Expr::Name(alias),
            [None, None, None] => {
                return Err(self.make_missing_attribute_error(element, "value", &VALUE_ATTRIBUTES));
            }
            _ => {
                let error = Diagnostic::error(
                    Code::InvalidValue,
                    format!("`{name}` has more than one value"),
                );
                return Err(error.at(&name.span).help("keep one of `value`, `bitpos` and `alias`"));
            }
        };
        // `type` is a type's name or a literal's suffix.
        let ty = self.read_attribute(element, "type");
        let suffix_type = ty.as_ref().and_then(|suffix| get_suffix_type(suffix));
        let ty = ty.filter(|_| suffix_type.is_none());
        let groups = self.read_groups(element);
        let block = self.read_attribute(element, "extends").or_else(|| block.cloned());
        let definition = Definition::new(name, DefinitionKind::Constant(value));
        self.registry.definitions.push(Definition {
            block,
            ty,
            groups,
            suffix_type,
            deprecated: parse_deprecation(element),
            ..definition
        });
        Ok(())
    }

    pub fn read_command(&mut self, element: &Element) -> ReadResult {
        let parts = self.collect_children(element, &["proto", "param", "alias"]);
        let mut definition = if let Some(proto) = parts.iter().find(|part| part.name == "proto") {
            let proto = c::parse_proto(&self.read_fragment(proto))?;
            let (params, hints) = self.read_params(&parts, &proto.name)?;
            let signature = Signature { returns: proto.ty, params, cdecl: false };
            Definition { hints, ..Definition::new(proto.name, DefinitionKind::Command(signature)) }
        } else if let Some(alias) = self.read_attribute(element, "alias") {
            Definition::new(self.read_name(element)?, DefinitionKind::CommandAlias(alias))
        } else {
            return Err(Diagnostic::error(Code::MissingElement, "`<command>` has no `<proto>`")
                .at(&self.get_span(element)));
        };
        let errors = element.get_value("errorcodes").into_iter().flat_map(|codes| codes.split(','));
        definition.errors = errors.map(|code| code.trim().to_owned()).collect();
        definition.deprecated = parse_deprecation(element);
        for alias in parts.iter().filter(|part| part.name == "alias") {
            let alias = Definition::new(
                self.read_name(alias)?,
                DefinitionKind::CommandAlias(definition.name.clone()),
            );
            self.registry.definitions.push(Definition { is_implied: true, ..alias });
        }
        self.registry.definitions.push(definition);
        Ok(())
    }
}

/// The C type of an integer literal with `suffix`, if it has the same size on every target.
fn get_suffix_type(suffix: &str) -> Option<&'static str> {
    match suffix {
        "u" | "U" => Some("unsigned int"),
        "ll" | "LL" => Some("int64_t"),
        "ull" | "ULL" => Some("uint64_t"),
        _ => None,
    }
}

/// Applies the `pack` attribute of a `<type>`, which has the effect of `#pragma pack`.
fn apply_packing(definition: &mut Definition, pack: &Name) -> ReadResult {
    let message = match (&mut definition.kind, pack.parse()) {
        (DefinitionKind::Type(CType::Record(record)), Ok(bytes @ (1 | 2 | 4 | 8 | 16))) => {
            record.limit_alignment(bytes);
            return Ok(());
        }
        (DefinitionKind::Type(CType::Record(_)), _) => {
            format!("`pack` must be 1, 2, 4, 8 or 16, not `{pack}`")
        }
        _ => "`pack` requires a struct or a union".to_owned(),
    };
    Err(Diagnostic::error(Code::InvalidValue, message).at(&pack.span))
}

/// The length in `T name[LENGTH]`, which is lost when the array decays to a pointer.
fn get_declared_length(text: &c::Fragment, param: &Declaration) -> Option<Name> {
    param.ty.get_pointee().filter(|_| text.contains('['))?;
    let CType::Array { len, .. } = c::parse_members(text).ok()?.pop()?.ty else { return None };
    Some(param.name.span.wrap(len.to_string()))
}

/// A suffix such as `..._1_2_DEPRECATED` names the last version that did not deprecate the item.
fn parse_deprecation(element: &Element) -> Option<Deprecation> {
    let parse_last_version = || -> Option<Version> {
        let (_, version) =
            element.get_value("suffix")?.strip_suffix("_DEPRECATED")?.split_once("VERSION_")?;
        version.replace('_', ".").parse().ok()
    };
    let is_always_deprecated =
        element.get_value("deprecated").is_some_and(|value| value != "false")
            || element
                .get_value("comment")
                .is_some_and(|comment| comment.eq_ignore_ascii_case("deprecated"));
    parse_last_version()
        .map(Deprecation::After)
        .or(is_always_deprecated.then_some(Deprecation::Always))
}
