//! Writes a `const fn` for each function-like macro.

use proc_macro2::{Literal, TokenStream};
use quote::quote;

use crate::c::Expr;
use crate::emit::rust::code_writer::CodeWriter;
use crate::emit::rust::docs;
use crate::emit::rust::tokens::make_ident;
use crate::model::{Api, Macro};
use crate::plan::raw::{Function, RawTypeMapper};
use crate::plan::{RustType, names};

pub fn write_macro(
    out: &mut CodeWriter,
    api: &Api,
    Function { binding, signature }: &Function<Macro>,
) {
    let item = binding.source;
    let (params, providers) = (item.params.join(", "), docs::format_providers(api, item));
    out.write_doc(format!("The macro `{}({params})`. {providers}", item.name));
    out.write_cfg(&binding.cfg);
    out.write_deprecation(&binding.deprecated);
    let mut unused: Vec<_> = item.params.iter().collect();
    item.body.walk(&mut |part| {
        unused.retain(|param| !matches!(part, Expr::Name(name) if **name == **param))
    });
    if !unused.is_empty() {
        out.write_line("#[allow(unused_variables)]");
    }
    let name = make_ident(&binding.name);
    let body = MacroTranslator { api, function: item }.translate_expression(&item.body);
    out.write_item(quote!(#[inline] pub const fn #name #signature { #body }));
}

/// Translates a macro's arithmetic, all of which is done in the macro's unsigned type.
struct MacroTranslator<'a> {
    api: &'a Api,
    function: &'a Macro,
}

impl MacroTranslator<'_> {
    fn translate_expression(&self, expr: &Expr) -> TokenStream {
        let ty = self.map_type(&self.function.ty);
        match expr {
            Expr::Literal(_) => {
                let literal =
                    expr.as_integer_literal().expect("`resolve` allows only integers in a macro");
                let value = Literal::i128_unsuffixed(literal.value);
                quote!(#value)
            }
            Expr::Name(name) if self.function.params.contains(name) => {
                let param = make_ident(&names::to_macro_param_name(self.api, name));
                quote!(#param)
            }
            Expr::Name(name) => {
                let constant = make_ident(&names::to_item_name(name));
                self.make_cast(
                    quote!(#constant),
                    self.api.constants[name.as_str()].get_declared_type(),
                    &self.function.ty,
                )
            }
            Expr::Call(name, arguments) => {
                let (callee, caller) = (&self.api.macros[name.as_str()].ty, &self.function.ty);
                let arguments =
                    arguments.iter().map(|argument| match self.is_same_type(callee, caller) {
                        true => self.translate_expression(argument),
                        false => self.make_cast(self.translate_operand(argument), caller, callee),
                    });
                let name = make_ident(&names::to_item_name(name));
                self.make_cast(quote!(#name(#(#arguments),*)), callee, caller)
            }
            Expr::Cast(to, operand) if self.is_same_type(to, &self.function.ty) => {
                self.translate_expression(operand)
            }
            Expr::Cast(to, operand) => {
                let cast = self.make_cast(self.translate_operand(operand), &self.function.ty, to);
                self.make_cast(cast, to, &self.function.ty)
            }
            Expr::Unary("+", operand) => self.translate_expression(operand),
            Expr::Unary("-", operand) => {
                let operand = self.translate_expression(operand);
                quote!(#ty::wrapping_neg(#operand))
            }
            Expr::Unary(_, operand) => {
                let operand = self.translate_operand(operand);
                quote!(!#operand)
            }
            Expr::Binary(operator, operands) => {
                match get_wrapping_method(operator).filter(|_| self.uses_params(expr)) {
                    Some(method) => {
                        let (method, [left, right]) = (
                            make_ident(method),
                            operands.each_ref().map(|part| self.translate_expression(part)),
                        );
                        quote!(#ty::#method(#left, #right))
                    }
                    None => {
                        let operator: TokenStream =
                            operator.parse().expect("C's arithmetic operators are Rust's");
                        let [left, right] =
                            operands.each_ref().map(|part| self.translate_operand(part));
                        quote!(#left #operator #right)
                    }
                }
            }
            Expr::Bit(_) | Expr::Conditional(_) => {
                unreachable!("`resolve` rejects these in a macro")
            }
        }
    }

    /// An expression, in parentheses if it contains an operator.
    fn translate_operand(&self, expr: &Expr) -> TokenStream {
        let value = self.translate_expression(expr);
        let is_atom = value.clone().into_iter().all(|token| {
            !matches!(&token, proc_macro2::TokenTree::Punct(punct) if punct.as_char() != ':')
                && token.to_string() != "as"
        });
        if is_atom { value } else { quote!((#value)) }
    }

    fn map_type(&self, name: &str) -> RustType {
        RawTypeMapper::new(self.api).map_name(name)
    }

    fn is_same_type(&self, first: &str, second: &str) -> bool {
        self.api.get_primitive(first) == self.api.get_primitive(second)
    }

    fn make_cast(&self, value: TokenStream, from: &str, to: &str) -> TokenStream {
        let ty = self.map_type(to);
        if self.is_same_type(from, to) { value } else { quote!(#value as #ty) }
    }

    fn uses_params(&self, expr: &Expr) -> bool {
        let mut uses_param = false;
        expr.walk(&mut |part| {
            uses_param |= matches!(part, Expr::Name(name) if self.function.params.contains(name))
        });
        uses_param
    }
}

/// The method for `operator`, because C's unsigned arithmetic wraps.
fn get_wrapping_method(operator: &str) -> Option<&'static str> {
    [("+", "wrapping_add"), ("-", "wrapping_sub"), ("*", "wrapping_mul")]
        .into_iter()
        .find(|(symbol, _)| *symbol == operator)
        .map(|(_, method)| method)
}
