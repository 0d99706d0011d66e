//! Skins and morphs meshes in a compute pass, so that surfaces, hulls and shadows all draw the same pose.

use anyhow::{Result, ensure};
use glam::Vec4;
use wgpu::BufferUsages;

use crate::asset::{Part, Pose};
use crate::gpu::{Recorder, Resource};
use crate::render::Renderer;
use crate::render::meshes::Stream;
use crate::render::stage::Stage;
use crate::render::uniforms::rows;

pub struct Deformation {
    pub posed: wgpu::Buffer,
    /// The rest pose, the morph targets and the skin's weights.
    inputs: [wgpu::Buffer; 3],
    pose: Vec<Vec4>,
    vertices: u32,
}

impl Deformation {
    /// `None` when the part is in its rest pose. `slot` is a number of its own within the frame.
    pub fn new(renderer: &Renderer, part: &Part, pose: &Pose, slot: usize) -> Result<Option<Self>> {
        let mesh = &part.mesh;
        let weights = pose.morph_weights[part.node].iter().take(mesh.geometry.morphs.len()).enumerate();
        let active: Vec<Vec4> = weights
            .filter(|(_, weight)| **weight != 0.0)
            .map(|(target, weight)| Vec4::new(target as f32, *weight, 0.0, 0.0))
            .collect();
        if part.skin.is_empty() && active.is_empty() {
            return Ok(None);
        }
        let vertices = mesh.geometry.positions.len() as u32;
        ensure!(renderer.can_pull(mesh), "an animated mesh has {vertices} vertices, more than this device can pose");
        let rest = renderer.stream(mesh, Stream::Rest)?;
        let stream =
            |wanted: bool, stream: Stream| if wanted { renderer.stream(mesh, stream) } else { Ok(rest.clone()) };
        let inputs = [
            rest.clone(),
            stream(!active.is_empty(), Stream::Morphs)?,
            stream(!part.skin.is_empty(), Stream::Influences)?,
        ];
        let counts = Vec4::new(part.skin.len() as f32, active.len() as f32, 0.0, 0.0);
        let pose =
            [counts].into_iter().chain(pose.joint_matrices(part).into_iter().flat_map(rows)).chain(active).collect();
        let posed =
            renderer.gpu.scratch("posed vertices", slot, rest.size(), BufferUsages::STORAGE | BufferUsages::VERTEX)?;
        Ok(Some(Self { posed, inputs, pose, vertices }))
    }
}

pub fn record(stage: &Stage<'_>, recorder: &mut Recorder<'_>) -> Result<()> {
    let jobs = stage.batches.deformations.iter().enumerate().map(|(slot, it)| {
        let pose = stage.gpu.upload("joints", slot, &it.pose, BufferUsages::STORAGE)?;
        let read = it.inputs.iter().cloned().chain([pose]).map(Resource::Storage);
        let bound = stage
            .gpu
            .bind_for(wgpu::ShaderStages::COMPUTE, read.chain([Resource::Writable(it.posed.clone())]).collect());
        Ok((vec![bound], it.vertices.div_ceil(64)))
    });
    recorder.compute("deform", "deform", Vec::new(), &jobs.collect::<Result<Vec<_>>>()?)
}
