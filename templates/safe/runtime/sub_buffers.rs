//! The workaround for [`Quirks::SUB_BUFFER_RELEASE_RACES`].
//!
//! Such a driver walks a buffer's list of sub-buffers without a lock when a command is enqueued, and
//! frees sub-buffers on its own threads. So the runtime holds one more reference to each sub-buffer,
//! and releases it only while no command on the buffer can be enqueued.
//!
//! The driver also covers the gaps between sub-buffers with internal ones, which do not retain the
//! buffer, so a pending command can outlive them. A hidden sub-buffer of the full size leaves no gap.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, Weak};

use super::constants::*;
use super::{Call, Global, Lock, Object, Quirks, lock_mutex};
use crate::{Mem, Result};

/// The references to the sub-buffers of one buffer. Each handle of the buffer or of one of its
/// sub-buffers shares it, so once it is dropped no command on them can be enqueued.
pub(crate) struct SubBufferList {
    root: usize,
    /// Each sub-buffer, and whether it must live as long as the buffer.
    entries: Mutex<Vec<(Mem, bool)>>,
}

/// By the address of the buffer.
static LISTS: Global<BTreeMap<usize, Weak<SubBufferList>>> = Global::new(BTreeMap::new());

impl SubBufferList {
    /// Returns the list of the buffer at `root`, and adds `mem` if `call` created it as a sub-buffer.
    /// `mem` must have no state yet, because its clone would otherwise keep the list alive.
    #[inline]
    pub(super) fn attach(mem: &Mem, root: usize, call: Call) -> Option<Arc<Self>> {
        if !call.has_quirk(Quirks::SUB_BUFFER_RELEASE_RACES) {
            return None;
        }
        let mut lists = lock_mutex(&LISTS);
        let list = lists.get(&root).and_then(Weak::upgrade);
        let list = list.unwrap_or_else(|| Arc::new(Self { root, entries: Mutex::default() }));
        lists.insert(root, Arc::downgrade(&list));
        if call.command() == "clCreateSubBuffer" && mem.as_raw().addr() != root {
            lock_mutex(&list.entries).push((mem.clone(), false));
        }
        Some(list)
    }
}

impl Drop for SubBufferList {
    #[inline]
    fn drop(&mut self) {
        let mut lists = lock_mutex(&LISTS);
        if lists.get(&self.root).is_some_and(|list| list.strong_count() == 0) {
            lists.remove(&self.root);
        }
    }
}

/// The lists of the buffers that one command buffer has recorded, which it can still enqueue.
#[derive(Default)]
pub(super) struct RecordedLists(Mutex<Vec<Arc<SubBufferList>>>);

/// By the address of the command buffer. The newest entry for an address counts.
static RECORDED_LISTS: Global<Vec<(usize, Weak<RecordedLists>)>> = Global::new(Vec::new());

impl RecordedLists {
    #[inline]
    pub(super) fn create(command_buffer: usize) -> Arc<Self> {
        let (recorded, mut entries) = (Arc::default(), lock_mutex(&RECORDED_LISTS));
        entries.retain(|(_, other)| other.strong_count() > 0);
        entries.push((command_buffer, Arc::downgrade(&recorded)));
        recorded
    }
}

/// Fails if the devices have separate memory, where a stale copy of it would overwrite the others.
#[inline]
fn create_covering_sub_buffer(_buffer: &Mem) -> Result<Option<Mem>> {
    #[cfg(has = "clCreateSubBuffer CL_BUFFER_CREATE_TYPE_REGION cl_buffer_region CL_MEM_CONTEXT")]
    if let Some(create) = _buffer.dispatch().core().clCreateSubBuffer {
        let call = Call::new("clCreateSubBuffer", _buffer.owner());
        let devices = _buffer.context()?.devices()?;
        let uses_host_memory = |device| {
            super::preconditions::get_limit::<u64>(device, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU != 0
                && super::preconditions::get_limit::<u32>(device, CL_DEVICE_HOST_UNIFIED_MEMORY)
                    != 0
        };
        if devices.len() > 1 && !devices.iter().all(uses_host_memory) {
            let detail =
                format_args!("this driver needs the devices of the context to share their memory");
            return call.reject(CL_INVALID_OPERATION, detail);
        }
        let region = crate::sys::cl_buffer_region { origin: 0, size: _buffer.size()? };
        let (kind, mut status) = (crate::sys::CL_BUFFER_CREATE_TYPE_REGION, 0);
        // SAFETY: the buffer is alive, and that kind of sub-buffer takes a region.
        let raw =
            unsafe { create(_buffer.as_raw(), 0, kind, (&raw const region).cast(), &mut status) };
        call.check_status(status)?;
        return Ok(
            std::ptr::NonNull::new(raw).map(|raw| Mem(super::Handle::new(raw, _buffer.owner())))
        );
    }
    Ok(None)
}

impl Call {
    /// Locks the platform against enqueuing, and frees the unused sub-buffers of `buffer`.
    #[inline]
    pub fn lock_sub_buffers(self, buffer: &Mem) -> Result<Lock> {
        let lock = buffer.dispatch().lock_platform();
        if let Some(list) = &buffer.get_state().sub_buffers {
            let mut entries = lock_mutex(&list.entries);
            if entries.is_empty() {
                entries.extend(create_covering_sub_buffer(buffer)?.map(|cover| (cover, true)));
            }
            entries.retain(|(mem, is_pinned)| {
                // SAFETY: the query only writes a number.
                let count =
                    unsafe { mem.info(CL_MEM_REFERENCE_COUNT).and_then(|query| query.value()) };
                *is_pinned || !matches!(count, Ok(1u32))
            });
        }
        Ok(lock)
    }

    /// Keeps the sub-buffers of the operands of a recorded command for as long as `command_buffer`.
    #[inline]
    pub fn keep_recorded_buffers(
        self,
        command_buffer: &impl Object,
        source: &Mem,
        destination: &Mem,
    ) -> Result<()> {
        let address = command_buffer.handle().addr().get();
        let recorded = lock_mutex(&RECORDED_LISTS)
            .iter()
            .rfind(|entry| entry.0 == address)
            .and_then(|entry| entry.1.upgrade());
        if let Some(recorded) = recorded {
            let lists = [source, destination].map(|mem| mem.get_state().sub_buffers.clone());
            lock_mutex(&recorded.0).extend(lists.into_iter().flatten());
        }
        Ok(())
    }

    /// Keeps `mem`, if it is a sub-buffer, for as long as its parent: the driver frees an object with
    /// a destructor callback on another thread.
    #[inline]
    pub fn keep_sub_buffer(self, mem: &Mem) -> Result<()> {
        if let Some(list) = &mem.get_state().sub_buffers {
            for (other, is_pinned) in lock_mutex(&list.entries).iter_mut() {
                *is_pinned |= other == mem;
            }
        }
        Ok(())
    }
}
