use std::fmt::Debug;

use opencl_bindings::{Device, DeviceType, Platform, Result, platforms};

fn show(name: &str, answer: Result<impl Debug>) {
    if let Ok(value) = answer {
        println!("{name:48}{value:?}");
    }
}

fn show_platform(platform: &Platform) {
    show("CL_PLATFORM_NAME", platform.name());
    show("CL_PLATFORM_VENDOR", platform.vendor());
    show("CL_PLATFORM_VERSION", platform.version());
    show("CL_PLATFORM_PROFILE", platform.profile());
    show("CL_PLATFORM_EXTENSIONS", platform.extensions());
    show("CL_PLATFORM_HOST_TIMER_RESOLUTION", platform.host_timer_resolution());
}

#[expect(deprecated, reason = "older platforms lack the queries that replace some of these")]
fn show_device(device: &Device) {
    show("CL_DEVICE_NAME", device.name());
    show("CL_DEVICE_VENDOR", device.vendor());
    show("CL_DEVICE_VENDOR_ID", device.vendor_id());
    show("CL_DEVICE_VERSION", device.version());
    show("CL_DRIVER_VERSION", device.driver_version());
    show("CL_DEVICE_NUMERIC_VERSION", device.numeric_version());
    show("CL_DEVICE_OPENCL_C_VERSION", device.opencl_c_version());
    show("CL_DEVICE_TYPE", device.device_type());
    show("CL_DEVICE_PROFILE", device.profile());
    show("CL_DEVICE_AVAILABLE", device.available());
    show("CL_DEVICE_COMPILER_AVAILABLE", device.compiler_available());
    show("CL_DEVICE_LINKER_AVAILABLE", device.linker_available());

    show("CL_DEVICE_MAX_COMPUTE_UNITS", device.max_compute_units());
    show("CL_DEVICE_MAX_CLOCK_FREQUENCY", device.max_clock_frequency());
    show("CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS", device.max_work_item_dimensions());
    show("CL_DEVICE_MAX_WORK_ITEM_SIZES", device.max_work_item_sizes());
    show("CL_DEVICE_MAX_WORK_GROUP_SIZE", device.max_work_group_size());
    show("CL_DEVICE_MAX_NUM_SUB_GROUPS", device.max_num_sub_groups());
    show("CL_DEVICE_PARTITION_MAX_SUB_DEVICES", device.partition_max_sub_devices());
    show("CL_DEVICE_PREFERRED_VECTOR_WIDTH_FLOAT", device.preferred_vector_width_float());
    show("CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT", device.native_vector_width_float());
    show("CL_DEVICE_SINGLE_FP_CONFIG", device.single_fp_config());

    show("CL_DEVICE_ADDRESS_BITS", device.address_bits());
    show("CL_DEVICE_ENDIAN_LITTLE", device.endian_little());
    show("CL_DEVICE_GLOBAL_MEM_SIZE", device.global_mem_size());
    show("CL_DEVICE_GLOBAL_MEM_CACHE_TYPE", device.global_mem_cache_type());
    show("CL_DEVICE_MAX_MEM_ALLOC_SIZE", device.max_mem_alloc_size());
    show("CL_DEVICE_MEM_BASE_ADDR_ALIGN", device.mem_base_addr_align());
    show("CL_DEVICE_LOCAL_MEM_TYPE", device.local_mem_type());
    show("CL_DEVICE_LOCAL_MEM_SIZE", device.local_mem_size());
    show("CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE", device.max_constant_buffer_size());
    show("CL_DEVICE_MAX_PARAMETER_SIZE", device.max_parameter_size());
    show("CL_DEVICE_SVM_CAPABILITIES", device.svm_capabilities());

    show("CL_DEVICE_IMAGE_SUPPORT", device.image_support());
    show("CL_DEVICE_IMAGE2D_MAX_WIDTH", device.image2d_max_width());
    show("CL_DEVICE_IMAGE2D_MAX_HEIGHT", device.image2d_max_height());
    show("CL_DEVICE_IMAGE3D_MAX_DEPTH", device.image3d_max_depth());
    show("CL_DEVICE_MAX_SAMPLERS", device.max_samplers());
    show("CL_DEVICE_PIPE_SUPPORT", device.pipe_support());

    show("CL_DEVICE_EXECUTION_CAPABILITIES", device.execution_capabilities());
    show("CL_DEVICE_PROFILING_TIMER_RESOLUTION", device.profiling_timer_resolution());
    show("CL_DEVICE_PRINTF_BUFFER_SIZE", device.printf_buffer_size());
    show("CL_DEVICE_IL_VERSION", device.il_version());
    show("CL_DEVICE_BUILT_IN_KERNELS", device.built_in_kernels());
    show("CL_DEVICE_EXTENSIONS", device.extensions());
}

fn main() -> Result<()> {
    for platform in platforms()? {
        show_platform(&platform);
        for device in platform.devices(DeviceType::ALL)? {
            println!();
            show_device(&device);
        }
        println!();
    }
    Ok(())
}
