//! The wrappers reject objects of another platform, because drivers are not required to.

use super::*;

const PLATFORM_MISMATCH: &str = "an argument is an object of another platform";

fn create_two_fixtures() -> [Fixture; 2] {
    Fixture::create_per_platform(Stub::new(
        Defaults,
        [create_full_platform(), create_full_platform()],
    ))
}

#[test]
fn extension_addresses_are_per_platform() {
    let fixtures = create_two_fixtures();
    let get_address =
        |fixture: &Fixture| fixture.platform.function_address("clSetPerfHintQCOM").unwrap();
    assert_ne!(get_address(&fixtures[0]), get_address(&fixtures[1]));
    // The stub rejects a call through the other platform's address.
    for fixture in &fixtures {
        fixture
            .load_extension(QcomPerfHint::load)
            .set_perf_hint(&fixture.context, PerfHintQcom::from_raw(1))
            .unwrap();
    }
}

#[test]
fn arguments_from_another_platform_are_rejected() {
    let [fixture, other_fixture] = &create_two_fixtures();
    let (local_event, foreign) = (&fixture.events[0], &other_fixture.events[0]);
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        fixture.queue.copy_buffer(&fixture.buffers[0], &other_fixture.buffers[0], 0, 0, 1, &[])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        fixture.program.build_log(&other_fixture.devices[0])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        Context::new(&[&fixture.devices[0], &other_fixture.devices[0]])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        fixture.context.link_program(&[], "", &[&fixture.program, &other_fixture.program])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || Event::wait_all(&[local_event, foreign]));
    for len in [0, 7, 8, 20] {
        fixture.assert_rejected(PLATFORM_MISMATCH, || {
            fixture.queue.marker(&[vec![local_event; len], vec![foreign]].concat())
        });
    }
}

#[test]
fn event_of_empty_transfer_belongs_to_platform_of_its_queue() {
    use runtime::Object;
    let [fixture, other_fixture] = &create_two_fixtures();
    let call = runtime::Call::new("clEnqueueReadBuffer", other_fixture.queue.owner());
    let event = call.enqueue_empty(&fixture.queue, &[], false).unwrap();
    assert_eq!(Platform::of(&event).unwrap(), fixture.platform);
}

#[test]
fn properties_from_another_platform_are_rejected_or_overridden() {
    let [fixture, other_fixture] = &create_two_fixtures();
    let properties = MemProperties::new()
        .device_handle_list_khr(&[&fixture.devices[0], &other_fixture.devices[0]]);
    let create =
        || fixture.context.create_buffer_with_properties(&properties, MemUsage::READ_WRITE, &[1]);
    fixture.assert_rejected(PLATFORM_MISMATCH, create);

    let context = Context::with_properties(
        &[&fixture.devices[0]],
        ContextProperties::new().platform(&other_fixture.platform),
    );
    let expected_properties = [CL_CONTEXT_PLATFORM, fixture.platform.as_raw() as isize, 0];
    assert_eq!(
        context.unwrap().properties().unwrap(),
        expected_properties,
        "the platform of the devices must override the property"
    );
}

#[test]
fn kernel_arguments_from_another_platform_are_rejected() {
    let [fixture, other_fixture] = &create_two_fixtures();
    let svm = other_fixture.queue.create_svm(SvmMemFlags::empty(), &[1]).unwrap();
    let sampler =
        other_fixture.context.create_sampler_with_properties(&SamplerProperties::new()).unwrap();
    let foreign: [&dyn KernelArg; 5] =
        [&other_fixture.buffers[0], &other_fixture.images[0], &other_fixture.queue, &sampler, &svm];
    let mut kernel = fixture.create_kernel();
    // SAFETY: the stub's kernels take any arguments, and never run.
    unsafe {
        for argument in foreign {
            fixture.assert_rejected(PLATFORM_MISMATCH, || kernel.set_arg(0, argument));
        }
        fixture.assert_rejected(PLATFORM_MISMATCH, || {
            other_fixture.queue.launch(&mut kernel, &[], [1], &[])
        });
    }
}

#[test]
fn extension_arguments_from_another_platform_are_rejected() {
    let [fixture, other_fixture] = &create_two_fixtures();
    let (ext, target) =
        (fixture.load_extension(ExtMigrateMemobject::load), MigrationTargetExt::HOST);
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        ext.migrate_mem_object(&other_fixture.queue, &other_fixture.get_mem_objects(), target, &[])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        ext.migrate_mem_object(&fixture.queue, &other_fixture.get_mem_objects(), target, &[])
    });
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        ext.migrate_mem_object(
            &fixture.queue,
            &fixture.get_mem_objects(),
            target,
            &[&other_fixture.events[0]],
        )
    });

    let (khr, no_properties) =
        (fixture.load_extension(KhrCommandBuffer::load), CommandBufferPropertiesKhr::new());
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        khr.create_command_buffer(&[&other_fixture.queue], &no_properties)
    });
    let buffer = khr.create_command_buffer(&[&fixture.queue], &no_properties).unwrap();
    fixture.assert_rejected(PLATFORM_MISMATCH, || {
        buffer.record_barrier(Some(&other_fixture.queue), &CommandPropertiesKhr::new(), &[])
    });
}
