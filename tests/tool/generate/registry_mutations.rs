//! Exit code 0 means that the crates compile, also for a registry that differs from Khronos's.

use std::ops::Range;

use crate::support::{InputFiles, PINNED_RELEASE, SAMPLE, Workspace, edit_sample, read_release};

/// The keys of each kind of output, which has its own requirements. `$` is a unique name.
const OUTPUTS: [&str; 4] = [
    "out = 'crates'",
    "out = 'crates'\nlayer = 'sys'",
    "out = 'crates/$'\nkind = 'stub-driver'",
    "out = 'crates/$'\nkind = 'loader-layer'\ntrace = true",
];

/// Returns the indices of the lines for which `predicate` holds.
fn find_lines(lines: &[String], predicate: impl Fn(&str) -> bool) -> Vec<usize> {
    (0..lines.len()).filter(|&index| predicate(&lines[index])).collect()
}

/// Returns the text between the first `prefix` in `line` and the next `terminator`.
fn get_text_after<'a>(line: &'a str, prefix: &str, terminator: char) -> &'a str {
    line.split_once(prefix).unwrap().1.split(terminator).next().unwrap()
}

/// Applies one random edit to `registry`, and describes it.
fn mutate_registry(registry: &str, seed: u64) -> (String, String) {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut lines: Vec<_> = registry.replace("/><", "/>\n<").lines().map(str::to_owned).collect();
    let first_version = find_lines(&lines, |line| line.contains("<feature "))[0];
    let last_version_end = find_lines(&lines, |line| line.contains("</feature>")).pop().unwrap();
    let is_item = |line: &str| {
        let tags = ["<enum name=", "<command name=", "<type name=\"cl_"];
        tags.iter().any(|tag| line.trim_start().starts_with(tag)) && line.ends_with("/>")
    };
    // The templates use few items of extensions.
    let end = if random.u8(..4) == 0 { lines.len() } else { last_version_end };
    let mut items = find_lines(&lines, is_item);
    items.retain(|index| (first_version..end).contains(index));
    let item = random.choice(items).unwrap();
    let name = get_text_after(&lines[item], "name=\"", '"').to_owned();
    let new_type =
        random.choice(["cl_uint", "cl_ulong", "cl_int", "size_t", "cl_bitfield", "cl_mem"]);
    let kind = random.u8(..12);
    let mut edit_line = |markers: [&str; 2], edit: &dyn Fn(&str) -> String| {
        let candidates = find_lines(&lines, |line| markers.iter().all(|it| line.contains(it)));
        let line = &mut lines[random.choice(candidates).unwrap()];
        let old = std::mem::replace(line, edit(line));
        format!("replace {} with {}", old.trim(), line.trim())
    };
    let replace_type = |line: &str| {
        let old = format!("<type>{}<", get_text_after(line, "<type>", '<'));
        line.replacen(&old, &format!("<type>{}<", new_type.unwrap()), 1)
    };
    let description = match kind {
        0 | 1 => format!("remove the requirement {}", lines.remove(item).trim()),
        2 => {
            let text = registry.replace(&format!("\"{name}\""), &format!("\"{name}X\""));
            let text = text.replace(&format!(">{name}<"), &format!(">{name}X<"));
            return (text, format!("rename {name}"));
        }
        3 => {
            let line = std::mem::take(&mut lines[item]);
            lines.insert(last_version_end, format!("<require>{line}</require>"));
            format!("move {name} to the newest version")
        }
        4 => {
            let list = lines[..item].iter().rposition(|line| line.contains("<require")).unwrap();
            let (before, rest) = lines[list].split_once("<require").unwrap();
            let line = format!("{before}<require>{}", rest.split_once('>').unwrap().1);
            format!("remove the attributes of {}", std::mem::replace(&mut lines[list], line).trim())
        }
        5 => edit_line(["typedef", "<type>"], &replace_type),
        6 => edit_line(["<param>", "<type>"], &replace_type),
        7 => edit_line(["<member>", "<type>"], &replace_type),
        8 => edit_line(["<proto>", "<type>"], &replace_type),
        9 => edit_line(["<param>", "</param>"], &|line| {
            let param = &line[line.find("<param>").unwrap()..line.find("</param>").unwrap()];
            line.replacen(&format!("{param}</param>"), "", 1)
        }),
        10 => edit_line(["</type>", "<name>"], &|line| line.replacen("</type>", "</type>*", 1)),
        _ => edit_line(["<enum ", " value=\""], &|line| {
            let old = format!(" value=\"{}\"", get_text_after(line, " value=\"", '"'));
            let value = ["0", "-1", "0x1000", "0xFFFFFFFF"][seed as usize % 4];
            line.replacen(&old, &format!(" value=\"{value}\""), 1)
        }),
    };
    (lines.join("\n"), description)
}

