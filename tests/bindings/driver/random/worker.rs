//! The state of one thread, and its random choices.

use std::sync::mpsc::Receiver;

use fastrand::Rng;
use opencl_bindings::*;

use super::buffers::BufferModel;
use super::images::ImageModel;
use super::memory::{Expected, Storage};
use super::objects::{RetainedObject, SvmModel};
use super::programs::ProgramModel;
use super::transfer::PendingCheck;
use crate::fixture::*;

/// How many objects of one type a thread holds.
const MAX_POOL_LEN: usize = 8;

/// A context with objects that all threads use at once.
pub struct SharedContext {
    pub context: Context,
    /// One in-order and one out-of-order queue.
    pub queues: [Queue; 2],
    /// Element `index` is `index as u8`. No thread writes it.
    pub buffer: Buffer<u8>,
    pub program: Program,
}

impl SharedContext {
    pub fn new(fixture: &DeviceFixture) -> Result<Self> {
        let DeviceFixture { context, device, queue, .. } = fixture.create_sibling()?;
        let out_of_order =
            context.create_queue(&device, QueueFlags::OUT_OF_ORDER_EXEC_MODE_ENABLE)?;
        Ok(Self {
            queues: [queue, out_of_order],
            buffer: context.create_buffer(MemUsage::READ_ONLY, &Vec::from_iter(0..=u8::MAX))?,
            program: context.build_program(TWICE_SOURCE, "")?,
            context,
        })
    }
}

/// A context and queue. Equal `id`s mean the same context.
#[derive(Clone)]
pub struct Target {
    pub id: usize,
    pub context: Context,
    pub queue: Queue,
}

pub struct Worker<'a> {
    pub fixture: &'a DeviceFixture,
    /// Indexed by [`Target::id`]. A larger `id` is a context of this thread only.
    pub shared_contexts: &'a [SharedContext],
    pub rng: Rng,
    log_prefix: String,
    next_id: usize,
    pub targets: Vec<Target>,
    pub buffers: Vec<BufferModel>,
    pub images: Vec<ImageModel>,
    pub programs: Vec<ProgramModel>,
    pub allocations: Vec<SvmModel>,
    pub retained_objects: Vec<RetainedObject>,
    /// Each event with the `id` of its context.
    pub events: Vec<(usize, Event)>,
    pub pending_checks: Vec<PendingCheck>,
    /// Each must receive one message by the end of the round. The key is a storage or context `id`.
    pub callback_receivers: Vec<(usize, Receiver<()>)>,
}

/// Logs an operation before it runs.
macro_rules! log {
    ($worker:expr, $($format:tt)*) => { $worker.log(format_args!($($format)*)) };
}
pub(super) use log;

impl<'a> Worker<'a> {
    pub fn new(
        fixture: &'a DeviceFixture,
        shared_contexts: &'a [SharedContext],
        seed: u64,
        thread_index: u64,
    ) -> Result<Self> {
        let targets = shared_contexts.iter().enumerate().flat_map(|(id, shared)| {
            shared.queues.clone().map(|queue| Target { id, context: shared.context.clone(), queue })
        });
        let mut worker = Self {
            fixture,
            shared_contexts,
            rng: Rng::with_seed(seed << 8 | thread_index),
            log_prefix: format!("seed {seed} thread {thread_index}"),
            next_id: shared_contexts.len(),
            targets: targets.collect(),
            buffers: Vec::new(),
            images: Vec::new(),
            programs: Vec::new(),
            allocations: Vec::new(),
            retained_objects: Vec::new(),
            events: Vec::new(),
            pending_checks: Vec::new(),
            callback_receivers: Vec::new(),
        };
        worker.add_private_context().map(|()| worker)
    }

    pub fn log(&self, message: std::fmt::Arguments<'_>) {
        support::log_progress(&format!("{}: {message}", self.log_prefix));
    }

    /// Returns a number that identifies a context or storage in this thread.
    pub fn allocate_id(&mut self) -> usize {
        self.next_id += 1;
        self.next_id
    }

    pub fn add_private_context(&mut self) -> Result<()> {
        let DeviceFixture { context, queue, .. } = self.fixture.create_sibling()?;
        let id = self.allocate_id();
        self.targets.push(Target { id, context, queue });
        Ok(())
    }

    /// Returns true with the probability `1 / denominator`.
    pub fn flip_coin(&mut self, denominator: u32) -> bool {
        self.rng.u32(..denominator) == 0
    }

    /// Returns a value in `0..=limit`, or sometimes one that is too large or wraps when multiplied.
    pub fn choose_size(&mut self, limit: usize) -> usize {
        match self.rng.u32(..64) {
            0 => limit.saturating_add(1),
            1 => usize::MAX - self.rng.usize(..2),
            2 => (1 << (usize::BITS - self.rng.u32(1..5))) + self.rng.usize(..2),
            3..12 => 0,
            12..20 => limit.min(1),
            20..30 => limit,
            _ => self.rng.usize(..=limit),
        }
    }

