//! A file tree and its location on disk.

use std::path::PathBuf;

use crate::emit::FileTree;

/// The files of one output, and the directory to write them to.
#[derive(Clone, Debug)]
pub struct Destination {
    pub(crate) directory: PathBuf,
    pub(crate) tree: FileTree,
}
