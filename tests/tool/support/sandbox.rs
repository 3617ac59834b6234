//! A temporary working directory for the tool, with a private cache and HTTP server.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;
use walkdir::WalkDir;

use super::ProcessOutput;
use super::server::Server;

const TOOL: &str = env!("CARGO_BIN_EXE_opencl-bindgen");

pub struct Sandbox {
    root: TempDir,
    /// Mocks Khronos's files at `/khronos` and GitHub's tag list at `/tags`.
    pub server: Server,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { root: TempDir::new().unwrap(), server: Server::start() }
    }

    pub fn get_path(&self, path: &str) -> PathBuf {
        self.root.path().join(path)
    }

    /// Writes a file, and creates its parent directories.
    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.get_path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.get_path(path)).expect(path)
    }

    pub fn exists(&self, path: &str) -> bool {
        self.get_path(path).exists()
    }

    /// Copies releases into the cache. If one is missing, reports the test as skipped and returns
    /// `false`.
    #[must_use]
    pub fn cache_releases(&self, tags: &[&str]) -> bool {
        let copy = |tag| {
            super::read_release(tag).map(|xml| self.write(&format!("cache/{tag}/xml/cl.xml"), xml))
        };
        tags.iter().all(|tag| copy(tag).is_some())
    }

    /// Returns the text of every file under `directory`, by relative path.
    pub fn read_files(&self, directory: &str) -> BTreeMap<String, String> {
        let directory = self.get_path(directory);
        let files = WalkDir::new(&directory)
            .into_iter()
            .flatten()
            .filter(|entry| entry.file_type().is_file());
        let make_relative =
            |path: &Path| path.strip_prefix(&directory).unwrap().display().to_string();
        files
            .map(|file| (make_relative(file.path()), fs::read_to_string(file.path()).unwrap()))
            .collect()
    }

    /// Runs the tool with whitespace-separated `arguments`.
    pub fn run(&self, arguments: &str) -> ProcessOutput {
        ProcessOutput::capture(&mut self.create_tool_command(arguments))
    }

    /// Returns the command that [`Self::run`] executes.
    pub fn create_tool_command(&self, arguments: &str) -> Command {
        self.create_command(TOOL, arguments)
    }

    /// Runs a shell script, in which `$0` is the tool.
    pub fn run_shell(&self, script: &str) -> ProcessOutput {
        ProcessOutput::capture(self.create_command("sh", "-c").args([script, TOOL]))
    }

    /// Runs Cargo in `directory`. All tests share a target directory, so dependencies are built once.
    pub fn run_cargo(&self, directory: &str, arguments: &str) -> ProcessOutput {
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).join("target");
        let mut cargo = self.create_command(env!("CARGO"), arguments);
        ProcessOutput::capture(
            cargo.current_dir(self.get_path(directory)).env("CARGO_TARGET_DIR", target),
        )
    }

    /// Runs a C or C++ compiler command with warnings as errors.
    pub fn compile_c(&self, command: &str) -> ProcessOutput {
        self.run_shell(&format!("{command} -Wall -Wextra -Werror -DCL_TARGET_OPENCL_VERSION=300"))
    }

    fn create_command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command
            .args(arguments.split_whitespace())
            .current_dir(&self.root)
            .env("OPENCL_BINDGEN_CACHE", self.get_path("cache"))
            .env("OPENCL_BINDGEN_DOWNLOAD_URL", self.server.get_url("/khronos"))
            .env("OPENCL_BINDGEN_TAGS_URL", self.server.get_url("/tags"))
            .env("NO_PROXY", "127.0.0.1");
        for name in ["GH_TOKEN", "GITHUB_TOKEN", "GITHUB_API_URL"] {
            command.env_remove(name);
        }
        for name in ["OPENCL_BINDGEN_MIRROR", "CARGO_TERM_COLOR", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }
}
