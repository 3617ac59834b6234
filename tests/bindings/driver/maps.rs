//! Map guards.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn dropped_guard_unmaps_buffer() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(4)?;
        // SAFETY: nothing else uses the buffer while the guard lives.
        let mut middle = unsafe { fixture.queue.map_buffer_mut(&buffer, 1, 2, &[]) }?;
        assert_eq!(*middle, [1, 2]);
        assert!(
            buffer.map_count()? == 1 || fixture.is_platform(OCLGRIND),
            "only Oclgrind counts no maps"
        );
        middle[1] = 20;
        drop(middle);
        assert_eq!(buffer.map_count()?, 0);
        assert_eq!(fixture.read_buffer(&buffer)?, [0, 1, 20, 3]);
        Ok(())
    });
}

#[test]
fn guard_retains_buffer() {
    run_test(|fixture| {
        // SAFETY: nothing else can reach the buffer.
        let mapped =
            unsafe { fixture.queue.map_buffer(&fixture.create_sequence_buffer(3)?, 0, 3, &[]) }?;
        assert_eq!(*mapped, [0, 1, 2]);
        mapped.unmap()
    });
}

#[test]
fn rejects_out_of_bounds_map() {
    run_test(|fixture| {
        // SAFETY: nothing else can reach the buffer.
        let mapped =
            unsafe { fixture.queue.map_buffer(&fixture.create_sequence_buffer(3)?, 2, 2, &[]) };
        assert_invalid_argument(mapped, "past the end");
        Ok(())
    });
}

#[test]
fn maps_image_rows() {
    run_test_with(Feature::Images, |fixture| {
        let pixels = Vec::from_iter(0..9u32);
        for shape in [ImageShape::D2(3, 3), ImageShape::D1Array(3, 3)] {
            let image = fixture.context.create_image(READ_WRITE, RGBA8, shape, &pixels)?;
            // SAFETY: nothing else uses the image while the guard lives.
            let mut corner =
                unsafe { fixture.queue.map_image_mut::<u32>(&image, [1, 1, 0], [2, 2, 1], &[]) }?;
            assert_eq!(
                (corner.row(1, 0), corner.row(2, 0)),
                (Some(&[7, 8][..]), None),
                "{shape:?}"
            );
            corner.row_mut(0, 0).unwrap().fill(0);
            corner.unmap()?;

            // SAFETY: as above.
            let whole =
                unsafe { fixture.queue.map_image::<u32>(&image, ORIGIN, image.extent(), &[]) }?;
            assert_eq!(whole.row(1, 0).unwrap(), [3, 0, 0], "{shape:?}");
        }
        Ok(())
    });
}

#[test]
fn maps_host_write_only_buffer() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let buffer = fixture.context.create_buffer(MemUsage::HOST_WRITE_ONLY, &[0u32; 2])?;
        // SAFETY: nothing else uses the buffer while the guard lives.
        unsafe { queue.map_buffer_mut(&buffer, 0, 2, &[]) }?.copy_from_slice(&[7, 8]);
        let readable = fixture.create_sequence_buffer(2)?;
        queue.copy_buffer(&buffer, &readable, 0, 0, 2, &[])?;
        assert_eq!(fixture.read_buffer(&readable)?, [7, 8]);
        Ok(())
    });
}
