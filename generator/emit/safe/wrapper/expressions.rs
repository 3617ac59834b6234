//! Expressions and statements that several kinds of method share.

use proc_macro2::{Ident, TokenStream};
use quote::quote;

use crate::emit::rust::tokens::make_ident;
use crate::plan::safe::{CommandCall, Conversion, OwnerSource, TableSource};

/// The variable for the C parameter at `index`.
pub fn make_param_ident(call: &CommandCall, index: usize) -> Ident {
    make_ident(&call.params[index].name)
}

/// `value` as its C type. For a struct, the expression is unsafe.
pub fn convert_to_raw(value: &Ident, conversion: &Conversion) -> TokenStream {
    match conversion {
        Conversion::Identity => quote!(#value),
        Conversion::Bool => quote!(#value.into()),
        Conversion::Newtype(_) => quote!(#value.raw()),
        Conversion::Transmute { safe, raw } => quote!(core::mem::transmute::<#safe, #raw>(#value)),
    }
}

/// The inverse of [`convert_to_raw`].
pub fn convert_from_raw(value: &Ident, conversion: &Conversion) -> TokenStream {
    match conversion {
        Conversion::Identity => quote!(#value),
        Conversion::Bool => quote!(#value != 0),
        Conversion::Newtype(safe) => quote!(#safe::from_raw(#value)),
        Conversion::Transmute { safe, raw } => quote!(core::mem::transmute::<#raw, #safe>(#value)),
    }
}

/// The `runtime::Owner` of the call's first object. A vendor's method `owner` cannot shadow the path.
pub fn make_owner_expression(call: &CommandCall) -> TokenStream {
    match call.owner {
        OwnerSource::Receiver => quote!(Object::owner(self)),
        OwnerSource::Object(index) => {
            let object = make_param_ident(call, index);
            quote!(Object::owner(#object))
        }
        OwnerSource::FirstElement(index) => {
            let objects = make_param_ident(call, index);
            quote!(#objects.first().map_or(self.0.owner(), |first| Object::owner(*first)))
        }
        OwnerSource::Loader => quote!(self.0.owner()),
    }
}

/// The statements that check the extension's revision and define the variable `call`.
pub fn make_call_start(call: &CommandCall) -> TokenStream {
    let (command, owner) = (call.command.name.as_str(), make_owner_expression(call));
    let revision_check = call
        .checks_revision
        .then(|| quote!(EXTENSION.require_item(#owner.dispatch(), #command, #command)?;));
    let value = match call.table {
        TableSource::Core => quote!(Call::new(#command, #owner)),
        TableSource::Extension(_) => quote!(Call::new(#command, #owner).with_extension(&EXTENSION)),
        TableSource::Loader => quote!(self.0.start_call(#command, &EXTENSION, #owner)),
    };
    quote!(#revision_check let call = #value;)
}

/// The events that the command waits for.
pub fn make_wait_list(call: &CommandCall) -> TokenStream {
    let events = call.command.wrapper.wait_list.map(|index| make_param_ident(call, index));
    events.map_or(quote!(&[]), |events| quote!(#events))
}
