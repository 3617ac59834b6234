//! One call to the driver: the checks before it, and its results after it.

use std::fmt;
use std::ptr::{self, NonNull, null_mut};

use super::constants::*;
use super::extension::{FindFn, Support};
use super::{Dispatch, Extension, Object, Owner, Quirks};
use crate::{Error, ErrorKind, Result};

/// A call to one command. Its errors carry the command's name.
#[derive(Clone, Copy)]
pub struct Call {
    command: &'static str,
    owner: Owner,
    /// For an extension's command: the extension that its objects must support.
    support: Option<Support>,
}

impl Call {
    /// A call on objects of `owner`.
    #[inline(always)]
    pub fn new(command: &'static str, owner: Owner) -> Self {
        Self { command, owner, support: None }
    }

    /// Makes it a call on an object of `extension`, which the other objects must support too.
    #[inline(always)]
    pub fn with_extension(self, extension: &'static Extension) -> Self {
        self.with_support(Support {
            extension,
            known: self.dispatch(),
            find: Extension::find_any_revision,
        })
    }

    #[inline(always)]
    pub(super) fn with_support(self, support: Support) -> Self {
        Self { support: Some(support), ..self }
    }

    #[inline(always)]
    pub(crate) fn command(self) -> &'static str {
        self.command
    }

    /// The platform and the context of the call's objects.
    #[inline(always)]
    pub fn owner(self) -> Owner {
        self.owner
    }

    /// The functions of the call's platform.
    #[inline(always)]
    pub fn dispatch(self) -> &'static Dispatch {
        self.owner.dispatch
    }

    /// Whether the platform has any of `quirks`.
    #[inline(always)]
    pub fn has_quirk(self, quirks: Quirks) -> bool {
        self.dispatch().has_quirk(quirks)
    }

    /// An error of this call.
    #[inline(always)]
    pub fn make_error(self, kind: ErrorKind) -> Error {
        Error::new(self.command, kind)
    }

    #[inline(always)]
    pub(crate) fn make_status_error(self, status: i32) -> Error {
        Error::from_status(self.command, self.support.map(|support| support.extension), status)
    }

    /// Fails with [`ErrorKind::InvalidArgument`] unless `is_valid`.
    #[inline(always)]
    pub fn ensure(self, is_valid: bool, reason: &'static str) -> Result<()> {
        if is_valid { Ok(()) } else { Err(self.make_error(ErrorKind::InvalidArgument(reason))) }
    }

    /// Fails with the `status` that the specification requires for a violated precondition.
    #[inline(always)]
    pub(crate) fn reject<T>(self, status: i32, detail: fmt::Arguments<'_>) -> Result<T> {
        Err(Error::with_detail(self.command, ErrorKind::Status(status), detail))
    }

    /// Returns `function`, or fails if the platform does not have it.
    #[inline(always)]
    pub fn require_function<F>(self, function: Option<F>) -> Result<F> {
        match function {
            Some(function) => Ok(function),
            None => Err(Error::from_missing_command(self.command, self.dispatch())),
        }
    }

    /// The raw handle of an argument, which must belong to the call's platform and context.
    #[inline(always)]
    pub fn get_handle<O: Object>(self, object: &O) -> Result<*mut O::Raw> {
        self.check_owner(object.owner())?;
        Ok(object.handle().as_ptr())
    }

    /// [`Self::get_handle`] for an argument that may be absent.
    #[inline(always)]
    pub fn get_optional_handle<O: Object>(self, object: Option<&O>) -> Result<*mut O::Raw> {
        object.map_or(Ok(null_mut()), |object| self.get_handle(object))
    }

    /// Checks the platform, the extension and the context of an argument.
    #[inline(always)]
    pub(crate) fn check_owner(self, other: Owner) -> Result<()> {
        let known = self.support.map_or(self.dispatch(), |support| support.known);
        if ptr::eq(other.dispatch, known) && other.context == self.owner.context {
            return Ok(());
        }
        let extension = self.support.map(|support| (support.extension, support.find));
        check_other_owner(self.command, self.owner, other, extension, known)
    }

    /// Converts a status code to a result.
    #[inline(always)]
    pub fn check_status(self, status: i32) -> Result<()> {
        if status == 0 { Ok(()) } else { Err(self.make_status_error(status)) }
    }

    /// Fails if `pointer`, the result of an allocation, is null.
    #[inline(always)]
    pub fn check_non_null<T>(self, pointer: *mut T) -> Result<()> {
        if pointer.is_null() { Err(self.make_error(ErrorKind::NoObject)) } else { Ok(()) }
    }

    /// Takes over the reference to an object that the call created.
    ///
    /// # Safety
    ///
    /// `raw` must be null, or an object of the call's platform and context whose reference the
    /// caller owns.
    #[inline(always)]
    pub unsafe fn adopt<O: Object>(self, raw: *mut O::Raw) -> Result<O> {
        match NonNull::new(raw) {
            // SAFETY: the caller hands over the reference.
            Some(raw) => unsafe { O::adopt(raw, self) },
            None => Err(self.make_error(ErrorKind::NoObject)),
        }
    }

    /// Takes over the references to objects that the call created.
    ///
    /// # Safety
    ///
    /// Each element of `raw` must meet the requirements of [`Self::adopt`].
    #[inline]
    pub unsafe fn adopt_all<O: Object>(self, raw: Vec<*mut O::Raw>) -> Result<Vec<O>> {
        // SAFETY: the caller hands over each reference. All are adopted before an error is returned.
        let adopted: Vec<_> = raw.into_iter().map(|raw| unsafe { self.adopt(raw) }).collect();
        adopted.into_iter().collect()
    }

    /// Adds a reference to each object that the call listed.
    ///
    /// # Safety
    ///
    /// Each element of `raw` must meet the requirements of [`retain_raw`](super::retain_raw).
    #[inline]
    pub unsafe fn retain_all<O: Object>(self, raw: Vec<*mut O::Raw>) -> Result<Vec<O>> {
        let mut objects = Vec::with_capacity(raw.len());
        for raw in raw {
            // SAFETY: the caller guarantees that the object is alive.
            objects.push(unsafe { super::retain_raw(self, raw) }?);
        }
        Ok(objects)
    }

    /// Counts the items of a list, then fetches them. `empty_status` means that there are none.
    ///
    /// # Safety
    ///
    /// The all-zero bit pattern must be a valid `T`. `fetch` must write only valid values, and no
    /// more of them than its first argument.
    #[inline]
    pub unsafe fn fetch_list<T>(
        self,
        empty_status: Option<i32>,
        fetch: impl Fn(u32, *mut T, *mut u32) -> i32,
    ) -> Result<Vec<T>> {
        // SAFETY: the requirements are the same.
        match unsafe { enumerate(fetch) } {
            Err(status) if Some(status) == empty_status => Ok(Vec::new()),
            items => items.map_err(|status| self.make_status_error(status)),
        }
    }

    /// Allocates `len` zeroed outputs.
    ///
    /// # Safety
    ///
    /// The all-zero bit pattern must be a valid `T`.
    #[inline]
    pub unsafe fn allocate_zeroed<T>(self, len: usize) -> Result<Vec<T>> {
        // SAFETY: the requirements are the same.
        unsafe { allocate_zeroed(len) }.map_err(|status| self.make_status_error(status))
    }
}

