//! The runtime's types that an annotation's `rust` may name.

use crate::c::{CType, Primitive};
use crate::diagnostics::{Code, Diagnostic};
use crate::model::Api;

/// Each type, and the C type that it wraps.
const SCALARS: [(&str, &str); 2] = [("Status", "int32_t"), ("Version", "uint32_t")];

/// Checks that `rust` is one of them, and has the layout of `ty`.
pub fn check_scalar_type(rust: &str, ty: &CType, api: &Api) -> Result<(), Diagnostic> {
    let error = |message| Diagnostic::error(Code::InvalidAnnotation, message);
    let Some((_, number)) = SCALARS.iter().find(|(name, _)| *name == rust) else {
        let known = SCALARS.map(|(name, _)| format!("`{name}`")).join(" and ");
        let error = error(format!("the runtime has no scalar type `{rust}`"));
        return Err(error.help(format!("the valid types are {known}")));
    };
    if ty.as_name().and_then(|name| api.get_primitive(name)) == Primitive::from_name(number) {
        Ok(())
    } else {
        Err(error(format!("`{rust}` wraps a `{number}`, which `{ty}` is not")))
    }
}
