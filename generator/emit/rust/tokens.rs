//! Converts the plan's names and types to tokens, and short expressions to text.

use std::fmt::Write;

use proc_macro2::{Delimiter, Ident, Literal, Punct, Spacing, Span, TokenStream, TokenTree};
use quote::{ToTokens, TokenStreamExt, quote};

use crate::model::Type;
use crate::plan::{GenericParam, Param, Receiver, RustType, Signature, names};

/// The token for a planned name, which may be a raw identifier.
pub fn make_ident(name: &str) -> Ident {
    match name.strip_prefix("r#") {
        Some(keyword) => Ident::new_raw(keyword, Span::call_site()),
        None => Ident::new(name, Span::call_site()),
    }
}

/// The path of the raw crate's constant `c_name` in the safe crate.
pub fn make_sys_path(c_name: &str) -> TokenStream {
    let name = make_ident(&names::to_item_name(c_name));
    quote!(sys::#name)
}

impl ToTokens for RustType {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let make_lifetime = |name: &str| {
            let (apostrophe, name) = (Punct::new('\'', Spacing::Joint), make_ident(&name[1..]));
            quote!(#apostrophe #name)
        };
        let rest = match self {
            Self::Named(name, arguments) if arguments.is_empty() => {
                return tokens.append(make_ident(name));
            }
            Self::Named(name, arguments) => {
                tokens.append(make_ident(name));
                quote!(<#(#arguments),*>)
            }
            Self::Sys(name) => {
                let name = make_ident(name);
                quote!(sys::#name)
            }
            Self::Pointer { to, is_mutable: true } => quote!(*mut #to),
            Self::Pointer { to, is_mutable: false } => quote!(*const #to),
            Self::Reference { to, is_mutable, lifetime } => {
                let (lifetime, mutability) =
                    (lifetime.map(make_lifetime), is_mutable.then(|| quote!(mut)));
                quote!(&#lifetime #mutability #to)
            }
            Self::Array { of, len } => quote!([#of; #len]),
            Self::Slice(of) => quote!([#of]),
            Self::Tuple(types) => quote!((#(#types),*)),
            Self::Function { abi, signature } => quote!(unsafe extern #abi fn #signature),
            Self::Impl(bound) => quote!(impl #bound),
            Self::Closure { is_repeating, params } => {
                let bound = make_ident(if *is_repeating { "FnMut" } else { "FnOnce" });
                quote!(impl #bound(#(#params),*) + Send + 'static)
            }
            Self::Length(len) => return tokens.append(Literal::u64_unsuffixed(*len)),
            Self::Lifetime(name) => make_lifetime(name),
        };
        tokens.extend(rest);
    }
}

/// `<GENERICS>(PARAMS) -> RESULT`
impl ToTokens for Signature {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if !self.generics.is_empty() {
            let generics = self.generics.iter().map(|param| match param {
                GenericParam::Scope => quote!('scope),
                GenericParam::Element => quote!(T: Pod),
                GenericParam::Completion => quote!(E: Completion),
                GenericParam::Dimensions => quote!(const N: usize),
                GenericParam::Storage { is_mutable: false } => quote!(S: HostStorage<T>),
                GenericParam::Storage { is_mutable: true } => quote!(S: HostStorageMut<T>),
            });
            tokens.extend(quote!(<#(#generics),*>));
        }
        let receiver = self.receiver.map(|receiver| match receiver {
            Receiver::Value => quote!(self,),
            Receiver::Shared => quote!(&self,),
            Receiver::Mutable => quote!(&mut self,),
        });
        let (params, result) = (&self.params, self.result.iter());
        tokens.extend(quote!((#receiver #(#params),*) #(-> #result)*));
    }
}

impl ToTokens for Param {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        if let RustType::Closure { is_repeating: true, .. } = self.ty {
            tokens.append(make_ident("mut"));
        }
        if !self.name.is_empty() {
            tokens.append(make_ident(&self.name));
            tokens.append(Punct::new(':', Spacing::Alone));
        }
        self.ty.to_tokens(tokens);
    }
}

/// An expression without binary operators, spaced as rustfmt does. This is much faster
/// than parsing and formatting it.
pub fn tokens_to_string(tokens: TokenStream) -> String {
    let mut text = String::with_capacity(128);
    append_tokens(&mut text, tokens);
    text
}

fn append_tokens(text: &mut String, tokens: TokenStream) {
    let is_word = |c: char| c.is_ascii_alphanumeric() || c == '_' || c == '"';
    for token in tokens {
        // A `:` is followed by a space, unless it ends a `::`.
        let follows_separator = match text.as_bytes() {
            [.., b':', b':'] => false,
            bytes => matches!(bytes, [.., b',' | b';' | b':']),
        };
        let follows_qualifier = text.ends_with("&mut");
        let is_spaced = match &token {
            TokenTree::Ident(_) | TokenTree::Literal(_) => text.ends_with(is_word),
            TokenTree::Punct(_) | TokenTree::Group(_) => false,
        };
        let ends_path = matches!(&token, TokenTree::Punct(punct) if punct.as_char() == ':');
        if (is_spaced || follows_qualifier || follows_separator) && !ends_path {
            text.push(' ');
        }
        match token {
            TokenTree::Group(group) => {
                let [open, close] = match group.delimiter() {
                    Delimiter::Parenthesis => ["(", ")"],
                    Delimiter::Bracket => ["[", "]"],
                    Delimiter::Brace => [" { ", " }"],
                    Delimiter::None => ["", ""],
                };
                text.push_str(open);
                append_tokens(text, group.stream());
                text.push_str(close);
            }
            TokenTree::Punct(punct) => text.push(punct.as_char()),
            word => write!(text, "{word}").expect("writing to a `String` cannot fail"),
        }
    }
}

/// The `repr` attribute of a struct or union that has the layout of `ty`.
pub fn format_repr(ty: &Type) -> String {
    match ty.as_record().and_then(|record| record.get_packing()) {
        Some(bytes) => format!("#[repr(C, packed({bytes}))]"),
        None => "#[repr(C)]".to_owned(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn expressions_round_trip() {
        for text in [
            "name: transmute(lookup(c\"name\")),",
            "EXTENSION.require(Object::owner(self).dispatch(), &mut [a; 2])?;",
            "unsafe { self.info(device, sys::KEY as _, &[])?.value() }",
        ] {
            assert_eq!(super::tokens_to_string(text.parse().unwrap()), text);
        }
    }
}
