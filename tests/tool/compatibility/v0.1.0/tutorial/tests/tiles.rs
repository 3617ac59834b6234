use acme_opencl::{AcmeTiles, AcmeTilesDevice, TileFlagsAcme, TileShapeAcme};
use opencl_bindings::{Context, DeviceType, Result, platforms_in, sys};

#[test]
fn only_square_tiles_are_made() -> Result<()> {
    let stub = acme_stub::vendor::stub();
    let library = unsafe { sys::Library::from_lookup(|name| stub.symbol(name)) };
    let platform = platforms_in(library)?.remove(0);
    let device = platform.devices(DeviceType::ALL)?.remove(0);
    assert_eq!(device.tile_count_acme()?, 4);

    let (acme, context) = (AcmeTiles::load(&platform)?, Context::new(&[&device])?);
    let create = |width, height| {
        acme.create_tile(&context, TileFlagsAcme::PINNED, &TileShapeAcme { width, height })
    };
    assert_eq!(create(16, 16)?.bytes()?, 1024);
    assert_eq!(
        create(16, 8).unwrap_err().to_string(),
        "clCreateTileACME failed with CL_INVALID_VALUE (-30)"
    );

    drop(context);
    assert!(stub.live().is_empty());
    Ok(())
}
