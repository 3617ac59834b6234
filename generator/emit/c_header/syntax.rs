//! Formats declarations and comments that are valid in both C and C++.

use crate::c::{CType, Declaration, Expr, Signature};
use crate::model::{Gate, Item, Macro};

/// The words that C++ reserves and C does not.
const CPP_KEYWORDS: &str = "alignas alignof and and_eq asm bitand bitor bool catch char8_t char16_t \
    char32_t class co_await co_return co_yield compl concept const_cast consteval constexpr constinit \
    decltype delete dynamic_cast explicit export false friend mutable namespace new noexcept not \
    not_eq nullptr operator or or_eq private protected public reinterpret_cast requires static_assert \
    static_cast template this thread_local throw true try typeid typename typeof using virtual wchar_t \
    xor xor_eq";

pub fn is_cpp_keyword(word: &str) -> bool {
    CPP_KEYWORDS.split(' ').any(|keyword| keyword == word)
}

/// Returns a one-line comment. It drops characters that could end the comment or splice lines.
pub fn format_comment(text: &str) -> String {
    let is_allowed = |c: char| c.is_ascii_graphic() && !"*\\?".contains(c);
    let words: Vec<_> = text.split(|c| !is_allowed(c)).filter(|word| !word.is_empty()).collect();
    format!("/* {} */\n", words.join(" "))
}

/// Wraps `lines` in `#if`, unless `gate` is always true.
pub fn wrap_in_condition(gate: &Gate, lines: String) -> String {
    if gate.is_always() {
        return lines;
    }
    format!("#if {}\n{lines}#endif\n", format_condition(gate))
}

/// Returns the preprocessor expression that tests the macros of `gate`.
pub fn format_condition(gate: &Gate) -> String {
    let format_conjunction = |features: &Vec<String>| {
        let tests: Vec<_> = features.iter().map(|feature| format!("defined({feature})")).collect();
        if gate.0.len() > 1 { format!("({})", tests.join(" && ")) } else { tests.join(" && ") }
    };
    gate.0.iter().map(format_conjunction).collect::<Vec<_>>().join(" || ")
}

/// Returns a function declaration with one parameter per line.
pub fn format_prototype(signature: &Signature, name: &str) -> String {
    let Signature { returns, params, .. } = escape_cpp_params(signature);
    let params: Vec<_> = params.iter().map(|param| format!("\n    {param}")).collect();
    let params = if params.is_empty() { "void".to_owned() } else { params.join(",") };
    returns.to_c_declaration(&format!("CL_API_CALL\n{name}({params})"))
}

/// Returns a member declaration. A name that is a C++ keyword is escaped in C++ only.
pub fn format_member(member: &Declaration) -> String {
    let prefix = if member.name.is_empty() { "__CL_ANON_STRUCT__ " } else { "" };
    let format_line = |member: &Declaration| format!("    {prefix}{member};\n");
    match escape_cpp_keywords(member) {
        escaped if escaped == *member => format_line(member),
        escaped => format!(
            "#ifdef __cplusplus\n{}#else\n{}#endif\n",
            format_line(&escaped),
            format_line(member)
        ),
    }
}

/// Appends `_` to each parameter name that is a C++ keyword.
pub fn escape_cpp_params(signature: &Signature) -> Signature {
    Signature {
        params: signature.params.iter().map(escape_cpp_keywords).collect(),
        ..signature.clone()
    }
}

fn escape_cpp_keywords(declaration: &Declaration) -> Declaration {
    fn escape_children(ty: &mut CType) {
        match ty {
            CType::Function(signature) => **signature = escape_cpp_params(signature),
            CType::Record(record) => {
                record.members = record.members.iter().map(escape_cpp_keywords).collect()
            }
            _ => ty.iter_children_mut().for_each(escape_children),
        }
    }
    let mut declaration = declaration.clone();
    if is_cpp_keyword(&declaration.name) {
        declaration.name.value.push('_');
    }
    escape_children(&mut declaration.ty);
    declaration
}

/// Returns a macro definition with parenthesized parameters, so that any expression can be passed.
pub fn format_function_macro(function: &Item<Macro>) -> String {
    fn parenthesize_params(expr: &mut Expr, function: &Item<Macro>) {
        match expr {
            Expr::Name(name) if function.params.contains(name) => name.value = format!("({name})"),
            _ => expr
                .get_operands_mut()
                .iter_mut()
                .for_each(|operand| parenthesize_params(operand, function)),
        }
    }
    let mut body = function.body.clone();
    parenthesize_params(&mut body, function);
    format!("#define {}({}) {body}\n", function.name, function.params.join(", "))
}
