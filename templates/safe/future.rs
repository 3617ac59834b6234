//! Events as futures, on any executor.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::runtime::watcher::{Action, Watch};
use crate::runtime::{Object, flush_queues};
use crate::{Event, Result, Status};

/// The end of a command, as a future. `event.await` creates one.
///
/// The first poll flushes the queues of the event's context. The event is also polled every 50 ms,
/// because some drivers do not call back when a command fails.
#[derive(Debug)]
#[must_use = "a future does nothing until it is awaited"]
pub struct EventFuture {
    event: Event,
    watch: Option<Watch>,
}

impl EventFuture {
    #[inline]
    pub(crate) fn event(&self) -> &Event {
        &self.event
    }

    /// Ready once waiting for the event would not block.
    #[inline]
    pub(crate) fn poll_ended(&mut self, cx: &mut Context<'_>) -> Poll<Result<()>> {
        // The waker is replaced before the status is read, so no completion is missed.
        let wake = || Action::Wake(cx.waker().clone());
        let is_watched = self.watch.as_ref().is_some_and(|watch| watch.replace_action(wake()));
        if self.event.command_execution_status()?.has_ended() {
            self.watch = None;
            return Poll::Ready(Ok(()));
        }
        if !is_watched {
            flush_queues(self.event.owner());
            let _watch = self.watch.insert(Watch::start(&self.event, Status::COMPLETE, wake())?);
            // If this fails, polling wakes the task.
            #[cfg(has = "clSetEventCallback")]
            let _ = _watch.request_callback(&self.event, Status::COMPLETE);
        }
        Poll::Pending
    }
}

impl Future for EventFuture {
    type Output = Result<()>;

    /// Reading a status does not make the command's writes visible to the host, but waiting does.
    #[inline]
    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<Result<()>> {
        self.poll_ended(cx).map(|ended| ended.and_then(|()| self.event.wait()))
    }
}

impl IntoFuture for Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    #[inline]
    fn into_future(self) -> EventFuture {
        EventFuture { event: self, watch: None }
    }
}

impl IntoFuture for &Event {
    type Output = Result<()>;
    type IntoFuture = EventFuture;

    #[inline]
    fn into_future(self) -> EventFuture {
        self.clone().into_future()
    }
}
