//! The descriptions and safety contracts in the generated docs.

use crate::support::{Sandbox, collapse_whitespace};

/// The doc comment before `declaration` in `source`, on one line.
fn extract_docs(source: &str, declaration: &str) -> String {
    let lines = source[..source.find(declaration).expect(declaration)].lines().rev().skip(1);
    let lines = lines.map(str::trim).skip_while(|line| line.starts_with("#["));
    let mut docs: Vec<_> = lines.map_while(|line| line.strip_prefix("///")).collect();
    docs.reverse();
    collapse_whitespace(&docs.join(" "))
}

#[test]
fn each_variant_describes_its_own_parameters() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "docs.toml",
        "description.CL_DEVICE_NAME = { text = 'A <name>.', unit = 'characters' }
         parameter.clEnqueueReadBuffer = { offset = 'Into `ptr`.', blocking_read = 'Waits.' }",
    );
    sandbox.run("generate --release sample --annotations docs.toml --name cl").assert_exit_code(0);
    let read_objects = |name| sandbox.read(&format!("generated/cl/src/objects/{name}.rs"));

    let getter = extract_docs(&read_objects("device"), "fn name(");
    assert!(getter.starts_with(r"A \<name\>. Unit: characters."), "{getter}");
    assert!(sandbox.read("generated/cl-sys/src/versions/v1_0.rs").contains("Unit: characters."));

    let queue = read_objects("queue");
    let blocking = extract_docs(&queue, "fn read_buffer<");
    assert!(blocking.contains("- `offset`: Into `data`."), "{blocking}");
    assert!(!blocking.contains("Waits.") && !blocking.contains("# Safety"), "{blocking}");
    let unchecked = extract_docs(&queue, "fn read_buffer_unchecked<");
    assert!(unchecked.contains("- `blocking_read`: Waits."), "{unchecked}");
    assert!(unchecked.contains("# Safety `data` must be valid for writes"), "{unchecked}");

    let context = read_objects("context");
    assert!(!extract_docs(&context, "fn create_buffer<").contains("`len`"));
    assert!(extract_docs(&context, "fn create_buffer_unchecked<").contains("- `len`: "));
}
