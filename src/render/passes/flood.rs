//! Flood outlines: a mask of the flooded objects, and a few passes that spread its edges outward (`shaders/lib/flood.wgsl`).
//!
//! The flood's passes depend on the widest line, and not on the number of objects. A mask holds only the nearest
//! object at each pixel, so glass and lines that show through walls each have a flood of their own.

use anyhow::Result;
use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::masks::{self, COPY_BITS, IDENTITY_FORMAT};
use crate::asset::Bounds;
use crate::asset::scatter::Points;
use crate::gpu::{Attachments, Bound, Call, Depth, Plan, Resource, Target, Work};
use crate::render::batch::MAX_ORDERED_COPIES;
use crate::render::layers::Layer;
use crate::render::prepared::{Entry, Prepared};
use crate::render::uniforms::FloodStyle;
use crate::render::variant::{Portion, Variant};
use crate::stage::{Line, Material, Part, Stage, is_in_view};

/// An identity has 14 bits for its object's rank.
const MAX_RANK: usize = (1 << 14) - 1;
/// A seed has 11 bits for its line's reach in pixels.
const MAX_REACH: f32 = 2040.0;
/// Added to an identity, it stands for every copy of the object.
pub const EVERY_COPY: u32 = 1 << 20;

/// Which flood a line belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Solid,
    /// The object hides nothing, not even the line that runs under its edge.
    Sheer,
    ThroughWalls,
}

struct Flooded<'a> {
    line: &'a Line,
    is_lit: bool,
    is_sheer: bool,
    /// Of one copy.
    bounds: Bounds,
    copies: Option<&'a Points>,
}

/// The flooded objects, from near to far. Their ranks count from 1.
pub struct Floods<'a> {
    objects: Vec<Flooded<'a>>,
    /// By the object's place in the scene. Parts whose lines differ count as objects of their own.
    ranks: FxHashMap<usize, Vec<(&'a Line, usize)>>,
}

#[derive(Default)]
pub struct Lines {
    /// Hidden by what is in front. Where see-through things are about, these are only the lines' solid pixels.
    pub in_the_scene: Vec<Call>,
    /// The rest of those: each object's soft edge and glow.
    pub fringes: Vec<Layer>,
    pub through_walls: Vec<Call>,
}

/// The seeds of one mask, with one jump of a pixel still to take.
struct Field {
    inputs: Bound,
    variant: Variant,
    covered: Bounds,
    reach: u32,
}

fn flood_of(part: &Part) -> Option<&Line> {
    part.material.line.as_ref().filter(|line| line.has_flood())
}

