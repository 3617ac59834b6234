//! A snapshot of the command line's output for each diagnostic code.
//!
//! `SNAPSHOTS=overwrite cargo test --test tool diagnostics` rewrites the files in `snapshots/`.

use std::path::{Path, PathBuf};

use snapbox::{Data, assert_data_eq};

use crate::support::{
    CHAPTER_HEADER, RUNTIME_CHAPTER, SAMPLE, Sandbox, edit_sample, list_checkout_files,
};

/// An overlay with no diagnostics. Most tests edit one part of it.
const OVERLAY: &str = r#"<registry>
  <types>
    <type category="define">typedef <type>cl_uint</type> <name>cl_tile_mode_acme</name>;</type>
  </types>
  <enums name="enums.4F00" start="0x4F00" end="0x4F0F" vendor="ACME">
    <enum value="0x4F00" name="CL_DEVICE_TILE_COUNT_ACME"/>
    <enum value="0x4F01" name="CL_DEVICE_TILE_SIZE_ACME"/>
  </enums>
  <commands>
    <command>
      <proto><type>cl_int</type> <name>clSetTileACME</name></proto>
      <param><type>cl_device_id</type> <name>device</name></param>
      <param><type>void</type>* <name>data</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_acme_tiles" revision="1.0.0" supported="opencl">
      <require><type name="cl_tile_mode_acme"/><command name="clSetTileACME"/></require>
      <require comment="cl_device_info">
        <enum name="CL_DEVICE_TILE_COUNT_ACME"/>
        <enum name="CL_DEVICE_TILE_SIZE_ACME"/>
      </require>
    </extension>
  </extensions>
</registry>
"#;

const LINT: &str = "lint --release sample --overlay acme.xml";
const IMPORT: &str = "import acme.h --name cl_acme_tiles --release sample";
const GENERATE: &str = "generate --release sample --overlay acme.xml";

/// A command line and the files that it reads.
struct Case {
    arguments: String,
    files: Vec<(&'static str, Vec<u8>)>,
}

impl Case {
    fn new(arguments: impl Into<String>) -> Self {
        Self { arguments: arguments.into(), files: Vec::new() }.with_file("acme.xml", OVERLAY)
    }

    fn with_file(mut self, path: &'static str, content: impl Into<Vec<u8>>) -> Self {
        self.files.push((path, content.into()));
        self
    }

    /// Replaces every occurrence of `old` in the overlay with `new`.
    #[track_caller]
    fn with_overlay_edit(self, old: &str, new: &str) -> Self {
        assert!(OVERLAY.contains(old), "the overlay does not contain {old:?}");
        self.with_file("acme.xml", OVERLAY.replace(old, new))
    }

