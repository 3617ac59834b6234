//! Loading an extension, and checking that objects support it.

use super::extension_set::RevisionSpan;
use super::{Call, Dispatch, Object, Owner, Quirks};
use crate::sys::Table;
use crate::{Error, ErrorKind, Platform, Result, Version};

/// The description of an extension that the runtime checks drivers against.
#[derive(Debug)]
pub struct Extension {
    /// The name that drivers report.
    pub name: &'static str,
    /// Other reported names that also indicate support. Their revisions are ignored.
    pub aliases: &'static [&'static str],
    /// Whether drivers report no name, so that only function addresses indicate support.
    pub by_address: bool,
    /// The revisions that have the signatures that the wrappers use.
    pub revisions: Revisions,
    /// Additional requirements of single commands and query keys, by C name.
    pub item_revisions: &'static [(&'static str, Revisions)],
    /// The compatible revisions of the extensions that this one depends on, by name.
    pub dependencies: &'static [(&'static str, Revisions)],
    /// Its error codes and their names.
    pub errors: &'static [(i32, &'static str)],
}

/// The revisions of an extension that the bindings are compatible with, as `[major, minor, patch]`.
#[derive(Clone, Copy, Debug)]
pub struct Revisions {
    /// The revision that the bindings were generated from, if the registry has one.
    pub target: Option<[u32; 3]>,
    /// Inclusive ranges.
    pub ranges: &'static [([u32; 3], [u32; 3])],
    /// Whether a driver that reports no revision is accepted.
    pub accepts_unknown: bool,
}

impl Revisions {
    /// Every revision.
    pub const ANY: Self =
        Self { target: None, ranges: &[([0; 3], [u32::MAX; 3])], accepts_unknown: true };

    /// Checks the revisions that a driver reports for `extension`.
    #[inline]
    fn check(&self, extension: &'static str, span: RevisionSpan) -> Result<(), ErrorKind> {
        let is_rejected = |revision: &Version| {
            let revision = [revision.major(), revision.minor(), revision.patch()];
            !self.ranges.iter().any(|&(first, last)| (first..=last).contains(&revision))
        };
        let found = span.and_then(|bounds| bounds.into_iter().find(is_rejected));
        if found.is_none() && (span.is_some() || self.accepts_unknown) {
            return Ok(());
        }
        let required = self.target.map(|[major, minor, patch]| Version::new(major, minor, patch));
        Err(ErrorKind::Revision { extension, required, found })
    }
}

impl Extension {
    /// Checks that the objects of `dispatch` support the extension, for a call to `command`.
    #[inline]
    pub fn require(&self, dispatch: &'static Dispatch, command: &'static str) -> Result<()> {
        self.find(dispatch).map(drop).map_err(|kind| Error::new(command, kind))
    }

    /// Checks the revision of `dispatch` against the entry for `item` in [`Self::item_revisions`].
    #[inline]
    pub fn require_item(
        &self,
        dispatch: &'static Dispatch,
        command: &'static str,
        item: &str,
    ) -> Result<()> {
        let entry = self.item_revisions.iter().find(|(name, _)| *name == item);
        let revisions = entry.map_or(&Revisions::ANY, |(_, revisions)| revisions);
        let result = self.find_provider(dispatch, revisions, &[]);
        result.map(drop).map_err(|kind| Error::new(command, kind))
    }

    /// Returns the first value through which `dispatch` supports a compatible revision.
    #[inline]
    fn find(&self, dispatch: &'static Dispatch) -> Result<&'static Dispatch, ErrorKind> {
        self.find_provider(dispatch, &self.revisions, self.dependencies)
    }

    /// [`Self::find`] for any revision.
    #[inline]
    pub(super) fn find_any_revision(
        &self,
        dispatch: &'static Dispatch,
    ) -> Result<&'static Dispatch, ErrorKind> {
        self.find_provider(dispatch, &Revisions::ANY, &[])
    }

