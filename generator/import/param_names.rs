//! Recovers parameter names from comments such as `cl_command_queue /* queue */`.

use crate::c::{CType, Signature, is_identifier, is_keyword};
use crate::diagnostics::Span;
use crate::emit::is_cpp_keyword;

/// The maximum distance between a parameter and the end of its comment, in bytes.
const MAX_DISTANCE: usize = 256;

pub fn recover_param_names(signature: &mut Signature) {
    for index in 0..signature.params.len() {
        let name = &signature.params[index].name;
        let recovered = match name.strip_suffix('_') {
            // `header` appends `_` to a C++ keyword.
            Some(word) if is_cpp_keyword(word) => Some(word.to_owned()),
            _ => name.is_empty().then(|| find_name_comment(&name.span)).flatten(),
        };
        if let Some(text) = recovered
            && signature.find_param_index(&text).is_none()
        {
            signature.params[index].name.value = text;
        }
    }
    signature.iter_types_mut().for_each(recover_callback_param_names);
}

pub fn recover_callback_param_names(ty: &mut CType) {
    match ty {
        CType::Function(signature) => recover_param_names(signature),
        _ => ty.iter_children_mut().for_each(recover_callback_param_names),
    }
}

/// `span` is the token that follows the position of the missing name.
fn find_name_comment(span: &Span) -> Option<String> {
    let (text, offset) = (&span.file.text, span.range.start);
    let before = &text[text.ceil_char_boundary(offset.saturating_sub(MAX_DISTANCE))..offset];
    let after = &text[offset..text.floor_char_boundary(offset + MAX_DISTANCE)];
    let preceding = || Some(before.trim_end().strip_suffix("*/")?.rsplit_once("/*")?.1);
    let after_brackets = || {
        let (_, rest) = after.strip_prefix('[')?.split_once(']')?;
        Some(rest.trim_start().strip_prefix("/*")?.split_once("*/")?.0)
    };
    let at_line_end = || {
        let rest = after.strip_prefix(',').or(after.strip_prefix(");"))?.lines().next()?.trim();
        rest.strip_prefix("//").or(rest.strip_circumfix("/*", "*/"))
    };
    let comment = preceding().or_else(after_brackets).or_else(at_line_end)?;
    // A suffix such as `[3]` or `(optional)` is not part of the name.
    let name = comment
        .split(['[', '('])
        .next()?
        .trim_matches(|c: char| c.is_whitespace() || "*!<".contains(c));
    (is_identifier(name) && !is_keyword(name)).then(|| name.to_owned())
}
