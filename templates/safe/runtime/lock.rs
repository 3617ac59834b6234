//! Reentrant locks on handles, for calls that a driver cannot take from two threads at once.

use std::mem::ManuallyDrop;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use super::{Call, Dispatch, Object, Quirks};

/// Locks a mutex whose data no panic can leave inconsistent.
#[inline]
pub(crate) fn lock_mutex<T: ?Sized>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A mutex in a `static`. It has no destructor, which every build would compile and never run.
pub(crate) struct Global<T>(ManuallyDrop<Mutex<T>>);

impl<T> Global<T> {
    pub(crate) const fn new(value: T) -> Self {
        Self(ManuallyDrop::new(Mutex::new(value)))
    }
}

impl<T> std::ops::Deref for Global<T> {
    type Target = Mutex<T>;

    #[inline]
    fn deref(&self) -> &Mutex<T> {
        &self.0
    }
}

struct Entry {
    address: usize,
    thread_id: usize,
    lock_id: u64,
}

struct Table {
    entries: Vec<Entry>,
    last_lock_id: u64,
    waiter_count: usize,
}

static TABLE: Global<Table> =
    Global::new(Table { entries: Vec::new(), last_lock_id: 0, waiter_count: 0 });
static UNLOCKED: Condvar = Condvar::new();

/// Exclusive use of some handles by one thread, until it is dropped.
///
/// A thread that locks both a program and a platform locks the program first.
#[derive(Debug)]
#[must_use]
pub struct Lock {
    /// 0 if nothing is locked.
    id: u64,
}

impl Lock {
    pub(super) const NONE: Self = Self { id: 0 };

    /// Locks all of `addresses` in one step, so that their order cannot cause a deadlock.
    #[cold]
    pub(crate) fn acquire(addresses: &[usize]) -> Self {
        // Unlike `ThreadId`, this address is available while thread-local destructors run.
        thread_local!(static MARKER: u8 = const { 0 });
        let thread_id = MARKER.with(|marker| std::ptr::from_ref(marker).addr());
        let conflicts =
            |entry: &Entry| entry.thread_id != thread_id && addresses.contains(&entry.address);
        let mut table = lock_mutex(&TABLE);
        while table.entries.iter().any(conflicts) {
            table.waiter_count += 1;
            table = UNLOCKED.wait(table).unwrap_or_else(PoisonError::into_inner);
            table.waiter_count -= 1;
        }
        table.last_lock_id += 1;
        let lock_id = table.last_lock_id;
        for &address in addresses {
            table.entries.push(Entry { address, thread_id, lock_id });
        }
        Self { id: lock_id }
    }

    /// Locks every object in `lists`.
    #[inline]
    pub fn acquire_objects<O: Object>(lists: &[&[&O]]) -> Self {
        let mut addresses = Vec::new();
        for list in lists {
            for object in *list {
                addresses.push(object.handle().addr().get());
            }
        }
        Self::acquire(&addresses)
    }

    #[inline(always)]
    pub(super) fn is_held(&self) -> bool {
        self.id != 0
    }
}

impl Drop for Lock {
    #[inline(always)]
    fn drop(&mut self) {
        if self.is_held() {
            unlock(self.id);
        }
    }
}

#[cold]
fn unlock(lock_id: u64) {
    let mut table = lock_mutex(&TABLE);
    while let Some(index) = table.entries.iter().position(|entry| entry.lock_id == lock_id) {
        table.entries.swap_remove(index);
    }
    if table.waiter_count > 0 {
        UNLOCKED.notify_all();
    }
}

impl Dispatch {
    #[cold]
    pub(super) fn lock_platform(&self) -> Lock {
        Lock::acquire(&[self.platform().addr()])
    }

    #[inline(always)]
    pub(super) fn lock_if(&self, quirks: Quirks) -> Lock {
        if self.has_quirk(quirks) { self.lock_platform() } else { Lock::NONE }
    }
}

impl Call {
    /// Makes a driver call, under the platform's lock if the driver is not thread-safe.
    #[inline(always)]
    pub fn invoke<R>(self, function: impl FnOnce() -> R) -> R {
        #[cold]
        #[inline(never)]
        fn invoke_locked<R>(dispatch: &Dispatch, function: impl FnOnce() -> R) -> R {
            let _lock = dispatch.lock_platform();
            function()
        }
        match self.has_quirk(Quirks::NOT_THREAD_SAFE) {
            true => invoke_locked(self.dispatch(), function),
            false => function(),
        }
    }

    /// Locks the platform if its driver is not thread-safe, for several driver calls.
    #[inline(always)]
    pub fn serialize(self) -> Lock {
        self.dispatch().lock_if(Quirks::NOT_THREAD_SAFE)
    }

    /// Locks the platform, for a command that a quirk serializes.
    #[inline]
    pub fn lock_platform(self) -> crate::Result<Lock> {
        Ok(self.dispatch().lock_platform())
    }
}
