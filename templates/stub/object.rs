//! The object that a handle points to.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use crate::call::Call;
use crate::memory::Memory;
use crate::support::lock_mutex;
use crate::value::Value;
use crate::{layout, linkage};

/// The number of live objects of one instance, by C type.
pub struct ObjectCounter {
    /// The index of the instance among all instances.
    pub stub_index: usize,
    pub counts: Mutex<BTreeMap<&'static str, usize>>,
}

impl ObjectCounter {
    fn add_count(&self, kind: &'static str, delta: isize) {
        let mut counts = lock_mutex(&self.counts);
        let count = counts.entry(kind).or_default();
        *count = count.saturating_add_signed(delta);
    }
}

/// The addresses of a callback function and of its last argument.
#[derive(Clone, Copy)]
pub struct Callback {
    pub function: usize,
    pub user_data: usize,
}

impl Callback {
    /// # Safety
    ///
    /// The parameters of `function` must be the handle of `object` and `user_data`.
    pub unsafe fn invoke_with(self, object: &Object) {
        type Function = unsafe extern "system" fn(*mut c_void, *mut c_void);
        // SAFETY: the caller guarantees the function's signature.
        unsafe {
            transmute::<*const (), Function>(self.function as _)(
                object.handle(),
                self.user_data as _,
            )
        }
    }
}

/// The execution status of an event. Any other object has the status `CL_COMPLETE`.
#[derive(Default)]
pub struct EventState {
    pub status: i32,
    /// Each callback, with the status that triggers it.
    pub callbacks: Vec<(i32, Callback)>,
}

/// An OpenCL object. It is freed once the program, its children and its commands release it.
#[repr(C)]
pub struct Object {
    /// The ICD loader requires the dispatch table at offset 0.
    dispatch: usize,
    pub(crate) counter: &'static ObjectCounter,
    pub(crate) platform: usize,
    /// The handle's C type.
    pub kind: &'static str,
    /// The call that created it; empty for a platform, a root device or a command's event.
    pub origin: Call,
    pub(crate) parents: Vec<Arc<Object>>,
    pub(crate) memory: Option<Memory>,
    pub(crate) event_state: Mutex<EventState>,
    references: AtomicU32,
    /// Objects without a reference count, which are freed with this one.
    owned_objects: Mutex<Vec<Arc<Object>>>,
    destructors: Mutex<Vec<Callback>>,
}

impl Object {
    pub(crate) fn new(
        counter: &'static ObjectCounter,
        platform: usize,
        kind: &'static str,
        parents: Vec<Arc<Self>>,
    ) -> Self {
        counter.add_count(kind, 1);
        Self {
            dispatch: linkage::get_dispatch_table(platform),
            counter,
            platform,
            kind,
            origin: Call::default(),
            parents,
            memory: None,
            event_state: Mutex::default(),
            references: AtomicU32::new(0),
            owned_objects: Mutex::default(),
            destructors: Mutex::default(),
        }
    }

    /// Returns the object of `handle`, or `None` if `handle` is null or another driver's.
    ///
    /// # Safety
    ///
    /// `handle` must be null, or a live object of some ICD.
    pub unsafe fn of<T>(handle: *mut T) -> Option<Arc<Self>> {
        // SAFETY: the caller guarantees `handle`.
        unsafe { Self::from_address(handle as usize) }
    }

    /// # Safety
    ///
    /// `handle` must be 0, or the address of a live object of some ICD.
    pub(crate) unsafe fn from_address(handle: usize) -> Option<Arc<Self>> {
        // SAFETY: every ICD object starts with a dispatch table. One that starts with this
        // driver's table is an `Object` inside an `Arc`.
        unsafe {
            if handle == 0 || !linkage::is_dispatch_table(layout::read_unaligned(handle)) {
                return None;
            }
            Arc::increment_strong_count(handle as *const Self);
            Some(Arc::from_raw(handle as *const Self))
        }
    }

