//! A small specification in the layout of OpenCL-Docs, and Khronos's own on this machine.

use std::path::PathBuf;

use super::releases::list_release_directories;
use super::{Sandbox, edit_sample, skip_test};

/// The header that declares the license of a chapter.
pub const CHAPTER_HEADER: &str =
    "// Copyright 2027 Acme.\n// SPDX-License-Identifier: CC-BY-4.0\n\n";

/// The path of the chapter that describes commands.
pub const RUNTIME_CHAPTER: &str = "api/opencl_runtime_layer.asciidoc";

/// Returns the paths and contents of a checkout. Its registry extends the sample with "tiles".
pub fn list_checkout_files() -> Vec<(&'static str, String)> {
    let additions = include_str!("../specification/fixtures/additions.xml");
    let chapters = [
        (
            "api/opencl_platform_layer.asciidoc",
            include_str!("../specification/fixtures/queries.adoc"),
        ),
        (RUNTIME_CHAPTER, include_str!("../specification/fixtures/commands.adoc")),
        ("api/appendix_c.asciidoc", ""),
        (
            "api/appendix_f.asciidoc",
            "|====\n| {CL_INVALID_VALUE_anchor} | A bad argument.\n|====\n",
        ),
        ("api/appendix_g.asciidoc", ""),
        ("api/footnotes.asciidoc", ":fn-tiles: pass:n[ \\\nTiles are _square_. \\\n]\n"),
    ];
    let mut files = chapters.map(|(path, text)| (path, [CHAPTER_HEADER, text].concat())).to_vec();
    let vendor_document = include_str!("../specification/fixtures/vendor.adoc");
    files.push(("extensions/cl_acme_tiles.asciidoc", vendor_document.to_owned()));
    files.push(("xml/cl.xml", edit_sample(&[("</registry>", &format!("{additions}</registry>"))])));
    files
}

impl Sandbox {
    /// Writes the files of [`list_checkout_files`] under `directory`.
    pub fn write_checkout(&self, directory: &str) {
        for (path, text) in list_checkout_files() {
            self.write(&format!("{directory}/{path}"), text);
        }
    }
}

/// Returns the directory of a release that has the specification, in the mirror or the cache.
/// If neither has it, reports the test as skipped.
pub fn find_specification(tag: &str) -> Option<PathBuf> {
    let directory = list_release_directories(tag).into_iter().find(|it| it.join("api").is_dir());
    if directory.is_none() {
        skip_test(&format!("the specification of {tag} is in neither the mirror nor the cache"));
    }
    directory
}