    /// Asserts that the command reports `code`, and that its output equals the snapshot.
    fn assert_snapshot(self, code: &str) {
        let sandbox = Sandbox::new();
        for (path, content) in self.files {
            sandbox.write(path, content);
        }
        let output = sandbox.run(&format!("--offline {}", self.arguments));
        assert!(
            output.stderr.contains(&format!("[{code}]: ")),
            "no `{code}` in:\n{}",
            output.stderr
        );
        let status = output.exit_code.expect("the process exited without a signal");
        let actual = format!(
            "$ opencl-bindgen {}\n{}exit status: {status}\n",
            self.arguments, output.stderr
        );
        assert_data_eq!(actual, Data::read_from(&get_snapshot_path(code), None).raw());
    }
}

fn get_snapshot_path(code: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join(format!("tests/tool/diagnostics/snapshots/{code}.txt"))
}

#[track_caller]
fn lint_overlay_edit(old: &str, new: &str) -> Case {
    Case::new(LINT).with_overlay_edit(old, new)
}

fn lint_annotations(annotations: &str) -> Case {
    Case::new(LINT).with_file("acme.toml", annotations)
}

fn generate_configuration(configuration: &str) -> Case {
    Case::new("generate").with_file("opencl-bindgen.toml", configuration)
}

/// Runs `subcommand` on a checkout of the specification in the working directory.
fn read_specification(subcommand: &str) -> Case {
    let case = Case::new(format!("{subcommand} --registry xml/cl.xml --spec ."));
    list_checkout_files().into_iter().fold(case, |case, (path, text)| case.with_file(path, text))
}

/// Defines one test for each code. The test's name is the code in `snake_case`.
macro_rules! snapshot_tests {
    ($($name:ident => $case:expr;)*) => {
        $(#[test]
        fn $name() {
            $case.assert_snapshot(&stringify!($name).replace('_', "-"));
        })*
    };
}

snapshot_tests! {
    // Input files and releases.
    unreadable => Case::new("lint --registry missing.xml");
    bad_encoding => Case::new(LINT).with_file("acme.xml", b"<registry>\xE9</registry>");
    missing_registry => Case::new("generate --release v3.1.11");
    wrong_checksum => generate_configuration(&format!(
        "registry = 'cl.xml'\nsha256 = '{}'", "0".repeat(64)
    )).with_file("cl.xml", "<registry/>");

    // The specification.
    missing_specification => Case::new("generate --release sample --spec OpenCL-Docs");
    wrong_specification => Case {
        arguments: "generate --release sample --spec .".to_owned(), ..read_specification("")
    };
    malformed_asciidoc => read_specification("list versions")
        .with_file(RUNTIME_CHAPTER, format!("{CHAPTER_HEADER}ifdef::cl_acme_tiles[]"));
    unlicensed_prose => read_specification("lint").with_file(RUNTIME_CHAPTER, "= Tiles");
    specification_mismatch => read_specification("lint --annotations acme.toml").with_file(
        "acme.toml", "query.CL_DEVICE_TILE_SIZES = { command = 'clGetDeviceInfo', type = 'size_t' }"
    );

    // Configuration and flags.
    malformed_toml => generate_configuration("release = sample");
    unknown_key => generate_configuration("relase = 'sample'");
    conflict => Case::new(format!("{GENERATE} --only clFlush --layer safe"));
    output_clash => generate_configuration("[[output]]\napi = '1.2'\n\n[[output]]\napi = '2.0'");
    no_configuration => Case::new("update");

    // XML and C syntax.
    malformed_xml => lint_overlay_edit("</proto>", "</param>");
    not_a_registry => Case::new(LINT).with_file("acme.xml", "<html></html>");
    missing_attribute => lint_overlay_edit(r#" value="0x4F01""#, "");
    missing_element => Case::new(LINT)
        .with_file("acme.xml", "<registry><commands><command/></commands></registry>");
    c_syntax => lint_overlay_edit("data</name>", "data</name>[3");
    unsupported => lint_overlay_edit("typedef <type>cl_uint</type>", "typedef long double");
    limit => lint_overlay_edit("</types>", &"\n<group>".repeat(128));
    unknown_attribute => lint_overlay_edit("vendor=", "vendr=");
    unknown_element => lint_overlay_edit("<types>", "<types><tpye/>");
    stray_space => lint_overlay_edit(r#"name="cl_acme_tiles""#, r#"name="cl_acme_tiles ""#);
    misplaced_pointer => lint_overlay_edit("void</type>*", "void*</type>");
    bad_range => lint_overlay_edit("0x4F0F", "last");
    other_api => Case::new(LINT).with_file("acme.xml", "<registry><extensions>
        <extension name='cl_acme_tiles' supported='vulkan'/>\n</extensions></registry>");

    // Definitions.
    bad_name => lint_overlay_edit("cl_acme_tiles", "cl_acme tiles");
    bad_value => lint_overlay_edit("0x4F01", "1 / 0");
    value_does_not_fit => lint_overlay_edit("0x4F01", "0x100000000");
    undefined_name => lint_overlay_edit("cl_device_id", "cl_devcie_id");
    defined_twice => lint_overlay_edit(
        "</enums>", "  <enum value=\"0x4F02\" name=\"CL_DEVICE_TILE_SIZE_ACME\"/>\n  </enums>"
    );
    cycle => lint_overlay_edit("<type>cl_uint</type>", "<type>cl_tile_mode_acme</type>");

    // Annotations.
    bad_annotation => lint_annotations("command.clSetTileACME.safety = 'yes'");
    unmatched_annotation => lint_annotations("command.clSetTilesACME.safety = 'safe'");
    unsound_annotation => lint_annotations("command.clSetTileACME.safety = 'safe'");
    signature_changed => lint_annotations(
        "[command.clSetTileACME]\nunsafe = '`data` must be valid.'\nsignature = '00000000'"
    );
    corrected => lint_annotations(
        "[[correction]]\nnames = 'clSetTileACME'\nwrong = 'void'\nright = 'cl_uint'\n\
         reason = '`data` points to a `cl_uint`'"
    );
    unused_correction => lint_annotations(
        "[[correction]]\nnames = 'clSetTileACME'\nwrong = 'cl_mem'\nright = 'cl_event'\nreason = ''"
    );

    // Selection and generation.
    no_match => Case::new(format!("{GENERATE} --extensions cl_acme_tile"));
    needs_newer_version => Case::new(format!("{GENERATE} --api 1.2 --extensions cl_acme_tiles"))
        .with_overlay_edit("supported=", r#"depends="CL_VERSION_2_0" supported="#);
    left_out => Case::new(format!("{GENERATE} --api 1.2 --layer sys --extensions cl_acme_*"))
        .with_overlay_edit("supported=", r#"depends="CL_VERSION_2_0" supported="#);
    name_clash => Case::new(GENERATE).with_overlay_edit("cl_tile_mode_acme", "clSetTileACME_fn");
    missing_for_loader => Case::new("generate --registry cl.xml --layer sys").with_file(
        "cl.xml",
        edit_sample(&[("cl_uint</type> <name>cl_device_info", "cl_int</type> <name>cl_device_info")]),
    );
    missing_for_safe => Case::new("generate --registry cl.xml")
        .with_file("cl.xml", edit_sample(&[("clCreateBuffer", "clCreateStorage")]));
    unreviewed => Case::new(GENERATE);

    // Output.
    output => Case::new("new cl_acme_tiles").with_file("cl_acme_tiles.xml", OVERLAY);
    foreign_file => Case::new("generate --release sample --layer sys")
        .with_file("generated/opencl-bindings-sys/Cargo.toml", "[package]");
    stale_output => Case::new("generate --release sample --only CL_SUCCESS --check");
    unresolved_dependency => Case::new(format!("{GENERATE} --layer sys --base cl@1=missing"));
    unpublishable => Case::new(format!("{GENERATE} --layer sys --base cl"));

    // `lint`
    value_collision => lint_overlay_edit("0x4F01", "0x4F00");
    outside_block => lint_overlay_edit("0x4F01", "0x4F10");
    skipped => Case::new(IMPORT).with_file("acme.h", "void clPrintACME(const char* format, ...);\n");
    registry_mismatch => Case::new(IMPORT).with_file("acme.h", "#define CL_DEVICE_NAME 0x4F00\n");
    foreign_range => lint_overlay_edit(
        "</enums>", "</enums>\n  <enums name=\"enums.4F08\" start=\"0x4F08\" end=\"0x4F1F\" vendor=\"Zeta\"/>"
    );
    unrequired => lint_overlay_edit(r#"<enum name="CL_DEVICE_TILE_SIZE_ACME"/>"#, "");
    unknown_ownership => lint_overlay_edit("<type>cl_int</type> <name>", "<type>cl_mem</type> <name>");
    unknown_type => lint_overlay_edit("cl_device_info", "cl_devcie_info");
    untyped_constant => lint_overlay_edit(r#" comment="cl_device_info""#, "");
    undeclared_dependency => lint_overlay_edit("<type>void</type>", "<type>cl_queue_properties</type>");
    wrong_suffix => lint_overlay_edit("SIZE_ACME", "SIZE_KHR");
    unused_accept => lint_annotations("accept.unrequired = ['CL_DEVICE_TILE_*']");

    // `diff` and `update`
    breaking_change => Case::new("diff sample new.xml --deny-breaking")
        .with_file("new.xml", edit_sample(&[("0x102B", "0x1FFF")]));
    no_newer_release => Case::new("update --mirror mirror")
        .with_file("opencl-bindgen.toml", "release = 'v9.1.0'\n[[output]]\nonly = 'CL_SUCCESS'")
        .with_file("cache/v9.1.0/xml/cl.xml", SAMPLE)
        .with_file("mirror/v9.0.0/xml/cl.xml", SAMPLE);
}
