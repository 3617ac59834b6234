//! Handles and their reference counts.

use std::ffi::c_void;
use std::marker::PhantomData;
use std::ptr::NonNull;
use std::sync::atomic::Ordering;
use std::{fmt, hash};

use super::parents::{Parents, retain_parents};
use super::{Call, Dispatch, Global, Quirks, lock_mutex};
use crate::{ErrorKind, Result, sys};

/// The platform and the context that an object belongs to.
#[derive(Clone, Copy)]
pub struct Owner {
    pub(super) dispatch: &'static Dispatch,
    /// The address of the context; 0 for a platform or a device.
    pub(super) context: usize,
}

impl Owner {
    /// The owner of objects that belong to no context.
    #[inline(always)]
    pub fn new(dispatch: &'static Dispatch) -> Self {
        Self { dispatch, context: 0 }
    }

    /// The owner of a platform that `call` returned.
    ///
    /// # Safety
    ///
    /// `platform` must come from the library of `call`.
    #[inline]
    pub unsafe fn for_platform(call: Call, platform: sys::cl_platform_id) -> Self {
        // SAFETY: the requirements are the same.
        Self::new(unsafe { call.dispatch().for_platform(platform) })
    }

    /// The owner of a device that `call` returned.
    ///
    /// # Safety
    ///
    /// `device` must be a live device of the platform of `call`.
    #[inline]
    pub unsafe fn for_device(call: Call, device: sys::cl_device_id) -> Self {
        // SAFETY: the requirements are the same.
        Self::new(unsafe { call.dispatch().for_device(device) })
    }

    /// The owner of a context that `call` returned, and of that context's objects.
    ///
    /// # Safety
    ///
    /// `context` must be a live context of the platform of `call`.
    #[inline]
    pub unsafe fn for_context(call: Call, context: sys::cl_context) -> Self {
        // SAFETY: the requirements are the same.
        let dispatch = unsafe { call.dispatch().for_context(context) };
        Self { dispatch, context: context.expose_provenance() }
    }

    /// The platform's functions.
    #[inline(always)]
    pub fn dispatch(self) -> &'static Dispatch {
        self.dispatch
    }
}

/// A raw handle with its [`Owner`]. It does not release the handle itself. The state `S` is dropped
/// after the handle is released. `M` only marks the type that contains it.
#[repr(C)]
pub struct Handle<R, S = (), M = ()> {
    raw: NonNull<R>,
    owner: Owner,
    pub(crate) state: S,
    marker: PhantomData<fn() -> M>,
}

// SAFETY: OpenCL objects belong to no thread. The commands that are not thread-safe take
// `&mut self` on a type that is not `Clone`, or lock the object.
unsafe impl<R, S: Send, M> Send for Handle<R, S, M> {}
// SAFETY: as for `Send`.
unsafe impl<R, S: Sync, M> Sync for Handle<R, S, M> {}

impl<R, S: Default, M> Handle<R, S, M> {
    /// Pairs a handle with its owner. The state is empty until [`Self::set_state`].
    #[inline(always)]
    pub fn new(raw: NonNull<R>, owner: Owner) -> Self {
        Self { raw, owner, state: S::default(), marker: PhantomData }
    }

    /// Stores the state of a newly adopted object.
    #[inline(always)]
    pub fn set_state(&mut self, state: S) {
        self.state = state;
    }

    /// The raw handle.
    #[inline(always)]
    pub fn raw(&self) -> NonNull<R> {
        self.raw
    }

    /// The platform and the context of the handle.
    #[inline(always)]
    pub fn owner(&self) -> Owner {
        self.owner
    }
}

impl<R, S, M> fmt::Debug for Handle<R, S, M> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.raw.fmt(f)
    }
}

impl<R, S, M> PartialEq for Handle<R, S, M> {
    fn eq(&self, other: &Self) -> bool {
        self.raw == other.raw
    }
}

impl<R, S, M> Eq for Handle<R, S, M> {}

impl<R, S, M> hash::Hash for Handle<R, S, M> {
    fn hash<H: hash::Hasher>(&self, state: &mut H) {
        self.raw.hash(state);
    }
}

/// A retain or release function.
pub type RefCountFn<R> = Option<unsafe extern "system" fn(*mut R) -> i32>;

/// A value that holds one reference to an OpenCL object.
///
/// # Safety
///
/// [`Self::handle`] must be a live object of [`Self::owner`] for as long as the value lives.
/// [`Self::get_ref_count_functions`] must return the functions of the handle's type.
pub unsafe trait Object: Sized {
    /// The type that the raw handle points to.
    type Raw;

