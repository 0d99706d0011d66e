//! A glTF file's bytes: buffers from the GLB, data URIs or files, and views into them, meshopt-compressed or not.

use std::borrow::Cow;
use std::cell::OnceCell;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use meshopt::ffi;
use serde_json::Value;

use super::{Source, item, list, whole};

/// No view of a file within the size limit needs to expand further than this.
const MAX_DECODED_BYTES: usize = 2 << 30;

pub struct Document<'a> {
    pub json: &'a Value,
    buffers: Vec<Cow<'a, [u8]>>,
    decoded_views: Vec<OnceCell<Vec<u8>>>,
}

pub fn read_uri(uri: &str, source: &mut Source<'_>) -> Result<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        return base64::prelude::BASE64_STANDARD.decode(data).context("in a data URI has broken base64");
    }
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    source.read_beside(&decoded).or_else(|error| source.read_beside(uri).map_err(|_| error))
}

impl<'a> Document<'a> {
    pub fn new(json: &'a Value, binary_chunk: Option<&'a [u8]>, source: &mut Source<'_>) -> Result<Self> {
        let buffers = list(&json["buffers"]).iter().enumerate().map(|(index, buffer)| {
            Ok(match buffer["uri"].as_str() {
                _ if meshopt_extension(buffer)["fallback"] == true => Cow::Borrowed(&[][..]),
                Some(uri) => read_uri(uri, source).context("buffer")?.into(),
                None => binary_chunk.filter(|_| index == 0).unwrap_or_default().into(),
            })
        });
        let decoded_views = vec![OnceCell::new(); list(&json["bufferViews"]).len()];
        Ok(Self { json, buffers: buffers.collect::<Result<_>>()?, decoded_views })
    }

    /// A view's bytes and its stride, if it has one.
    pub fn view(&self, index: &Value) -> Result<(&[u8], Option<usize>)> {
        let (number, view) = item(self.json, "bufferViews", index)?;
        let (compressed, stride) = (meshopt_extension(view), whole(&view["byteStride"]).filter(|it| *it > 0));
        if compressed.is_null() {
            return Ok((self.slice(view)?, stride));
        }
        let cell = &self.decoded_views[number];
        let bytes = match cell.get() {
            Some(bytes) => bytes,
            None => {
                let decoded = decode_meshopt(self.slice(compressed)?, compressed)?;
                cell.get_or_init(|| decoded)
            }
        };
        Ok((bytes, stride))
    }

    fn slice(&self, view: &Value) -> Result<&[u8]> {
        let (index, _) = item(self.json, "buffers", &view["buffer"])?;
        let (start, length) = (whole(&view["byteOffset"]).unwrap_or(0), whole(&view["byteLength"]).unwrap_or(0));
        let buffer = &self.buffers[index];
        let end = start.saturating_add(length);
        buffer
            .get(start..end)
            .with_context(|| format!("buffer {index} is cut short: it has {} bytes of {end}", buffer.len()))
    }
}

fn meshopt_extension(owner: &Value) -> &Value {
    let extensions = &owner["extensions"];
    extensions.get("KHR_meshopt_compression").unwrap_or(&extensions["EXT_meshopt_compression"])
}

fn decode_meshopt(packed: &[u8], view: &Value) -> Result<Vec<u8>> {
    let (count, stride) = (whole(&view["count"]).unwrap_or(0), whole(&view["byteStride"]).unwrap_or(0));
    ensure!(count.saturating_mul(stride) <= MAX_DECODED_BYTES, "a meshopt view expands past 2 GiB");
    let is_index = stride == 2 || stride == 4;
    let decode = match view["mode"].as_str() {
        Some("ATTRIBUTES") if (4..=256).contains(&stride) && stride % 4 == 0 => ffi::meshopt_decodeVertexBuffer,
        Some("TRIANGLES") if is_index && count % 3 == 0 => ffi::meshopt_decodeIndexBuffer,
        Some("INDICES") if is_index => ffi::meshopt_decodeIndexSequence,
        _ => bail!("a meshopt view has mode {} with stride {stride} and count {count}", view["mode"]),
    };
    let filter = match view["filter"].as_str() {
        None | Some("NONE") => None,
        Some("OCTAHEDRAL") if stride == 4 || stride == 8 => {
            Some(ffi::meshopt_decodeFilterOct as unsafe extern "C" fn(_, _, _))
        }
        Some("COLOR") if stride == 4 || stride == 8 => Some(ffi::meshopt_decodeFilterColor as _),
        Some("QUATERNION") if stride == 8 => Some(ffi::meshopt_decodeFilterQuat as _),
        Some("EXPONENTIAL") if stride % 4 == 0 => Some(ffi::meshopt_decodeFilterExp as _),
        Some(other) => bail!("a meshopt view has filter {other} with stride {stride}"),
    };
    let mut words = vec![0_u32; (count * stride).div_ceil(4)];
    // SAFETY: `words` is aligned and holds count × stride bytes, and each stride was checked for its function.
    let status = unsafe {
        let status = decode(words.as_mut_ptr().cast(), count, stride, packed.as_ptr(), packed.len());
        filter.inspect(|filter| filter(words.as_mut_ptr().cast(), count, stride));
        status
    };
    ensure!(status == 0, "its meshopt data is broken");
    Ok(bytemuck::cast_slice(&words)[..count * stride].to_vec())
}
