//! What a look adds to the stage's materials: how each is drawn, and what only an engine needs to be told.

use std::collections::{BTreeMap, BTreeSet};

use glam::{Vec3, Vec4};

use super::draw_state::{Cull, DrawState};
use super::{FAR_REACH, Hull, Role, Strips, Style};
use crate::asset::{self, Slot};
use crate::pack::request::Engine;
use crate::pack::shader::ShaderKind;
use crate::scene::{Alpha, BillboardVersion, Layout, NormalBlend, OutlineMode, ParallaxVersion, Space};
use crate::stage::{self, Form, Inputs, Lighting, Line, Part, Pixels, axis_lengths};

/// Lines come before all else that is translucent, unless their own surface has to hide them. Captions come last.
/// MToon's layers take the places from -20 to 0.
const LINE_ORDER: i32 = -22;
const FLOOD_ORDER: i32 = -21;
const TRANSLUCENT_LINE_ORDER: i32 = 1;
const CAPTION_ORDER: i32 = 2;

/// The maps that an engine's own materials have.
pub const OWN_MAPS: [(Slot, &str); 5] = [
    (Slot::Base, "base_map"),
    (Slot::Normal, "normal_map"),
    (Slot::MetallicRoughness, "finish_map"),
    (Slot::Occlusion, "occlusion_map"),
    (Slot::Emissive, "emission_map"),
];
/// Only the add-on knows where a mesh lies in its object.
const PLACEMENT: [&str; 9] =
    ["object_x", "object_y", "object_z", "rest_x", "rest_y", "rest_z", "head_x", "head_y", "head_z"];

/// A material whose shader has not been made yet.
#[derive(Clone)]
pub struct MaterialDraft<'a> {
    pub kind: ShaderKind,
    pub inputs: Inputs<'a>,
    pub state: DrawState,
    pub kept: BTreeSet<&'static str>,
}

impl<'a> MaterialDraft<'a> {
    pub fn bare(kind: ShaderKind, inputs: Inputs<'a>, state: DrawState) -> Self {
        Self { kind, inputs, state, kept: PLACEMENT.into() }
    }

    /// With all that meshes and effects share. The correct maths takes the place of a tutorial's.
    pub fn new(kind: ShaderKind, mut inputs: Inputs<'a>, from: &stage::Material) -> Self {
        inputs.set("VERSION", BillboardVersion::Correct as u32);
        let cull = if from.two_sided { Cull::None } else { Cull::Back };
        Self::bare(
            kind,
            inputs,
            DrawState { blend: from.alpha, cull, writes_depth: from.is_nearly_solid(), ..DrawState::OPAQUE },
        )
    }

    /// With a part's placing as well. The engine turns and sizes copies, and the add-on finds a part's pivot.
    pub fn of_part(kind: ShaderKind, mut inputs: Inputs<'a>, part: &Part) -> Self {
        let placement = &part.placements[0];
        let correction = Some(placement.scale / axis_lengths(placement.world_from_object)).filter(|it| it.is_finite());
        inputs.set("CORRECTS_SCALE", correction.is_some_and(|it| !it.abs_diff_eq(Vec3::ONE, 1e-4)));
        inputs.set("billboard_scale", correction.unwrap_or(Vec3::ONE));
        inputs.set("COPIES_ARE_SIZED", true);
        ["HAS_TANGENTS", "TURNS_ABOUT_ANCHOR", "TURNS_COPIES"].into_iter().for_each(|name| inputs.set(name, false));
        Self::new(kind, inputs, &part.material)
    }

