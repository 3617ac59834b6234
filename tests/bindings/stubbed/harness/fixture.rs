//! The test fixture: a stub driver with objects of each common type.

use std::sync::{Arc, Mutex};

use super::*;

pub const RGBA: ImageFormat = ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNORM_INT8);

/// The number of elements in each buffer of the fixture, and of pixels in each image.
pub const ELEMENT_COUNT: usize = 4096;

pub struct Fixture {
    pub stub: &'static Stub,
    pub platform: Platform,
    pub devices: [Device; 2],
    pub context: Context,
    pub queue: Queue,
    pub program: Program,
    pub buffers: [Buffer<u32>; 2],
    /// Each is 16x16x16 pixels.
    pub images: [Image; 2],
    /// Both are complete.
    pub events: [Event; 2],
    retained_objects: Mutex<Vec<Box<dyn Send>>>,
    /// Declared last, so that it is dropped after the objects.
    _leak_check: Arc<LeakCheck>,
}

/// Fails the test on drop if any stub object is still live.
struct LeakCheck(&'static Stub);

impl Drop for LeakCheck {
    fn drop(&mut self) {
        let live_objects = self.0.live();
        assert!(
            live_objects.is_empty() || std::thread::panicking(),
            "leaked objects: {live_objects:?}"
        );
    }
}

impl Fixture {
    /// Creates a fixture on a platform with the latest version and every extension.
    pub fn new() -> Self {
        Self::with_platform(create_full_platform())
    }

    pub fn with_version(version: (u32, u32)) -> Self {
        Self::with_platform(opencl_stub::Platform { version, ..create_full_platform() })
    }

    pub fn with_platform(platform: opencl_stub::Platform) -> Self {
        // Listing every revision triples the test time. 0.0.0 and 1.0.0 are accepted if unreported.
        let revisions: Value = (platform.extensions.iter())
            .filter(|(_, revision)| !matches!(revision, [0 | 1, 0, 0]))
            .map(|&(name, [major, minor, patch])| {
                value_list![Version::new(major, minor, patch).raw(), name]
            })
            .collect();
        let stub = Stub::new(Defaults, [platform]);
        stub.answer("CL_PLATFORM_EXTENSIONS_WITH_VERSION", revisions.clone());
        stub.answer("CL_DEVICE_EXTENSIONS_WITH_VERSION", revisions);
        let [fixture] = Self::create_per_platform(stub);
        fixture
    }

    /// Creates one fixture for each platform of `stub`.
    pub fn create_per_platform<const N: usize>(stub: &'static Stub) -> [Self; N] {
        let (platforms, leak_check) = (list_platforms(stub), Arc::new(LeakCheck(stub)));
        let platforms: [Platform; N] = platforms.try_into().unwrap();
        platforms.map(|platform| Self::create_objects(platform, leak_check.clone()).unwrap())
    }

    fn create_objects(platform: Platform, leak_check: Arc<LeakCheck>) -> Result<Self> {
        let devices: [Device; 2] = platform.devices(DeviceType::ALL)?.try_into().unwrap();
        let context = Context::new(&devices.each_ref())?;
        let queue = context.create_queue(&devices[0], QueueFlags::empty())?;
        let program = context.build_program("", "")?;
        let create_buffer = || context.create_buffer_zeroed(MemUsage::READ_WRITE, ELEMENT_COUNT);
        let shape = ImageShape::D3(16, 16, 16);
        let create_image = || context.create_image_zeroed(MemUsage::READ_WRITE, RGBA, shape);
        let (buffers, images) =
            ([create_buffer()?, create_buffer()?], [create_image()?, create_image()?]);
        let create_event = || queue.copy_buffer(&buffers[0], &buffers[1], 0, 0, 1, &[]);
        let (events, stub, _leak_check) =
            ([create_event()?, create_event()?], leak_check.0, leak_check);
        let retained_objects = Mutex::default();
        Ok(Self {
            stub,
            platform,
            devices,
            context,
            queue,
            program,
            buffers,
            images,
            events,
            retained_objects,
            _leak_check,
        })
    }

    pub fn create_kernel(&self) -> Kernel {
        self.program.create_kernel("kernel").unwrap()
    }

    pub fn load_extension<T>(&self, load: fn(&Platform) -> Result<T>) -> T {
        load(&self.platform).unwrap()
    }

    /// Keeps `object` alive until the fixture is dropped.
    pub fn keep_alive(&self, object: impl Send + 'static) {
        self.retained_objects.lock().unwrap().push(Box::new(object));
    }

    /// Returns a buffer and an image as memory objects.
    pub fn get_mem_objects(&self) -> [&Mem; 2] {
        [&self.buffers[0], &self.images[0]]
    }

    /// Returns a wait list, and the expected `num_events_in_wait_list`, `event_wait_list` and
    /// `event` arguments.
    pub fn get_wait_list(&self) -> ([&Event; 2], impl ExpectedArguments) {
        (self.events.each_ref(), (2, self.events.each_ref(), NON_NULL))
    }

    /// Returns the names of the commands that `body` calls.
    pub fn record_commands<T>(&self, body: impl FnOnce() -> T) -> Vec<&'static str> {
        self.stub.record(body).1.iter().map(|call| call.command).collect()
    }
}

/// Describes a platform with the latest version, every extension and two devices.
pub fn create_full_platform() -> opencl_stub::Platform {
    opencl_stub::Platform { devices: 2, ..Default::default() }
}

pub fn list_platforms(stub: &'static Stub) -> Vec<Platform> {
    // SAFETY: the stub implements OpenCL.
    let library = unsafe { Library::from_lookup(|name| stub.symbol(name)) };
    register_intentional_leak(library);
    platforms_in(library).unwrap()
}

/// Keeps `allocation` reachable, so that valgrind reports only unintended leaks.
pub fn register_intentional_leak<T>(allocation: *const T) {
    static ADDRESSES: Mutex<Vec<usize>> = Mutex::new(Vec::new());
    ADDRESSES.lock().unwrap().push(allocation.addr());
}
