//! `header`: headers compile together with the system's, and match the generated Rust.

use crate::support::{
    ALL_CONSTRUCTS, InputFiles, PINNED_RELEASE, Sandbox, has_c_compilers, replace_first,
    run_probes, wrap_in_registry,
};

/// Compiles a program as C and as C++.
#[track_caller]
fn assert_compiles(sandbox: &Sandbox, program: &str) {
    sandbox.write("use.c", program);
    for compiler in ["cc -std=c11", "c++ -std=c++17 -xc++"] {
        sandbox.compile_c(&format!("{compiler} -pedantic -fsyntax-only use.c")).assert_exit_code(0);
    }
}

#[test]
fn a_header_has_the_conventional_names() {
    let sandbox = Sandbox::new();
    sandbox.write("maps.xml", ALL_CONSTRUCTS);
    let output = sandbox.run("header cl_zeta_maps --release sample --overlay maps.xml");
    output
        .assert_exit_code(0)
        .assert_stdout_contains("#define CL_ZETA_MAPS_EXTENSION_NAME \"cl_zeta_maps\"");
    sandbox.write("maps.h", &output.stdout);
    if has_c_compilers() {
        let uses = "#if !cl_zeta_maps || CL_ZETA_MAPS_EXTENSION_VERSION != CL_MAKE_VERSION(1, 2, 3)
            #error
            #endif
            clCreateMapZETA_t* create = clCreateMapZETA;
            clResetZETA_fn reset = clResetZETA;
            char packed[CL_PACK_ZETA(1 | 2, 1 + 1) == 0x304 ? 1 : -1];
            cl_uint nested(cl_leg_zeta* leg) { return leg->next->flat + leg->split.low; }\n";
        assert_compiles(
            &sandbox,
            &format!("#include \"maps.h\"\n#include <CL/cl_ext.h>\n#include \"maps.h\"\n{uses}"),
        );
        let without_prototypes = "#define CL_NO_EXTENSION_PROTOTYPES\n#include \"maps.h\"\nclResetZETA_fn clResetZETA;\n";
        assert_compiles(&sandbox, &format!("#include <CL/opencl.h>\n{without_prototypes}"));
        let older = "#undef CL_TARGET_OPENCL_VERSION\n#define CL_TARGET_OPENCL_VERSION 120\n";
        assert_compiles(
            &sandbox,
            &format!("{older}#include \"maps.h\"\nint clResetZETA;\ncl_map_zeta map;\n"),
        );
    }
    sandbox
        .run("header cl_zeta_map --release sample --overlay maps.xml")
        .assert_exit_code(2)
        .assert_stderr_contains("`cl_zeta_maps`");
}

#[test]
fn a_header_includes_the_overlay_extensions_that_it_uses() {
    let tours = wrap_in_registry(
        r#"<types><type category="struct" name="cl_tour_zeta"><member>cl_route_zeta route</member></type></types>
        <extensions><extension name="cl_zeta_tours" depends="cl_zeta_maps" experimental="true">
        <require><type name="cl_tour_zeta"/><type name="cl_stop_zeta"/></require></extension></extensions>"#,
    );
    let (input, sandbox) =
        (InputFiles::from_overlay(ALL_CONSTRUCTS).with_overlay(tours), Sandbox::new());
    for name in ["cl_zeta_maps", "cl_zeta_tours"] {
        sandbox.write(
            &format!("{name}.h"),
            &input.run(&format!("header {name}")).assert_exit_code(0).stdout,
        );
    }
    if has_c_compilers() {
        let beta =
            "#define CL_ENABLE_BETA_EXTENSIONS\n#include \"cl_zeta_tours.h\"\ncl_tour_zeta tour;\n";
        assert_compiles(&sandbox, &format!("{beta}#include \"cl_zeta_maps.h\"\n"));
        assert_compiles(&sandbox, &format!("#include \"cl_zeta_maps.h\"\n{beta}"));
        assert_compiles(&sandbox, "#include \"cl_zeta_tours.h\"\nint cl_tour_zeta;\n");
    }
}

