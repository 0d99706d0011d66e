//! For `shaders/materials/surface.wgsl` and `impostor.wgsl`, and all that they include.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};

use super::{Inputs, Map};
use crate::asset::mips::Encoding;
use crate::asset::{Image, Minify, Slot, TextureUse};
use crate::scene::{Alpha, BillboardMode, Impostor};
use crate::stage::bake::{Bake, BakeShape};
use crate::stage::face::Face;
use crate::stage::material::Material;
use crate::stage::part::{Form, Part};

macro_rules! named {
    ($($slot:ident: $stem:literal,)+) => {
        &[$((Slot::$slot, [concat!($stem, "_map"), concat!($stem, "_transform"), concat!($stem, "_offset")]),)+]
    };
}

/// The names of each slot's map, its transform and its offset.
const SLOTS: &[(Slot, [&str; 3])] = named! {
    Base: "base",
    Normal: "normal",
    MetallicRoughness: "finish",
    Occlusion: "occlusion",
    Emissive: "emission",
    Shade: "shade",
    OutlineMask: "mask",
    Shift: "shift",
    Rim: "rim",
    MotionMask: "motion",
    Matcap: "matcap",
    Ramp: "ramp",
    Face: "face",
};

fn encoding_of(material: &Material, slot: Slot) -> Encoding {
    match (slot, material.own_alpha()) {
        (Slot::Base, Alpha::Cutout) => Encoding::Cutout(material.cutoff_byte()),
        (Slot::Base, Alpha::Blend | Alpha::Add) => Encoding::Premultiplied,
        (Slot::Base | Slot::Emissive | Slot::Shade | Slot::Rim | Slot::Matcap | Slot::Ramp, _) => Encoding::Color,
        _ => Encoding::Data,
    }
}

impl<'a> Inputs<'a> {
    pub(super) fn of_material(material: &'a Material) -> Self {
        let mut inputs = Self::default();
        inputs.given.reserve(96);
        inputs.set_color(material);
        inputs.set_maps(material);
        inputs.set_shading(material);
        inputs.set_billboard(material);
        inputs.set_clip(material);
        inputs
    }

    fn set_color(&mut self, material: &Material) {
        let color = material.unfaded_color();
        self.set("ALPHA_MODE", material.own_alpha() as u32);
        self.set("BLENDING", material.alpha as u32);
        self.set("HAS_HOLES", material.own_alpha() == Alpha::Cutout);
        self.set("FADES", material.faded.is_some());
        self.set("surface_color", color.truncate());
        self.set("surface_opacity", color.w);
        self.set("surface_cutoff", material.cutoff);
        self.set("surface_fade", material.fade());
    }

    fn set_maps(&mut self, material: &Material) {
        for (slot, [name, transform, offset]) in SLOTS {
            let Some(map) = material.map(*slot) else { continue };
            self.set_map(name, Map::new(map, encoding_of(material, *slot)));
            if matches!(slot, Slot::Ramp | Slot::Face) {
                continue;
            }
            self.set(transform, Vec4::from(map.transform.matrix2.to_cols_array()));
            self.set(offset, map.transform.translation.extend(map.second_uvs.into()));
            if map.second_uvs || map.transform != Affine2::IDENTITY {
                self.set("HAS_UV_TRANSFORMS", true);
            }
        }
        let (motion, moved) = (material.motion, material.moved);
        self.set("IS_PIXELATED", material.map(Slot::Base).is_some_and(|it| it.nearest));
        self.set("MOVES_UVS", motion.moves());
        self.set("motion_speed", motion.scroll.extend(motion.turn));
        self.set("motion_start", moved.scroll.extend(moved.turn));
        self.set("motion_channel", Vec4::AXES[motion.mask_channel]);
    }

    /// For a mesh that has only one set of UVs.
    pub fn read_first_uvs(&mut self) {
        SLOTS.iter().for_each(|(_, [.., offset])| self.given.get_mut(offset).into_iter().for_each(|it| it.z = 0.0));
    }

