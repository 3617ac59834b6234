//! The function table that every object refers to.

use std::any::Any;
use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use super::constants::*;
use super::extension_set::{ExtensionSet, RevisionSpan};
use super::parents::get_parent_quirk;
use super::query::{decode_string, fetch_array};
use super::{Global, Quirks, enumerate, lock_mutex, quirk_table};
use crate::sys::{self, CoreTable, Library, Table};
use crate::{Text, Version};

/// One platform's functions and quirks, with the extensions and devices of some of its objects.
///
/// Values are interned and never freed. The objects of one context share one, so comparing two
/// addresses usually shows that an argument is of the right platform and supports an extension.
pub struct Dispatch {
    core: CoreTable,
    quirks: Quirks,
    /// For other objects, and for events: whether a quirk or a failed retain affects a release.
    pub(super) has_slow_release: [AtomicBool; 2],
    library: &'static Library,
    platform: usize,
    version: Version,
    /// For a device or a context, these include the platform's.
    extensions: ExtensionSet,
    /// Equal for the values of one platform that have the same extensions.
    extension_set_id: usize,
    /// A bit for each root device of the platform that the objects may use.
    device_mask: u64,
    /// The value for the platform itself, unless this is that value.
    parent: Option<&'static Self>,
    /// For the platform: the addresses of its root devices, and their values.
    root_devices: OnceLock<Vec<usize>>,
    device_dispatches: OnceLock<Vec<&'static Self>>,
    tables: OnceLock<Box<CachedTable>>,
}

/// An append-only list, so that reading it takes no lock.
struct CachedTable {
    table: Box<dyn Any + Send + Sync>,
    next: OnceLock<Box<CachedTable>>,
}

type InfoFn<R> = unsafe extern "system" fn(*mut R, u32, usize, *mut c_void, *mut usize) -> i32;

/// The result of a query for an array; empty if the query fails.
///
/// # Safety
///
/// `object` must be alive, and `key` must be a query whose result is an array of `T`.
#[inline]
unsafe fn query_array<R, T: Copy>(info: Option<InfoFn<R>>, object: *mut R, key: u32) -> Vec<T> {
    let Some(info) = info else { return Vec::new() };
    // SAFETY: the caller guarantees the object and the type.
    unsafe { fetch_array(&|size, value, size_ret| info(object, key, size, value, size_ret)) }
        .unwrap_or_default()
}

/// `OnceLock::get_or_init` without its lock, because `init` may take the platform's.
#[inline]
fn get_or_race<T>(cell: &OnceLock<Vec<T>>, init: impl FnOnce() -> Vec<T>) -> &[T] {
    if cell.get().is_none() {
        let _ = cell.set(init());
    }
    cell.get().map_or(&[], Vec::as_slice)
}

impl Dispatch {
    /// The core functions of the platform's version, and those that an extension stands in for.
    #[inline]
    pub fn core(&self) -> &CoreTable {
        &self.core
    }

    /// The version of OpenCL that the platform implements.
    #[inline]
    pub fn version(&self) -> Version {
        self.version
    }

