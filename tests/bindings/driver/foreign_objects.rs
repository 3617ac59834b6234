//! Objects of another context of the same platform. Oclgrind accepts all of them.

use opencl_bindings::*;

use crate::fixture::*;

const ONE: [usize; 3] = [1; 3];

#[track_caller]
fn assert_invalid_context(result: Result<impl std::fmt::Debug>) {
    assert_status(result, sys::CL_INVALID_CONTEXT);
}

#[test]
fn rejects_buffer_of_other_context() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let local = fixture.create_sequence_buffer(4)?;
        let foreign = fixture.create_sibling()?.create_sequence_buffer(4)?;
        assert_invalid_context(queue.write_buffer(&foreign, 0, &[9; 4], &[]));
        assert_invalid_context(queue.read_buffer_owned(&foreign, 0, vec![0], &[]));
        assert_invalid_context(queue.write_buffer_rect(
            &foreign,
            ORIGIN,
            ORIGIN,
            ONE,
            0,
            0,
            0,
            0,
            &[9],
            &[],
        ));
        assert_invalid_context(queue.fill_buffer(&foreign, 9, 0, 4, &[]));
        assert_invalid_context(queue.migrate_mem_objects(
            &[&local, &foreign],
            MigrationTarget::HOST,
            &[],
        ));
        for (source, target) in [(&local, &foreign), (&foreign, &local)] {
            assert_invalid_context(queue.copy_buffer(source, target, 0, 2, 1, &[]));
            assert_invalid_context(queue.copy_buffer_rect(
                source,
                target,
                ORIGIN,
                [2, 0, 0],
                ONE,
                0,
                0,
                0,
                0,
                &[],
            ));
        }
        assert_eq!(fixture.read_buffer(&local)?, [0, 1, 2, 3]);
        Ok(())
    });
}

#[test]
fn rejects_image_of_other_context() {
    run_test_with(Feature::Images, |fixture @ DeviceFixture { queue, .. }| {
        let (local, buffer) =
            (fixture.create_square_image([7; 4])?, fixture.create_sequence_buffer(4)?);
        let foreign = fixture.create_sibling()?.create_square_image([0; 4])?;
        assert_invalid_context(fixture.read_pixels(&foreign));
        assert_invalid_context(queue.fill_image(&foreign, [0u32; 4], ORIGIN, ONE, &[]));
        assert_invalid_context(queue.copy_image(&foreign, &local, ORIGIN, ORIGIN, ONE, &[]));
        assert_invalid_context(queue.copy_image_to_buffer(&foreign, &buffer, ORIGIN, ONE, 0, &[]));
        assert_invalid_context(queue.copy_buffer_to_image(&buffer, &foreign, 0, ORIGIN, ONE, &[]));
        assert_eq!(fixture.read_pixels(&local)?, [7; 4]);
        Ok(())
    });
}

/// PoCL 7.1 crashes in `clEnqueueSVMMemcpy`.
#[test]
fn rejects_event_of_other_context() {
    run_test(|fixture @ DeviceFixture { queue, .. }| {
        let (buffer, sibling) = (fixture.create_sequence_buffer(1)?, fixture.create_sibling()?);
        let foreign = sibling.queue.marker(&[])?;
        assert_invalid_context(queue.marker(&[&foreign]));
        assert_invalid_context(queue.barrier(&[&foreign]));
        assert_invalid_context(queue.read_buffer(&buffer, 0, &mut [0], &[&foreign]));
        assert_invalid_context(Event::wait_all(&[&queue.marker(&[])?, &foreign]));
        if fixture.supports(Feature::Svm) {
            let mut svm = queue.create_svm(SvmMemFlags::READ_WRITE, &[1u8])?;
            assert_invalid_context(svm.read(0, &mut [0], &[&foreign]));
            assert_invalid_context(svm.write(0, &[0], &[&foreign]));
        }
        Ok(())
    });
}

#[test]
fn rejects_program_of_other_context() {
    run_test(|fixture| {
        let foreign = fixture.create_sibling()?.compile_program(TWICE_SOURCE)?;
        assert_invalid_context(fixture.context.link_program(&[], "", &[&foreign]));
        Ok(())
    });
}
