//! Preconditions on buffers, pipes and allocations.

use super::{get_limit, visit_devices};
use crate::runtime::bounds::Rect;
use crate::runtime::constants::*;
use crate::runtime::{Call, Word};
use crate::{Buffer, Context, Mem, Pod, Result};

/// The size of `long16`, OpenCL's largest type.
const MAX_TYPE_SIZE: usize = 128;

const DEVICE_ACCESS: u64 = CL_MEM_READ_WRITE | CL_MEM_WRITE_ONLY | CL_MEM_READ_ONLY;
const HOST_ACCESS: u64 = CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS;

impl Call {
    /// Checks that `flags` has at most one access mode for the device, and one for the host.
    #[inline]
    pub fn check_mem_flags(self, flags: u64) -> Result<()> {
        if (flags & DEVICE_ACCESS).count_ones() <= 1 && (flags & HOST_ACCESS).count_ones() <= 1 {
            return Ok(());
        }
        self.reject(
            CL_INVALID_VALUE,
            format_args!("flags {flags:#x} have conflicting access modes"),
        )
    }

    /// Checks that `size` is not 0. A recorded command cannot be replaced by a marker.
    #[inline]
    pub fn check_nonzero_size(self, size: impl Word) -> Result<()> {
        match size.to_bits() {
            0 => self.reject(CL_INVALID_VALUE, format_args!("the size is 0")),
            _ => Ok(()),
        }
    }

    /// Checks that `alignment` is 0, or a power of two up to the size of OpenCL's largest type.
    #[inline]
    pub fn check_alignment(self, alignment: impl Word) -> Result<()> {
        let alignment = alignment.to_bits();
        if alignment.count_ones() <= 1 && alignment <= MAX_TYPE_SIZE as u64 {
            return Ok(());
        }
        let detail =
            format_args!("alignment {alignment} is not a power of two up to {MAX_TYPE_SIZE}");
        self.reject(CL_INVALID_VALUE, detail)
    }

    /// Checks that the size of a fill pattern is that of an OpenCL type.
    #[inline(always)]
    pub fn check_pattern<T>(self, _pattern: &T) -> Result<()> {
        let size = size_of::<T>();
        if size.is_power_of_two() && size <= MAX_TYPE_SIZE {
            return Ok(());
        }
        let detail =
            format_args!("pattern size {size} is not a power of two up to {MAX_TYPE_SIZE}");
        self.reject(CL_INVALID_VALUE, detail)
    }

    /// Checks that some device of `context` can allocate `size` bytes.
    #[inline]
    pub fn check_allocation_size(self, context: &Context, size: usize) -> Result<()> {
        self.check_size(context, size as u64, CL_INVALID_BUFFER_SIZE)
    }

    #[inline]
    pub(super) fn check_size(self, context: &Context, size: u64, status: i32) -> Result<()> {
        if size == 0 {
            return self.reject(status, format_args!("the size is 0"));
        }
        // Every device that can hold buffers allows 1 MiB.
        let mut limit = 0;
        if size > 1 << 20 {
            visit_devices(context, &mut |device| {
                limit = get_limit::<u64>(device, CL_DEVICE_MAX_MEM_ALLOC_SIZE).max(limit);
            })?;
        }
        if limit == 0 || size <= limit {
            return Ok(());
        }
        self.reject(status, format_args!("size {size} exceeds the devices' limit of {limit} bytes"))
    }

    /// Checks the size of a pipe, which drivers compute in 32 bits with a header and a spare packet.
    #[inline]
    pub fn check_pipe_size(
        self,
        context: &Context,
        packet_size: u32,
        max_packets: u32,
    ) -> Result<()> {
        const MAX_SIZE: u64 = u32::MAX as u64 - 4096;
        let size = u64::from(packet_size) * (u64::from(max_packets) + 1);
        if packet_size == 0 || max_packets == 0 || size > MAX_SIZE {
            let detail = format_args!(
                "{max_packets} packets of {packet_size} bytes are empty or exceed 4 GiB"
            );
            return self.reject(CL_INVALID_PIPE_SIZE, detail);
        }
        self.check_size(context, size, CL_INVALID_PIPE_SIZE)
    }

