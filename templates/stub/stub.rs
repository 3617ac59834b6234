//! The state of one instance of the driver.

use std::any::Any;
use std::cell::Cell;
use std::collections::BTreeMap;
use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, MutexGuard};

use crate::command::Command;
use crate::linkage::find_entry_point;
use crate::lookup::find_command;
use crate::memory::Allocation;
use crate::object::{Object, ObjectCounter};
use crate::platform::Platform;
use crate::schedule::Schedule;
use crate::script::Script;
use crate::support::lock_mutex;

/// One instance of the driver, with its own platforms, objects and faults. It is never freed.
///
/// A call is routed to the instance of its handles. A call without a handle, such as
/// `clGetPlatformIDs`, is routed to the instance that the calling thread last created or
/// [entered](Self::enter), or else to [`vendor::stub`](crate::vendor::stub).
pub struct Stub {
    /// A `Box<dyn Driver>`. The type is erased because that trait's defaults depend on `Stub`.
    pub(crate) driver: Box<dyn Any + Send + Sync>,
    pub(crate) descriptions: Vec<Platform>,
    pub(crate) schedule: Schedule,
    /// Shared virtual memory, by address.
    pub(crate) allocations: Mutex<BTreeMap<usize, Allocation>>,
    pub(crate) counter: &'static ObjectCounter,
    script: Mutex<Script>,
    roots: Vec<RootObjects>,
}

struct RootObjects {
    platform: Arc<Object>,
    devices: Vec<Arc<Object>>,
}

// All mutable state is behind locks whose poisoning is ignored.
impl std::panic::RefUnwindSafe for Stub {}

/// Every instance, by [`ObjectCounter::stub_index`]. Leak checkers see them as reachable.
static INSTANCES: Mutex<Vec<&Stub>> = Mutex::new(Vec::new());

thread_local!(static CURRENT: Cell<Option<&'static Stub>> = const { Cell::new(None) });

impl Stub {
    /// Creates an instance with its platforms and root devices, and adds it to [`INSTANCES`].
    pub(crate) fn register(
        driver: Box<dyn Any + Send + Sync>,
        descriptions: Vec<Platform>,
    ) -> &'static Self {
        let mut instances = lock_mutex(&INSTANCES);
        let counter = ObjectCounter { stub_index: instances.len(), counts: Mutex::default() };
        let counter: &ObjectCounter = Box::leak(Box::new(counter));
        let create_roots = |(index, description): (usize, &Platform)| {
            let platform = Arc::new(Object::new(counter, index, "cl_platform_id", Vec::new()));
            let create_device =
                |_| Object::new(counter, index, "cl_device_id", vec![platform.clone()]).into();
            RootObjects { devices: (0..description.devices).map(create_device).collect(), platform }
        };
        let roots = descriptions.iter().enumerate().map(create_roots).collect();
        lock_mutex(&counter.counts).clear();
        let stub = Box::leak(Box::new(Self {
            driver,
            descriptions,
            schedule: Schedule::default(),
            allocations: Mutex::default(),
            counter,
            script: Mutex::default(),
            roots,
        }));
        instances.push(stub);
        stub
    }

    /// Routes the calling thread's calls without a handle to this instance.
    pub fn enter(&'static self) -> &'static Self {
        CURRENT.set(Some(self));
        self
    }

    pub(crate) fn get_current() -> &'static Self {
        CURRENT.get().unwrap_or_else(Self::get_default)
    }

    pub(crate) fn get_owner(object: &Object) -> &'static Self {
        lock_mutex(&INSTANCES)[object.counter.stub_index]
    }

    pub(crate) fn lock_script(&self) -> MutexGuard<'_, Script> {
        lock_mutex(&self.script)
    }

    /// Returns the address that a library would export under `name`, or null.
    pub fn symbol(&self, name: &CStr) -> *mut c_void {
        let command = self.find_visible_command(&name.to_string_lossy());
        let command = command.filter(|command| command.exported);
        command.and_then(|command| find_entry_point(command.name, 0)).unwrap_or(0) as _
    }

    /// Returns the address of an extension command on a platform, or 0.
    pub(crate) fn get_extension_address(&self, platform: usize, name: &str) -> usize {
        let command = match self.find_visible_command(name) {
            None if name == "clIcdGetPlatformIDsKHR" => {
                self.find_visible_command("clGetPlatformIDs")
            }
            command => command.filter(|command| command.since.is_none()),
        };
        command.and_then(|command| find_entry_point(command.name, platform)).unwrap_or(0)
    }

    fn find_visible_command(&self, name: &str) -> Option<&'static Command> {
        find_command(name).filter(|command| !self.lock_script().hidden.contains(command.name))
    }

    pub(crate) fn get_root_devices(&self, platform: usize) -> &[Arc<Object>] {
        self.roots.get(platform).map_or(&[], |roots| &roots.devices)
    }

    /// Returns the platform handles.
    pub fn platforms<T>(&self) -> Vec<*mut T> {
        self.roots.iter().map(|roots| roots.platform.handle()).collect()
    }

    /// Returns the device handles of the platform with index `platform`.
    pub fn devices<T>(&self, platform: usize) -> Vec<*mut T> {
        self.get_root_devices(platform).iter().map(|device| device.handle()).collect()
    }

    /// Returns the number of live objects of each C type, excluding platforms and root devices.
    ///
    /// Shared virtual memory allocations count as `void*`. Releases without a matching reference
    /// count as `surplus release`. The map is empty if retains and releases balance.
    pub fn live(&self) -> BTreeMap<&'static str, usize> {
        let mut counts = lock_mutex(&self.counter.counts).clone();
        counts.insert("void*", lock_mutex(&self.allocations).len());
        counts.retain(|_, count| *count > 0);
        counts
    }
}
