//! The structural rules of `docs/architecture.md`, checked on the generator's source.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use walkdir::WalkDir;

/// A module may import only those before it. Every other top-level module comes after these.
const STAGES: [&str; 13] = [
    "diagnostics",
    "c",
    "model",
    "parallel",
    "input",
    "config",
    "parse",
    "resolve",
    "select",
    "plan",
    "emit",
    "output",
    "verify",
];

type ModulePath = Vec<String>;

/// The code of each module, up to its unit tests.
fn read_modules() -> BTreeMap<ModulePath, Vec<TokenTree>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("generator");
    let mut modules = BTreeMap::new();
    for entry in WalkDir::new(&root).into_iter().map(Result::unwrap) {
        let relative = entry.path().strip_prefix(&root).unwrap().with_extension("");
        let mut module: ModulePath = relative.iter().map(|it| it.display().to_string()).collect();
        if !entry.file_type().is_file()
            || ["lib", "main", "tests"].contains(&&*module[module.len() - 1])
        {
            continue;
        }
        module.pop_if(|last| last == "mod");
        let text = fs::read_to_string(entry.path()).unwrap();
        let mut tokens: Vec<_> = text.parse::<TokenStream>().unwrap().into_iter().collect();
        let is_test_module =
            |[keyword, name]: &[TokenTree; 2]| is_ident(keyword, "mod") && is_ident(name, "tests");
        if let Some(index) = tokens.array_windows().position(is_test_module) {
            tokens.drain(index..index + 3);
        }
        modules.insert(module, tokens);
    }
    modules
}

fn is_ident(token: &TokenTree, name: &str) -> bool {
    matches!(token, TokenTree::Ident(ident) if ident == name)
}

fn is_punct(token: &TokenTree, expected: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == expected)
}

/// Calls `visit` on `tokens` and on the contents of each group, except inside `quote!`.
fn visit_groups(tokens: &[TokenTree], visit: &mut impl FnMut(&[TokenTree])) {
    visit(tokens);
    for (index, token) in tokens.iter().enumerate() {
        if let TokenTree::Group(group) = token
            && !(index >= 2 && is_ident(&tokens[index - 2], "quote"))
        {
            visit_groups(&Vec::from_iter(group.stream()), visit);
        }
    }
}

/// Appends the absolute paths that the path or `use` tree at the start of `tokens` names.
fn collect_paths(mut prefix: ModulePath, tokens: &[TokenTree], paths: &mut Vec<ModulePath>) {
    match tokens {
        [TokenTree::Ident(name), rest @ ..] => {
            match name.to_string().as_str() {
                "crate" => prefix.clear(),
                "super" => _ = prefix.pop(),
                name => prefix.push(name.to_owned()),
            }
            match rest {
                [first, second, rest @ ..] if is_punct(first, ':') && is_punct(second, ':') => {
                    collect_paths(prefix, rest, paths);
                }
                _ => paths.push(prefix),
            }
        }
        [TokenTree::Group(group), ..] => {
            for tree in Vec::from_iter(group.stream()).split(|token| is_punct(token, ',')) {
                collect_paths(prefix.clone(), tree, paths);
            }
        }
        _ => {}
    }
}

/// For each module, the sibling modules that it or one of its descendants imports.
fn build_import_graph() -> BTreeMap<ModulePath, BTreeSet<ModulePath>> {
    let modules = read_modules();
    let mut graph: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for (module, tokens) in &modules {
        let mut paths = Vec::new();
        visit_groups(tokens, &mut |tokens| {
            for (index, token) in tokens.iter().enumerate() {
                let is_continuation =
                    index >= 2 && tokens[index - 2..index].iter().all(|it| is_punct(it, ':'));
                if (is_ident(token, "crate") || is_ident(token, "super")) && !is_continuation {
                    collect_paths(module.clone(), &tokens[index..], &mut paths);
                }
            }
        });
        for path in paths {
            let depth = module.iter().zip(&path).take_while(|(left, right)| left == right).count();
            if let (Some(from), Some(to)) = (module.get(..=depth), path.get(..=depth))
                && modules.contains_key(to)
            {
                graph.entry(from.to_vec()).or_default().insert(to.to_vec());
            }
        }
    }
    assert!(graph[&vec!["emit".to_owned()]].contains(&vec!["plan".to_owned()]));
    graph
}

#[test]
fn stages_import_only_earlier_stages() {
    let get_rank = |module: &ModulePath| STAGES.iter().position(|stage| *stage == module[0]);
    for (from, imports) in build_import_graph().iter().filter(|(from, _)| from.len() == 1) {
        let Some(rank) = get_rank(from) else { continue };
        for to in imports {
            assert!(get_rank(to).is_some_and(|other| other < rank), "{from:?} imports {to:?}");
        }
    }
}

#[test]
fn sibling_modules_form_no_cycle() {
    let mut graph = build_import_graph();
    // Only a module that is in a cycle, or that imports one, is never removed.
    while let Some((leaf, _)) =
        graph.iter().find(|(_, imports)| imports.iter().all(|to| !graph.contains_key(to)))
    {
        graph.remove(&leaf.clone());
    }
    assert!(graph.is_empty(), "{graph:?}");
}

#[test]
fn back_ends_import_no_other() {
    for (from, imports) in build_import_graph() {
        if from.len() == 2 && from[0] == "emit" {
            for to in imports {
                assert!(["file", "rust"].contains(&to[1].as_str()), "{from:?} imports {to:?}");
            }
        }
    }
}

/// A wildcard arm would give a new role a behavior that nobody has chosen.
#[test]
fn matches_on_roles_are_exhaustive() {
    let mut match_count = 0;
    for (module, tokens) in read_modules() {
        visit_groups(&tokens, &mut |tokens| {
            for start in (0..tokens.len()).filter(|&index| is_ident(&tokens[index], "match")) {
                let is_body = |token: &TokenTree| matches!(token, TokenTree::Group(it) if it.delimiter() == Delimiter::Brace);
                let len = tokens[start..].iter().position(is_body).unwrap() + 1;
                let stream = tokens[start..start + len].iter().cloned().collect();
                let Ok(syn::ExprMatch { arms, .. }) = syn::parse2(stream) else { continue };
                if arms.iter().any(|arm| names_role(&arm.pat)) {
                    match_count += 1;
                    let last = &arms[arms.len() - 1].pat;
                    assert!(names_role(last), "a `match` on `Role` in {module:?} has a wildcard");
                }
            }
        });
    }
    assert!(match_count >= 5);
}

fn names_role(pattern: &syn::Pat) -> bool {
    let is_role = |path: &syn::Path| path.segments.iter().any(|segment| segment.ident == "Role");
    match pattern {
        syn::Pat::Path(pattern) => is_role(&pattern.path),
        syn::Pat::Struct(pattern) => is_role(&pattern.path),
        syn::Pat::TupleStruct(it) => is_role(&it.path) || it.elems.iter().any(names_role),
        syn::Pat::Tuple(pattern) => pattern.elems.iter().any(names_role),
        syn::Pat::Or(pattern) => pattern.cases.iter().any(names_role),
        syn::Pat::Guard(pattern) => names_role(&pattern.pat),
        _ => false,
    }
}
