//! Writes a technique's functions for another engine, from the same source that the renderer runs.

use anyhow::Result;

use crate::shader::{Language, Shaders, items, translate};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Technique {
    Billboard,
    Outline,
    Triplanar,
}

impl Technique {
    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Billboard => &["lib/billboard.wgsl"],
            Self::Outline => &["lib/outline.wgsl"],
            Self::Triplanar => &["lib/triplanar.wgsl", "lib/hex_tiling.wgsl", "lib/layers.wgsl", "lib/parallax.wgsl"],
        }
    }

    fn inputs(self) -> &'static str {
        match self {
            Self::Billboard => {
                "`camera` has the camera's right, up and backward axes as columns, and `to_eye` is a unit\n// vector. Both are in world space."
            }
            Self::Outline => {
                "positions and unit normals in view space, the projection matrix `clip_from_view`, and the\n// picture's height in pixels."
            }
            Self::Triplanar => {
                "a position in tiles (metres times scale) and a unit normal, in world or object space.\n// Texture v points down, and normal maps are green-up."
            }
        }
    }
}

fn header(technique: Technique, language: Language) -> String {
    let matrices = match language {
        Language::Hlsl => "m[i] is column i of the maths, so pass transpose(M) for an M that you use as mul(M, v).",
        _ => "m[i] is column i, and matrices multiply column vectors.",
    };
    format!(
        "// {technique:?} functions from shadelab. MIT OR Apache-2.0.\n\
         // Inputs: {}\n\
         // Handedness: right-handed, Y up, with the camera looking down -Z.\n\
         // Depth: nothing here reads clip-space z, so reversed and forward depth both work.\n\
         // Matrices: {matrices}\n\n",
        technique.inputs()
    )
}

pub fn export(shaders: &Shaders, technique: Technique, language: Language) -> Result<String> {
    let wgsl = shaders.assemble(technique.files())?.text;
    let body = match language {
        Language::Wgsl => wgsl.trim_end().to_owned() + "\n",
        _ => items::joined(&translate(&wgsl, language)?),
    };
    Ok(header(technique, language) + &body)
}
