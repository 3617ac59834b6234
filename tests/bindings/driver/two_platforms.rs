//! PoCL and Oclgrind in one process. Each driver crashes on an object of the other.

use std::fmt::Debug;

use opencl_bindings::*;
use support::{Driver, with_drivers};

use crate::fixture::*;

fn run_test_on_both(test: impl FnOnce(&DeviceFixture, &DeviceFixture) -> Result<()>) {
    with_drivers(&[Driver::Pocl, Driver::Oclgrind], || {
        let create_fixture =
            |platform: &Platform| DeviceFixture::new(platform.devices(DeviceType::ALL)?.remove(0));
        let fixtures =
            platforms().unwrap().iter().map(create_fixture).collect::<Result<Vec<_>>>().unwrap();
        let find_fixture =
            |name| fixtures.iter().find(|fixture| fixture.is_platform(name)).unwrap();
        test(find_fixture(POCL), find_fixture(OCLGRIND)).unwrap();
    });
}

#[track_caller]
fn assert_other_platform(result: Result<impl Debug>) {
    let error = result.unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::OtherPlatform), "{error}");
}

#[test]
fn tracks_version_and_extensions_per_platform() {
    run_test_on_both(|pocl, oclgrind| {
        assert!(pocl.supports(Feature::OpenCl(3, 0)) && !oclgrind.supports(Feature::OpenCl(2, 0)));
        assert!(ext::PoclContentSize::load(&pocl.platform).is_ok());
        assert!(ext::PoclContentSize::load(&oclgrind.platform).is_err());
        Ok(())
    });
}

#[test]
fn copies_between_platforms_through_host() {
    run_test_on_both(|pocl, oclgrind| {
        let copy = oclgrind
            .context
            .create_buffer(READ_WRITE, &pocl.read_buffer(&pocl.create_sequence_buffer(3)?)?)?;
        assert_eq!(oclgrind.read_buffer(&copy)?, [0, 1, 2]);
        Ok(())
    });
}

#[test]
fn rejects_object_of_other_platform() {
    run_test_on_both(|pocl, oclgrind| {
        for (own, other) in [(pocl, oclgrind), (oclgrind, pocl)] {
            let (event, buffer) = (other.queue.marker(&[])?, other.create_sequence_buffer(1)?);
            assert_other_platform(own.queue.marker(&[&event]));
            assert_other_platform(Event::wait_all(&[&own.queue.marker(&[])?, &event]));
            assert_other_platform(own.read_buffer(&buffer));
            assert_other_platform(own.context.create_queue(&other.device, QueueFlags::empty()));
            assert_other_platform(Context::new(&[&own.device, &other.device]));
        }
        Ok(())
    });
}

#[test]
fn rejects_other_platform_in_kernels_and_extensions() {
    run_test_on_both(|pocl, oclgrind| {
        let (own, other) = (pocl.create_sequence_buffer(2)?, oclgrind.create_sequence_buffer(2)?);
        let extension = ext::PoclContentSize::load(&pocl.platform)?;
        // SAFETY: the argument is of the parameter's type, and no call reaches a driver.
        unsafe {
            assert_other_platform(pocl.build_kernel(TWICE_SOURCE)?.set_arg(0, &other));
            assert_other_platform(extension.set_content_size_buffer(&own, &other));
            assert_other_platform(extension.set_content_size_buffer(&other, &own));
        }
        Ok(())
    });
}
