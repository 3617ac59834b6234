//! Compares every generated signature with the system's C headers, using a C compiler.

use std::collections::BTreeSet;
use std::fs;

use crate::support::{Workspace, skip_test};

/// The release that Debian 12's headers, 2023.02.06, were made from.
const MATCHING_RELEASE: &str = "v3.0.13";

/// The commands of that release that are missing from those headers.
const UNDECLARED: [&str; 3] =
    ["clEnqueueReadHostPipeINTEL", "clEnqueueWriteHostPipeINTEL", "clSetContentSizeBufferPoCL"];

/// Includes every OpenCL header.
const HEADERS: &str = "
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#include <d3d9.h>
#include <CL/cl_d3d10.h>
#include <CL/cl_d3d11.h>
#include <CL/cl_dx9_media_sharing.h>
#include <CL/cl_layer.h>
#include <CL/cl_va_api_media_sharing_intel.h>
";

/// Replaces the headers of Direct3D and VA-API.
const OTHER_APIS: &str = "
#ifndef OTHER_APIS
#define OTHER_APIS
#define OPAQUE(name) typedef struct name name;
OPAQUE(IDirect3DSurface9) OPAQUE(VAImageFormat)
OPAQUE(ID3D10Buffer) OPAQUE(ID3D10Texture2D) OPAQUE(ID3D10Texture3D)
OPAQUE(ID3D11Buffer) OPAQUE(ID3D11Texture2D) OPAQUE(ID3D11Texture3D)
typedef unsigned int UINT, D3DFORMAT, DXGI_FORMAT, VASurfaceID;
typedef void* HANDLE;
#endif
";

/// Creates a workspace with the `-sys` crate of the matching release and the C files.
fn create_workspace() -> Option<Workspace> {
    let extensions = fs::read_to_string("/usr/include/CL/cl_ext.h").unwrap_or_default();
    if !extensions.contains("clUpdateMutableCommandsKHR") || extensions.contains(UNDECLARED[0]) {
        skip_test("the OpenCL C headers of 2023.02.06 are not installed");
        return None;
    }
    let workspace = Workspace::with_releases(&[MATCHING_RELEASE])?;
    workspace.generate("compared", &format!("--release {MATCHING_RELEASE} --layer sys"));
    workspace.write("headers.h", HEADERS);
    for header in ["d3d9.h", "d3d10.h", "d3d11.h", "va/va.h"] {
        workspace.write(header, OTHER_APIS);
    }
    Some(workspace)
}

/// Returns the commands whose generated type differs from the headers' under the `cc` `flags`.
fn find_mismatches(workspace: &Workspace, flags: &str) -> BTreeSet<String> {
    let headers = workspace.run_shell("cc -I. -E headers.h");
    let declared: BTreeSet<_> = headers
        .assert_exit_code(0)
        .stdout
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let items = workspace.parse_sys_items("compared");
    let signatures = items.get_c_signatures();
    assert_eq!(signatures.len(), 235 + 123, "every command, and again those that are linked");

    let mut checks = String::new();
    for (name, generated_type) in signatures.iter().filter(|(name, _)| !UNDECLARED.contains(name)) {
        // Some extensions declare only a pointer type.
        let pointer = format!("{name}_fn");
        let header_type =
            if declared.contains(&*pointer) { pointer } else { format!("typeof(&{name})") };
        checks += &format!(
            "if (!__builtin_types_compatible_p({header_type}, {generated_type})) __builtin_puts(\"{name}\");\n"
        );
    }
    workspace.write("compare.c", format!("#include \"headers.h\"\nint main(void) {{\n{checks}}}"));
    let output =
        workspace.run_shell(&format!("cc -I. -w {flags} compare.c -o compare && ./compare"));
    output.assert_exit_code(0).stdout.lines().map(str::to_owned).collect()
}

#[test]
fn every_signature_matches_the_c_headers() {
    let Some(workspace) = create_workspace() else { return };
    assert_eq!(find_mismatches(&workspace, ""), BTreeSet::new());
}

/// Makes OpenCL's calling convention differ from C's, as it does on 32-bit Windows.
#[test]
#[cfg(target_arch = "x86_64")]
fn every_calling_convention_matches_the_c_headers() {
    let Some(workspace) = create_workspace() else { return };
    let flags = "-D'CL_API_CALL=__attribute__((ms_abi))' -DCL_CALLBACK=CL_API_CALL";
    // The header leaves this callback unmarked, as Apple's systems have one convention.
    assert_eq!(
        Vec::from_iter(find_mismatches(&workspace, flags)),
        ["clSetMemObjectDestructorAPPLE"]
    );
}

#[test]
fn a_mutated_signature_is_detected() {
    let Some(workspace) = create_workspace() else { return };
    let mutations = [
        ("clFinish", "cl_command_queue", "cl_context"),
        ("clFlush", "-> cl_int", "-> cl_uint"),
        ("clGetPlatformIDs", "num_entries: cl_uint", "num_entries: usize"),
        ("clSetKernelArg", "*const c_void", "*mut c_void"),
        ("clSetEventCallback", "cl_event_callback", "cl_program_callback"),
        ("clCreateFromD3D11BufferKHR", "flags: cl_mem_flags,", ""),
    ];
    let path = "crates/compared-sys/src/functions.rs";
    let mutated = mutations.iter().fold(workspace.read(path), |source, (name, from, to)| {
        let (before, after) = source.split_at(source.find(&format!("type {name}_fn")).unwrap());
        before.to_owned() + &after.replacen(from, to, 1)
    });
    workspace.write(path, mutated);
    assert_eq!(find_mismatches(&workspace, ""), mutations.map(|(name, ..)| name.to_owned()).into());
}
