//! Lists platforms and devices under the names that `clinfo --raw` uses.

use std::fmt::Debug;

use opencl_bindings::{Device, DeviceType, Platform, Result, platforms};

/// Prints a query result. A query that is newer than its platform fails, and is omitted.
fn print_result(name: &str, result: Result<impl Debug>) {
    if let Ok(value) = result {
        println!("{name:48}{value:?}");
    }
}

fn print_platform(platform: &Platform) {
    print_result("CL_PLATFORM_NAME", platform.name());
    print_result("CL_PLATFORM_VENDOR", platform.vendor());
    print_result("CL_PLATFORM_VERSION", platform.version());
    print_result("CL_PLATFORM_PROFILE", platform.profile());
    print_result("CL_PLATFORM_EXTENSIONS", platform.extensions());
    print_result("CL_PLATFORM_HOST_TIMER_RESOLUTION", platform.host_timer_resolution());
}

#[expect(
    deprecated,
    reason = "older platforms do not support the queries that replace some of these"
)]
fn print_device(device: &Device) {
    print_result("CL_DEVICE_NAME", device.name());
    print_result("CL_DEVICE_VENDOR", device.vendor());
    print_result("CL_DEVICE_VENDOR_ID", device.vendor_id());
    print_result("CL_DEVICE_VERSION", device.version());
    print_result("CL_DRIVER_VERSION", device.driver_version());
    print_result("CL_DEVICE_NUMERIC_VERSION", device.numeric_version());
    print_result("CL_DEVICE_OPENCL_C_VERSION", device.opencl_c_version());
    print_result("CL_DEVICE_TYPE", device.device_type());
    print_result("CL_DEVICE_PROFILE", device.profile());
    print_result("CL_DEVICE_AVAILABLE", device.available());
    print_result("CL_DEVICE_COMPILER_AVAILABLE", device.compiler_available());
    print_result("CL_DEVICE_LINKER_AVAILABLE", device.linker_available());

    print_result("CL_DEVICE_MAX_COMPUTE_UNITS", device.max_compute_units());
    print_result("CL_DEVICE_MAX_CLOCK_FREQUENCY", device.max_clock_frequency());
    print_result("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", device.max_work_item_dimensions());
    print_result("CL_DEVICE_MAX_WORK_ITEM_SIZES", device.max_work_item_sizes());
    print_result("CL_DEVICE_MAX_WORK_GROUP_SIZE", device.max_work_group_size());
    print_result("CL_DEVICE_MAX_NUM_SUB_GROUPS", device.max_num_sub_groups());
    print_result("CL_DEVICE_PARTITION_MAX_SUB_DEVICES", device.partition_max_sub_devices());
    print_result("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", device.preferred_vector_width_float());
    print_result("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", device.native_vector_width_float());
    print_result("CL_DEVICE_SINGLE_FP_CONFIG", device.single_fp_config());

    print_result("CL_DEVICE_ADDRESS_BITS", device.address_bits());
    print_result("CL_DEVICE_ENDIAN_LITTLE", device.endian_little());
    print_result("CL_DEVICE_GLOBAL_MEM_SIZE", device.global_mem_size());
    print_result("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", device.global_mem_cache_type());
    print_result("CL_DEVICE_MAX_MEM_ALLOC_SIZE", device.max_mem_alloc_size());
    print_result("CL_DEVICE_MEM_BASE_ADDR_ALIGN", device.mem_base_addr_align());
    print_result("CL_DEVICE_LOCAL_MEM_TYPE", device.local_mem_type());
    print_result("CL_DEVICE_LOCAL_MEM_SIZE", device.local_mem_size());
    print_result("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", device.max_constant_buffer_size());
    print_result("CL_DEVICE_MAX_PARAMETER_SIZE", device.max_parameter_size());
    print_result("CL_DEVICE_SVM_CAPABILITIES", device.svm_capabilities());

    print_result("CL_DEVICE_IMAGE_SUPPORT", device.image_support());
    print_result("CL_DEVICE_IMAGE2D_MAX_WIDTH", device.image2d_max_width());
    print_result("CL_DEVICE_IMAGE2D_MAX_HEIGHT", device.image2d_max_height());
    print_result("CL_DEVICE_IMAGE3D_MAX_DEPTH", device.image3d_max_depth());
    print_result("CL_DEVICE_MAX_SAMPLERS", device.max_samplers());
    print_result("CL_DEVICE_PIPE_SUPPORT", device.pipe_support());

    print_result("CL_DEVICE_EXECUTION_CAPABILITIES", device.execution_capabilities());
    print_result("CL_DEVICE_PROFILING_TIMER_RESOLUTION", device.profiling_timer_resolution());
    print_result("CL_DEVICE_PRINTF_BUFFER_SIZE", device.printf_buffer_size());
    print_result("CL_DEVICE_IL_VERSION", device.il_version());
    print_result("CL_DEVICE_BUILT_IN_KERNELS", device.built_in_kernels());
    print_result("CL_DEVICE_EXTENSIONS", device.extensions());
}

fn main() -> Result<()> {
    for platform in platforms()? {
        print_platform(&platform);
        for device in platform.devices(DeviceType::ALL)? {
            println!();
            print_device(&device);
        }
        println!();
    }
    Ok(())
}
