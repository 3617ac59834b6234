//! Fixtures and assertions that the test modules share.

mod input_files;
mod probes;
mod process;
pub mod prototypes;
mod releases;
mod sandbox;
mod server;
mod specification;
mod sys_items;
mod workspace;

use std::io::Write;
use std::process::Command;

pub use input_files::InputFiles;
pub use probes::run_probes;
pub use process::ProcessOutput;
pub use releases::{PINNED_RELEASE, compute_sha256, get_known_releases, read_release};
pub use sandbox::Sandbox;
pub use server::Response;
pub use specification::{CHAPTER_HEADER, RUNTIME_CHAPTER, find_specification, list_checkout_files};
pub use sys_items::SysItems;
pub use workspace::Workspace;

/// The embedded sample registry.
pub const SAMPLE: &str = include_str!("../../../registry/sample.xml");

/// An overlay that uses every supported construct.
pub const ALL_CONSTRUCTS: &str = include_str!("../fixtures/all_constructs.xml");

/// A small overlay that is valid for the sample and for every release.
pub const OVERLAY: &str = r#"<registry>
  <enums name="enums.4F00" start="0x4F00" end="0x4F0F" vendor="ACME">
    <enum value="0x4F00" name="CL_DEVICE_TILE_COUNT_ACME"/>
  </enums>
  <extensions>
    <extension name="cl_acme_tiles" revision="1.0.0" supported="opencl">
      <require comment="cl_device_info"><enum name="CL_DEVICE_TILE_COUNT_ACME"/></require>
    </extension>
  </extensions>
</registry>
"#;

/// The size limit of a registry or an overlay, in bytes.
pub const XML_SIZE_LIMIT: u64 = 64 << 20;

/// Returns the sample with every occurrence of each `(old, new)` pair replaced.
#[track_caller]
pub fn edit_sample(replacements: &[(&str, &str)]) -> String {
    replacements.iter().fold(SAMPLE.to_owned(), |xml, (old, new)| {
        assert!(xml.contains(old), "the sample does not contain {old:?}");
        xml.replace(old, new)
    })
}

/// Returns `text` with the first occurrence of `old` replaced by `new`.
#[track_caller]
pub fn replace_first(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "the text does not contain {old:?}");
    text.replacen(old, new, 1)
}

/// Wraps `content` in a `<registry>` element. `content` starts on line 2.
pub fn wrap_in_registry(content: &str) -> String {
    format!("<registry>\n{content}\n</registry>")
}

/// Replaces each run of whitespace in `text` with one space.
pub fn collapse_whitespace(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Whether `cc`, `c++` and the OpenCL headers are installed. If not, reports the test as skipped.
pub fn has_c_compilers() -> bool {
    let can_preprocess = |compiler| {
        let arguments = ["-E", "-xc", "-include", "CL/opencl.h", "-"];
        Command::new(compiler).args(arguments).output().is_ok_and(|output| output.status.success())
    };
    let is_installed = ["cc", "c++"].into_iter().all(can_preprocess);
    if !is_installed {
        skip_test("it requires `cc`, `c++` and the OpenCL headers");
    }
    is_installed
}

/// Reports that the current test is skipped for `reason`. Panics if `CI` is `true`.
pub fn skip_test(reason: &str) {
    assert!(std::env::var("CI").as_deref() != Ok("true"), "CI must not skip a test: {reason}");
    let thread = std::thread::current();
    let line = format!("skipped {}: {reason}\n", thread.name().unwrap_or("a test"));
    // Unlike `eprintln!`, a direct write is not captured by the test harness.
    std::io::stderr().write_all(line.as_bytes()).unwrap();
}
