//! Writes a technique's functions for another engine, from the same source that the renderer runs.

use anyhow::Result;
use naga::back::{glsl, hlsl, msl};

use crate::gpu::Shaders;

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
    let mut source = shaders.assemble_all(technique.files())?;
    let wgsl = source.text.clone();
    if language == Language::Glsl {
        // The GLSL writer wants an entry point. It is cut off again below.
        source.text += "@fragment fn main() {}";
    }
    let (module, info) = source.validate()?;
    let mut text = String::new();
    match language {
        Language::Wgsl => return Ok(header(technique, language) + wgsl.trim_end() + "\n"),
        Language::Glsl => {
            let options = glsl::Options { version: glsl::Version::Desktop(330), ..Default::default() };
            let stage = glsl::PipelineOptions {
                shader_stage: naga::ShaderStage::Fragment,
                entry_point: "main".into(),
                multiview: None,
            };
            glsl::Writer::new(&mut text, &module, &info, &options, &stage, Default::default())?.write()?;
            text.truncate(text.rfind("void main()").unwrap_or(text.len()));
        }
        Language::Hlsl => {
            let options = hlsl::Options { restrict_indexing: false, force_loop_bounding: false, ..Default::default() };
            hlsl::Writer::new(&mut text, &options, &Default::default()).write(&module, &info, None)?;
        }
        Language::Msl => text = msl::write_string(&module, &info, &Default::default(), &Default::default())?.0,
    }
    let body: String =
        text.lines().filter(|line| !line.starts_with("#version")).flat_map(|line| [line, "\n"]).collect();
    Ok(header(technique, language)
        + body.split_inclusive("\n}\n").map(|it| restored(it, &module, &wgsl)).collect::<String>().trim()
        + "\n")
}

pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let is_word = |it: char| it.is_alphanumeric() || it == '_';
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let token;
        (token, rest) = rest.split_at(if is_word(first) {
            rest.find(|it| !is_word(it)).unwrap_or(rest.len())
        } else {
            first.len_utf8()
        });
        Some(token)
    })
}

/// Gives a translated function its comment back, and takes off the numbers that naga adds to reused names.
fn restored(translated: &str, module: &naga::Module, wgsl: &str) -> String {
    let found = translated.lines().find_map(|line| {
        let declared = line.split('(').next().filter(|_| !line.starts_with(' '))?.rsplit(' ').next();
        let function = module.functions.iter().map(|(_, it)| it).find(|it| it.name.as_deref() == declared);
        function.zip(translated.find(line))
    });
    let Some((function, start)) = found else { return translated.into() };
    let (before, code) = translated.split_at(start);
    let arguments = function.arguments.iter().filter_map(|it| it.name.as_deref());
    let names: Vec<&str> = arguments.chain(function.named_expressions.values().map(String::as_str)).collect();
    let plain = |token: &str| {
        let (name, _) = token.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok())?;
        names.iter().copied().find(|known| *known == name && tokens(code).all(|other| other != name))
    };
    let original = functions(wgsl).into_iter().find(|(name, _)| Some(*name) == function.name.as_deref());
    let comment = original
        .iter()
        .flat_map(|(_, text)| text.lines())
        .filter(|line| line.starts_with("///"))
        .flat_map(|line| [&line[1..], "\n"]);
    [before].into_iter().chain(comment).chain(tokens(code).map(|token| plain(token).unwrap_or(token))).collect()
}

/// Each function's name, and its text with its comment.
fn functions(wgsl: &str) -> Vec<(&str, &str)> {
    let each = wgsl.split_inclusive("\n}").filter_map(|chunk| {
        let keyword = chunk.find("\nfn ")?;
        let start = chunk[..=keyword].rfind("\n\n").map_or(0, |blank| blank + 2);
        Some((tokens(&chunk[keyword + 4..]).next()?, &chunk[start..]))
    });
    each.collect()
}

/// The WGSL of some functions in `shaders/lib`, after all that they call.
pub fn snippet(shaders: &Shaders, names: &[&str]) -> Result<String> {
    let source = shaders.assemble_all(&shaders.library().collect::<Vec<_>>())?.text;
    let (all, mut wanted, mut next) = (functions(&source), names.to_vec(), 0);
    while let Some(name) = wanted.get(next).copied() {
        let code = all
            .iter()
            .filter(|(known, _)| *known == name)
            .flat_map(|(_, text)| text.lines())
            .filter(|line| !line.trim_start().starts_with("//"));
        for token in code.flat_map(tokens).filter(|token| all.iter().any(|(known, _)| known == token)) {
            wanted.extend((!wanted.contains(&token)).then_some(token));
        }
        next += 1;
    }
    let in_order = wanted.iter().filter_map(|name| all.iter().find(|(known, _)| known == name));
    Ok(in_order.map(|(_, text)| *text).collect::<Vec<_>>().join("\n\n"))
}
