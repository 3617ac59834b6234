//! Calls every typed getter that applies. The build script lists them from the generated crate.
#![expect(deprecated)]

use opencl_bindings::*;

use crate::fixture::*;

struct Getter {
    /// The `param_name` of the query.
    key: &'static str,
    /// The version or extension that defines it.
    origin: Feature,
    /// `None` if the driver cannot create the queried object.
    call: fn(&Objects) -> Option<Result<()>>,
}

macro_rules! getter {
    ($key:literal, $origin:expr, $object:ident.$name:ident($($argument:ident)?)) => {
        Getter {
            key: $key,
            origin: $origin,
            call: |objects| {
                Some(objects.$object.as_ref()?.$name($(getter!(@$argument objects))?).map(drop))
            },
        }
    };
    (@device $objects:ident) => { $objects.device.as_ref()? };
    (@arg_index $objects:ident) => { 0 };
}

const GETTERS: &[Getter] = &include!(concat!(env!("OUT_DIR"), "/getters.rs"));

struct Objects {
    platform: Option<Platform>,
    device: Option<Device>,
    context: Option<Context>,
    queue: Option<Queue>,
    mem: Option<Mem>,
    image: Option<Image>,
    pipe: Option<Pipe>,
    sampler: Option<Sampler>,
    program: Option<Program>,
    kernel: Option<Kernel>,
    event: Option<Event>,
}

impl Objects {
    fn new(fixture @ DeviceFixture { context, queue, .. }: &DeviceFixture) -> Result<Self> {
        let (buffer, program) = (
            fixture.create_sequence_buffer(1)?,
            context.build_program(TWICE_SOURCE, "-cl-kernel-arg-info")?,
        );
        let event = queue.fill_buffer(&buffer, 0, 0, 1, &[])?;
        event.wait()?;
        let image = || context.create_image_zeroed(READ_WRITE, RGBA8, ImageShape::D2(2, 2));
        let sampler = || context.create_sampler(false, AddressingMode::NONE, FilterMode::NEAREST);
        let pipe = || context.create_pipe(MemUsage::empty(), 4, 4, &PipeProperties::new());
        Ok(Self {
            platform: Some(fixture.platform.clone()),
            device: Some(fixture.device.clone()),
            context: Some(context.clone()),
            queue: Some(queue.clone()),
            mem: Some(buffer.into()),
            image: fixture.supports(Feature::Images).then(image).transpose()?,
            pipe: fixture.supports(Feature::Pipes).then(pipe).transpose()?,
            sampler: fixture.supports(Feature::Images).then(sampler).transpose()?,
            kernel: Some(program.create_kernel("twice")?),
            program: Some(program),
            event: Some(event),
        })
    }
}

/// Whether the specification, or a fault that `docs/drivers.md` lists, lets a query fail.
fn may_fail(fixture: &DeviceFixture, key: &str, error: &Error) -> bool {
    match key {
        // PoCL 3.1 has revision 0.9.0.
        _ if key.contains("COMMAND_BUFFER") => matches!(error.kind(), ErrorKind::Revision { .. }),
        // These are for device queues, built-in kernels, and buffers with a device address.
        "CL_QUEUE_SIZE" | "CL_KERNEL_GLOBAL_WORK_SIZE" | "CL_MEM_DEVICE_ADDRESS_EXT" => true,
        "CL_PLATFORM_SEMAPHORE_TYPES_KHR" | "CL_DEVICE_SEMAPHORE_TYPES_KHR" => {
            fixture.is_platform(NVIDIA)
        }
        "CL_QUEUE_DEVICE_DEFAULT" => fixture.is_platform(INTEL),
        "CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL" => fixture.is_platform(POCL),
        "CL_KERNEL_MAX_NUM_SUB_GROUPS" | "CL_KERNEL_COMPILE_NUM_SUB_GROUPS" => {
            !fixture.supports(Feature::SubGroups)
        }
        _ => false,
    }
}

#[test]
fn every_applicable_getter_succeeds() {
    run_test(|fixture| {
        let objects = Objects::new(fixture)?;
        let applicable = GETTERS.iter().filter(|getter| fixture.supports(getter.origin));
        let results = Vec::from_iter(
            applicable.filter_map(|getter| Some((getter.key, (getter.call)(&objects)?))),
        );
        assert!(results.len() > 140, "only {} getters were found", results.len());
        let failures = results.iter().filter(|(key, result)| {
            result.as_ref().is_err_and(|error| !may_fail(fixture, key, error))
        });
        let failures = Vec::from_iter(failures);
        assert!(failures.is_empty(), "{failures:?}");
        Ok(())
    });
}
