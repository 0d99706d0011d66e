//! Copies the stage's plain values into the structs that shaders read.

use glam::{UVec2, Vec2, Vec3, Vec4};

use super::resources::Tails;
use super::uniforms::{self, rows};
use crate::scene::MAX_LAMPS;
use crate::stage::{Line, Part, Placement, Stage, Stream};

pub fn view(stage: &Stage) -> uniforms::View {
    let Stage { lens, light, output, .. } = stage;
    let mut view = uniforms::View {
        view_from_world: lens.view_from_world,
        clip_from_view: lens.clip_from_view,
        display_from_view: lens.display_from_view,
        depth_from_display: lens.depth_from_display,
        world_from_display: lens.world_from_display,
        sky_from_display: lens.sky_from_display,
        point_size: lens.point_size,
        backdrop: output.backdrop().map_or(Vec4::ZERO, |color| color.extend(1.0)),
        size: output.size.as_vec2(),
        focus: lens.focus,
        to_sun: light.toward_sun(),
        scale: output.scale,
        sunlight: light.color.linear() * light.intensity,
        ambient: light.ambient,
        sky: light.sky.linear(),
        horizon: light.horizon.linear(),
        haze: light.haze / 1000.0,
        ground: light.ground.linear(),
        samples: output.samples as f32,
        flare: stage.flare.as_ref().map_or(Vec3::ZERO, |it| Vec3::new(it.intensity, it.size, it.radius / 100.0)),
        bloom: output.bloom,
        environment: Vec2::new(light.environment_intensity, light.environment_turn / 360.0),
        occlusion: Vec2::new(output.occlusion, output.occlusion_radius),
        ..Default::default()
    };
    if let Some(panorama) = &stage.environment {
        [view.sky, view.horizon, view.ground] = panorama.bands.map(|band| band * light.environment_intensity);
    }
    for (index, (slot, lamp)) in view.lamps.iter_mut().zip(&stage.lamps).enumerate() {
        let has_next = u32::from(index + 1 < stage.lamps.len().min(MAX_LAMPS));
        *slot = uniforms::Lamp { position: lamp.position, range: lamp.range, light: lamp.light, has_next };
    }
    if let Some(shadows) = &stage.shadows {
        view.shadow_from_world = shadows.depth_from_view * shadows.view_from_world;
        view.cascade_count = shadows.cascades.len() as f32;
        view.cascades = std::array::from_fn(|index| {
            let cascade = shadows.cascades[index.min(shadows.cascades.len() - 1)];
            cascade.centre.extend(1.0 / cascade.radius).extend(2.0 * cascade.radius / shadows.side as f32)
        });
    }
    view
}

pub fn draw(part: &Part, sole: uniforms::Instance) -> uniforms::Draw {
    let Tails { tangents, widths, .. } = Tails::of(&part.mesh);
    let (radius, solidity) = (part.radius, part.material.solidity());
    uniforms::Draw { sole, tangents_at: tangents as u32, widths_at: widths as u32, radius, solidity }
}

pub fn instance(it: &Placement, id: u32, object: usize) -> uniforms::Instance {
    uniforms::Instance {
        world_from_mesh: rows(it.world_from_mesh()),
        world_from_object: rows(it.world_from_object),
        object_from_mesh: rows(it.object_from_mesh),
        rest_from_mesh: rows(it.rest_from_mesh),
        scale: it.scale,
        id,
        anchor: it.anchor,
        object: object as u32,
    }
}

pub fn wobble(part: &Part, line: &Line) -> uniforms::Wobble {
    let (origin, wobble) = (part.placements[0].world_from_object.w_axis.truncate(), line.wobble);
    let drawing = wobble.drawing.floor();
    uniforms::Wobble { origin, reach: wobble.reach, wavelength: wobble.wavelength, drawing, spare: Vec2::ZERO }
}

/// The stream's trail and its curves are added to `lists`, which holds those of the whole frame.
pub fn births(it: &Stream, lists: &mut Vec<Vec4>) -> uniforms::Births {
    let (settings, births) = (&it.settings, it.births);
    let mut listed = |items: Vec<Vec4>| {
        let run = UVec2::new(lists.len() as u32, items.len() as u32);
        lists.extend(items);
        run
    };
    let (sizes, colors) = (&settings.size_curve.0, &settings.gradient.0);
    uniforms::Births {
        newest: births.newest,
        newest_age: births.newest_age,
        interval: births.interval,
        volley: births.volley,
        mirror: it.mirror,
        air_clock: births.clock,
        trail: listed(it.trail.iter().flat_map(|(place, turn)| [place.extend(0.0), Vec4::from(*turn)]).collect()).x,
        trail_lead: it.trail_lead,
        trail_rate: it.trail_rate,
        spare: 0.0,
        size_curve: listed(sizes.iter().map(|(age, factor)| Vec3::splat(*factor).extend(*age)).collect()),
        gradient: listed(colors.iter().map(|(age, color)| color.linear().extend(*age)).collect()),
    }
}

pub fn sprite_job(stage: &Stage, sources: usize) -> uniforms::SpriteJob {
    let dividers = &stage.order.dividers;
    uniforms::SpriteJob {
        dividers: std::array::from_fn(|index| dividers.get(index).map_or(Vec4::ZERO, |it| it.plane)),
        divider_count: dividers.len() as u32,
        source_count: sources as u32,
        ..Default::default()
    }
}
