//! Flags, halves, vectors, lists of objects, and the error type of a scope.

use crate::harness::*;

#[test]
fn flags_have_the_operations_of_bitflags() {
    const BOTH: MapFlags = MapFlags::READ.union(MapFlags::WRITE);
    let (read, write, invalidate) =
        (MapFlags::READ, MapFlags::WRITE, MapFlags::WRITE_INVALIDATE_REGION);
    assert_eq!([BOTH - read, BOTH ^ read, BOTH & write, !(read | invalidate)], [write; 4]);
    assert_eq!(
        (BOTH.bits(), MapFlags::all().bits(), format!("{BOTH:#b} {BOTH:x}")),
        (3, 7, "0b11 3".into())
    );
    assert_eq!(
        [MapFlags::from_bits(3), MapFlags::from_bits(8), MapFlags::from_name("READ")],
        [Some(BOTH), None, Some(read)]
    );
    assert_eq!(MapFlags::from_bits_truncate(11), BOTH);
    assert!(BOTH.intersects(read | invalidate) && !BOTH.is_all() && !BOTH.is_empty());

    let mut flags = MapFlags::from_bits_retain(16);
    flags.insert(BOTH);
    flags.remove(read);
    flags.toggle(invalidate);
    flags.set(write, false);
    flags.extend([read]);
    assert_eq!(Vec::from_iter(flags), [read, invalidate, MapFlags::from_bits_retain(16)]);
    assert_eq!(
        Vec::from_iter(flags.iter_names()),
        [("READ", read), ("WRITE_INVALIDATE_REGION", invalidate)]
    );
    assert_eq!(flags.iter().collect::<MapFlags>(), flags);
    flags -= invalidate;
    flags ^= write;
    flags &= MapFlags::all();
    assert_eq!(flags, BOTH);
}

#[test]
fn constants_are_patterns_and_keys() {
    assert!(matches!(MapFlags::from_raw(2), MapFlags::WRITE));
    assert!(!matches!(MemUsage::READ_ONLY, MemUsage::READ_WRITE));
    assert!(matches!(ChannelOrder::from_raw(CL_RGBA), ChannelOrder::RGBA));
    let keys = [(MapFlags::READ, ChannelOrder::R), (MapFlags::READ, ChannelOrder::A)];
    assert_eq!(std::collections::HashSet::<_>::from_iter([keys[0], keys[1], keys[0]]).len(), 2);
}

#[test]
fn restricted_flags_cannot_gain_a_forbidden_bit() {
    let forbidden = CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR | CL_MEM_EXT_HOST_PTR_QCOM;
    for usage in [MemUsage::all(), !MemUsage::empty(), MemUsage::from_bits_truncate(u64::MAX)] {
        assert_eq!(usage.bits() & forbidden, 0);
        assert!(usage.contains(MemUsage::READ_WRITE | MemUsage::HOST_NO_ACCESS));
    }
    assert_eq!(
        (MemUsage::from_bits(CL_MEM_USE_HOST_PTR), MemUsage::from_name("USE_HOST_PTR")),
        (None, None)
    );
    assert_eq!(MigrationTarget::all(), MigrationTarget::HOST);
}

#[test]
fn every_half_converts_exactly_and_every_midpoint_rounds_to_even() {
    let get_value = |bits: u16| match (i32::from(bits >> 10), f64::from(bits & 0x3FF)) {
        (0, fraction) => fraction * 2f64.powi(-24),
        (exponent, fraction) => (1024.0 + fraction) * 2f64.powi(exponent - 25),
    } as f32;
    for bits in 0..0x7C00 {
        let (value, midpoint) = (get_value(bits), (get_value(bits) + get_value(bits + 1)) / 2.0);
        assert_eq!(
            [bits, bits | 0x8000].map(|bits| Half::from_bits(bits).to_f32()),
            [value, -value]
        );
        let rounded = [value, -value, midpoint.next_down(), midpoint, midpoint.next_up()];
        let expected = [bits, bits | 0x8000, bits, bits + bits % 2, bits + 1];
        assert_eq!(rounded.map(|value| Half::from(value).to_bits()), expected);
    }
    assert_eq!(f32::from(Half::from_f32(f32::MIN)), f32::NEG_INFINITY);
    assert!(Half::from_f32(f32::NAN).to_f32().is_nan());
}

#[test]
fn a_vector_of_three_lanes_converts_from_three_values() {
    assert_eq!(cl_float3::from([1.0, 2.0, 3.0]).s, [1.0, 2.0, 3.0, 0.0]);
    assert_eq!(cl_int4::from([1, 2, 3, 4]).s, [1, 2, 3, 4]);
}

#[test]
fn lists_hold_objects_or_references() {
    let fixture @ Fixture { platform, context, events, .. } = &Fixture::new();
    // SAFETY: no command waits for the event.
    let user_event = unsafe { context.create_user_event() }.unwrap();
    user_event.complete().unwrap();
    let (results, calls) = fixture.stub.record(|| {
        [
            Event::wait_all(&events.to_vec()),
            Event::wait_all(&events[..1]),
            Event::wait_all(events),
            Event::wait_all(&Vec::from_iter(events)),
            Event::wait_all(&[&user_event]),
            Event::wait_all(&[&events[0], &user_event, &events[1]]),
            Event::wait_all(&[]),
        ]
    });
    assert!(results.iter().all(Result::is_ok));
    let waits = calls.iter().filter(|call| call.command == "clWaitForEvents");
    assert_eq!(Vec::from_iter(waits.map(|call| call["num_events"].word())), [2, 1, 2, 2, 1, 3]);
    let context = Context::new(&platform.devices(DeviceType::ALL).unwrap()).unwrap();
    assert_eq!(context.num_devices().unwrap(), 2);
}

#[test]
fn a_scope_returns_the_error_type_of_its_closure() {
    let fixture @ Fixture { queue, buffers: [buffer, _], .. } = &Fixture::new();
    let read = |text: &str, status| -> Result<u32, Box<dyn std::error::Error>> {
        fixture.stub.hold();
        let mut data = [0];
        scope(|scope| {
            queue.read_buffer_scoped(scope, buffer, 0, &mut data, &[])?;
            fixture.stub.complete(status);
            Ok(text.parse()?)
        })
    };
    assert_eq!(read("7", 0).unwrap(), 7);
    assert!(read("seven", 0).unwrap_err().is::<std::num::ParseIntError>());
    assert!(read("7", CL_OUT_OF_RESOURCES).unwrap_err().is::<Error>());
}
