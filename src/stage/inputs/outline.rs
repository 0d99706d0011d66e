//! For `shaders/materials/outline.wgsl`.

use glam::Vec4;

use super::Inputs;
use crate::scene::{Alpha, OutlineMode};
use crate::stage::line::Line;
use crate::stage::material::Lighting;
use crate::stage::part::Part;

impl<'a> Inputs<'a> {
    pub fn set_wobble(&mut self, line: &Line) {
        self.set("WOBBLES", line.wobbles());
        self.set("outline_wobble", line.wobble.reach);
        self.set("outline_wavelength", line.wobble.wavelength);
        self.set("outline_drawing", line.wobble.drawing);
    }

    /// Its width and its colour. Whatever takes the place of a line on screen has its width in pixels.
    pub(super) fn set_line(&mut self, line: &'a Line) {
        let is_on_screen = matches!(line.mode, OutlineMode::Flood | OutlineMode::Edges);
        self.set_table("outline", &line.settings);
        self.set("OUTLINE", if is_on_screen { OutlineMode::Pixels } else { line.mode } as u32);
        self.set("HAS_MIN_WIDTH", line.least > 0.0);
        self.set("outline_thickness", line.thickness);
        self.set("outline_color", line.color);
        self.set("outline_min_width", line.least);
        self.set("outline_max_width", line.most);
        self.set_wobble(line);
    }

    /// What varies its width and its depth from vertex to vertex.
    pub(super) fn set_masks(&mut self, part: &Part, line: &Line) {
        self.set("IS_PAINTED", !part.mesh.geometry.widths.is_empty());
        self.set("MASKS_BY_VERTEX", line.width_mask.from_vertex + line.depth_mask.from_vertex != Vec4::ZERO);
        self.set("width_from_map", line.width_mask.from_texture);
        self.set("width_from_vertex", line.width_mask.from_vertex);
        self.set("setback_from_map", line.depth_mask.from_texture);
        self.set("setback_from_vertex", line.depth_mask.from_vertex);
    }

    pub fn of_outline(part: &'a Part, line: &'a Line) -> Self {
        let (mut inputs, material) = (Self::of_surface(part, true), &part.material);
        let may_thin = !part.mesh.geometry.widths.is_empty() || line.may_thin();
        inputs.set_line(line);
        inputs.set_masks(part, line);
        inputs.set("MAY_THIN", may_thin);
        inputs.set("HAS_MITERS", part.has_miters());
        inputs.set("IS_DOUBLED", part.mesh.is_doubled);
        inputs.set("IS_TWO_SIDED", material.two_sided);
        inputs.set("outline_inner_width", line.inner);

        inputs.set("BLENDING", part.line_blending(line) as u32);
        inputs.set("HAS_HOLES", may_thin || material.own_alpha() != Alpha::Opaque);
        inputs.light_line(part, line);
        inputs
    }

    /// No shadow falls on a line.
    fn light_line(&mut self, part: &Part, line: &Line) {
        let as_surface = line.is_lit_as_surface && part.material.is_lit();
        let lighting = match part.material.lighting {
            _ if line.light_tint == 0.0 => Lighting::Unlit,
            Lighting::Toon if as_surface => Lighting::Toon,
            _ => Lighting::Lambert,
        };
        self.set("SHADING", lighting as u32);
        self.set("IS_LIT_AS_SURFACE", as_surface);
        self.set("HAS_EMISSION", lighting != Lighting::Unlit);
        self.set("outline_light_tint", line.light_tint);
        for name in
            ["TAKES_SHADOWS", "MOVES_SHADOW_PROBE", "LIGHTS_FAR_SIDE", "HAS_OCCLUSION", "HAS_SOFT_EDGES", "IS_FACE"]
        {
            self.set(name, false);
        }
        if !as_surface {
            self.set("EMITS", false);
        }
    }
}
