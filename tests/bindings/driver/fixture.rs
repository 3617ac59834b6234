//! A device with a context and a queue, and functions that run a test on each selected driver.

use std::fmt::Debug;
use std::time::Duration;

use opencl_bindings::*;
use support::{not_applicable, on_each_driver};

use crate::trace;

pub const READ_WRITE: MemUsage = MemUsage::READ_WRITE;
pub const ORIGIN: [usize; 3] = [0; 3];
/// One `u32` holds a pixel.
pub const RGBA8: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT8);
/// The source of a kernel that doubles each element of a buffer.
pub const TWICE_SOURCE: &str = "kernel void twice(global uint* x) { x[get_global_id(0)] *= 2; }";

/// How long a test waits for a callback.
pub const CALLBACK_TIMEOUT: Duration = Duration::from_secs(30);

// Prefixes of `CL_PLATFORM_NAME`.
pub const POCL: &str = "Portable Computing Language";
pub const NVIDIA: &str = "NVIDIA CUDA";
pub const INTEL: &str = "Intel(R) OpenCL";
pub const OCLGRIND: &str = "Oclgrind";

/// An optional capability of a driver.
#[derive(Clone, Copy, Debug)]
pub enum Feature {
    OpenCl(u32, u32),
    Extension(&'static str),
    BuiltInKernels,
    CommandBuffers,
    DeviceQueues,
    HostTimer,
    Images,
    NativeKernels,
    Pipes,
    SpirV,
    SubDevices,
    SubGroups,
    Svm,
}

pub struct DeviceFixture {
    pub platform: Platform,
    pub device: Device,
    pub context: Context,
    pub queue: Queue,
}

/// Runs a test on each selected driver.
pub fn run_test(test: impl Fn(&DeviceFixture) -> Result<()>) {
    on_each_driver(|| {
        let is_traced = std::env::var_os(trace::TRACE_ENV_VAR).is_some();
        let library = if is_traced { *trace::LIBRARY } else { sys::Library::open().unwrap() };
        test(&DeviceFixture::from_library(library).unwrap()).unwrap();
    });
}

/// Runs a test on each selected driver that supports `feature`.
pub fn run_test_with(feature: Feature, test: impl Fn(&DeviceFixture) -> Result<()>) {
    run_test(|fixture| {
        if fixture.supports(feature) {
            return test(fixture);
        }
        not_applicable(&format!("{} does not support {feature:?}", fixture.platform.name()?));
        Ok(())
    });
}

impl DeviceFixture {
    pub fn new(device: Device) -> Result<Self> {
        let context = Context::new(&[&device])?;
        let queue = context.create_queue(&device, QueueFlags::PROFILING_ENABLE)?;
        Ok(Self { platform: device.platform()?, device, context, queue })
    }

    pub fn from_library(library: &'static sys::Library) -> Result<Self> {
        let platform =
            platforms_in(library)?.into_iter().next().expect("the loader accepts the driver");
        Self::new(platform.devices(DeviceType::ALL)?.remove(0))
    }

    pub fn is_platform(&self, platform: &str) -> bool {
        self.platform.name().unwrap().starts_with(platform)
    }

    pub fn supports(&self, feature: Feature) -> bool {
        let Self { platform, device, .. } = self;
        let is_at_least = |major, minor| platform.api_version() >= Version::new(major, minor, 0);
        let reported = || -> Result<bool> {
            Ok(match feature {
                Feature::OpenCl(major, minor) => is_at_least(major, minor),
                Feature::Extension(name) => device.supports(name),
                Feature::BuiltInKernels => !device.built_in_kernels()?.is_empty(),
                Feature::CommandBuffers => ext::KhrCommandBuffer::load(platform).is_ok(),
                Feature::DeviceQueues => is_at_least(2, 1) && device.max_on_device_queues()? > 0,
                Feature::HostTimer => is_at_least(2, 1) && platform.host_timer_resolution()? > 0,
                Feature::Images => device.image_support()?,
                Feature::NativeKernels => {
                    device.execution_capabilities()?.contains(DeviceExecCapabilities::NATIVE_KERNEL)
                }
                Feature::Pipes => is_at_least(2, 0) && device.max_pipe_args()? > 0,
                Feature::SpirV => is_at_least(2, 1) && device.il_version()?.contains("SPIR-V"),
                Feature::SubDevices => device.partition_max_sub_devices()? > 1,
                Feature::SubGroups => is_at_least(2, 1) && device.max_num_sub_groups()? > 0,
                Feature::Svm => is_at_least(2, 0) && device.svm_capabilities()?.raw() != 0,
            })
        };
        reported().unwrap()
    }