    #[inline]
    fn find_provider(
        &self,
        dispatch: &'static Dispatch,
        revisions: &Revisions,
        dependencies: &[(&'static str, Revisions)],
    ) -> Result<&'static Dispatch, ErrorKind> {
        let mut error = ErrorKind::Unsupported { extension: self.name };
        for &name in [self.name].iter().chain(self.aliases) {
            for (provider, span) in dispatch.find_providers(name) {
                let check_dependency = |(name, revisions): &(&'static str, Revisions)| {
                    // A provider's own entry comes after those of its devices.
                    let entry = provider.find_providers(name).last();
                    entry.map_or(Ok(()), |(_, span)| revisions.check(name, span))
                };
                let result = revisions.check(self.name, span.filter(|_| name == self.name));
                match result.and_then(|()| dependencies.iter().try_for_each(check_dependency)) {
                    Ok(()) => return Ok(provider),
                    Err(kind) => error = kind,
                }
            }
        }
        if self.by_address { Ok(dispatch) } else { Err(error) }
    }
}

/// [`Extension::find`] or a variant. As a pointer, it is compiled only for programs that use an extension.
pub(super) type FindFn = fn(&Extension, &'static Dispatch) -> Result<&'static Dispatch, ErrorKind>;

/// The extension that the objects of a call must support.
#[derive(Clone, Copy)]
pub(super) struct Support {
    pub extension: &'static Extension,
    /// A value that is known to support it. Others must be of its platform.
    pub known: &'static Dispatch,
    pub find: FindFn,
}

/// The function table of an extension on one platform.
#[derive(Clone, Copy)]
pub struct Loaded<T> {
    table: T,
    extension: &'static Extension,
    /// A value that is known to support the extension.
    dispatch: &'static Dispatch,
    /// The address of `dispatch`, or 0 if its platform's calls need a lock.
    lock_free_address: usize,
    find: FindFn,
}

impl<T: Table> Loaded<T> {
    /// Loads an extension that the platform or one of its devices supports at a compatible
    /// revision. `is_present` checks the addresses of an extension that drivers do not report.
    ///
    /// # Safety
    ///
    /// `T` must be the table of `extension`. Its signatures must be those of every revision in
    /// `extension.revisions` or, if `is_any_revision` is true, those of the driver's revision.
    #[inline]
    pub unsafe fn new(
        platform: &Platform,
        extension: &'static Extension,
        is_any_revision: bool,
        is_present: fn(&T) -> bool,
    ) -> Result<Self> {
        let make_error = |kind| Error::new("clGetExtensionFunctionAddressForPlatform", kind);
        let find = if is_any_revision { Extension::find_any_revision } else { Extension::find };
        let dispatch = find(extension, platform.dispatch()).map_err(make_error)?;
        let table = *dispatch.get_table();
        if !is_present(&table) {
            return Err(make_error(ErrorKind::Unsupported { extension: extension.name }));
        }
        let needs_lock = dispatch.has_quirk(Quirks::NOT_THREAD_SAFE);
        let lock_free_address = if needs_lock { 0 } else { std::ptr::from_ref(dispatch).addr() };
        Ok(Self { table, extension, dispatch, lock_free_address, find })
    }

    /// Returns the function table.
    #[inline]
    pub fn table(&self) -> &T {
        &self.table
    }

    /// The owner for a call that takes no object.
    #[inline]
    pub fn owner(&self) -> Owner {
        Owner::new(self.dispatch)
    }

    /// Starts a call whose results belong to `owner`. Each of its objects must be of this platform,
    /// and support the extension.
    #[inline(always)]
    pub fn start_call(
        &self,
        command: &'static str,
        extension: &'static Extension,
        owner: Owner,
    ) -> Call {
        Call::new(command, owner).with_support(Support {
            extension,
            known: self.dispatch,
            find: self.find,
        })
    }

    /// Checks the owner of `call`, invokes `function` as [`Call::invoke`] does, and checks its status.
    /// One comparison covers the usual case, and no value has to outlive the slow path.
    #[inline(always)]
    pub fn invoke(&self, call: Call, function: impl FnOnce() -> i32) -> Result<()> {
        #[cold]
        #[inline(never)]
        fn invoke_checked<T: Table>(
            loaded: &Loaded<T>,
            command: &'static str,
            owner: Owner,
            function: impl FnOnce() -> i32,
        ) -> Result<()> {
            let call = loaded.start_call(command, loaded.extension, owner);
            call.check_owner(owner)?;
            call.check_status(call.invoke(function))
        }
        match std::ptr::from_ref(call.dispatch()).addr() == self.lock_free_address {
            true => call.check_status(function()),
            false => invoke_checked(self, call.command(), call.owner(), function),
        }
    }
}

impl<T> std::fmt::Debug for Loaded<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.dispatch.platform().fmt(f)
    }
}
