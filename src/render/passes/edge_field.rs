//! Finds edges among the samples of solid things, and spreads them so that each pixel near one knows it
//! (`shaders/lib/edges.wgsl`). Lines and rims of constant width both come from such a field.

use anyhow::Result;
use wgpu::{TextureFormat, TextureView};

use super::flood_field::{around, jumps};
use super::masks;
use crate::asset::Bounds;
use crate::gpu::{Attachments, Bound, Depth, Gpu, Plan, Recipe, Resource, Target, Work, Workaround};
use crate::render::prepared::{DEPTH, EDGE_SEED_FORMAT, Entry, Prepared};
use crate::render::variant::Variant;
use crate::stage::Form;

/// The widest that every device can multisample.
pub const SAMPLE_FORMAT: TextureFormat = TextureFormat::Rgba16Uint;

/// What edges are found in.
pub struct Samples {
    pub surfaces: TextureView,
    pub depth: TextureView,
}

pub struct Search {
    pub samples: Samples,
    pub styles: TextureView,
    pub variant: Variant,
    /// Holds all whose edges are wanted.
    pub covered: Bounds,
    /// In pixels.
    pub reach: u32,
}

impl Samples {
    pub fn can_be_multisampled(gpu: &Gpu) -> bool {
        !(gpu.needs(Workaround::NoMultisampleReads) || gpu.needs(Workaround::MisplacedSampleDepths))
    }

    /// Draws the solid things once more, for when the picture's own pass cannot give them.
    pub fn drawn_alone(prepared: &Prepared<'_>, finds_rims: bool, plan: &mut Plan) -> Result<Self> {
        let (gpu, output) = (prepared.gpu, &prepared.stage.output);
        // With the picture's own samples, a debug view shows the very line that the picture has.
        let (size, samples) = match !finds_rims && Self::can_be_multisampled(gpu) {
            true => (output.size, output.samples),
            false => (output.size * masks::supersample(prepared), 1),
        };
        let (camera, mut calls) = (prepared.camera.without_ambient(gpu), Vec::new());
        for (index, batch) in prepared.batches(|it| it.part.form == Form::Mesh) {
            let Some(texels) = batch.solid_texels() else { continue };
            let variant = Variant { texels, finds_rims, knows_silhouettes: false, ..batch.look.variant };
            let recipe = Entry::new("surface", "vs_with_edges", "fs_edges_alone").recipe(variant, &[SAMPLE_FORMAT]);
            let recipe = Recipe { samples, depth: Depth::Write, cull: batch.culled_face(), ..recipe };
            calls.extend(prepared.mesh_call(&camera, index, recipe)?);
        }
        let target =
            |label, format| gpu.target(Target { samples, are_samples_read: true, ..Target::new(label, size, format) });
        let (surfaces, depth) = (target("edge samples", SAMPLE_FORMAT)?, target("edge depth", DEPTH)?);
        plan.render("edge samples", Attachments::cleared(&[&surfaces], Some(&depth)), calls);
        Ok(Self { surfaces, depth })
    }

    /// For the shaders that read them, or that draw what was found in them.
    pub fn variant(&self, prepared: &Prepared<'_>) -> Variant {
        let texture = self.depth.texture();
        let supersample = texture.width() / prepared.stage.output.size.x;
        Variant { multisampled: texture.sample_count() > 1, supersample, ..prepared.variant }
    }

    pub fn resources(&self) -> [Resource; 2] {
        let (surfaces, depth) = (self.surfaces.clone(), self.depth.clone());
        match self.depth.texture().sample_count() {
            1 => [Resource::Integers(surfaces), Resource::Unfiltered(depth)],
            _ => [Resource::IntegerSamples(surfaces), Resource::Samples(depth)],
        }
    }
}

impl Search {
    pub fn inputs(&self, prepared: &Prepared<'_>, read: impl IntoIterator<Item = Resource>) -> Vec<Bound> {
        let own = [Resource::Integers(self.styles.clone())].into_iter().chain(read).collect();
        vec![prepared.camera.without_ambient(prepared.gpu).bound, prepared.gpu.bind(own)]
    }

    /// Gives the seeds, in the `last` target if there is one.
    pub fn spread(&self, prepared: &Prepared<'_>, last: Option<&TextureView>, plan: &mut Plan) -> Result<TextureView> {
        let (gpu, size) = (prepared.gpu, prepared.stage.output.size);
        let lengths = jumps(self.reach);
        let (mut read, mut spread) = (self.samples.resources().to_vec(), 0);
        let mut seeds = self.samples.surfaces.clone();
        for (turn, jump) in [0].iter().chain(&lengths).enumerate() {
            let own = || gpu.target(Target { slot: turn % 2, ..Target::new("edge seeds", size, EDGE_SEED_FORMAT) });
            seeds = last.filter(|_| turn == lengths.len()).cloned().map_or_else(own, Ok)?;
            let entry = Entry::new("edges", "vs_cover", if turn == 0 { "fs_seed" } else { "fs_jump" });
            let recipe = entry.recipe(self.variant, &[EDGE_SEED_FORMAT]);
            spread += jump;
            let call = gpu.call(recipe, self.inputs(prepared, read), Work::Vertices(0..3))?;
            let call = call.instanced(*jump..jump + 1).within(around(prepared.stage, self.covered, spread));
            plan.render("edges", Attachments::cleared(&[&seeds], None), vec![call]);
            read = vec![Resource::Integers(seeds.clone())];
        }
        Ok(seeds)
    }
}

/// Finds the silhouettes that rims of constant width lie within. Surfaces read them, so they cost a pass of their own.
pub fn plan_rims(prepared: &Prepared<'_>, plan: &mut Plan) -> Result<()> {
    let Some(target) = &prepared.rim_seeds else { return Ok(()) };
    let rimmed = || prepared.batches(|it| it.look.variant.knows_silhouettes).map(|(_, batch)| batch);
    let samples = Samples::drawn_alone(prepared, true, plan)?;
    let search = Search {
        // Rims have no styles, so anything may stand in for them.
        styles: samples.surfaces.clone(),
        variant: Variant { finds_rims: true, ..samples.variant(prepared) },
        samples,
        covered: rimmed()
            .flat_map(|it| &it.members)
            .map(|it| it.part.bounds_of(it.placement))
            .fold(Bounds::EMPTY, Bounds::union),
        reach: rimmed().map(|it| it.material().tones.rim_pixels.ceil() as u32 + 1).max().unwrap_or(1),
    };
    search.spread(prepared, Some(target), plan).map(drop)
}