    fn set_shading(&mut self, material: &'a Material) {
        let (tones, emits) = (&material.tones, material.emissive != Vec3::ZERO);
        self.set_table("toon", &tones.settings);
        self.set("SHADING", material.lighting as u32);
        self.set("TAKES_FOG", material.is_lit());
        self.set("TAKES_SHADOWS", material.is_lit() && tones.settings.receive_shadows);
        self.set("EMITS", emits);
        self.set("HAS_EMISSION", material.is_lit() && (emits || tones.settings.rim_lighting != 1.0));
        self.set("HAS_OCCLUSION", material.map(Slot::Occlusion).is_some());
        self.set("surface_emission", material.emissive);
        self.set("surface_metallic", material.metallic);
        self.set("surface_roughness", material.roughness);
        self.set("normal_strength", material.normal_scale);
        self.set("occlusion_strength", material.occlusion_strength);
        self.set("toon_ambient_gain", Vec3::ONE);
        self.set("toon_rim_color", tones.rim_color);
        self.set("toon_matcap_color", tones.matcap_color);
        self.set("toon_rim_pixels", tones.rim_pixels);
        self.set("shift_scale", tones.shift_scale);
        if let Some(shade) = tones.own_shade {
            self.set("SHADE_STANDS_ALONE", true);
            self.set("toon_shade", shade * material.tint.truncate());
        }
    }

    /// The region and the turn are as they are at the stage's time.
    fn set_billboard(&mut self, material: &'a Material) {
        let region = &material.region;
        if let Some(settings) = &material.billboard {
            self.set_table("billboard", settings);
        }
        self.set("billboard_angle", material.facing.spin.to_degrees());
        self.set("TILES", region.repeats() || region.scroll != Vec2::ZERO);
        self.set("SCROLLS", region.scroll != Vec2::ZERO);
        self.set("IS_FLIPBOOK", region.is_flipbook());
        self.set("sheet_tiling", region.tiling);
        self.set("sheet_offset", region.offset);
        self.set("sheet_scroll", region.scroll);
        self.set("sheet_frame", region.frame);
    }

    fn set_clip(&mut self, material: &Material) {
        if let Some(playback) = material.playback {
            self.set("PLAYS_CLIP", true);
            self.set("STAGGERS_COPIES", playback.is_staggered);
            self.set("clip_frames", playback.frames);
            self.set("clip_rate", playback.rate);
            self.set("clip_start", playback.share);
        }
        let Some(directional) = &material.directional else { return };
        let (sheet, clip) = (&directional.sheet, directional.clip());
        self.set("IS_DIRECTIONAL", true);
        self.set("clip_frames", clip.frames);
        self.set("sprite_grid", sheet.grid.as_vec2());
        self.set("sprite_first_cell", clip.first_cell);
        self.set("sprite_directions", clip.directions);
        self.set("sprite_box", Vec4::from((sheet.corner, sheet.size.x, sheet.size.y)));
        self.set("sprite_elevation", Vec2::from_angle(sheet.elevation));
        self.set("sprite_lift", directional.lift());
    }

    /// A sprite's colour map is filtered evenly each way, as the layers of an array are.
    pub(super) fn filter_as_sprite(&mut self) {
        self.maps.iter_mut().for_each(|(_, map)| map.is_anisotropic = false);
    }

    fn set_placement(&mut self, part: &Part) {
        let material = &part.material;
        self.set("VARIES_COPIES", material.vary > 0.0);
        self.set("TURNS_COPIES", material.turn);
        self.set("TURNS_ABOUT_ANCHOR", part.pivot.is_some());
        self.set("scatter_vary", material.vary);
        self.set("FLATTENS", material.flatten > 0.0);
        self.set("flatten_share", material.flatten);
        if let Some(fade) = part.fade {
            self.set("FADES_TO_IMPOSTOR", true);
            self.set("HAS_HOLES", true);
            self.set("impostor_distance", fade.y);
            self.set("impostor_fade", 1.0 - fade.x / fade.y);
        }
        if material.is_sprite {
            return self.filter_as_sprite();
        }
        self.set("HAS_SOFT_EDGES", false);
        self.set("FADES_NEAR_CAMERA", false);
        if !material.facing.turns() {
            self.set("HAS_PIVOT", false);
        }
    }

    fn set_face(&mut self, face: &Face) {
        self.set("IS_FACE", true);
        self.set("face_front", face.front);
        self.set("face_low", face.bounds.min);
        self.set("face_high", face.bounds.max);
        for (row, name) in ["head_x", "head_y", "head_z"].into_iter().enumerate() {
            self.set(name, face.rest_from_posed.row(row));
        }
    }

