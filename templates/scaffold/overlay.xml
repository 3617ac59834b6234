<?xml version="1.0" encoding="UTF-8"?>
<!-- {extension}, in the schema of cl.xml, so that it can be submitted to Khronos unchanged.
     The "tile" is an example object: replace it with your own. -->
<registry>
    <types>
        <!-- A handle is a pointer to an opaque struct. -->
        <type category="define">typedef struct _cl_tile_{vendor}* <name>cl_tile_{vendor}</name>;</type>
        <!-- An alias of cl_bitfield is a set of flags; one of cl_uint is an enumeration. -->
        <type category="define">typedef <type>cl_bitfield</type> <name>cl_tile_flags_{vendor}</name>;</type>
        <type category="define">typedef <type>cl_uint</type> <name>cl_tile_info_{vendor}</name>;</type>
        <type category="struct" name="cl_tile_shape_{vendor}">
            <member><type>cl_uint</type> <name>width</name></member>
            <member><type>cl_uint</type> <name>height</name></member>
        </type>
    </types>

    <enums name="cl_tile_flags_{vendor}" vendor="{VENDOR}" type="bitmask">
        <enum bitpos="0" name="CL_TILE_PINNED_{VENDOR}"/>
        <enum bitpos="1" name="CL_TILE_SPARSE_{VENDOR}"/>
    </enums>

    <!-- This range is a placeholder. Request a range from Khronos before you publish. -->
    <enums name="enums.4F00" start="0x4F00" end="0x4F0F" vendor="{VENDOR}">
        <enum value="0x4F00" name="CL_DEVICE_TILE_COUNT_{VENDOR}"/>
        <enum value="0x4F01" name="CL_TILE_BYTES_{VENDOR}"/>
    </enums>

    <commands>
        <!-- errcode_ret receives the status of a command that returns something else. -->
        <command>
            <proto><type>cl_tile_{vendor}</type> <name>clCreateTile{VENDOR}</name></proto>
            <param><type>cl_context</type> <name>context</name></param>
            <param><type>cl_tile_flags_{vendor}</type> <name>flags</name></param>
            <param>const <type>cl_tile_shape_{vendor}</type>* <name>shape</name></param>
            <param><type>cl_int</type>* <name>errcode_ret</name></param>
        </command>
        <!-- A clRetain and clRelease pair becomes Clone and Drop. -->
        <command>
            <proto><type>cl_int</type> <name>clRetainTile{VENDOR}</name></proto>
            <param><type>cl_tile_{vendor}</type> <name>tile</name></param>
        </command>
        <command>
            <proto><type>cl_int</type> <name>clReleaseTile{VENDOR}</name></proto>
            <param><type>cl_tile_{vendor}</type> <name>tile</name></param>
        </command>
        <!-- These last four parameters make a query. The annotations specify each result type. -->
        <command>
            <proto><type>cl_int</type> <name>clGetTileInfo{VENDOR}</name></proto>
            <param><type>cl_tile_{vendor}</type> <name>tile</name></param>
            <param><type>cl_tile_info_{vendor}</type> <name>param_name</name></param>
            <param><type>size_t</type> <name>param_value_size</name></param>
            <param><type>void</type>* <name>param_value</name></param>
            <param><type>size_t</type>* <name>param_value_size_ret</name></param>
        </command>
    </commands>

    <extensions>
        <!-- In depends, "+" means "and", and "," means "or". -->
        <extension name="{extension}" revision="0.1.0" supported="opencl" depends="CL_VERSION_1_2">
            <require>
                <type name="cl_tile_{vendor}"/>
                <type name="cl_tile_flags_{vendor}"/>
                <type name="cl_tile_info_{vendor}"/>
                <type name="cl_tile_shape_{vendor}"/>
            </require>
            <!-- The comment of a require element specifies the type of its constants. -->
            <require comment="cl_tile_flags_{vendor}">
                <enum name="CL_TILE_PINNED_{VENDOR}"/>
                <enum name="CL_TILE_SPARSE_{VENDOR}"/>
            </require>
            <require comment="cl_device_info">
                <enum name="CL_DEVICE_TILE_COUNT_{VENDOR}"/>
            </require>
            <require comment="cl_tile_info_{vendor}">
                <enum name="CL_TILE_BYTES_{VENDOR}"/>
            </require>
            <require>
                <command name="clCreateTile{VENDOR}"/>
                <command name="clRetainTile{VENDOR}"/>
                <command name="clReleaseTile{VENDOR}"/>
                <command name="clGetTileInfo{VENDOR}"/>
            </require>
        </extension>
    </extensions>
</registry>
