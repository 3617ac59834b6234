//! Embedded headers of `Program::compile`. PoCL writes them to files.

use std::fs;

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn header_name_cannot_overwrite_file() {
    run_test(|fixture| {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("header.h");
        fs::write(&path, "original").unwrap();
        let header = fixture.create_program("#define A 1")?;
        for prefix in ["", "../", "a/../../"] {
            let name = format!("{}{}", prefix.repeat(20), path.display());
            let result =
                fixture.create_program(TWICE_SOURCE)?.compile(&[], "", &[(&name, &header)]);
            assert_eq!(fs::read_to_string(&path).unwrap(), "original", "{name}");
            assert!(result.is_err(), "{name}");
        }
        Ok(())
    });
}

#[test]
fn rejects_invalid_header_name() {
    run_test(|fixture| {
        let header = fixture.create_program("#define A 1")?;
        for name in ["", "directory/", &("directory/".repeat(100) + "a.h"), &"a".repeat(5000)] {
            let result = fixture.create_program(TWICE_SOURCE)?.compile(&[], "", &[(name, &header)]);
            assert_status(result, sys::CL_INVALID_VALUE);
        }
        Ok(())
    });
}

/// PoCL 7.1 and Oclgrind use the last one.
#[test]
fn uses_first_header_with_repeated_name() {
    run_test(|fixture| {
        let first = fixture.create_program(TWICE_SOURCE)?;
        let second = fixture.create_program("#error the second header was used")?;
        let program = fixture.create_program("#include \"directory/a.h\"\n")?;
        let headers =
            [("directory/a.h", &first), ("directory/a.h", &second), ("./directory/./a.h", &second)];
        program.compile(&[], "", &headers)?;
        fixture.assert_doubles(&fixture.context.link_program(&[], "", &[&program])?)
    });
}

#[test]
fn rejects_header_without_source() {
    run_test(|fixture| {
        let object = fixture.compile_program(TWICE_SOURCE)?;
        for options in ["", "-create-library"] {
            let linked = fixture.context.link_program(&[], options, &[&object])?;
            let result =
                fixture.create_program(TWICE_SOURCE)?.compile(&[], "", &[("a.h", &linked)]);
            assert!(result.is_err(), "{options:?}");
        }
        Ok(())
    });
}
