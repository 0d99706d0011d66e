//! Points out the selection with a flood line that shows through everything.

use super::frame::Frame;
use super::line::Line;
use super::material::{Lighting, Material};
use super::part::{Form, Part};
use crate::scene::{Color, Hierarchy, Outline, OutlineMode};

const COLOR: Color = Color::hex(0xffb02e);

/// A copy of each of the chosen parts, which draws nothing but that line. A whole object comes with its children.
pub fn parts(frame: &Frame<'_>, hierarchy: &Hierarchy<'_>, parts: &[Part]) -> Vec<Part> {
    let Some(chosen) = frame.highlight else { return Vec::new() };
    let model = frame.scene.objects.get(chosen.object).and_then(|it| frame.library.model(it));
    let is_under = |part: &Part, node: usize| {
        model.is_some_and(|model| model.lineage(model.parts[part.number].node).any(|it| it == node))
    };
    let is_chosen = |part: &&Part| {
        matches!(part.form, Form::Mesh | Form::Sprite)
            && if chosen.node.is_none() && chosen.material.is_none() {
                hierarchy.lineage(part.object).any(|it| it == chosen.object)
            } else {
                part.object == chosen.object
                    && chosen.material.is_none_or(|material| material == part.material_number)
                    && chosen.node.is_none_or(|node| is_under(part, node))
            }
    };
    let (mode, color) = (OutlineMode::Flood, COLOR);
    let line = Line::as_set(
        frame,
        &Outline { mode, color, thickness: 2.0, glow: 7.0, through_walls: true, ..Outline::default() },
    );
    let copy = |part: &Part| {
        let (line, lighting) = (Some(line.clone()), Lighting::Unlit);
        let material = Material { line, lighting, casts_shadow: false, ..part.material.clone() };
        Part { form: Form::Highlight, material, ..part.clone() }
    };
    parts.iter().filter(is_chosen).map(copy).collect()
}
