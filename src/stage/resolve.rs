//! The first step of a frame.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::{UVec2, Vec3};

use super::bake::Bake;
use super::effects::{self, Effect};
use super::frame::{Frame, Output, Purpose};
use super::lamps::{self, Lamplight};
use super::lens::Lens;
use super::material::Material;
use super::material_overrides::MaterialOverrides;
use super::objects::Cast;
use super::order::Order;
use super::part::{Form, Part, Placement};
use super::poses::Deformation;
use super::shadow_cache::ShadowCache;
use super::shadows::Shadows;
use super::tiles::Tiles;
use super::{floor, frustum, highlight, shade_needs};
use crate::asset::{Bounds, Library, Mesh, Panorama};
use crate::scene::{Flare, Light, Overlay, Placed, Scene, View};

/// All that is to be drawn. It holds no reference to the scene.
pub struct Stage {
    pub output: Output,
    pub lens: Lens,
    pub light: Light,
    pub environment: Option<Arc<Panorama>>,
    pub lamps: Vec<Lamplight>,
    pub parts: Vec<Part>,
    pub effects: Vec<Effect>,
    pub order: Order,
    pub deformations: Vec<Deformation>,
    /// What the impostors among the parts show.
    pub bakes: Vec<Bake>,
    pub shadows: Option<Shadows>,
    /// What each shadow map has to hold. Empty if there is no telling where they will be read.
    pub shadow_tiles: Vec<Tiles>,
    /// Present if the shadow maps may be kept from frame to frame.
    pub shadow_cache: Option<ShadowCache>,
    pub flare: Option<Flare>,
    pub overlay: Overlay,
}

impl Stage {
    pub fn resolve(frame: &Frame<'_>) -> Result<Self> {
        let dressed = frame.library.dressed(frame.scene);
        let staged = floor::under(frame, &dressed);
        let scene = staged.as_ref().unwrap_or(&dressed);
        let (frame, hierarchy) = (&Frame { scene, ..*frame }, scene.hierarchy());
        let mut cast = Cast::of_scene(frame, &hierarchy)?;
        let casters = std::mem::take(&mut cast.casters);
        let mut stage = Self::around(frame, cast);
        if frame.purpose != Purpose::Outlined {
            stage.effects = effects::of_scene(frame, &hierarchy);
            stage.overlay = scene.overlay.clone();
        }
        stage.order = Order::new(frame, &mut stage.parts, &stage.effects);
        stage.parts.extend(highlight::parts(frame, &hierarchy, &stage.parts));
        if scene.render.view == View::Shaded && matches!(frame.purpose, Purpose::Picture | Purpose::Draft) {
            stage.lamps = lamps::of_scene(frame, &hierarchy);
            if scene.render.shadows && stage.materials().any(Material::is_lit) {
                stage.shadows = Shadows::fit(frame, &casters, stage.lit_in_view());
                stage.shadow_tiles = stage.find_shadow_tiles().unwrap_or_default();
                stage.shadow_cache =
                    frame.is_live.then(|| ShadowCache::new(frame, &stage.parts, &stage.deformations, &stage.bakes));
            }
            // An orthographic picture has no place for a sun at infinity.
            stage.flare = Some(scene.flare.clone()).filter(|it| it.intensity > 0.0 && !scene.camera.is_orthographic());
        }
        Ok(stage)
    }

    /// One pose of a bake's model, for a picture the size of all its views.
    pub fn of_bake(bake: &Bake, pose: usize) -> Result<Self> {
        let (scene, library, size) =
            (&Scene::default(), &Library::default(), UVec2::splat(bake.views * bake.resolution));
        let frame = Frame::new(scene, library, 0.0, size);
        Ok(Self::around(&frame, Cast::of_bake(&frame, bake, pose)?))
    }

    /// One mesh alone, placed as `part` is, for maps of `side` texels to be baked onto its second UVs.
    pub fn of_unwrapped(mesh: Arc<Mesh>, part: &Part, placement: Placement, side: u32) -> Self {
        let (scene, library, size) = (&Scene::default(), &Library::default(), UVec2::splat(side));
        let frame = Frame::new(scene, library, 0.0, size);
        let mut material = Material { tint: part.material.tint, ..part.material.for_baking() };
        for (baked, own) in material.triplanar.iter_mut().zip(&part.material.triplanar) {
            (baked.origin, baked.altitude) = (own.origin, own.altitude);
        }
        let (placements, form) = (vec![placement], Form::Mesh);
        let part =
            Part { mesh, material, placements, form, section: 0, deformation: None, copies: None, fade: None, ..*part };
        Self::around(&frame, Cast { parts: vec![part], ..Cast::default() })
    }

