//! Decodes Draco-compressed primitives.

use std::cell::Cell;
use std::panic;
use std::sync::Once;

use anyhow::{Context, Result, anyhow, ensure};
use draco_oxide_core::mesh::Mesh;
use serde_json::Value;

use super::accessor::{Component, Elements};

thread_local! {
    static IS_DECODING: Cell<bool> = const { Cell::new(false) };
}

/// The decoder panics on some corrupt data. That is caught, kept off the terminal, and reported like any other fault.
pub fn decode(bytes: &[u8]) -> Result<Mesh> {
    static QUIETEN: Once = Once::new();
    QUIETEN.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_DECODING.get() {
                report(panic);
            }
        }));
    });
    IS_DECODING.set(true);
    let decoded = panic::catch_unwind(|| draco_oxide_decoder::decode_mesh(bytes));
    IS_DECODING.set(false);
    decoded.ok().context("its Draco data is broken")?.map_err(|error| anyhow!("its Draco data is broken: {error}"))
}

pub fn attribute(mesh: &Mesh, id: usize, accessor: &Value) -> Result<Elements> {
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
    Ok(Elements { bytes, component, width, normalized: accessor["normalized"] == true })
}
