<?xml version="1.0" encoding="UTF-8"?>
<registry>
    <types>
        <type category="define">typedef struct _cl_tile_acme* <name>cl_tile_acme</name>;</type>
        <type category="define">typedef <type>cl_bitfield</type> <name>cl_tile_flags_acme</name>;</type>
        <type category="define">typedef <type>cl_uint</type> <name>cl_tile_info_acme</name>;</type>
        <type category="struct" name="cl_tile_shape_acme">
            <member><type>cl_uint</type> <name>width</name></member>
            <member><type>cl_uint</type> <name>height</name></member>
        </type>
    </types>

    <enums name="cl_tile_flags_acme" vendor="ACME" type="bitmask">
        <enum bitpos="0" name="CL_TILE_PINNED_ACME"/>
        <enum bitpos="1" name="CL_TILE_SPARSE_ACME"/>
    </enums>

    <enums name="enums.4F00" start="0x4F00" end="0x4F0F" vendor="ACME">
        <enum value="0x4F00" name="CL_DEVICE_TILE_COUNT_ACME"/>
        <enum value="0x4F01" name="CL_TILE_BYTES_ACME"/>
    </enums>

    <commands>
        <command>
            <proto><type>cl_tile_acme</type> <name>clCreateTileACME</name></proto>
            <param><type>cl_context</type> <name>context</name></param>
            <param><type>cl_tile_flags_acme</type> <name>flags</name></param>
            <param>const <type>cl_tile_shape_acme</type>* <name>shape</name></param>
            <param><type>cl_int</type>* <name>errcode_ret</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clRetainTileACME</name></proto>
            <param><type>cl_tile_acme</type> <name>tile</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clReleaseTileACME</name></proto>
            <param><type>cl_tile_acme</type> <name>tile</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clGetTileInfoACME</name></proto>
            <param><type>cl_tile_acme</type> <name>tile</name></param>
            <param><type>cl_tile_info_acme</type> <name>param_name</name></param>
            <param><type>size_t</type> <name>param_value_size</name></param>
            <param><type>void</type>* <name>param_value</name></param>
            <param><type>size_t</type>* <name>param_value_size_ret</name></param>
        </command>
    </commands>

    <extensions>
        <extension name="cl_acme_tiles" revision="0.1.0" supported="opencl" depends="CL_VERSION_1_2">
            <require>
                <type name="cl_tile_acme"/>
                <type name="cl_tile_flags_acme"/>
                <type name="cl_tile_info_acme"/>
                <type name="cl_tile_shape_acme"/>
            </require>
            <require comment="cl_tile_flags_acme">
                <enum name="CL_TILE_PINNED_ACME"/>
                <enum name="CL_TILE_SPARSE_ACME"/>
            </require>
            <require comment="cl_device_info">
                <enum name="CL_DEVICE_TILE_COUNT_ACME"/>
            </require>
            <require comment="cl_tile_info_acme">
                <enum name="CL_TILE_BYTES_ACME"/>
            </require>
            <require>
                <command name="clCreateTileACME"/>
                <command name="clRetainTileACME"/>
                <command name="clReleaseTileACME"/>
                <command name="clGetTileInfoACME"/>
            </require>
        </extension>
    </extensions>
</registry>
