//! `--help`, the completion scripts and the manual cover every subcommand and option.

use std::collections::BTreeSet;
use std::fs;
use std::sync::LazyLock;

use crate::support::Sandbox;

/// The options that a subcommand accepts only to explain why they do not apply.
const HIDDEN_OPTIONS: [(&str, &str); 3] =
    [("diff", "--spec"), ("stub-driver", "--only"), ("loader-layer", "--only")];

struct Subcommand {
    name: String,
    help: String,
    /// The long options that `help` lists, and the hidden ones.
    options: BTreeSet<String>,
}

static SUBCOMMANDS: LazyLock<Vec<Subcommand>> = LazyLock::new(|| {
    let sandbox = Sandbox::new();
    let get_help =
        |name: &str| sandbox.run(&format!("{name} --help")).assert_exit_code(0).stdout.clone();
    let main_help = get_help("");
    let lines = main_help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = lines.map_while(|line| line.split_whitespace().next());
    let parse_subcommand = |name: &str| {
        let help = get_help(name);
        let listed = help.lines().filter_map(find_option);
        let hidden = HIDDEN_OPTIONS.iter().filter(|it| it.0 == name).map(|it| it.1);
        let options = listed.chain(hidden).map(str::to_owned).collect();
        Subcommand { name: name.to_owned(), help, options }
    };
    names.filter(|name| *name != "help").map(parse_subcommand).collect()
});

/// Returns the long option that a line of `--help` introduces.
fn find_option(line: &str) -> Option<&str> {
    let mut words = line.split_whitespace().take_while(|word| word.starts_with('-'));
    words.find(|word| word.starts_with("--"))
}

/// Returns the words of `text` that are long options.
fn collect_options(text: &str) -> BTreeSet<String> {
    let words = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '-');
    words.filter(|word| word.len() > 2 && word.starts_with("--")).map(str::to_owned).collect()
}

#[test]
fn help_lists_the_subcommand_of_each_source_file() {
    let paths = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/generator/cli")).unwrap();
    let read_name = |path| {
        let source = fs::read_to_string(path).unwrap();
        Some(source.strip_prefix("//! `opencl-bindgen ")?.split(['`', ' ']).next()?.to_owned())
    };
    let expected: BTreeSet<_> =
        paths.filter_map(|entry| read_name(entry.unwrap().path())).collect();
    assert!(expected.contains("loader-layer"), "{expected:?}");
    assert_eq!(BTreeSet::from_iter(SUBCOMMANDS.iter().map(|it| it.name.clone())), expected);
}

#[test]
fn help_describes_each_option() {
    for Subcommand { name, help, .. } in &*SUBCOMMANDS {
        let lines: Vec<_> = help.lines().collect();
        for [line, next_line] in lines.array_windows() {
            // A description follows after two spaces, or is indented on the next line.
            let is_described = line.trim().contains("  ")
                || next_line.starts_with("          ") && !next_line.trim().is_empty();
            assert!(find_option(line).is_none() || is_described, "{name}: {line}");
        }
    }
}

#[test]
fn help_has_examples_that_use_existing_options() {
    for Subcommand { name, help, options } in &*SUBCOMMANDS {
        let (_, examples) = help.split_once("Examples:\n  ").expect(name);
        assert!(examples.contains(&format!("opencl-bindgen {name}")), "{examples}");
        assert!(collect_options(examples).is_subset(options), "{examples}");
    }
}

#[test]
fn the_manual_mentions_each_subcommand_and_option() {
    let pages = fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/docs")).unwrap();
    let manual: String =
        pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect();
    let documented_options = collect_options(&format!("{manual} --help"));
    for Subcommand { name, options, .. } in &*SUBCOMMANDS {
        assert!(include_str!("../../README.md").contains(&format!("`{name}`")), "{name}");
        let missing: Vec<_> = options.difference(&documented_options).collect();
        assert!(missing.is_empty(), "{name}: {missing:?}");
    }
}

/// A script has the hidden options too, so this also fails for an option that `--help` lacks.
#[test]
fn each_script_has_exactly_the_options_of_each_subcommand() {
    // The text before and after a subcommand's options. `NAME` stands for the subcommand.
    for (shell, start, end) in [
        ("zsh", "(NAME)\n_arguments", "&& ret=0"),
        ("powershell", "'opencl-bindgen;NAME' {", "break\n"),
        ("elvish", "&'opencl-bindgen;NAME'= {", "}\n"),
    ] {
        let script = Sandbox::new().run(&format!("completions {shell}")).stdout;
        for Subcommand { name, options, .. } in &*SUBCOMMANDS {
            let (_, rest) = script.split_once(&start.replace("NAME", name)).expect(name);
            assert_eq!(
                &collect_options(rest.split_once(end).unwrap().0),
                options,
                "{shell} {name}"
            );
        }
    }
    let script = Sandbox::new().run("completions fish").stdout;
    for Subcommand { name, options, .. } in &*SUBCOMMANDS {
        let lines = script.lines().filter(|line| line.contains(&format!("subcommand {name}\" ")));
        let actual = lines.filter_map(|line| line.split_once(" -l ")?.1.split(' ').next());
        assert_eq!(
            &BTreeSet::from_iter(actual.map(|it| format!("--{it}"))),
            options,
            "fish {name}"
        );
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_each_subcommand_its_options_and_their_values() {
    const SCRIPT: &str = r#"
        source completions
        [[ $(complete -p opencl-bindgen) =~ -F\ ([^ ]+) ]]
        COMP_WORDS=(opencl-bindgen "$@") COMP_CWORD=$#
        "${BASH_REMATCH[1]}" opencl-bindgen "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
        echo "${COMPREPLY[@]}""#;
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.run("completions bash").stdout);
    sandbox.write("complete", SCRIPT);
    let complete_words = |words: &str| {
        sandbox.run_shell(&format!("bash complete {words}")).assert_exit_code(0).stdout.clone()
    };
    for Subcommand { name, options, .. } in &*SUBCOMMANDS {
        assert_eq!(complete_words(&name[..name.len() - 1]).trim(), name);
        assert_eq!(&collect_options(&complete_words(&format!("{name} --"))), options, "{name}");
    }
    assert_eq!(complete_words("generate --layer s"), "sys safe\n");
    assert_eq!(complete_words("update --format m"), "markdown\n");
    assert_eq!(complete_words("list ext"), "extensions\n");
}
