//! The Rust side of every struct that the shaders read. The WGSL of the same name explains each field.

use glam::{Mat4, UVec2, Vec2, Vec3, Vec4};

use crate::gpu::OFFSET_STEP;
use crate::scene::MAX_LAMPS;
use crate::stage::{MAX_CASCADES, MAX_DIVIDERS};

crate::gpu::layout::gpu_structs! {
    Lamp {
        position: Vec3,
        range: f32,
        light: Vec3,
        has_next: u32,
    }
    View {
        view_from_world: Mat4,
        clip_from_view: Mat4,
        display_from_view: Mat4,
        depth_from_display: Mat4,
        world_from_display: Mat4,
        sky_from_display: Mat4,
        shadow_from_world: Mat4,
        cascades: [Vec4; MAX_CASCADES],
        point_size: Vec4,
        backdrop: Vec4,
        size: Vec2,
        cascade_count: f32,
        focus: f32,
        to_sun: Vec3,
        scale: f32,
        sunlight: Vec3,
        ambient: f32,
        sky: Vec3,
        spare_after_sky: f32,
        horizon: Vec3,
        haze: f32,
        ground: Vec3,
        samples: f32,
        flare: Vec3,
        bloom: f32,
        environment: Vec2,
        occlusion: Vec2,
        spare: Vec4,
        lamps: [Lamp; MAX_LAMPS],
    }
    BloomStep {
        coarser: f32,
        own: f32,
        spare: Vec2,
    }
    Instance {
        world_from_mesh: [Vec4; 3],
        world_from_object: [Vec4; 3],
        object_from_mesh: [Vec4; 3],
        rest_from_mesh: [Vec4; 3],
        scale: Vec3,
        id: u32,
        anchor: Vec3,
        object: u32,
    }
    Draw {
        sole: Instance,
        tangents_at: u32,
        widths_at: u32,
        radius: f32,
        solidity: f32,
    }
    Influences {
        joints: [u32; 4],
        weights: Vec4,
    }
    MorphStep {
        weight: f32,
        count: u32,
    }
    MorphOffset {
        vertex: u32,
        gains: [Vec3; 3],
    }
    Wobble {
        origin: Vec3,
        reach: f32,
        wavelength: f32,
        drawing: f32,
        spare: Vec2,
    }
    EdgeStyle {
        color: Vec3,
        is_lit: f32,
        thickness: f32,
        inner_width: f32,
        is_sobel: f32,
        spare: f32,
        wobble: Wobble,
    }
    FloodStyle {
        color: Vec3,
        spare: f32,
        width: f32,
        glow: f32,
        is_lit: f32,
        is_translucent: f32,
        wobble: Wobble,
    }
    Births {
        newest: u32,
        newest_age: f32,
        interval: f32,
        volley: u32,
        mirror: Vec3,
        air_clock: f32,
        trail: u32,
        trail_lead: f32,
        trail_rate: f32,
        spare: f32,
        size_curve: UVec2,
        gradient: UVec2,
    }
    Source {
        births: Births,
        origin: Vec3,
        count: u32,
        right: Vec3,
        slots: u32,
        up: Vec3,
        first_sprite: u32,
        scale: Vec2,
        first_group: u32,
        first_offset: u32,
    }
    SpriteJob {
        dividers: [Vec4; MAX_DIVIDERS],
        divider_count: u32,
        source_count: u32,
        sole_number: u32,
        spare: u32,
        sole: Source,
    }
    Sprite {
        centre: Vec3,
        source_and_frame: u32,
        right: Vec3,
        red_green: u32,
        up: Vec3,
        blue_alpha: u32,
    }
    Sorted {
        key: u32,
        sprite: u32,
    }
    SortStep {
        count: u32,
        block: u32,
        shift: u32,
        spare: u32,
    }
    Slice {
        indices: u32,
        instances: u32,
        first_index: u32,
        base_vertex: u32,
        first_instance: u32,
        start: u32,
        end: u32,
        spare: u32,
        first_key: u32,
        end_key: u32,
        count: u32,
        draws: u32,
    }
}

/// The top three rows of an affine matrix.
pub fn rows(matrix: Mat4) -> [Vec4; 3] {
    [matrix.row(0), matrix.row(1), matrix.row(2)]
}

/// How far apart values lie in a buffer that is read through a window.
pub const fn stride<T>() -> usize {
    size_of::<T>().next_multiple_of(OFFSET_STEP)
}

/// The values, each at the start of its stride.
pub fn spaced<T: bytemuck::Pod>(values: impl ExactSizeIterator<Item = T>) -> Vec<u8> {
    let mut bytes = vec![0; stride::<T>() * values.len().max(1)];
    for (value, place) in values.zip(bytes.chunks_mut(stride::<T>())) {
        place[..size_of::<T>()].copy_from_slice(bytemuck::bytes_of(&value));
    }
    bytes
}
