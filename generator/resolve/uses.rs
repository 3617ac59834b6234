//! The names that a definition uses.

use crate::c::{CType, Expr};
use crate::diagnostics::Name;
use crate::model::{Definition, DefinitionKind};

#[derive(Clone, Copy, PartialEq)]
pub enum UseKind {
    Type,
    Constant,
    Macro,
    Command,
}

impl UseKind {
    pub fn from_kind(kind: &DefinitionKind) -> Self {
        match kind {
            DefinitionKind::Type(_) | DefinitionKind::Foreign => Self::Type,
            DefinitionKind::Constant(_) => Self::Constant,
            DefinitionKind::Macro { .. } => Self::Macro,
            DefinitionKind::Command(_) | DefinitionKind::CommandAlias(_) => Self::Command,
        }
    }

    pub fn as_str(self) -> &'static str {
        ["type", "constant", "macro", "command"][self as usize]
    }
}

/// A name in a definition.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub name: &'a Name,
    /// The kind of definition that it must name.
    pub kind: UseKind,
    /// Whether it is a type behind a pointer, whose size is not needed.
    pub indirect: bool,
    /// Whether it is the type that a pointer points to.
    pub is_pointee: bool,
}

pub fn collect_uses(definition: &Definition) -> Vec<Use<'_>> {
    let mut uses =
        Vec::from_iter(definition.ty.as_ref().map(|ty| make_direct_use(ty, UseKind::Type)));
    match &definition.kind {
        DefinitionKind::Type(ty) => collect_type_uses(ty, false, &mut uses),
        DefinitionKind::Constant(value) => collect_expression_uses(value, &[], &mut uses),
        DefinitionKind::Macro { params, body } => collect_expression_uses(body, params, &mut uses),
        DefinitionKind::Command(signature) => {
            signature.iter_types().for_each(|ty| collect_type_uses(ty, true, &mut uses))
        }
        DefinitionKind::CommandAlias(target) => {
            uses.push(make_direct_use(target, UseKind::Command))
        }
        DefinitionKind::Foreign => {}
    }
    uses
}

fn make_direct_use(name: &Name, kind: UseKind) -> Use<'_> {
    Use { name, kind, indirect: false, is_pointee: false }
}

fn collect_expression_uses<'a>(value: &'a Expr, params: &[String], uses: &mut Vec<Use<'a>>) {
    value.visit_names(params, &mut |name, part| {
        let kind = match part {
            Expr::Call(..) => UseKind::Macro,
            Expr::Cast(..) => UseKind::Type,
            _ => UseKind::Constant,
        };
        uses.push(make_direct_use(name, kind));
    });
}

fn collect_type_uses<'a>(ty: &'a CType, indirect: bool, uses: &mut Vec<Use<'a>>) {
    match ty {
        CType::Named(name) => uses.push(Use { indirect, ..make_direct_use(name, UseKind::Type) }),
        CType::Pointer { to, .. } if let CType::Named(name) = &**to => {
            return uses.push(Use { name, kind: UseKind::Type, indirect: true, is_pointee: true });
        }
        CType::Array { len, .. } => collect_expression_uses(len, &[], uses),
        _ => {}
    }
    // Members and elements need a size, even if their record or array is behind a pointer.
    let indirect = matches!(ty, CType::Pointer { .. } | CType::Function(_));
    ty.iter_children().for_each(|part| collect_type_uses(part, indirect, uses));
}
