//! A bounds-checked three-dimensional region of memory.

use crate::codes::CL_INVALID_VALUE;
use crate::support::Result;

/// Rows and slices of bytes inside one allocation.
#[derive(Clone, Copy)]
pub struct Block {
    pub start: usize,
    pub region: [usize; 3],
    pitches: [usize; 2],
}

impl Block {
    /// Fails unless the region lies within `size` bytes. A pitch of 0 means tightly packed.
    pub fn new(
        address: usize,
        size: usize,
        origin: [usize; 3],
        region: [usize; 3],
        [row, slice]: [usize; 2],
    ) -> Result<Self> {
        let row = if row == 0 { region[0] } else { row };
        let slice = if slice == 0 { row.saturating_mul(region[1]) } else { slice };
        let get_offset = |[x, y, z]: [usize; 3]| {
            x.checked_add(y.checked_mul(row)?)?.checked_add(z.checked_mul(slice)?)
        };
        let get_start = || {
            let last = [region[0], region[1].checked_sub(1)?, region[2].checked_sub(1)?];
            let first = get_offset(origin)?;
            let is_in_bounds = address != 0 && first.checked_add(get_offset(last)?)? <= size;
            address.checked_add(first).filter(|_| is_in_bounds)
        };
        Ok(Self { start: get_start().ok_or(CL_INVALID_VALUE)?, region, pitches: [row, slice] })
    }

    fn iter_rows(self) -> impl Iterator<Item = usize> {
        let ([_, rows, slices], [row, slice]) = (self.region, self.pitches);
        (0..slices).flat_map(move |z| (0..rows).map(move |y| self.start + y * row + z * slice))
    }
}

/// # Safety
///
/// `from` must be valid for reads and `to` for writes, and their regions must be equal.
pub unsafe fn copy_block(from: Block, to: Block) {
    for (source, target) in from.iter_rows().zip(to.iter_rows()) {
        // SAFETY: each row lies inside its block.
        unsafe { (source as *const u8).copy_to(target as *mut u8, from.region[0]) }
    }
}