    fn surface(kind: ShaderKind, part: &'a Part, engine: Engine) -> Self {
        // Unity keeps only two channels of a normal map.
        let (from, mut draft) =
            (&part.material, Self::of_part(kind, Inputs::of_surface(part, engine != Engine::Unity), part));
        let (state, inputs) = (&mut draft.state, &mut draft.inputs);
        // A shadow pass knows nothing of the screen.
        state.casts_shadow = from.casts_shadow && from.is_nearly_solid() && !from.holds_its_size();
        let has_hull = from.line.as_ref().is_some_and(Line::has_hull);
        state.writes_depth |= part.form == Form::Mesh && (from.may_be_solid() || has_hull);
        state.writes_depth |= from.layering.is_some_and(|it| it.writes_depth);
        if from.is_caption {
            (state.tests_depth, state.writes_depth, state.order) = (false, false, CAPTION_ORDER);
        }
        let is_faceted = part.mesh.sections[part.section].is_faceted;
        let is_bent = from.map(Slot::Normal).is_some() || from.triplanar.is_some() || from.two_sided || is_faceted;
        inputs.set("KEEPS_VERTEX_NORMAL", !is_bent);
        if from.flatten > 0.0 && from.is_lit() {
            ["UNDOES_FLATTENING", "MOVES_SHADOW_PROBE"].into_iter().for_each(|name| inputs.set(name, true));
        }
        let Some(projection) = &from.triplanar else { return draft };
        inputs.set("LAYOUT", Layout::Unmirrored as u32);
        inputs.set("HAS_REST_POSE", projection.settings.space == Space::Object && kind == ShaderKind::Surface);
        inputs.set("triplanar_origin", Vec3::ZERO);
        inputs.set("layer_origin_altitude", 0.0);
        inputs.set("PARALLAX_VERSION", ParallaxVersion::Correct as u32);
        if projection.settings.normal_blend == NormalBlend::Tutorial {
            inputs.set("NORMALS", NormalBlend::SurfaceGradient as u32);
        }
        draft
    }

    fn line(part: &'a Part, line: &'a Line) -> Self {
        let mut draft = Self::of_part(ShaderKind::Outline, Inputs::of_outline(part, line), part);
        draft.inputs.read_first_uvs();
        draft.inputs.set("IS_OUTLINE", true);
        draft.inputs.set("HAS_INNER_LINES", line.inner > 0.0);
        draft.inputs.set("HAS_CREASE_STRIPS", line.has_hull() && part.strips().is_some());
        let state = &mut draft.state;
        (state.blend, state.cull, state.writes_depth) = (part.line_blending(line), Cull::Front, true);
        if state.is_translucent() {
            state.order = if part.material.is_translucent() { TRANSLUCENT_LINE_ORDER } else { LINE_ORDER };
        }
        draft
    }

    fn mask(part: &'a Part) -> Self {
        let mut draft = Self::of_part(ShaderKind::Mask, Inputs::of_surface(part, true), part);
        (draft.state.blend, draft.state.writes_depth) = (Alpha::Opaque, true);
        draft.inputs.set("IS_MASK", true);
        draft.kept.extend(["mask_number", "mask_material"]);
        draft.drawn_off_screen(part)
    }

    /// `part` has a material that is made for baking.
    pub(super) fn bake(part: &'a Part, engine: Engine) -> Self {
        let mut draft = Self::surface(ShaderKind::Bake, part, engine);
        draft.state = DrawState { cull: Cull::None, ..DrawState::OPAQUE };
        draft.inputs.set("IS_BAKE", true);
        draft.inputs.set("FLIPS_BACK_FACES", false);
        draft.drawn_off_screen(part)
    }

    fn drawn_off_screen(mut self, part: &Part) -> Self {
        self.inputs.set("SHADING", Lighting::Unlit as u32);
        self.inputs.set("HAS_HOLES", part.material.own_alpha() != Alpha::Opaque);
        ["TAKES_FOG", "HAS_SOFT_EDGES", "VARIES_COPIES"].into_iter().for_each(|name| self.inputs.set(name, false));
        self
    }

