use std::error::Error;
use std::ptr::{null, null_mut};

use opencl_bindings_sys::*;

const SOURCE: &str = "
    kernel void saxpy(float a, global const float* x, global float* y) {
        size_t i = get_global_id(0);
        y[i] += a * x[i];
    }";

macro_rules! call {
    ($cl:ident.$function:ident($($argument:expr),*)) => {
        check($cl.$function.ok_or(stringify!($function))?($($argument),*))?
    };
}

macro_rules! create {
    ($cl:ident.$function:ident($($argument:expr),*)) => {{
        let mut status = CL_SUCCESS;
        let object = $cl.$function.ok_or(stringify!($function))?($($argument),*, &mut status);
        check(status)?;
        object
    }};
}

fn check(status: cl_int) -> Result<(), &'static str> {
    if status == CL_SUCCESS { Ok(()) } else { Err(error_name(status).unwrap_or("unknown error")) }
}

#[allow(deprecated, reason = "every version has clCreateCommandQueue")]
pub unsafe fn saxpy<const N: usize>(
    cl: &CoreTable,
    a: f32,
    mut x: [f32; N],
    mut y: [f32; N],
) -> Result<[f32; N], &'static str> {
    let (mut platform, mut device, size) = (null_mut(), null_mut(), size_of_val(&y));
    let flags = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    unsafe {
        call!(cl.clGetPlatformIDs(1, &mut platform, null_mut()));
        call!(cl.clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &mut device, null_mut()));
        let context = create!(cl.clCreateContext(null(), 1, &device, None, null_mut()));
        let queue = create!(cl.clCreateCommandQueue(context, device, 0));

        let (mut source, length) = (SOURCE.as_ptr().cast(), SOURCE.len());
        let program = create!(cl.clCreateProgramWithSource(context, 1, &mut source, &length));
        call!(cl.clBuildProgram(program, 1, &device, null(), None, null_mut()));
        let kernel = create!(cl.clCreateKernel(program, c"saxpy".as_ptr()));

        let xs = create!(cl.clCreateBuffer(context, flags, size, x.as_mut_ptr().cast()));
        let ys = create!(cl.clCreateBuffer(context, flags, size, y.as_mut_ptr().cast()));
        call!(cl.clSetKernelArg(kernel, 0, size_of_val(&a), (&raw const a).cast()));
        call!(cl.clSetKernelArg(kernel, 1, size_of_val(&xs), (&raw const xs).cast()));
        call!(cl.clSetKernelArg(kernel, 2, size_of_val(&ys), (&raw const ys).cast()));

        let (result, no_event) = (y.as_mut_ptr().cast(), null_mut());
        call!(cl.clEnqueueNDRangeKernel(queue, kernel, 1, null(), &N, null(), 0, null(), no_event));
        call!(cl.clEnqueueReadBuffer(queue, ys, CL_TRUE, 0, size, result, 0, null(), no_event));

        call!(cl.clReleaseMemObject(xs));
        call!(cl.clReleaseMemObject(ys));
        call!(cl.clReleaseKernel(kernel));
        call!(cl.clReleaseProgram(program));
        call!(cl.clReleaseCommandQueue(queue));
        call!(cl.clReleaseContext(context));
    }
    Ok(y)
}

fn main() -> Result<(), Box<dyn Error>> {
    let library = Library::open()?;
    let y = unsafe { saxpy(library.core(), 2.0, [1.0, 2.0, 3.0], [10.0, 20.0, 30.0]) }?;
    println!("{y:?}");
    Ok(())
}
