//! Turns an object's settings and one of its materials into what the shaders take: a uniform, switches and textures.

pub mod billboard;
mod outline;
mod triplanar;

use glam::{Vec3, Vec4};

use super::textures::Filter;
use super::uniforms::{self, Draw, UvMap};
use super::{Frame, Purpose, Renderer};
use crate::asset::mips::Encoding;
use crate::asset::{Material, Model, Slot, TextureUse, Wrap, generate};
use crate::gpu::{Resource, Switches};
use crate::scene::{Alpha, BillboardVersion, Object, OutlineMode, Placed, Shading, View};

/// How the passes treat a batch.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Traits {
    pub alpha: Alpha,
    pub two_sided: bool,
    pub lit: bool,
    /// Whether a colour and a texture are all that its pixels need.
    pub flat: bool,
    pub casts_shadow: bool,
    pub is_billboard: bool,
    pub is_caption: bool,
    pub outline: OutlineMode,
    pub creases: bool,
    /// Whether the line has the same width and colour at every vertex.
    pub plain_line: bool,
}

#[derive(Clone)]
pub struct Look {
    pub draw: Draw,
    pub switches: Switches,
    pub textures: Vec<Resource>,
    pub traits: Traits,
}

/// What a look is made from.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub object: &'a Object,
    pub placed: &'a Placed,
    pub model: &'a Model,
    pub material: &'a Material,
}

impl Look {
    pub fn new(renderer: &Renderer, frame: &Frame<'_>, subject: &Subject<'_>) -> Self {
        let (scene, Subject { object, material, .. }) = (frame.scene, *subject);
        let is_caption = !object.text.is_empty();
        let alpha = match object.alpha {
            Alpha::Opaque if is_caption || (object.opacity < 1.0 && material.alpha == Alpha::Opaque) => Alpha::Blend,
            Alpha::Opaque => material.alpha,
            chosen => chosen,
        };
        let shading = if material.unlit || is_caption { Shading::Unlit } else { object.shading };
        let billboard = object.billboard.over(&scene.billboard);
        let toon = object.toon.or_shared(&scene.toon);
        let tint = object.color.linear() * billboard.as_ref().map_or(Vec3::ONE, |it| it.tint.linear());
        let scatter = object.scatter().unwrap_or_default();
        let mut textures = material.textures.clone();
        let mut color = material.color;
        if let Some(image) = frame.library.texture(object) {
            let is_card = object.mesh.0 == generate::QUAD && !billboard.as_deref().is_some_and(billboard::repeats);
            textures[Slot::Base as usize] = Some(TextureUse {
                wrap: [if is_card { Wrap::Clamp } else { Wrap::Repeat }; 2],
                ..TextureUse::plain(image.clone())
            });
            color = Vec4::ONE;
        }
        let triplanar =
            object.triplanar.over(&scene.triplanar).filter(|_| !object.no_triplanar.contains(&material.name));
        let own_shade = material.shade.filter(|_| triplanar.is_none() && object.texture.0.is_empty());
        textures[Slot::Shade as usize].take_if(|_| own_shade.is_none());
        let mut look = Self {
            draw: Draw {
                material: uniforms::Material {
                    color: color * tint.extend(object.opacity),
                    emissive: material.emissive,
                    metallic: material.metallic,
                    shade: own_shade.map_or(toon.shade.linear(), |shade| shade * tint),
                    roughness: material.roughness,
                    normal_scale: material.normal_scale,
                    occlusion_strength: material.occlusion_strength,
                    cutoff: if object.alpha == Alpha::Opaque { material.cutoff } else { object.cutoff },
                    vertex_tint: 1.0,
                    toon: Vec4::new(toon.steps as f32, toon.softness, toon.rim, toon.rim_width),
                    uv_maps: Default::default(),
                },
                sheet: billboard::PLAIN_SHEET,
                vary: scatter.vary,
                turn: if scatter.turn { std::f32::consts::TAU } else { 0.0 },
                radius: subject.model.bounds.radius(),
                ..Draw::default()
            },
            switches: vec![
                ("ALPHA", alpha as u32),
                ("SHADING", shading as u32),
                ("OWN_SHADE", own_shade.is_some().into()),
                ("SCATTERED", object.scatter.on.into()),
                ("VARIED", (scatter.vary > 0.0 || scatter.turn).into()),
            ],
            textures: Vec::new(),
            traits: Traits {
                alpha,
                two_sided: object.two_sided
                    || material.two_sided
                    || billboard.as_ref().is_some_and(|it| it.version != BillboardVersion::Correct),
                lit: shading != Shading::Unlit,
                flat: triplanar.is_none()
                    && scene.render.view != View::Normals
                    && (shading == Shading::Unlit || scene.render.view != View::Shaded),
                casts_shadow: object.shadow && matches!(alpha, Alpha::Opaque | Alpha::Cutout),
                is_billboard: false,
                is_caption,
                outline: OutlineMode::Off,
                creases: false,
                plain_line: true,
            },
        };
        if let Some(billboard) = &billboard {
            billboard::apply(&mut look, billboard, frame.time);
        }
        outline::apply(&mut look, &mut textures[Slot::OutlineMask as usize], frame, subject);
        let anisotropy = if frame.purpose == Purpose::Draft { 1 } else { scene.render.anisotropy };
        // The anisotropic sampler of Mesa 22's software rasteriser can loop for minutes on one frame.
        let (taps, anisotropy) = if renderer.gpu.device.is_software() { (anisotropy, 1) } else { (1, anisotropy) };
        let filter = if frame.purpose == Purpose::Draft { Filter::Bilinear } else { Filter::Linear { anisotropy } };
        look.switches.push(("TAPS", taps));
        look.bind_material(renderer, &textures, filter);
        triplanar::apply(&mut look, renderer, frame, subject, triplanar.as_deref(), filter);
        look
    }

    fn bind_material(&mut self, renderer: &Renderer, textures: &[Option<TextureUse>; Slot::COUNT], filter: Filter) {
        let base = match self.traits.alpha {
            Alpha::Opaque => Encoding::Color,
            Alpha::Cutout => Encoding::Cutout((self.draw.material.cutoff * 255.0).round() as u8),
            Alpha::Blend | Alpha::Add => Encoding::Premultiplied,
        };
        let encodings =
            [base, Encoding::Data, Encoding::Data, Encoding::Data, Encoding::Color, Encoding::Color, Encoding::Data];
        let mut present = 0;
        for (slot, (texture, encoding)) in textures.iter().zip(encodings).enumerate() {
            let (mut wrap, mut filter) = ([Wrap::Repeat; 2], filter);
            if let Some(texture) = texture {
                present |= 1 << slot;
                let linear = texture.transform.matrix2.to_cols_array().into();
                self.draw.material.uv_maps[slot] = UvMap {
                    linear,
                    offset: texture.transform.translation,
                    second_set: texture.second_uvs.into(),
                    spare: 0.0,
                };
                (wrap, filter) = (texture.wrap, if texture.nearest { Filter::Nearest } else { filter });
            }
            self.textures.push(Resource::Texture(renderer.texture(texture.as_ref().map(|it| &it.image), encoding)));
            self.textures.push(Resource::Sampler(renderer.sampler(wrap, filter)));
        }
        self.switches.push(("TEXTURES", present));
    }

    pub fn is_blended(&self) -> bool {
        matches!(self.traits.alpha, Alpha::Blend | Alpha::Add)
    }
}
