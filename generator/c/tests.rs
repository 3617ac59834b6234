//! Examples and seeded property tests: printing and parsing are inverses, and nothing panics.

use std::assert_matches;

use fastrand::Rng;

use super::*;
use crate::diagnostics::{Code, FileRole, SourceFile, Span};

/// A position for text that is in no file.
pub fn make_span() -> Span {
    SourceFile::new("test", "", FileRole::Overlay).create_span(0..0)
}

fn make_fragment(text: &str) -> Fragment {
    Fragment::from_text(text, &make_span())
}

#[test]
fn declarators_print_canonically() {
    for (text, canonical) in [
        ("char const * * strings", "const char** strings"),
        ("void *pointers[]", "void** pointers"),
        ("const size_t region[3]", "const size_t* region"),
        ("int *const *p", "int* const* p"),
        ("int long unsigned long n", "unsigned long long n"),
        ("int (*rows)[4]", "int (* rows)[4]"),
        ("void (CL_CALLBACK * f)(void *[], int)", "void (CL_CALLBACK* f)(void**, int)"),
        ("void *(*f)(void)", "void* (* f)(void)"),
    ] {
        assert_eq!(parse_param(&make_fragment(text)).unwrap().to_string(), canonical);
    }
}

#[test]
fn operators_bind_as_in_c() {
    for (text, grouped) in [
        ("1 | 2 << 3 + 4 * 5", "(1 | (2 << (3 + (4 * 5))))"),
        ("8 - 4 - 2", "((8 - 4) - 2)"),
        ("(cl_long) -1 - 1", "(((cl_long)-1) - 1)"),
        ("(CL_A) - 1", "(CL_A - 1)"),
        ("1e+3 + 1", "(1e+3 + 1)"),
    ] {
        assert_eq!(parse_expression(&make_fragment(text)).unwrap().to_string(), grouped);
    }
}

#[test]
fn space_before_a_parenthesis_makes_a_constant() {
    let parse_kind = |text| parse_definition(&make_fragment(text)).unwrap().kind;
    assert_matches!(parse_kind("#define A (B)"), DefinitionKind::Constant(Expr::Name(_)));
    assert_matches!(
        parse_kind("#define A(b) \\\n ((b) - 1)"),
        DefinitionKind::Macro { params, body } if params == ["b"] && body.to_string() == "(b - 1)"
    );
}

#[test]
fn unsupported_members_are_rejected() {
    for text in [
        "int bits : 3",
        "long n",
        "int rest[]",
        "int f(int)",
        "void (*f)(int, ...)",
        "enum { A } x",
    ] {
        assert_eq!(
            parse_members(&make_fragment(text)).unwrap_err().code,
            Code::Unsupported,
            "{text}"
        );
    }
}

#[test]
fn nesting_is_limited() {
    for text in ["(".repeat(200) + "1", "-".repeat(200) + "1", "1+".repeat(200) + "1"] {
        assert_eq!(parse_expression(&make_fragment(&text)).unwrap_err().code, Code::LimitExceeded);
    }
    assert_eq!(
        parse_param(&make_fragment(&format!("int{} p", "*".repeat(200)))).unwrap_err().code,
        Code::LimitExceeded
    );
}

fn make_random_expression(rng: &mut Rng, depth: u32) -> Expr {
    let name = |text: &str| make_span().wrap(text.to_owned());
    let kind = rng.u8(..if depth == 0 { 2 } else { 7 });
    let operator = ["+", "-", "~", "!", "*", "<<", "|", "&", "==", "&&"]
        [rng.usize(..4) + if kind == 4 { 6 } else { 0 }];
    let number = rng.u32(..);
    let mut operand = || make_random_expression(rng, depth - 1);
    match kind {
        0 => Expr::Literal(name(&number.to_string())),
        1 => Expr::Name(name("CL_A")),
        2 => Expr::Cast(name("cl_uint"), Box::new(operand())),
        3 => Expr::Unary(operator, Box::new(operand())),
        4 => Expr::Binary(operator, Box::new([operand(), operand()])),
        5 => Expr::Call(name("CL_F"), vec![operand(), operand()]),
        _ => Expr::Conditional(Box::new([operand(), operand(), operand()])),
    }
}

fn make_random_type(rng: &mut Rng, depth: u32) -> CType {
    let declare = |name: &str, ty| Declaration { name: make_span().wrap(name.to_owned()), ty };
    let (kind, flag) = (rng.u8(..if depth == 0 { 1 } else { 5 }), rng.bool());
    let mut inner = || make_random_type(rng, depth - 1);
    let pointer = |to, to_const| CType::Pointer { to: Box::new(to), to_const };
    match kind {
        0 => {
            CType::Named(make_span().wrap(if flag { "cl_mem" } else { "unsigned int" }.to_owned()))
        }
        1 => pointer(inner(), flag),
        2 => CType::Array {
            of: Box::new(inner()),
            len: Box::new(Expr::Literal(make_span().wrap("3".to_owned()))),
        },
        3 => CType::Record(Record {
            is_packed: depth.is_multiple_of(2),
            max_alignment: None,
            is_union: flag,
            members: vec![declare("a", inner()), declare("b", inner())],
        }),
        _ => {
            let params = vec![declare("p", pointer(inner(), false))];
            CType::Function(Box::new(Signature {
                returns: pointer(inner(), false),
                params,
                cdecl: flag,
            }))
        }
    }
}

#[test]
fn printed_text_round_trips() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..2000 {
        let value = make_random_expression(&mut rng, 4);
        assert_eq!(parse_expression(&make_fragment(&value.to_string())).unwrap(), value, "{value}");
        let ty = make_random_type(&mut rng, 4);
        assert_eq!(
            parse_members(&make_fragment(&ty.to_c_declaration("x"))).unwrap()[0].ty,
            ty,
            "{ty}"
        );
    }
}

#[test]
fn random_tokens_parse_or_fail_with_a_position() {
    let tokens: Vec<_> = "typedef struct union const unsigned int x A 1 0x 1e+ ( ) [ ] { } * , ; : ? - << # define if \
                          else endif __attribute__ CL_CALLBACK /* \\ é \"".split(' ').collect();
    let mut rng = Rng::with_seed(2);
    for _ in 0..20_000 {
        let text: Vec<_> =
            (0..rng.usize(..12)).map(|_| tokens[rng.usize(..tokens.len())]).collect();
        let text = make_fragment(&text.join(if rng.bool() { " " } else { "" }));
        let errors = [
            parse_definition(&text).err(),
            parse_members(&text).err(),
            parse_expression(&text).err(),
        ];
        assert!(errors.iter().flatten().all(|error| error.get_primary_span().is_some()));
    }
}
