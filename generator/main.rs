//! The `opencl-bindgen` executable.

/// A run makes several hundred thousand small allocations, which take a third of its time with the
/// system allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    opencl_bindgen::run_command_line()
}
