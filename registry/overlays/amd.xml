<?xml version="1.0" encoding="UTF-8"?>
<!-- AMD entry points and types that the Khronos registry does not define, as ROCm/clr declares them.
     They are untested on AMD hardware. -->
<registry>
    <types>
        <type category="struct" name="cl_bus_address_amd">
            <member><type>cl_ulong</type> <name>surface_bus_address</name></member>
            <member><type>cl_ulong</type> <name>marker_bus_address</name></member>
        </type>
        <!-- The `pcie` member of the union cl_device_topology_amd, with the size and alignment of
             the whole union. AMD's header names the first field `type`. -->
        <type category="struct" name="cl_device_topology_pcie_amd">
            <member><type>cl_uint</type> <name>topology_type</name></member>
            <member><type>cl_uchar</type> <name>unused</name>[17]</member>
            <member><type>cl_uchar</type> <name>bus</name></member>
            <member><type>cl_uchar</type> <name>device</name></member>
            <member><type>cl_uchar</type> <name>function</name></member>
        </type>
        <type category="define">typedef struct _cl_perfcounter_amd* <name>cl_perfcounter_amd</name>;</type>
        <type category="define">typedef <type>cl_ulong</type> <name>cl_perfcounter_property</name>;</type>
        <type category="define">typedef <type>cl_uint</type> <name>cl_perfcounter_info</name>;</type>
        <!-- A 4-byte enum in AMD's header. -->
        <type category="define">typedef <type>cl_uint</type> <name>cl_DeviceClockMode_AMD</name>;</type>
        <type category="struct" name="cl_set_device_clock_mode_input_amd">
            <member><type>cl_DeviceClockMode_AMD</type> <name>clock_mode</name></member>
        </type>
        <type category="struct" name="cl_set_device_clock_mode_output_amd">
            <member><type>cl_float</type> <name>memory_clock_ratio_to_peak</name></member>
            <member><type>cl_float</type> <name>engine_clock_ratio_to_peak</name></member>
        </type>
    </types>
    <!-- AMD's header shifts an int, so bit 31 is sign-extended to 64 bits. This file defines only bit 31. -->
    <enums name="cl_mem_flags" vendor="AMD" type="bitmask">
        <enum bitpos="30" name="CL_MEM_BUS_ADDRESSABLE_AMD"/>
        <enum bitpos="31" name="CL_MEM_EXTERNAL_PHYSICAL_AMD"/>
    </enums>
    <enums name="cl_command_type" vendor="AMD">
        <enum value="0x4080" name="CL_COMMAND_WAIT_SIGNAL_AMD"/>
        <enum value="0x4081" name="CL_COMMAND_WRITE_SIGNAL_AMD"/>
        <enum value="0x4082" name="CL_COMMAND_MAKE_BUFFERS_RESIDENT_AMD"/>
    </enums>
    <enums name="cl_uint" vendor="AMD">
        <enum value="1" name="CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD"/>
    </enums>
    <enums name="cl_perfcounter_info" vendor="AMD">
        <enum value="0" name="CL_PERFCOUNTER_NONE"/>
        <enum value="1" name="CL_PERFCOUNTER_REFERENCE_COUNT"/>
        <enum value="2" name="CL_PERFCOUNTER_DATA"/>
        <enum value="3" name="CL_PERFCOUNTER_GPU_BLOCK_INDEX"/>
        <enum value="4" name="CL_PERFCOUNTER_GPU_COUNTER_INDEX"/>
        <enum value="5" name="CL_PERFCOUNTER_GPU_EVENT_INDEX"/>
    </enums>
    <enums name="cl_DeviceClockMode_AMD" vendor="AMD">
        <enum value="0" name="CL_DEVICE_CLOCK_MODE_DEFAULT_AMD"/>
        <enum value="1" name="CL_DEVICE_CLOCK_MODE_QUERY_AMD"/>
        <enum value="2" name="CL_DEVICE_CLOCK_MODE_PROFILING_AMD"/>
        <enum value="3" name="CL_DEVICE_CLOCK_MODE_MINIMUMMEMORY_AMD"/>
        <enum value="4" name="CL_DEVICE_CLOCK_MODE_MINIMUMENGINE_AMD"/>
        <enum value="5" name="CL_DEVICE_CLOCK_MODE_PEAK_AMD"/>
        <enum value="6" name="CL_DEVICE_CLOCK_MODE_QUERYPROFILING_AMD"/>
        <enum value="7" name="CL_DEVICE_CLOCK_MODE_QUERYPEAK_AMD"/>
    </enums>
    <commands>
        <command>
            <proto><type>cl_int</type> <name>clEnqueueWaitSignalAMD</name></proto>
            <param><type>cl_command_queue</type> <name>command_queue</name></param>
            <param><type>cl_mem</type> <name>mem_object</name></param>
            <param><type>cl_uint</type> <name>value</name></param>
            <param><type>cl_uint</type> <name>num_events</name></param>
            <param>const <type>cl_event</type>* <name>event_wait_list</name></param>
            <param><type>cl_event</type>* <name>event</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clEnqueueWriteSignalAMD</name></proto>
            <param><type>cl_command_queue</type> <name>command_queue</name></param>
            <param><type>cl_mem</type> <name>mem_object</name></param>
            <param><type>cl_uint</type> <name>value</name></param>
            <param><type>cl_ulong</type> <name>offset</name></param>
            <param><type>cl_uint</type> <name>num_events</name></param>
            <param>const <type>cl_event</type>* <name>event_list</name></param>
            <param><type>cl_event</type>* <name>event</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clEnqueueMakeBuffersResidentAMD</name></proto>
            <param><type>cl_command_queue</type> <name>command_queue</name></param>
            <param><type>cl_uint</type> <name>num_mem_objs</name></param>
            <param><type>cl_mem</type>* <name>mem_objects</name></param>
            <param><type>cl_bool</type> <name>blocking_make_resident</name></param>
            <param><type>cl_bus_address_amd</type>* <name>bus_addresses</name></param>
            <param><type>cl_uint</type> <name>num_events</name></param>
            <param>const <type>cl_event</type>* <name>event_list</name></param>
            <param><type>cl_event</type>* <name>event</name></param>
        </command>
        <command>
            <proto><type>cl_perfcounter_amd</type> <name>clCreatePerfCounterAMD</name></proto>
            <param><type>cl_device_id</type> <name>device</name></param>
            <param><type>cl_perfcounter_property</type>* <name>properties</name></param>
            <param><type>cl_int</type>* <name>errcode_ret</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clRetainPerfCounterAMD</name></proto>
            <param><type>cl_perfcounter_amd</type> <name>perf_counter</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clReleasePerfCounterAMD</name></proto>
            <param><type>cl_perfcounter_amd</type> <name>perf_counter</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clEnqueueBeginPerfCounterAMD</name></proto>
            <param><type>cl_command_queue</type> <name>command_queue</name></param>
            <param><type>cl_uint</type> <name>num_perf_counters</name></param>
            <param><type>cl_perfcounter_amd</type>* <name>perf_counters</name></param>
            <param><type>cl_uint</type> <name>num_events_in_wait_list</name></param>
            <param>const <type>cl_event</type>* <name>event_wait_list</name></param>
            <param><type>cl_event</type>* <name>event</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clEnqueueEndPerfCounterAMD</name></proto>
            <param><type>cl_command_queue</type> <name>command_queue</name></param>
            <param><type>cl_uint</type> <name>num_perf_counters</name></param>
            <param><type>cl_perfcounter_amd</type>* <name>perf_counters</name></param>
            <param><type>cl_uint</type> <name>num_events_in_wait_list</name></param>
            <param>const <type>cl_event</type>* <name>event_wait_list</name></param>
            <param><type>cl_event</type>* <name>event</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clGetPerfCounterInfoAMD</name></proto>
            <param><type>cl_perfcounter_amd</type> <name>perf_counter</name></param>
            <param><type>cl_perfcounter_info</type> <name>param_name</name></param>
            <param><type>size_t</type> <name>param_value_size</name></param>
            <param><type>void</type>* <name>param_value</name></param>
            <param><type>size_t</type>* <name>param_value_size_ret</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clSetDeviceClockModeAMD</name></proto>
            <param><type>cl_device_id</type> <name>device</name></param>
            <param><type>cl_set_device_clock_mode_input_amd</type> <name>set_clock_mode_input</name></param>
            <param><type>cl_set_device_clock_mode_output_amd</type>* <name>set_clock_mode_output</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clUnloadPlatformAMD</name></proto>
            <param><type>cl_platform_id</type> <name>platform</name></param>
        </command>
    </commands>
    <extensions>
        <extension name="cl_amd_bus_addressable_memory" revision="0.0.0" supported="opencl" depends="CL_VERSION_1_2">
            <require>
                <type name="cl_bus_address_amd"/>
            </require>
            <require comment="cl_mem_flags">
                <enum name="CL_MEM_BUS_ADDRESSABLE_AMD"/>
                <enum name="CL_MEM_EXTERNAL_PHYSICAL_AMD"/>
            </require>
            <require comment="cl_command_type">
                <enum name="CL_COMMAND_WAIT_SIGNAL_AMD"/>
                <enum name="CL_COMMAND_WRITE_SIGNAL_AMD"/>
                <enum name="CL_COMMAND_MAKE_BUFFERS_RESIDENT_AMD"/>
            </require>
            <require>
                <command name="clEnqueueWaitSignalAMD"/>
                <command name="clEnqueueWriteSignalAMD"/>
                <command name="clEnqueueMakeBuffersResidentAMD"/>
            </require>
        </extension>
        <!-- This project chose this extension name, because an overlay cannot add to an existing
             extension. It contains the result type of a query of cl_amd_device_attribute_query. -->
        <extension name="cl_amd_device_pci_id" revision="0.0.0" supported="opencl">
            <require>
                <type name="cl_device_topology_pcie_amd"/>
            </require>
            <require comment="cl_uint">
                <enum name="CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD"/>
            </require>
        </extension>
        <!-- This project chose the next three extension names. No driver reports them;
             support is detected by a non-null function address. -->
        <extension name="cl_amd_perf_counters" revision="0.0.0" supported="opencl">
            <require>
                <type name="cl_perfcounter_amd"/>
                <type name="cl_perfcounter_property"/>
                <type name="cl_perfcounter_info"/>
            </require>
            <require comment="cl_perfcounter_property">
                <enum name="CL_PERFCOUNTER_NONE"/>
            </require>
            <require comment="cl_perfcounter_info">
                <enum name="CL_PERFCOUNTER_REFERENCE_COUNT"/>
                <enum name="CL_PERFCOUNTER_DATA"/>
            </require>
            <require comment="cl_perfcounter_info and cl_perfcounter_property">
                <enum name="CL_PERFCOUNTER_GPU_BLOCK_INDEX"/>
                <enum name="CL_PERFCOUNTER_GPU_COUNTER_INDEX"/>
                <enum name="CL_PERFCOUNTER_GPU_EVENT_INDEX"/>
            </require>
            <require>
                <command name="clCreatePerfCounterAMD"/>
                <command name="clRetainPerfCounterAMD"/>
                <command name="clReleasePerfCounterAMD"/>
                <command name="clEnqueueBeginPerfCounterAMD"/>
                <command name="clEnqueueEndPerfCounterAMD"/>
                <command name="clGetPerfCounterInfoAMD"/>
            </require>
        </extension>
        <extension name="cl_amd_device_clock_mode" revision="0.0.0" supported="opencl">
            <require>
                <type name="cl_DeviceClockMode_AMD"/>
                <type name="cl_set_device_clock_mode_input_amd"/>
                <type name="cl_set_device_clock_mode_output_amd"/>
            </require>
            <require comment="cl_DeviceClockMode_AMD">
                <enum name="CL_DEVICE_CLOCK_MODE_DEFAULT_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_QUERY_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_PROFILING_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_MINIMUMMEMORY_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_MINIMUMENGINE_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_PEAK_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_QUERYPROFILING_AMD"/>
                <enum name="CL_DEVICE_CLOCK_MODE_QUERYPEAK_AMD"/>
            </require>
            <require>
                <command name="clSetDeviceClockModeAMD"/>
            </require>
        </extension>
        <extension name="cl_amd_unload_platform" revision="0.0.0" supported="opencl">
            <require>
                <command name="clUnloadPlatformAMD"/>
            </require>
        </extension>
    </extensions>
</registry>
