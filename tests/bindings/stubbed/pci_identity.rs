//! The vendor queries for a device's PCI address, which the built-in overlays define.

use std::mem::offset_of;

use crate::harness::*;

/// The `pcie` member of AMD's `cl_device_topology_amd`: a 4-byte type, 17 unused bytes, then the
/// bus, device and function.
fn encode_amd_topology(bus: u8, device: u8, function: u8) -> Value {
    Value::Bytes([&1u32.to_ne_bytes()[..], &[0xEE; 17], &[bus, device, function]].concat())
}

#[test]
fn nvidia_getters_query_the_bus_and_the_slot() {
    assert_eq!((CL_DEVICE_PCI_BUS_ID_NV, CL_DEVICE_PCI_SLOT_ID_NV), (0x4008, 0x4009));
    let Fixture { stub, devices: [device, _], .. } = &Fixture::new();
    stub.answer("CL_DEVICE_PCI_BUS_ID_NV", 0xC1);
    stub.answer("CL_DEVICE_PCI_SLOT_ID_NV", 0x1A);
    assert_eq!(device.pci_bus_id_nv().unwrap(), 0xC1);
    assert_eq!(device.pci_slot_id_nv().unwrap(), 0x1A);
}

#[test]
fn amd_topology_has_the_layout_of_the_c_union() {
    assert_eq!(size_of::<DeviceTopologyPcieAmd>(), size_of::<[u32; 6]>());
    assert_eq!(align_of::<DeviceTopologyPcieAmd>(), align_of::<u32>());
    assert_eq!(offset_of!(DeviceTopologyPcieAmd, bus), 21);
}

#[test]
fn amd_getter_decodes_the_bus_device_and_function() {
    let Fixture { stub, devices: [device, _], .. } = &Fixture::new();
    // A bus number above 127 would be negative in a signed field.
    stub.answer("CL_DEVICE_TOPOLOGY_AMD", encode_amd_topology(0xC1, 3, 2));
    let topology = device.topology_amd().unwrap();
    assert_eq!(topology.topology_type, CL_DEVICE_TOPOLOGY_TYPE_PCIE_AMD);
    assert_eq!((topology.bus, topology.device, topology.function), (0xC1, 3, 2));
}

#[test]
fn getters_require_their_vendor_extension() {
    for (extension, expected) in [
        ("cl_nv_device_attribute_query", [true, true, false]),
        ("cl_amd_device_attribute_query", [false, false, true]),
    ] {
        let extensions = vec![(extension, [1, 0, 0])];
        let Fixture { devices: [device, _], .. } =
            &Fixture::with_platform(opencl_stub::Platform { extensions, ..create_full_platform() });
        let is_supported = [
            device.pci_bus_id_nv().is_ok(),
            device.pci_slot_id_nv().is_ok(),
            device.topology_amd().is_ok(),
        ];
        assert_eq!(is_supported, expected, "{extension}");
    }
}
