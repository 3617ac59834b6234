//! What `import` recovers from the conventions of OpenCL headers.

use super::{CONSTRUCTS, Import};
use crate::support::{PINNED_RELEASE, Sandbox};

#[test]
fn types_names_and_dependencies_are_recovered() {
    let Some(import) = Import::with_release(CONSTRUCTS, PINNED_RELEASE) else { return };
    import.assert_warnings(&[]);
    for expected in [
        r#"<extension name="cl_acme_tiles" revision="1.2.3" supported="opencl">"#,
        r#"<extension name="cl_acme_mosaic" supported="opencl" depends="cl_khr_command_buffer+cl_acme_tiles">"#,
        r#"<require comment="cl_device_info"> <enum name="CL_DEVICE_TILE_COUNT_ACME" value="0x4F00"/> <enum name="CL_DEVICE_TILE_SIZE_ACME" value="(CL_DEVICE_TILE_COUNT_ACME + 1)"/> </require>"#,
        r#"<enum name="CL_TILE_SIGN_BIT_ACME" bitpos="31"/> <enum name="CL_TILE_WIDE_ACME" bitpos="40"/>"#,
        r#"<require comment="cl_tile_info_acme"> <enum name="CL_TILE_BYTES_ACME""#,
        r#"<require comment="Error codes"> <enum name="CL_INVALID_TILE_ACME" value="-7000"/>"#,
        r#"<require comment="cl_command_type"> <enum name="CL_COMMAND_PAINT_ACME""#,
        r#"<require comment="cl_mem_flags"> <enum name="CL_MEM_TILED_ACME" bitpos="30"/>"#,
        r#"<require depends="CL_VERSION_2_0"> <command name="clShareTileACME"/>"#,
        "clCreateTileACME</proto> <param>cl_context context</param>",
        "clReleaseTileACME</proto> <param>cl_tile_acme tile</param>",
        r#"<param>cl_tile_acme tile</param> <param len="3">const size_t* origin</param> <param>cl_uint num_colors</param>"#,
        "<param>cl_tile_order_acme arg9</param>",
        "<param>void (CL_CALLBACK* notify)(cl_tile_acme tile, bool is_last, void* user_data)</param>",
        "<proto>void clResetACME</proto> </command>",
        r#"<type name="FILE"/>"#,
        r#"<type name="stdio.h"/>"#,
    ] {
        import.assert_overlay_contains(expected);
    }
    assert!(!import.read_overlay().contains("_fn"));
    assert_eq!(import.list_required_names("cl_acme_mosaic"), ["clCommandTileACME"]);
    assert_eq!(
        import.list_required_names("cl_acme_rest"),
        ["CL_COMMAND_PAINT_ACME", "CL_MEM_TILED_ACME"]
    );
    import
        .run_with_overlay("show CL_TAG_ACME")
        .assert_stdout_contains("0x41434D4541434D45, or 0x41434D45 on 32-bit");
}

#[test]
fn the_commented_annotations_are_valid_once_filled_in() {
    let import = Import::from_text(
        "/* cl_device_info */\n#define CL_DEVICE_LANES_ACME 0x4F00
        cl_int clSetWeightsACME(cl_device_id device, cl_uint lanes, const float* weights, Config* config);",
    );
    let commented = import.read("cl_acme_rest.toml");
    import.run_with_overlay("show clSetWeightsACME").assert_stdout_contains("unreviewed");
    let filled = commented
        .replace("\n# ", "\n")
        .replace("TYPE", "cl_uint")
        .replace("COUNT_PARAMETER", "lanes");
    let lines: Vec<_> = filled.lines().filter(|line| !line.starts_with("params.config")).collect();
    import.write("cl_acme_rest.toml", lines.join("\n"));
    import.run_with_overlay("generate").assert_exit_code(0);
    let source: String = import.read_files("generated").into_values().collect();
    for expected in
        ["pub fn lanes_acme(&self) -> Result<u32>", "weights: &[f32]", "pub type Config = cl_uint;"]
    {
        assert!(source.contains(expected), "no {expected:?} with {filled}");
    }
}

#[test]
fn the_commented_annotations_name_the_ownership_keys() {
    let import = Import::from_text(
        "typedef struct _cl_fence_acme* cl_fence_acme;
        cl_int clDestroyFenceACME(cl_fence_acme fence);
        cl_mem clNewBufferACME(cl_context context, cl_int* error);
        cl_int clImportBufferACME(cl_context context, cl_mem* buffer);
        cl_int clAdviseACME(cl_context context, const void* svm_ptr, size_t size);",
    );
    let commented = import.read("cl_acme_rest.toml");
    let entries = commented.split("\n\n").filter(|it| !it.contains("[command.clDestroyFenceACME]"));
    let filled = Vec::from_iter(entries)
        .join("\n")
        .replace("\n# ", "\n")
        .replace("OWNERSHIP", "owned")
        .replace("COMMAND", "clDestroyFenceACME")
        .replace("SIZE_PARAMETER", "size");
    import.write("cl_acme_rest.toml", &filled);
    import.run_with_overlay("generate").assert_exit_code(0);
    let source: String = import.read_files("generated").into_values().collect();
    for expected in [
        "pub fn new_buffer(&self, context: &Context) -> Result<Mem>",
        "pub fn import_buffer(&self, context: &Context) -> Result<Mem>",
        "impl Drop for FenceAcme",
    ] {
        assert!(source.contains(expected), "no {expected:?} with {filled}");
    }
    assert!(filled.contains("\nparams.svm_ptr = { svm = \"size\" }"), "{filled}");
}