/// Applies the mutation of each of `seeds` to `registry`, and compiles the `outputs` that accept it.
///
/// Compiling takes most of the time, so the accepted mutations of `batch_size` seeds accumulate in
/// one crate. A rejected mutation leaves that crate unchanged.
fn check_mutations(
    prefix: &str,
    outputs: &[&str],
    registry: &str,
    seeds: Range<u64>,
    batch_size: usize,
    mutate: impl Fn(&str, u64) -> (String, String),
) {
    let (workspace, mut accepted) = (Workspace::new(), Vec::new());
    for (output_index, keys) in outputs.iter().enumerate() {
        let previous_count = accepted.len();
        for batch in Vec::from_iter(seeds.clone()).chunks(batch_size) {
            let name = format!("{prefix}-{output_index}-{}", batch[0]);
            let keys = keys.replace('$', &name);
            let config = format!("registry = 'cl.xml'\n[[output]]\nname = '{name}'\n{keys}");
            workspace.write("opencl-bindgen.toml", config);
            let mut current = registry.to_owned();
            for &seed in batch {
                let (xml, description) = mutate(&current, seed);
                workspace.write("cl.xml", &xml);
                let output = workspace.run("generate --offline");
                let first_error = output.stderr.split("error[").nth(1);
                match output.exit_code {
                    Some(0) => {
                        accepted.push(format!("{name}: {description}"));
                        current = xml;
                    }
                    Some(2) if first_error.is_some_and(|error| error.contains("--> ")) => {}
                    _ => panic!("{name}: {description}: no positioned error in {}", output.stderr),
                }
            }
        }
        assert!(accepted.len() - previous_count > seeds.clone().count() / 5, "{accepted:#?}");
    }
    let output =
        workspace.run_cargo("", "check --all-features --keep-going --message-format short");
    let errors: Vec<_> = output.stderr.lines().filter(|line| line.contains("error")).collect();
    accepted
        .retain(|line| output.stderr.contains(&format!("`{}", line.split(':').next().unwrap())));
    assert_eq!(output.exit_code, Some(0), "{errors:#?} {accepted:#?}");
}

#[test]
fn accepted_mutations_of_the_sample_compile() {
    check_mutations("quick-mutation", &OUTPUTS, SAMPLE, 0..20, 20, mutate_registry);
}

#[test]
#[ignore = "slow"]
fn many_accepted_mutations_of_the_sample_compile() {
    check_mutations("sample-mutation", &OUTPUTS, SAMPLE, 100..400, 20, mutate_registry);
}

#[test]
#[ignore = "slow"]
fn accepted_mutations_of_the_pinned_release_compile() {
    let Some(registry) = read_release(PINNED_RELEASE) else { return };
    check_mutations("release-mutation", &OUTPUTS, &registry, 0..100, 25, mutate_registry);
}

/// The templates of these outputs depend on so few types that a random edit would seldom hit one.
#[test]
#[ignore = "slow"]
fn outputs_without_a_safe_crate_compile_with_each_accepted_typedef() {
    let is_typedef = |line: &&str| line.contains("typedef <type>");
    let typedefs: Vec<_> = SAMPLE.lines().filter(is_typedef).collect();
    for new_type in ["int16_t", "double"] {
        let replace_type = |registry: &str, index: u64| {
            let old = typedefs[index as usize];
            let old_type = format!("<type>{}<", get_text_after(old, "<type>", '<'));
            let new = old.replace(&old_type, &format!("<type>{new_type}<"));
            (registry.replace(old, &new), new)
        };
        let (prefix, seeds) = (format!("typedef-{new_type}"), 0..typedefs.len() as u64);
        check_mutations(&prefix, &OUTPUTS[1..], SAMPLE, seeds, 20, replace_type);
    }
}

#[test]
fn a_changed_type_that_a_template_uses_is_an_error_at_its_definition() {
    let line = SAMPLE.lines().find(|line| line.contains("<name>cl_mem_object_type<")).unwrap();
    let input =
        InputFiles::from_registry(edit_sample(&[(line, &line.replace("cl_uint", "cl_ulong"))]));
    let message = "requires `cl_mem_object_type` as `cl_uint`, but it is `cl_ulong`";
    let errors: Vec<_> = input.lint().into_iter().filter(|it| it.is_error()).collect();
    assert!(errors[0].message.contains(message), "{errors:#?}");
    assert_eq!(SAMPLE.lines().nth(errors[0].labels[0].line - 1), Some(line));
    input.run("generate --layer sys").assert_exit_code(0);
}
