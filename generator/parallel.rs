//! Runs jobs in parallel, and keeps their results and diagnostics in input order.
//!
//! Without the feature `crates`, jobs run in sequence: compiling a thread pool would take a build
//! script longer than the pool saves.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::diagnostics::{Diagnostics, Result};

/// Calls `job` once with each index below `job_count`. Rayon's generic code is large, so this is
/// its only instantiation.
fn run_indexed_jobs(job_count: usize, job: &(dyn Fn(usize) + Sync)) {
    cfg_select! {
        feature = "crates" => {
            use rayon::prelude::*;
            /// Jobs differ in length, so a thread takes few at a time.
            const MAX_TASK_COUNT: usize = 256;
            let batch_size = job_count / MAX_TASK_COUNT + 1;
            (0..job_count).into_par_iter().with_max_len(batch_size).for_each(job);
        }
        _ => (0..job_count).for_each(job),
    }
}

/// The input of a job, and then its result.
struct Slot<T, R>(Mutex<(Option<T>, Option<R>)>);

impl<T, R> Slot<T, R> {
    fn new(input: T) -> Self {
        Self(Mutex::new((Some(input), None)))
    }

    fn run_job(&self, job: impl FnOnce(T) -> R) {
        let (input, result) = &mut *self.0.lock().expect("each job runs once");
        *result = input.take().map(job);
    }

    fn into_result(self) -> R {
        self.0.into_inner().ok().and_then(|(_, result)| result).expect("the job has returned")
    }
}

/// Runs two jobs, and returns both results.
pub fn join<A: Send, B: Send>(
    first: impl FnOnce() -> A + Send,
    second: impl FnOnce() -> B + Send,
) -> (A, B) {
    let (first, second) = (Slot::new(first), Slot::new(second));
    run_indexed_jobs(2, &|index| match index {
        0 => first.run_job(|job| job()),
        _ => second.run_job(|job| job()),
    });
    (first.into_result(), second.into_result())
}

/// Runs `job` on each of `items`, and returns the results in order.
pub fn map<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    job: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let slots: Vec<_> = items.into_iter().map(Slot::new).collect();
    run_indexed_jobs(slots.len(), &|index| slots[index].run_job(&job));
    slots.into_iter().map(Slot::into_result).collect()
}

/// Drops `value` on an idle thread.
pub fn drop_in_background(value: impl Send + 'static) {
    cfg_select! {
        feature = "crates" => rayon::spawn(|| drop(value)),
        _ => drop(value),
    }
}

/// Whether the process exits as soon as its outputs are written.
static IS_SINGLE_RUN: AtomicBool = AtomicBool::new(false);

/// Makes [`drop_at_end_of_run`] leave its values to the operating system.
pub fn declare_single_run() {
    IS_SINGLE_RUN.store(true, Ordering::Relaxed);
}

/// Drops `value`, unless the process is about to exit. Dropping the model takes a tenth of a run.
pub fn drop_at_end_of_run<T>(value: T) {
    if IS_SINGLE_RUN.load(Ordering::Relaxed) {
        std::mem::forget(value);
    }
}

/// Like [`map`] for many short jobs, which run in batches. Appends their diagnostics in order.
pub fn map_in_batches<T: Sync, R: Send>(
    items: &[T],
    diagnostics: &mut Diagnostics,
    job: impl Fn(&T, &mut Diagnostics) -> R + Sync,
) -> Vec<R> {
    const BATCH_SIZE: usize = 32;
    let run_batch = |batch: &&[T], diagnostics: &mut Diagnostics| {
        batch.iter().map(|item| job(item, diagnostics)).collect::<Vec<_>>()
    };
    let (results, new_diagnostics) =
        map_and_merge(&Vec::from_iter(items.chunks(BATCH_SIZE)), run_batch, Vec::extend);
    diagnostics.extend(new_diagnostics);
    results
}

/// Runs `job` on each of `items`, and combines the results with `append`.
pub fn map_and_merge<T: Sync, R: Default + Send>(
    items: &[T],
    job: impl Fn(&T, &mut Diagnostics) -> R + Sync,
    append: impl Fn(&mut R, R),
) -> (R, Diagnostics) {
    let (mut merged, mut diagnostics) = (R::default(), Diagnostics::default());
    for (result, job_diagnostics) in run_jobs(items, job) {
        append(&mut merged, result);
        diagnostics.extend(job_diagnostics);
    }
    (merged, diagnostics)
}

/// Runs `job` on each of `items`. If any job fails, returns the diagnostics of all jobs.
pub fn try_map<T: Sync, R: Send>(
    items: &[T],
    diagnostics: &mut Diagnostics,
    job: impl Fn(&T, &mut Diagnostics) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let mut results = Vec::new();
    for (result, job_diagnostics) in run_jobs(items, job) {
        diagnostics.extend(job_diagnostics);
        results.extend(result.map_err(|errors| diagnostics.extend(errors)));
    }
    diagnostics.stop_on_error().map(|()| results)
}

fn run_jobs<T: Sync, R: Send>(
    items: &[T],
    job: impl Fn(&T, &mut Diagnostics) -> R + Sync,
) -> Vec<(R, Diagnostics)> {
    let run_job = |item| {
        let mut diagnostics = Diagnostics::default();
        (job(item, &mut diagnostics), diagnostics)
    };
    map(items, run_job)
}