impl<'a> Flooded<'a> {
    /// `parts` are one object's.
    fn new(parts: &[&'a Part]) -> Option<Self> {
        let materials = || parts.iter().map(|part| &part.material);
        Some(Self {
            line: flood_of(parts[0])?,
            is_lit: materials().any(Material::is_lit),
            is_sheer: materials().all(|it| it.is_see_through() && !it.may_be_solid()),
            bounds: parts
                .iter()
                .flat_map(|part| &part.placements)
                .map(|it| it.bounds)
                .fold(Bounds::EMPTY, Bounds::union),
            copies: parts[0].copies.as_deref(),
        })
    }

    fn group(&self) -> Group {
        match (self.line.through_walls, self.is_sheer) {
            (true, _) => Group::ThroughWalls,
            (false, true) => Group::Sheer,
            (false, false) => Group::Solid,
        }
    }

    fn every_copy(&self) -> Bounds {
        self.copies.map_or(self.bounds, |copies| self.bounds.swept(copies.bounds))
    }

    /// Its soft edge and glow, as a layer for each copy. `fringe` draws those of the identity that it is given.
    fn fringes(&self, stage: &Stage, id: u32, fringe: &Call) -> Vec<Layer> {
        let layer = |identity: u32, bounds: Bounds| {
            let mut call = fringe.instanced(identity..identity + 1);
            call.scissor = Some(around(stage, bounds, self.reach()));
            Layer { key: stage.order.key(bounds.centre()), calls: vec![call] }
        };
        match self.copies {
            Some(copies) if copies.offsets.len() <= MAX_ORDERED_COPIES => {
                let each = copies.offsets.iter().map(|offset| self.bounds.swept(Bounds::at(*offset))).zip(0..);
                let seen = each.filter(|(bounds, _)| is_in_view(*bounds, stage.lens.clip_from_world()));
                seen.map(|(bounds, copy)| layer(id | (copy % (1 << COPY_BITS)), bounds)).collect()
            }
            // Drawn first, a fringe can be covered by what is behind it, but never shows through what is in front.
            Some(_) => vec![Layer { key: 0, ..layer(id | EVERY_COPY, self.every_copy()) }],
            None => vec![layer(id, self.bounds)],
        }
    }

    fn style(&self) -> FloodStyle {
        let width = self.line.thickness.min(MAX_REACH);
        let glow = self.line.glow.min(MAX_REACH - width);
        FloodStyle {
            color: self.line.color,
            width,
            glow,
            is_lit: self.is_lit.into(),
            is_sheer: self.is_sheer.into(),
            spare: 0.0,
        }
    }

    /// In pixels, with one for the soft edge.
    fn reach(&self) -> u32 {
        let style = self.style();
        (style.width + style.glow + 1.0).ceil() as u32
    }
}

impl<'a> Floods<'a> {
    pub fn rank(stage: &'a Stage) -> Self {
        let (mut alike, mut places) = (Vec::<Vec<&Part>>::new(), FxHashMap::<usize, Vec<(&Line, usize)>>::default());
        for (part, line) in stage.parts.iter().filter_map(|part| Some((part, flood_of(part)?))) {
            let known = places.entry(part.object).or_default();
            match known.iter().find(|(own, _)| own.floods_like(line)) {
                Some((_, place)) => alike[*place].push(part),
                None => {
                    known.push((line, alike.len()));
                    alike.push(vec![part]);
                }
            }
        }
        let mut objects =
            Vec::from_iter(alike.iter().filter_map(|parts| Some((parts[0].object, Flooded::new(parts)?))));
        objects.sort_by(|(_, a), (_, b)| a.bounds.centre().length().total_cmp(&b.bounds.centre().length()));
        let mut ranks = FxHashMap::<usize, Vec<(&Line, usize)>>::default();
        for ((object, flooded), rank) in objects.iter().zip(1..) {
            ranks.entry(*object).or_default().push((flooded.line, MAX_RANK.min(rank)));
        }
        Self { ranks, objects: objects.into_iter().map(|(_, flooded)| flooded).collect() }
    }

    /// What the mask shows for a part, if it is flooded.
    pub fn id_of(&self, part: &Part) -> Option<u32> {
        let line = flood_of(part)?;
        let (_, rank) = self.ranks.get(&part.object)?.iter().find(|(own, _)| own.floods_like(line))?;
        Some((*rank as u32) << COPY_BITS)
    }

    /// Plans the floods, and gives the calls that draw their lines.
    pub fn plan(&self, prepared: &Prepared<'_>, plan: &mut Plan) -> Result<Lines> {
        let has_see_through = prepared.stage.has_see_through();
        let mut lines = Lines::default();
        for group in [Group::Solid, Group::Sheer, Group::ThroughWalls] {
            let Some(field) = self.spread(prepared, group, plan)? else { continue };
            if group == Group::ThroughWalls {
                lines.through_walls.push(field.line_call(prepared, "fs_line_through_walls", Portion::Whole)?);
            } else if has_see_through {
                lines.in_the_scene.push(field.line_call(prepared, "fs_line", Portion::Solid)?);
                let fringe = field.line_call(prepared, "fs_line", Portion::Sheer)?;
                for (object, rank) in self.objects.iter().zip(1..=MAX_RANK as u32).filter(|(it, _)| it.group() == group)
                {
                    lines.fringes.extend(object.fringes(prepared.stage, rank << COPY_BITS, &fringe));
                }
            } else {
                lines.in_the_scene.push(field.line_call(prepared, "fs_line", Portion::Whole)?);
            }
        }
        Ok(lines)
    }

