//! The work of enqueued commands: reading, writing, copying, filling and mapping.

use std::sync::Arc;

use crate::block::{Block, copy_block};
use crate::codes::*;
use crate::image::Image;
use crate::invocation::Invocation;
use crate::memory::Memory;
use crate::object::Object;
use crate::schedule::Work;
use crate::support::Result;
use crate::{events, layout, svm};

/// Enqueues a command, and returns the address that it maps, or 0.
pub fn enqueue_command(call: &Invocation) -> Result<usize> {
    let transfer = Transfer { call, objects: call.list_objects() };
    let mapped = match call.command.name {
        "clEnqueueMapBuffer" => transfer.get_buffer_block("buffer", "offset")?.start,
        "clEnqueueMapImage" => transfer.map_image()?,
        _ => 0,
    };
    events::submit_work(call, transfer.make_work()?).map(|()| mapped)
}

/// Finds the source and the target of a transfer among the arguments.
struct Transfer<'a> {
    call: &'a Invocation<'a>,
    objects: Vec<Arc<Object>>,
}

impl Transfer<'_> {
    fn make_work(&self) -> Result<Work> {
        let (from, to) = match self.call.command.name.trim_start_matches("clEnqueue") {
            "ReadBuffer" => {
                (self.get_buffer_block("buffer", "offset")?, self.get_host_block("ptr")?)
            }
            "WriteBuffer" => {
                (self.get_host_block("ptr")?, self.get_buffer_block("buffer", "offset")?)
            }
            "CopyBuffer" => (
                self.get_buffer_block("src_buffer", "src_offset")?,
                self.get_buffer_block("dst_buffer", "dst_offset")?,
            ),
            "ReadBufferRect" => {
                (self.get_rect_block("buffer", "buffer")?, self.get_rect_block("ptr", "host")?)
            }
            "WriteBufferRect" => {
                (self.get_rect_block("ptr", "host")?, self.get_rect_block("buffer", "buffer")?)
            }
            "CopyBufferRect" => (
                self.get_rect_block("src_buffer", "src")?,
                self.get_rect_block("dst_buffer", "dst")?,
            ),
            "ReadImage" => {
                (self.get_image_block("image", "origin")?, self.get_host_image_block("")?)
            }
            "WriteImage" => {
                (self.get_host_image_block("input_")?, self.get_image_block("image", "origin")?)
            }
            "CopyImage" => (
                self.get_image_block("src_image", "src_origin")?,
                self.get_image_block("dst_image", "dst_origin")?,
            ),
            "CopyImageToBuffer" => {
                let from = self.get_image_block("src_image", "src_origin")?;
                (from, self.get_packed_block("dst_buffer", "dst_offset", from)?)
            }
            "CopyBufferToImage" => {
                let to = self.get_image_block("dst_image", "dst_origin")?;
                (self.get_packed_block("src_buffer", "src_offset", to)?, to)
            }
            "SVMMemcpy" | "SVMMemcpyARM" | "MemcpyINTEL" => {
                (self.get_host_block("src_ptr")?, self.get_host_block("dst_ptr")?)
            }
            "FillBuffer" => return self.make_fill_work(self.get_buffer_block("buffer", "offset")?),
            "SVMMemFill" | "SVMMemFillARM" => {
                return self.make_fill_work(self.get_host_block("svm_ptr")?);
            }
            "MemFillINTEL" => return self.make_fill_work(self.get_host_block("dst_ptr")?),
            "SVMFree" | "SVMFreeARM" => return Ok(svm::make_free_work(self.call)),
            _ => return Ok(Box::new(|| {})),
        };
        if from.region != to.region {
            return Err(CL_INVALID_VALUE);
        }
        // SAFETY: the command holds its objects until it completes, and OpenCL requires the host
        // memory to stay valid as long.
        Ok(Box::new(move || unsafe { copy_block(from, to) }))
    }

    fn make_fill_work(&self, block: Block) -> Result<Work> {
        let (pattern, size) = (self.call.get_value("pattern").bytes().to_vec(), block.region[0]);
        if pattern.is_empty() || !size.is_multiple_of(pattern.len()) {
            return Err(CL_INVALID_VALUE);
        }
        let make_bytes = move || pattern.repeat(size / pattern.len());
        // SAFETY: the block has `size` bytes, which are valid until the command completes.
        Ok(Box::new(move || unsafe { layout::write_bytes(block.start, &make_bytes()) }))
    }

    fn map_image(&self) -> Result<usize> {
        let block = self.get_image_block("image", "origin")?;
        let pitches = self.get_image("image")?.get_reported_pitches();
        for (param, pitch) in ["image_row_pitch", "image_slice_pitch"].into_iter().zip(pitches) {
            // SAFETY: both outputs are null or valid for a write of a `size_t`.
            unsafe { layout::write_bytes(self.call.get_word(param), &pitch.to_ne_bytes()) }
        }
        Ok(block.start)
    }

    fn get_memory(&self, param: &str) -> Result<&Memory> {
        let handle = self.call.get_word(param);
        let object = self.objects.iter().find(|object| Arc::as_ptr(object) as usize == handle);
        object.and_then(|object| object.memory.as_ref()).ok_or(CL_INVALID_MEM_OBJECT)
    }

    fn get_image(&self, param: &str) -> Result<&Image> {
        self.get_memory(param)?.image.as_ref().ok_or(CL_INVALID_MEM_OBJECT)
    }

    /// Returns the address and size of a memory object. Host memory has no known size.
    fn get_bounds(&self, param: &str) -> Result<(usize, usize)> {
        if param.ends_with("ptr") {
            return Ok((self.call.get_word(param), usize::MAX));
        }
        self.get_memory(param).map(|memory| (memory.address, memory.size))
    }

    fn get_size(&self) -> usize {
        self.call.get_word(if self.call.has_param("cb") { "cb" } else { "size" })
    }

    fn get_size3(&self, param: &str) -> [usize; 3] {
        self.call.get_value(param).to_words()
    }

    fn get_pitches(&self, prefix: &str) -> [usize; 2] {
        ["row_pitch", "slice_pitch"].map(|pitch| self.call.get_word(&format!("{prefix}{pitch}")))
    }

    fn get_buffer_block(&self, buffer: &str, offset: &str) -> Result<Block> {
        self.get_memory(buffer)?.get_range(self.call.get_word(offset), self.get_size())
    }

    fn get_host_block(&self, pointer: &str) -> Result<Block> {
        Block::new(self.call.get_word(pointer), usize::MAX, [0; 3], [self.get_size(), 1, 1], [0; 2])
    }

    fn get_rect_block(&self, memory: &str, prefix: &str) -> Result<Block> {
        let ((address, size), origin) =
            (self.get_bounds(memory)?, self.get_size3(&format!("{prefix}_origin")));
        Block::new(
            address,
            size,
            origin,
            self.get_size3("region"),
            self.get_pitches(&format!("{prefix}_")),
        )
    }

    fn get_image_block(&self, param: &str, origin: &str) -> Result<Block> {
        let ((address, size), image) = (self.get_bounds(param)?, self.get_image(param)?);
        let (origin, region) = (self.get_size3(origin), self.get_size3("region"));
        if (0..3).any(|axis| origin[axis].saturating_add(region[axis]) > image.extent[axis]) {
            return Err(CL_INVALID_VALUE);
        }
        Block::new(
            address,
            size,
            image.scale_to_bytes(origin),
            image.scale_to_bytes(region),
            image.pitches,
        )
    }

    fn get_host_image_block(&self, prefix: &str) -> Result<Block> {
        let ((address, size), image) = (self.get_bounds("ptr")?, self.get_image("image")?);
        let pitches = image.convert_host_pitches(self.get_pitches(prefix));
        Block::new(address, size, [0; 3], image.scale_to_bytes(self.get_size3("region")), pitches)
    }

    fn get_packed_block(&self, buffer: &str, offset: &str, pixels: Block) -> Result<Block> {
        let (address, size) = self.get_bounds(buffer)?;
        Block::new(address, size, [self.call.get_word(offset), 0, 0], pixels.region, [0; 2])
    }
}