    /// Checks the flags, the size and the alignment of a new sub-buffer of `parent`.
    #[cfg(has = "clCreateSubBuffer")]
    #[inline]
    pub(crate) fn check_sub_buffer(
        self,
        parent: &Mem,
        flags: u64,
        offset: usize,
        size: usize,
    ) -> Result<()> {
        self.check_mem_flags(flags)?;
        let state = parent.get_state();
        if state.root != parent.as_raw().addr() {
            return self.reject(CL_INVALID_MEM_OBJECT, format_args!("the buffer is a sub-buffer"));
        }
        if size == 0 {
            return self.reject(CL_INVALID_BUFFER_SIZE, format_args!("the size is 0"));
        }
        let widens = |modes: u64, unrestricted: u64| {
            let (own, inherited) = (flags & modes, state.flags & modes);
            ![0, inherited, CL_MEM_HOST_NO_ACCESS].contains(&own) && inherited & !unrestricted != 0
        };
        if widens(DEVICE_ACCESS, CL_MEM_READ_WRITE) || widens(HOST_ACCESS, 0) {
            let detail =
                format_args!("flags {flags:#x} allow more than the buffer's {:#x}", state.flags);
            return self.reject(CL_INVALID_VALUE, detail);
        }
        // SAFETY: the result is the buffer's context, which the buffer keeps alive.
        let context: Context = unsafe { parent.info(CL_MEM_CONTEXT)?.object() }?;
        let mut alignment = usize::MAX;
        visit_devices(&context, &mut |device| {
            let bit_count = get_limit::<u32>(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
            alignment = alignment.min((bit_count as usize / 8).max(1));
        })?;
        if offset.is_multiple_of(alignment) {
            return Ok(());
        }
        let detail = format_args!("byte offset {offset} is not a multiple of {alignment}");
        self.reject(CL_MISALIGNED_SUB_BUFFER_OFFSET, detail)
    }

    /// Checks that the flags of `mem` let the host read it.
    #[inline(always)]
    pub fn check_host_read(self, mem: &Mem) -> Result<()> {
        self.check_access(mem, CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS, "the host to read")
    }

    /// Checks that the flags of `mem` let the host write it.
    #[inline(always)]
    pub fn check_host_write(self, mem: &Mem) -> Result<()> {
        let forbidden = CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_NO_ACCESS | CL_MEM_IMMUTABLE_EXT;
        self.check_access(mem, forbidden, "the host to write")
    }

    #[inline(always)]
    fn check_access(self, mem: &Mem, forbidden_flags: u64, access: &str) -> Result<()> {
        if mem.get_state().flags & forbidden_flags == 0 {
            return Ok(());
        }
        let detail = format_args!("the flags of the memory object do not allow {access} it");
        self.reject(CL_INVALID_OPERATION, detail)
    }

    /// Checks that the source and the destination of a copy do not overlap. Sizes count elements.
    #[inline]
    pub fn check_disjoint_ranges<T: Pod>(
        self,
        src_buffer: &Buffer<T>,
        dst_buffer: &Buffer<T>,
        src_offset: usize,
        dst_offset: usize,
        len: usize,
    ) -> Result<()> {
        if len == 0 || src_buffer.get_state().root != dst_buffer.get_state().root {
            return Ok(());
        }
        let size = self.to_byte_count::<T>(len)?;
        let locate = |buffer: &Buffer<T>, offset| {
            let offset = self.to_byte_count::<T>(offset)?;
            self.check_range::<T>(buffer.byte_len(), offset, size)?;
            Ok(buffer.get_state().offset + offset)
        };
        let distance = locate(src_buffer, src_offset)?.abs_diff(locate(dst_buffer, dst_offset)?);
        self.check_no_overlap(distance < size)
    }

    /// Checks that the source and the destination of a rectangle's copy do not overlap.
    #[inline]
    pub fn check_disjoint_rects<T: Pod>(
        self,
        src_buffer: &Buffer<T>,
        dst_buffer: &Buffer<T>,
        src_origin: [usize; 3],
        dst_origin: [usize; 3],
        region: [usize; 3],
        src_row_pitch: usize,
        src_slice_pitch: usize,
        dst_row_pitch: usize,
        dst_slice_pitch: usize,
    ) -> Result<()> {
        if src_buffer.get_state().root != dst_buffer.get_state().root {
            return Ok(());
        }
        let region = self.to_byte_point::<T>(region)?;
        let locate = |buffer: &Buffer<T>, origin, row_pitch, slice_pitch| {
            let pitches =
                [self.to_byte_count::<T>(row_pitch)?, self.to_byte_count::<T>(slice_pitch)?];
            let origin = self.to_byte_point::<T>(origin)?;
            let rect = self.locate_rect(buffer.byte_len(), origin, region, pitches)?;
            let offset = buffer.get_state().offset;
            Ok(Rect { start: rect.start + offset, end: rect.end + offset, ..rect })
        };
        let src = locate(src_buffer, src_origin, src_row_pitch, src_slice_pitch)?;
        let dst = locate(dst_buffer, dst_origin, dst_row_pitch, dst_slice_pitch)?;
        if src_buffer.as_raw() == dst_buffer.as_raw()
            && src.row_pitch != dst.row_pitch
            && src.slice_pitch != dst.slice_pitch
        {
            let detail = format_args!("a copy within one buffer cannot change both pitches");
            return self.reject(CL_INVALID_VALUE, detail);
        }
        self.check_no_overlap(do_rects_overlap(src, dst, region))
    }

    #[inline]
    pub(super) fn check_no_overlap(self, overlaps: bool) -> Result<()> {
        if !overlaps {
            return Ok(());
        }
        self.reject(CL_MEM_COPY_OVERLAP, format_args!("the source and the destination overlap"))
    }
}

/// Merges the rows of two rectangles of one `region`, in the order of their offsets.
#[inline]
fn do_rects_overlap(first: Rect, second: Rect, [width, height, depth, _]: [usize; 4]) -> bool {
    if first.end <= second.start || second.end <= first.start {
        return false;
    }
    let get_row_start = |rect: Rect, row: usize| {
        rect.start + row / height * rect.slice_pitch + row % height * rect.row_pitch
    };
    let (mut first_row, mut second_row) = (0, 0);
    while first_row.max(second_row) < height * depth {
        let starts = (get_row_start(first, first_row), get_row_start(second, second_row));
        if starts.0.abs_diff(starts.1) < width {
            return true;
        }
        *(if starts.0 < starts.1 { &mut first_row } else { &mut second_row }) += 1;
    }
    false
}