    /// Like [`Self::choose_size`], but rarely 0.
    pub fn choose_nonzero_size(&mut self, limit: usize) -> usize {
        if self.flip_coin(8) { self.choose_size(limit) } else { self.rng.usize(1..=limit.max(1)) }
    }

    /// Returns an offset and a length, usually inside `0..capacity`.
    pub fn choose_range(&mut self, capacity: usize) -> (usize, usize) {
        let offset = self.choose_size(capacity);
        (offset, self.choose_size(capacity.saturating_sub(offset)))
    }

    /// Returns a pitch that is usually 0 or at least `minimum`.
    pub fn choose_pitch(&mut self, minimum: usize, step: usize) -> usize {
        match self.rng.u32(..32) {
            0 => self.choose_size(minimum),
            1 => minimum.saturating_add(1),
            2..14 => 0,
            _ => minimum.saturating_add(step.saturating_mul(self.rng.usize(..3))),
        }
    }

    pub fn generate_elements<T: Pod>(&mut self, len: usize) -> Vec<T> {
        let mut elements = vec![T::zeroed(); len];
        self.rng.fill(bytemuck::cast_slice_mut(&mut elements));
        elements
    }

    pub fn choose_target(&mut self) -> Target {
        self.targets[self.rng.usize(..self.targets.len())].clone()
    }

    /// Returns a queue of the context `context_id`, or `None` if this thread has dropped them all.
    pub fn find_target(&mut self, context_id: usize) -> Option<Target> {
        let targets = Vec::from_iter(self.targets.iter().filter(|target| target.id == context_id));
        self.rng.choice(targets).cloned()
    }

    /// Chooses a queue for a command on `storages`, and a wait list that orders the command after
    /// the previous ones on them. Sometimes a queue or event is of another context.
    pub fn prepare_command(&mut self, storages: &[&Storage]) -> Command {
        let target = self.find_target(storages[0].context_id).filter(|_| !self.flip_coin(30));
        let Target { id, queue, .. } = target.unwrap_or_else(|| self.choose_target());
        let mut is_one_context = storages.iter().all(|storage| storage.context_id == id);
        let mut events =
            Vec::from_iter(storages.iter().filter_map(|storage| storage.get_last_event()));
        if let Some((event_context_id, event)) = self.rng.choice(&self.events).cloned()
            && self.flip_coin(if event_context_id == id { 2 } else { 30 })
        {
            is_one_context &= event_context_id == id;
            events.push(event);
        }
        let storage_ids = Vec::from_iter(storages.iter().map(|storage| storage.id));
        log!(
            self,
            "  storages {storage_ids:?}, context {id}, queue {:?}, {} events",
            queue.as_raw(),
            events.len()
        );
        Command { queue, events, expected: Expected::require(is_one_context) }
    }

    /// Records `event` as the last command on `storages`.
    pub fn record_event(&mut self, storages: &[&Storage], event: Event) {
        storages.iter().for_each(|storage| storage.set_last_event(event.clone()));
        insert_bounded(&mut self.rng, &mut self.events, (storages[0].context_id, event));
    }

    /// Verifies all memory, drops the objects in a random order, and returns the callback receivers.
    pub fn finish(mut self) -> Result<Vec<Receiver<()>>> {
        log!(self, "finish");
        self.pending_checks.drain(..).try_for_each(|check| check(true))?;
        self.buffers.clone().iter().try_for_each(|buffer| buffer.verify(&mut self))?;
        self.images.clone().iter().try_for_each(|image| image.verify(&mut self))?;
        self.targets.iter().try_for_each(|target| target.queue.finish())?;
        let mut pools: [Box<dyn std::any::Any>; _] = [
            Box::new(self.targets),
            Box::new(self.buffers),
            Box::new(self.images),
            Box::new(self.programs),
            Box::new(self.allocations),
            Box::new(self.retained_objects),
            Box::new(self.events),
        ];
        self.rng.shuffle(&mut pools);
        drop(pools);
        Ok(self.callback_receivers.into_iter().map(|(_, receiver)| receiver).collect())
    }
}

/// The queue and wait list of a command, and whether they allow it to succeed.
pub struct Command {
    pub queue: Queue,
    events: Vec<Event>,
    pub expected: Expected,
}

impl Command {
    pub fn get_wait_list(&self) -> Vec<&Event> {
        self.events.iter().collect()
    }
}

/// Adds `item` to `pool`, and drops a random item if the pool is full.
pub fn insert_bounded<T>(rng: &mut Rng, pool: &mut Vec<T>, item: T) {
    if pool.len() >= MAX_POOL_LEN {
        remove_random(rng, pool);
    }
    pool.push(item);
}

pub fn remove_random<T>(rng: &mut Rng, pool: &mut Vec<T>) -> Option<T> {
    rng.choice(0..pool.len()).map(|index| pool.swap_remove(index))
}
