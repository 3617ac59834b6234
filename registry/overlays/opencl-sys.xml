<?xml version="1.0" encoding="UTF-8"?>
<!-- The definitions of the crate opencl-sys that have no counterpart in the Khronos registry. -->
<registry>
    <types>
        <type category="define">typedef <type>void</type>* <name>ID3D10Buffer_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>ID3D10Texture2D_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>ID3D10Texture3D_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>ID3D11Buffer_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>ID3D11Texture2D_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>ID3D11Texture3D_ptr</name>;</type>
        <type category="define">typedef <type>void</type>* <name>IDirect3DSurface9_ptr</name>;</type>
        <type category="struct" name="cl_amd_device_topology">
            <member><type>cl_uint</type> <name>type</name></member>
            <member><type>cl_uchar</type> <name>unused</name>[17]</member>
            <member><type>cl_uchar</type> <name>bus</name></member>
            <member><type>cl_uchar</type> <name>device</name></member>
            <member><type>cl_uchar</type> <name>function</name></member>
        </type>
        <!-- cl_image_desc without its anonymous union. -->
        <type category="struct" name="_cl_image_desc">
            <member><type>cl_mem_object_type</type> <name>image_type</name></member>
            <member><type>size_t</type> <name>image_width</name></member>
            <member><type>size_t</type> <name>image_height</name></member>
            <member><type>size_t</type> <name>image_depth</name></member>
            <member><type>size_t</type> <name>image_array_size</name></member>
            <member><type>size_t</type> <name>image_row_pitch</name></member>
            <member><type>size_t</type> <name>image_slice_pitch</name></member>
            <member><type>cl_uint</type> <name>num_mip_levels</name></member>
            <member><type>cl_uint</type> <name>num_samples</name></member>
            <member><type>cl_mem</type> <name>buffer</name></member>
        </type>
        <!-- cl_image_desc with a name for its anonymous union. -->
        <type category="union" name="_cl_image_desc__bindgen_ty_1">
            <member><type>cl_mem</type> <name>buffer</name></member>
            <member><type>cl_mem</type> <name>mem_object</name></member>
        </type>
        <type category="struct" name="_cl_image_desc_anon_union">
            <member><type>cl_mem_object_type</type> <name>image_type</name></member>
            <member><type>size_t</type> <name>image_width</name></member>
            <member><type>size_t</type> <name>image_height</name></member>
            <member><type>size_t</type> <name>image_depth</name></member>
            <member><type>size_t</type> <name>image_array_size</name></member>
            <member><type>size_t</type> <name>image_row_pitch</name></member>
            <member><type>size_t</type> <name>image_slice_pitch</name></member>
            <member><type>cl_uint</type> <name>num_mip_levels</name></member>
            <member><type>cl_uint</type> <name>num_samples</name></member>
            <member><type>_cl_image_desc__bindgen_ty_1</type> <name>__bindgen_anon_1</name></member>
        </type>
    </types>
    <extensions>
        <!-- This project chose this extension name. No driver reports it. -->
        <extension name="cl_sys_compatibility" revision="0.0.0" supported="opencl">
            <require>
                <type name="ID3D10Buffer_ptr"/>
                <type name="ID3D10Texture2D_ptr"/>
                <type name="ID3D10Texture3D_ptr"/>
                <type name="ID3D11Buffer_ptr"/>
                <type name="ID3D11Texture2D_ptr"/>
                <type name="ID3D11Texture3D_ptr"/>
                <type name="IDirect3DSurface9_ptr"/>
                <type name="cl_amd_device_topology"/>
                <type name="_cl_image_desc"/>
                <type name="_cl_image_desc__bindgen_ty_1"/>
                <type name="_cl_image_desc_anon_union"/>
            </require>
            <require comment="cl_int">
                <enum value="1" name="CL_KHR_GL_SHARING"/>
            </require>
        </extension>
    </extensions>
</registry>
