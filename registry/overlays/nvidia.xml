<?xml version="1.0" encoding="UTF-8"?>
<!-- An extension and two device queries of NVIDIA's driver that the Khronos registry does not define. -->
<registry>
    <types>
        <type category="define">typedef <type>cl_bitfield</type> <name>cl_mem_flags_NV</name>;</type>
    </types>
    <enums name="cl_mem_flags_NV" vendor="NVIDIA" type="bitmask">
        <enum bitpos="0" name="CL_MEM_LOCATION_HOST_NV"/>
        <enum bitpos="1" name="CL_MEM_PINNED_NV"/>
    </enums>
    <enums name="cl_device_info" vendor="NVIDIA">
        <enum value="0x4008" name="CL_DEVICE_PCI_BUS_ID_NV"/>
        <enum value="0x4009" name="CL_DEVICE_PCI_SLOT_ID_NV"/>
    </enums>
    <commands>
        <command>
            <proto><type>cl_mem</type> <name>clCreateBufferNV</name></proto>
            <param><type>cl_context</type> <name>context</name></param>
            <param><type>cl_mem_flags</type> <name>flags</name></param>
            <param><type>cl_mem_flags_NV</type> <name>flags_NV</name></param>
            <param><type>size_t</type> <name>size</name></param>
            <param><type>void</type>* <name>host_ptr</name></param>
            <param><type>cl_int</type>* <name>errcode_ret</name></param>
        </command>
    </commands>
    <extensions>
        <extension name="cl_nv_create_buffer" revision="0.0.0" supported="opencl">
            <require>
                <type name="cl_mem_flags_NV"/>
            </require>
            <require comment="cl_mem_flags_NV">
                <enum name="CL_MEM_LOCATION_HOST_NV"/>
                <enum name="CL_MEM_PINNED_NV"/>
            </require>
            <require>
                <command name="clCreateBufferNV"/>
            </require>
        </extension>
        <!-- This project chose this extension name, because an overlay cannot add to an existing
             extension. Drivers provide these queries with cl_nv_device_attribute_query. -->
        <extension name="cl_nv_device_pci_id" revision="0.0.0" supported="opencl">
            <require comment="cl_device_info">
                <enum name="CL_DEVICE_PCI_BUS_ID_NV"/>
                <enum name="CL_DEVICE_PCI_SLOT_ID_NV"/>
            </require>
        </extension>
    </extensions>
</registry>
