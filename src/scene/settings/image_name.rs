//! How a setting names an image, or one channel of it.

use serde::{Deserialize, Serialize};

/// A built-in image's name or an image file's path. Empty means none.
///
/// A path may end in a channel, as in `rock_arm.png#r`, or in its inverse, as in `rock_gloss.png#1-r`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ImageName(pub String);

/// What is taken from an image that packs several maps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Swizzle {
    /// The colour, with whatever is in the alpha left out.
    Rgb,
    /// One channel, as grey.
    Channel { index: usize, is_inverted: bool },
}

/// Splits `rock_arm.png#r` before its `#`. Any other name is whole, whatever `#` it has in it.
pub fn split_swizzle(name: &str) -> (&str, Option<Swizzle>) {
    let parsed = name.rsplit_once('#').filter(|(file, _)| file.contains('.')).and_then(|(file, ending)| {
        let ending = ending.to_ascii_lowercase();
        let letter = ending.strip_prefix("1-").unwrap_or(&ending);
        let index = ["r", "g", "b", "a"].iter().position(|it| *it == letter);
        let channel = index.map(|index| Swizzle::Channel { index, is_inverted: letter != ending });
        Some((file, channel.or((ending == "rgb").then_some(Swizzle::Rgb))?))
    });
    parsed.map_or((name, None), |(file, swizzle)| (file, Some(swizzle)))
}
