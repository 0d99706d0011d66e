//! Buffers and textures, checked against the device's limits before they are made, and reading them back.

use anyhow::{Result, ensure};
use bytemuck::Pod;
use glam::{UVec2, UVec4};
use image::{ImageBuffer, Pixel, RgbaImage};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Gpu;

type Level<P> = ImageBuffer<P, Vec<<P as Pixel>::Subpixel>>;

/// A texture that each frame fills anew. Equal descriptions share one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Target {
    pub label: &'static str,
    pub slot: usize,
    pub size: UVec2,
    pub format: TextureFormat,
    pub samples: u32,
    /// A compute pass writes it.
    pub is_computed: bool,
    /// A shader reads its samples one by one.
    pub are_samples_read: bool,
}

/// A buffer that frames ask for again and again.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Scratch {
    label: &'static str,
    slot: usize,
    size: u64,
}

impl Target {
    pub fn new(label: &'static str, size: UVec2, format: TextureFormat) -> Self {
        Self { label, slot: 0, size, format, samples: 1, is_computed: false, are_samples_read: false }
    }
}

/// Sizes step by an eighth or less, so a slider that changes a count seldom allocates anew.
pub fn with_room(size: u64) -> u64 {
    size.next_multiple_of((size.next_power_of_two() / 16).max(1))
}

pub fn view_of(texture: &wgpu::Texture) -> wgpu::TextureView {
    texture.create_view(&wgpu::TextureViewDescriptor::default())
}

