//! Calls every command through its wrapper. Arguments are distinct, so that a swap is detected.

mod amd;
mod assertions;
mod buffers;
mod command_buffers;
mod direct3d;
mod images;
mod kernels;
mod loader;
mod platforms;
mod programs;
mod queues;
mod semaphores;
mod sharing;
mod svm;
mod vendors;

use std::ffi::c_void;

use assertions::{assert_acquire_or_release, assert_call};

use crate::harness::*;

/// Each origin and region is a pair: in 4-byte elements, and in bytes.
const SRC_ORIGIN: ([usize; 3], [usize; 3]) = ([1, 2, 3], [4, 2, 3]);
const DST_ORIGIN: ([usize; 3], [usize; 3]) = ([2, 1, 4], [8, 1, 4]);
const REGION: ([usize; 3], [usize; 3]) = ([3, 4, 2], [12, 4, 2]);

/// Returns a pointer with `address` that is never dereferenced.
fn make_opaque_pointer<T>(address: usize) -> *mut T {
    std::ptr::without_provenance_mut(address)
}

#[test]
fn every_command_is_tested() {
    let tests = [
        amd::enqueue_signals,
        amd::use_performance_counters,
        amd::set_clock_mode_and_unload_platform,
        buffers::create_buffers_and_pipes,
        buffers::query_and_migrate_memory_objects,
        buffers::transfer_ranges,
        buffers::transfer_rectangles,
        buffers::map_and_unmap,
        command_buffers::create_finalize_and_enqueue,
        command_buffers::record_commands,
        command_buffers::update_and_remap_mutable_commands,
        direct3d::share_with_d3d11,
        direct3d::share_with_d3d10,
        direct3d::share_with_dx9,
        images::create_images,
        images::query_formats_and_requirements,
        images::transfer_and_map_images,
        images::create_and_query_samplers,
        kernels::create_kernels,
        kernels::query_kernels,
        kernels::set_kernel_arguments,
        kernels::enqueue_kernels,
        loader::call_icd_entry_points,
        loader::call_loader_and_layer_entry_points,
        loader::call_apple_logging_functions,
        platforms::query_platforms,
        platforms::query_and_partition_devices,
        platforms::device_fission_uses_ext_retain_and_release_before_1_2,
        platforms::create_and_query_contexts,
        programs::create_programs,
        programs::build_compile_and_link,
        queues::create_query_and_flush_queues,
        queues::set_queue_property_on_1_0,
        queues::enqueue_markers_and_barriers,
        queues::create_query_and_wait_for_events,
        semaphores::create_signal_and_export_semaphores,
        sharing::share_with_opengl,
        sharing::share_with_egl,
        sharing::share_with_va_api,
        sharing::import_external_memory,
        sharing::query_sharing_formats,
        svm::call_core_svm_commands,
        svm::call_arm_svm_commands,
        svm::call_intel_usm_commands,
        svm::call_unified_svm_commands,
        vendors::create_and_query_accelerators,
        vendors::read_and_write_host_pipes,
        vendors::call_img_qcom_and_pocl_commands,
    ];
    for test in tests {
        test();
    }
    let checked_commands = assertions::CHECKED_COMMANDS.take();
    let untested_commands: Vec<_> =
        Stub::commands().filter(|command| !checked_commands.contains(command)).collect();
    assert!(untested_commands.is_empty(), "untested commands: {untested_commands:?}");
    assert!(checked_commands.len() >= 252 + 12, "the stub defines too few commands");
}
