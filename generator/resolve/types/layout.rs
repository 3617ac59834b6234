//! Turns array lengths into numbers, and lays out structs and unions as C does.

use crate::c::{CType, DataModel, Declaration, Expr, Primitive, Record, Signature};
use crate::diagnostics::{Code, Diagnostic, Diagnostics, Span};
use crate::model::{Api, DefinitionKind, Layout, Map, Set};
use crate::resolve::merge::Merged;
use crate::resolve::values::{Evaluator, Number};

/// The largest type, in bytes.
const MAX_SIZE: u64 = 1 << 30;

pub fn compute_layouts(merged: &Merged, api: &mut Api, diagnostics: &mut Diagnostics) {
    let mut types: Vec<_> = api.types.values().map(|item| item.ty.clone()).collect();
    let mut evaluator = Evaluator::new(merged, api, DataModel::Pointer64);
    for (ty, item) in types.iter_mut().zip(api.types.values()) {
        diagnostics.check(evaluate_array_lengths(ty, &mut evaluator, &item.name.span));
    }
    api.types.values_mut().zip(types).for_each(|(item, ty)| item.ty = ty);

    let mut calculators =
        DataModel::ALL.map(|target| LayoutCalculator { api, target, cache: Map::default() });
    let (mut layouts, mut invalid_names) = (Vec::new(), Vec::new());
    for (index, item) in api.types.values().enumerate() {
        let span = &item.name.span;
        let is_opaque = api.get_underlying_type(&item.ty).is_void()
            || matches!(api.get_underlying_type(&item.ty), CType::Tag(_));
        let type_layouts = calculators
            .iter_mut()
            .filter(|_| !is_opaque)
            .map(|calculator| calculator.compute_layout(&item.ty, span))
            .collect();
        let Some(type_layouts) = diagnostics.check::<Vec<_>>(type_layouts) else {
            invalid_names.push(item.name.value.clone());
            continue;
        };
        let aligned = merged
            .definitions
            .get(item.name.as_str())
            .and_then(|definition| definition.aligned.as_ref());
        // The registry aligns scalars to their size, whereas the headers use the target's alignment.
        if let Some(aligned) = aligned
            .filter(|aligned| type_layouts.first().is_some_and(|layout| layout.align != ***aligned))
        {
            let message = "an alignment other than the type's own is not supported";
            diagnostics.push(Diagnostic::error(Code::Unsupported, message).at(&aligned.span));
        }
        layouts.extend(item.as_record().map(|_| (index, type_layouts)));
    }
    for definition in merged.definitions.values() {
        if let DefinitionKind::Command(signature) = &definition.kind {
            diagnostics.check(calculators[0].check_signature(signature, &definition.name.span));
        }
    }
    layouts.into_iter().for_each(|(index, type_layouts)| api.types[index].layouts = type_layouts);
    api.invalid_names.extend(invalid_names);
}

/// Replaces each array length by its value.
pub fn evaluate_array_lengths(
    ty: &mut CType,
    evaluator: &mut Evaluator,
    span: &Span,
) -> Result<(), Diagnostic> {
    if let CType::Array { len, .. } = ty
        && !evaluator.uses_invalid_name(len)
    {
        match evaluator.evaluate(len, span)? {
            Number::Int(value @ 1.., _) => **len = Expr::Literal(span.wrap(value.to_string())),
            _ => {
                return Err(Diagnostic::error(
                    Code::InvalidValue,
                    format!("`{len}` is not a valid array length"),
                )
                .at(span));
            }
        }
    }
    match ty {
        CType::Record(record) => record.members.iter_mut().try_for_each(|member| {
            evaluate_array_lengths(&mut member.ty, evaluator, &member.name.span)
        }),
        _ => ty
            .iter_children_mut()
            .try_for_each(|part| evaluate_array_lengths(part, evaluator, span)),
    }
}

/// The members of an anonymous struct or union share the namespace of the enclosing one.
fn check_members<'a>(
    record: &'a Record,
    api: &'a Api,
    seen: &mut Set<&'a str>,
) -> Result<(), Diagnostic> {
    record.members.iter().try_for_each(|Declaration { name, ty }| {
        match api.get_underlying_type(ty) {
            CType::Record(anonymous) if name.is_empty() => check_members(anonymous, api, seen),
            _ if seen.insert(name) => Ok(()),
            _ => Err(Diagnostic::error(
                Code::DuplicateDefinition,
                format!("two members are named `{name}`"),
            )
            .at(&name.span)),
        }
    })
}