#[test]
fn comments_and_includes_cannot_inject_code() {
    let payload = r"*/ int escaped; /* /*/ *\&#10;/ ??/&#10;#error x \";
    let text = replace_first(ALL_CONSTRUCTS, "Error codes", &format!("Error codes {payload}"));
    let text = replace_first(
        &text,
        "<type name=\"cl_leg_zeta\"/>",
        "<type name=\"cl_leg_zeta\"/><type name=\"stdio.h>&#10;#error x.h\"/>",
    );
    let annotations = "command.clResetZETA.summary = \"*/ int escaped; /*\\n#error x\\\\\"";
    let sandbox = Sandbox::new();
    let output =
        InputFiles::from_overlay(text).with_annotations(annotations).run("header cl_zeta_maps");
    sandbox.write("maps.h", &output.assert_exit_code(0).stdout);
    if has_c_compilers() {
        assert_compiles(&sandbox, "#include \"maps.h\"\nchar escaped[-CL_INVALID_MAP_ZETA];\n");
    }
}

#[test]
fn values_layouts_and_signatures_match_rust() {
    let sandbox = Sandbox::new();
    if !sandbox.cache_releases(&[PINNED_RELEASE]) || !has_c_compilers() {
        return;
    }
    sandbox.write("maps.xml", ALL_CONSTRUCTS);
    let input = "--overlay maps.xml --overlay builtin:amd --overlay builtin:nvidia";
    let overlays = [
        ALL_CONSTRUCTS,
        include_str!("../../../registry/overlays/amd.xml"),
        include_str!("../../../registry/overlays/nvidia.xml"),
    ];
    let extensions: Vec<_> =
        (overlays.iter().flat_map(|xml| xml.split("<extension name=\"").skip(1)))
            .map(|rest| rest.split('"').next().unwrap())
            .collect();
    let (mut includes, mut headers) = (String::new(), String::new());
    for name in &extensions {
        let output = sandbox.run(&format!("header {name} {input}"));
        sandbox.write(&format!("{name}.h"), &output.assert_exit_code(0).stdout);
        includes += &format!("#include \"{name}.h\"\n");
        headers += &output.stdout;
    }
    assert_compiles(&sandbox, &includes);

    let selection = format!("--layer sys --name vendors --extensions {}", extensions.join(","));
    sandbox.run(&format!("generate {input} {selection}")).assert_exit_code(0);
    let is_vendor_item = |name: &str| {
        let stem = name.trim_end_matches("_fn").to_lowercase();
        ["zeta", "amd", "nv"].iter().any(|vendor| stem.ends_with(vendor))
    };
    let [expected, actual] = run_probes(&sandbox, "vendors", &includes, &headers, is_vendor_item);
    assert!(expected.len() > 80);
    assert_eq!(actual, expected);
}

#[test]
fn a_header_is_guarded_by_the_macros_of_its_dependencies() {
    let overlay = wrap_in_registry(
        r#"<types>
        <type category="define">typedef struct _cl_draft_zeta* cl_draft_zeta;</type>
        <type category="define">typedef cl_draft_zeta cl_final_zeta;</type></types>
        <extensions>
        <extension name="cl_zeta_draft" experimental="true"><require><type name="cl_draft_zeta"/></require></extension>
        <extension name="cl_zeta_marker"/>
        <extension name="cl_zeta_final" depends="cl_zeta_draft+cl_zeta_marker"><require><type name="cl_final_zeta"/></require></extension>
        </extensions>"#,
    );
    let (output, sandbox) =
        (InputFiles::from_overlay(overlay).run("header cl_zeta_final"), Sandbox::new());
    output
        .assert_exit_code(0)
        .assert_stdout_contains("defined(cl_zeta_draft) && defined(cl_zeta_marker)");
    sandbox.write("final.h", &output.stdout);
    if has_c_compilers() {
        assert_compiles(&sandbox, "#include \"final.h\"\nint cl_zeta_final, cl_final_zeta;\n");
        assert_compiles(
            &sandbox,
            "#define CL_ENABLE_BETA_EXTENSIONS\n#include \"final.h\"\ncl_final_zeta handle;\n",
        );
    }
}
