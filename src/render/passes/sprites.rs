//! Blended and additive quads: billboards and their copies, particles and beams.
//!
//! A compute pass makes and culls them, and they are sorted together. Another finds where each layer of the
//! see-through order falls among them, and they are drawn a slice at a time.

use anyhow::Result;
use wgpu::TextureView;

use super::masks::IDENTITY_FORMAT;
use super::scene_depth;
use super::sprite_build::{Built, Sources};
use super::sprite_slices::{self, Polygon, Slices};
use super::sprite_sort;
use crate::asset::Wrap;
use crate::gpu::{Bound, Call, Depth, Plan, Processor, Recipe, Resource};
use crate::render::layers::Layer;
use crate::render::prepared::{Entry, Prepared};
use crate::render::resources::TRILINEAR;
use crate::render::variant::{Set, Variant};
use crate::scene::{Alpha, View};
use crate::stage::{Form, Lighting, Stage};

/// In pixels. On a software adapter, smaller sprites cost more in triangles than in area, so each gets one and not two.
const MOST_TRIANGLE_AREA: f32 = 100.0;

#[derive(Default)]
pub struct Sprites<'a>(Sources<'a>);

impl<'a> Sprites<'a> {
    pub fn gather(stage: &'a Stage) -> Result<Self> {
        let mut sources = Sources::default();
        if stage.output.shows_surfaces {
            stage.parts.iter().filter(|part| part.form == Form::Sprite).try_for_each(|part| sources.add_quad(part))?;
            stage.effects.iter().try_for_each(|effect| sources.add_effect(effect))?;
        }
        Ok(Self(sources))
    }

    /// Each source has its effect's number.
    pub fn of_effects(stage: &'a Stage) -> Result<Self> {
        let mut sources = Sources::default();
        stage.effects.iter().try_for_each(|effect| sources.add_effect(effect))?;
        Ok(Self(sources))
    }

    pub fn is_empty(&self) -> bool {
        self.0.count() == 0
    }

    pub fn have_soft_edges(&self) -> bool {
        self.0.materials.iter().any(|it| it.facing.soft > 0.0)
    }

    /// Whether one whole image and a colour are all that any of their pixels needs.
    fn are_plain(&self, view: View) -> bool {
        let materials = &self.0.materials;
        let are_alike = self.0.images.len() == 1 && materials.iter().all(|it| it.alpha == materials[0].alpha);
        let need_more = materials.iter().any(|it| it.is_lit() || it.sheet.repeats() || it.sheet.is_flipbook());
        are_alike
            && !need_more
            && !self.have_soft_edges()
            && matches!(view, View::Shaded | View::Albedo | View::Overdraw)
    }

    /// Gives the calls for the sprites behind each of `layers`, and then for those in front of them all.
    pub fn plan(
        &self,
        prepared: &Prepared<'_>,
        layers: &[Layer],
        distances: &TextureView,
        plan: &mut Plan,
    ) -> Result<Vec<Vec<Call>>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let (materials, output) = (&self.0.materials, &prepared.stage.output);
        let are_plain = self.are_plain(output.view);
        let may_trim = are_plain && output.samples == 1 && prepared.gpu.device.is_software();
        let triangles = may_trim && self.0.mean_area(prepared.stage) < MOST_TRIANGLE_AREA;
        // Light adds up the same in any order.
        let sorted = !layers.is_empty() || materials.iter().any(|it| it.alpha == Alpha::Blend);
        let variant = Variant {
            shadings: Set::of(materials.iter().map(|it| it.lighting)),
            coarse_shadows: materials.iter().all(|it| matches!(it.lighting, Lighting::Ball | Lighting::Unlit)),
            styled: materials.iter().any(|it| !it.tones.is_plain()),
            alpha: materials[0].alpha,
            sorted,
            footprints: sorted && prepared.resources.processor == Processor::Cpu,
            by_distance: prepared.stage.order.by_distance,
            triangles,
            ..prepared.variant
        };
        let built = self.0.plan(prepared, variant, plan)?;
        let polygon = match triangles {
            true => Polygon::triangle(prepared.resources.triangle_radius(&self.0.images[0])),
            false => Polygon::QUAD,
        };
        let slices = Slices::upload(prepared, built.count, layers, polygon)?;
        if sorted {
            if variant.footprints {
                sprite_sort::on_cpu(&built.keys, built.count, sprite_slices::cuts(layers), output.size, plan);
            } else {
                sprite_sort::on_gpu(prepared.gpu, &built.keys, built.count, plan)?;
            }
            slices.plan_cuts(prepared, &built.keys, plan)?;
        }
        let (entry, wrap) = if are_plain {
            (Entry::new("sprite_draw", "vs_plain", "fs_plain"), Wrap::Clamp)
        } else {
            (Entry::new("sprite_draw", "vs_sprite", "fs_sprite"), Wrap::Repeat)
        };
        let inputs = self.bind(prepared, built, &slices, wrap, distances)?;
        // Only batches write depth, so without any the sprites have nothing to hide behind.
        let depth = if prepared.batches.is_empty() { Depth::Ignore } else { Depth::Test };
        slices.calls(prepared, &prepared.blended(entry, variant, depth), &inputs)
    }

    /// Draws each sprite's source, for picking.
    pub fn plan_identities(&self, prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Vec<Call>> {
        if self.is_empty() {
            return Ok(Vec::new());
        }
        let built = self.0.plan(prepared, Variant::PLAIN, plan)?;
        let slices = Slices::upload(prepared, built.count, &[], Polygon::QUAD)?;
        let inputs = self.bind(prepared, built, &slices, Wrap::Repeat, &scene_depth::target(prepared, false)?)?;
        let recipe = Entry::new("sprite_draw", "vs_sprite", "fs_identity").recipe(Variant::PLAIN, &[IDENTITY_FORMAT]);
        Ok(slices.calls(prepared, &Recipe { depth: Depth::Write, ..recipe }, &inputs)?.concat())
    }

    fn bind(
        &self,
        prepared: &Prepared<'_>,
        built: Built,
        slices: &Slices,
        wrap: Wrap,
        distances: &TextureView,
    ) -> Result<Bound> {
        Ok(prepared.gpu.bind(vec![
            Resource::Storage(built.sources),
            Resource::Integers(built.sprites),
            Resource::Storage(built.keys),
            Resource::Layers(prepared.resources.layers(&self.0.images)?),
            Resource::Sampler(prepared.resources.sampler([wrap; 2], TRILINEAR)),
            Resource::Integers(distances.clone()),
            slices.window(),
        ]))
    }
}
