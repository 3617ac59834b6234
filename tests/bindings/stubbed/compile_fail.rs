//! API misuse that must not compile. Each case also has a valid variant that must compile.

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::harness::*;

/// The case name, the expected error code, and a body with `[[invalid | valid]]` variants.
const CASES: &[(&str, &str, &str)] = &[
    ("handle_from_integer", "E0133", "[[ | unsafe ]] { Event::from_raw(context, 8 as _) }?;"),
    ("handle_by_conversion", "E0277", "Mem::from([[8usize | buffer.clone()]]);"),
    ("handle_by_constructor", "E0423", "let _ = [[Event | Event::clone]];"),
    (
        "release_raw_handle",
        "E0133",
        "let release = sys::Library::open().unwrap().core().clReleaseMemObject.unwrap();
         [[ | unsafe ]] { release(buffer.as_raw()) };",
    ),
    ("release_owned_handle", "E0133", "[[ | unsafe ]] { runtime::release(buffer) };"),
    ("call_callback_trampoline", "E0133", "[[ | unsafe ]] { runtime::notify(1 as _, ()) };"),
    (
        "read_state_with_foreign_call",
        "E0624",
        "let call = runtime::Call::new(\"\", runtime::Object::owner(queue));
         runtime::[[MemState | RetainedArgs]]::read(buffer, call)?;",
    ),
    (
        "kernel_parameter_with_wrong_type",
        "E0200",
        "struct Handle;
         [[ | unsafe ]] impl KernelParam for Handle {
             type Arg<'a> = u64;
             const TYPE: &'static runtime::ArgType = <Buffer<u8>>::TYPE;
         }",
    ),
    ("use_after_into_raw", "E0382", "let _ = event[[ | .clone()]].into_raw(); event.wait()?;"),
    (
        "vec_dropped_while_borrowed",
        "E0505",
        "let data = vec![0];
         scope(|s| {
             queue.write_buffer_scoped(s, buffer, 0, &data, &[])?;
             [[drop(data); | ]]
             Ok(())
         })?;",
    ),
    (
        "vec_read_while_borrowed",
        "E0502",
        "let mut data = vec![0];
         scope(|s| {
             queue.read_buffer_scoped(s, buffer, 0, &mut data, &[])?;
             Ok([[data[0] | 0]])
         })?;",
    ),
    (
        "borrow_shorter_than_scope",
        "E0597",
        "let outer = vec![0];
         scope(|s| {
             let inner = vec![0];
             queue.write_buffer_scoped(s, buffer, 0, &[[inner | outer]], &[])
         })?;",
    ),
    ("scope_escapes", "E0521", "let mut out = None; scope(|s| Ok(out = Some([[s | ()]])))?;"),
    (
        "unchecked_transfer",
        "E0133",
        "[[ | unsafe ]] { queue.read_buffer_unchecked(buffer, false, 0, &mut [0], &[]) }?;",
    ),
    ("integer_as_buffer_argument", "E0133", "[[ | unsafe ]] { kernel.set_arg(0, &8u64) }?;"),
    ("launch", "E0133", "[[ | unsafe ]] { queue.launch(&mut kernel, &[&8u64], [1], &[]) }?;"),
    (
        "uninitialized_buffer",
        "E0133",
        "[[ | unsafe ]] { context.create_buffer_uninit::<u8>(MemUsage::READ_WRITE, 1) }?;",
    ),
    (
        "uninitialized_shared_memory",
        "E0133",
        "let pointer = context.svm_alloc(SvmMemFlags::empty(), 1, 0)?;
         [[ | unsafe ]] { queue.svm_memcpy(true, [0u8].as_mut_ptr().cast(), pointer, 1, &[]) }?;",
    ),
    (
        "host_pointer_by_name",
        "E0599",
        "context.create_buffer(MemUsage::[[USE_HOST_PTR | READ_ONLY]], &[0])?;",
    ),
    (
        "host_pointer_by_type",
        "E0308",
        "context.create_buffer([[MemFlags::USE_HOST_PTR | MemUsage::READ_ONLY]], &[0])?;",
    ),
    (
        "host_pointer_from_raw_bits",
        "E0133",
        "context.create_buffer([[ | unsafe ]] { MemUsage::from_raw(8) }, &[0])?;",
    ),
    (
        "migrate_with_undefined_contents",
        "E0599",
        "let flags = MigrationTarget::[[CONTENT_UNDEFINED | HOST]];
         queue.migrate_mem_objects(&[buffer], flags, &[])?;",
    ),
    ("non_pod_element_type", "E0277", "buffer.clone().cast::<[[bool | u8]]>();"),
    (
        "buffer_as_image",
        "E0308",
        "queue.fill_image([[buffer | image]], [0; 4], [0; 3], [1; 3], &[])?;",
    ),
    ("map_buffer", "E0133", "[[ | unsafe ]] { queue.map_buffer(buffer, 0, 1, &[]) }?;"),
    ("clone_kernel", "E0277", "Clone::clone(&[[kernel | event]]);"),
    (
        "set_arg_from_two_threads",
        "E0499",
        "std::thread::scope(|threads| {
             threads.spawn(|| unsafe { kernel.set_arg(0, &1) });
             threads.spawn(|| unsafe { [[kernel | other_kernel]].set_arg(0, &2) });
         });",
    ),
    (
        "non_static_callback",
        "E0373",
        "let text = String::new();
         event.set_callback(Status::COMPLETE, [[ | move]] |_| _ = text.len())?;",
    ),
];

