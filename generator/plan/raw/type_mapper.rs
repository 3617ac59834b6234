//! Maps C types to Rust types with the same ABI.

use crate::c::{self, CType};
use crate::model::Api;
use crate::plan::names;
use crate::plan::rust_type::{Param, RustType, Signature};

/// Maps the C types of one API.
#[derive(Clone, Copy)]
pub struct RawTypeMapper<'a> {
    api: &'a Api,
    /// Whether the raw crate's items are referred to as `sys::NAME`.
    is_qualified: bool,
}

impl<'a> RawTypeMapper<'a> {
    /// A mapper for code in which the raw crate's items are in scope.
    pub fn new(api: &'a Api) -> Self {
        Self { api, is_qualified: false }
    }

    /// A mapper for the safe crate.
    pub fn new_qualified(api: &'a Api) -> Self {
        Self { api, is_qualified: true }
    }

    /// The Rust type of a primitive or a typedef.
    pub fn map_name(&self, name: &str) -> RustType {
        match names::get_primitive_name(name) {
            Some(primitive) => RustType::from_name(primitive),
            None => self.make_item_type(names::to_item_name(name)),
        }
    }

    /// The Rust type of `ty`.
    pub fn map_type(&self, ty: &CType) -> RustType {
        match ty {
            CType::Named(name) => self.map_name(name),
            CType::Tag(tag) => self.make_item_type(names::to_tag_name(self.api, tag)),
            CType::Pointer { to, to_const } => self.map_type(to).into_pointer(!to_const),
            CType::Array { of, len } => {
                self.map_type(of).into_array(RustType::Length(len.get_resolved_length()))
            }
            CType::Function(signature) => match self.api.find_callback_type(signature) {
                Some(callback) => self.map_name(&callback.name),
                None => self.map_function_pointer(signature),
            },
            CType::Record(_) => unreachable!("`resolve` gives every record a name"),
        }
    }

    /// The nullable pointer to a function, written out.
    pub fn map_function_pointer(&self, signature: &c::Signature) -> RustType {
        let (abi, signature) = (get_abi(signature), Box::new(self.map_signature(signature)));
        RustType::Function { abi, signature }.wrap_in("Option")
    }

    /// The Rust signature of a C function.
    pub fn map_signature(&self, signature: &c::Signature) -> Signature {
        let map_param = |param: &c::Declaration| Param {
            name: match param.name.as_str() {
                "" => String::new(),
                name => names::to_local_name(name).into_owned(),
            },
            ty: self.map_type(&param.ty),
        };
        let has_result = !self.api.get_underlying_type(&signature.returns).is_void();
        Signature {
            params: signature.params.iter().map(map_param).collect(),
            result: has_result.then(|| self.map_type(&signature.returns)),
            ..Signature::default()
        }
    }

    fn make_item_type(&self, name: impl Into<String>) -> RustType {
        if self.is_qualified { RustType::Sys(name.into()) } else { RustType::from_name(name) }
    }
}

/// The ABI string of a function pointer.
pub fn get_abi(signature: &c::Signature) -> &'static str {
    if signature.cdecl { "C" } else { "system" }
}