    fn flood(line: &'a Line, takes_fog: bool) -> Self {
        let mut inputs = Inputs::default();
        inputs.set_table("outline", &line.settings);
        inputs.set("TAKES_FOG", takes_fog);
        inputs.set("outline_thickness", line.thickness);
        inputs.set("outline_color", line.color);
        inputs.set("outline_glow", line.glow);
        inputs.set("outline_inner_width", line.inner);
        inputs.set("outline_min_width", line.least);
        inputs.set("HAS_EDGES", line.has_edges());
        inputs.set_wobble(line);
        let (blend, cull, tests_depth) = (Alpha::Blend, Cull::None, !(line.is_flood() && line.settings.through_walls));
        inputs.set("SHOWS_THROUGH_WALLS", !tests_depth);
        let state =
            DrawState { blend, cull, writes_depth: false, tests_depth, order: FLOOD_ORDER, casts_shadow: false };
        Self::bare(ShaderKind::Flood, inputs, state)
    }

    pub fn impostor(part: &'a Part) -> Self {
        let mut draft = Self::of_part(ShaderKind::Impostor, Inputs::of_surface(part, true), part);
        (draft.state.cull, draft.state.casts_shadow) = (Cull::None, part.material.casts_shadow);
        draft.inputs.set("IS_IMPOSTOR", true);
        draft
    }

    /// A part's surface, and whatever draws its line. `has_fog` says whether a flood may meet any.
    pub fn all_of(part: &'a Part, engine: Engine, has_fog: bool) -> BTreeMap<Role, Self> {
        let mut drafts = BTreeMap::from([(Role::Surface, Self::surface(ShaderKind::Surface, part, engine))]);
        let Some(line) = &part.material.line else { return drafts };
        if line.has_geometry() {
            drafts.insert(Role::Line, Self::line(part, line));
        }
        if line.has_flood() || line.has_edges() {
            drafts.insert(Role::Mask, Self::mask(part));
            drafts.insert(Role::Flood, Self::flood(line, part.material.is_lit() && has_fog));
        }
        drafts
    }

    /// Leaves to the add-on whichever colour and maps have come from the file's own material unchanged.
    pub fn keep_own(&mut self, from: &stage::Material, file: &asset::Material) {
        // A sheet's look brings its own maps, so that it can go on any quad.
        if file.sheet.is_some() {
            return;
        }
        for (slot, name) in OWN_MAPS {
            let own = file.textures[slot as usize].as_ref().map(|it| Pixels::Image(it.image.clone()));
            self.kept
                .extend((own.is_some() && self.inputs.map(name).map(|it| &it.pixels) == own.as_ref()).then_some(name));
        }
        if file.color.clamp(Vec4::ZERO, Vec4::ONE) != file.color || self.kind == ShaderKind::Flood {
            return;
        }
        let tint = stage::Material { color: Vec4::ONE, ..from.clone() }.unfaded_color();
        // A projection's tint may happen to be the file's colour.
        if from.color == file.color && from.triplanar.is_none() {
            self.inputs.set("surface_color", tint.truncate());
            self.kept.insert("surface_color");
        }
        if from.color.w == file.color.w {
            self.inputs.set("surface_opacity", tint.w);
            self.kept.insert("surface_opacity");
        }
    }
}

impl Style {
    /// With no materials yet.
    pub fn of(part: &Part) -> Self {
        let material = &part.material;
        let hull = material.line.as_ref().map(|line| Hull {
            has_shell: line.has_hull(),
            is_welded: line.settings.welded,
            strips: if line.has_hull() && part.strips().is_some() { Strips::All } else { Strips::None },
            inner_angle: if line.has_inner_strips() { line.settings.inner_angle } else { 0.0 },
            second_uvs: material.map(Slot::OutlineMask).or(material.map(Slot::Base)).is_some_and(|it| it.second_uvs),
        });
        let width = material.line.as_ref().filter(|it| it.mode == OutlineMode::World).map_or(0.0, |it| it.thickness);
        let cell = material.directional.as_ref().map_or(0.0, |it| it.sheet.size.length() * it.stretch());
        let pivot = material.facing.pivot.length() * f32::from(material.facing.turns()) + cell;
        Self {
            hull: hull.unwrap_or_default(),
            turns: material.facing.turns() || material.flatten > 0.0,
            reach: if material.holds_its_size() { FAR_REACH } else { width + pivot },
            ..Self::default()
        }
    }
}
