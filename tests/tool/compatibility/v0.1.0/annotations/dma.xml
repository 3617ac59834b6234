<registry>
  <types>
    <type category="define">typedef <type>cl_bitfield</type> <name>cl_dma_flags_acme</name>;</type>
    <type category="define">typedef <type>cl_properties</type> <name>cl_dma_properties_acme</name>;</type>
  </types>
  <enums name="cl_dma_flags_acme" type="bitmask">
    <enum bitpos="0" name="CL_DMA_URGENT_ACME"/>
    <enum bitpos="1" name="CL_DMA_UNORDERED_ACME"/>
  </enums>
  <enums name="enums.4F00" start="0x4F00" end="0x4F0F" vendor="ACME">
    <enum value="0x4F00" name="CL_DEVICE_DMA_LANES_ACME"/>
    <enum value="0x4F01" name="CL_DMA_LANE_ACME"/>
  </enums>
  <commands>
    <command>
      <proto><type>cl_int</type> <name>clSetDmaWeightsACME</name></proto>
      <param><type>cl_device_id</type> <name>device</name></param>
      <param><type>cl_dma_flags_acme</type> <name>flags</name></param>
      <param><type>cl_uint</type> <name>lanes</name></param>
      <param len="lanes">const <type>cl_float</type>* <name>weights</name></param>
    </command>
    <command>
      <proto><type>cl_int</type> <name>clMapDmaWindowACME</name></proto>
      <param><type>cl_device_id</type> <name>device</name></param>
      <param>const <type>cl_dma_properties_acme</type>* <name>properties</name></param>
      <param><type>void</type>* <name>window</name></param>
    </command>
  </commands>
  <extensions>
    <extension name="cl_acme_dma" revision="1.0.0" supported="opencl" depends="CL_VERSION_1_2">
      <require><type name="cl_dma_flags_acme"/><type name="cl_dma_properties_acme"/></require>
      <require><enum name="CL_DMA_URGENT_ACME"/><enum name="CL_DMA_UNORDERED_ACME"/></require>
      <require comment="cl_device_info"><enum name="CL_DEVICE_DMA_LANES_ACME"/></require>
      <require comment="cl_dma_properties_acme"><enum name="CL_DMA_LANE_ACME"/></require>
      <require comment="Error codes"><enum name="CL_DMA_BUSY_ACME" value="-7000"/></require>
      <require><command name="clSetDmaWeightsACME"/><command name="clMapDmaWindowACME"/></require>
    </extension>
  </extensions>
</registry>
