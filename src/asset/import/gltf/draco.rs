//! Decodes Draco-compressed primitives.

use anyhow::{Context, Result, anyhow, ensure};
use draco_oxide_core::mesh::Mesh;
use serde_json::Value;

use super::accessor::{Accessor, Component};
use crate::asset::geometry::MAX_TRIANGLES;
use crate::panics;

/// The most faces or vertices that one byte of a compressed mesh is believed to hold.
const MAX_RATIO: usize = 4096;

/// The decoder panics on some corrupt data. That is reported like any other fault.
pub fn decode(bytes: &[u8]) -> Result<Mesh> {
    let most = bytes.len().saturating_mul(MAX_RATIO).min(3 * MAX_TRIANGLES);
    ensure!(largest_count(bytes) <= Some(most), "its Draco data claims more than it can hold");
    let decoded = panics::caught(|| draco_oxide_decoder::decode_mesh(bytes)).ok();
    decoded.and_then(Result::ok).ok_or_else(|| anyhow!("its Draco data is broken, or not of version 2.2"))
}

/// The largest of the counts that open a mesh, for which the decoder sets memory aside unchecked.
fn largest_count(bytes: &[u8]) -> Option<usize> {
    const EDGEBREAKER: u8 = 1;
    const HAS_METADATA: u8 = 0x80;
    let (header, rest) = bytes.split_at_checked(11)?;
    let mut stream = Stream(rest);
    if header[10] & HAS_METADATA != 0 {
        for _ in 0..stream.count()? {
            stream.count()?;
            stream.skip_metadata()?;
        }
        stream.skip_metadata()?;
    }
    // Edgebreaker: its kind, vertices, faces, attributes, symbols, split symbols and splits. Otherwise faces and points.
    (0..if header[8] == EDGEBREAKER { 7 } else { 2 }).map_while(|_| stream.count()).max()
}

struct Stream<'a>(&'a [u8]);

impl Stream<'_> {
    /// LEB128.
    fn count(&mut self) -> Option<usize> {
        let digits = self.0.split_off(..=self.0.iter().position(|byte| *byte < 0x80)?)?;
        Some(
            digits
                .iter()
                .rev()
                .fold(0, |sum: usize, byte| sum.saturating_mul(128).saturating_add((byte & 0x7f).into())),
        )
    }

    fn skip_name(&mut self) -> Option<()> {
        let length = *self.0.split_off_first()?;
        self.0.split_off(..length.into()).map(drop)
    }

    /// A block is named values and then named blocks.
    fn skip_metadata(&mut self) -> Option<()> {
        let mut blocks: usize = 1;
        loop {
            for _ in 0..self.count()? {
                self.skip_name()?;
                let length = self.count()?;
                self.0.split_off(..length)?;
            }
            blocks = (blocks - 1).checked_add(self.count()?)?;
            if blocks == 0 {
                return Some(());
            }
            self.skip_name()?;
        }
    }
}

pub fn attribute(mesh: &Mesh, id: usize, accessor: &Value) -> Result<Accessor<'static>> {
    let attribute =
        mesh.attributes.iter().find(|it| it.get_id().as_usize() == id).context("a Draco attribute is missing")?;
    let (stored, width) = (attribute.get_component_type(), attribute.get_num_components());
    let component = if stored.is_float() { Component::F32 } else { Component::from_code(&accessor["componentType"])? };
    ensure!(width > 0 && stored.size() == component.size(), "a Draco attribute does not match its accessor");
    let (values, size) = (attribute.get_data_as_bytes(), width * component.size());
    let mut bytes = Vec::with_capacity(attribute.len() * size);
    for point in 0..attribute.len() {
        let start = usize::from(attribute.get_unique_val_idx(point.into())) * size;
        bytes.extend_from_slice(values.get(start..start + size).context("its Draco data is inconsistent")?);
    }
    let (count, normalized) = (attribute.len(), accessor["normalized"] == true);
    Ok(Accessor { count, bytes: bytes.into(), stride: size, component, width, normalized, sparse: Vec::new() })
}
