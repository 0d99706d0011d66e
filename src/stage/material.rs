//! How something looks. A file's material, the scene's settings, the object's and its parts' are merged here and nowhere else.

use std::sync::Arc;

use glam::{Vec2, Vec3, Vec4};

use super::facing::{Facing, MapRegion};
use super::frame::Frame;
use super::line::{self, Line};
use super::playback::{Directional, Playback};
use super::projection::Projection;
use super::toon::Tones;
use crate::asset::{self, Image, Layering, Mesh, Slot, SpriteSheet, TextureUse, UvMotion, Wrap, generate};
use crate::scene::{Alpha, Billboard, BillboardVersion, Object, Placed, Rule, Shading, Toon};

/// The least alpha that rounds to whole in 8 bits.
pub const SOLID_ALPHA: f32 = 0.998;

/// From this opacity up, so little shows through a faded model that it may be treated as solid.
const NEARLY_SOLID: f32 = 0.9;
/// A faded model's shadow thins between that and this.
const SHADOWLESS: f32 = 0.5;

/// In the order of `SHADING_TOON` and the rest.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Lighting {
    Toon,
    Pbr,
    Unlit,
    /// A particle that is lit as a soft ball.
    Ball,
    /// For a line that the light tints.
    Lambert,
}

/// Colours are linear.
#[derive(Clone, PartialEq)]
pub struct Material {
    /// The surface's own colour and alpha.
    pub color: Vec4,
    /// The object's colour and opacity, which multiply it.
    pub tint: Vec4,
    pub takes_vertex_colors: bool,
    pub emissive: Vec3,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub occlusion_strength: f32,
    /// By [`Slot`]. The outline's mask is the line's own.
    pub maps: [Option<TextureUse>; Slot::COUNT],
    pub lighting: Lighting,
    pub tones: Tones,
    /// For one second, and then as far as it has got.
    pub motion: UvMotion,
    pub moved: UvMotion,
    /// Present where a VRM says how it is blended.
    pub layering: Option<Layering>,
    pub alpha: Alpha,
    /// If it is blended only because of its object's opacity, what it was before: opaque or a cut-out.
    pub faded: Option<Alpha>,
    pub cutoff: f32,
    pub two_sided: bool,
    pub casts_shadow: bool,
    /// The share of the perspective within its object that is taken away.
    pub flatten: f32,
    /// Drawn over everything else.
    pub is_caption: bool,
    /// A translucent quad that can be drawn with the particles.
    pub is_sprite: bool,
    pub billboard: Option<Billboard>,
    pub facing: Facing,
    pub region: MapRegion,
    pub directional: Option<Directional>,
    pub playback: Option<Playback>,
    pub line: Option<Line>,
    /// The line that an impostor draws by itself, with no hull.
    pub impostor_line: Option<Line>,
    pub triplanar: Option<Box<Projection>>,
    /// How much copies differ in size and brightness, and whether each is turned at random.
    pub vary: f32,
    pub turn: bool,
}

impl Material {
    /// As a file gives it, with no settings over it.
    pub fn of_file(file: &asset::Material) -> Self {
        let mut maps = file.textures.clone();
        maps[Slot::OutlineMask as usize] = None;
        let mtoon = file.mtoon.as_deref();
        Self {
            color: file.color,
            tint: Vec4::ONE,
            takes_vertex_colors: file.mtoon.is_none(),
            emissive: file.emissive,
            metallic: file.metallic,
            roughness: file.roughness,
            normal_scale: file.normal_scale,
            occlusion_strength: file.occlusion_strength,
            maps,
            lighting: Lighting::Unlit,
            tones: Tones::as_set(Toon::default()),
            motion: mtoon.map(|it| it.motion).unwrap_or_default(),
            moved: UvMotion::default(),
            layering: file.layering,
            alpha: file.alpha,
            faded: None,
            cutoff: file.cutoff,
            two_sided: file.two_sided,
            casts_shadow: false,
            flatten: 0.0,
            is_caption: false,
            is_sprite: false,
            billboard: None,
            facing: Facing::fixed(),
            region: MapRegion::WHOLE,
            directional: None,
            playback: None,
            line: None,
            impostor_line: None,
            triplanar: None,
            vary: 0.0,
            turn: false,
        }
    }

