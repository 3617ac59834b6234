//! Regression tests for known bugs of other bindings, and for intermittent driver behavior.

mod bounds;
mod callbacks;
mod extensions;
mod futures;
mod library_loading;
mod ownership;
mod parsers;
mod platform_mismatch;
mod programs;
mod quirks;
mod transfers;
mod versions;

use std::time::Duration;

use crate::harness::*;

/// The timeout of blocking waits, so that a deadlock fails the test.
const TEST_TIMEOUT: Duration = Duration::from_secs(120);