#[test]
fn the_commented_annotations_allow_flags_and_property_keys() {
    let header = "typedef struct { cl_uint bank; } cl_placement_acme;
        /* cl_mem_properties */\n#define CL_MEM_PLACEMENT_ACME 0x4F00
        /* cl_mem_flags */\n#define CL_MEM_NEAR_ACME (1 << 28)\n#define CL_MEM_FAR_ACME (1 << 29)";
    let Some(import) = Import::with_release(header, PINNED_RELEASE) else { return };
    let commented = import.read("cl_acme_rest.toml");
    let filled = commented.replace("\n# ", "\n").replace("TYPE", "const cl_placement_acme*");
    for (annotations, is_allowed) in [(commented, false), (filled, true)] {
        import.write("cl_acme_rest.toml", &annotations);
        for (name, item) in
            [("CL_MEM_PLACEMENT_ACME", "PlacementAcme"), ("CL_MEM_FAR_ACME", "MemUsage")]
        {
            let output = import.run_with_overlay(&format!("show {name}"));
            assert_eq!(output.assert_exit_code(0).stdout.contains(item), is_allowed, "{output:?}");
        }
    }
}

#[test]
fn sections_end_at_banners_and_conditional_groups() {
    let import = Import::from_text(
        "#ifndef cl_acme_a\n#define cl_acme_a 1\n#endif\n#define A 1
        /*********\n * Other definitions\n *********/\n#define REST_1 1
        #ifndef cl_acme_b\n#define cl_acme_b 1\n#define B 1\n#endif\n#define REST_2 1
        /*********\n * cl_acme_c\n *********/\n#define C_1 1\n#define cl_acme_c 1\n#define C_2 1
        #define cl_acme_d 1\n#define cl_acme_e 1\n#define SHARED 1
        /* cl_acme_unnamed extension */\n#define REST_3 1",
    );
    for (extension, expected) in [
        ("a", &["A"][..]),
        ("b", &["B"]),
        ("c", &["C_1", "C_2"]),
        ("d", &["SHARED"]),
        ("e", &["SHARED"]),
        ("rest", &["REST_1", "REST_2", "REST_3"]),
    ] {
        assert_eq!(import.list_required_names(&format!("cl_acme_{extension}")), expected);
    }
}

#[test]
fn extensions_that_use_each_other_do_not_form_a_cycle() {
    let import = Import::from_text(
        "#define cl_acme_a 1\ntypedef struct { struct b* other; } a;
        #define cl_acme_b 1\nstruct b { a first; };",
    );
    import.assert_overlay_contains(r#"name="cl_acme_a" supported="opencl" depends="cl_acme_b""#);
    assert_eq!(import.list_required_names("cl_acme_b"), ["a", "b"]);
}

#[test]
fn conditions_become_dependencies() {
    let import = Import::from_text(
        "#if CL_TARGET_OPENCL_VERSION >= 120 && defined(CL_ENABLE_BETA_EXTENSIONS)
        #define cl_acme_a 1\n#endif",
    );
    import.assert_overlay_contains(
        r#"supported="opencl" depends="CL_VERSION_1_2" experimental="true">"#,
    );
}

#[test]
fn a_type_that_cannot_represent_the_value_is_not_used() {
    let import = Import::from_text(
        "/* cl_device_info */\n#define LARGE 0x100000000\n#define MASK (3 << 30)",
    );
    import.assert_overlay_contains(r#"<require> <enum name="LARGE" value="0x100000000"/>"#);
    import.assert_overlay_contains(
        r#"comment="cl_device_info"> <enum name="MASK" value="0xC0000000"/>"#,
    );
}

#[test]
fn unusual_declarators_keep_their_calling_convention() {
    let import = Import::from_text(
        "typedef unsigned int uint32_t;
        typedef cl_int (clFirstACME_t)(uint32_t count);
        typedef clFirstACME_t* clFirstACME_fn;
        typedef void __stdcall (*outer)(int);
        void clSecondACME(int compare(int), void (CL_CALLBACK notify)(void));",
    );
    import.assert_warnings(&[]);
    import.assert_overlay_contains("clFirstACME</proto> <param>uint32_t count</param>");
    import.assert_overlay_contains("typedef void (CL_CALLBACK* outer)(int);");
    import.assert_overlay_contains(
        "int (* compare)(int)</param> <param>void (CL_CALLBACK* notify)(void)",
    );
}

#[test]
fn headers_are_read_after_those_that_they_include() {
    let sandbox = Sandbox::new();
    sandbox.write("sdk/base.h", "#define RANK 4\ntypedef struct { int extents[RANK]; } shape;");
    let header = "#include \"base.h\"\ntypedef struct { shape shapes[RANK * DEPTH]; } batch;\nEXPORT void clFlushACME(void);";
    let import = Import::run_in(sandbox, header, "sample", "sdk/base.h -D DEPTH=2 -D EXPORT=");
    import.assert_warnings(&[]);
    import.assert_overlay_contains("shape shapes[8]");
    import.assert_overlay_contains("void clFlushACME");
}