    fn spread(&self, prepared: &Prepared<'_>, group: Group, plan: &mut Plan) -> Result<Option<Field>> {
        let objects = || self.objects.iter().filter(|it| it.group() == group);
        let Some(reach) = objects().map(Flooded::reach).max() else { return Ok(None) };
        let covered = objects().map(Flooded::every_copy).fold(Bounds::EMPTY, Bounds::union);
        let (gpu, output, slot) = (prepared.gpu, &prepared.stage.output, group as usize);
        let variant = Variant { supersample: masks::supersample(prepared), ..prepared.variant };
        let is_in_group = |part: &Part| {
            self.id_of(part).is_some_and(|id| self.objects[(id >> COPY_BITS) as usize - 1].group() == group)
        };
        let calls = masks::identity_calls(prepared, |batch| is_in_group(batch.part).then_some(batch.look.variant))?;
        let mask = masks::plan(prepared, "flood mask", slot, calls, plan)?;

        let styles: Vec<FloodStyle> = self.objects.iter().map(Flooded::style).collect();
        let styles = gpu.upload("flood styles", slot, &styles, wgpu::BufferUsages::STORAGE)?;
        let seeds = |turn: usize| {
            gpu.target(Target { slot: 2 * slot + turn, ..Target::new("flood seeds", output.size, IDENTITY_FORMAT) })
        };
        let (mut read, mut written) = (seeds(0)?, seeds(1)?);
        let inputs = |seeds: &wgpu::TextureView| {
            gpu.bind(vec![
                Resource::Integers(mask.clone()),
                Resource::Integers(seeds.clone()),
                Resource::Storage(styles.clone()),
            ])
        };
        let (jumps, mut spread) = (jumps(reach), 0);
        // Seeding is a jump of no length, and the last jump is taken as the line is drawn.
        for &jump in [0].iter().chain(&jumps[..jumps.len() - 1]) {
            let recipe = Entry::new("flood", "vs_cover", if jump == 0 { "fs_seed" } else { "fs_jump" })
                .recipe(variant, &[IDENTITY_FORMAT]);
            let groups = vec![prepared.camera.bound.clone(), inputs(&read)];
            let mut call = gpu.call(recipe, groups, Work::Vertices(0..3))?.instanced(jump..jump + 1);
            spread += jump;
            call.scissor = Some(around(prepared.stage, covered, spread));
            plan.render("flood", Attachments::cleared(&[&written], None), vec![call]);
            std::mem::swap(&mut read, &mut written);
        }
        Ok(Some(Field { inputs: inputs(&read), variant, covered, reach: spread + 1 }))
    }
}

impl Field {
    fn line_call(&self, prepared: &Prepared<'_>, fragment: &'static str, portion: Portion) -> Result<Call> {
        let depth = if portion == Portion::Solid { Depth::Write } else { Depth::Test };
        let recipe =
            prepared.blended(Entry::new("flood", "vs_cover", fragment), Variant { portion, ..self.variant }, depth);
        let mut call = prepared.gpu.call(
            recipe,
            vec![prepared.camera.bound.clone(), self.inputs.clone()],
            Work::Vertices(0..3),
        )?;
        call.scissor = Some(around(prepared.stage, self.covered, self.reach));
        Ok(call)
    }
}

/// Jumps that add up to at least `reach`, longest first. Each is at most one more than twice the later ones.
fn jumps(reach: u32) -> Vec<u32> {
    let mut jumps = vec![1];
    loop {
        let covered: u32 = jumps.iter().sum();
        if covered >= reach {
            jumps.reverse();
            return jumps;
        }
        // Short jumps may triple. Long ones only double, or a seed lost early is too far off to be found again.
        let longest_safe = if covered < 5 { 2 * covered + 1 } else { covered + 1 };
        let (still_needed, last) = (reach - covered, jumps[jumps.len() - 1]);
        jumps.push(longest_safe.min(still_needed).max(last));
    }
}

/// The left, top, width and height of the part of the picture that is within `reach` pixels of a box.
fn around(stage: &Stage, bounds: Bounds, reach: u32) -> [u32; 4] {
    let (lens, size) = (&stage.lens, stage.output.size);
    let corners = bounds.corners().map(|corner| lens.display_from_view * lens.view_from_world * corner.extend(1.0));
    if corners.iter().any(|clip| clip.w <= 1e-6) {
        return [0, 0, size.x, size.y];
    }
    let pixels = corners.map(|clip| (Vec2::new(clip.x, -clip.y) / clip.w + 1.0) * size.as_vec2() / 2.0);
    // Two more pixels allow for rounding.
    let margin = reach as f32 + 2.0;
    let low = (pixels.into_iter().fold(Vec2::MAX, Vec2::min) - margin).as_uvec2().min(size);
    let high = (pixels.into_iter().fold(Vec2::MIN, Vec2::max) + margin).as_uvec2().min(size);
    let UVec2 { x: width, y: height } = high.saturating_sub(low);
    [low.x, low.y, width, height]
}