    /// An unlit card of `image`, as effects are made of.
    pub fn of_effect(image: Option<&Arc<Image>>, alpha: Alpha) -> Self {
        let mut material = Self { alpha, ..Self::of_file(&asset::Material::named("")) };
        material.maps[Slot::Base as usize] = image.cloned().map(TextureUse::plain);
        material
    }

    /// `rules` are the object's parts that apply. `None` if it is hidden.
    pub fn of_object(
        frame: &Frame<'_>,
        whole: &Object,
        rules: &[&Rule],
        placed: &Placed,
        file: &asset::Material,
    ) -> Option<Self> {
        let object = &*Some(whole.for_part(&file.name, rules)).filter(|it| it.visible)?;
        let (scene, scatter) = (frame.scene, object.scatter().unwrap_or_default());
        let mut material = Self {
            tint: (object.color.linear() * object.intensity).extend(object.opacity),
            two_sided: file.two_sided || object.two_sided,
            is_caption: !object.text.is_empty(),
            flatten: object.flatten,
            vary: scatter.vary,
            turn: scatter.turn,
            ..Self::of_file(file)
        };
        material.lighting = match object.shading {
            _ if file.unlit || material.is_caption => Lighting::Unlit,
            Shading::Unlit => Lighting::Unlit,
            Shading::Toon => Lighting::Toon,
            Shading::Pbr => Lighting::Pbr,
        };
        if material.lighting == Lighting::Toon {
            material.tones = Tones::new(frame, object, file, &mut material.maps);
        }
        material.moved = moved(material.motion, frame.time, material.map(Slot::MotionMask).is_some());
        material.apply_alpha(object);
        let billboard = object.billboard.over(&scene.billboard);
        let billboard = billboard.or_else(|| file.sheet.as_ref().map(|_| object.billboard.or_shared(&scene.billboard)));
        if let Some(billboard) = &billboard {
            material.apply_billboard(billboard, frame.time);
        }
        if let Some(sheet) = &file.sheet {
            material.apply_sprite_sheet(sheet, object, frame.time);
        }
        if let Some(image) = frame.library.texture(object) {
            let scrolls = billboard.as_ref().is_some_and(|it| it.scroll != Vec2::ZERO);
            let is_card = object.shape() == generate::QUAD && !(scrolls || material.region.repeats());
            material.apply_texture(image, if is_card { Wrap::Clamp } else { Wrap::Repeat });
        }
        if let Some(settings) = object.triplanar.over(&scene.triplanar) {
            material.apply_triplanar(Projection::new(frame, &settings, placed));
        }
        // A surface that is left without its object's line still has that line's mask in its vertex colours.
        let outline = object.outline.over(&scene.outline).or_else(|| whole.outline.over(&scene.outline));
        material.takes_vertex_colors &= !outline.is_some_and(|it| line::masks_with_vertex_colors(&it));
        material.takes_vertex_colors &= !whole.has_painted_masks(&scene.triplanar);
        material.is_sprite = material.can_be_sprite(object);
        material.line = Line::new(frame, object, rules, file, placed, material.has_solid_texels());
        Some(material)
    }

    /// Only a quad that is set to blend or add: one that is merely faded by `opacity` keeps all that a mesh can do.
    fn can_be_sprite(&self, object: &Object) -> bool {
        let has_toon_maps = self.map(Slot::Ramp).or(self.map(Slot::Matcap)).is_some();
        matches!(object.alpha, Alpha::Blend | Alpha::Add)
            && object.shape() == generate::QUAD
            && !(self.is_caption || object.triplanar.on || object.impostor.on || object.z_up || self.flatten > 0.0)
            && !(has_toon_maps || self.tones.settings.sphere > 0.0 || self.is_face())
            && self.facing.version == BillboardVersion::Correct
    }

    fn apply_alpha(&mut self, object: &Object) {
        if object.alpha != Alpha::Opaque {
            (self.alpha, self.cutoff, self.layering) = (object.alpha, object.cutoff, None);
        } else if self.is_caption {
            self.alpha = Alpha::Blend;
        }
        if object.opacity < 1.0 && !self.is_translucent() {
            (self.faded, self.alpha) = (Some(self.alpha), Alpha::Blend);
        }
        self.casts_shadow = object.shadow && self.solidity() > 0.0;
    }

    /// How its texels' alpha is read.
    pub fn own_alpha(&self) -> Alpha {
        self.faded.unwrap_or(self.alpha)
    }

    pub fn cutoff_byte(&self) -> u8 {
        (self.cutoff * 255.0).round() as u8
    }

