//! The output of a back end, in memory.

use std::path::Path;

/// The files of one output. Paths are relative to the output directory, with `/` as the separator.
#[derive(Clone, Debug, Default)]
pub struct FileTree {
    pub files: Vec<File>,
    /// The directories in which a generated file that is not in `files` is obsolete.
    pub managed_directories: Vec<ManagedDirectory>,
}

impl FileTree {
    /// Adds `files`, whose paths are relative to `directory`, and manages that directory and its
    /// subdirectories. With no `files`, the generated files of an earlier run are removed.
    pub fn add_directory(&mut self, directory: &str, files: Vec<File>) {
        let add_prefix = |file: File| File { path: format!("{directory}/{}", file.path), ..file };
        self.files.extend(files.into_iter().map(add_prefix));
        self.managed_directories
            .push(ManagedDirectory { path: directory.to_owned(), is_recursive: true });
    }
}

/// A directory whose generated files all belong to one [`FileTree`].
#[derive(Clone, Debug)]
pub struct ManagedDirectory {
    /// Empty for the output directory itself.
    pub path: String,
    pub is_recursive: bool,
}

impl ManagedDirectory {
    /// Whether it contains the file at `path`, which is relative to the output directory.
    pub fn contains(&self, path: &Path) -> bool {
        path.strip_prefix(&self.path)
            .is_ok_and(|relative| self.is_recursive || relative.components().count() == 1)
    }
}

/// One file of a [`FileTree`].
#[derive(Clone, Debug)]
pub struct File {
    pub path: String,
    /// The contents, without the `@generated` banner.
    pub text: String,
    pub policy: WritePolicy,
}

impl File {
    /// Creates a generated file.
    pub fn new(path: impl Into<String>, text: impl Into<String>) -> Self {
        Self { path: path.into(), text: text.into(), policy: WritePolicy::Generated }
    }

    pub fn with_policy(self, policy: WritePolicy) -> Self {
        Self { policy, ..self }
    }
}

/// How a file is written, depending on what exists at its path.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WritePolicy {
    /// The file gets a `@generated` banner, and replaces only a file that has the same banner.
    Generated,
    /// The same as [`Self::Generated`], but a file without the banner is kept.
    Fallback,
    /// The file is user-owned: it has no banner, and an existing file is kept.
    IfMissing,
    /// The file is user-owned: it has no banner, and an existing file is an error.
    CreateNew,
}
