//! Splits preprocessed tokens into top-level statements, and removes what does not affect the ABI.

use super::preprocess::{
    PRAGMA_PREFIX, Token, find_closing_parenthesis, get_text, join_tokens, mentions_packing,
};
use crate::c::is_identifier;

/// The GCC attributes and `__declspec` modifiers that change neither a layout nor a call.
const IGNORED_ATTRIBUTES: &str = "access alloc_size availability cdecl cold const deprecated \
    dllexport dllimport format hot leaf malloc nonnull noreturn nothrow pure returns_nonnull \
    unavailable unused used visibility warn_unused_result weak weak_import";

const IGNORED_WORDS: &str = "extern noexcept __cdecl __restrict __restrict__ _Nonnull _Nullable \
    CL_API_ENTRY CL_EXTENSION_WEAK_LINK __CL_ANON_STRUCT__";

/// The prefixes of the availability and deprecation macros of `cl_platform.h`.
const IGNORED_PREFIXES: [&str; 4] =
    ["CL_API_SUFFIX", "CL_API_PREFIX", "CL_EXT_SUFFIX", "CL_EXT_PREFIX"];

/// The limit that `#pragma pack` puts on the alignment of members.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Packing {
    #[default]
    Natural,
    Bytes(u64),
    /// A macro, a label or an included file has changed it.
    Unknown,
}

#[derive(Default)]
pub struct PackingStack {
    current: Packing,
    saved: Vec<Packing>,
}

impl PackingStack {
    /// Applies `pragma`, and returns whether it is `pack`.
    fn apply_pragma(&mut self, pragma: &str) -> bool {
        let words = pragma.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        let parse_size = |text: &str| match text.parse() {
            Ok(bytes @ (1 | 2 | 4 | 8 | 16)) => Packing::Bytes(bytes),
            _ => Packing::Unknown,
        };
        match words[..] {
            ["pack"] => self.current = Packing::Natural,
            ["pack", "show"] => {}
            ["pack", "push", ref operands @ ..] => {
                self.saved.push(self.current);
                self.current = operands.last().map_or(self.current, |size| parse_size(size));
            }
            ["pack", "pop"] => self.current = self.saved.pop().unwrap_or(self.current),
            ["pack", size] => self.current = parse_size(size),
            ["pack" | "options" | "ms_struct" | "scalar_storage_order", ..] => {
                *self = Self { current: Packing::Unknown, saved: Vec::new() }
            }
            _ => return false,
        }
        true
    }
}

pub struct Statement<'a> {
    /// The tokens, which are not empty, without the final `;`.
    pub tokens: Vec<Token<'a>>,
    pub packing: Packing,
    /// The last offset of the statement in its file.
    pub end: usize,
}

pub fn split_statements<'a>(tokens: &[Token<'a>], stack: &mut PackingStack) -> Vec<Statement<'a>> {
    let (mut statements, mut current) = (Vec::new(), Vec::<Token>::new());
    let (mut packing, mut depth, mut is_body) = (stack.current, 0_usize, false);
    for token in remove_decorations(tokens) {
        if let Some(pragma) = token.text.strip_prefix(PRAGMA_PREFIX) {
            if stack.apply_pragma(pragma) {
                packing = if current.is_empty() { stack.current } else { Packing::Unknown };
            }
            continue;
        }
        let is_last = match &*token.text {
            // The braces of `extern "C" { ... }`.
            "{" | "}" | ";" | "\"C\"" | "\"C++\"" if current.is_empty() => continue,
            "{" => {
                if depth == 0 {
                    is_body = starts_body(&current);
                }
                depth += 1;
                false
            }
            "}" => {
                depth = depth.saturating_sub(1);
                depth == 0 && is_body
            }
            text => text == ";" && depth == 0,
        };
        // An undefined macro such as `PACK_BEGIN` can affect every later struct.
        if current.is_empty() && is_identifier(&token.text) && is_packing_macro(&token.text) {
            stack.apply_pragma("pack(unknown)");
        }
        let end = token.offset;
        current.extend((!is_last || token.text != ";").then_some(token));
        if is_last {
            statements.push(Statement { tokens: std::mem::take(&mut current), packing, end });
            (packing, is_body) = (stack.current, false);
        }
    }
    let end = current.last().map(|token| token.offset);
    statements.extend(end.map(|end| Statement { tokens: current, packing, end }));
    statements
}

fn is_packing_macro(name: &str) -> bool {
    !name.contains(char::is_lowercase) && mentions_packing(name)
}

/// Whether a `{` after `tokens` starts a function or a namespace, which no `;` ends.
fn starts_body(tokens: &[Token]) -> bool {
    let is_tag_keyword = |token: &Token| matches!(&*token.text, "struct" | "union" | "enum");
    let has_attribute = tokens.iter().any(|token| token.text == "__attribute__");
    let is_type = tokens[0].text == "typedef"
        || (tokens.iter().any(is_tag_keyword) && has_attribute && tokens[0].text != "static");
    tokens[0].text == "namespace" || (!is_type && get_text(tokens, tokens.len() - 1) == ")")
}

/// Removes linkage and availability markers, and gives other constructs their portable spelling.
pub fn remove_decorations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    /// No attribute or pragma is longer. It bounds the search for a closing parenthesis.
    const MAX_OPERAND_TOKENS: usize = 64;
    let (mut output, mut index) = (Vec::with_capacity(tokens.len()), 0);
    while let Some(token) = tokens.get(index) {
        index += 1;
        let rest = &tokens[index..tokens.len().min(index + MAX_OPERAND_TOKENS)];
        let get_operands = || Some(&rest[1..find_closing_parenthesis(rest, 0)?]);
        match &*token.text {
            "__stdcall" => output.push(Token::new("CL_API_CALL", token.offset)),
            "_Pragma" | "__pragma" if let Some(operands) = get_operands() => {
                index += operands.len() + 2;
                output.push(Token::new(
                    [PRAGMA_PREFIX, &join_tokens(operands)].concat(),
                    token.offset,
                ));
            }
            "__attribute__" | "__declspec"
                if let Some(operands) = get_operands()
                    && let names = list_attribute_names(operands)
                    && names.iter().all(|name| {
                        *name == "stdcall" || IGNORED_ATTRIBUTES.split(' ').any(|it| it == *name)
                    }) =>
            {
                index += operands.len() + 2;
                let convention = Token::new("CL_API_CALL", token.offset);
                output.extend(names.contains(&"stdcall").then_some(convention));
            }
            text if IGNORED_WORDS.split(' ').any(|word| word == text) => {}
            text if IGNORED_PREFIXES.iter().any(|prefix| text.starts_with(prefix)) => {}
            text if let [b'\'', character @ (b' '..=b'[' | b']'..=b'~'), b'\''] =
                text.as_bytes() =>
            {
                output.push(Token::new(character.to_string(), token.offset));
            }
            _ => output.push(token.clone()),
        }
    }
    output
}

/// Returns the names in an attribute list, without their arguments and underscores.
fn list_attribute_names<'t>(operands: &'t [Token]) -> Vec<&'t str> {
    let list_depth = i32::from(get_text(operands, 0) == "(");
    let mut depth = 0;
    let names = operands.iter().filter(|token| {
        depth += i32::from(token.text == "(") - i32::from(token.text == ")");
        depth <= list_depth && is_identifier(&token.text)
    });
    names.map(|token| token.text.trim_matches('_')).collect()
}