    /// The numbers in which materials tend to differ, for sorting them into buckets.
    pub fn fingerprint(&self) -> impl Iterator<Item = u32> {
        let (toon, facing) = (&self.tones.settings, &self.facing);
        let line = self.line.as_ref().map_or(Vec4::ZERO, |it| it.color.extend(it.thickness));
        let projection = self.triplanar.as_ref().map_or(Vec4::ZERO, |it| it.origin.extend(it.settings.scale));
        let shading = Vec4::new(toon.threshold, toon.softness, toon.rim, self.cutoff);
        let billboard = Vec4::new(facing.spin, facing.tilt, self.region.frame, self.region.offset.element_sum());
        // Adding 0 gives -0 the bits of the 0 that it equals.
        [self.color, self.tint, line, projection, shading, billboard]
            .into_iter()
            .flat_map(|it| (it + 0.0).to_array().map(f32::to_bits))
    }

    /// What multiplies it once it has been cut and shaded.
    pub fn fade(&self) -> f32 {
        self.faded.map_or(1.0, |_| self.tint.w)
    }

    /// Its colour and alpha before that.
    pub fn unfaded_color(&self) -> Vec4 {
        self.color * self.faded.map_or(self.tint, |_| self.tint.with_w(1.0))
    }

    /// How much of the sun it blocks. It changes smoothly, so that nothing jumps as a model begins to fade.
    pub fn solidity(&self) -> f32 {
        let by_fade = ((self.fade() - SHADOWLESS) / (NEARLY_SOLID - SHADOWLESS)).clamp(0.0, 1.0);
        if self.is_translucent() && self.faded.is_none() { 0.0 } else { by_fade }
    }

    /// Whether too much would show of a hull behind it.
    pub fn shows_its_hull(&self) -> bool {
        self.is_translucent() && !(self.faded.is_some() && self.fade() >= 0.98)
    }

    pub fn is_nearly_solid(&self) -> bool {
        self.solidity() == 1.0
    }

    pub(super) fn apply_billboard(&mut self, billboard: &Billboard, time: f64) {
        (self.facing, self.region) = (Facing::new(billboard, time), MapRegion::new(billboard, time));
        self.billboard = Some(billboard.clone());
        self.tint *= billboard.tint.linear().extend(1.0);
        // A tutorial's billboard may show its back, which is part of the lesson.
        self.two_sided |= billboard.version != BillboardVersion::Correct;
    }

    fn apply_sprite_sheet(&mut self, sheet: &Arc<SpriteSheet>, object: &Object, time: f64) {
        let (clip, is_scattered) = (sheet.clip(&object.clip), object.scatter.on);
        let playback = Playback::new(clip.frames, clip.duration, time + f64::from(object.clip_offset));
        let is_held = clip.name != object.clip && object.clip.eq_ignore_ascii_case("none");
        self.playback = playback.filter(|_| !is_held).map(|it| Playback { is_staggered: is_scattered, ..it });
        self.directional = Some(Directional { sheet: sheet.clone(), clip: clip.name.clone() });
        self.turn |= is_scattered && !object.scatter.gives("turn");
        self.region = MapRegion::WHOLE;
        // The colour sheet has its own light and emission in it already.
        match (&sheet.albedo, self.is_lit(), &mut self.maps[Slot::Base as usize]) {
            (Some(albedo), true, Some(map)) => map.image = albedo.clone(),
            _ => self.emissive = Vec3::ZERO,
        }
    }

    fn apply_texture(&mut self, image: &Arc<Image>, wrap: Wrap) {
        self.maps[Slot::Base as usize] = Some(TextureUse { wrap: [wrap; 2], ..TextureUse::plain(image.clone()) });
        self.replace_color(Vec4::ONE);
    }

    fn apply_triplanar(&mut self, projection: Projection) {
        self.takes_vertex_colors &= projection.settings.vertex_colors && !projection.masks_with_vertex_colors();
        self.replace_color(projection.settings.tint.linear().extend(self.color.w));
        let replaced = [Slot::Normal, Slot::MetallicRoughness, Slot::Occlusion, Slot::Emissive, Slot::Shift, Slot::Rim];
        replaced.into_iter().for_each(|slot| self.maps[slot as usize] = None);
        (self.emissive, self.triplanar) = (Vec3::ZERO, Some(projection.into()));
    }

