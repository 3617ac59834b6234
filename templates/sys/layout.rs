/// Selects a size or offset: with 64-bit pointers, with 32-bit pointers, or with 32-bit pointers
/// where 64-bit integers are aligned to 4 bytes, as on x86 Linux.
#[allow(dead_code)]
const fn by_target(pointer64: usize, pointer32: usize, pointer32_align4: usize) -> usize {
    match (size_of::<usize>(), align_of::<u64>()) {
        (8, _) => pointer64,
        (_, 8) => pointer32,
        _ => pointer32_align4,
    }
}
