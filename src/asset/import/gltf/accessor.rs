//! Reads glTF accessors of any component type, strided, unaligned or sparse.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::pod_read_unaligned as read;
use serde_json::Value;

use super::{Document, item, whole};
use crate::asset::mesh::MAX_TRIANGLES;

#[derive(Clone, Copy, PartialEq)]
pub enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    pub fn from_code(code: &Value) -> Result<Self> {
        Ok(match whole(code) {
            Some(5120) => Self::I8,
            Some(5121) => Self::U8,
            Some(5122) => Self::I16,
            Some(5123) => Self::U16,
            Some(5124 | 5125) => Self::U32,
            Some(5126) => Self::F32,
            _ => bail!("{code} is not a component type"),
        })
    }

    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }
}

/// An accessor's elements, packed tightly.
pub struct Elements {
    pub bytes: Vec<u8>,
    pub component: Component,
    pub width: usize,
    pub normalized: bool,
}

impl Elements {
    pub fn to_floats(&self) -> Vec<f32> {
        let scaled = |value: f32, full: f32| if self.normalized { (value / full).max(-1.0) } else { value };
        let float = |bytes: &[u8]| match self.component {
            Component::I8 => scaled(read::<i8>(bytes).into(), 127.0),
            Component::U8 => scaled(bytes[0].into(), 255.0),
            Component::I16 => scaled(read::<i16>(bytes).into(), 32767.0),
            Component::U16 => scaled(read::<u16>(bytes).into(), 65535.0),
            Component::U32 => read::<u32>(bytes) as f32,
            Component::F32 => read(bytes),
        };
        self.bytes.chunks_exact(self.component.size()).map(float).collect()
    }

    pub fn to_indices(&self) -> Vec<u32> {
        let index = |bytes: &[u8]| bytes.iter().rev().fold(0, |sum, byte| sum << 8 | u32::from(*byte));
        self.bytes.chunks_exact(self.component.size()).map(index).collect()
    }

    /// Components that the accessor lacks come from `absent`.
    pub fn to_arrays<const N: usize>(&self, absent: [f32; N]) -> Vec<[f32; N]> {
        let array = |element: &[f32]| std::array::from_fn(|at| element.get(at).copied().unwrap_or(absent[at]));
        self.to_floats().chunks_exact(self.width).map(array).collect()
    }
}

impl Document<'_> {
    /// Empty when `index` is null.
    pub fn floats<const N: usize>(&self, index: &Value, absent: [f32; N]) -> Result<Vec<[f32; N]>> {
        Ok(if index.is_null() { Vec::new() } else { self.accessor(index)?.to_arrays(absent) })
    }

    pub fn accessor(&self, index: &Value) -> Result<Elements> {
        let (number, accessor) = item(self.json, "accessors", index)?;
        self.read_accessor(accessor).with_context(|| format!("accessor {number}"))
    }

    fn read_accessor(&self, accessor: &Value) -> Result<Elements> {
        let component = Component::from_code(&accessor["componentType"])?;
        let width = match accessor["type"].as_str() {
            Some("SCALAR") => 1,
            Some("VEC2") => 2,
            Some("VEC3") => 3,
            Some("VEC4") => 4,
            Some("MAT4") => 16,
            _ => bail!("{} is not a type that meshes use", accessor["type"]),
        };
        let (count, size) = (whole(&accessor["count"]).context("it has no count")?, width * component.size());
        ensure!(count <= 3 * MAX_TRIANGLES, "it has {count} elements; the limit is 50 million triangles");
        let mut bytes =
            if accessor["bufferView"].is_null() { vec![0; count * size] } else { self.packed(accessor, count, size)? };
        if let Some(changed) = whole(&accessor["sparse"]["count"]) {
            let sparse = &accessor["sparse"];
            let component = Component::from_code(&sparse["indices"]["componentType"])?;
            let places = Elements {
                bytes: self.packed(&sparse["indices"], changed, component.size())?,
                component,
                width: 1,
                normalized: false,
            };
            for (place, value) in
                places.to_indices().into_iter().zip(self.packed(&sparse["values"], changed, size)?.chunks_exact(size))
            {
                let start = place as usize * size;
                bytes.get_mut(start..start + size).context("a sparse index is past its end")?.copy_from_slice(value);
            }
        }
        Ok(Elements { bytes, component, width, normalized: accessor["normalized"] == true })
    }

    fn packed(&self, owner: &Value, count: usize, size: usize) -> Result<Vec<u8>> {
        let (view, stride) = self.view(&owner["bufferView"])?;
        let (start, stride) = (whole(&owner["byteOffset"]).unwrap_or(0), stride.unwrap_or(size).max(size));
        let length = if count == 0 { 0 } else { (count - 1).saturating_mul(stride).saturating_add(size) };
        let bytes = view.get(start..start.saturating_add(length));
        let bytes = bytes.with_context(|| format!("its {count} elements run past the end of their buffer view"))?;
        Ok(if stride == size {
            bytes.to_vec()
        } else {
            bytes.chunks(stride).flat_map(|it| &it[..size]).copied().collect()
        })
    }
}
