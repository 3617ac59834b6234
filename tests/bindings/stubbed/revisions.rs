//! Which revisions of an extension `load`, commands and getters accept.

use crate::harness::*;

const COMMAND_BUFFER: &str = "cl_khr_command_buffer";
const MUTABLE_DISPATCH: &str = "cl_khr_command_buffer_mutable_dispatch";

fn create_fixture(version: (u32, u32), extensions: &[(&'static str, [u32; 3])]) -> Fixture {
    let platform =
        opencl_stub::Platform { version, extensions: extensions.into(), ..create_full_platform() };
    let [fixture] = Fixture::create_per_platform(Stub::new(Defaults, [platform]));
    fixture
}

/// Returns the extension and the driver's revision that a `Revision` error names.
#[track_caller]
fn get_rejection<T>(result: Result<T>) -> Option<(&'static str, Option<Version>)> {
    match *result.err()?.kind() {
        ErrorKind::Revision { extension, found, .. } => Some((extension, found)),
        ref kind => panic!("unexpected error: {kind:?}"),
    }
}

/// Asserts that `call` succeeds on each `accepted` revision of `name`, and on no `rejected` one.
#[track_caller]
fn assert_revisions<T>(
    name: &'static str,
    accepted: &[[u32; 3]],
    rejected: &[[u32; 3]],
    call: impl Fn(&Fixture) -> Result<T>,
) {
    for revision @ &[major, minor, patch] in accepted.iter().chain(rejected) {
        let reported = Some(Version::new(major, minor, patch));
        let expected = rejected.contains(revision).then_some((name, reported));
        let fixture = create_fixture((3, 0), &[(name, *revision)]);
        assert_eq!(get_rejection(call(&fixture)), expected, "{name} {revision:?}");
    }
}

#[test]
fn load_and_getters_accept_compatible_revisions() {
    let accepted = [[0, 9, 5], [0, 9, 8], [1, 0, 0], [1, 3, 7]];
    let rejected = [[0, 9, 0], [0, 9, 4], [0, 9, 9], [2, 0, 0]];
    assert_revisions(COMMAND_BUFFER, &accepted, &rejected, |fixture| {
        KhrCommandBuffer::load(&fixture.platform)
    });
    assert_revisions(COMMAND_BUFFER, &accepted, &rejected, |fixture| {
        fixture.devices[0].command_buffer_capabilities_khr()
    });
}

#[test]
fn stable_extension_rejects_unlisted_provisional_and_other_major_revisions() {
    let (accepted, rejected) = ([[1, 0, 0], [1, 2, 3]], [[0, 9, 0], [2, 0, 0]]);
    assert_revisions("cl_khr_device_uuid", &accepted, &rejected, |fixture| {
        fixture.devices[0].uuid_khr()
    });
    assert_revisions("cl_khr_terminate_context", &accepted, &rejected, |fixture| {
        KhrTerminateContext::load(&fixture.platform)
    });
    assert_revisions(
        "cl_khr_semaphore",
        &[[0, 9, 0], [0, 9, 1]],
        &[[0, 9, 2], [0, 8, 0]],
        |fixture| KhrSemaphore::load(&fixture.platform),
    );
}

#[test]
fn extension_without_registry_revision_accepts_every_revision() {
    assert_revisions("cl_nv_create_buffer", &[[0, 1, 0], [7, 0, 0]], &[], |fixture| {
        NvCreateBuffer::load(&fixture.platform)
    });
}

#[test]
fn missing_revision_is_accepted_only_for_stable_extension() {
    for (version, revision) in [((1, 2), [1, 0, 0]), ((3, 0), [0, 0, 0])] {
        let names = ["cl_khr_terminate_context", COMMAND_BUFFER];
        let fixture = create_fixture(version, &names.map(|name| (name, revision)));
        assert_eq!(get_rejection(KhrTerminateContext::load(&fixture.platform)), None);
        let rejection = get_rejection(KhrCommandBuffer::load(&fixture.platform));
        assert_eq!(rejection, Some((COMMAND_BUFFER, None)));
    }
}

#[test]
fn getter_checks_its_minimum_revision() {
    assert_revisions(COMMAND_BUFFER, &[[0, 9, 6], [1, 0, 0]], &[[0, 9, 5]], |fixture| {
        fixture.devices[0].command_buffer_supported_queue_properties_khr()
    });
    assert_revisions(COMMAND_BUFFER, &[[0, 9, 8], [1, 0, 0]], &[[0, 9, 7]], |fixture| {
        let extension = KhrCommandBuffer::load(&fixture.platform).unwrap();
        extension.create_command_buffer(&[&fixture.queue], &Default::default()).unwrap().state()
    });
}

#[test]
fn command_checks_its_minimum_revision() {
    assert_revisions(
        "cl_ext_buffer_device_address",
        &[[1, 0, 2], [1, 1, 0]],
        &[[1, 0, 1]],
        |fixture| {
            let extension = ExtBufferDeviceAddress::load(&fixture.platform).unwrap();
            // SAFETY: the stub runs no kernel, so the address is never dereferenced.
            let result = unsafe {
                extension.set_kernel_arg_device_pointer(
                    &mut fixture.create_kernel(),
                    0,
                    MemDeviceAddressExt::from_raw(0),
                )
            };
            assert_eq!(
                fixture.stub.count("clSetKernelArgDevicePointerEXT"),
                usize::from(result.is_ok())
            );
            result
        },
    );
}

#[test]
fn load_checks_revision_of_dependency() {
    let get_rejected_extension = |base, dependent| {
        let fixture =
            create_fixture((3, 0), &[(COMMAND_BUFFER, base), (MUTABLE_DISPATCH, dependent)]);
        get_rejection(KhrCommandBufferMutableDispatch::load(&fixture.platform))
            .map(|(name, _)| name)
    };
    assert_eq!(get_rejected_extension([0, 9, 6], [0, 9, 3]), None);
    assert_eq!(get_rejected_extension([0, 9, 4], [0, 9, 2]), Some(COMMAND_BUFFER));
    assert_eq!(get_rejected_extension([0, 9, 6], [0, 9, 1]), Some(MUTABLE_DISPATCH));
}

#[test]
fn context_requires_compatible_revision_on_all_devices() {
    const NAME: &str = "cl_qcom_perf_hint";
    for (major, is_accepted) in [(1, true), (2, false)] {
        let platform = opencl_stub::Platform { extensions: Vec::new(), ..create_full_platform() };
        let stub = Stub::new(Defaults, [platform]);
        let revisions = [Version::new(0, 4, 0), Version::new(major, 0, 5)];
        for (device, revision) in stub.devices::<()>(0).into_iter().zip(revisions) {
            let entry = [Value::from(revision.raw()), NAME.into()];
            stub.answer_for(device, "CL_DEVICE_EXTENSIONS", NAME);
            stub.answer_for(device, "CL_DEVICE_EXTENSIONS_WITH_VERSION", [entry]);
        }
        let [fixture] = &Fixture::create_per_platform(stub);
        let extension = QcomPerfHint::load(&fixture.platform).unwrap();
        let result = extension.set_perf_hint(&fixture.context, PerfHintQcom::from_raw(1));
        assert_eq!(get_rejection(result), (!is_accepted).then_some((NAME, Some(revisions[1]))));
    }
}

#[test]
fn gl_sharing_loads_with_apple_extension_name() {
    let fixture = create_fixture((1, 2), &[("cl_APPLE_gl_sharing", [0; 3])]);
    KhrGlSharing::load(&fixture.platform).unwrap();
    let error = KhrGlSharing::load(&create_fixture((1, 2), &[]).platform).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::Unsupported { extension: "cl_khr_gl_sharing" }));
}
