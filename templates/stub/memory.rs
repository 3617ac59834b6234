//! Buffers, images and pipes.

use std::alloc::{Layout, alloc, dealloc};

use crate::args::Args;
use crate::block::{Block, copy_block};
use crate::codes::*;
use crate::command::Returns;
use crate::image::Image;
use crate::support::Result;
use crate::value::Value;

/// The size of the largest allocation.
pub const MAX_SIZE: usize = 1 << 28;
/// The minimum alignment of every allocation.
pub const ALIGNMENT: usize = 128;
/// The initial byte of new memory. It is not zero, so that a test detects a read of it.
const UNINITIALIZED_BYTE: u8 = 0xCD;
/// The size of a buffer that is shared from another API, and of a pipe.
const FOREIGN_SIZE: usize = 1024;

pub struct Allocation {
    pub address: usize,
    layout: Layout,
}

impl Allocation {
    pub fn new(size: usize, alignment: usize) -> Result<Self> {
        if !(1..=MAX_SIZE).contains(&size) {
            return Err(CL_INVALID_BUFFER_SIZE);
        }
        let layout = Layout::from_size_align(size, alignment.max(ALIGNMENT));
        let layout = layout.map_err(|_| CL_INVALID_VALUE)?;
        // SAFETY: the size is not zero, and only what was allocated is written.
        unsafe {
            let start = alloc(layout);
            if start.is_null() {
                return Err(CL_MEM_OBJECT_ALLOCATION_FAILURE);
            }
            start.write_bytes(UNINITIALIZED_BYTE, size);
            Ok(Self { address: start as usize, layout })
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        // SAFETY: it was allocated with this layout.
        unsafe { dealloc(self.address as *mut u8, self.layout) }
    }
}

/// The contents of a memory object, in an allocation, in its parent or in host memory.
pub struct Memory {
    pub address: usize,
    pub size: usize,
    pub image: Option<Image>,
    /// Its `cl_mem_object_type`.
    kind: usize,
    /// Its offset in its parent.
    offset: usize,
    uses_host_ptr: bool,
    _allocation: Option<Allocation>,
}

impl Memory {
    pub fn new(args: &Args, image: Option<Image>, parent: Option<&Self>) -> Result<Self> {
        let (contents, size) = args.command.find_input_bytes().unwrap_or(("host_ptr", "size"));
        let (kind, [offset, size]) = match &image {
            Some(image) => (image.kind, [0, image.get_size()]),
            None if args.command.returns == Returns::Pipe => {
                (CL_MEM_OBJECT_PIPE, [0, FOREIGN_SIZE])
            }
            None if parent.is_some() => {
                (CL_MEM_OBJECT_BUFFER, args.get_value("buffer_create_info").to_words())
            }
            None if args.has_param(size) => (CL_MEM_OBJECT_BUFFER, [0, args.get_word(size)]),
            None => (CL_MEM_OBJECT_BUFFER, [0, FOREIGN_SIZE]),
        };
        let (host, flags) = (args.get_word(contents), args.get_word("flags"));
        if args.has_param(contents)
            && (host != 0) != (flags & (CL_MEM_USE_HOST_PTR | CL_MEM_COPY_HOST_PTR) != 0)
        {
            return Err(CL_INVALID_HOST_PTR);
        }
        let uses_host_ptr = host != 0 && flags & CL_MEM_USE_HOST_PTR != 0;
        let (address, allocation) = match parent {
            _ if size == 0 => return Err(CL_INVALID_BUFFER_SIZE),
            Some(parent) => (parent.get_range(offset, size)?.start, None),
            None if uses_host_ptr => (host, None),
            None => {
                Allocation::new(size, 0).map(|allocation| (allocation.address, Some(allocation)))?
            }
        };
        if host != 0 && allocation.is_some() {
            let (region, pitches) = match &image {
                Some(image) => (image.scale_to_bytes(image.extent), image.pitches),
                None => ([size, 1, 1], [0, 0]),
            };
            let make_block = |start| Block::new(start, size, [0; 3], region, pitches);
            // SAFETY: the host pointer is valid for the size and pitches of the call.
            unsafe { copy_block(make_block(host)?, make_block(address)?) }
        }
        Ok(Self { address, size, image, kind, offset, uses_host_ptr, _allocation: allocation })
    }

    /// Returns `size` bytes at `offset`, or an error if they are out of bounds.
    pub fn get_range(&self, offset: usize, size: usize) -> Result<Block> {
        Block::new(self.address, self.size, [offset, 0, 0], [size, 1, 1], [0, 0])
    }

    pub fn get_query_result(&self, key: &str) -> Option<Value> {
        let word = match key {
            "CL_MEM_TYPE" => self.kind,
            "CL_MEM_SIZE" => self.size,
            "CL_MEM_OFFSET" => self.offset,
            "CL_MEM_HOST_PTR" if self.uses_host_ptr => self.address,
            _ => return self.image.as_ref()?.get_query_result(key),
        };
        Some(word.into())
    }
}
