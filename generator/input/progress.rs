//! The progress line of a download, on standard error.

use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::time::Duration;

/// The number of columns that the line occupies. Concurrent downloads share one line.
static LINE_WIDTH: Mutex<usize> = Mutex::new(0);

/// The progress of one or more requests. Dropping it erases the line.
pub struct Progress {
    /// `None` if the line is not visible.
    state: Option<Mutex<State>>,
}

#[derive(Default)]
struct State {
    subject: String,
    /// The number of files that are complete, and their total. `None` for a single file.
    file_counts: Option<(usize, usize)>,
    received_size: u64,
    declared_size: Option<u64>,
    retry_delay: Option<Duration>,
}

impl Progress {
    /// Starts the line for a single file. `subject` must be short, because the line must not wrap.
    pub fn start(is_visible: bool, subject: String) -> Self {
        Self::from_state(is_visible, State { subject, ..State::default() })
    }

    /// Starts the line for `file_count` files.
    #[cfg(feature = "spec")]
    pub fn start_files(is_visible: bool, subject: String, file_count: usize) -> Self {
        let file_counts = Some((0, file_count));
        Self::from_state(is_visible, State { subject, file_counts, ..State::default() })
    }

    fn from_state(is_visible: bool, state: State) -> Self {
        let progress = Self { state: is_visible.then(|| Mutex::new(state)) };
        progress.update(|_| {});
        progress
    }

    /// Counts a file as complete, whether or not it exists.
    #[cfg(feature = "spec")]
    pub fn count_file(&self) {
        self.update(|state| {
            state.file_counts = state.file_counts.map(|(done, total)| (total.min(done + 1), total));
        });
    }

    /// Shows that the next request is sent after `delay`.
    pub fn show_retry(&self, delay: Duration) {
        self.update(|state| state.retry_delay = Some(delay));
    }

    /// Returns a reader that counts the bytes of a response's `body`.
    pub fn track_body(&self, body: impl Read, declared_size: Option<u64>) -> impl Read {
        self.update(|state| {
            state.retry_delay = None;
            if state.file_counts.is_none() {
                (state.received_size, state.declared_size) = (0, declared_size);
            }
        });
        TrackedBody { body, progress: self }
    }

    fn update(&self, change: impl FnOnce(&mut State)) {
        if let Some(state) = &self.state {
            let mut state = state.lock().unwrap();
            change(&mut state);
            replace_line(&format!("Downloading {}: {}", state.subject, state.format_status()));
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if self.state.is_some() {
            replace_line("");
        }
    }
}

impl State {
    fn format_status(&self) -> String {
        let received = self.received_size.div_ceil(1024);
        match (self.retry_delay, self.file_counts, self.declared_size) {
            (Some(delay), ..) => format!("retrying in {} s", delay.as_secs_f64().ceil()),
            (_, Some((done, total)), _) => format!("{done} of {total} files, {received} KiB"),
            // The declared size of a compressed response is smaller than its content.
            (.., Some(size)) if size >= self.received_size => {
                format!("{received} of {} KiB", size.div_ceil(1024))
            }
            _ => format!("{received} KiB"),
        }
    }
}

struct TrackedBody<'a, R> {
    body: R,
    progress: &'a Progress,
}

impl<R: Read> Read for TrackedBody<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let size = self.body.read(buffer)?;
        self.progress.update(|state| state.received_size += size as u64);
        Ok(size)
    }
}

/// Overwrites the line with the ASCII `text`. It uses no escape sequence, so any terminal works.
fn replace_line(text: &str) {
    let mut line_width = LINE_WIDTH.lock().unwrap();
    let width = std::mem::replace(&mut *line_width, text.len());
    io::stderr().write_all(format!("{text:width$}\r").as_bytes()).ok();
}
