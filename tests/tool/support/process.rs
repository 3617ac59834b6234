//! The output of a finished process, and assertions on it.

use std::process::{Command, Output};

#[derive(Debug)]
#[must_use = "assert the exit code"]
pub struct ProcessOutput {
    /// `None` if a signal terminated the process.
    pub exit_code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl ProcessOutput {
    /// Runs `command` to completion.
    pub fn capture(command: &mut Command) -> Self {
        command.output().unwrap().into()
    }

    #[track_caller]
    pub fn assert_exit_code(&self, expected: i32) -> &Self {
        assert_eq!(self.exit_code, Some(expected), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn assert_stdout_contains(&self, expected: &str) -> &Self {
        assert!(self.stdout.contains(expected), "no {expected:?} in:\n{}", self.stdout);
        self
    }

    #[track_caller]
    pub fn assert_stderr_contains(&self, expected: &str) -> &Self {
        assert!(self.stderr.contains(expected), "no {expected:?} in:\n{}", self.stderr);
        self
    }
}

impl From<Output> for ProcessOutput {
    fn from(output: Output) -> Self {
        Self {
            exit_code: output.status.code(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }
}
