//! How `generate` writes, removes and checks files.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::SystemTime;

use crate::support::{ProcessOutput, Sandbox};

const GENERATE: &str = "generate --release sample --name cl --out out";
const CHECK: &str = "generate --release sample --name cl --out out --check";
const GENERATE_SUBSET: &str =
    "generate --release sample --name cl --out out --api 1.0 --extensions none";
const LIB_PATH: &str = "out/cl-sys/src/lib.rs";

fn generate_in_sandbox(arguments: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run(arguments).assert_exit_code(0);
    sandbox
}

#[test]
fn every_file_starts_with_a_banner_that_names_it() {
    let sandbox = generate_in_sandbox(GENERATE);
    for (path, text) in sandbox.read_files("out") {
        let banner = text.lines().next().unwrap();
        assert!(banner.contains("@generated") && banner.contains(&path), "{path}: {banner}");
    }
    assert!(sandbox.read(LIB_PATH).starts_with("// @generated"));
    assert!(sandbox.read("out/cl-sys/Cargo.toml").starts_with("# @generated"));
    assert!(sandbox.read("out/cl-sys/README.md").starts_with("<!-- @generated"));
}

#[test]
fn only_changed_files_are_rewritten() {
    let sandbox = generate_in_sandbox(GENERATE);
    let before = sandbox.read_files("out");
    let manifest = sandbox.get_path("out/cl-sys/Cargo.toml");
    File::options()
        .write(true)
        .open(&manifest)
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
    sandbox.write(LIB_PATH, sandbox.read(LIB_PATH) + "// edited\n");
    sandbox.run(GENERATE).assert_exit_code(0).assert_stdout_contains(", 1 changed");
    sandbox.run(GENERATE).assert_exit_code(0).assert_stdout_contains("up to date");
    assert_eq!(sandbox.read_files("out"), before);
    assert_eq!(manifest.metadata().unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
}

#[test]
fn only_generated_obsolete_files_are_removed() {
    let sandbox = generate_in_sandbox(GENERATE);
    let mut expected = generate_in_sandbox(GENERATE_SUBSET).read_files("out");
    let user_files =
        ["cl-sys/src/copy.rs", "cl-sys/Cargo.lock", "cl-sys/target/x.rs", "my/src/lib.rs"];
    for path in user_files {
        sandbox.write(&format!("out/{path}"), sandbox.read(LIB_PATH));
        expected.insert(path.to_owned(), sandbox.read(LIB_PATH));
    }
    assert!(sandbox.read_files("out").len() > expected.len());
    sandbox.run(GENERATE_SUBSET).assert_exit_code(0);
    assert_eq!(sandbox.read_files("out"), expected);
}

#[test]
fn layer_sys_removes_the_safe_crate_only_if_it_is_generated() {
    let sandbox = generate_in_sandbox(GENERATE);
    sandbox
        .run(&format!("{GENERATE} --layer sys"))
        .assert_exit_code(0)
        .assert_stdout_contains("removed");
    assert!(!sandbox.exists("out/cl"));
    sandbox.write("out/cl/src/lib.rs", "// handwritten");
    sandbox.run(&format!("{GENERATE} --layer sys")).assert_exit_code(0);
    assert_eq!(sandbox.read("out/cl/src/lib.rs"), "// handwritten");
}

#[test]
fn unmanaged_files_are_reported_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write(LIB_PATH, "// handwritten");
    sandbox.write("out/cl-sys/README.md/notes", "`README.md` is a directory");
    let before = sandbox.read_files("out");
    sandbox
        .run(GENERATE)
        .assert_exit_code(2)
        .assert_stderr_contains(LIB_PATH)
        .assert_stderr_contains("`out/cl-sys/README.md`");
    assert_eq!(sandbox.read_files("out"), before);
}

#[cfg(unix)]
#[test]
fn symlinks_are_not_followed() {
    for link in ["cl-sys", "cl-sys/src", "cl-sys/src/lib.rs"] {
        let sandbox = generate_in_sandbox(GENERATE);
        let link = format!("out/{link}");
        fs::rename(sandbox.get_path(&link), sandbox.get_path("link_target")).unwrap();
        std::os::unix::fs::symlink(sandbox.get_path("link_target"), sandbox.get_path(&link))
            .unwrap();
        let before = sandbox.read_files("");
        sandbox
            .run(GENERATE_SUBSET)
            .assert_exit_code(2)
            .assert_stderr_contains(&format!("`{link}`: it is a symbolic link"));
        assert_eq!(sandbox.read_files(""), before);
    }
}

#[cfg(unix)]
#[test]
fn a_symlinked_safe_crate_is_not_removed() {
    let sandbox = generate_in_sandbox(GENERATE);
    fs::rename(sandbox.get_path("out/cl"), sandbox.get_path("link_target")).unwrap();
    std::os::unix::fs::symlink(sandbox.get_path("link_target"), sandbox.get_path("out/cl"))
        .unwrap();
    let before = sandbox.read_files("link_target");
    sandbox.run(&format!("{GENERATE} --layer sys")).assert_exit_code(0);
    assert_eq!(sandbox.read_files("link_target"), before);
}

