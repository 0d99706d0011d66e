//! The code that draws a frame, for reading. It is specialised as the passes do it, with the same switches.

use anyhow::Result;

use super::passes::sprite_build::Kind as SpriteKind;
use super::variant::Variant;
use crate::export::Technique;
use crate::scene::EdgeVersion;
use crate::shader::{Shaders, Switches, items};
use crate::stage::{Form, Frame, Inputs, Line, Part, Shape, Stage};

/// One technique, as one thing has it.
struct Use {
    technique: Technique,
    /// Its place among the objects, unless it is an effect.
    object: Option<usize>,
    pass: &'static str,
    entries: Vec<&'static str>,
    switches: Switches,
}

/// A technique, the file of its pass, that file's entry points, and the material's inputs.
type Pending<'a> = (Technique, &'static str, Vec<&'static str>, Inputs<'a>);

fn uses_of_part(part: &Part) -> Vec<Pending<'_>> {
    let (material, surface) = (&part.material, || Inputs::of_surface(part, true));
    let (pass, entries) = match part.form {
        Form::Mesh => ("surface", vec!["vs_surface", "fs_surface"]),
        Form::Sprite => return [uses_of_sprites(SpriteKind::Copies, surface()), uses_of_line(part)].concat(),
        Form::Impostor { .. } => ("impostor", vec!["vs_impostor", "fs_impostor"]),
        Form::Highlight => return Vec::new(),
    };
    let mut uses = Vec::new();
    if material.billboard.is_some() || pass == "impostor" {
        uses.push((Technique::Billboard, pass, entries.clone(), surface()));
    }
    if material.triplanar.is_some() {
        uses.push((Technique::Triplanar, pass, entries, surface()));
    }
    [uses, uses_of_line(part)].concat()
}

/// They are placed by one pass, and drawn by another.
fn uses_of_sprites(kind: SpriteKind, mut inputs: Inputs<'_>) -> Vec<Pending<'_>> {
    inputs.set("SOURCE", kind as u32);
    inputs.set("IS_QUAD", true);
    let passes = [("sprite_build", vec!["cs_build"]), ("sprite_draw", vec!["vs_sprite", "fs_sprite"])];
    passes.map(|(pass, entries)| (Technique::Billboard, pass, entries, inputs.clone())).into()
}

fn uses_of_line(part: &Part) -> Vec<Pending<'_>> {
    Vec::from_iter(part.material.line.as_ref().map(|line| {
        if line.is_flood() || line.has_edges() {
            let pass = if line.is_flood() { "flood" } else { "edges" };
            return (Technique::Outline, pass, vec!["vs_cover", "fs_seed", "fs_jump", "fs_line"], Inputs::default());
        }
        let strips = [part.strips().map(|_| "vs_crease"), (line.inner > 0.0).then_some("vs_inner")];
        let entries = ["vs_hull", "fs_line"].into_iter().chain(strips.into_iter().flatten());
        (Technique::Outline, "hull", entries.collect(), Inputs::of_outline(part, line))
    }))
}

fn uses(frame: &Frame<'_>, shaders: &Shaders) -> Result<Vec<Use>> {
    let stage = Stage::resolve(frame)?;
    let of_parts = stage.parts.iter().flat_map(|part| uses_of_part(part).into_iter().map(|it| (Some(part.object), it)));
    let of_effects = stage.effects.iter().flat_map(|effect| {
        let kind = if let Shape::Particles(_) = effect.shape { SpriteKind::Particles } else { SpriteKind::Beam };
        uses_of_sprites(kind, Inputs::of_effect(effect)).into_iter().map(|it| (None, it))
    });
    let lines = || stage.materials().filter_map(|it| it.line.as_ref());
    let (any_wobbles, any_sobel) =
        (lines().any(Line::wobbles), lines().any(|it| it.settings.version == EdgeVersion::Sobel));
    let host = Variant { any_wobbles, any_sobel, multisampled: true, ..Variant::of_picture(&stage) }.switches();
    let one = |(object, (technique, pass, entries, inputs)): (_, Pending<'_>)| Use {
        technique,
        object,
        pass,
        entries,
        switches: inputs.switches(shaders).and(&host),
    };
    Ok(of_parts.chain(of_effects).map(one).collect())
}

impl Use {
    /// Without the workbench's own part, and with the technique's files first. Floods and edges are passes, and have no material.
    fn wgsl(&self, shaders: &Shaders) -> Result<String> {
        let mut program =
            shaders.source(&format!("passes/{}.wgsl", self.pass))?.specialise(&self.entries, &self.switches);
        let name = format!("{:?}", self.technique).to_lowercase();
        program.arrange(|file| {
            let is_shown = ["flood", "edges"].contains(&self.pass) || !file.starts_with("passes/");
            is_shown.then_some((!file.contains(&name), !file.starts_with("materials/")))
        });
        Ok(program.wgsl("2", None, |_, _, _| None))
    }
}

/// That of the `chosen` object, or else of the first thing that has the technique. Empty if nothing has it.
pub fn of_technique(
    frame: &Frame<'_>,
    shaders: &Shaders,
    technique: Technique,
    chosen: Option<usize>,
) -> Result<String> {
    let all = Vec::from_iter(uses(frame, shaders)?.into_iter().filter(|it| it.technique == technique));
    let own = all.iter().find(|it| chosen.is_some() && it.object == chosen).or(all.first());
    own.map_or(Ok(String::new()), |it| it.wgsl(shaders))
}

/// Those of the named functions that either side of the picture runs, before all that they call.
pub fn of_functions(frame: &Frame<'_>, shaders: &Shaders, names: &[&str]) -> Result<String> {
    let (right, mut found, mut read) = (frame.scene.right_side()?, Vec::<items::Item>::new(), Vec::new());
    for scene in [frame.scene].into_iter().chain(&right) {
        for each in uses(&Frame { scene, ..*frame }, shaders)? {
            let key = (each.pass, each.entries.clone(), each.switches.clone());
            if !read.contains(&key) && !names.iter().all(|name| found.iter().any(|it| it.name == *name)) {
                let needed = items::needed_by(&items::split(&each.wgsl(shaders)?), names);
                found.extend(Vec::from_iter(
                    needed.into_iter().filter(|it| found.iter().all(|known| known.name != it.name)),
                ));
                read.push(key);
            }
        }
    }
    found.sort_by_key(|item| names.iter().position(|name| *name == item.name).unwrap_or(names.len()));
    Ok(items::joined(&found).trim_end().into())
}