    /// Creates a buffer that holds `0..len`.
    pub fn create_sequence_buffer(&self, len: u32) -> Result<Buffer<u32>> {
        self.context.create_buffer(READ_WRITE, &Vec::from_iter(0..len))
    }

    pub fn read_buffer<T: Pod>(&self, buffer: &Buffer<T>) -> Result<Vec<T>> {
        let mut data = vec![T::zeroed(); buffer.len()];
        self.queue.read_buffer(buffer, 0, &mut data, &[])?;
        Ok(data)
    }

    /// Returns the smallest nonzero offset of a sub-buffer, in `u32` elements.
    pub fn get_sub_buffer_offset(&self) -> Result<u32> {
        Ok(self.device.mem_base_addr_align()? / u32::BITS)
    }

    /// Creates an image of 2 by 2 pixels.
    pub fn create_square_image(&self, pixels: [u32; 4]) -> Result<Image> {
        self.context.create_image(READ_WRITE, RGBA8, ImageShape::D2(2, 2), &pixels)
    }

    pub fn read_pixels(&self, image: &Image) -> Result<Vec<u32>> {
        let mut pixels = vec![u32::MAX; image.extent().iter().product()];
        self.queue.read_image(image, ORIGIN, image.extent(), 0, 0, &mut pixels, &[])?;
        Ok(pixels)
    }

    /// Creates a fixture for the same device, with a new context.
    pub fn create_sibling(&self) -> Result<Self> {
        Self::new(self.device.clone())
    }

    pub fn create_program(&self, source: &str) -> Result<Program> {
        self.context.create_program_with_source(&[source])
    }

    /// Compiles `source` to an object.
    pub fn compile_program(&self, source: &str) -> Result<Program> {
        let program = self.create_program(source)?;
        program.compile(&[], "", &[]).map(|()| program)
    }

    /// Builds `source` and returns its only kernel.
    pub fn build_kernel(&self, source: &str) -> Result<Kernel> {
        Ok(self.context.build_program(source, "")?.create_kernels()?.remove(0))
    }

    /// Asserts that the kernel `twice` of `program` doubles each element of a buffer.
    pub fn assert_doubles(&self, program: &Program) -> Result<()> {
        let buffer = self.create_sequence_buffer(4)?;
        // SAFETY: the kernel takes one buffer, and touches an element for each work-item.
        unsafe { self.queue.launch(&mut program.create_kernel("twice")?, &[&buffer], [4], &[]) }?;
        assert_eq!(self.read_buffer(&buffer)?, [0, 2, 4, 6]);
        Ok(())
    }
}

/// Asserts that the wrapper rejected a call with a message that contains `reason`.
#[track_caller]
pub fn assert_invalid_argument(result: Result<impl Debug>, reason: &str) {
    let error = result.unwrap_err();
    let is_expected =
        matches!(error.kind(), ErrorKind::InvalidArgument(message) if message.contains(reason));
    assert!(is_expected, "{error}");
}

/// Asserts that a call failed with the status `code`.
#[track_caller]
pub fn assert_status(result: Result<impl Debug>, code: i32) {
    let error = result.unwrap_err();
    assert_eq!(error.code(), Some(code), "{error}");
}
