//! A module for each engine that has shaders, and what they share.

mod adaptor;
mod bevy;
mod cubemap;
mod description;
mod godot;
mod manifest;
mod three;
mod unity;

use anyhow::Result;
use rayon::prelude::*;

use super::contents::{Contents, ENVIRONMENT_FILE};
use super::looks::Looks;
use super::request::Engine;
use super::shader::Specialiser;
use super::templates;
use crate::files::Folder;
use crate::shader::{Kind, Parameter};

pub struct Writer {
    pub shader: Specialiser,
    pub addon: fn(&mut Folder, &Looks) -> Result<()>,
    pub pack: fn(&mut Folder, &Contents) -> Result<()>,
    /// How to put on a look, for whose name it has `NAME`.
    pub next_step: &'static str,
}

pub fn writer(engine: Engine) -> Option<Writer> {
    match engine {
        Engine::Godot => Some(godot::WRITER),
        Engine::Three => Some(three::WRITER),
        Engine::Bevy => Some(bevy::WRITER),
        Engine::Unity => Some(unity::WRITER),
        Engine::Gltf | Engine::Vrm => None,
    }
}

/// Copies an add-on's own code from `assets/packs`, with its licence.
fn add_code(folder: &mut Folder, from: &str, to: &str) {
    templates::copy(folder, from, to);
    folder.add(format!("{to}LICENSE.md"), templates::text("LICENSE.md"));
}

/// Adds what the looks share under `root`: `textures`, and `shaders` with their names in the place of `{{name}}`.
fn add_shared_files(folder: &mut Folder, root: &str, looks: &Looks) -> Result<()> {
    for (name, code) in &looks.shaders {
        for (ending, text) in &code.files {
            folder.add(format!("{root}shaders/{name}{ending}"), text.replace("{{name}}", name));
        }
    }
    let images = looks.textures.par_iter().map(|(name, it)| Ok((format!("{root}textures/{name}.png"), it.png()?)));
    folder.0.extend(images.collect::<Result<Vec<_>>>()?);
    Ok(())
}

/// Adds a pack's models and its page of parameters under `root`.
fn add_models(folder: &mut Folder, root: &str, contents: &Contents) {
    for (name, glb) in &contents.models {
        folder.add(format!("{root}models/{name}.glb"), glb.clone());
    }
    folder.add(format!("{root}PARAMETERS.md"), parameters_page(&contents.looks));
}

fn add_environment_file(folder: &mut Folder, root: &str, contents: &Contents) -> Result<()> {
    if let Some(environment) = &contents.ambient.environment {
        folder.add(format!("{root}{ENVIRONMENT_FILE}"), environment.hdr()?);
    }
    Ok(())
}

/// The parameters in runs that share a group.
fn grouped<'a>(parameters: impl Iterator<Item = &'a Parameter>) -> Vec<(&'a str, Vec<&'a Parameter>)> {
    let all: Vec<&Parameter> = parameters.collect();
    all.chunk_by(|a, b| a.group == b.group).map(|run| (run[0].group.as_str(), run.to_vec())).collect()
}

fn parameters_page(looks: &Looks) -> String {
    let mut page = templates::text("PARAMETERS.md").to_owned();
    for look in &looks.all {
        page += &format!("\n## {}\n\n| Group | Parameter | Meaning |\n|---|---|---|\n", look.name);
        for (Parameter { group, name, help, .. }, _) in description::shared_values(look) {
            page += &format!("| {group} | `{name}` | {help} |\n");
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

/// Of this many floats.
fn glsl_vector(count: usize) -> String {
    if count == 1 { "float".into() } else { format!("vec{count}") }
}

fn glsl_type(kind: Kind) -> String {
    if let Kind::Map(_) = kind { "sampler2D".into() } else { glsl_vector(kind.count()) }
}