    /// Returns its handle, as any handle type.
    pub fn handle<T>(&self) -> *mut T {
        std::ptr::from_ref(self).cast_mut().cast()
    }

    /// Returns the number of references that the program holds.
    pub fn references(&self) -> u32 {
        self.references.load(SeqCst)
    }

    pub(crate) fn get_status(&self) -> i32 {
        lock_mutex(&self.event_state).status
    }

    pub(crate) fn set_status(&self, status: i32) {
        lock_mutex(&self.event_state).status = status;
    }

    /// Adds a reference for the program, and returns the handle.
    pub(crate) fn retain_handle(self: Arc<Self>) -> usize {
        if self.is_root() {
            return Arc::as_ptr(&self) as usize;
        }
        self.references.fetch_add(1, SeqCst);
        Arc::into_raw(self) as usize
    }

    /// Removes one of the program's references, if it holds any.
    ///
    /// # Safety
    ///
    /// The program must not use that reference again.
    pub(crate) unsafe fn release_handle(self: Arc<Self>) {
        if self.references.try_update(SeqCst, SeqCst, |count| count.checked_sub(1)).is_ok() {
            // SAFETY: `retain_handle` leaked one strong count for each of the program's references.
            unsafe { Arc::decrement_strong_count(Arc::as_ptr(&self)) }
        } else if !self.is_root() {
            self.counter.add_count("surplus release", 1);
        }
    }

    /// Keeps `object` alive as long as `self`, and returns its handle.
    pub(crate) fn add_owned_object(&self, object: Self) -> usize {
        let object = Arc::new(object);
        lock_mutex(&self.owned_objects).push(object.clone());
        Arc::as_ptr(&object) as usize
    }

    /// Whether it is a platform or a root device, which have no reference count.
    pub(crate) fn is_root(&self) -> bool {
        matches!(self.kind, "cl_platform_id" | "cl_device_id") && self.origin.command.is_empty()
    }

    /// Returns the nearest ancestors of C type `kind`, such as a program's devices.
    pub fn ancestors(&self, kind: &str) -> Vec<Arc<Self>> {
        let direct = self.parents.iter().filter(|parent| parent.kind == kind).cloned().collect();
        let inherited = self.parents.iter().map(|parent| parent.ancestors(kind));
        std::iter::once(direct).chain(inherited).find(|list| !list.is_empty()).unwrap_or_default()
    }

    /// Returns the bytes of a buffer or an image.
    pub fn contents(&self) -> Option<*mut [u8]> {
        let memory = self.memory.as_ref()?;
        Some(std::ptr::slice_from_raw_parts_mut(memory.address as *mut u8, memory.size))
    }

    /// Passes `message` to the error callback of a context, if it has one.
    pub fn report(&self, message: &CStr) {
        type Notify = unsafe extern "system" fn(*const c_char, *const c_void, usize, *mut c_void);
        let get_word = |param| self.origin.get(param).map_or(0, Value::word);
        if self.kind == "cl_context" && get_word("pfn_notify") != 0 {
            // SAFETY: `Notify` is the type of `pfn_notify`, which is valid while the context lives.
            unsafe {
                let notify = transmute::<*const (), Notify>(get_word("pfn_notify") as _);
                notify(message.as_ptr(), std::ptr::null(), 0, get_word("user_data") as _);
            }
        }
    }

    pub(crate) fn add_destructor(&self, callback: Option<Callback>) {
        lock_mutex(&self.destructors).extend(callback);
    }
}

impl Drop for Object {
    fn drop(&mut self) {
        let destructors = std::mem::take(&mut *lock_mutex(&self.destructors));
        for destructor in destructors.into_iter().rev() {
            // SAFETY: the parameters of a destructor callback are the handle and `user_data`.
            unsafe { destructor.invoke_with(self) }
        }
        self.counter.add_count(self.kind, -1);
    }
}