    /// The name of the retain command, for errors.
    const RETAIN: &'static str;

    /// Whether the object is an event.
    const IS_EVENT: bool = false;

    /// The raw handle.
    fn handle(&self) -> NonNull<Self::Raw>;

    /// The platform and the context of the object.
    fn owner(&self) -> Owner;

    /// The functions of the object's platform.
    #[inline(always)]
    fn dispatch(&self) -> &'static Dispatch {
        self.owner().dispatch
    }

    /// The retain and release functions. An object that has neither is never freed.
    fn get_ref_count_functions(dispatch: &'static Dispatch) -> [RefCountFn<Self::Raw>; 2];

    /// Takes over one reference, which is released if the object turns out not to be a `Self`.
    ///
    /// # Safety
    ///
    /// `raw` must be a live object of the platform and context of `call`, and the caller must own
    /// the reference.
    unsafe fn adopt(raw: NonNull<Self::Raw>, call: Call) -> Result<Self>;
}

/// Objects that have one more Rust handle than references, because a retain failed in `clone`,
/// which cannot return an error. The next of their handles to be dropped releases nothing.
static FAILED_RETAINS: Global<Vec<usize>> = Global::new(Vec::new());

/// Adds a reference for a clone of `object`, whose handle is `handle`.
#[inline]
pub fn share<O: Object, S: Clone, M>(
    object: &O,
    handle: &Handle<O::Raw, S, M>,
) -> Handle<O::Raw, S, M> {
    retain_or_record(object);
    retain_parents(object);
    Handle { state: handle.state.clone(), ..*handle }
}

#[inline]
fn retain_or_record<O: Object>(object: &O) {
    if retain(object).is_err() {
        record_failed_retain(object.handle().addr().get(), object.dispatch());
    }
}

/// Adds a reference to `object`, which the caller must release.
#[inline]
pub fn retain<O: Object>(object: &O) -> Result<()> {
    // SAFETY: `object` keeps the handle alive.
    unsafe { call_retain::<O>(object.owner(), object.handle().as_ptr()) }
}

/// # Safety
///
/// `raw` must be a live object of `owner`.
#[inline]
unsafe fn call_retain<O: Object>(owner: Owner, raw: *mut O::Raw) -> Result<()> {
    let call = Call::new(O::RETAIN, owner);
    match O::get_ref_count_functions(owner.dispatch) {
        [None, None] => Ok(()),
        [retain, _] => {
            let (retain, _lock) = (call.require_function(retain)?, call.serialize());
            // SAFETY: the caller guarantees that the object is alive.
            call.check_status(unsafe { retain(raw) })
        }
    }
}

/// Releases the reference of `object`. A failure is ignored, because no caller could handle it.
///
/// # Safety
///
/// `object` must not be used again.
#[inline(always)]
pub unsafe fn release<O: Object>(object: &O) {
    let (raw, owner) = (object.handle().as_ptr(), object.owner());
    let [_, release] = O::get_ref_count_functions(owner.dispatch);
    // A failed retain is recorded before its clone exists, so the clone's thread sees the flag.
    if owner.dispatch.has_slow_release[usize::from(O::IS_EVENT)].load(Ordering::Relaxed) {
        // SAFETY: pointers to sized types have one ABI, and the caller gives up the reference.
        unsafe {
            let release = std::mem::transmute::<RefCountFn<O::Raw>, RefCountFn<c_void>>(release);
            release_slow(release, raw.cast(), owner, O::IS_EVENT);
        }
    } else if let Some(release) = release {
        // SAFETY: the caller gives up the reference.
        unsafe { release(raw) };
    }
}

/// Passes the reference of `object` to the caller, without a retain.
#[inline]
pub fn detach_handle<O: Object>(object: O) -> *mut O::Raw {
    let object = std::mem::ManuallyDrop::new(object);
    let (raw, owner) = (object.handle().as_ptr(), object.owner());
    if owner.dispatch.has_slow_release[usize::from(O::IS_EVENT)].load(Ordering::Relaxed) {
        // SAFETY: the object is alive, and without a function only its parents are released.
        unsafe { release_slow(None, raw.cast(), owner, O::IS_EVENT) };
    }
    raw
}

