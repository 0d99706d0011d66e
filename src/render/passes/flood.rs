//! Flood outlines: a mask of the flooded objects, and a few passes that spread its edges outward (`shaders/lib/flood.wgsl`).
//!
//! The flood's passes depend on the widest line, and not on the number of objects. A mask holds only the nearest
//! object at each pixel, so glass and lines that show through walls each have a flood of their own.

use anyhow::Result;
use rustc_hash::FxHashMap;
use wgpu::TextureView;

use super::flood_field::{Field, Silhouettes, around};
use super::masks::{self, COPY_BITS};
use crate::asset::Bounds;
use crate::asset::scatter::Points;
use crate::gpu::{Call, Plan};
use crate::render::batch::MAX_ORDERED_COPIES;
use crate::render::fill;
use crate::render::layers::Layer;
use crate::render::prepared::Prepared;
use crate::render::uniforms::{FloodStyle, Wobble};
use crate::render::variant::Texels;
use crate::stage::{Line, Material, Part, Stage, is_in_view};

/// An identity has 14 bits for its object's rank.
const MAX_RANK: usize = (1 << 14) - 1;
/// A seed has 11 bits for its line's reach in pixels.
const MAX_REACH: f32 = 2040.0;
/// Added to an identity, it stands for every copy of the object.
pub const EVERY_COPY: u32 = 1 << 20;
/// One row for every rank would be too wide for a texture.
pub const STYLES_IN_ROW: u32 = 128;

/// Which flood a line belongs to.
#[derive(Clone, Copy, PartialEq)]
enum Group {
    Solid,
    /// The object hides nothing, not even the line that runs under its edge.
    Translucent,
    ThroughWalls,
}

struct Flooded<'a> {
    line: &'a Line,
    wobble: Wobble,
    is_lit: bool,
    is_translucent: bool,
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
    /// Hidden by what is in front. Where translucent things are about, these are only the lines' solid pixels.
    pub in_the_scene: Vec<Call>,
    /// The rest of those: each object's soft edge and glow.
    pub fringes: Vec<Layer>,
    pub through_walls: Vec<Call>,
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
            wobble: fill::wobble(parts[0], flood_of(parts[0])?),
            is_lit: materials().any(Material::is_lit),
            is_translucent: materials().all(|it| it.shows_its_hull() && !it.may_be_solid()),
            bounds: parts
                .iter()
                .flat_map(|part| &part.placements)
                .map(|it| it.bounds)
                .fold(Bounds::EMPTY, Bounds::union),
            copies: parts[0].copies.as_deref(),
        })
    }

    fn group(&self) -> Group {
        match (self.line.settings.through_walls, self.is_translucent) {
            (true, _) => Group::ThroughWalls,
            (false, true) => Group::Translucent,
            (false, false) => Group::Solid,
        }
    }

    fn every_copy(&self) -> Bounds {
        self.copies.map_or(self.bounds, |copies| self.bounds.swept(copies.bounds))
    }

    /// Its soft edge and glow, as a layer for each copy. `fringe` draws those of the identity that it is given.
    fn fringes(&self, stage: &Stage, id: u32, fringe: &Call) -> Vec<Layer> {
        let layer = |identity: u32, bounds: Bounds| {
            let call = fringe.instanced(identity..identity + 1).within(around(stage, bounds, self.reach()));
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
            is_translucent: self.is_translucent.into(),
            spare: 0.0,
            wobble: self.wobble,
        }
    }

    /// In pixels, with one for the soft edge.
    fn reach(&self) -> u32 {
        let style = self.style();
        (style.width + style.glow + self.wobble.reach + 1.0).ceil() as u32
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
        if self.objects.is_empty() {
            return Ok(Lines::default());
        }
        let styles = Vec::from_iter(self.objects.iter().map(Flooded::style));
        let styles = prepared.gpu.upload_texels("flood styles", &styles, STYLES_IN_ROW)?;
        let has_translucent = prepared.stage.has_translucent();
        let mut lines = Lines::default();
        for group in [Group::Solid, Group::Translucent, Group::ThroughWalls] {
            let Some(field) = self.spread(prepared, group, &styles, plan)? else { continue };
            if group == Group::ThroughWalls {
                lines.through_walls.push(field.line_call(prepared, "fs_line_through_walls", Texels::All)?);
            } else if has_translucent {
                lines.in_the_scene.push(field.line_call(prepared, "fs_line", Texels::Solid)?);
                let fringe = field.line_call(prepared, "fs_line", Texels::Translucent)?;
                for (object, rank) in self.objects.iter().zip(1..=MAX_RANK as u32).filter(|(it, _)| it.group() == group)
                {
                    lines.fringes.extend(object.fringes(prepared.stage, rank << COPY_BITS, &fringe));
                }
            } else {
                lines.in_the_scene.push(field.line_call(prepared, "fs_line", Texels::All)?);
            }
        }
        Ok(lines)
    }

    fn spread(
        &self,
        prepared: &Prepared<'_>,
        group: Group,
        styles: &TextureView,
        plan: &mut Plan,
    ) -> Result<Option<Field>> {
        let objects = || self.objects.iter().filter(|it| it.group() == group);
        let Some(reach) = objects().map(Flooded::reach).max() else { return Ok(None) };
        let is_in_group = |part: &Part| {
            self.id_of(part).is_some_and(|id| self.objects[(id >> COPY_BITS) as usize - 1].group() == group)
        };
        let calls = masks::identity_calls(prepared, |batch| is_in_group(batch.part).then_some(batch.look.variant))?;
        let slot = group as usize;
        let silhouettes = Silhouettes {
            slot,
            mask: masks::plan(prepared, "flood mask", slot, calls, plan)?,
            styles: styles.clone(),
            covered: objects().map(Flooded::every_copy).fold(Bounds::EMPTY, Bounds::union),
            reach,
            narrowest: objects().map(|it| it.style().width - it.wobble.reach).fold(f32::MAX, f32::min),
            any_wobbles: objects().any(|it| it.line.wobbles()),
        };
        silhouettes.spread(prepared, plan).map(Some)
    }
}
