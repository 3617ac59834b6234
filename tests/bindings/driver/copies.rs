//! Copies that involve sub-buffers or overlapping regions.

use opencl_bindings::*;

use crate::fixture::*;

const SQUARE: [usize; 3] = [2, 2, 1];

/// PoCL 3.1 crashes on a sub-buffer.
#[test]
fn copies_rectangle_between_sub_buffers() {
    run_test(|fixture| {
        let offset = fixture.get_sub_buffer_offset()?;
        let (source, target) = (
            fixture.create_sequence_buffer(offset + 6)?,
            fixture.context.create_buffer_zeroed::<u32>(READ_WRITE, offset as usize + 6)?,
        );
        let get_tail = |parent: &Buffer<u32>| parent.sub_buffer(READ_WRITE, offset as usize, 6);
        fixture.queue.copy_buffer_rect(
            &get_tail(&source)?,
            &get_tail(&target)?,
            [1, 0, 0],
            [0, 1, 0],
            SQUARE,
            3,
            0,
            0,
            0,
            &[],
        )?;
        assert_eq!(
            fixture.read_buffer(&target)?[offset as usize..],
            [0, 0, offset + 1, offset + 2, offset + 4, offset + 5]
        );
        Ok(())
    });
}

/// PoCL 3.1 crashes on a sub-buffer.
#[test]
fn copies_between_image_and_sub_buffer() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, .. }| {
        let offset = fixture.get_sub_buffer_offset()?;
        let (parent, image) =
            (fixture.create_sequence_buffer(offset + 5)?, fixture.create_square_image([7; 4])?);
        let sub_buffer = parent.sub_buffer(READ_WRITE, offset as usize, 5)?;
        queue.copy_buffer_to_image(&sub_buffer, &image, 2, ORIGIN, [2, 1, 1], &[])?;
        queue.copy_image_to_buffer(&image, &sub_buffer, ORIGIN, SQUARE, 1, &[])?;
        assert_eq!(
            fixture.read_buffer(&parent)?[offset as usize..],
            [offset, offset + 2, offset + 3, 7, 7]
        );
        Ok(())
    });
}

#[test]
fn rejects_overlapping_ranges() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let offset = fixture.get_sub_buffer_offset()? as usize;
        let parent = fixture.create_sequence_buffer(offset as u32 + 4)?;
        let (head, tail) = (
            parent.sub_buffer(READ_WRITE, 0, offset + 4)?,
            parent.sub_buffer(READ_WRITE, offset, 4)?,
        );
        for source in [&parent, &head] {
            assert_status(
                queue.copy_buffer(source, &tail, offset + 1, 0, 2, &[]),
                sys::CL_MEM_COPY_OVERLAP,
            );
            let rectangle = queue.copy_buffer_rect(
                source,
                &tail,
                [offset, 0, 0],
                ORIGIN,
                SQUARE,
                0,
                0,
                0,
                0,
                &[],
            );
            assert_status(rectangle, sys::CL_MEM_COPY_OVERLAP);
        }
        queue.copy_buffer(&parent, &tail, 0, 0, 4, &[])?;
        assert_eq!(fixture.read_buffer(&tail)?, [0, 1, 2, 3]);
        Ok(())
    });
}

#[test]
fn rejects_overlapping_rectangles() {
    run_test(|fixture| {
        let buffer = fixture.create_sequence_buffer(12)?;
        let copy_to = |origin| {
            fixture.queue.copy_buffer_rect(
                &buffer,
                &buffer,
                ORIGIN,
                origin,
                SQUARE,
                4,
                0,
                4,
                0,
                &[],
            )
        };
        assert_status(copy_to([1, 1, 0]), sys::CL_MEM_COPY_OVERLAP);
        // The rows interleave, but share no element.
        copy_to([2, 0, 0])?;
        assert_eq!(fixture.read_buffer(&buffer)?, [0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 10, 11]);
        Ok(())
    });
}

#[test]
fn rejects_overlapping_image_regions() {
    run_test_with(Feature::Images, |fixture| {
        let image = fixture.create_square_image([1, 2, 3, 4])?;
        let copy_to =
            |origin| fixture.queue.copy_image(&image, &image, ORIGIN, origin, [1, 2, 1], &[]);
        assert_status(copy_to(ORIGIN), sys::CL_MEM_COPY_OVERLAP);
        copy_to([1, 0, 0])?;
        assert_eq!(fixture.read_pixels(&image)?, [1, 1, 3, 3]);
        Ok(())
    });
}

/// Intel reports an overlap.
#[test]
fn copies_between_layers_of_1d_array() {
    run_test_with(Feature::Images, |fixture| {
        let image = fixture.context.create_image(
            READ_WRITE,
            RGBA8,
            ImageShape::D1Array(2, 3),
            &[1u32, 2, 3, 4, 5, 6],
        )?;
        fixture.queue.copy_image(&image, &image, [0, 1, 0], [0, 2, 0], [2, 1, 1], &[])?;
        assert_eq!(fixture.read_pixels(&image)?, [1, 2, 3, 4, 3, 4]);
        Ok(())
    });
}
