//! Operations on images. All formats have unsigned integer channels, so fills are exact.

use std::rc::Rc;

use opencl_bindings::*;

use super::buffers::{MAX_HOST_LEN, choose_buffer_near};
use super::memory::{Access, Expected, Rectangle, Storage};
use super::transfer::*;
use super::worker::{Worker, insert_bounded, log, remove_random};
use crate::fixture::*;

/// Each format with its channel count and the bytes per channel.
const FORMATS: [(ImageFormat, usize, usize); 3] = [
    (ImageFormat::new(ChannelOrder::R, ChannelType::UNSIGNED_INT8), 1, 1),
    (RGBA8, 4, 1),
    (ImageFormat::new(ChannelOrder::RGBA, ChannelType::UNSIGNED_INT32), 4, 4),
];

#[derive(Clone)]
pub struct ImageModel {
    image: Image,
    storage: Rc<Storage>,
    shape: ImageShape,
    extent: [usize; 3],
    channel_count: usize,
    channel_size: usize,
}

impl ImageModel {
    fn get_pixel_size(&self) -> usize {
        self.channel_count * self.channel_size
    }

    fn access_region(&self, origin: [usize; 3], region: [usize; 3]) -> Side<'_> {
        let [width, height, _] = self.extent;
        let rectangle = Rectangle { origin, region, row_pitch: width, slice_pitch: width * height };
        let is_inside =
            |axis: usize| origin[axis].saturating_add(region[axis]) <= self.extent[axis];
        let access = if (0..3).all(is_inside) {
            Access::from_rectangle(rectangle, self.get_pixel_size(), usize::MAX)
        } else {
            Access::INVALID
        };
        (&self.storage, access)
    }

    pub fn verify(&self, worker: &mut Worker<'_>) -> Result<()> {
        log!(worker, "verify {self}");
        assert_eq!(
            (self.image.extent(), self.image.element_size()?),
            (self.extent, self.get_pixel_size())
        );
        verify_contents(
            worker,
            &self.image,
            self.access_region(ORIGIN, self.extent),
            |queue, data, wait_list| {
                queue.read_image(&self.image, ORIGIN, self.extent, 0, 0, data, wait_list)
            },
        )
    }
}

impl std::fmt::Display for ImageModel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (id, shape, pixel_size) = (self.storage.id, self.shape, self.get_pixel_size());
        write!(formatter, "image {id} ({shape:?}, {pixel_size}-byte pixels)")
    }
}

fn choose_image(worker: &mut Worker<'_>) -> Option<ImageModel> {
    worker.rng.choice(&worker.images).cloned()
}

fn choose_region(worker: &mut Worker<'_>, extent: [usize; 3]) -> [usize; 3] {
    extent.map(|limit| worker.choose_nonzero_size(limit))
}

fn choose_origin(worker: &mut Worker<'_>, extent: [usize; 3], region: [usize; 3]) -> [usize; 3] {
    std::array::from_fn(|axis| worker.choose_size(extent[axis].saturating_sub(region[axis])))
}

fn multiply_saturating(extent: [usize; 3], pixel_size: usize) -> usize {
    extent.into_iter().fold(pixel_size, usize::saturating_mul)
}

