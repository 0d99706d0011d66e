//! Turns assets into bytes and back, for a browser's workers, which share no memory with their page.

use std::any::Any;
use std::cell::RefCell;
use std::sync::Arc;

use anyhow::Result;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use super::AssetId;

/// What the parcel in hand has held so far.
#[derive(Default)]
struct Seen {
    packed: FxHashSet<usize>,
    /// By the address that each had where it was packed.
    unpacked: FxHashMap<usize, Arc<dyn Any + Send + Sync>>,
    ids: FxHashMap<u64, AssetId>,
}

thread_local!(static SEEN: RefCell<Seen> = RefCell::default());

pub fn pack(contents: &impl Serialize) -> Result<Vec<u8>> {
    let bytes = postcard::to_allocvec(contents);
    SEEN.take();
    Ok(bytes?)
}

pub fn unpack<T: de::DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let contents = postcard::from_bytes(bytes);
    SEEN.take();
    Ok(contents?)
}

/// The sender's ids may be in use here, so each gives way to a fresh one.
impl<'de> Deserialize<'de> for AssetId {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let sent = u64::deserialize(input)?;
        Ok(SEEN.with_borrow_mut(|seen| *seen.ids.entry(sent).or_insert_with(Self::fresh)))
    }
}

/// An image that many materials use, or a mesh on many nodes, travels once.
pub mod shared {
    use super::*;

    pub fn serialize<T: Serialize, S: Serializer>(value: &Arc<T>, output: S) -> Result<S::Ok, S::Error> {
        let address = Arc::as_ptr(value).addr();
        let is_first = SEEN.with_borrow_mut(|seen| seen.packed.insert(address));
        (address, is_first.then_some(&**value)).serialize(output)
    }

    pub fn deserialize<'de, T, D>(input: D) -> Result<Arc<T>, D::Error>
    where
        T: Deserialize<'de> + Send + Sync + 'static,
        D: Deserializer<'de>,
    {
        let (address, value) = <(usize, Option<T>)>::deserialize(input)?;
        SEEN.with_borrow_mut(|seen| {
            seen.unpacked.extend(value.map(|it| (address, Arc::new(it) as _)));
            let known = seen.unpacked.get(&address).and_then(|it| it.clone().downcast().ok());
            known.ok_or_else(|| de::Error::custom("it refers to something that it does not hold"))
        })
    }
}

/// A long list of numbers is copied whole.
pub mod plain {
    use bytemuck::Pod;

    use super::*;

    pub fn serialize<T: Pod, S: Serializer>(values: &[T], output: S) -> Result<S::Ok, S::Error> {
        output.serialize_bytes(bytemuck::cast_slice(values))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(input: D) -> Result<Vec<T>, D::Error> {
        <&[u8]>::deserialize(input).map(bytemuck::pod_collect_to_vec)
    }
}

pub mod pixels {
    use image::RgbaImage;

    use super::*;

    #[derive(Serialize, Deserialize)]
    struct Raw<'a>(u32, u32, #[serde(serialize_with = "plain::serialize")] &'a [u8]);

    pub fn serialize<S: Serializer>(image: &RgbaImage, output: S) -> Result<S::Ok, S::Error> {
        Raw(image.width(), image.height(), image).serialize(output)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<RgbaImage, D::Error> {
        let Raw(width, height, bytes) = Raw::deserialize(input)?;
        RgbaImage::from_raw(width, height, bytes.to_vec()).ok_or_else(|| de::Error::custom("an image is cut short"))
    }

    /// For a mip chain.
    pub mod levels {
        use super::*;

        #[derive(Deserialize)]
        struct Level(#[serde(with = "super")] RgbaImage);

        pub fn serialize<S: Serializer>(levels: &[RgbaImage], output: S) -> Result<S::Ok, S::Error> {
            output.collect_seq(levels.iter().map(|it| Raw(it.width(), it.height(), it)))
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<RgbaImage>, D::Error> {
            Ok(Vec::<Level>::deserialize(input)?.into_iter().map(|it| it.0).collect())
        }
    }
}
