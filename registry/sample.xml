<?xml version="1.0" encoding="UTF-8"?>
<!-- A small registry in the schema of cl.xml: the subset of OpenCL that lists devices and executes a kernel.
     Names, values and signatures match OpenCL 3.1.1. Definitions come first, by topic;
     the versions and extensions at the end require them and assign each constant's type. -->
<registry>

  <!-- Scalars and status codes -->
  <types>
    <type category="define">typedef <type>int8_t</type> <name>cl_char</name>;</type><type category="define">typedef <type>uint8_t</type> <name>cl_uchar</name>;</type>
    <type category="define">typedef <type>int16_t</type> <name>cl_short</name>;</type><type category="define">typedef <type>uint16_t</type> <name>cl_ushort</name>;</type>
    <type category="define">typedef <type>int32_t</type> <name>cl_int</name>;</type><type category="define">typedef <type>uint32_t</type> <name>cl_uint</name>;</type>
    <type category="define">typedef <type>int64_t</type> <name>cl_long</name>;</type><type category="define">typedef <type>uint64_t</type> <name>cl_ulong</name>;</type>
    <type category="define">typedef <type>uint16_t</type> <name>cl_half</name>;</type><type category="define">typedef <type>float</type> <name>cl_float</name>;</type>
    <type category="define">typedef <type>double</type> <name>cl_double</name>;</type><type category="define">typedef <type>cl_uint</type> <name>cl_bool</name>;</type>
    <type category="define">typedef <type>cl_ulong</type> <name>cl_bitfield</name>;</type>
    <type category="define">typedef <type>cl_ulong</type> <name>cl_properties</name>;</type>
  </types>
  <enums name="cl_bool"><enum name="CL_FALSE" value="0"/><enum name="CL_TRUE" value="1"/></enums>
  <enums name="ErrorCodes.0"><enum name="CL_SUCCESS" value="0"/><enum name="CL_DEVICE_NOT_FOUND" value="-1"/><enum name="CL_DEVICE_NOT_AVAILABLE" value="-2"/>
    <enum name="CL_MEM_OBJECT_ALLOCATION_FAILURE" value="-4"/><enum name="CL_OUT_OF_RESOURCES" value="-5"/><enum name="CL_OUT_OF_HOST_MEMORY" value="-6"/>
    <enum name="CL_BUILD_PROGRAM_FAILURE" value="-11"/><enum name="CL_INVALID_VALUE" value="-30"/><enum name="CL_INVALID_PLATFORM" value="-32"/>
    <enum name="CL_INVALID_DEVICE" value="-33"/><enum name="CL_INVALID_CONTEXT" value="-34"/><enum name="CL_INVALID_COMMAND_QUEUE" value="-36"/>
    <enum name="CL_INVALID_MEM_OBJECT" value="-38"/><enum name="CL_INVALID_PROGRAM" value="-44"/><enum name="CL_INVALID_KERNEL_NAME" value="-46"/>
    <enum name="CL_INVALID_KERNEL" value="-48"/><enum name="CL_INVALID_ARG_INDEX" value="-49"/><enum name="CL_INVALID_ARG_SIZE" value="-51"/>
    <enum name="CL_INVALID_KERNEL_ARGS" value="-52"/><enum name="CL_INVALID_WORK_GROUP_SIZE" value="-54"/><enum name="CL_INVALID_EVENT" value="-58"/>
    <enum name="CL_INVALID_OPERATION" value="-59"/><enum name="CL_INVALID_BUFFER_SIZE" value="-61"/><enum name="CL_PLATFORM_NOT_FOUND_KHR" value="-1001"/></enums>

  <!-- Platforms, and lookup of extension functions -->
  <types>
    <type category="define">typedef struct _cl_platform_id* <name>cl_platform_id</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_platform_info</name>;</type>
  </types>
  <enums name="cl_platform_info"><enum name="CL_PLATFORM_PROFILE" value="0x0900"/><enum name="CL_PLATFORM_VERSION" value="0x0901"/>
    <enum name="CL_PLATFORM_NAME" value="0x0902"/><enum name="CL_PLATFORM_VENDOR" value="0x0903"/><enum name="CL_PLATFORM_EXTENSIONS" value="0x0904"/>
    <enum name="CL_PLATFORM_ICD_SUFFIX_KHR" value="0x0920"/></enums>
  <commands>
    <command><proto><type>cl_int</type> <name>clGetPlatformIDs</name></proto><param><type>cl_uint</type> <name>num_entries</name></param>
      <param><type>cl_platform_id</type>* <name>platforms</name></param><param><type>cl_uint</type>* <name>num_platforms</name></param></command>
    <command><proto><type>cl_int</type> <name>clIcdGetPlatformIDsKHR</name></proto><param><type>cl_uint</type> <name>num_entries</name></param>
      <param><type>cl_platform_id</type>* <name>platforms</name></param><param><type>cl_uint</type>* <name>num_platforms</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetPlatformInfo</name></proto><param><type>cl_platform_id</type> <name>platform</name></param>
      <param><type>cl_platform_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command suffix="CL_API_SUFFIX__VERSION_1_1_DEPRECATED"><proto><type>void</type>* <name>clGetExtensionFunctionAddress</name></proto>
      <param>const <type>char</type>* <name>func_name</name></param></command>
    <command><proto><type>void</type>* <name>clGetExtensionFunctionAddressForPlatform</name></proto><param><type>cl_platform_id</type> <name>platform</name></param>
      <param>const <type>char</type>* <name>func_name</name></param></command>
  </commands>

  <!-- Devices -->
  <types>
    <type category="define">typedef struct _cl_device_id* <name>cl_device_id</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_device_info</name>;</type>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_device_type</name>;</type>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_device_fp_config</name>;</type>
    <type category="struct" name="cl_device_pci_bus_info_khr"><member><type>cl_uint</type> <name>pci_domain</name></member>
      <member><type>cl_uint</type> <name>pci_bus</name></member><member><type>cl_uint</type> <name>pci_device</name></member>
      <member><type>cl_uint</type> <name>pci_function</name></member></type>
  </types>
  <enums name="cl_device_type" type="bitmask"><enum name="CL_DEVICE_TYPE_DEFAULT" bitpos="0"/><enum name="CL_DEVICE_TYPE_CPU" bitpos="1"/>
    <enum name="CL_DEVICE_TYPE_GPU" bitpos="2"/><enum name="CL_DEVICE_TYPE_ACCELERATOR" bitpos="3"/><enum name="CL_DEVICE_TYPE_CUSTOM" bitpos="4"/>
    <enum name="CL_DEVICE_TYPE_ALL" value="0xFFFFFFFF"/></enums>
  <enums name="cl_device_fp_config" type="bitmask"><enum name="CL_FP_DENORM" bitpos="0"/><enum name="CL_FP_INF_NAN" bitpos="1"/>
    <enum name="CL_FP_ROUND_TO_NEAREST" bitpos="2"/><enum name="CL_FP_ROUND_TO_ZERO" bitpos="3"/><enum name="CL_FP_FMA" bitpos="5"/></enums>
  <enums name="cl_device_info"><enum name="CL_DEVICE_TYPE" value="0x1000"/><enum name="CL_DEVICE_NAME" value="0x102B"/><enum name="CL_DEVICE_VENDOR" value="0x102C"/>
    <enum name="CL_DEVICE_VERSION" value="0x102F"/><enum name="CL_DRIVER_VERSION" value="0x102D"/><enum name="CL_DEVICE_EXTENSIONS" value="0x1030"/>
    <enum name="CL_DEVICE_PLATFORM" value="0x1031"/><enum name="CL_DEVICE_MAX_COMPUTE_UNITS" value="0x1002"/><enum name="CL_DEVICE_GLOBAL_MEM_SIZE" value="0x101F"/>
    <enum name="CL_DEVICE_AVAILABLE" value="0x1027"/><enum name="CL_DEVICE_HALF_FP_CONFIG" value="0x1033"/>
    <enum name="CL_DEVICE_PCI_BUS_INFO_KHR" value="0x410F"/></enums>
  <commands>
    <command><proto><type>cl_int</type> <name>clGetDeviceIDs</name></proto><param><type>cl_platform_id</type> <name>platform</name></param>
      <param><type>cl_device_type</type> <name>device_type</name></param><param><type>cl_uint</type> <name>num_entries</name></param>
      <param><type>cl_device_id</type>* <name>devices</name></param><param><type>cl_uint</type>* <name>num_devices</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetDeviceInfo</name></proto><param><type>cl_device_id</type> <name>device</name></param>
      <param><type>cl_device_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainDevice</name></proto><param><type>cl_device_id</type> <name>device</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseDevice</name></proto><param><type>cl_device_id</type> <name>device</name></param></command>
  </commands>

  <!-- Contexts -->
  <types>
    <type category="define">typedef struct _cl_context* <name>cl_context</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_context_info</name>;</type>
    <type category="define">typedef <type>intptr_t</type> <name>cl_context_properties</name>;</type>
  </types>
  <enums name="cl_context_info"><enum name="CL_CONTEXT_DEVICES" value="0x1081"/></enums>
  <enums name="cl_context_properties"><enum name="CL_CONTEXT_PLATFORM" value="0x1084"/></enums>
  <commands>
    <command><proto><type>cl_context</type> <name>clCreateContext</name></proto><param>const <type>cl_context_properties</type>* <name>properties</name></param>
      <param><type>cl_uint</type> <name>num_devices</name></param><param>const <type>cl_device_id</type>* <name>devices</name></param>
      <param>void (CL_CALLBACK* <name>pfn_notify</name>)(const char* errinfo, const void* private_info, size_t cb, void* user_data)</param>
      <param><type>void</type>* <name>user_data</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetContextInfo</name></proto><param><type>cl_context</type> <name>context</name></param>
      <param><type>cl_context_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainContext</name></proto><param><type>cl_context</type> <name>context</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseContext</name></proto><param><type>cl_context</type> <name>context</name></param></command>
  </commands>

  <!-- Queues -->
  <types>
    <type category="define">typedef struct _cl_command_queue* <name>cl_command_queue</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_command_queue_info</name>;</type>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_command_queue_properties</name>;</type>
    <type category="define">typedef <type>cl_properties</type> <name>cl_queue_properties</name>;</type>
  </types>
  <enums name="cl_command_queue_properties" type="bitmask"><enum name="CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE" bitpos="0"/>
    <enum name="CL_QUEUE_PROFILING_ENABLE" bitpos="1"/></enums>
  <enums name="cl_command_queue_info"><enum name="CL_QUEUE_PROPERTIES" value="0x1093"/></enums>
  <commands>
    <command suffix="CL_API_SUFFIX__VERSION_1_2_DEPRECATED"><proto><type>cl_command_queue</type> <name>clCreateCommandQueue</name></proto>
      <param><type>cl_context</type> <name>context</name></param><param><type>cl_device_id</type> <name>device</name></param>
      <param><type>cl_command_queue_properties</type> <name>properties</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_command_queue</type> <name>clCreateCommandQueueWithProperties</name></proto><param><type>cl_context</type> <name>context</name></param>
      <param><type>cl_device_id</type> <name>device</name></param><param>const <type>cl_queue_properties</type>* <name>properties</name></param>
      <param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clFlush</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param></command>
    <command><proto><type>cl_int</type> <name>clFinish</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainCommandQueue</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseCommandQueue</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param></command>
  </commands>

  <!-- Buffers and transfers -->
  <types>
    <type category="define">typedef struct _cl_mem* <name>cl_mem</name>;</type><type category="define">typedef <type>cl_uint</type> <name>cl_mem_info</name>;</type>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_mem_flags</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_mem_object_type</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_buffer_create_type</name>;</type>
    <type category="struct" name="cl_buffer_region"><member><type>size_t</type> <name>origin</name></member><member><type>size_t</type> <name>size</name></member></type>
  </types>
  <enums name="cl_mem_flags" type="bitmask"><enum name="CL_MEM_READ_WRITE" bitpos="0"/><enum name="CL_MEM_WRITE_ONLY" bitpos="1"/>
    <enum name="CL_MEM_READ_ONLY" bitpos="2"/><enum name="CL_MEM_USE_HOST_PTR" bitpos="3"/><enum name="CL_MEM_ALLOC_HOST_PTR" bitpos="4"/>
    <enum name="CL_MEM_COPY_HOST_PTR" bitpos="5"/></enums>
  <enums name="cl_mem_info"><enum name="CL_MEM_TYPE" value="0x1100"/><enum name="CL_MEM_SIZE" value="0x1102"/></enums>
  <enums name="cl_mem_object_type"><enum name="CL_MEM_OBJECT_BUFFER" value="0x10F0"/></enums>
  <enums name="cl_buffer_create_type"><enum name="CL_BUFFER_CREATE_TYPE_REGION" value="0x1220"/></enums>
  <commands>
    <command><proto><type>cl_mem</type> <name>clCreateBuffer</name></proto><param><type>cl_context</type> <name>context</name></param>
      <param><type>cl_mem_flags</type> <name>flags</name></param><param><type>size_t</type> <name>size</name></param>
      <param><type>void</type>* <name>host_ptr</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_mem</type> <name>clCreateSubBuffer</name></proto><param><type>cl_mem</type> <name>buffer</name></param>
      <param><type>cl_mem_flags</type> <name>flags</name></param><param><type>cl_buffer_create_type</type> <name>buffer_create_type</name></param>
      <param>const <type>void</type>* <name>buffer_create_info</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetMemObjectInfo</name></proto><param><type>cl_mem</type> <name>memobj</name></param>
      <param><type>cl_mem_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clEnqueueReadBuffer</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param>
      <param><type>cl_mem</type> <name>buffer</name></param><param><type>cl_bool</type> <name>blocking_read</name></param>
      <param><type>size_t</type> <name>offset</name></param><param><type>size_t</type> <name>size</name></param><param><type>void</type>* <name>ptr</name></param>
      <param><type>cl_uint</type> <name>num_events_in_wait_list</name></param><param>const <type>cl_event</type>* <name>event_wait_list</name></param>
      <param><type>cl_event</type>* <name>event</name></param></command>
    <command><proto><type>cl_int</type> <name>clEnqueueWriteBuffer</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param>
      <param><type>cl_mem</type> <name>buffer</name></param><param><type>cl_bool</type> <name>blocking_write</name></param>
      <param><type>size_t</type> <name>offset</name></param><param><type>size_t</type> <name>size</name></param><param>const <type>void</type>* <name>ptr</name></param>
      <param><type>cl_uint</type> <name>num_events_in_wait_list</name></param><param>const <type>cl_event</type>* <name>event_wait_list</name></param>
      <param><type>cl_event</type>* <name>event</name></param></command>
    <command><proto><type>cl_int</type> <name>clSetContentSizeBufferPoCL</name></proto><param><type>cl_mem</type> <name>buffer</name></param>
      <param><type>cl_mem</type> <name>content_size_buffer</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainMemObject</name></proto><param><type>cl_mem</type> <name>memobj</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseMemObject</name></proto><param><type>cl_mem</type> <name>memobj</name></param></command>
  </commands>

  <!-- Programs and kernels -->
  <types>
    <type category="define">typedef struct _cl_program* <name>cl_program</name>;</type><type category="define">typedef struct _cl_kernel* <name>cl_kernel</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_program_info</name>;</type>
    <type category="define">typedef <type>cl_uint</type> <name>cl_program_build_info</name>;</type>
  </types>
  <enums name="cl_program_info"><enum name="CL_PROGRAM_DEVICES" value="0x1163"/></enums>
  <enums name="cl_program_build_info"><enum name="CL_PROGRAM_BUILD_LOG" value="0x1183"/></enums>
  <commands>
    <command><proto><type>cl_program</type> <name>clCreateProgramWithSource</name></proto><param><type>cl_context</type> <name>context</name></param>
      <param><type>cl_uint</type> <name>count</name></param><param>const <type>char</type>** <name>strings</name></param>
      <param>const <type>size_t</type>* <name>lengths</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clBuildProgram</name></proto><param><type>cl_program</type> <name>program</name></param>
      <param><type>cl_uint</type> <name>num_devices</name></param><param>const <type>cl_device_id</type>* <name>device_list</name></param>
      <param>const <type>char</type>* <name>options</name></param><param>void (CL_CALLBACK* <name>pfn_notify</name>)(cl_program program, void* user_data)</param>
      <param><type>void</type>* <name>user_data</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetProgramInfo</name></proto><param><type>cl_program</type> <name>program</name></param>
      <param><type>cl_program_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetProgramBuildInfo</name></proto><param><type>cl_program</type> <name>program</name></param>
      <param><type>cl_device_id</type> <name>device</name></param><param><type>cl_program_build_info</type> <name>param_name</name></param>
      <param><type>size_t</type> <name>param_value_size</name></param><param><type>void</type>* <name>param_value</name></param>
      <param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainProgram</name></proto><param><type>cl_program</type> <name>program</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseProgram</name></proto><param><type>cl_program</type> <name>program</name></param></command>
    <command><proto><type>cl_kernel</type> <name>clCreateKernel</name></proto><param><type>cl_program</type> <name>program</name></param>
      <param>const <type>char</type>* <name>kernel_name</name></param><param><type>cl_int</type>* <name>errcode_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clSetKernelArg</name></proto><param><type>cl_kernel</type> <name>kernel</name></param>
      <param><type>cl_uint</type> <name>arg_index</name></param><param><type>size_t</type> <name>arg_size</name></param>
      <param>const <type>void</type>* <name>arg_value</name></param></command>
    <command><proto><type>cl_int</type> <name>clEnqueueNDRangeKernel</name></proto><param><type>cl_command_queue</type> <name>command_queue</name></param>
      <param><type>cl_kernel</type> <name>kernel</name></param><param><type>cl_uint</type> <name>work_dim</name></param>
      <param>const <type>size_t</type>* <name>global_work_offset</name></param><param>const <type>size_t</type>* <name>global_work_size</name></param>
      <param>const <type>size_t</type>* <name>local_work_size</name></param><param><type>cl_uint</type> <name>num_events_in_wait_list</name></param>
      <param>const <type>cl_event</type>* <name>event_wait_list</name></param><param><type>cl_event</type>* <name>event</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainKernel</name></proto><param><type>cl_kernel</type> <name>kernel</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseKernel</name></proto><param><type>cl_kernel</type> <name>kernel</name></param></command>
  </commands>

  <!-- Events -->
  <types>
    <type category="define">typedef struct _cl_event* <name>cl_event</name>;</type><type category="define">typedef <type>cl_uint</type> <name>cl_event_info</name>;</type>
  </types>
  <enums name="cl_event_info"><enum name="CL_EVENT_COMMAND_EXECUTION_STATUS" value="0x11D3"/></enums>
  <enums name="cl_int"><enum name="CL_COMPLETE" value="0x0"/><enum name="CL_RUNNING" value="0x1"/><enum name="CL_SUBMITTED" value="0x2"/>
    <enum name="CL_QUEUED" value="0x3"/></enums>
  <commands>
    <command><proto><type>cl_int</type> <name>clWaitForEvents</name></proto><param><type>cl_uint</type> <name>num_events</name></param>
      <param>const <type>cl_event</type>* <name>event_list</name></param></command>
    <command><proto><type>cl_int</type> <name>clGetEventInfo</name></proto><param><type>cl_event</type> <name>event</name></param>
      <param><type>cl_event_info</type> <name>param_name</name></param><param><type>size_t</type> <name>param_value_size</name></param>
      <param><type>void</type>* <name>param_value</name></param><param><type>size_t</type>* <name>param_value_size_ret</name></param></command>
    <command><proto><type>cl_int</type> <name>clSetEventCallback</name></proto><param><type>cl_event</type> <name>event</name></param>
      <param><type>cl_int</type> <name>command_exec_callback_type</name></param>
      <param>void (CL_CALLBACK* <name>pfn_notify</name>)(cl_event event, cl_int event_command_status, void* user_data)</param>
      <param><type>void</type>* <name>user_data</name></param></command>
    <command><proto><type>cl_int</type> <name>clRetainEvent</name></proto><param><type>cl_event</type> <name>event</name></param></command>
    <command><proto><type>cl_int</type> <name>clReleaseEvent</name></proto><param><type>cl_event</type> <name>event</name></param></command>
  </commands>

  <!-- Core versions; each extends the previous one -->
  <feature api="opencl" name="CL_VERSION_1_0" number="1.0">
    <require><type name="cl_char"/><type name="cl_uchar"/><type name="cl_short"/><type name="cl_ushort"/><type name="cl_int"/><type name="cl_uint"/><type name="cl_long"/>
      <type name="cl_ulong"/><type name="cl_half"/><type name="cl_float"/><type name="cl_double"/><type name="cl_bool"/><type name="cl_bitfield"/>
      <type name="cl_properties"/><type name="cl_platform_id"/><type name="cl_platform_info"/><type name="cl_device_id"/><type name="cl_device_info"/>
      <type name="cl_device_type"/><type name="cl_device_fp_config"/><type name="cl_context"/><type name="cl_context_info"/><type name="cl_context_properties"/>
      <type name="cl_command_queue"/><type name="cl_command_queue_info"/><type name="cl_command_queue_properties"/><type name="cl_mem"/><type name="cl_mem_info"/>
      <type name="cl_mem_flags"/><type name="cl_mem_object_type"/><type name="cl_program"/><type name="cl_kernel"/><type name="cl_program_info"/>
      <type name="cl_program_build_info"/><type name="cl_event"/><type name="cl_event_info"/></require>
    <require comment="cl_bool"><enum name="CL_FALSE"/><enum name="CL_TRUE"/></require>
    <require comment="Error codes"><enum name="CL_SUCCESS"/><enum name="CL_DEVICE_NOT_FOUND"/><enum name="CL_DEVICE_NOT_AVAILABLE"/>
      <enum name="CL_MEM_OBJECT_ALLOCATION_FAILURE"/><enum name="CL_OUT_OF_RESOURCES"/><enum name="CL_OUT_OF_HOST_MEMORY"/><enum name="CL_BUILD_PROGRAM_FAILURE"/>
      <enum name="CL_INVALID_VALUE"/><enum name="CL_INVALID_PLATFORM"/><enum name="CL_INVALID_DEVICE"/><enum name="CL_INVALID_CONTEXT"/>
      <enum name="CL_INVALID_COMMAND_QUEUE"/><enum name="CL_INVALID_MEM_OBJECT"/><enum name="CL_INVALID_PROGRAM"/><enum name="CL_INVALID_KERNEL_NAME"/>
      <enum name="CL_INVALID_KERNEL"/><enum name="CL_INVALID_ARG_INDEX"/><enum name="CL_INVALID_ARG_SIZE"/><enum name="CL_INVALID_KERNEL_ARGS"/>
      <enum name="CL_INVALID_WORK_GROUP_SIZE"/><enum name="CL_INVALID_EVENT"/><enum name="CL_INVALID_OPERATION"/><enum name="CL_INVALID_BUFFER_SIZE"/></require>
    <require comment="cl_platform_info"><enum name="CL_PLATFORM_PROFILE"/><enum name="CL_PLATFORM_VERSION"/><enum name="CL_PLATFORM_NAME"/>
      <enum name="CL_PLATFORM_VENDOR"/><enum name="CL_PLATFORM_EXTENSIONS"/></require>
    <require comment="cl_device_type"><enum name="CL_DEVICE_TYPE_DEFAULT"/><enum name="CL_DEVICE_TYPE_CPU"/><enum name="CL_DEVICE_TYPE_GPU"/>
      <enum name="CL_DEVICE_TYPE_ACCELERATOR"/><enum name="CL_DEVICE_TYPE_ALL"/></require>
    <require comment="cl_device_fp_config"><enum name="CL_FP_DENORM"/><enum name="CL_FP_INF_NAN"/><enum name="CL_FP_ROUND_TO_NEAREST"/><enum name="CL_FP_ROUND_TO_ZERO"/>
      <enum name="CL_FP_FMA"/></require>
    <require comment="cl_device_info"><enum name="CL_DEVICE_TYPE"/><enum name="CL_DEVICE_NAME"/><enum name="CL_DEVICE_VENDOR"/><enum name="CL_DEVICE_VERSION"/>
      <enum name="CL_DRIVER_VERSION"/><enum name="CL_DEVICE_EXTENSIONS"/><enum name="CL_DEVICE_PLATFORM"/><enum name="CL_DEVICE_MAX_COMPUTE_UNITS"/>
      <enum name="CL_DEVICE_GLOBAL_MEM_SIZE"/><enum name="CL_DEVICE_AVAILABLE"/></require>
    <require comment="cl_context_info"><enum name="CL_CONTEXT_DEVICES"/></require>
    <require comment="cl_context_properties"><enum name="CL_CONTEXT_PLATFORM"/></require>
    <require comment="cl_command_queue_properties"><enum name="CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE"/><enum name="CL_QUEUE_PROFILING_ENABLE"/></require>
    <require comment="cl_command_queue_info"><enum name="CL_QUEUE_PROPERTIES"/></require>
    <require comment="cl_mem_flags"><enum name="CL_MEM_READ_WRITE"/><enum name="CL_MEM_WRITE_ONLY"/><enum name="CL_MEM_READ_ONLY"/><enum name="CL_MEM_USE_HOST_PTR"/>
      <enum name="CL_MEM_ALLOC_HOST_PTR"/><enum name="CL_MEM_COPY_HOST_PTR"/></require>
    <require comment="cl_mem_info"><enum name="CL_MEM_TYPE"/><enum name="CL_MEM_SIZE"/></require>
    <require comment="cl_mem_object_type"><enum name="CL_MEM_OBJECT_BUFFER"/></require>
    <require comment="cl_program_info"><enum name="CL_PROGRAM_DEVICES"/></require>
    <require comment="cl_program_build_info"><enum name="CL_PROGRAM_BUILD_LOG"/></require>
    <require comment="cl_event_info"><enum name="CL_EVENT_COMMAND_EXECUTION_STATUS"/></require>
    <require comment="cl_int"><enum name="CL_COMPLETE"/><enum name="CL_RUNNING"/><enum name="CL_SUBMITTED"/><enum name="CL_QUEUED"/></require>
    <require><command name="clGetPlatformIDs"/><command name="clGetPlatformInfo"/><command name="clGetExtensionFunctionAddress"/><command name="clGetDeviceIDs"/>
      <command name="clGetDeviceInfo"/><command name="clCreateContext"/><command name="clGetContextInfo"/><command name="clRetainContext"/>
      <command name="clReleaseContext"/><command name="clCreateCommandQueue"/><command name="clFlush"/><command name="clFinish"/><command name="clRetainCommandQueue"/>
      <command name="clReleaseCommandQueue"/><command name="clCreateBuffer"/><command name="clGetMemObjectInfo"/><command name="clEnqueueReadBuffer"/>
      <command name="clEnqueueWriteBuffer"/><command name="clRetainMemObject"/><command name="clReleaseMemObject"/><command name="clCreateProgramWithSource"/>
      <command name="clBuildProgram"/><command name="clGetProgramInfo"/><command name="clGetProgramBuildInfo"/><command name="clRetainProgram"/>
      <command name="clReleaseProgram"/><command name="clCreateKernel"/><command name="clSetKernelArg"/><command name="clEnqueueNDRangeKernel"/>
      <command name="clRetainKernel"/><command name="clReleaseKernel"/><command name="clWaitForEvents"/><command name="clGetEventInfo"/><command name="clRetainEvent"/>
      <command name="clReleaseEvent"/></require>
  </feature>
  <feature api="opencl" name="CL_VERSION_1_1" number="1.1">
    <require><type name="cl_buffer_create_type"/><type name="cl_buffer_region"/></require>
    <require comment="cl_buffer_create_type"><enum name="CL_BUFFER_CREATE_TYPE_REGION"/></require>
    <require><command name="clCreateSubBuffer"/><command name="clSetEventCallback"/></require>
  </feature>
  <feature api="opencl" name="CL_VERSION_1_2" number="1.2">
    <require comment="cl_device_type"><enum name="CL_DEVICE_TYPE_CUSTOM"/></require>
    <require><command name="clGetExtensionFunctionAddressForPlatform"/><command name="clRetainDevice"/><command name="clReleaseDevice"/></require>
  </feature>
  <feature api="opencl" name="CL_VERSION_2_0" number="2.0">
    <require><type name="cl_queue_properties"/></require>
    <require><command name="clCreateCommandQueueWithProperties"/></require>
  </feature>

  <!-- Extensions -->
  <extensions>
    <extension name="cl_khr_icd" revision="1.0.0" supported="opencl" ratified="opencl">
      <require comment="Error codes"><enum name="CL_PLATFORM_NOT_FOUND_KHR"/></require>
      <require comment="cl_platform_info"><enum name="CL_PLATFORM_ICD_SUFFIX_KHR"/></require>
      <require><command name="clIcdGetPlatformIDsKHR"/></require>
    </extension>
    <extension name="cl_khr_fp16" revision="1.0.0" supported="opencl" ratified="opencl">
      <require comment="cl_device_info"><enum name="CL_DEVICE_HALF_FP_CONFIG"/></require>
    </extension>
    <extension name="cl_khr_pci_bus_info" revision="1.0.0" supported="opencl" ratified="opencl">
      <require><type name="cl_device_pci_bus_info_khr"/></require>
      <require comment="cl_device_info"><enum name="CL_DEVICE_PCI_BUS_INFO_KHR"/></require>
    </extension>
    <extension name="cl_pocl_content_size" revision="0.0.0" supported="opencl">
      <require><command name="clSetContentSizeBufferPoCL"/></require>
    </extension>
  </extensions>
</registry>
