//! What `import` cannot translate is skipped with a positioned warning.

use super::Import;

#[test]
fn unsupported_declarations_are_skipped_with_their_dependents() {
    let import = Import::from_text(
        r#"typedef struct bits_tag { int flag : 1; } bits;
        typedef struct { bits* inner; } holder;
        void clUseHolderACME(holder value);
        void clUseTagACME(struct bits_tag* value);
        void clPrintACME(const char* format, ...);
        void clPrintListACME(va_list arguments);
        typedef struct { cl_float4 color; } pixel;
        typedef unsigned long word;
        #define NAME "acme"
        #define SIZE sizeof(int)
        static inline int twice(int x) { return 2 * x; }
        extern int counter;
        namespace acme { struct inner { int x; }; }
        enum partial { FIRST = UNDEFINED };
        UNKNOWN_EXPORT cl_int clExportedACME(void);
        #ifdef _WIN32
        void clWindowsACME(void);
        #endif
        #error unsupported platform
        typedef unsigned long size_t;
        typedef size_t kept;"#,
    );
    import.assert_warnings(&[
        (1, "`bits` is skipped: a bit-field"),
        (2, "`holder` is skipped: it depends on `bits`"),
        (3, "`clUseHolderACME` is skipped: it depends on `holder`"),
        (4, "`clUseTagACME` is skipped: it depends on `bits_tag`"),
        (5, "`clPrintACME` is skipped: a variadic function"),
        (6, "`clPrintListACME` is skipped: `va_list` is used by value"),
        (7, "`pixel` is skipped: the vector type"),
        (8, "`word` is skipped: the type `unsigned long`"),
        (9, "`NAME` is skipped: a string"),
        (10, "`SIZE` is skipped: `sizeof`"),
        (11, "`twice` is skipped"),
        (12, "`counter` is skipped: a variable"),
        (13, "C++ declaration"),
        (14, "`partial` is skipped"),
        (14, "`FIRST` is skipped"),
        (15, "`clExportedACME` is skipped"),
        (16, "inactive group"),
        (19, "`#error unsupported platform`"),
        (20, "`size_t` is skipped"),
    ]);
    assert_eq!(import.list_required_names("cl_acme_rest"), ["kept"]);
    assert!(import.read("cl_acme_rest.xml").contains("<!-- acme.h:5: `clPrintACME` is skipped"));
}

#[test]
fn a_struct_whose_layout_is_uncertain_is_skipped() {
    const BODY: &str = "{ char a; int b; }";
    for header in [
        format!("struct s {BODY} UNKNOWN_ATTRIBUTE;"),
        format!("typedef struct {BODY} UNKNOWN_ATTRIBUTE s;"),
        format!("typedef struct UNKNOWN_ATTRIBUTE tag {BODY} s;"),
        format!("typedef struct {BODY} s __attribute__((packed));"),
        format!("typedef struct __attribute__((packed, aligned(2))) {BODY} s;"),
        format!("typedef struct {BODY} CL_ALIGNED(16) s;"),
        format!("typedef __declspec(align(16)) struct {BODY} s;"),
        format!("struct alignas(16) s {BODY};"),
        format!("struct [[gnu::packed]] s {BODY};"),
        "struct s { char a; int b __attribute__((packed)); };".to_owned(),
        "struct s { char a;\n#pragma pack(1)\nint b; };".to_owned(),
        "enum __attribute__((packed)) e { A }; struct s { enum e a; };".to_owned(),
        "typedef int wide __attribute__((aligned(8))); struct s { wide a; };".to_owned(),
        format!("#pragma pack(push, SIZE)\nstruct s {BODY};"),
        format!("#include <acme_pack_begin.h>\nstruct s {BODY};"),
        format!("PACK_BEGIN\nstruct first {BODY};\nstruct s {BODY};"),
        format!("#ifdef __LP64__\n#pragma pack(1)\n#endif\nstruct s {BODY};"),
    ] {
        let import = Import::from_text(format!("{header}\nvoid clUseACME(s value);"));
        assert!(!import.read_overlay().contains("<member>"), "{header}");
        import.output.assert_stderr_contains("`clUseACME` is skipped");
    }
}

#[test]
fn packing_follows_the_pragma_stack() {
    let import = Import::from_text(
        "#include <pshpack1.h>\n#pragma pack(push)\n#pragma pack(4)\nstruct a { int x; };
        #pragma pack(pop)\nstruct b { int x; };\n#include <poppack.h>\nstruct c { int x; };
        __pragma(pack(2)) struct d { int x; };\n#pragma pack()\nstruct e { int x; };",
    );
    for expected in
        [r#""a" pack="4">"#, r#""b" pack="1">"#, r#""c">"#, r#""d" pack="2">"#, r#""e">"#]
    {
        import.assert_overlay_contains(expected);
    }
}

#[test]
fn restated_definitions_are_skipped_and_differences_are_reported() {
    let import = Import::from_text(
        "#ifndef CL_DEVICE_NAME\n#define CL_DEVICE_NAME 0x102B\n#endif
        typedef unsigned int cl_device_info;
        cl_int clFinish(cl_command_queue queue);
        #define CL_DEVICE_TYPE 0x4F00
        #define CL_DEVICE_NEXT_ACME (CL_DEVICE_TYPE + 1)
        typedef cl_uint cl_mem_flags;
        typedef struct { cl_mem_flags flags; } request;
        cl_int clReleaseContext(cl_context context, int extra);
        typedef int (*clOpenACME_fn)(int);
        int clOpenACME(float);",
    );
    import.assert_warnings(&[
        (6, "the registry has the value 0x1000"),
        (8, "the registry has `cl_bitfield`"),
        (9, "`request` is skipped: it depends on `cl_mem_flags`"),
        (10, "`cl_int clReleaseContext(cl_context context)`"),
        (11, "it differs from another"),
    ]);
    assert_eq!(import.list_required_names("cl_acme_rest"), ["CL_DEVICE_NEXT_ACME", "clOpenACME"]);
    import.assert_overlay_contains(r#"<enum name="CL_DEVICE_NEXT_ACME" value="0x4F01"/>"#);
    import.assert_overlay_contains("<param>float arg0</param>");
}

#[test]
fn every_warning_is_in_the_overlay_even_past_the_limit_of_diagnostics() {
    let header: String =
        (0..450).map(|index| format!("struct s{index} {{ Unknown x; }};\n")).collect();
    let import = Import::from_text(header);
    import.output.assert_stdout_contains("450 warnings");
    assert_eq!(import.read("cl_acme_rest.xml").matches("is skipped").count(), 450);
}
