//! The call counts, times and leaked objects that are printed at exit.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::command::Command;
use super::settings::SETTINGS;

#[derive(Default)]
pub struct Summary {
    totals: BTreeMap<&'static str, Totals>,
    /// By handle. An object without references stays until a new object reuses its handle, because
    /// a query can return it and the program can retain it again.
    objects: BTreeMap<usize, Object>,
}

#[derive(Default)]
struct Totals {
    call_count: u64,
    error_count: u64,
    duration: Duration,
}

struct Object {
    type_name: &'static str,
    constructor: &'static str,
    reference_count: i64,
}

pub fn lock_summary() -> MutexGuard<'static, Summary> {
    static SUMMARY: Mutex<Summary> =
        Mutex::new(Summary { totals: BTreeMap::new(), objects: BTreeMap::new() });
    SUMMARY.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Summary {
    pub fn add_call(&mut self, command: &Command, duration: Duration, has_failed: bool) {
        let totals = self.totals.entry(command.name).or_default();
        totals.call_count += 1;
        totals.error_count += u64::from(has_failed);
        totals.duration += duration;
    }

    /// Records a reference that `command` returned. It may return an existing object again.
    pub fn add_object(&mut self, handle: usize, type_name: &'static str, command: &Command) {
        if handle != 0 {
            let count = self.objects.get(&handle).map_or(0, |object| object.reference_count.max(0));
            let object =
                Object { type_name, constructor: command.name, reference_count: count + 1 };
            self.objects.insert(handle, object);
        }
    }

    /// Ignores an object that no traced call created, such as a root device.
    pub fn add_reference(&mut self, handle: usize) {
        self.objects.entry(handle).and_modify(|object| object.reference_count += 1);
    }

    pub fn remove_reference(&mut self, handle: usize) {
        self.objects.entry(handle).and_modify(|object| object.reference_count -= 1);
    }
}

pub fn print_summary() {
    if !SETTINGS.has_summary {
        return;
    }
    let Summary { totals, mut objects } = std::mem::take(&mut *lock_summary());
    let width = totals.keys().map(|name| name.len()).max().unwrap_or(0);
    let mut totals = Vec::from_iter(totals);
    totals.sort_by_key(|(_, totals)| Reverse(totals.duration));
    let mut text =
        format!("{:width$} {:>9} {:>9} {:>12}\n", "Command", "Calls", "Errors", "Total ms");
    for (name, Totals { call_count, error_count, duration }) in totals {
        let milliseconds = duration.as_secs_f64() * 1000.0;
        text += &format!("{name:width$} {call_count:9} {error_count:9} {milliseconds:12.3}\n");
    }
    objects.retain(|_, object| object.reference_count > 0);
    text += &format!("Leaked objects: {}\n", objects.len());
    for (handle, Object { type_name, constructor, reference_count }) in objects {
        text += &format!(
            "  {type_name} {handle:#x} from {constructor}, references: {reference_count}\n"
        );
    }
    SETTINGS.print_text(&text);
}