pub fn create_image(worker: &mut Worker<'_>) -> Result<()> {
    if !worker.fixture.supports(Feature::Images) {
        return Ok(());
    }
    let (target, id) = (worker.choose_target(), worker.allocate_id());
    let (format, channel_count, channel_size) = worker.rng.choice(FORMATS).unwrap();
    let [width, height, depth] = choose_region(worker, [7, 4, 3]);
    let shapes = [
        (ImageShape::D1(width), [width, 1, 1]),
        (ImageShape::D1Array(width, height), [width, height, 1]),
        (ImageShape::D2(width, height), [width, height, 1]),
        (ImageShape::D2Array(width, height, depth), [width, height, depth]),
        (ImageShape::D3(width, height, depth), [width, height, depth]),
    ];
    let (shape, extent) = worker.rng.choice(shapes).unwrap();
    log!(worker, "create image {id} in context {}: {shape:?}, {format:?}", target.id);
    let byte_len = multiply_saturating(extent, channel_count * channel_size);
    let mut bytes = worker.generate_elements(byte_len.min(MAX_HOST_LEN));
    let result = if worker.flip_coin(4) {
        bytes.fill(0);
        target.context.create_image_zeroed(READ_WRITE, format, shape)
    } else {
        target.context.create_image(READ_WRITE, format, shape, &bytes)
    };
    // OpenCL 1.x requires a depth above 1.
    let expected = Expected::require((1..=MAX_HOST_LEN).contains(&byte_len))
        .max(Expected::prefer(!matches!(shape, ImageShape::D3(_, _, 1))));
    if let Some(image) = expected.verify(result) {
        let storage = Storage::new(id, target.id, bytes);
        let model = ImageModel { image, storage, shape, extent, channel_count, channel_size };
        insert_bounded(&mut worker.rng, &mut worker.images, model);
    }
    Ok(())
}

pub fn clone_or_drop_image(worker: &mut Worker<'_>) -> Result<()> {
    if let Some(model) = remove_random(&mut worker.rng, &mut worker.images) {
        log!(worker, "clone or drop {model}");
        worker.images.extend(vec![model; worker.rng.usize(..3)]);
    }
    Ok(())
}

pub fn verify_image(worker: &mut Worker<'_>) -> Result<()> {
    choose_image(worker).map_or(Ok(()), |model| model.verify(worker))
}

pub fn transfer_region<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_image(worker) else { return Ok(()) };
    let (image, pixel_size, element_size) = (&model.image, model.get_pixel_size(), size_of::<T>());
    let region = choose_region(worker, model.extent);
    let origin = choose_origin(worker, model.extent, region);
    // In host memory, the layers of a 1D array are slices.
    let [row_count, slice_count] = match model.shape {
        ImageShape::D1Array(..) => [1, region[1]],
        _ => [region[1], region[2]],
    };
    let row_size = region[0].saturating_mul(pixel_size);
    let row_pitch =
        worker.choose_pitch(row_size.div_ceil(element_size), pixel_size.div_ceil(element_size));
    let padded_row_size = row_size.max(row_pitch.saturating_mul(element_size));
    let plane_size = padded_row_size.saturating_mul(row_count);
    let has_slices = !matches!(model.shape, ImageShape::D1(_) | ImageShape::D2(..));
    let slice_pitch = if has_slices {
        worker
            .choose_pitch(plane_size.div_ceil(element_size), padded_row_size.div_ceil(element_size))
    } else {
        0
    };
    let host = Rectangle {
        origin: ORIGIN,
        region: [row_size, row_count, slice_count],
        row_pitch: row_pitch.saturating_mul(element_size),
        slice_pitch: slice_pitch.saturating_mul(element_size),
    };
    let padded_len =
        plane_size.max(host.slice_pitch).saturating_mul(slice_count).div_ceil(element_size);
    let host_len = if worker.flip_coin(8) { worker.choose_size(padded_len) } else { padded_len }
        .min(MAX_HOST_LEN);
    log!(
        worker,
        "transfer {model} at {origin:?}, region {region:?}, pitches {row_pitch} and {slice_pitch} x {element_size} bytes"
    );
    let mut host_access = Access::from_rectangle(host, 1, host_len * element_size);
    // The wrapper may require the padding after the last row.
    let is_portable = host_len >= padded_len && padded_row_size.is_multiple_of(pixel_size);
    host_access.expected = host_access.expected.max(Expected::prefer(is_portable));
    run_transfer(
        worker,
        model.access_region(origin, region),
        (host_len, host_access),
        transfer_with!([read_image, read_image_scoped, read_image_owned](
            image,
            origin,
            region,
            row_pitch,
            slice_pitch
        )),
        transfer_with!([write_image, write_image_scoped, write_image_owned](
            image,
            origin,
            region,
            row_pitch,
            slice_pitch
        )),
    );
    Ok(())
}

