//! Transfers that do not block: those that own their memory, and those that borrow it in a scope.
//!
//! A guard that borrows can be forgotten, so neither form relies on one being dropped.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::sync::Mutex;
use std::task::{Context, Poll};

use crate::event::{Outcome, abort_on_borrowed_memory};
use crate::runtime::lock_mutex;
use crate::{Error, ErrorKind, Event, EventFuture, HostStorage, Pod, Queue, Result};

/// Flushes an enqueued transfer. An error also says whether the memory may still be in use, which
/// is the case if the driver accepted the command and returned no event.
#[inline]
fn flush_transfer(queue: &Queue, enqueued: Result<Event>) -> Result<Event, (Error, bool)> {
    let event = enqueued.map_err(|error| {
        let is_in_use = matches!(error.kind(), ErrorKind::NoObject) && queue.finish().is_err();
        (error, is_in_use)
    })?;
    // Waiting flushes too, and reports what is wrong.
    let _ = queue.flush();
    Ok(event)
}

/// A transfer that owns its memory, and returns it when it has ended: by [`Self::wait`] or `.await`.
///
/// Dropping it waits. If the driver cannot report that the transfer has ended, the memory is leaked.
///
/// ```no_run
/// # use @@crate@@::*;
/// # let device = default_device()?;
/// # let context = Context::new(&[&device])?;
/// # let queue = context.create_queue(&device, QueueFlags::empty())?;
/// let buffer = context.create_buffer(MemUsage::READ_WRITE, &[1, 2, 3])?;
/// let pending = queue.read_buffer_owned(&buffer, 1, vec![0; 2], &[])?;
/// assert_eq!(pending.wait()?, [2, 3]);
/// # Ok::<(), Error>(())
/// ```
#[must_use = "dropping a transfer waits for it"]
pub struct Pending<T, S = Vec<T>> {
    future: EventFuture,
    /// Initialized, or `None` once it has been returned or leaked. Moving a `Box` would assert
    /// that nothing else accesses its contents, and moving a `MaybeUninit` does not.
    data: Option<MaybeUninit<S>>,
    element: PhantomData<T>,
}

impl<T: Pod, S: HostStorage<T>> Pending<T, S> {
    /// Starts a transfer.
    ///
    /// # Safety
    ///
    /// `enqueue` must enqueue, on `queue`, commands that use the memory only until the returned
    /// event has ended. They may write the memory only if `S` is [`HostStorageMut`](crate::HostStorageMut).
    #[doc(hidden)]
    #[inline]
    pub unsafe fn start(
        queue: &Queue,
        data: S,
        enqueue: impl FnOnce(*mut [T]) -> Result<Event>,
    ) -> Result<Self> {
        let mut data = MaybeUninit::new(data);
        // SAFETY: `data` is initialized.
        let elements = unsafe { data.assume_init_mut() }.get_elements();
        match flush_transfer(queue, enqueue(elements)) {
            Ok(event) => {
                Ok(Self { future: event.into_future(), data: Some(data), element: PhantomData })
            }
            Err((error, is_in_use)) => {
                if !is_in_use {
                    // SAFETY: `data` is initialized, and is not used again.
                    unsafe { data.assume_init_drop() };
                }
                Err(error)
            }
        }
    }
}

impl<T, S> Pending<T, S> {
    /// The transfer's event, for wait lists.
    #[inline]
    pub fn event(&self) -> &Event {
        self.future.event()
    }

    /// Blocks until the transfer has ended, and returns the memory.
    #[inline]
    pub fn wait(mut self) -> Result<S> {
        self.finish()
    }

    #[inline]
    fn finish(&mut self) -> Result<S> {
        let Some(data) = self.data.take() else {
            let kind = ErrorKind::InvalidArgument("the transfer has already returned its memory");
            return Err(Error::new("clWaitForEvents", kind));
        };
        match self.event().wait_for_outcome() {
            Outcome::Ended(result) => {
                // SAFETY: `data` is initialized, and the driver no longer uses its elements.
                let data = unsafe { data.assume_init() };
                result.map(|()| data)
            }
            Outcome::Unknown(error) => Err(error),
        }
    }
}

impl<T, S> Unpin for Pending<T, S> {}

impl<T, S> Future for Pending<T, S> {
    type Output = Result<S>;

    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Self::Output> {
        self.future.poll_ended(cx).map(|ended| ended.and_then(|()| self.finish()))
    }
}

impl<T, S> Drop for Pending<T, S> {
    #[inline]
    fn drop(&mut self) {
        if self.data.is_some() {
            let _ = self.finish();
        }
    }
}

impl<T, S> std::fmt::Debug for Pending<T, S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("Pending").field(self.event()).finish()
    }
}

/// Lets transfers borrow memory: it waits for all of them before it returns, and while it unwinds.
///
/// Pass the scope to the `*_scoped` commands. If the driver cannot report that a transfer has ended,
/// the process is aborted, since its memory is about to be used again.
///
/// # Errors
///
/// That of `transfers`, or else that of the first transfer that failed. `E` is any type that an
/// [`Error`] converts into. If nothing else determines it, end the closure with `Ok::<_, Error>(())`.
#[inline]
pub fn scope<'env, R, E: From<Error>>(
    transfers: impl for<'scope> FnOnce(&'scope Scope<'scope, 'env>) -> Result<R, E>,
) -> Result<R, E> {
    let transfers_in_flight = TransferList(Mutex::new(Vec::new()));
    let result = transfers(&Scope {
        transfers_in_flight: &transfers_in_flight,
        scope: PhantomData,
        env: PhantomData,
    });
    let ended = transfers_in_flight.wait();
    result.and_then(|value| ended.map(|()| value).map_err(E::from))
}

/// The token that [`scope`] passes to its closure.
#[derive(Debug)]
pub struct Scope<'scope, 'env: 'scope> {
    transfers_in_flight: &'scope TransferList,
    /// Neither lifetime may shrink or grow.
    scope: PhantomData<&'scope mut &'scope ()>,
    env: PhantomData<&'env mut &'env ()>,
}

impl Scope<'_, '_> {
    /// Makes the scope wait for a transfer that was enqueued on `queue`.
    #[doc(hidden)]
    #[inline]
    pub fn track(&self, queue: &Queue, enqueued: Result<Event>) -> Result<Event> {
        let event = flush_transfer(queue, enqueued).map_err(|(error, is_in_use)| {
            if is_in_use { abort_on_borrowed_memory(&error) } else { error }
        })?;
        lock_mutex(&self.transfers_in_flight.0).push(event.clone());
        Ok(event)
    }
}

#[derive(Debug)]
struct TransferList(Mutex<Vec<Event>>);

impl TransferList {
    #[inline]
    fn wait(&self) -> Result<()> {
        let events = std::mem::take(&mut *lock_mutex(&self.0));
        let mut first_failure = Ok(());
        for event in events {
            match event.wait_for_outcome() {
                Outcome::Ended(result) => first_failure = first_failure.and(result),
                Outcome::Unknown(error) => abort_on_borrowed_memory(&error),
            }
        }
        first_failure
    }
}

impl Drop for TransferList {
    #[inline]
    fn drop(&mut self) {
        let _ = self.wait();
    }
}
