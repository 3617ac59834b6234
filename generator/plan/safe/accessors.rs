//! Plans the getters of queries and the setters of property lists.

use super::call::{CommandCall, Conversion, OwnerSource};
use super::items::{Getter, GetterArgument, Setter};
use super::type_mapper::SafeTypeMapper;
use crate::model::{Constant, InfoPart, Item, Property, Query, Role, TypeKind};
use crate::plan::rust_type::{Param, Receiver, RustType, Signature};

/// The getter for `key`, which calls the primary variant that `call` and `primary_signature` describe.
pub fn plan_getter<'a>(
    types: &SafeTypeMapper,
    key: &'a Item<Constant>,
    query: &'a Query,
    call: &CommandCall,
    primary_signature: &Signature,
) -> (Signature, Getter<'a>) {
    let api = types.api;
    let (mut params, mut arguments) = (Vec::new(), Vec::new());
    for (param, c_param) in call.params.iter().zip(&call.command.signature.params) {
        let (Some(input), name) = (&param.input, &param.name) else { continue };
        let (ty, argument) = if *param.role == Role::Info(InfoPart::Key) {
            let primitive = c_param.ty.as_name().and_then(|name| api.get_primitive(name));
            let needs_cast = api.get_primitive(key.get_declared_type()) != primitive;
            (None, GetterArgument::Key { needs_cast })
        } else if *param.role != Role::Bytes {
            (Some(input.clone()), GetterArgument::Param(name.clone()))
        } else if let Some(input) = &query.input {
            let element = types.raw.map_type(api.get_underlying_type(&input.ty));
            let ty = if input.is_array { element.into_slice_reference() } else { element };
            (Some(ty), GetterArgument::InputBytes { name: name.clone(), is_array: input.is_array })
        } else {
            (None, GetterArgument::EmptyInput)
        };
        params.extend(ty.map(|ty| Param { name: name.clone(), ty }));
        arguments.push(argument);
    }
    // Support for the command's own extension has been checked before its wrapper can be called.
    let is_other_extension = api.get_extension(key).is_some_and(|extension| {
        call.extension.is_none_or(|checked| checked.name != extension.name)
    });
    let has_object = matches!(call.owner, OwnerSource::Receiver | OwnerSource::Object(_));
    let (result, decoder) = plan_query_result(types, query);
    let signature = Signature {
        generics: primary_signature.generics.clone(),
        receiver: primary_signature.receiver,
        params,
        result: Some(result.wrap_in("Result")),
    };
    let checks_extension = is_other_extension && has_object;
    let checks_revision = (api.get_extension(key))
        .is_some_and(|extension| extension.revision_rules.items.contains_key(key.name.as_str()));
    (signature, Getter { key, query, checks_extension, checks_revision, arguments, decoder })
}

/// The type of a query's result, and the method of `runtime::Query` that decodes it.
fn plan_query_result(types: &SafeTypeMapper, query: &Query) -> (RustType, &'static str) {
    let (ty, named) = (&query.result.ty, RustType::from_name);
    let map_value =
        || query.rust.as_ref().map_or_else(|| types.map_stored_type(ty), RustType::from_name);
    match (query.parent, query.result.is_array) {
        (true, true) => (types.map_object_type(ty).wrap_in("Vec"), "objects"),
        (true, false) if query.optional => {
            (types.map_object_type(ty).wrap_in("Option"), "optional_object")
        }
        (true, false) => (types.map_object_type(ty), "object"),
        (false, true) if ty.is_char() && query.multipart => (named("String"), "log"),
        (false, true) if ty.is_char() => (named("String"), "string"),
        (false, true) if ty.get_pointee().is_some_and(|(to, _)| to.is_char()) => {
            (named("String").wrap_in("Vec"), "strings")
        }
        (false, true) => (map_value().wrap_in("Vec"), "array"),
        (false, false) if types.api.get_type_kind(ty) == Some(TypeKind::Bool) => {
            (named("bool"), "boolean")
        }
        (false, false) => (map_value(), "value"),
    }
}

pub fn plan_setter<'a>(
    types: &SafeTypeMapper,
    key: &'a Item<Constant>,
    property: &'a Property,
) -> (Signature, Setter<'a>) {
    let pointee = property.ty.get_pointee().map(|(pointee, _)| pointee);
    let (element, conversion) = if let Some(pointee) = pointee {
        (types.map_stored_type(pointee), Some(Conversion::Identity))
    } else if types.api.get_object_type(&property.ty).is_some() {
        (types.map_object_type(&property.ty).into_reference(false), None)
    } else {
        let safe_type = types.find_safe_type(&property.ty);
        let restricted_name = safe_type.and_then(|safe| safe.restricted_name.as_ref());
        let (element, conversion) = types.map_value_type(&property.ty, restricted_name);
        (element, Some(conversion))
    };
    let param = match property.end {
        Some(_) => Param { name: "values".to_owned(), ty: element.into_slice_reference() },
        None => Param { name: "value".to_owned(), ty: element },
    };
    let signature = Signature {
        generics: Vec::new(),
        receiver: Some(Receiver::Value),
        params: vec![param],
        result: Some(RustType::from_name("Self")),
    };
    (
        signature,
        Setter {
            key,
            list_terminator: property.end.as_deref(),
            conversion,
            is_indirect: pointee.is_some(),
        },
    )
}
