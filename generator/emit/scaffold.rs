//! The initial files of a vendor extension: an overlay, its annotations and a configuration.

use super::file::{File, FileTree, WritePolicy};
use crate::c::is_identifier;
use crate::config::{Config, CrateName};
use crate::diagnostics::{Code, Diagnostic};
use crate::input::Release;
use crate::model::get_vendor_tag;

const OVERLAY: &str = include_str!("../../templates/scaffold/overlay.xml");
const ANNOTATIONS: &str = include_str!("../../templates/scaffold/annotations.toml");
const CONFIGURATION: &str = include_str!("../../templates/scaffold/configuration.toml");

/// Checks that `extension` has the form `cl_VENDOR_NAME`, and returns the vendor.
pub fn check_extension_name(extension: &str) -> Result<&str, Diagnostic> {
    get_vendor_tag(extension).filter(|_| is_identifier(extension)).ok_or_else(|| {
        let message = format!("`{extension}` is not a valid extension name");
        Diagnostic::error(Code::InvalidName, message)
            .help("use `cl_VENDOR_NAME` with letters, digits and `_`, such as `cl_acme_tiles`")
    })
}

/// Returns the scaffold for `extension`.
pub fn emit_scaffold(extension: &str) -> Result<FileTree, Diagnostic> {
    let vendor = check_extension_name(extension)?;
    let files = [
        (format!("{extension}.xml"), OVERLAY),
        (format!("{extension}.toml"), ANNOTATIONS),
        (Config::FILE_NAME.to_owned(), CONFIGURATION),
    ]
    .map(|(path, template)| {
        File::new(path, fill_template(template, extension, vendor))
            .with_policy(WritePolicy::CreateNew)
    });
    Ok(FileTree { files: files.into(), ..FileTree::default() })
}

fn fill_template(template: &str, extension: &str, vendor: &str) -> String {
    let vendor = vendor.to_lowercase();
    let crate_name = format!("{vendor}-opencl").parse::<CrateName>().unwrap_or_default();
    template
        .replace("{extension}", extension)
        .replace("{vendor}", &vendor)
        .replace("{VENDOR}", &vendor.to_uppercase())
        .replace("{crate}", crate_name.as_str())
        .replace("{release}", &Release::get_pinned().to_string())
}