    /// The library that the platform came from.
    #[inline]
    pub fn library(&self) -> &'static Library {
        self.library
    }

    /// Whether the platform has any of `quirks`.
    #[inline(always)]
    pub fn has_quirk(&self, quirks: Quirks) -> bool {
        self.quirks.intersects(quirks)
    }

    #[inline]
    pub(crate) fn platform(&self) -> sys::cl_platform_id {
        std::ptr::with_exposed_provenance_mut(self.platform)
    }

    #[inline]
    pub(super) fn has_extensions_of(&self, other: &Self) -> bool {
        self.extension_set_id == other.extension_set_id
    }

    #[inline]
    pub(super) fn shares_device_with(&self, other: &Self) -> bool {
        self.device_mask & other.device_mask != 0
    }

    /// An extension's functions, which are looked up once. An address does not prove support.
    #[inline]
    pub fn get_table<T: Table>(&'static self) -> &'static T {
        let load = || {
            // SAFETY: the platform came from this library, and platforms are never freed.
            let table: T = unsafe { self.library.extension(self.platform()) };
            Box::new(CachedTable { table: Box::new(table), next: OnceLock::new() })
        };
        let mut cached = self.tables.get_or_init(load);
        loop {
            match cached.table.downcast_ref() {
                Some(table) => return table,
                None => cached = cached.next.get_or_init(load),
            }
        }
    }

    /// Whether the objects support an extension. A platform supports what it or any of its
    /// devices reports. A context supports what all of its devices report.
    #[inline]
    pub fn supports(&'static self, extension: &str) -> bool {
        self.extensions.get(extension).is_some() || self.find_providers(extension).next().is_some()
    }

    /// The values through which this one supports an extension, with the revision of each.
    #[inline]
    pub(crate) fn find_providers(
        &'static self,
        extension: &str,
    ) -> impl Iterator<Item = (&'static Self, RevisionSpan)> {
        let for_root = |&address: &usize| {
            // SAFETY: root devices are never freed.
            unsafe { self.for_device(std::ptr::with_exposed_provenance_mut(address)) }
        };
        let list_devices = || self.get_root_devices().iter().map(for_root).collect();
        let devices = match self.parent {
            None => get_or_race(&self.device_dispatches, list_devices),
            Some(_) => &[],
        };
        devices
            .iter()
            .copied()
            .chain([self])
            .filter_map(move |dispatch| Some((dispatch, dispatch.extensions.get(extension)?)))
    }

    #[inline]
    fn get_root_devices(&'static self) -> &'static [usize] {
        get_or_race(&self.parent.unwrap_or(self).root_devices, || {
            let Some(list) = self.core.clGetDeviceIDs else { return Vec::new() };
            let _lock = self.lock_platform();
            // SAFETY: the platform is valid, and `enumerate` passes the capacity of `items`.
            let devices = unsafe {
                enumerate(|capacity, items, len| {
                    list(self.platform(), sys::CL_DEVICE_TYPE_ALL, capacity, items, len)
                })
            };
            let mut addresses = Vec::new();
            for device in devices.unwrap_or_default() {
                addresses.extend((!device.is_null()).then_some(device.expose_provenance()));
            }
            addresses
        })
    }

    /// The bit of a root device, or `otherwise` for any other device.
    #[inline]
    fn get_device_mask(&'static self, device: sys::cl_device_id, otherwise: u64) -> u64 {
        let index = self.get_root_devices().iter().position(|&root| root == device.addr());
        index.map_or(otherwise, |index| 1 << (index % 64))
    }

    /// The value for a platform of `library`. This detects the platform's quirks.
    ///
    /// # Safety
    ///
    /// `platform` must come from `library`.
    #[inline]
    pub(crate) unsafe fn load(
        library: &'static Library,
        platform: sys::cl_platform_id,
    ) -> &'static Self {
        let info = library.core().clGetPlatformInfo;
        // SAFETY: the caller guarantees the platform, and each key is a query for a string.
        let (version, names, [name, version_text]) = unsafe {
            let query = |key| decode_string(query_array(info, platform, key));
            let identity = [query(CL_PLATFORM_NAME), query(CL_PLATFORM_VERSION)];
            (library.platform_version(platform), library.platform_extensions(platform), identity)
        };
        let mut dispatch = Self {
            core: library.core().limited_to(version),
            quirks: Quirks::detect(&name, &version_text),
            library,
            platform: platform.expose_provenance(),
            version: Version::new(version.0, version.1, 0),
            extensions: ExtensionSet::default(),
            has_slow_release: Default::default(),
            extension_set_id: 0,
            device_mask: u64::MAX,
            parent: None,
            root_devices: OnceLock::new(),
            device_dispatches: OnceLock::new(),
            tables: OnceLock::new(),
        };
        quirk_table::disable_commands(&mut dispatch.core, dispatch.quirks);
        // SAFETY: the caller guarantees the platform.
        dispatch.extensions = unsafe {
            dispatch.read_extensions(&names, info, platform, CL_PLATFORM_EXTENSIONS_WITH_VERSION)
        };
        dispatch.intern()
    }

    /// The value for a platform.
    ///
    /// # Safety
    ///
    /// `platform` must come from the library of `self`.
    #[inline]
    pub(super) unsafe fn for_platform(
        &'static self,
        platform: sys::cl_platform_id,
    ) -> &'static Self {
        if platform == self.platform() {
            return self.parent.unwrap_or(self);
        }
        // SAFETY: the requirements are the same.
        unsafe { Self::load(self.library, platform) }
    }

    /// The value for a device. A sub-device gets the root devices of `self`, which it came from.
    ///
    /// # Safety
    ///
    /// `device` must be a live device of the platform of `self`.
    #[inline]
    pub(super) unsafe fn for_device(&'static self, device: sys::cl_device_id) -> &'static Self {
        // SAFETY: the caller guarantees the device.
        let extensions = unsafe { self.read_device_extensions(device) };
        self.create_child(extensions, self.get_device_mask(device, self.device_mask))
    }

    /// The value for a context.
    ///
    /// # Safety
    ///
    /// `context` must be a live context of the platform of `self`.
    #[inline]
    pub(super) unsafe fn for_context(&'static self, context: sys::cl_context) -> &'static Self {
        // SAFETY: the caller guarantees the context, and the key is a query for devices.
        let devices: Vec<sys::cl_device_id> =
            unsafe { query_array(self.core.clGetContextInfo, context, sys::CL_CONTEXT_DEVICES) };
        let (mut common, mut device_mask) = (None::<ExtensionSet>, 0);
        for device in devices {
            if !device.is_null() {
                // SAFETY: a context keeps its devices alive.
                let extensions = unsafe { self.read_device_extensions(device) };
                common = Some(match common {
                    Some(common) => common.intersect(&extensions),
                    None => extensions,
                });
                device_mask |= self.get_device_mask(device, u64::MAX);
            }
        }
        let device_mask = if common.is_some() { device_mask } else { u64::MAX };
        self.create_child(common.unwrap_or_default(), device_mask)
    }

    /// # Safety
    ///
    /// `device` must be a live device of the platform of `self`.
    #[inline]
    unsafe fn read_device_extensions(&self, device: sys::cl_device_id) -> ExtensionSet {
        // SAFETY: the caller guarantees the device.
        unsafe {
            let (names, info) = (self.library.device_extensions(device), self.core.clGetDeviceInfo);
            self.read_extensions(&names, info, device, CL_DEVICE_EXTENSIONS_WITH_VERSION)
        }
    }

    /// Pairs each of `names` with its revision, and drops those that a quirk disables.
    ///
    /// # Safety
    ///
    /// `object` must be alive, and `key` must be a query for an array of `cl_name_version`.
    #[inline]
    unsafe fn read_extensions<R>(
        &self,
        names: &str,
        info: Option<InfoFn<R>>,
        object: *mut R,
        key: u32,
    ) -> ExtensionSet {
        #[repr(C)]
        #[derive(Clone, Copy)]
        struct NameVersion(Version, Text<64>);

        let mut extensions = ExtensionSet::from_names(names);
        for (quirk, name) in quirk_table::DISABLED_EXTENSIONS {
            if self.has_quirk(*quirk) {
                extensions.remove(name);
            }
        }
        if self.version >= Version::new(3, 0, 0)
            || extensions.get("cl_khr_extended_versioning").is_some()
        {
            // SAFETY: the caller guarantees the object and the key.
            for NameVersion(revision, name) in &unsafe { query_array(info, object, key) } {
                extensions.set_revision(name.as_bytes(), *revision);
            }
        }
        extensions
    }

    /// The value for objects that support `extensions` and the platform's.
    #[inline]
    fn create_child(
        &'static self,
        mut extensions: ExtensionSet,
        device_mask: u64,
    ) -> &'static Self {
        let parent = self.parent.unwrap_or(self);
        extensions.add_all(&parent.extensions);
        Self {
            extensions,
            device_mask,
            parent: Some(parent),
            has_slow_release: Default::default(),
            root_devices: OnceLock::new(),
            device_dispatches: OnceLock::new(),
            tables: OnceLock::new(),
            ..*parent
        }
        .intern()
    }

    #[inline]
    fn intern(mut self) -> &'static Self {
        static DISPATCHES: Global<Vec<&'static Dispatch>> = Global::new(Vec::new());
        let mut dispatches = lock_mutex(&DISPATCHES);
        self.extension_set_id = dispatches.len();
        for &known in dispatches.iter() {
            if std::ptr::eq(known.library, self.library)
                && (known.platform, known.version) == (self.platform, self.version)
                && (known.quirks, known.parent.is_some()) == (self.quirks, self.parent.is_some())
                && known.extensions == self.extensions
            {
                if known.device_mask == self.device_mask {
                    return known;
                }
                self.extension_set_id = known.extension_set_id;
            }
        }
        let (library, platform, extensions) = (self.library, self.platform(), &self.extensions);
        let find_function = |extension: &str, name: &CStr| match extensions.get(extension) {
            // SAFETY: the platform came from this library.
            Some(_) => unsafe { library.find_extension_function(platform, name) },
            None => null_mut(),
        };
        // SAFETY: each address is null or the platform's function of that name.
        unsafe { quirk_table::add_promoted_commands(&mut self.core, &find_function) };
        let is_slow =
            |is_event| self.has_quirk(Quirks::NOT_THREAD_SAFE.union(get_parent_quirk(is_event)));
        self.has_slow_release = [is_slow(false).into(), is_slow(true).into()];
        let dispatch = Box::leak(Box::new(self));
        dispatches.push(dispatch);
        dispatch
    }
}
