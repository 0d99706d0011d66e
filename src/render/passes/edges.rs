//! Draws the lines of `edges` mode. The solid things' own pass keeps what they are found in, so no triangle is drawn twice.

use anyhow::Result;
use rustc_hash::FxHashMap;

use super::edge_field::{SAMPLE_FORMAT, Samples, Search};
use super::flood::STYLES_IN_ROW;
use super::flood_field::around;
use super::masks::COPY_BITS;
use crate::asset::Bounds;
use crate::gpu::{Call, Depth, Gpu, Plan, Resource, Target, Work, Workaround};
use crate::render::fill;
use crate::render::layers::Layer;
use crate::render::prepared::{Entry, Prepared};
use crate::render::uniforms::EdgeStyle;
use crate::render::variant::{Texels, Variant};
use crate::scene::{EdgeVersion, View, WIDEST_PAINT};
use crate::stage::{Line, Part, Stage};

/// A sample has 16 bits for its style.
const MOST_STYLES: usize = 0xffff;
/// A seed has 9 bits for the whole pixels of its line's radius.
const MOST_REACH: f32 = 510.0;

/// The parts that have such a line. Those of one object that share a material and a line have one style, and no line
/// runs between them.
#[derive(Default)]
pub struct Edges<'a> {
    parts: Vec<(&'a Part, &'a Line)>,
    styles: Vec<EdgeStyle>,
    /// By object and material. Styles count from 1.
    numbers: FxHashMap<(usize, usize), Vec<(&'a Line, usize)>>,
}

impl<'a> Edges<'a> {
    pub fn gather(stage: &'a Stage) -> Self {
        let mut edges = Self::default();
        for part in &stage.parts {
            let Some(line) = part.material.line.as_ref().filter(|it| it.has_edges()) else { continue };
            edges.parts.push((part, line));
            if edges.id_of(part).is_none() {
                edges.styles.push(EdgeStyle {
                    color: line.color,
                    is_lit: part.material.is_lit().into(),
                    thickness: line.thickness,
                    inner_width: line.inner,
                    is_sobel: (line.settings.version == EdgeVersion::Sobel).into(),
                    spare: 0.0,
                    wobble: fill::wobble(part, line),
                });
                let known = edges.numbers.entry((part.object, part.material_number)).or_default();
                known.push((line, edges.styles.len().min(MOST_STYLES)));
            }
        }
        edges
    }

    /// What stands for a part's style, if it has one.
    pub fn id_of(&self, part: &Part) -> Option<u32> {
        let (line, known) = (part.material.line.as_ref()?, self.numbers.get(&(part.object, part.material_number))?);
        known.iter().find(|(own, _)| *own == line).map(|(_, number)| (*number as u32) << COPY_BITS)
    }

    /// The second target of the solid things' pass, if that pass can give the samples.
    pub fn target(&self, gpu: &Gpu, stage: &Stage) -> Result<Option<wgpu::TextureView>> {
        let (size, samples) = (stage.output.size, stage.output.samples);
        let is_plain = stage.output.shows_surfaces && stage.output.view != View::Overdraw;
        let can_read = is_plain && (samples == 1 || Samples::can_be_multisampled(gpu));
        let target = Target { samples, are_samples_read: true, ..Target::new("edge samples", size, SAMPLE_FORMAT) };
        (can_read && !self.parts.is_empty()).then(|| gpu.target(target)).transpose()
    }

    fn reach(&self) -> u32 {
        let of_part = |(part, line): &(&Part, &Line)| {
            let paint = if part.mesh.geometry.widths.is_empty() { 1.0 } else { WIDEST_PAINT };
            line.edge_reach() * paint + line.wobble.reach
        };
        self.parts.iter().map(of_part).fold(0.0, f32::max).min(MOST_REACH).ceil() as u32 + 1
    }

    /// Plans the search, and gives the call that draws the lines, and any layer for their soft edges. `kept` are the
    /// samples of the picture's own pass.
    pub fn plan(
        &self,
        prepared: &Prepared<'_>,
        kept: Option<Samples>,
        plan: &mut Plan,
    ) -> Result<(Vec<Call>, Option<Layer>)> {
        if self.parts.is_empty() {
            return Ok(Default::default());
        }
        let samples = kept.map_or_else(|| Samples::drawn_alone(prepared, false, plan), Ok)?;
        let search = Search {
            styles: prepared.gpu.upload_texels("edge styles", &self.styles, STYLES_IN_ROW)?,
            variant: Variant {
                any_wobbles: self.parts.iter().any(|(_, line)| line.wobbles()),
                any_sobel: self.styles.iter().any(|it| it.is_sobel > 0.0),
                ..samples.variant(prepared)
            },
            samples,
            covered: self.parts.iter().map(|(part, _)| part.bounds()).fold(Bounds::EMPTY, Bounds::union),
            reach: self.reach(),
        };
        let seeds = search.spread(prepared, None, plan)?;
        // The GLSL that cannot read a sample cannot always shade one either.
        let shades_samples = prepared.stage.output.samples > 1 && !prepared.gpu.needs(Workaround::NoMultisampleReads);
        let fragment = if shades_samples { "fs_line_in_samples" } else { "fs_line" };
        let call = |texels: Texels, depth: Depth| {
            let entry = Entry::new("edges", "vs_cover", fragment);
            let recipe = prepared.blended(entry, Variant { texels, ..search.variant }, depth);
            let [surfaces, _] = search.samples.resources();
            let groups = search.inputs(prepared, [Resource::Integers(seeds.clone()), surfaces]);
            let call = prepared.gpu.call(recipe, groups, Work::Vertices(0..3))?;
            anyhow::Ok(call.within(around(prepared.stage, search.covered, search.reach)))
        };
        if !prepared.stage.has_translucent() {
            return Ok((vec![call(Texels::All, Depth::Test)?], None));
        }
        // With the farthest of them, the soft edges never show through what is in front.
        let key = self.parts.iter().map(|(part, _)| prepared.stage.order.key(part.bounds().centre())).min();
        let fringe = Layer { key: key.unwrap_or(0), calls: vec![call(Texels::Translucent, Depth::Test)?] };
        Ok((vec![call(Texels::Solid, Depth::Write)?], Some(fringe)))
    }
}
