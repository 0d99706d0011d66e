//! A file for each engine that has shaders, and what they share.

pub mod bevy;
pub mod godot;
mod godot_shaders;
mod manifest;
pub mod three;
pub mod unity;

use std::collections::BTreeSet;

use anyhow::Result;
use rayon::prelude::*;

use super::contents::{Contents, ENVIRONMENT_FILE};
use super::shader::{Kind, Parameter, Shader};
use super::templates;
use crate::files::Folder;

/// Adds the models, the textures and the page of parameters under `root`.
fn add_assets(folder: &mut Folder, root: &str, contents: &Contents) -> Result<()> {
    for (name, glb) in &contents.models {
        folder.add(format!("{root}models/{name}.glb"), glb.clone());
    }
    let images = contents.textures.par_iter().map(|texture| Ok((format!("{root}{}", texture.file()), texture.png()?)));
    folder.0.extend(images.collect::<Result<Vec<_>>>()?);
    folder.0.extend(contents.environment.as_ref().map(|it| (format!("{root}{ENVIRONMENT_FILE}"), it.hdr.clone())));
    folder.add(format!("{root}PARAMETERS.md"), parameters_page(shaders_of(contents)));
    Ok(())
}

fn shaders_of(contents: &Contents) -> BTreeSet<Shader> {
    contents.materials.iter().map(|it| it.shader).collect()
}

/// Its help, with what a choice's numbers mean.
fn described(parameter: &Parameter) -> String {
    let choices: Vec<String> =
        parameter.choices().iter().enumerate().map(|(at, it)| format!("{at} {}", it.name)).collect();
    if choices.is_empty() { parameter.help.clone() } else { format!("{} {}.", parameter.help, choices.join(", ")) }
}

/// The parameters in runs that share a group.
fn grouped<'a>(parameters: impl Iterator<Item = &'a Parameter>) -> Vec<(&'a str, Vec<&'a Parameter>)> {
    let all: Vec<&Parameter> = parameters.collect();
    all.chunk_by(|a, b| a.group == b.group).map(|run| (run[0].group.as_str(), run.to_vec())).collect()
}

fn parameters_page(shaders: BTreeSet<Shader>) -> String {
    let mut page = templates::text("PARAMETERS.md").to_owned();
    for shader in shaders {
        page += &format!("\n## {}\n\n| Group | Parameter | Meaning |\n|---|---|---|\n", shader.title());
        for parameter in shader.parameters() {
            page += &format!("| {} | `{}` | {} |\n", parameter.group, parameter.name, described(parameter));
        }
    }
    page
}

/// With a decimal point, and no more digits than an f32 has.
fn number(value: f32) -> String {
    format!("{:?}", if value.is_finite() { value + 0.0 } else { 0.0 })
}

fn numbers(values: impl IntoIterator<Item = f32>) -> String {
    values.into_iter().map(number).collect::<Vec<_>>().join(", ")
}

fn glsl_type(kind: Kind) -> String {
    match kind {
        Kind::Switch => "bool".into(),
        Kind::Choice => "int".into(),
        Kind::Numbers(1) => "float".into(),
        Kind::Numbers(count) => format!("vec{count}"),
        Kind::Color => "vec3".into(),
        Kind::Map(_) => "sampler2D".into(),
    }
}

/// What generated code starts with.
fn banner(shader: Shader) -> String {
    format!(
        "// The {} shader's parameters and maths, translated from shadelab's WGSL. MIT OR Apache-2.0.\n\n",
        shader.name()
    )
}
