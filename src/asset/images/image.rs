//! Decodes image files, upright: to 8-bit RGBA, or to an environment.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageError, ImageFormat, ImageReader, Limits, Pixel, RgbaImage};
use serde::{Deserialize, Serialize};

use super::float_image;
use super::image_losses;
use crate::asset::{AssetId, Panorama, parcel};
use crate::files::{self, Store};
use crate::scene::{Swizzle, linear_from_srgb, srgb_from_linear};

pub const MAX_SIDE: u32 = 16384;

/// What an image holds. A file of floats has either as it is, so only its colours are encoded as sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Content {
    Color,
    Data,
}

impl Content {
    /// Of a triplanar set's slots, only the first holds colours.
    pub fn of_slot(slot: usize) -> Self {
        if slot == 0 { Self::Color } else { Self::Data }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Image {
    pub id: AssetId,
    #[serde(with = "parcel::pixels")]
    pub pixels: RgbaImage,
    /// What its file holds that the pixels lack.
    pub warning: Option<String>,
}

impl PartialEq for Image {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Image {
    pub fn new(pixels: RgbaImage) -> Arc<Self> {
        Arc::new(Self { id: AssetId::fresh(), pixels, warning: None })
    }

    pub fn load(store: &Store, path: &Path, content: Content) -> Result<Arc<Self>> {
        Self::decode(&store.read(path).with_context(|| path.display().to_string())?, path, content)
    }

    /// The bytes say what the format is. Only TGA has no signature, and needs `name`.
    pub fn decode(bytes: &[u8], name: &Path, content: Content) -> Result<Arc<Self>> {
        let decoded = if bytes.starts_with(b"\xabKTX 20") {
            decode_ktx2(bytes).map(Into::into)
        } else {
            decode(bytes, name, |_| Ok(()))
        };
        let decoded = decoded.with_context(|| name.display().to_string())?;
        let warning =
            image_losses::of(bytes, &decoded, content == Content::Color).map(|it| format!("{}: {it}", name.display()));
        Ok(Arc::new(Self { id: AssetId::fresh(), pixels: to_bytes(decoded, content), warning }))
    }

    pub fn swizzled(image: Arc<Self>, swizzle: Option<Swizzle>) -> Arc<Self> {
        let Some(swizzle) = swizzle else { return image };
        let mut pixels = image.pixels.clone();
        for pixel in pixels.pixels_mut() {
            if let Swizzle::Channel { index, is_inverted } = swizzle {
                pixel.0 = [if is_inverted { u8::MAX - pixel[index] } else { pixel[index] }; 4];
            }
            pixel[3] = u8::MAX;
        }
        Self::new(pixels)
    }

    /// The greatest width and the greatest height among some images.
    pub fn largest<'a>(images: impl Iterator<Item = &'a Arc<Self>>) -> (u32, u32) {
        images.fold((1, 1), |size, image| (size.0.max(image.pixels.width()), size.1.max(image.pixels.height())))
    }

    /// A square copy for a list, in which a clear texel is black. It reads only some texels, so any size is quick.
    pub fn thumbnail(&self, side: u32) -> RgbaImage {
        let (width, height) = self.pixels.dimensions();
        let sampled = RgbaImage::from_fn(4 * side, 4 * side, |x, y| {
            let texel = self.pixels[(x * width / (4 * side), y * height / (4 * side))];
            let over_black = |channel: usize| (u16::from(texel[channel]) * u16::from(texel[3]) / 255) as u8;
            image::Rgba([over_black(0), over_black(1), over_black(2), u8::MAX])
        });
        image::imageops::thumbnail(&sampled, side, side)
    }

    pub fn aspect(&self) -> f32 {
        self.pixels.width() as f32 / self.pixels.height() as f32
    }
}

pub fn load_panorama(store: &Store, path: &Path) -> Result<Panorama> {
    let decoded = store.read(path).and_then(|bytes| decode(&bytes, path, Panorama::check_size));
    let linear = match decoded.with_context(|| path.display().to_string())? {
        linear if has_floats(&linear) => linear.into_rgb32f(),
        encoded => {
            let mut pixels = encoded.into_rgb32f();
            pixels.iter_mut().for_each(|channel| *channel = linear_from_srgb(*channel));
            pixels
        }
    };
    Ok(Panorama::of_image(&linear))
}

fn has_floats(image: &DynamicImage) -> bool {
    matches!(image, DynamicImage::ImageRgb32F(_) | DynamicImage::ImageRgba32F(_))
}

fn to_bytes(decoded: DynamicImage, content: Content) -> RgbaImage {
    if !(has_floats(&decoded) && content == Content::Color) {
        return decoded.into_rgba8();
    }
    let mut linear = decoded.into_rgba32f();
    linear.pixels_mut().for_each(|pixel| pixel.apply_without_alpha(srgb_from_linear));
    DynamicImage::from(linear).into_rgba8()
}

/// `check_own_size` may refuse an image before any of it is decoded.
fn decode(bytes: &[u8], name: &Path, check_own_size: fn((u32, u32)) -> Result<()>) -> Result<DynamicImage> {
    let check_sizes = |size| check_own_size(size).and_then(|()| check_size(size));
    // Radiance's first line names the program that wrote the file, and the decoder knows only one.
    if let Some(rest) = bytes.strip_prefix(b"#?").filter(|rest| !rest.starts_with(b"RADIANCE")) {
        let header = rest.iter().position(|byte| *byte == b'\n').map_or(&[][..], |end| &rest[end..]);
        return decode(&[b"#?RADIANCE", header].concat(), name, check_own_size);
    }
    let signed = image::guess_format(bytes).ok();
    if signed == Some(ImageFormat::OpenExr) {
        return float_image::decode_exr(bytes, &check_sizes);
    }
    if let Some(grey) = float_image::decode_grey_tiff(bytes, &check_sizes) {
        return grey;
    }
    let signed = signed.filter(ImageFormat::reading_enabled);
    let format = signed.or((files::extension(name) == "tga").then_some(ImageFormat::Tga));
    let format = format.context("it is not an image in a format that shadelab reads")?;
    let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
    reader.no_limits();
    let mut decoder = reader.into_decoder().map_err(describe)?;
    let (width, height) = decoder.dimensions();
    check_sizes((width, height))?;
    let most_pixels = most_pixels_a_byte(format).saturating_mul(bytes.len() as u64).saturating_add(1 << 20);
    ensure!(u64::from(width) * u64::from(height) <= most_pixels, "it is cut short: it claims {width}x{height} pixels");
    ensure!(format != ImageFormat::Jpeg || jpeg_has_its_end(bytes), "the image is cut short");
    // A frame within the file may claim a size of its own.
    let mut limits = Limits::no_limits();
    limits.max_alloc = Some(4 * decoder.total_bytes() + (16 << 20));
    decoder.set_limits(limits).map_err(describe)?;
    let orientation = decoder.orientation().map_err(describe)?;
    let mut decoded = DynamicImage::from_decoder(decoder).map_err(describe)?;
    decoded.apply_orientation(orientation);
    Ok(decoded)
}

fn describe(error: ImageError) -> anyhow::Error {
    match error {
        ImageError::Unsupported(feature) => anyhow!(feature),
        ImageError::Limits(_) => anyhow!("the image is broken: part of it claims to be far larger than the whole"),
        _ => anyhow!("the image is broken or cut short"),
    }
}

/// The best that each format's compression can do, on an image of one colour.
fn most_pixels_a_byte(format: ImageFormat) -> u64 {
    match format {
        ImageFormat::Png | ImageFormat::Tiff => 8 * 1032,
        ImageFormat::Gif | ImageFormat::Jpeg => 4096,
        ImageFormat::Tga | ImageFormat::Bmp | ImageFormat::Hdr => 128,
        _ => u64::MAX,
    }
}

/// The decoder would fill what is missing with grey.
fn jpeg_has_its_end(bytes: &[u8]) -> bool {
    const START_OF_SCAN: u8 = 0xda;
    let mut rest = &bytes[2..];
    // Segments are stepped over, because one of them may hold a thumbnail with an end of its own.
    while let [0xff, marker, high, low, ..] = *rest
        && marker != START_OF_SCAN
    {
        let length = if marker == 0xff { 1 } else { 2 + usize::from(u16::from_be_bytes([high, low])) };
        rest = rest.get(length..).unwrap_or_default();
    }
    rest.windows(2).any(|pair| pair == [0xff, 0xd9])
}

fn check_size((width, height): (u32, u32)) -> Result<()> {
    ensure!(width > 0 && height > 0, "the image has no pixels");
    ensure!(width.max(height) <= MAX_SIDE, "the image is {width}x{height}; the limit is {MAX_SIDE} px a side");
    Ok(())
}

fn decode_ktx2(bytes: &[u8]) -> Result<RgbaImage> {
    let reader = ktx2::Reader::new(bytes).map_err(|error| anyhow!("broken KTX2 file: {error}"))?;
    let header = reader.header();
    check_size((header.pixel_width, header.pixel_height))?;
    let texels = match header.format {
        None => basisu::Transcoder::new(bytes)
            .and_then(|basis| basis.transcode(0, basisu::TargetFormat::Rgba32, basisu::DecodeFlags::NONE))
            .map_err(|error| anyhow!("broken Basis Universal data: {error:?}"))?,
        Some(ktx2::Format::R8G8B8A8_SRGB | ktx2::Format::R8G8B8A8_UNORM)
            if header.supercompression_scheme.is_none() =>
        {
            reader.levels().next().context("the KTX2 file has no levels")?.data.to_vec()
        }
        Some(format) => {
            anyhow::bail!("KTX2 format {format:?} is not supported; use ETC1S, UASTC or uncompressed RGBA8")
        }
    };
    RgbaImage::from_raw(header.pixel_width, header.pixel_height, texels).context("the KTX2 file is cut short")
}
