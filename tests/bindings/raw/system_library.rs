//! How `Library::open` finds the system's library, on mock libraries.

use std::path::Path;
use std::process::Command;

use opencl_bindings_sys::{CoreTable, Table};

// The list of names is private to the crate, so its source is compiled here too.
#[path = "../../../templates/sys/library.rs"]
#[allow(dead_code, clippy::missing_transmute_annotations)]
mod library;

use library::{Library, list_system_names};

/// Exports no OpenCL function, and returns one from its own lookup once it is enabled.
const PIXEL_SOURCE: &str = r#"
    #include <string.h>
    static int is_enabled;
    static int list_platforms(unsigned capacity, void *platforms, unsigned *count) { return 42; }
    void enableOpenCL(void) { is_enabled = 1; }
    void *loadOpenCLPointer(const char *name) {
        return is_enabled && !strcmp(name, "clGetPlatformIDs") ? list_platforms : NULL;
    }"#;

/// Compiles `source` to a shared library in `directory`. Skips the test if there is no `cc`.
fn compile_library(directory: &Path, name: &str, source: &str) -> Option<String> {
    let (source_path, output) = (directory.join(format!("{name}.c")), directory.join(name));
    std::fs::write(&source_path, source).unwrap();
    let mut compiler = Command::new("cc");
    let status = compiler.args(["-shared", "-fPIC", "-o"]).args([&output, &source_path]).status();
    assert!(status.map_err(|_| support::skip("`cc` is not installed")).ok()?.success());
    Some(output.display().to_string())
}

#[test]
fn macos_prefers_a_loader_only_if_it_is_configured() {
    let [default, configured] = [false, true].map(|flag| list_system_names("macos", flag));
    assert!(default[0].contains("OpenCL.framework") && default.contains(&"libOpenCL.1.dylib"));
    assert_eq!((configured[0], configured.last()), ("libOpenCL.1.dylib", default.first()));
}

#[test]
fn the_error_lists_every_android_name() {
    let names = list_system_names("android", false);
    assert!(names[0] == "libOpenCL.so" && names.contains(&"libOpenCL-pixel.so"));
    let paths: Vec<_> = names.iter().map(|name| format!("missing/{name}")).collect();
    // SAFETY: none of the files exists, so no code runs.
    let result = unsafe { Library::open_first(&Vec::from_iter(paths.iter().map(String::as_str))) };
    let error = result.unwrap_err();
    assert_eq!(error.path(), Path::new(&paths[0]));
    for path in &paths[1..] {
        assert!(error.to_string().contains(&format!("; also tried {path}: ")), "{error}");
    }
}

#[test]
fn a_library_without_opencl_is_skipped_and_a_pixel_library_is_enabled() {
    let directory = tempfile::tempdir().unwrap();
    let Some(graphics) = compile_library(directory.path(), "gles", "int glClear;") else { return };
    let pixel = compile_library(directory.path(), "pixel", PIXEL_SOURCE).unwrap();
    // SAFETY: the libraries have no initializers, and `list_platforms` ignores its arguments.
    unsafe {
        let error = Library::open_first(&[&graphics]).unwrap_err();
        assert!(error.to_string().ends_with("gles: it has no clGetPlatformIDs"), "{error}");
        let table = Library::open_first(&[&graphics, &pixel]).unwrap().core();
        assert_eq!(table.clGetPlatformIDs.unwrap()(0, std::ptr::null_mut(), &mut 0), 42);
        assert!(table.clFinish.is_none());
    }
}
