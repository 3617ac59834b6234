//! Rectangles of buffers. Each buffer here is a square of 4 by 4 elements.

use opencl_bindings::*;

use crate::fixture::*;

const CENTER: [usize; 3] = [1, 1, 0];
const TWO_BY_TWO: [usize; 3] = [2, 2, 1];

#[test]
fn reads_rectangle_blocking_owned_and_scoped() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (square, region) = (fixture.create_sequence_buffer(16)?, TWO_BY_TWO);
        let (mut blocking, mut scoped) = ([0; 4], [0; 4]);
        queue.read_buffer_rect(&square, CENTER, ORIGIN, region, 4, 0, 0, 0, &mut blocking, &[])?;
        let owned = queue.read_buffer_rect_owned(
            &square,
            CENTER,
            ORIGIN,
            region,
            4,
            0,
            0,
            0,
            vec![0; 4],
            &[],
        )?;
        scope(|s| {
            queue.read_buffer_rect_scoped(
                s,
                &square,
                CENTER,
                ORIGIN,
                region,
                4,
                0,
                0,
                0,
                &mut scoped,
                &[],
            )
        })?;
        assert_eq!([&blocking[..], &owned.wait()?, &scoped], [[5, 6, 9, 10]; 3]);
        Ok(())
    });
}

#[test]
fn writes_rectangle_blocking_owned_and_scoped() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (square, region) =
            (fixture.context.create_buffer_zeroed::<u32>(READ_WRITE, 16)?, TWO_BY_TWO);
        queue.write_buffer_rect(&square, ORIGIN, ORIGIN, region, 4, 0, 0, 0, &[1; 4], &[])?;
        queue
            .write_buffer_rect_owned(
                &square,
                [2, 0, 0],
                ORIGIN,
                region,
                4,
                0,
                0,
                0,
                vec![2; 4],
                &[],
            )?
            .wait()?;
        scope(|s| {
            queue.write_buffer_rect_scoped(
                s,
                &square,
                [1, 2, 0],
                ORIGIN,
                region,
                4,
                0,
                0,
                0,
                &[3; 4],
                &[],
            )
        })?;
        assert_eq!(fixture.read_buffer(&square)?, [1, 1, 2, 2, 1, 1, 2, 2, 0, 3, 3, 0, 0, 3, 3, 0]);
        Ok(())
    });
}

#[test]
fn copies_rectangle() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (square, target) =
            (fixture.create_sequence_buffer(16)?, fixture.create_sequence_buffer(4)?);
        queue.copy_buffer_rect(&square, &target, CENTER, ORIGIN, TWO_BY_TWO, 4, 0, 0, 0, &[])?;
        assert_eq!(fixture.read_buffer(&target)?, [5, 6, 9, 10]);
        Ok(())
    });
}

#[test]
fn rejects_host_rectangle_outside_slice() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let square = fixture.create_sequence_buffer(16)?;
        let read = |host_origin, region, data: &mut [u32]| {
            queue.read_buffer_rect(&square, CENTER, host_origin, region, 4, 0, 3, 0, data, &[])
        };
        let mut data = [0; 6];
        read([1, 0, 0], TWO_BY_TWO, &mut data)?;
        assert_eq!(data, [0, 5, 6, 0, 9, 10]);

        assert_invalid_argument(read([1, 0, 0], TWO_BY_TWO, &mut data[1..]), "past the end");
        assert_invalid_argument(read([0, 0, usize::MAX], TWO_BY_TWO, &mut data), "past the end");
        assert_invalid_argument(read(ORIGIN, [2, 0, 1], &mut data), "empty");
        Ok(())
    });
}
