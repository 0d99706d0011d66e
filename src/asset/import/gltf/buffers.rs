//! A glTF file's bytes: buffers from the GLB, data URIs or files, and views into them, meshopt-compressed or not.

use std::cell::{Cell, OnceCell};
use std::path::PathBuf;
use std::rc::Rc;

use anyhow::{Context, Result, bail, ensure};
use base64::Engine;
use meshopt::ffi;
use rustc_hash::FxHashMap;
use serde_json::Value;

use super::json::{item, list, whole};
use crate::asset::import::source::Source;

/// No view of a file within the size limit needs to expand further than this.
const MAX_DECODED_BYTES: usize = 2 << 30;
/// meshopt's best is two bits for each 256 bytes.
const MAX_MESHOPT_RATIO: usize = 1024;

enum Buffer<'a> {
    Chunk(&'a [u8]),
    Read(Rc<Vec<u8>>),
}

pub struct Document<'a> {
    pub json: &'a Value,
    /// The bytes of the JSON and of all the buffers.
    pub size: usize,
    buffers: Vec<Buffer<'a>>,
    decoded_views: Vec<OnceCell<Vec<u8>>>,
    spent: Cell<usize>,
}

/// `None` when the URI names a file.
pub fn read_data_uri(uri: &str) -> Option<Result<Vec<u8>>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(',')?;
    Some(base64::prelude::BASE64_STANDARD.decode(data).context("in a data URI has broken base64"))
}

impl<'a> Document<'a> {
    pub fn new(
        json: &'a Value,
        json_size: usize,
        binary_chunk: Option<&'a [u8]>,
        source: &mut Source<'_>,
    ) -> Result<Self> {
        let (mut size, mut read) =
            (json_size + binary_chunk.map_or(0, <[u8]>::len), FxHashMap::<PathBuf, Rc<Vec<u8>>>::default());
        let mut read_uri = |uri: &str| {
            if let Some(bytes) = read_data_uri(uri) {
                return bytes.map(Rc::new);
            }
            let path = source.find_to_read(uri)?;
            if !read.contains_key(&path) {
                let bytes = source.store.read(&path).with_context(|| uri.to_owned())?;
                size += bytes.len();
                read.insert(path.clone(), bytes.into());
            }
            Ok(read[&path].clone())
        };
        let buffers = list(&json["buffers"]).iter().enumerate().map(|(index, buffer)| {
            Ok(match buffer["uri"].as_str() {
                _ if meshopt_extension(buffer)["fallback"] == true => Buffer::Chunk(&[]),
                Some(uri) => Buffer::Read(read_uri(uri).context("buffer")?),
                None => Buffer::Chunk(binary_chunk.filter(|_| index == 0).unwrap_or_default()),
            })
        });
        let (buffers, views) = (buffers.collect::<Result<_>>()?, list(&json["bufferViews"]).len());
        Ok(Self { json, size, buffers, decoded_views: vec![OnceCell::new(); views], spent: Cell::new(0) })
    }

    /// Counts values that are about to be made. Anything in glTF can be referred to again and again, so a small
    /// file could otherwise ask for any amount of memory.
    pub fn spend(&self, values: usize) -> Result<()> {
        self.spent.update(|spent| spent.saturating_add(values));
        ensure!(
            self.spent.get() <= self.size.saturating_mul(64).saturating_add(16 << 20),
            "its morph targets, skins and clips claim far more data than its {} bytes hold",
            self.size
        );
        Ok(())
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
                self.spend(decoded.len() / 16)?;
                cell.get_or_init(|| decoded)
            }
        };
        Ok((bytes, stride))
    }

    fn slice(&self, view: &Value) -> Result<&[u8]> {
        let (index, _) = item(self.json, "buffers", &view["buffer"])?;
        let (start, length) = (whole(&view["byteOffset"]).unwrap_or(0), whole(&view["byteLength"]).unwrap_or(0));
        let buffer: &[u8] = match &self.buffers[index] {
            Buffer::Chunk(bytes) => bytes,
            Buffer::Read(bytes) => bytes,
        };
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
    ensure!(
        count.saturating_mul(stride) <= packed.len().saturating_mul(MAX_MESHOPT_RATIO),
        "a meshopt view claims more than it can hold"
    );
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
