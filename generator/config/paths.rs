//! Path conversions that have the same result on every machine.

use std::path::{Component, Path, PathBuf};

use path_clean::PathClean;

use crate::diagnostics::{Code, Diagnostic};

/// The keys whose values contain paths. In them, `\` is a separator on every system.
pub const PATH_KEYS: &[&str] = &[
    "annotations",
    "base",
    "license-files",
    "out",
    "overlays",
    "profile",
    "readme",
    "registry",
    "spec",
    "sys-crate",
];

/// Returns the absolute path without `.` or `..`. Like Cargo, it does not follow symbolic links.
pub fn make_absolute(path: &Path) -> PathBuf {
    std::path::absolute(Path::new(".").join(path)).as_deref().unwrap_or(path).clean()
}

/// Returns the absolute path without symbolic links. Neither `path` nor a link's target must exist.
pub fn resolve_links(path: &Path) -> PathBuf {
    fn append_components(resolved: &mut PathBuf, path: &Path, remaining_links: &mut u32) {
        for component in path.components().filter(|it| *it != Component::CurDir) {
            if component == Component::ParentDir {
                resolved.pop();
                continue;
            }
            resolved.push(component);
            if let Ok(target) = resolved.read_link()
                && *remaining_links > 0
            {
                *remaining_links -= 1;
                resolved.pop();
                append_components(resolved, &target, remaining_links);
            }
        }
    }
    let mut resolved = make_absolute(Path::new("."));
    // The limit ends a cycle of links, which fails when the path is opened.
    append_components(&mut resolved, path, &mut 40);
    resolved
}

/// Returns the `path` key that refers to `target` from a manifest in `crate_directory`.
pub fn make_dependency_path(target: &Path, crate_directory: &Path) -> Result<String, Diagnostic> {
    let relative = pathdiff::diff_paths(make_absolute(target), make_absolute(crate_directory))
        .filter(|relative| relative.is_relative())
        .and_then(|relative| Some(to_forward_slashes(relative.to_str()?)))
        .filter(|text| !text.contains(|c: char| c.is_control() || "\"'`\\".contains(c)))
        .ok_or_else(|| make_dependency_path_error(target))?;
    // Cargo resolves `..` from the path by which it reached the manifest, with or without links.
    let real_directory = resolve_links(crate_directory);
    if resolve_links(&real_directory.join(&relative).clean()) != resolve_links(target) {
        let message = format!(
            "no relative path leads from `{}` to its dependency `{}`, because of a symbolic link",
            crate_directory.display(),
            target.display()
        );
        let output_directory = real_directory.parent().unwrap_or(&real_directory);
        return Err(Diagnostic::error(Code::UnresolvedDependency, message)
            .help(format!("set `out` to the real directory, `{}`", output_directory.display())));
    }
    Ok(relative)
}

pub fn make_dependency_path_error(path: &Path) -> Diagnostic {
    let message = format!("the dependency path {path:?} is invalid in a manifest");
    Diagnostic::error(Code::InvalidValue, message).help(
        "specify the directory of the crate; it must be on the same drive as the output, and its \
         path must not contain quotes or backslashes",
    )
}

pub fn to_forward_slashes(path: &str) -> String {
    path.replace(std::path::MAIN_SEPARATOR, "/")
}
