//! Gives a piece new UVs, and bakes its triplanar surface into maps on them.

use anyhow::Result;
use glam::{Mat4, Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::pieces::Piece;
use super::posed::Posed;
use crate::asset::{Bounds, Geometry, Mesh};
use crate::pack::baker::Baker;
use crate::scene::Space;
use crate::stage::{Part, Placement, Stage, axis_lengths, mirrors};

const LEAST_SIDE: u32 = 128;
const MOST_SIDE: u32 = 4096;
/// About the share of an atlas that its charts fill.
const FILLED: f32 = 0.6;

/// Enough for two texels to a pixel from the packed camera.
fn side_for(positions: &[Vec3], indices: &[u32], stage: &Stage) -> u32 {
    let area = |triangle: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|corner| positions[triangle[corner] as usize]);
        (b - a).cross(c - a).length() / 2.0
    };
    let area: f32 = indices.chunks_exact(3).map(area).sum();
    let nearest = Bounds::of(positions.iter().copied()).nearest().max(stage.lens.focus / 2.0);
    let pixel = stage.lens.point_size.truncate().length() * nearest + stage.lens.point_size.w;
    ((2.0 * (area / FILLED).sqrt() / pixel) as u32).clamp(LEAST_SIDE, MOST_SIDE).next_power_of_two()
}

/// The shape on its new UVs, then its colour, its normals, and its occlusion with roughness and metallic.
pub async fn baked(
    piece: &Piece,
    part: &Part,
    posed: &Posed,
    stage: &Stage,
    baker: &Baker<'_>,
) -> Result<(Geometry, [RgbaImage; 3])> {
    let in_world: Vec<Vec3> = posed.vertices(&piece.surface).iter().map(|it| it.position).collect();
    let side = side_for(&in_world, &piece.surface.indices, stage);
    let options =
        uvunwrap::Options { density: uvunwrap::Density::Auto { page_size: side }, padding: 3, ..Default::default() };
    let placement = &part.placements[0];
    let size = axis_lengths(placement.world_from_object);
    let at_rest: Vec<[f32; 3]> = piece.surface.positions.iter().map(|it| (*it * size).to_array()).collect();
    let atlas = uvunwrap::generate(&[uvunwrap::MeshInput::new(&at_rest, &piece.surface.indices)], &options)?;
    let unwrapped = &atlas.meshes[0];
    let mut geometry =
        piece.surface.gather(&Vec::from_iter(unwrapped.vertices.iter().map(|it| it.xref)), unwrapped.indices.clone());
    let uvs: Vec<Vec2> = unwrapped.vertices.iter().map(|it| it.uv.into()).collect();

    // A texture that is fixed in the world is baked where the pose has put each vertex.
    let mut source = Geometry { influences: Vec::new(), morphs: Vec::new(), ..geometry.clone() };
    let mut world_from_object = Mat4::from_scale(size);
    let is_in_world = part.material.triplanar.as_ref().is_some_and(|it| it.settings.space == Space::World);
    if is_in_world {
        (source.positions, source.normals) =
            posed.vertices(&geometry).iter().map(|it| (it.position, it.normal)).unzip();
        world_from_object = Mat4::IDENTITY;
    }
    source.uvs[1] = uvs.clone();
    let placement = Placement {
        world_from_object,
        rest_from_mesh: world_from_object,
        object_from_mesh: Mat4::IDENTITY,
        ..placement.clone()
    };
    // A layer's altitude is the world's, in either space.
    let is_placed = !is_in_world && part.material.triplanar.as_ref().is_some_and(|it| it.goes_by_altitude());
    let placement = if is_placed {
        Placement { world_from_object: part.placements[0].world_from_mesh(), ..placement }
    } else {
        placement
    };
    let flat = Stage::of_unwrapped(Mesh::new(vec![(source, 0)], 0.0)?, part, placement, side);
    let maps = baker.bake(async |renderer| renderer.unwrapped_maps(&flat).await).await?;

    (geometry.uvs, geometry.colors) = ([uvs, Vec::new()], Vec::new());
    // Viewers disagree on stored tangents under a mirror, and agree on those that they work out themselves.
    geometry.tangents = if mirrors(part.placements[0].scale) { Vec::new() } else { tangents(&geometry) };
    Ok((geometry, maps))
}

/// Along u, with the sign that makes the bitangent point up the image.
fn tangents(geometry: &Geometry) -> Vec<Vec4> {
    let mut sums = vec![[Vec3::ZERO; 2]; geometry.positions.len()];
    for triangle in geometry.indices.chunks_exact(3) {
        let [a, b, c] = [0, 1, 2].map(|corner| triangle[corner] as usize);
        let sides = [b, c].map(|it| geometry.positions[it] - geometry.positions[a]);
        let steps = [b, c].map(|it| geometry.uvs[0][it] - geometry.uvs[0][a]);
        let sign = steps[0].perp_dot(steps[1]).signum();
        for vertex in [a, b, c] {
            sums[vertex][0] += (sides[0] * steps[1].y - sides[1] * steps[0].y) * sign;
            sums[vertex][1] += (sides[0] * steps[1].x - sides[1] * steps[0].x) * sign;
        }
    }
    let tangent = |([along, up], normal): ([Vec3; 2], &Vec3)| {
        let along = along.reject_from_normalized(*normal).normalize_or(normal.any_orthonormal_vector());
        along.extend(normal.cross(along).dot(up).signum())
    };
    sums.into_iter().zip(&geometry.normals).map(tangent).collect()
}