    /// `packs_details` says whether a triplanar set's height and occlusion may ride in the alpha of its other maps.
    pub fn of_surface(part: &'a Part, packs_details: bool) -> Self {
        let (material, geometry) = (&part.material, &part.mesh.geometry);
        let mut inputs = Self::of_material(material);
        inputs.set_placement(part);
        inputs.set("HAS_VERTEX_COLORS", material.takes_vertex_colors && !geometry.colors.is_empty());
        inputs.set("HAS_TANGENTS", !geometry.tangents.is_empty() && material.map(Slot::Normal).is_some());
        inputs.set("IS_FACETED", part.mesh.sections[part.section].is_faceted);
        inputs.set(
            "FLIPS_BACK_FACES",
            material.two_sided && !material.tones.keeps_normals() && material.directional.is_none(),
        );

        let is_upright = material.facing.turns() && material.facing.mode != BillboardMode::Ground;
        let face = part.face.filter(|_| material.is_face());
        let clears_own = (material.casts_shadow && is_upright) || face.is_some();
        let lights_far_side = material.tones.lights_far_side() && face.is_none();
        face.inspect(|it| inputs.set_face(it));
        let is_impostor = matches!(part.form, Form::Impostor { .. });
        inputs.set("CLEARS_OWN_SHADOW", clears_own);
        inputs.set("LIGHTS_FAR_SIDE", lights_far_side);
        inputs.set("MOVES_SHADOW_PROBE", material.is_lit() && (clears_own || lights_far_side || is_impostor));
        inputs.set("billboard_radius", part.radius);
        inputs.set("toon_span", part.span());
        if let Some(projection) = &material.triplanar {
            inputs.set_triplanar(projection, packs_details, !geometry.colors.is_empty());
        }
        if let Form::Impostor { is_flat, parallax, .. } = part.form {
            inputs.set("IS_FLAT", is_flat);
            inputs.set("HAS_PARALLAX", parallax);
            inputs.set("HAS_HEIGHTS", true);
        }
        if let Some(line) = material.line.as_ref().filter(|it| it.has_edges()) {
            inputs.set_line(line);
            inputs.set_masks(part, line);
            inputs.set("HAS_EDGES", true);
        }
        if let Some(line) = &material.impostor_line {
            inputs.set_line(line);
            inputs.set("HAS_LINE", true);
            inputs.set("HAS_EMISSION", material.is_lit());
        }
        inputs
    }

    /// For the views that an add-on bakes from a game's own mesh. They hold no heights.
    pub fn set_engine_bake(&mut self, settings: &Impostor) {
        self.set_views(settings.views, settings.hemisphere);
        self.set("atlas_margin", 4.0 / settings.resolution as f32);
        ["HAS_PARALLAX", "HAS_HEIGHTS"].into_iter().for_each(|name| self.set(name, false));
    }

    fn set_views(&mut self, views: u32, is_hemisphere: bool) {
        self.set("IS_HEMISPHERE", is_hemisphere);
        self.set("atlas_views", views);
    }

    /// How a bake lays out its views.
    pub fn set_bake(&mut self, bake: &Bake, shape: BakeShape) {
        self.set_views(bake.views, bake.hemisphere);
        self.set("atlas_ball", shape.centre.extend(shape.radius));
        self.set("atlas_cone", shape.cone);
        self.set("atlas_poses", bake.pose_grid.as_vec2());
    }

    /// Colour, normal and height, any emission, and any distances to the silhouette.
    pub fn set_atlases(&mut self, images: [Option<&Arc<Image>>; 4]) {
        let names = ["atlas_color_map", "atlas_normal_map", "atlas_emission_map", "atlas_distance_map"];
        let encodings = [Encoding::Cutout(128), Encoding::Data, Encoding::Color, Encoding::Data];
        // Blending three views hides the steps between mip levels, so they are not blended as well.
        let minify = Minify { blends_levels: false, ..Minify::SMOOTH };
        for ((name, encoding), image) in names.into_iter().zip(encodings).zip(images) {
            image.inspect(|it| {
                self.set_map(name, Map::new(&TextureUse { minify, ..TextureUse::clamped((*it).clone()) }, encoding))
            });
        }
    }

    /// For `shaders/materials/sky.wgsl`.
    pub fn of_sky(light: &'a crate::scene::Light) -> Self {
        let mut inputs = Self::default();
        inputs.set_table("light", light);
        if light.clouds > 0.0 {
            let noise = Map::new(&TextureUse::plain(crate::asset::generate::CLOUD_NOISE.clone()), Encoding::Data);
            inputs.set_map("cloud_map", Map { is_anisotropic: false, ..noise });
        }
        inputs
    }
}
