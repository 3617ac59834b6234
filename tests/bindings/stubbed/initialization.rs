//! Large memory objects on a GPU are zeroed by a fill, and by a copy if the fill fails.

use crate::harness::*;

const SIDE: usize = 512;

/// The commands that create or fill a large zeroed buffer and image.
fn record_initialization(fixture: &Fixture) -> Vec<&'static str> {
    let device_type = sys::CL_DEVICE_TYPE_GPU.to_ne_bytes().to_vec();
    fixture.stub.answer("CL_DEVICE_TYPE", opencl_stub::Value::Bytes(device_type));
    let (context, usage) = (&fixture.context, MemUsage::READ_WRITE);
    let mut commands = fixture.record_commands(|| {
        let buffer = context.create_buffer_zeroed::<u32>(usage, SIDE * SIDE).unwrap();
        (buffer, context.create_image_zeroed(usage, RGBA, ImageShape::D2(SIDE, SIDE)).unwrap())
    });
    let names = ["clCreateBuffer", "clCreateImage", "clEnqueueFillBuffer", "clEnqueueFillImage"];
    commands.retain(|command| names.contains(command));
    commands
}

#[test]
fn fills_large_objects_on_device() {
    assert_eq!(
        record_initialization(&Fixture::new()),
        ["clCreateBuffer", "clEnqueueFillBuffer", "clCreateImage", "clEnqueueFillImage"]
    );
}

#[test]
fn copies_zeros_after_failed_fill() {
    let fixture = &Fixture::new();
    let status = sys::CL_OUT_OF_RESOURCES;
    fixture.stub.fail("clEnqueueFillBuffer", status).fail("clEnqueueFillImage", status);
    let expected_commands = [
        ["clCreateBuffer", "clEnqueueFillBuffer", "clCreateBuffer"],
        ["clCreateImage", "clEnqueueFillImage", "clCreateImage"],
    ];
    assert_eq!(record_initialization(fixture), expected_commands.concat());
}
