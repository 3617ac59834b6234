//! Programs from SPIR-V.

use opencl_bindings::*;

use crate::fixture::*;

const SPEC_ID: u32 = 7;

/// `kernel void put(global uint* out) { *out = VALUE; }`, where `VALUE` is 42 unless specialized.
fn assemble_module() -> Vec<u8> {
    let [void, uint, pointer, signature, value, put, out, entry, bound] =
        [1, 2, 3, 4, 5, 6, 7, 8, 9];
    let instructions: &[(u32, &[u32])] = &[
        (17, &[4]),                                     // Capability Addresses
        (17, &[6]),                                     // Capability Kernel
        (14, &[2, 2]),                                  // MemoryModel Physical64 OpenCL
        (15, &[6, put, u32::from_le_bytes(*b"put\0")]), // EntryPoint Kernel
        (71, &[value, 1, SPEC_ID]),                     // Decorate SpecId
        (19, &[void]),                                  // TypeVoid
        (21, &[uint, 32, 0]),                           // TypeInt
        (32, &[pointer, 5, uint]),                      // TypePointer CrossWorkgroup
        (33, &[signature, void, pointer]),              // TypeFunction
        (50, &[uint, value, 42]),                       // SpecConstant
        (54, &[void, put, 0, signature]),               // Function
        (55, &[pointer, out]),                          // FunctionParameter
        (248, &[entry]),                                // Label
        (62, &[out, value]),                            // Store
        (253, &[]),                                     // Return
        (56, &[]),                                      // FunctionEnd
    ];
    let mut words = vec![0x0723_0203, 0x0001_0000, 0, bound, 0];
    for (opcode, operands) in instructions {
        words.push((operands.len() as u32 + 1) << 16 | opcode);
        words.extend(*operands);
    }
    bytemuck::cast_slice(&words).to_vec()
}

fn run_put_kernel(fixture: &DeviceFixture, program: &Program) -> Result<u32> {
    let out = fixture.create_sequence_buffer(1)?;
    program.build(&[], "")?;
    // SAFETY: the kernel writes one element of its one buffer.
    unsafe { fixture.queue.launch_task(&mut program.create_kernel("put")?, &[&out], &[]) }?;
    Ok(fixture.read_buffer(&out)?[0])
}

#[test]
fn runs_module_and_returns_il() {
    run_test_with(Feature::SpirV, |fixture| {
        // SAFETY: the module is valid.
        let program = unsafe { fixture.context.create_program_with_il(&assemble_module()) }?;
        assert_eq!(program.il()?, assemble_module());
        assert_eq!(run_put_kernel(fixture, &program)?, 42);
        Ok(())
    });
}

#[test]
fn sets_specialization_constant() {
    run_test_with(Feature::SpirV, |fixture| {
        // SAFETY: the module is valid.
        let program = unsafe { fixture.context.create_program_with_il(&assemble_module()) }?;
        program.set_specialization_constant(SPEC_ID, 5u32)?;
        assert_eq!(run_put_kernel(fixture, &program)?, 5);
        Ok(())
    });
}

#[test]
fn queries_opencl_3_1_spirv_capabilities() {
    const KERNEL_CAPABILITY: u32 = 6;
    run_test_with(Feature::OpenCl(3, 1), |DeviceFixture { device, .. }| {
        assert!(device.spirv_extended_instruction_sets()?.contains(&"OpenCL.std".to_owned()));
        assert!(device.spirv_extensions()?.iter().all(|name| name.starts_with("SPV_")));
        assert!(device.spirv_capabilities()?.contains(&KERNEL_CAPABILITY));
        Ok(())
    });
}
