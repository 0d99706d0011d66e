//! Skins a mesh on the CPU, as `shaders/passes/skin.wgsl` does on the GPU.

use glam::{Mat3A, Mat4, Vec3, Vec3A, Vec4};
use rayon::prelude::*;

use super::resources::vertex_numbers;
use crate::asset::Mesh;

/// Fewer are done sooner than another thread wakes.
const VERTICES_A_THREAD: usize = 2048;

/// Its cofactors carry a normal even when a scale is 0.
fn turner_of_normals(matrix: Mat4) -> impl Fn(Vec3) -> Vec3 {
    let Mat3A { x_axis, y_axis, z_axis } = Mat3A::from_mat4(matrix);
    let cofactors = Mat3A::from_cols(y_axis.cross(z_axis), z_axis.cross(x_axis), x_axis.cross(y_axis));
    let side = if x_axis.dot(cofactors.x_axis) < 0.0 { -1.0 } else { 1.0 };
    move |normal| {
        let turned = cofactors * Vec3A::from(normal);
        // Dividing by the largest part first keeps very small and very large vectors within f32.
        ((turned / turned.abs().max_element()).normalize_or_zero() * side).into()
    }
}

/// What the mesh's buffer holds once its joints have moved it.
pub fn skinned(mesh: &Mesh, joints: &[Mat4]) -> Vec<f32> {
    let geometry = &mesh.geometry;
    let matrix_of = |vertex: usize| geometry.blend_of(joints, vertex);
    let posed = |vertex: usize| {
        let matrix = matrix_of(vertex);
        let turned = turner_of_normals(matrix);
        let position = (matrix * geometry.positions[vertex].extend(1.0)).truncate();
        [position, turned(geometry.normals[vertex]), turned(mesh.welded_normals[vertex])]
    };
    let vertices = (0..geometry.positions.len()).into_par_iter().with_min_len(VERTICES_A_THREAD);
    let carried = |(vertex, tangent): (usize, &Vec4)| (matrix_of(vertex) * tangent.with_w(0.0)).with_w(tangent.w);
    let tangents = Vec::from_iter(geometry.tangents.iter().enumerate().map(carried));
    vertex_numbers(vertices.map(posed).collect(), &tangents, &geometry.widths)
}
