//! The safe crate on real drivers. Each test adapts to what its platform reports.
//!
//! The binary needs no checkout and links no OpenCL library, so it can be copied to another machine.

mod argument_checks;
mod arguments;
mod buffers;
mod callbacks;
mod command_buffers;
mod copies;
mod coverage;
mod default_device;
mod events;
mod extensions;
mod failed_events;
mod fixture;
mod foreign_objects;
mod futures;
mod getters;
mod headers;
mod host_memory;
mod images;
mod kernels;
#[cfg(target_os = "linux")]
mod leaks;
mod lifetimes;
mod maps;
mod options;
mod pipes;
mod platforms;
mod program_states;
mod programs;
mod queues;
mod random;
mod raw_handles;
mod rectangles;
mod spirv;
mod sub_devices;
mod svm;
mod threads;
mod trace;
mod transfers;
mod two_devices;
mod two_platforms;
mod usm;
mod versions;
