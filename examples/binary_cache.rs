//! Builds a program from source once, and from its cached binary afterwards.
//!
//! The argument is a cache directory that only this user can write.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;

use opencl_bindings::{Context, Device, MemUsage, Program, QueueFlags, default_device};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SOURCE: &str = "kernel void twice(global int* x) { x[get_global_id(0)] *= 2; }";

fn load_program(context: &Context, device: &Device, cache_directory: &Path) -> Result<Program> {
    // A binary is valid only for its source, its device and its driver.
    let mut hasher = DefaultHasher::new();
    (SOURCE, device.name()?, device.driver_version()?, device.platform()?.version()?)
        .hash(&mut hasher);
    let path = cache_directory.join(format!("{:016x}.bin", hasher.finish()));
    if let Ok(binary) = std::fs::read(&path) {
        // SAFETY: this program wrote the whole file, from a binary of this device and driver.
        let program = unsafe { context.create_program_with_binary(&[device], &[&binary]) }?;
        program.build(&[], "")?;
        println!("loaded from the cache");
        return Ok(program);
    }
    let program = context.build_program(SOURCE, "")?;
    // The rename keeps another process from reading a partial file.
    let mut file = tempfile::NamedTempFile::new_in(cache_directory)?;
    file.write_all(&program.binaries()?[0])?;
    file.persist(path)?;
    println!("built from source");
    Ok(program)
}

fn main() -> Result<()> {
    let cache_directory = std::env::args_os().nth(1).ok_or("usage: binary_cache DIRECTORY")?;
    let device = default_device()?;
    let context = Context::new(&[&device])?;
    let queue = context.create_queue(&device, QueueFlags::empty())?;
    let mut kernel =
        load_program(&context, &device, cache_directory.as_ref())?.create_kernel("twice")?;
    let buffer = context.create_buffer(MemUsage::READ_WRITE, &[1, 2, 3])?;
    // SAFETY: the argument has the parameter's type, and each work-item accesses its own element.
    unsafe { queue.launch(&mut kernel, &[&buffer], buffer.len(), &[]) }?;
    println!("{:?}", queue.read_to_vec(&buffer, &[])?);
    Ok(())
}