    fn around(frame: &Frame<'_>, cast: Cast) -> Self {
        let everything = cast.parts.iter().map(Part::bounds).fold(Bounds::at(Vec3::ZERO), Bounds::union);
        Self {
            output: frame.output(),
            lens: Lens::new(frame, everything),
            light: frame.scene.light.clone(),
            environment: frame.library.environment(frame.scene).cloned(),
            lamps: Vec::new(),
            parts: cast.parts,
            effects: Vec::new(),
            order: Order::default(),
            deformations: cast.poses.deformations,
            bakes: cast.bakes,
            shadows: None,
            shadow_tiles: Vec::new(),
            shadow_cache: None,
            flare: None,
            overlay: Overlay::default(),
        }
    }

    /// A box around all that the picture shows of lit things. `None` if that is not known.
    fn lit_in_view(&self) -> Option<Bounds> {
        // Particles' bounds are too loose to fit a map to, and an observer sees what the camera does not.
        if self.overlay.observer || self.effects.iter().any(|it| it.material.is_lit()) {
            return None;
        }
        let lit = self.lit_parts().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
        frustum::within_view(lit, self.lens.clip_from_world())
    }

    fn lit_parts(&self) -> impl Iterator<Item = &Part> {
        self.parts.iter().filter(|it| it.material.is_lit())
    }

    fn find_shadow_tiles(&self) -> Option<Vec<Tiles>> {
        let shadows = self.shadows.as_ref().filter(|_| !self.overlay.observer)?;
        let of_part = |part: &Part| match (part.form, part.placements.first()) {
            // Its pixels may stand a little outside its model.
            (Form::Impostor { .. }, Some(placement)) => part.bounds().grown(placement.bounds.radius()),
            _ => part.bounds(),
        };
        let mut lit = self.lit_parts().map(of_part).fold(Bounds::EMPTY, Bounds::union);
        for effect in self.effects.iter().filter(|it| it.material.is_lit()) {
            lit = lit.union(effect.bounds()?);
        }
        let receivers = frustum::corners_in_view(lit, self.lens.clip_from_world());
        lit.radius().is_finite().then(|| shade_needs::tiles_read(shadows, &receivers))
    }

    pub fn materials(&self) -> impl Iterator<Item = &Material> {
        self.parts.iter().map(|part| &part.material).chain(self.effects.iter().map(|effect| &effect.material))
    }

    /// Visits every vertex that shows, relative to the eye. What turns or is scattered gives the corners of its box.
    pub fn visit_points(&self, mut visit: impl FnMut(Vec3)) {
        let deformed = Vec::from_iter(self.deformations.iter().map(Deformation::positions));
        for (part, placement) in self.parts.iter().flat_map(|part| part.placements.iter().map(move |it| (part, it))) {
            if part.form != Form::Mesh || part.material.facing.turns() || part.copies.is_some() {
                part.bounds_of(placement).corners().into_iter().for_each(&mut visit);
                continue;
            }
            let positions = part.deformation.map_or(&part.mesh.geometry.positions, |it| &deformed[it]);
            let world_from_mesh = placement.world_from_mesh();
            let own = &positions[part.mesh.sections[part.section].vertices.clone()];
            own.iter().for_each(|it| visit(world_from_mesh.transform_point3(*it)));
        }
    }

    /// Captions do not count, since they go on after the picture is finished.
    pub fn has_translucent(&self) -> bool {
        self.materials().any(|it| it.is_translucent() && !it.is_caption)
    }

    /// The bake of one object in its own colour, to be used elsewhere.
    pub fn bake_of(frame: &Frame<'_>, index: usize) -> Result<Bake> {
        let object = &frame.scene.objects[index];
        let model =
            frame.library.model_as_set(frame.scene, object).context("an object with no mesh cannot be an impostor")?;
        let overrides = MaterialOverrides::new(frame, object, &Placed::ROOT, model);
        let settings = object.impostor.or_shared(&frame.scene.impostor);
        Ok(Bake::new(model, &overrides, &settings, model.clip(&object.clip)?, true))
    }
}