/// The slow path of [`Call::check_owner`]. A `Call` as a parameter would be stored on the fast path.
#[cold]
#[inline(never)]
fn check_other_owner(
    command: &'static str,
    owner: Owner,
    other: Owner,
    extension: Option<(&'static Extension, FindFn)>,
    known: &'static Dispatch,
) -> Result<()> {
    let call = Call::new(command, owner);
    if other.dispatch.platform() != known.platform()
        || owner.dispatch.platform() != known.platform()
    {
        return Err(call.make_error(ErrorKind::OtherPlatform));
    }
    if let Some((extension, find)) = extension
        && !other.dispatch.has_extensions_of(known)
    {
        find(extension, other.dispatch).map_err(|kind| call.make_error(kind))?;
    }
    let (status, detail) = match (owner.context, other.context) {
        (0, _) => return Ok(()),
        (_, 0) if owner.dispatch.shares_device_with(other.dispatch) => return Ok(()),
        (_, 0) => (CL_INVALID_DEVICE, "the device is not in the context"),
        (expected, actual) if expected == actual => return Ok(()),
        _ => (CL_INVALID_CONTEXT, "an argument belongs to another context"),
    };
    call.reject(status, format_args!("{detail}"))
}

/// Allocates `len` zeroed values. A driver may write fewer than it reports, so none is uninitialized.
///
/// # Safety
///
/// The all-zero bit pattern must be a valid `T`.
#[inline]
pub(crate) unsafe fn allocate_zeroed<T>(len: usize) -> Result<Vec<T>, i32> {
    let layout = std::alloc::Layout::array::<T>(len).map_err(|_| CL_OUT_OF_HOST_MEMORY)?;
    if layout.size() == 0 {
        return Ok(Vec::new());
    }
    // SAFETY: the layout is not empty.
    let items =
        NonNull::new(unsafe { std::alloc::alloc_zeroed(layout) }).ok_or(CL_OUT_OF_HOST_MEMORY)?;
    // SAFETY: the global allocator returned exactly `len` zeroed items, which are valid values.
    Ok(unsafe { Vec::from_raw_parts(items.as_ptr().cast(), len, len) })
}

/// [`Call::fetch_list`] for callers that have no [`Dispatch`] yet.
///
/// # Safety
///
/// `T` and `fetch` must meet the requirements of [`Call::fetch_list`].
#[inline]
pub(crate) unsafe fn enumerate<T>(
    fetch: impl Fn(u32, *mut T, *mut u32) -> i32,
) -> Result<Vec<T>, i32> {
    let check_status = |status| if status == 0 { Ok(()) } else { Err(status) };
    let mut len = 0;
    check_status(fetch(0, null_mut(), &mut len))?;
    // SAFETY: the caller guarantees that zero is a valid value.
    let mut items = unsafe { allocate_zeroed(len as usize) }?;
    if len > 0 {
        check_status(fetch(len, items.as_mut_ptr(), &mut len))?;
    }
    items.truncate(len as usize);
    Ok(items)
}
