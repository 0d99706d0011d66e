//! Writes a technique's functions for another engine, from the same source that the renderer runs.

pub mod items;
mod tidy;

use anyhow::Result;
use naga::back::{glsl, hlsl, msl};

use self::items::Item;
use crate::gpu::{Assembled, Shaders};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Technique {
    Billboard,
    Outline,
    Triplanar,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Language {
    Wgsl,
    Glsl,
    Hlsl,
    Msl,
}

impl Language {
    pub fn extension(self) -> &'static str {
        ["wgsl", "glsl", "hlsl", "msl"][self as usize]
    }
}

impl Technique {
    fn files(self) -> &'static [&'static str] {
        match self {
            Self::Billboard => &["lib/billboard.wgsl"],
            Self::Outline => &["lib/outline.wgsl"],
            Self::Triplanar => &["lib/triplanar.wgsl", "lib/hex_tiling.wgsl"],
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
    let wgsl = shaders.assemble_all(technique.files())?.text;
    let body = match language {
        Language::Wgsl => wgsl.trim_end().to_owned() + "\n",
        _ => items::joined(&translate(&wgsl, language)?),
    };
    Ok(header(technique, language) + &body)
}

/// The declarations of some WGSL that has no entry point, in another language, with their names and comments.
pub fn translate(wgsl: &str, language: Language) -> Result<Vec<Item>> {
    let originals = items::split(wgsl);
    let mut source = wgsl.to_owned();
    if language == Language::Glsl {
        // The GLSL writer wants an entry point, and leaves out whatever needs a variable that it does not read,
        // or a stage that it is not tied to.
        let variables = originals.iter().filter(|it| it.code().starts_with("var<private>"));
        let reads: String = variables.map(|it| format!("let read_{0} = {0};", it.name)).collect();
        source += &format!("\n@fragment fn main() {{ {reads} discard; }}");
    }
    let (module, info) = Assembled::of_text(source).validate()?;
    let mut text = String::new();
    match language {
        Language::Wgsl => return Ok(originals),
        Language::Glsl => {
            let options = glsl::Options { version: glsl::Version::Desktop(330), ..Default::default() };
            let stage = glsl::PipelineOptions {
                shader_stage: naga::ShaderStage::Fragment,
                entry_point: "main".into(),
                multiview: None,
            };
            glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default())?.write()?;
            text = text.replace("mat2x2", "mat2").replace("mat3x3", "mat3").replace("mat4x4", "mat4");
        }
        Language::Hlsl => {
            let options = hlsl::Options { restrict_indexing: false, force_loop_bounding: false, ..Default::default() };
            hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
        }
        Language::Msl => text = msl::write_string(&module, &info, &Default::default(), &Default::default())?.0,
    }
    let written = items::split(&text).into_iter().filter(|it| it.name != "main" && !it.text.starts_with("#version"));
    Ok(tidy::restored(written.collect(), &module, &originals))
}

/// The WGSL of some functions in `shaders/lib`, before all that they call.
pub fn snippet(shaders: &Shaders, names: &[&str]) -> Result<String> {
    let all = items::split(&shaders.assemble_all(&shaders.library().collect::<Vec<_>>())?.text);
    let mut needed = items::needed_by(&all, names);
    needed.sort_by_key(|item| names.iter().position(|name| *name == item.name).unwrap_or(names.len()));
    Ok(items::joined(&needed).trim_end().into())
}
