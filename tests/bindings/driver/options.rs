//! Build, compile and link options, which drivers parse with few checks.

use std::fs;

use opencl_bindings::*;

use crate::fixture::*;

/// Passes `options` to `build`, `compile` and `link_program`, and returns the three results.
fn apply_options(fixture: &DeviceFixture, options: &str) -> Result<[Result<()>; 3]> {
    let object = fixture.compile_program(TWICE_SOURCE)?;
    Ok([
        fixture.create_program(TWICE_SOURCE)?.build(&[], options),
        fixture.create_program(TWICE_SOURCE)?.compile(&[], options, &[]),
        fixture.context.link_program(&[], options, &[&object]).map(drop),
    ])
}

/// PoCL crashes on a missing operand. Oclgrind treats an extra operand as an input file.
#[test]
fn rejects_malformed_options() {
    run_test(|fixture| {
        for options in ["-DN=4 -I ", "-D", "-w\n-I", "-DA=\"x", "operand", "-", "@file"] {
            let [build, compile, link] = apply_options(fixture, options)?;
            println!("options = {options:?}");
            assert_status(build, sys::CL_INVALID_BUILD_OPTIONS);
            assert_status(compile, sys::CL_INVALID_COMPILER_OPTIONS);
            assert_status(link, sys::CL_INVALID_LINKER_OPTIONS);
        }
        Ok(())
    });
}

/// Oclgrind passes every option to Clang. PoCL does so for options that follow a tab, and Intel
/// for the operands of its own options.
#[test]
fn options_cannot_overwrite_file() {
    run_test(|fixture| {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("output");
        fs::write(&path, "original").unwrap();
        let name = path.display();
        for options in [
            format!("-dependency-file {name} -MT target"),
            format!("-stats-file={name}"),
            format!("-DA=1\t-stats-file={name}"),
            format!("-DA=1\n-stats-file={name}"),
            format!("-DA=\"1\t-stats-file={name}\t-DB=\""),
            format!("-DA=\"1 -stats-file={name} -DB=\""),
            format!("-DA=\\ -stats-file={name}"),
            format!("-D \"\" -stats-file={name}"),
            format!("-s -stats-file={name}"),
            format!("-x -stats-file={name}"),
            format!("-W -stats-file={name}"),
            format!("-Xclang -stats-file={name}"),
            format!("-triple -stats-file={name}"),
            format!("-target-triple -stats-file={name}"),
            format!("-I -I -stats-file={name}"),
            format!("-I -cl-fast-relaxed-math -D -stats-file={name}"),
            format!("-I \"\"\"\" -D -stats-file={name}"),
        ] {
            let results = apply_options(fixture, &options)?;
            assert_eq!(fs::read_to_string(&path).unwrap(), "original", "{options:?}: {results:?}");
        }
        Ok(())
    });
}

/// PoCL expands flags into buffers with 512 spare bytes.
#[test]
fn repeated_flags_behave_like_single_flag() {
    run_test(|fixture| {
        for flags in [
            "-g ",
            "-cl-denorms-are-zero ",
            "-create-library -enable-link-options -cl-fast-relaxed-math ",
        ] {
            let expected = apply_options(fixture, flags)?.map(|result| result.is_ok());
            let actual = apply_options(fixture, &flags.repeat(60))?.map(|result| result.is_ok());
            assert_eq!(actual, expected, "{flags}");
        }
        // PoCL 3.1 expands every token that starts with `-g`. Only a crash fails the test.
        apply_options(fixture, &String::from_iter((0..60).map(|index| format!("-g{index} "))))
            .map(drop)
    });
}

#[test]
fn passes_macros_and_include_directory() {
    const SOURCE: &str = "#include \"factor.h\"
        kernel void twice(global uint* x) { x[get_global_id(0)] *= FACTOR; }";
    run_test(|fixture| {
        let directory = tempfile::tempdir().unwrap();
        fs::write(directory.path().join("factor.h"), "#define FACTOR (A - B)\n").unwrap();
        let options = format!(" -D A=5\t-DB=3\n-cl-mad-enable -I {} ", directory.path().display());
        fixture.assert_doubles(&fixture.context.build_program(SOURCE, &options)?)
    });
}

/// Builds and links with `case_count` seeded random sequences of option fragments.
fn assert_random_options_cause_no_fault(case_count: usize) {
    run_test(|fixture| {
        let directory = tempfile::tempdir().unwrap();
        // The test has its own process, so a relative path stays inside `directory`.
        std::env::set_current_dir(&directory).unwrap();
        fs::write("output", "original").unwrap();
        let fragments = [
            "-D",
            "-I",
            "-D",
            "-I",
            "-DA=",
            "-w",
            "-g",
            "-O",
            "-W",
            "-x",
            "-s",
            "-cl-std=",
            "-cl-fast-relaxed-math",
            "-cl-uniform-work-group-size",
            "\"",
            "\"\"",
            "\"\"\"\"",
            "\" \"",
            "\\",
            "'",
            "output",
            "-stats-file=output",
            "-D -stats-file=output",
        ];
        let object = fixture.compile_program(TWICE_SOURCE)?;
        let mut rng =
            fastrand::Rng::with_seed(support::read_env_number("OPENCL_TEST_SEED").unwrap_or(0));
        for _ in 0..case_count {
            let options = String::from_iter((0..rng.usize(1..6)).flat_map(|_| {
                [rng.choice(fragments).unwrap(), rng.choice([" ", " ", " ", "", "\t"]).unwrap()]
            }));
            support::log_progress(&format!("options = {options:?}"));
            let program = fixture.context.build_program(TWICE_SOURCE, &options);
            if let Ok(names) = program.and_then(|program| program.kernel_names()) {
                assert_eq!(names, "twice");
            }
            drop(fixture.context.link_program(&[], &options, &[&object]));
            assert_eq!(fs::read_to_string("output").unwrap(), "original");
        }
        Ok(())
    });
}

#[test]
fn tolerates_100_random_option_strings() {
    assert_random_options_cause_no_fault(100);
}

#[test]
#[ignore = "slow; tests/run-drivers runs it"]
fn tolerates_2_000_random_option_strings() {
    assert_random_options_cause_no_fault(2_000);
}

/// PoCL accepts each prefix of a link option, and concatenates them in a buffer of 512 bytes.
#[test]
fn tolerates_many_distinct_link_options() {
    run_test(|fixture| {
        let flags = [
            "-cl-unsafe-math-optimizations",
            "-cl-fast-relaxed-math",
            "-cl-finite-math-only",
            "-cl-no-signed-zeros",
        ];
        let prefixes = flags.iter().flat_map(|flag| (5..=flag.len()).map(|len| &flag[..len]));
        let options =
            format!("-create-library -enable-link-options {}", Vec::from_iter(prefixes).join(" "));
        let [.., link] = apply_options(fixture, &options)?;
        // Oclgrind ignores link options.
        assert!(link.is_err() || fixture.is_platform(OCLGRIND));
        Ok(())
    });
}
