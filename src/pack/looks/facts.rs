//! Finds what each fact about a game's own material switches on, by trying a material that has it.
//!
//! So a look means the same on a game's mesh as on a model here, and no add-on repeats the stage's rules.

use std::sync::Arc;

use glam::{Affine2, Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::drafts::OWN_MAPS;
use crate::asset::{Image, Material, Mesh, Slot, TextureUse};
use crate::scene::Alpha;

/// A material and a mesh such as a game might have.
#[derive(Clone)]
pub struct Probe {
    pub material: Material,
    pub mesh: Arc<Mesh>,
    pub is_card: bool,
    /// Otherwise its material leaves any vertex colours out.
    pub shows_colors: bool,
}

impl Probe {
    /// No fact holds of it. Its colour is one that no setting can give, so it shows whether a look keeps that.
    pub fn plain(mesh: &Arc<Mesh>) -> Self {
        let material = Material { color: Vec4::new(0.3, 0.4, 0.5, 0.999), ..Material::named("") };
        Self { material, mesh: mesh.clone(), is_card: false, shows_colors: true }
    }

    fn with_material(&self, change: impl FnOnce(&mut Material)) -> Self {
        let mut probe = self.clone();
        change(&mut probe.material);
        probe
    }

    fn with_mesh(&self, change: impl FnOnce(&mut Mesh)) -> Self {
        let mut probe = self.clone();
        change(Arc::make_mut(&mut probe.mesh));
        probe
    }

    fn with_map(&self, slot: Slot, transform: Affine2) -> Self {
        let map = TextureUse { transform, ..TextureUse::plain(Image::new(RgbaImage::new(1, 1))) };
        self.with_material(|it| it.textures[slot as usize] = Some(map))
    }

    fn with_colors_unshown(&self) -> Self {
        Self { shows_colors: false, ..self.with_mesh(|it| it.geometry.colors = vec![Vec4::ONE]) }
    }

    /// With every map.
    pub fn fullest(&self) -> Self {
        OWN_MAPS.iter().fold(self.clone(), |probe, (slot, _)| probe.with_map(*slot, Affine2::IDENTITY))
    }

    /// Each of `shaders/engines/facts.wgsl`, with a probe of which it holds.
    pub fn for_each_fact(&self) -> Vec<(&'static str, Self)> {
        let with = |slot: Slot| self.with_map(slot, Affine2::IDENTITY);
        vec![
            ("OWN_BASE_MAP", with(Slot::Base)),
            ("OWN_NORMAL_MAP", with(Slot::Normal)),
            ("OWN_FINISH_MAP", with(Slot::MetallicRoughness)),
            ("OWN_OCCLUSION_MAP", with(Slot::Occlusion)),
            ("OWN_EMISSION", self.with_material(|it| it.emissive = Vec3::ONE)),
            ("OWN_EMISSION_MAP", with(Slot::Emissive)),
            // No engine's own material has this map, so it switches on nothing but the transforms.
            ("OWN_UV_TRANSFORM", self.with_map(Slot::Shift, Affine2::from_translation(Vec2::ONE))),
            ("OWN_CUTOUT", self.with_material(|it| it.alpha = Alpha::Cutout)),
            ("OWN_BLEND", self.with_material(|it| it.alpha = Alpha::Blend)),
            ("OWN_ADD", self.with_material(|it| it.alpha = Alpha::Add)),
            ("OWN_TWO_SIDED", self.with_material(|it| it.two_sided = true)),
            ("OWN_VERTEX_COLORS", self.with_mesh(|it| it.geometry.colors = vec![Vec4::ONE])),
            ("OWN_MESH_COLORS", self.with_colors_unshown()),
            ("OWN_FACETS", self.with_mesh(|it| it.sections[0].is_faceted = true)),
            ("OWN_CARD", Self { is_card: true, ..self.with_mesh(|it| it.is_open = true) }),
            ("OWN_SPACE", self.clone()),
            ("OWN_V_UP", self.clone()),
        ]
    }
}
