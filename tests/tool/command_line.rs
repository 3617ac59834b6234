//! Behavior that all subcommands share: streams, color and exit codes.

use crate::support::{ProcessOutput, Sandbox};

#[test]
fn invalid_arguments_exit_with_2() {
    let invalid =
        ["", "frobnicate", "generate --api new", "generate --registry a --release sample"];
    for arguments in invalid.into_iter().chain(["generate --config a --no-config"]) {
        let output = Sandbox::new().run(arguments);
        assert!(output.assert_exit_code(2).stdout.is_empty() && !output.stderr.is_empty());
    }
}

#[test]
fn results_go_to_standard_output() {
    let output = Sandbox::new().run("generate --release sample");
    output.assert_exit_code(0).assert_stdout_contains("opencl-bindings-sys: ");
    assert_eq!(output.stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn a_terminal_gets_color_unless_no_color_is_set() {
    for (variable, has_color) in [("", true), ("NO_COLOR=1", false)] {
        let script =
            format!(r#"TERM=xterm {variable} script -qec "'$0' generate --offline" /dev/null"#);
        let output = Sandbox::new().run_shell(&script);
        assert_eq!(
            output.assert_exit_code(2).assert_stdout_contains("offline").stdout.contains('\x1b'),
            has_color
        );
    }
}

#[test]
fn a_pipe_gets_no_color_unless_it_is_forced() {
    let sandbox = Sandbox::new();
    assert!(!sandbox.run("generate --offline").assert_exit_code(2).stderr.contains('\x1b'));
    ProcessOutput::capture(
        sandbox.create_tool_command("generate --offline").env("CLICOLOR_FORCE", "1"),
    )
    .assert_stderr_contains("\x1b[");
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let sandbox = Sandbox::new();
    let create_closed_pipe = || std::io::pipe().unwrap().1;
    let cases =
        [("completions bash", 0), ("generate --release sample", 0), ("generate --offline", 2)];
    for (arguments, exit_code) in cases {
        ProcessOutput::capture(
            sandbox
                .create_tool_command(arguments)
                .stdout(create_closed_pipe())
                .stderr(create_closed_pipe()),
        )
        .assert_exit_code(exit_code);
    }
}
