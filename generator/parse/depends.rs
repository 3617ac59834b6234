//! The `depends` and `condition` attributes.

use crate::c::{Cursor, Fragment};
use crate::diagnostics::{Diagnostic, Name, Span, make_count_limit_error};
use crate::model::Gate;

/// The maximum number of alternatives that a dependency may expand to.
const MAX_ALTERNATIVES: usize = 16;

/// `+` is "and" and binds tighter than `,`, which is "or".
pub fn parse_depends(text: &Name) -> Result<Gate, Diagnostic> {
    let grammar = Grammar {
        and: "+",
        or: ",",
        parse_leaf: |cursor| Ok(Gate::from_feature(&cursor.expect_identifier()?)),
    };
    Fragment::from_text(text, &text.span).parse(|cursor| grammar.parse_or(cursor))
}

/// Only `defined(CL_VERSION_x_y)` gates anything. A negation only prevents C from defining a name
/// twice, and an item for one operating system can be declared on all of them.
pub fn parse_condition(text: &Name) -> Result<Gate, Diagnostic> {
    let parse_leaf = |cursor: &mut Cursor| {
        let is_negated = cursor.eat("!");
        cursor.expect("defined")?;
        let is_parenthesized = cursor.eat("(");
        let name = cursor.expect_identifier()?;
        if is_parenthesized {
            cursor.expect(")")?;
        }
        Ok(if !is_negated && name.starts_with("CL_VERSION_") {
            Gate::from_feature(&name)
        } else {
            Gate::always()
        })
    };
    Fragment::from_text(text, &text.span)
        .parse(|cursor| Grammar { and: "&&", or: "||", parse_leaf }.parse_or(cursor))
}

struct Grammar {
    and: &'static str,
    or: &'static str,
    parse_leaf: fn(&mut Cursor) -> Result<Gate, Diagnostic>,
}

impl Grammar {
    fn parse_or(&self, cursor: &mut Cursor) -> Result<Gate, Diagnostic> {
        let mut gate = self.parse_and(cursor)?;
        while cursor.eat(self.or) {
            gate = check_alternative_count(gate.or(&self.parse_and(cursor)?), &cursor.get_span())?;
        }
        Ok(gate)
    }

    fn parse_and(&self, cursor: &mut Cursor) -> Result<Gate, Diagnostic> {
        let mut gate = self.parse_term(cursor)?;
        while cursor.eat(self.and) {
            gate =
                check_alternative_count(gate.and(&self.parse_term(cursor)?), &cursor.get_span())?;
        }
        Ok(gate)
    }

    fn parse_term(&self, cursor: &mut Cursor) -> Result<Gate, Diagnostic> {
        if !cursor.eat("(") {
            return (self.parse_leaf)(cursor);
        }
        let gate = cursor.parse_nested(|cursor| self.parse_or(cursor))?;
        cursor.expect(")").map(|()| gate)
    }
}

/// Rejects a gate with too many alternatives, which each further "and" would multiply.
pub fn check_alternative_count(gate: Gate, span: &Span) -> Result<Gate, Diagnostic> {
    if gate.0.len() > MAX_ALTERNATIVES {
        return Err(make_count_limit_error(MAX_ALTERNATIVES, "alternatives", span));
    }
    Ok(gate)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::c::tests::make_span;

    #[test]
    fn and_binds_tighter_than_or() {
        let parse =
            |text: &str| parse_depends(&make_span().wrap(text.to_owned())).unwrap().to_string();
        assert_eq!(parse("a,b+c"), "a,b+c");
        assert_eq!(parse("(a,b)+c"), "a+c,b+c");
    }

    #[test]
    fn only_defined_versions_are_conditions() {
        let parse = |text: &str| parse_condition(&make_span().wrap(text.to_owned())).unwrap();
        assert_eq!(
            parse("defined(CL_VERSION_1_2) && defined(_WIN32)"),
            Gate::from_feature("CL_VERSION_1_2")
        );
        assert!(parse("!defined(CL_VERSION_1_2)").is_always());
    }
}
