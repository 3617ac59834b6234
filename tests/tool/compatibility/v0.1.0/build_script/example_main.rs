pub mod cl {
    include!(concat!(env!("OUT_DIR"), "/opencl.rs"));
}

fn main() {
    println!("CL_DEVICE_NAME is {:#x}", cl::CL_DEVICE_NAME);
    match cl::Library::open() {
        Ok(library) => println!("OpenCL has clFinish: {}", library.core().clFinish.is_some()),
        Err(error) => println!("{error}"),
    }
}