    /// A shade that was painted to suit the file's own colour goes with it.
    fn replace_color(&mut self, color: Vec4) {
        (self.color, self.tones.own_shade, self.maps[Slot::Shade as usize]) = (color, None, None);
    }

    /// An open mesh whose file does not say which side shows has two.
    pub(super) fn on_mesh(&self, mesh: &Mesh) -> Self {
        Self { two_sided: self.two_sided || mesh.two_sided, ..self.clone() }
    }

    pub fn map(&self, slot: Slot) -> Option<&TextureUse> {
        match slot {
            Slot::OutlineMask => self.line.as_ref()?.mask_map.as_ref(),
            _ => self.maps[slot as usize].as_ref(),
        }
    }

    /// Whether it is a billboard with a fixed size on screen.
    pub fn holds_its_size(&self) -> bool {
        self.facing.turns() && self.facing.screen_size > 0.0
    }

    pub fn is_lit(&self) -> bool {
        self.lighting != Lighting::Unlit
    }

    pub fn is_translucent(&self) -> bool {
        matches!(self.alpha, Alpha::Blend | Alpha::Add)
    }

    /// Whether it is blended, and yet some of its texels may hide all that is behind them.
    pub fn may_be_solid(&self) -> bool {
        self.alpha == Alpha::Blend
            && !self.is_caption
            && self.layering.is_none()
            && self.faded.is_none()
            && self.color.w * self.tint.w >= SOLID_ALPHA
    }

    /// Whether any of it is drawn with the opaque things.
    pub fn has_solid_texels(&self) -> bool {
        !self.is_translucent() || (self.may_be_solid() && !self.is_sprite)
    }

    pub fn is_face(&self) -> bool {
        self.lighting == Lighting::Toon && (self.tones.settings.face || self.map(Slot::Face).is_some())
    }

    pub fn has_pixel_rim(&self) -> bool {
        self.lighting == Lighting::Toon && self.tones.settings.rim > 0.0 && self.tones.rim_pixels > 0.0
    }

    /// Only what an impostor's atlas holds of it. The rest is applied as the impostor is drawn.
    pub fn for_baking(&self) -> Self {
        let triplanar = self.triplanar.as_ref().map(|it| it.for_baking().into());
        let mut maps = self.maps.clone();
        [Slot::Ramp, Slot::Matcap, Slot::Face].into_iter().for_each(|slot| maps[slot as usize] = None);
        Self {
            maps,
            tint: Vec4::ONE,
            alpha: self.own_alpha(),
            faded: None,
            lighting: Lighting::Unlit,
            tones: Tones::as_set(Toon { sphere: self.tones.settings.sphere, ..Toon::default() }),
            moved: UvMotion::default(),
            is_sprite: false,
            casts_shadow: false,
            flatten: 0.0,
            billboard: None,
            facing: Facing::fixed(),
            region: MapRegion::WHOLE,
            line: None,
            triplanar,
            vary: 0.0,
            turn: false,
            ..self.clone()
        }
    }

    /// The rest: a cut-out that is tinted and lit in the same way. `glow` is what its emission atlas is multiplied by.
    pub(super) fn for_impostor(&self, glow: f32) -> Self {
        let Self { lighting, metallic, roughness, casts_shadow, flatten, vary, turn, .. } = *self;
        let (tint, emissive, tones) = (self.tint, Vec3::splat(glow), Tones { own_shade: None, ..self.tones.clone() });
        let mut card = Self::of_effect(None, Alpha::Cutout);
        if tint.w < 1.0 {
            (card.faded, card.alpha) = (Some(Alpha::Cutout), Alpha::Blend);
        }
        [Slot::Ramp, Slot::Matcap].into_iter().for_each(|slot| card.maps[slot as usize] = self.map(slot).cloned());
        Self { tint, emissive, tones, lighting, metallic, roughness, casts_shadow, flatten, vary, turn, ..card }
    }
}

/// Whole laps are taken out in f64, unless a mask may slow the motion so that they are not whole.
fn moved(motion: UvMotion, time: f64, is_masked: bool) -> UvMotion {
    let far = |rate: f32, lap: f64| (f64::from(rate) * time % if is_masked { f64::INFINITY } else { lap }) as f32;
    // A mirrored texture repeats every second tile.
    UvMotion { scroll: motion.scroll.map(|it| far(it, 2.0)), turn: far(motion.turn, std::f64::consts::TAU), ..motion }
}
