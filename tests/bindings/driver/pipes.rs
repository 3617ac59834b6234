//! Pipes.

use opencl_bindings::*;

use crate::fixture::*;

#[test]
fn transfers_packet_between_kernels() {
    const SOURCE: &str = "
        kernel void send(write_only pipe uint p, uint packet) { write_pipe(p, &packet); }
        kernel void receive(read_only pipe uint p, global uint* out) { read_pipe(p, out); }";
    run_test_with(Feature::Pipes, |fixture @ DeviceFixture { context, queue, .. }| {
        let pipe = context.create_pipe(MemUsage::empty(), 4, 8, &PipeProperties::new())?;
        assert_eq!((pipe.packet_size()?, pipe.max_packets()?), (4, 8));

        let (program, out) =
            (context.build_program(SOURCE, "-cl-std=CL2.0")?, fixture.create_sequence_buffer(1)?);
        // SAFETY: the arguments match, and the kernels run in order.
        unsafe {
            queue.launch_task(&mut program.create_kernel("send")?, &[&pipe, &42u32], &[])?;
            queue.launch_task(&mut program.create_kernel("receive")?, &[&pipe, &out], &[])?;
        }
        assert_eq!(fixture.read_buffer(&out)?, [42]);
        Ok(())
    });
}

/// Intel computes `128 + packet_size * (max_packets + 1)` in 32 bits.
#[test]
fn rejects_size_that_wraps_in_driver() {
    run_test_with(Feature::Pipes, |fixture| {
        for (packet_size, max_packets) in
            [(1024, 1 << 22), (1, u32::MAX), (4, (1 << 30) - 1), (1, u32::MAX - 64)]
        {
            if let Ok(pipe) = fixture.context.create_pipe(
                READ_WRITE,
                packet_size,
                max_packets,
                &PipeProperties::new(),
            ) {
                assert!(
                    pipe.size()? >= packet_size as usize * max_packets as usize,
                    "{packet_size} * {max_packets}"
                );
            }
        }
        Ok(())
    });
}