/// # Safety
///
/// `release` must be the release function of `raw`, whose reference the caller gives up.
#[cold]
unsafe fn release_slow(
    release: RefCountFn<c_void>,
    raw: *mut c_void,
    owner: Owner,
    is_event: bool,
) {
    let _lock = owner.dispatch.lock_if(Quirks::NOT_THREAD_SAFE);
    // SAFETY: the object is alive until the caller's reference is released. Its parents were
    // retained when its Rust handle was created.
    unsafe {
        let parents = Parents::find(raw, owner, is_event);
        if !take_failed_retain(raw.addr())
            && let Some(release) = release
        {
            release(raw);
        }
        parents.change_ref_counts(false);
    }
}

#[cold]
fn record_failed_retain(address: usize, dispatch: &Dispatch) {
    lock_mutex(&FAILED_RETAINS).push(address);
    for flag in &dispatch.has_slow_release {
        flag.store(true, Ordering::Relaxed);
    }
}

#[inline]
fn take_failed_retain(address: usize) -> bool {
    let mut failed_retains = lock_mutex(&FAILED_RETAINS);
    let index = failed_retains.iter().position(|&other| other == address);
    index.map(|index| failed_retains.swap_remove(index)).is_some()
}

/// Adds a reference to an object that `call` returned, and adopts that reference.
///
/// # Safety
///
/// `raw` must be null, or a live object of the platform and context of `call` that may be shared.
#[inline]
pub unsafe fn retain_raw<O: Object>(call: Call, raw: *mut O::Raw) -> Result<O> {
    if raw.is_null() {
        return Err(call.make_error(ErrorKind::NoObject));
    }
    let is_counted = !matches!(O::get_ref_count_functions(call.dispatch()), [None, None]);
    // SAFETY: the caller guarantees that the object is alive. The adopted reference is the new
    // one, or the object is not counted.
    let object: O = unsafe {
        call_retain::<O>(call.owner(), raw)?;
        call.adopt(raw)?
    };
    // The object's own table may count it: a device can have an extension that its context lacks.
    if !is_counted {
        retain_or_record(&object);
    }
    Ok(object)
}

/// Defines the methods that convert an [`Object`] to and from its raw handle.
#[doc(hidden)]
#[macro_export]
macro_rules! raw_methods {
    (@common $raw:ty) => {
        /// The raw handle, which stays valid for as long as `self` lives.
        #[inline]
        pub fn as_raw(&self) -> $raw {
            $crate::runtime::Object::handle(self).as_ptr()
        }

        /// Takes over one reference to a raw handle. `parent` is the object's context. For a
        /// platform, device or context, `parent` is any object of the same platform.
        ///
        /// # Safety
        ///
        /// `raw` must be null, or a live object of the OpenCL library, platform and context of
        /// `parent`, and the caller must own the reference. The memory of `raw`, and of its parent
        /// buffer, must be initialized and stay valid. A sub-device that `raw` uses must outlive it.
        /// If this type is not `Clone`, nothing else may use `raw` while the result lives.
        #[inline]
        pub unsafe fn from_raw(
            parent: &impl $crate::runtime::Object,
            raw: $raw,
        ) -> $crate::Result<Self> {
            // SAFETY: the caller hands over the reference.
            unsafe {
                $crate::runtime::Call::new("from_raw", $crate::runtime::Object::owner(parent))
                    .adopt(raw)
            }
        }
    };
    (@release_only $raw:ty) => {
        $crate::raw_methods!(@common $raw);

        /// The raw handle, which the caller must release.
        #[inline]
        #[must_use = "the object leaks unless it is released"]
        pub fn into_raw(self) -> $raw {
            $crate::runtime::detach_handle(self)
        }
    };
    ($raw:ty) => {
        $crate::raw_methods!(@common $raw);

        /// The raw handle, with one reference that the caller owns.
        ///
        /// # Errors
        ///
        /// If the driver fails to retain the object.
        #[inline]
        #[must_use = "the reference leaks unless it is released"]
        pub fn into_raw(self) -> $crate::Result<$raw> {
            $crate::runtime::retain(&self)?;
            Ok(self.as_raw())
        }

        /// Adds a reference to a raw handle, and owns that reference.
        ///
        /// # Safety
        ///
        /// `parent` and `raw` must meet the requirements of [`Self::from_raw`], except that the
        /// caller keeps its reference.
        #[inline]
        pub unsafe fn from_raw_retained(
            parent: &impl $crate::runtime::Object,
            raw: $raw,
        ) -> $crate::Result<Self> {
            let call = $crate::runtime::Call::new(
                "from_raw_retained",
                $crate::runtime::Object::owner(parent),
            );
            // SAFETY: the caller guarantees that the object is alive.
            unsafe { $crate::runtime::retain_raw(call, raw) }
        }
    };
}
