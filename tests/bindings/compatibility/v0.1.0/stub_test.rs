use opencl_bindings::{Context, DeviceType, MemUsage, platforms_in, sys};
use opencl_stub::{Defaults, Platform, Stub};

#[test]
fn a_failed_allocation_leaks_nothing() -> opencl_bindings::Result<()> {
    let platform = Platform { version: (1, 2), devices: 2, ..Platform::default() };
    let stub = Stub::new(Defaults, [platform]);
    let library = unsafe { sys::Library::from_lookup(|name| stub.symbol(name)) };
    let devices = platforms_in(library)?[0].devices(DeviceType::ALL)?;
    let context = Context::new(&[&devices[1]])?;

    stub.fail_once("clCreateBuffer", -5);
    let (result, calls) = stub.record(|| context.create_buffer(MemUsage::READ_ONLY, &[0u32; 4]));
    assert_eq!(result.unwrap_err().code(), Some(-5));
    calls[0].passes("size", 16);
    drop(context);
    assert!(stub.live().is_empty());
    Ok(())
}