#[test]
fn one_failing_output_leaves_all_outputs_unchanged() {
    let sandbox = Sandbox::new();
    let write_config = |first: &str, second: &str| {
        let outputs =
            format!("[[output]]\nout = 'out/a'\n{first}\n[[output]]\nout = 'out/b'\n{second}");
        sandbox.write("opencl-bindgen.toml", format!("release = 'sample'\n{outputs}"));
    };
    write_config("", "");
    sandbox.run("generate").assert_exit_code(0);
    sandbox.write("out/b/taken-sys/Cargo.toml", "# handwritten");
    let before = sandbox.read_files("out");
    for failing in ["name = 'taken'", "extensions = ['cl_no_such_thing']"] {
        write_config("api = '1.0'", failing);
        sandbox.run("generate").assert_exit_code(2);
        assert_eq!(sandbox.read_files("out"), before);
    }
}

#[cfg(unix)]
#[test]
fn a_failed_write_leaves_the_output_unchanged() {
    let sandbox = generate_in_sandbox(GENERATE_SUBSET);
    let before = sandbox.read_files("out");
    let output = sandbox.run_shell(&format!(r#"trap '' XFSZ; ulimit -f 2; exec "$0" {GENERATE}"#));
    output.assert_exit_code(2).assert_stderr_contains("cannot write");
    assert_eq!(sandbox.read_files("out"), before);
}

#[cfg(unix)]
#[test]
fn the_run_after_a_killed_one_repairs_the_output() {
    let sandbox = generate_in_sandbox(GENERATE_SUBSET);
    let before = sandbox.read_files("out");
    // The system kills a process that writes past its file size limit.
    let killed = sandbox.run_shell(&format!(r#"ulimit -c 0; ulimit -f 2; exec "$0" {GENERATE}"#));
    assert_eq!(killed.exit_code, None);
    assert!(sandbox.read_files("out").len() > before.len(), "temporary files remain");
    assert!(before.iter().all(|(path, text)| sandbox.read(&format!("out/{path}")) == *text));
    sandbox.write(LIB_PATH, "");
    sandbox.run(GENERATE).assert_exit_code(0);
    assert_eq!(sandbox.read_files("out"), generate_in_sandbox(GENERATE).read_files("out"));
}

#[cfg(unix)]
#[test]
fn a_failed_or_killed_first_run_leaves_no_partial_crate() {
    let sandbox = Sandbox::new();
    let list_entries = || {
        let entries = std::fs::read_dir(sandbox.get_path("out")).unwrap();
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()))
    };
    let failed = sandbox.run_shell(&format!(r#"trap '' XFSZ; ulimit -f 2; exec "$0" {GENERATE}"#));
    failed.assert_exit_code(2).assert_stderr_contains("cannot write `out/");
    assert_eq!(list_entries(), [""; 0]);

    let killed = sandbox.run_shell(&format!(r#"ulimit -c 0; ulimit -f 2; exec "$0" {GENERATE}"#));
    assert_eq!(killed.exit_code, None);
    let drafts = list_entries();
    assert!(!drafts.is_empty() && drafts.iter().all(|name| name.ends_with("-draft")), "{drafts:?}");
    sandbox.run(GENERATE).assert_exit_code(0);
    assert_eq!(sandbox.read_files("out"), generate_in_sandbox(GENERATE).read_files("out"));
    assert_eq!(list_entries().len(), 2);
}

#[cfg(unix)]
#[test]
fn concurrent_runs_are_serialized() {
    let sandbox = Sandbox::new();
    let spawn_tool = |arguments| {
        sandbox
            .create_tool_command(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap()
    };
    for child in [GENERATE, GENERATE_SUBSET, GENERATE, GENERATE_SUBSET].map(spawn_tool) {
        ProcessOutput::from(child.wait_with_output().unwrap()).assert_exit_code(0);
    }
    let valid_outputs = [GENERATE, GENERATE_SUBSET]
        .map(|arguments| generate_in_sandbox(arguments).read_files("out"));
    assert!(valid_outputs.contains(&sandbox.read_files("out")));
}

#[test]
fn generated_files_are_recognized_with_crlf() {
    let sandbox = generate_in_sandbox(GENERATE);
    for (path, text) in sandbox.read_files("out") {
        sandbox.write(&format!("out/{path}"), text.replace('\n', "\r\n"));
    }
    sandbox.run(CHECK).assert_exit_code(0);
    sandbox.run(GENERATE_SUBSET).assert_exit_code(0);
    assert!(
        sandbox
            .read_files("out")
            .keys()
            .eq(generate_in_sandbox(GENERATE_SUBSET).read_files("out").keys())
    );
}

#[test]
fn check_writes_nothing_and_lists_stale_files() {
    let sandbox = Sandbox::new();
    sandbox.run(CHECK).assert_exit_code(1).assert_stdout_contains(&format!("missing: {LIB_PATH}"));
    assert!(!sandbox.exists("out"));
    sandbox.run(GENERATE).assert_exit_code(0);
    sandbox.run(CHECK).assert_exit_code(0);
    sandbox
        .run(&format!("{GENERATE_SUBSET} --check"))
        .assert_exit_code(1)
        .assert_stdout_contains("obsolete: ");
    sandbox.write(LIB_PATH, sandbox.read(LIB_PATH) + "// edited\n");
    sandbox.write("out/cl-sys/Cargo.toml", "# handwritten");
    let before = sandbox.read_files("out");
    let output = sandbox.run(CHECK);
    output
        .assert_exit_code(1)
        .assert_stderr_contains("out/cl-sys/")
        .assert_stdout_contains("unmanaged: out/cl-sys/Cargo.toml");
    assert_eq!(
        output.assert_stdout_contains(&format!("stale: {LIB_PATH}")).stdout.lines().count(),
        2
    );
    assert_eq!(sandbox.read_files("out"), before);
}