struct LayoutCalculator<'a> {
    api: &'a Api,
    target: DataModel,
    cache: Map<&'a str, Layout>,
}

impl LayoutCalculator<'_> {
    fn make_scalar_layout(&self, size: u64) -> Layout {
        let align = if self.target == DataModel::Pointer32Align4 { size.min(4) } else { size };
        Layout { size, align, offsets: Vec::new() }
    }

    /// Checks that a function's parameters and result can be passed.
    fn check_signature(&mut self, signature: &Signature, span: &Span) -> Result<(), Diagnostic> {
        let result =
            Some(&signature.returns).filter(|ty| !self.api.get_underlying_type(ty).is_void());
        for ty in signature.params.iter().map(|param| &param.ty).chain(result) {
            let mut is_inline = false;
            ty.walk(&mut |part| {
                is_inline |= matches!(part, CType::Record(_) | CType::Array { .. })
            });
            match self.api.get_underlying_type(ty) {
                underlying if is_inline || matches!(underlying, CType::Array { .. }) => {
                    let error = Diagnostic::error(
                        Code::Unsupported,
                        format!("passing `{ty}` is not supported"),
                    );
                    return Err(error
                        .at(span)
                        .help("pass a named struct, or a pointer to a named type"));
                }
                // A callback may take the struct that holds it, whose layout is not known yet.
                CType::Record(_) | CType::Function(_) => {}
                _ => drop(self.compute_layout(ty, span)?),
            }
        }
        Ok(())
    }

    /// The layout of a type that is used by value at `span`.
    fn compute_layout(&mut self, ty: &CType, span: &Span) -> Result<Layout, Diagnostic> {
        let make_error = |message: String| Diagnostic::error(Code::Unsupported, message).at(span);
        let layout = match ty {
            CType::Named(name) => {
                match (self.cache.get(name.as_str()), self.api.types.get(name.as_str())) {
                    (Some(cache), _) => cache.clone(),
                    (None, Some(item)) => {
                        let layout = self.compute_layout(&item.ty, &name.span)?;
                        self.cache.insert(&item.name, layout.clone());
                        layout
                    }
                    (None, None) => {
                        match Primitive::from_name(name)
                            .map(|primitive| primitive.get_size(self.target))
                        {
                            Some(size @ 1..) => self.make_scalar_layout(size),
                            _ => return Err(make_error(format!("`{name}` has no size"))),
                        }
                    }
                }
            }
            CType::Tag(tag) => {
                let error =
                    make_error(format!("`{tag}` is used by value, but its size is unknown"));
                return Err(error.help(
                    "use a pointer to it, or specify its C type with `foreign` in an annotation",
                ));
            }
            CType::Pointer { .. } => self.make_scalar_layout(self.target.get_pointer_size()),
            CType::Function(signature) => {
                self.check_signature(signature, span)?;
                self.make_scalar_layout(self.target.get_pointer_size())
            }
            CType::Array { of, len } => {
                let len = len.get_resolved_length();
                let element = self.compute_layout(of, span)?;
                Layout {
                    size: element.size.saturating_mul(len),
                    align: element.align,
                    offsets: Vec::new(),
                }
            }
            CType::Record(record) => {
                let mut record_layout = Layout { size: 0, align: 1, offsets: Vec::new() };
                check_members(record, self.api, &mut Set::default())?;
                for member in &record.members {
                    let mut part = self.compute_layout(&member.ty, &member.name.span)?;
                    part.align = part.align.min(record.get_packing().unwrap_or(part.align));
                    let offset = if record.is_union {
                        0
                    } else {
                        record_layout.size.next_multiple_of(part.align)
                    };
                    record_layout.offsets.push(offset);
                    (record_layout.size, record_layout.align) = (
                        record_layout.size.max(offset + part.size),
                        record_layout.align.max(part.align),
                    );
                }
                Layout {
                    size: record_layout.size.next_multiple_of(record_layout.align),
                    ..record_layout
                }
            }
        };
        if layout.size > MAX_SIZE {
            return Err(Diagnostic::error(
                Code::LimitExceeded,
                format!("a type of more than {MAX_SIZE} bytes"),
            )
            .at(span));
        }
        Ok(layout)
    }
}
