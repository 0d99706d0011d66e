//! Decodes image files to 8-bit RGBA, upright.

use std::io::Cursor;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage};

use super::{AssetId, files};
use crate::scene::srgb_from_linear;

const MAX_SIDE: u32 = 16384;

#[derive(Debug)]
pub struct Image {
    pub id: AssetId,
    pub pixels: RgbaImage,
}

impl Image {
    pub fn new(pixels: RgbaImage) -> Arc<Self> {
        Arc::new(Self { id: AssetId::fresh(), pixels })
    }

    pub fn load(path: &Path) -> Result<Arc<Self>> {
        files::read(path).and_then(|bytes| Self::decode(&bytes, path)).with_context(|| path.display().to_string())
    }

    /// The bytes say what the format is. Only TGA has no signature, and needs `name`.
    pub fn decode(bytes: &[u8], name: &Path) -> Result<Arc<Self>> {
        if bytes.starts_with(b"\xabKTX 20") {
            return Ok(Self::new(decode_ktx2(bytes)?));
        }
        let format = image::guess_format(bytes).ok().filter(ImageFormat::reading_enabled);
        let format = format.or(ImageFormat::from_path(name).ok()).context("it is not an image in a known format")?;
        let mut reader = ImageReader::with_format(Cursor::new(bytes), format);
        reader.no_limits();
        let mut decoder = reader.into_decoder()?;
        check_size(decoder.dimensions())?;
        let orientation = decoder.orientation()?;
        let mut decoded = DynamicImage::from_decoder(decoder)?;
        decoded.apply_orientation(orientation);
        if let DynamicImage::ImageRgb32F(linear) = &mut decoded {
            linear.iter_mut().for_each(|channel| *channel = srgb_from_linear(*channel));
        }
        Ok(Self::new(decoded.into_rgba8()))
    }

    pub fn aspect(&self) -> f32 {
        self.pixels.width() as f32 / self.pixels.height() as f32
    }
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