pub fn fill_region(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_image(worker) else { return Ok(()) };
    let region = choose_region(worker, model.extent);
    let origin = choose_origin(worker, model.extent, region);
    let color: [u32; 4] = std::array::from_fn(|_| worker.rng.u32(..300));
    log!(worker, "fill {model} at {origin:?}, region {region:?}, with {color:?}");
    let channels = &color[..model.channel_count];
    let pixel = match model.channel_size {
        1 => channels.iter().map(|&channel| channel.try_into().unwrap_or(u8::MAX)).collect(),
        _ => bytemuck::cast_slice(channels).to_vec(),
    };
    run_fill(worker, model.access_region(origin, region), &pixel, |queue, wait_list| {
        queue.fill_image(&model.image, color, origin, region, wait_list)
    });
    Ok(())
}

pub fn copy_region(worker: &mut Worker<'_>) -> Result<()> {
    let Some(source) = choose_image(worker) else { return Ok(()) };
    let is_compatible = |target: &ImageModel| {
        target.get_pixel_size() == source.get_pixel_size()
            && target.storage.context_id == source.storage.context_id
    };
    let is_any_target = worker.flip_coin(10);
    let targets = worker.images.iter().filter(|target| is_any_target || is_compatible(target));
    let target = worker.rng.choice(Vec::from_iter(targets)).unwrap().clone();
    let region = choose_region(
        worker,
        std::array::from_fn(|axis| source.extent[axis].min(target.extent[axis])),
    );
    let [source_origin, target_origin] =
        [&source, &target].map(|model| choose_origin(worker, model.extent, region));
    log!(
        worker,
        "copy region {region:?}: {source} at {source_origin:?} to {target} at {target_origin:?}"
    );
    run_copy(
        worker,
        source.access_region(source_origin, region),
        target.access_region(target_origin, region),
        Expected::require(is_compatible(&target)),
        |queue, wait_list| {
            queue.copy_image(
                &source.image,
                &target.image,
                source_origin,
                target_origin,
                region,
                wait_list,
            )
        },
    );
    Ok(())
}

/// Copies from an image to a buffer, or in the other direction.
pub fn copy_with_buffer<T: Pod>(worker: &mut Worker<'_>) -> Result<()> {
    let Some(model) = choose_image(worker) else { return Ok(()) };
    let Some(buffer_model) = choose_buffer_near(worker, &model.storage) else { return Ok(()) };
    let (image, buffer, element_size) = (&model.image, &buffer_model.cast::<T>(), size_of::<T>());
    let region = choose_region(worker, model.extent);
    let origin = choose_origin(worker, model.extent, region);
    let byte_len = multiply_saturating(region, model.get_pixel_size());
    let offset = worker.choose_size(buffer.byte_len().saturating_sub(byte_len) / element_size);
    let (byte_offset, is_to_buffer) = (offset.saturating_mul(element_size), worker.rng.bool());
    log!(
        worker,
        "copy {model} at {origin:?}, region {region:?}, and {buffer_model} at byte {byte_offset}, is_to_buffer {is_to_buffer}"
    );
    let (pixels, bytes) = (
        model.access_region(origin, region),
        buffer_model.access_range::<u8>(byte_offset, byte_len),
    );
    let expected = Expected::prefer(byte_offset.is_multiple_of(model.get_pixel_size()));
    if is_to_buffer {
        run_copy(worker, pixels, bytes, expected, |queue, wait_list| {
            queue.copy_image_to_buffer(image, buffer, origin, region, offset, wait_list)
        });
    } else {
        run_copy(worker, bytes, pixels, expected, |queue, wait_list| {
            queue.copy_buffer_to_image(buffer, image, offset, origin, region, wait_list)
        });
    }
    Ok(())
}
