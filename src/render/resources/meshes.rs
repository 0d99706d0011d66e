//! The buffers that meshes and scattered copies are drawn from. Each is made when a pass first needs it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::{Vec3, Vec4};
use wgpu::{Buffer, BufferUsages, VertexAttribute, VertexBufferLayout, vertex_attr_array};

use super::{Resources, asset_cache};
use crate::asset::scatter::Points;
use crate::asset::{AssetId, Cluster, Crease, Image, Mesh, Reordered, Strips};
use crate::gpu::Cache;
use crate::render::uniforms;

/// Past this many, a mesh is so dense that its hard edges are small on screen, and strips would cost too much.
const MAX_CREASES: usize = 500_000;

/// Position, normal and welded normal.
type Posed = [Vec3; 3];

/// After its `Posed` vertices, a mesh's buffer has any tangents and then any painted widths. These count floats.
pub struct Tails {
    pub tangents: usize,
    pub widths: usize,
    pub end: usize,
}

impl Tails {
    pub fn of(mesh: &Mesh) -> Self {
        let tangents = 9 * mesh.geometry.positions.len();
        let widths = tangents + 4 * mesh.geometry.tangents.len();
        Self { tangents, widths, end: widths + mesh.geometry.widths.len() }
    }
}

/// What a mesh's buffer holds.
pub fn vertex_numbers(vertices: Vec<Posed>, tangents: &[Vec4], widths: &[f32]) -> Vec<f32> {
    let mut numbers: Vec<f32> = bytemuck::cast_vec(vertices);
    numbers.extend(bytemuck::cast_slice::<Vec4, f32>(tangents).iter().chain(widths));
    numbers
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Edges {
    Hull(Strips),
    /// Those of inner lines, with the bits of their least angle.
    Inner(u32),
}

#[derive(Clone)]
pub struct Creases {
    pub all: Buffer,
    /// Those of each section.
    pub ranges: Arc<[Range<u32>]>,
}

#[repr(C)]
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
struct Paint {
    uvs: [glam::Vec2; 2],
    color: [u16; 4],
}

const fn stream<T>(attributes: &'static [VertexAttribute]) -> Option<VertexBufferLayout<'static>> {
    Some(VertexBufferLayout {
        array_stride: size_of::<T>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes,
    })
}

/// The posed vertices, their paint, the rest pose, and each instance's matrix, `placement_stride` bytes apart.
const fn streams(placement_stride: usize) -> [Option<VertexBufferLayout<'static>>; 4] {
    const POSED: &[VertexAttribute] = &vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3];
    const PAINT: &[VertexAttribute] = &vertex_attr_array![3 => Float32x4, 4 => Unorm16x4];
    const REST: &[VertexAttribute] = &vertex_attr_array![5 => Float32x3, 6 => Float32x3];
    const ROWS: &[VertexAttribute] = &vertex_attr_array![7 => Float32x4, 8 => Float32x4, 9 => Float32x4];
    let (array_stride, step_mode) = (placement_stride as u64, wgpu::VertexStepMode::Instance);
    let placements = Some(VertexBufferLayout { array_stride, step_mode, attributes: ROWS });
    [stream::<Posed>(POSED), stream::<Paint>(PAINT), stream::<Posed>(REST), placements]
}

/// For a draw whose instances are placements.
pub const PLACED_STREAMS: &[Option<VertexBufferLayout<'static>>] = &streams(size_of::<uniforms::Instance>());
/// For one whose instances are something else, such as scattered copies. Its last stream goes unused.
pub const UNPLACED_STREAMS: &[Option<VertexBufferLayout<'static>>] = &streams(0);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stream {
    Rest,
    Paint,
    Indices,
    /// Pairs of indices along every triangle's edges.
    Wires,
    Influences,
    Miters,
}

/// One of the buffers that are made from a mesh.
#[derive(Clone, PartialEq, Eq, Hash)]
struct OfMesh<T> {
    mesh: AssetId,
    which: T,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Repetition {
    pattern: &'static [u32],
    count: u32,
}

pub struct Meshes {
    streams: Cache<OfMesh<Stream>, Buffer>,
    morphs: Cache<OfMesh<usize>, Buffer>,
    orders: Cache<OfMesh<usize>, (Buffer, Option<Arc<Reordered>>)>,
    clusters: Cache<OfMesh<usize>, Arc<[Cluster]>>,
    trimmed: Cache<OfMesh<(AssetId, u8)>, Arc<Mesh>>,
    creases: Cache<OfMesh<Edges>, Creases>,
    offsets: Cache<Vec<AssetId>, Buffer>,
    patterns: Cache<Repetition, Buffer>,
}

impl Meshes {
    pub fn new() -> Self {
        Self {
            streams: asset_cache(1),
            // A clip comes back to a target on every lap.
            morphs: asset_cache(100).holding_at_most(1024),
            orders: asset_cache(1),
            clusters: asset_cache(1),
            // Drafts do not ask for them.
            trimmed: asset_cache(1),
            creases: asset_cache(20).holding_at_most(64),
            offsets: asset_cache(1),
            patterns: asset_cache(1),
        }
    }

    pub fn sweep(&self) {
        self.streams.sweep();
        self.morphs.sweep();
        self.orders.sweep();
        self.clusters.sweep();
        self.trimmed.sweep();
        self.creases.sweep();
        self.offsets.sweep();
        self.patterns.sweep();
    }
}

impl Resources<'_> {
    /// Whether shaders can fetch a mesh's vertices by number, which skinning, creases and overlays do.
    pub fn can_pull(&self, mesh: &Mesh) -> bool {
        (Tails::of(mesh).end * size_of::<f32>()) as u64 <= self.gpu.storage_limit()
    }

    pub fn stream(&self, mesh: &Mesh, stream: Stream) -> Result<Buffer> {
        let owner = if matches!(stream, Stream::Rest | Stream::Paint) { mesh.id } else { mesh.shape };
        self.uploads.meshes.streams.try_get(OfMesh { mesh: owner, which: stream }, |_| {
            let (gpu, geometry) = (self.gpu, &mesh.geometry);
            let vertices = 0..geometry.positions.len();
            let usage =
                BufferUsages::VERTEX | if self.can_pull(mesh) { BufferUsages::STORAGE } else { BufferUsages::empty() };
            match stream {
                Stream::Rest => {
                    let posed =
                        vertices.map(|at| [geometry.positions[at], geometry.normals[at], mesh.welded_normals[at]]);
                    let numbers = vertex_numbers(posed.collect(), &geometry.tangents, &geometry.widths);
                    gpu.filled_buffer("mesh's vertices", &numbers, usage | BufferUsages::COPY_SRC)
                }
                Stream::Paint => {
                    let paint = vertices.map(|at| Paint {
                        uvs: [0, 1].map(|set| {
                            geometry.uvs[set].get(at).copied().filter(|uv| uv.is_finite()).unwrap_or_default()
                        }),
                        color: (geometry.colors.get(at).unwrap_or(&Vec4::ONE) * 65535.0 + 0.5)
                            .to_array()
                            .map(|it| it as u16),
                    });
                    gpu.filled_buffer("mesh's UVs and colours", &paint.collect::<Vec<_>>(), usage)
                }
                Stream::Indices => gpu.filled_buffer("mesh's triangles", &geometry.indices, BufferUsages::INDEX),
                Stream::Miters => gpu.filled_buffer("hull's miters", &mesh.miters(), BufferUsages::STORAGE),
                Stream::Wires => {
                    let pairs =
                        geometry.indices.chunks_exact(3).flat_map(|it| [it[0], it[1], it[1], it[2], it[2], it[0]]);
                    gpu.filled_buffer("wireframe's lines", &pairs.collect::<Vec<_>>(), BufferUsages::INDEX)
                }
                Stream::Influences => {
                    let all = geometry.influences.iter().flatten();
                    let influences = all.map(|it| uniforms::Influences { joints: it.joints, weights: it.weights });
                    gpu.filled_buffer("mesh's skin weights", &influences.collect::<Vec<_>>(), BufferUsages::STORAGE)
                }
            }
        })
    }

    pub fn morph(&self, mesh: &Mesh, target: usize) -> Result<Buffer> {
        self.uploads.meshes.morphs.try_get(OfMesh { mesh: mesh.shape, which: target }, |_| {
            let offsets =
                mesh.morph_gains(target).into_iter().map(|(vertex, gains)| uniforms::MorphOffset { vertex, gains });
            self.gpu.filled_buffer("mesh's morph targets", &offsets.collect::<Vec<_>>(), BufferUsages::STORAGE)
        })
    }

    /// A section's clusters, after the indices that they are of.
    pub fn clusters(&self, mesh: &Mesh, section: usize) -> Result<(Buffer, Arc<[Cluster]>)> {
        let Meshes { orders, clusters, .. } = &self.uploads.meshes;
        let (indices, reordered) = orders.try_get(OfMesh { mesh: mesh.shape, which: section }, |_| {
            let reordered = mesh.reordered(section).map(Arc::new);
            let indices = match &reordered {
                Some(it) => self.gpu.filled_buffer("mesh's triangles", &it.indices, BufferUsages::INDEX),
                None => self.stream(mesh, Stream::Indices),
            };
            indices.map(|indices| (indices, reordered))
        })?;
        let key = OfMesh { mesh: mesh.id, which: section };
        Ok((indices, clusters.get(key, |_| mesh.clusters(section, reordered.as_deref()).into())))
    }

    /// A quad's mesh, trimmed to a cut-out.
    pub fn trimmed(&self, quad: &Mesh, image: &Image, cutoff: u8) -> Arc<Mesh> {
        let key = OfMesh { mesh: quad.id, which: (image.id, cutoff) };
        self.uploads.meshes.trimmed.get(key, |_| quad.trimmed(image.trapezium(cutoff)).into())
    }

    pub fn creases(&self, mesh: &Mesh, edges: Edges) -> Result<Creases> {
        self.uploads.meshes.creases.try_get(OfMesh { mesh: mesh.shape, which: edges }, |_| {
            let find = || match edges {
                Edges::Hull(strips) => mesh.creases(strips),
                Edges::Inner(angle) => mesh.inner_edges(f32::from_bits(angle)),
            };
            let found =
                self.can_pull(mesh).then(find).filter(|it| it.iter().map(Vec::len).sum::<usize>() <= MAX_CREASES);
            let sections = found.unwrap_or_else(|| {
                let lost = match edges {
                    Edges::Hull(_) => "exact creases; its line may thin at hard edges",
                    Edges::Inner(_) => "inner lines",
                };
                self.warn(format!("a mesh is too dense for {lost}"));
                vec![Vec::new(); mesh.sections.len()]
            });
            let mut all: Vec<Crease> = Vec::new();
            let ranges = sections.into_iter().map(|section| {
                let start = all.len() as u32;
                all.extend(section);
                start..all.len() as u32
            });
            let ranges = ranges.collect();
            all.push(Crease::default());
            Ok(Creases { all: self.gpu.filled_buffer("creases", &all, BufferUsages::STORAGE)?, ranges })
        })
    }

    /// The sets' offsets end to end, and then one zero offset.
    pub fn copy_offsets(&self, sets: &[&Arc<Points>]) -> Result<Buffer> {
        self.uploads.meshes.offsets.try_get(sets.iter().map(|set| set.id).collect(), |_| {
            let all: Vec<Vec3> = sets.iter().flat_map(|set| &set.offsets).copied().chain([Vec3::ZERO]).collect();
            self.gpu.filled_buffer("scattered copies", &all, BufferUsages::STORAGE)
        })
    }

    /// Indices that repeat `pattern` at least `count` times, each time on fresh vertices.
    pub fn repeated(&self, pattern: &'static [u32], count: u32) -> Result<Buffer> {
        self.uploads.meshes.patterns.try_get(
            Repetition { pattern, count: count.next_power_of_two() },
            |Repetition { count, .. }| {
                let stride = pattern.iter().max().map_or(0, |last| last + 1);
                let indices: Vec<u32> =
                    (0..*count).flat_map(|copy| pattern.iter().map(move |index| index + copy * stride)).collect();
                self.gpu.filled_buffer("indices", &indices, BufferUsages::INDEX)
            },
        )
    }
}