const PROGRAM_TEMPLATE: &str = "#![allow(warnings)]
use opencl_bindings::*;
fn main() {}
fn case(
    context: &Context, queue: &Queue, buffer: &Buffer<u32>, image: &Image, event: Event,
    mut kernel: Kernel, mut other_kernel: Kernel,
) -> Result<()> {
    BODY
    Ok(())
}";

/// Returns the program for the invalid (`variant_index` 0) or valid (1) variant of `body`.
fn render_program(body: &str, variant_index: usize) -> String {
    let (prefix, rest) = body.split_once("[[").unwrap();
    let (variants, suffix) = rest.split_once("]]").unwrap();
    PROGRAM_TEMPLATE.replace(
        "BODY",
        &[prefix, variants.split(" | ").nth(variant_index).unwrap(), suffix].concat(),
    )
}

/// Runs `cargo check` on one variant of every case. Returns whether it succeeded, and its stderr.
fn compile_cases(variant_index: usize) -> (bool, String) {
    let (manifest_directory, package_directory) =
        (Path::new(env!("CARGO_MANIFEST_DIR")), tempfile::tempdir().unwrap());
    let (package_directory, bindings_directory) =
        (package_directory.path(), manifest_directory.join("../../generated/opencl-bindings"));
    let manifest = format!(
        "package = {{ name = 'cases', edition = '2024' }}
         dependencies.opencl-bindings.path = {bindings_directory:?}
         [workspace]"
    );
    fs::create_dir_all(package_directory.join("src/bin")).unwrap();
    fs::write(package_directory.join("Cargo.toml"), manifest).unwrap();
    fs::copy(manifest_directory.join("Cargo.lock"), package_directory.join("Cargo.lock")).unwrap();
    for (name, _, body) in CASES {
        fs::write(
            package_directory.join(format!("src/bin/{name}.rs")),
            render_program(body, variant_index),
        )
        .unwrap();
    }
    let output = Command::new(env!("CARGO"))
        .args(["check", "--offline", "--keep-going", "--color=never", "--message-format=short"])
        .arg("--manifest-path")
        .arg(package_directory.join("Cargo.toml"))
        .env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("compile_fail"))
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8_lossy(&output.stderr).into_owned())
}

#[test]
fn invalid_variants_fail_with_expected_error_and_valid_variants_compile() {
    let (valid_variants_compile, output) = compile_cases(1);
    assert!(valid_variants_compile, "{output}");
    let (_, output) = compile_cases(0);
    for (name, error_code, _) in CASES {
        let (file, error) = (format!("{name}.rs:"), format!("error[{error_code}]"));
        let is_reported = output.lines().any(|line| line.contains(&file) && line.contains(&error));
        assert!(is_reported, "{name} did not report {error_code}:\n{output}");
    }
}

/// Compiles only if every handle and guard type is `Send` and `Sync`.
const _: () = {
    const fn assert_send_sync<T: Send + Sync>() {}
    assert_send_sync::<(Platform, Device, Context, Queue, Queue<()>, Program, Kernel, Sampler)>();
    assert_send_sync::<(Mem, Buffer<u8>, Image, Pipe, Svm<u8>, Mapped<u8>, MappedImage<u8, true>)>(
    );
    assert_send_sync::<(Event, UserEvent, EventFuture, Pending<u8>, Scope, Error)>();
    assert_send_sync::<(CommandBufferKhr, SemaphoreKhr, AcceleratorIntel, PerfCounterAmd)>();
    assert_send_sync::<(KhrCommandBuffer, ContextProperties)>();
};
