//! The statements and the C argument for each parameter role.

use proc_macro2::TokenStream;
use quote::quote;

use super::expressions::{convert_to_raw, make_param_ident};
use super::hooks::find_deferred_owner;
use crate::emit::rust::code_writer::make_comment;
use crate::emit::rust::tokens::make_ident;
use crate::model::{InfoPart, ListPart, Role};
use crate::plan::safe::{CommandCall, ParamContent};

/// The code for one C parameter in the primary variant.
pub struct ParamCode {
    /// Statements that compute and check lengths. They run before any input is converted.
    pub length_check: Option<TokenStream>,
    /// Statements that convert the input or allocate the output, shadowing the parameter's name.
    pub conversion: Option<TokenStream>,
    /// The argument of the C function.
    pub argument: TokenStream,
}

impl ParamCode {
    fn new(argument: TokenStream) -> Self {
        Self { length_check: None, conversion: None, argument }
    }

    fn with_conversion(self, conversion: TokenStream) -> Self {
        Self { conversion: Some(conversion), ..self }
    }

    fn with_length_check(self, length_check: impl Into<Option<TokenStream>>) -> Self {
        Self { length_check: length_check.into(), ..self }
    }
}

pub fn make_param_code(call: &CommandCall, index: usize) -> ParamCode {
    let (param, name) = (&call.params[index], make_param_ident(call, index));
    let (local_type, output_type) = (&param.local_type, &param.output);
    let pass = ParamCode::new;
    let pass_unchanged = || pass(quote!(#name));
    let pass_by_reference = |is_optional| match is_optional {
        true => pass(quote!(runtime::as_optional_ptr(#name.as_ref()).cast())),
        false => pass(quote!((&raw const #name).cast_mut().cast())),
    };
    match *param.role {
        Role::Raw
        | Role::Callback { .. }
        | Role::UserData
        | Role::Info(InfoPart::Key | InfoPart::Capacity | InfoPart::Value | InfoPart::Size)
        | Role::List(ListPart::Capacity | ListPart::Len) => pass_unchanged(),
        Role::InitialData | Role::Host { written: true } | Role::List(ListPart::Items { .. }) => {
            pass(quote!(#name.cast()))
        }
        Role::Host { written: false } => pass(quote!(#name.cast_mut().cast())),
        Role::Null if param.content == ParamContent::Function => pass(quote!(None)),
        // A property list without a safe type is always empty.
        Role::Properties if param.input.is_none() => pass(quote!(null_mut())),
        Role::Null => pass(quote!(null_mut())),
        Role::Scalar { .. } => pass(convert_to_raw(&name, &param.conversion)),
        Role::Blocking => pass(quote!(#name.into())),
        Role::Elements => {
            pass_unchanged().with_conversion(quote!(let #name = call.to_byte_count::<T>(#name)?;))
        }
        Role::Handle { .. } if param.input.is_none() => pass(quote!(self.as_raw())),
        Role::Handle { optional, mutable, .. } => {
            let raw = make_ident(&param.get_raw_name());
            let handle = match (optional, mutable) {
                _ if find_deferred_owner(call) == Some(index) => quote!(#name.as_raw()),
                (true, true) => quote!(call.get_optional_handle(#name.as_deref())?),
                (true, false) => quote!(call.get_optional_handle(#name)?),
                (false, _) => quote!(call.get_handle(#name)?),
            };
            pass(quote!(#raw)).with_conversion(quote!(let #raw = #handle;))
        }
        Role::Slice { count, optional } => make_slice_code(call, index, optional)
            .with_length_check(make_same_length_check(call, index, count, optional)),
        Role::ByteSlices { count } => pass(quote!(#name.as_ptr().cast()))
            .with_length_check(make_same_length_check(call, index, count, false))
            .with_conversion(quote!(let #name = runtime::StringList::borrow(#name);)),
        Role::Lengths(slices) => {
            let slices = make_param_ident(call, slices);
            pass(quote!(#slices.lengths()))
        }
        Role::OutSlice { count } => {
            let count = make_param_ident(call, count);
            let comment = make_comment(
                "SAFETY: the all-zero bit pattern is valid for numbers and raw pointers.",
            );
            pass(quote!(runtime::as_mut_array_ptr(&mut #name).cast())).with_conversion(
                quote!(#comment let mut #name = unsafe { call.allocate_zeroed::<#local_type>(call.convert_count(#count)?) }?;),
            )
        }
        Role::Count(array) => {
            let array = make_param_ident(call, array);
            let len = if param.input.is_some() { quote!(#name) } else { quote!(#array.len()) };
            pass_unchanged()
                .with_length_check(quote!(let #name: #local_type = call.convert_count(#len)?;))
        }
        Role::Array { optional, .. } | Role::WorkSize { optional } => pass_by_reference(optional),
        Role::Size3 { elements } => pass(quote!(#name.as_ptr())).with_conversion(match elements {
            true => quote!(let #name = call.to_byte_point::<T>(#name)?;),
            false => quote!(let #name = call.to_pixel_point(#name);),
        }),
        Role::Dimensions => pass_unchanged()
            .with_length_check(quote!(let #name = call.count_dimensions::<N, _>()?;)),
        Role::OutWorkSize => {
            pass(quote!(#name.as_mut_ptr())).with_conversion(quote!(let mut #name = [0; N];))
        }
        Role::Bytes => pass(quote!(runtime::as_array_ptr(#name).cast())),
        Role::Value => pass_by_reference(false),
        Role::SizeOf(data) => {
            let (data_role, data) = (call.params[data].role, make_param_ident(call, data));
            let size = if param.input.is_some() {
                quote!(call.to_byte_count::<T>(#name)?)
            } else if let Role::Host { .. } = data_role {
                quote!(call.to_byte_count::<T>(#data.len())?)
            } else if let Role::Svm { .. } = data_role {
                quote!(#data.byte_len())
            } else if *data_role == Role::Value {
                quote!(size_of::<T>())
            } else {
                quote!(#data.len())
            };
            pass_unchanged().with_length_check(quote!(let #name = #size;))
        }
        Role::CString { optional: false } => pass(quote!(#name.as_ptr()))
            .with_conversion(quote!(let #name = call.to_c_string(#name)?;)),
        Role::CString { optional: true } => {
            pass(quote!(#name.as_deref().map_or(core::ptr::null(), CStr::as_ptr))).with_conversion(
                quote!(let #name = #name.map(|text| call.to_c_string(text)).transpose()?;),
            )
        }
        Role::Properties => pass(quote!(#name.as_ptr()))
            .with_conversion(quote!(let #name = call.terminate_properties(#name.list())?;)),
        Role::Struct { optional: true } => pass(quote!(runtime::as_optional_ptr(#name).cast())),
        Role::Struct { optional: false } => {
            pass(quote!(runtime::as_optional_ptr(Some(#name)).cast()))
        }
        // This precedes the hooks, so that a redirect can copy the color.
        Role::Color => {
            pass_by_reference(false).with_length_check(quote!(let #name: FillColor = #name.into();))
        }
        Role::OutEvent => pass(quote!(submission.get_event_slot::<#output_type>(&mut #name)))
            .with_conversion(quote!(let mut #name = null_mut();)),
        Role::OutHandle(_) => {
            pass(quote!(&raw mut #name)).with_conversion(quote!(let mut #name = null_mut();))
        }
        Role::Svm { .. } => {
            let queue = call.queue.map(|queue| make_param_ident(call, queue));
            let queue = queue.map_or(quote!(None), |queue| quote!(Some(#queue.as_raw())));
            pass(quote!(#name.cast()))
                .with_conversion(quote!(let #name = #name.get_command_argument(call, #queue)?;))
        }
        Role::Out => {
            let comment = make_comment(
                "SAFETY: the type has only numeric fields, so the all-zero bit pattern is valid.",
            );
            pass(quote!((&raw mut #name).cast())).with_conversion(
                quote!(#comment let mut #name: #output_type = unsafe { core::mem::zeroed() };),
            )
        }
        Role::ErrorCode => pass(quote!(&mut #name)).with_conversion(quote!(let mut #name = 0;)),
    }
}

fn make_slice_code(call: &CommandCall, index: usize, is_optional: bool) -> ParamCode {
    let (param, name) = (&call.params[index], make_param_ident(call, index));
    match param.content {
        // A query calls the driver after its wrapper has returned, so its handles are on the heap.
        ParamContent::Objects if call.command.wrapper.is_query() => {
            ParamCode::new(quote!(runtime::as_array_ptr(&#name)))
                .with_conversion(quote!(let #name = call.collect_handles(#name)?;))
        }
        ParamContent::Objects => {
            let storage = make_ident(&param.get_raw_name());
            ParamCode::new(quote!(#storage.as_ptr())).with_conversion(
quote!(let mut #storage = HandleList::default(); let #storage = #storage.fill(call, #name)?;),
            )
        }
        ParamContent::Strings => ParamCode::new(quote!(#name.as_ptr()))
            .with_conversion(quote!(let #name = call.to_c_strings(#name)?;)),
        _ if is_optional => {
            ParamCode::new(quote!(runtime::as_array_ptr(#name.unwrap_or_default()).cast()))
        }
        _ => ParamCode::new(quote!(runtime::as_array_ptr(#name).cast())),
    }
}

/// Checks the length of the array at `index` if another parameter determines their shared `count`.
fn make_same_length_check(
    call: &CommandCall,
    index: usize,
    count: usize,
    is_optional: bool,
) -> Option<TokenStream> {
    let Role::Count(first_array) = *call.params[count].role else { return None };
    if first_array == index {
        return None;
    }
    let is_count_input = call.params[count].input.is_some();
    let [name, count, first_array] =
        [index, count, first_array].map(|it| make_param_ident(call, it));
    let expected = if is_count_input {
        quote!(call.convert_count(#count)?)
    } else {
        quote!(#first_array.len())
    };
    Some(match is_optional {
        true => {
            quote!(if let Some(given) = #name { call.check_same_len(#expected, given.len())?; })
        }
        false => quote!(call.check_same_len(#expected, #name.len())?;),
    })
}
