//! A sample value of each receiver and parameter type of the getters.

use std::ffi::c_void;

use crate::harness::*;

pub trait Sample {
    fn create(fixture: &Fixture) -> Self;
}

pub fn create_sample<T: Sample>(fixture: &Fixture) -> T {
    T::create(fixture)
}

impl<T> Sample for Option<T> {
    fn create(_: &Fixture) -> Self {
        None
    }
}

macro_rules! impl_sample {
    ($fixture:ident: $($ty:ty => $value:expr,)*) => {$(
        impl Sample for $ty {
            #[allow(unused_variables)]
            fn create($fixture: &Fixture) -> Self {
                $value
            }
        }
    )*};
}

macro_rules! impl_sample_for_extensions {
    ($($extension:ident)*) => {
        impl_sample!(fixture: $($extension => fixture.load_extension(Self::load),)*);
    };
}

impl_sample_for_extensions! {
    ExtImageRequirementsInfo IntelUnifiedSharedMemory KhrCommandBufferMutableDispatch KhrGlSharing
    KhrSubgroups KhrUnifiedSvm LoaderInfo LoaderLayers QcomExtHostPtr
}

impl_sample! { fixture:
    u32 => 1,
    usize => 1,
    &[usize] => &[1],
    *const c_void => null(),
    MemFlags => Self::empty(),
    ImageFormat => RGBA,
    MemProperties => Self::new(),
    ContextProperties => Self::new(),
    Platform => fixture.platform.clone(),
    Device => fixture.devices[0].clone(),
    Context => fixture.context.clone(),
    Queue => fixture.queue.clone(),
    Program => fixture.program.clone(),
    Kernel => fixture.create_kernel(),
    Event => fixture.events[0].clone(),
    Mem => fixture.buffers[0].clone().into(),
    Image => fixture.images[0].clone(),
    Pipe => {
        fixture.context.create_pipe(MemUsage::READ_WRITE, 1, 1, &PipeProperties::new()).unwrap()
    },
    Sampler => fixture.context.create_sampler_with_properties(&SamplerProperties::new()).unwrap(),
    SemaphoreKhr => {
        let properties = SemaphorePropertiesKhr::new();
        let khr = fixture.load_extension(KhrSemaphore::load);
        khr.create_semaphore_with_properties(&fixture.context, &properties).unwrap()
    },
    CommandBufferKhr => {
        let properties = CommandBufferPropertiesKhr::new();
        let khr = fixture.load_extension(KhrCommandBuffer::load);
        khr.create_command_buffer(&[&fixture.queue], &properties).unwrap()
    },
    AcceleratorIntel => {
        let intel = fixture.load_extension(IntelAccelerator::load);
        let kind = AcceleratorTypeIntel::from_raw(0);
        // SAFETY: the stub needs no descriptor.
        unsafe { intel.create_accelerator(&fixture.context, kind, &[]) }.unwrap()
    },
    PerfCounterAmd => {
        let amd = fixture.load_extension(AmdPerfCounters::load);
        let properties = PerfCounterPropertiesAmd::new();
        // SAFETY: the stub supports every counter.
        unsafe { amd.create_perf_counter(&fixture.devices[0], &properties) }.unwrap()
    },
    cl_mutable_command_khr => {
        let buffer = CommandBufferKhr::create(fixture);
        let properties = CommandPropertiesKhr::new();
        let (kernel, mut command) = (fixture.create_kernel(), null_mut());
        // SAFETY: the kernel is never run.
        unsafe {
            buffer.record_kernel(None, &properties, &kernel, None, [1], None, &[], &mut command)
        }
        .unwrap();
        fixture.keep_alive(buffer);
        command
    },
}