fn texture_descriptor(
    label: &str,
    size: UVec2,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'_> {
    let size = wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    let dimension = wgpu::TextureDimension::D2;
    wgpu::TextureDescriptor {
        label: Some(label),
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

impl Gpu {
    /// The most bytes that a shader can reach in one buffer.
    pub fn storage_limit(&self) -> u64 {
        self.device.limits.max_storage_buffer_binding_size.min(self.device.limits.max_buffer_size)
    }

    pub fn buffer(&self, label: &str, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let limit = if usage.contains(BufferUsages::STORAGE) {
            self.storage_limit()
        } else {
            self.device.limits.max_buffer_size
        };
        ensure!(
            size <= limit,
            "the {label} need {} MiB, and this device allows {} MiB in one buffer",
            size.div_ceil(1 << 20),
            limit >> 20
        );
        let size = size.max(4).next_multiple_of(4);
        Ok(self.creating().create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        }))
    }

    pub fn filled_buffer<T: Pod>(&self, label: &str, values: &[T], usage: BufferUsages) -> Result<wgpu::Buffer> {
        let buffer = self.buffer(label, size_of_val(values) as u64, usage | BufferUsages::COPY_DST)?;
        self.device.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// A buffer of at least `size` bytes that lasts while frames keep asking for it by label and slot.
    pub fn scratch(&self, label: &'static str, slot: usize, size: u64, usage: BufferUsages) -> Result<wgpu::Buffer> {
        let size = with_room(size.max(1024).next_multiple_of(256)).min(self.storage_limit()).max(size);
        self.buffers.try_get(Scratch { label, slot, size }, |_| self.buffer(label, size, usage))
    }

    /// Writes land before the next submit, so a label and slot can be used once between submits.
    pub fn upload<T: Pod>(
        &self,
        label: &'static str,
        slot: usize,
        values: &[T],
        usage: BufferUsages,
    ) -> Result<wgpu::Buffer> {
        let buffer = self.scratch(label, slot, size_of_val(values) as u64, usage | BufferUsages::COPY_DST)?;
        self.device.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(values));
        Ok(buffer)
    }

    /// A texture of integers, with `in_row` values to a row. A label can be used once between submits.
    pub fn upload_texels<T: Pod>(&self, label: &'static str, values: &[T], in_row: u32) -> Result<wgpu::TextureView> {
        const { assert!(size_of::<T>().is_multiple_of(size_of::<UVec4>())) };
        let row = in_row * size_of::<T>() as u32;
        let size = UVec2::new(row / size_of::<UVec4>() as u32, (values.len() as u32).div_ceil(in_row));
        let mut padded = values.to_vec();
        padded.resize((size.y * in_row) as usize, T::zeroed());
        let view = self.target(Target::new(label, size, TextureFormat::Rgba32Uint))?;
        let rows = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row), rows_per_image: None };
        let texture = view.texture();
        self.device.queue.write_texture(texture.as_image_copy(), bytemuck::cast_slice(&padded), rows, texture.size());
        Ok(view)
    }

    pub fn check_picture_size(&self, size: UVec2) -> Result<()> {
        let limit = self.device.limits.max_texture_dimension_2d;
        ensure!(
            size.max_element() <= limit,
            "a {}x{} picture is past this device's limit of {limit} px a side",
            size.x,
            size.y
        );
        ensure!(size.min_element() > 0, "a picture needs at least one pixel each way");
        Ok(())
    }

    pub fn target(&self, target: Target) -> Result<wgpu::TextureView> {
        self.targets.try_get(target, |_| {
            self.check_picture_size(target.size)?;
            let mut usage =
                if target.is_computed { TextureUsages::STORAGE_BINDING } else { TextureUsages::RENDER_ATTACHMENT };
            usage.set(TextureUsages::TEXTURE_BINDING, target.samples == 1 || target.are_samples_read);
            // GL cannot copy a depth texture.
            usage.set(
                TextureUsages::COPY_SRC | TextureUsages::COPY_DST,
                target.samples == 1 && target.format.has_color_aspect(),
            );
            let descriptor = texture_descriptor(target.label, target.size, target.format, usage);
            let texture =
                self.creating().create_texture(&wgpu::TextureDescriptor { sample_count: target.samples, ..descriptor });
            let too_large = |error: anyhow::Error| {
                error.context(format!("a {}x{} picture is too large for this device", target.size.x, target.size.y))
            };
            self.device.check().map_err(too_large).map(|()| view_of(&texture))
        })
    }

    /// Each of `layers` is a chain of mip levels. `depth` may exceed their number.
    pub fn texture<P: Pixel<Subpixel: Pod>>(
        &self,
        layers: &[Vec<Level<P>>],
        depth: u32,
        format: TextureFormat,
    ) -> wgpu::Texture {
        let mut descriptor = texture_descriptor(
            "image",
            layers[0][0].dimensions().into(),
            format,
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        );
        (descriptor.mip_level_count, descriptor.size.depth_or_array_layers) = (layers[0].len() as u32, depth);
        let texture = self.creating().create_texture(&descriptor);
        for (levels, z) in layers.iter().zip(0..) {
            for (level, mip_level) in levels.iter().zip(0..) {
                let place = wgpu::TexelCopyTextureInfo {
                    mip_level,
                    origin: wgpu::Origin3d { x: 0, y: 0, z },
                    ..texture.as_image_copy()
                };
                let rows = wgpu::TexelCopyBufferLayout {
                    offset: 0,
                    bytes_per_row: Some(level.width() * size_of::<P>() as u32),
                    rows_per_image: None,
                };
                let size = wgpu::Extent3d { width: level.width(), height: level.height(), depth_or_array_layers: 1 };
                self.device.queue.write_texture(place, bytemuck::cast_slice(level), rows, size);
            }
        }
        texture
    }

    /// Hands over the first `size` bytes of a mappable buffer, once the GPU has finished with it.
    pub async fn read_buffer<T>(&self, buffer: &wgpu::Buffer, size: u64, read: impl FnOnce(&[u8]) -> T) -> Result<T> {
        let mapped = self.device.until(|done| buffer.map_async(wgpu::MapMode::Read, ..size, |_| done())).await;
        let value = mapped.and_then(|()| Ok(read(&buffer.get_mapped_range(..size)?)));
        // After a fault too, so that the next frame finds the buffer free.
        buffer.unmap();
        value
    }

    /// The texels of a rectangle, row after row with no padding.
    pub async fn read_texels(&self, texture: &wgpu::Texture, corner: UVec2, extent: UVec2) -> Result<Vec<u8>> {
        let row = extent.x * texture.format().block_copy_size(None).unwrap_or(4);
        let padded = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(padded) * u64::from(extent.y);
        let buffer = self.scratch("picture's pixels", 0, size, BufferUsages::MAP_READ | BufferUsages::COPY_DST)?;
        let mut encoder = self.device.wgpu.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded), rows_per_image: None };
        let origin = wgpu::Origin3d { x: corner.x, y: corner.y, z: 0 };
        encoder.copy_texture_to_buffer(
            wgpu::TexelCopyTextureInfo { origin, ..texture.as_image_copy() },
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            wgpu::Extent3d { width: extent.x, height: extent.y, depth_or_array_layers: 1 },
        );
        self.device.queue.submit([encoder.finish()]);
        let unpadded =
            |bytes: &[u8]| bytes.chunks(padded as usize).map(|it| &it[..row as usize]).collect::<Vec<_>>().concat();
        self.read_buffer(&buffer, size, unpadded).await
    }

    pub async fn read_image(&self, texture: &wgpu::Texture) -> Result<RgbaImage> {
        let size = UVec2::new(texture.width(), texture.height());
        let image = RgbaImage::from_raw(size.x, size.y, self.read_texels(texture, UVec2::ZERO, size).await?);
        image.ok_or_else(|| anyhow::anyhow!("the texture is not 8-bit RGBA"))
    }
}
