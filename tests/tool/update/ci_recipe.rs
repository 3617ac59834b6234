//! Runs the script of the CI recipe in `docs/updating.md`, with a local remote and a mock `gh`.

use super::create_project;
use crate::support::{ProcessOutput, Response};

/// Records its arguments, and stores the body of the one pull request.
const MOCK_GH: &str = r#"#!/bin/sh
echo "$1 $2" >> "$RUNNER_TEMP/gh.log"
case $2 in
    list) test ! -e "$RUNNER_TEMP/pull-request" || echo 1 ;;
    create | edit) while [ "$1" != --body-file ]; do shift; done; cp "$2" "$RUNNER_TEMP/pull-request" ;;
esac
"#;

#[test]
fn the_recipe_opens_and_then_refreshes_one_pull_request() {
    let (_, recipe) = include_str!("../../../docs/updating.md").split_once("- run: |\n").unwrap();
    let sandbox = create_project("[[output]]\nlayer = 'sys'\n");
    sandbox.write("runner/recipe.sh", recipe.split_once("```").unwrap().0);
    sandbox.write("runner/gh", MOCK_GH);
    sandbox.write(".gitignore", "/runner\n/cache\n");
    let run_script = |script: &str| -> ProcessOutput {
        let output = sandbox.run_shell(&format!(
            "export RUNNER_TEMP=$PWD/runner PATH=\"$PWD/runner:$(dirname \"$0\"):$PATH\" \
             GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 && {script}"
        ));
        output.assert_exit_code(0);
        output
    };
    let run_recipe = |newest_tag: &str| {
        let tags = Response::ok(format!(r#"[{{"name": "{newest_tag}"}}]"#));
        sandbox.server.serve("/tags?per_page=100&page=1", tags);
        drop(run_script("git switch main && bash -e runner/recipe.sh"));
    };
    drop(run_script(
        "chmod +x runner/gh && \"$0\" update v9.0.0 && git init -b main && git add -A \
         && git -c user.name=Test -c user.email=test@example.com commit -m Start \
         && git init --bare runner/remote && git remote add origin runner/remote",
    ));

    run_recipe("v9.0.0");
    assert!(!sandbox.exists("runner/gh.log"));
    run_recipe("v9.1.0");
    run_recipe("v9.1.0");
    assert_eq!(sandbox.read("runner/gh.log"), "pr list\npr create\npr list\npr edit\n");
    let body = sandbox.read("runner/pull-request");
    assert!(body.starts_with("- `opencl-bindings`: major, 0.1.0 -> 0.2.0"), "{body}");
    let changelog = "update-opencl:generated/opencl-bindings-sys/CHANGELOG.md";
    run_script(&format!("git --git-dir runner/remote show {changelog}"))
        .assert_stdout_contains("## 0.2.0");
}
