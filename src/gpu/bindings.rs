//! Bind groups, whose layouts follow from what is bound.

use wgpu::{BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

use super::Gpu;

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Resource {
    Uniform(wgpu::Buffer),
    /// This many bytes of a uniform buffer, from an offset that each call gives.
    Window(wgpu::Buffer, u64),
    Storage(wgpu::Buffer),
    Writable(wgpu::Buffer),
    Texture(wgpu::TextureView),
    Layers(wgpu::TextureView),
    Unfiltered(wgpu::TextureView),
    Samples(wgpu::TextureView),
    Integers(wgpu::TextureView),
    IntegerSamples(wgpu::TextureView),
    WritableTexels(wgpu::TextureView),
    Depth(wgpu::TextureView),
    Sampler(wgpu::Sampler),
    Comparison(wgpu::Sampler),
}

/// A bind group's resources, or its layout's types, and the stages that see them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Group<T> {
    visibility: wgpu::ShaderStages,
    entries: Vec<T>,
}

#[derive(Clone)]
pub struct Bound {
    pub group: wgpu::BindGroup,
    pub layout: wgpu::BindGroupLayout,
    pub offset: Option<u32>,
}

impl Resource {
    fn describe(&self) -> (BindingType, wgpu::BindingResource<'_>) {
        let buffer = |ty: BufferBindingType, has_dynamic_offset: bool| BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type: TextureSampleType, view_dimension: TextureViewDimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let (filtered, flat) = (TextureSampleType::Float { filterable: true }, TextureViewDimension::D2);
        let view = wgpu::BindingResource::TextureView;
        match self {
            Self::Uniform(it) => (buffer(BufferBindingType::Uniform, false), it.as_entire_binding()),
            Self::Window(it, size) => {
                let window = wgpu::BufferBinding { buffer: it, offset: 0, size: wgpu::BufferSize::new(*size) };
                (buffer(BufferBindingType::Uniform, true), wgpu::BindingResource::Buffer(window))
            }
            Self::Storage(it) => {
                (buffer(BufferBindingType::Storage { read_only: true }, false), it.as_entire_binding())
            }
            Self::Writable(it) => {
                (buffer(BufferBindingType::Storage { read_only: false }, false), it.as_entire_binding())
            }
            Self::Texture(it) => (texture(filtered, flat), view(it)),
            Self::Layers(it) => (texture(filtered, TextureViewDimension::D2Array), view(it)),
            Self::Unfiltered(it) => (texture(TextureSampleType::Float { filterable: false }, flat), view(it)),
            Self::Samples(it) => {
                let sample_type = TextureSampleType::Float { filterable: false };
                (BindingType::Texture { sample_type, view_dimension: flat, multisampled: true }, view(it))
            }
            Self::Integers(it) => (texture(TextureSampleType::Uint, flat), view(it)),
            Self::IntegerSamples(it) => {
                let sample_type = TextureSampleType::Uint;
                (BindingType::Texture { sample_type, view_dimension: flat, multisampled: true }, view(it))
            }
            Self::WritableTexels(it) => {
                let (access, format) = (wgpu::StorageTextureAccess::WriteOnly, it.texture().format());
                (BindingType::StorageTexture { access, format, view_dimension: flat }, view(it))
            }
            Self::Depth(it) => (texture(TextureSampleType::Depth, flat), view(it)),
            Self::Sampler(it) => {
                (BindingType::Sampler(SamplerBindingType::Filtering), wgpu::BindingResource::Sampler(it))
            }
            Self::Comparison(it) => {
                (BindingType::Sampler(SamplerBindingType::Comparison), wgpu::BindingResource::Sampler(it))
            }
        }
    }
}

impl Gpu {
    /// Binds each resource at its place in the list, for the vertex and fragment stages.
    pub fn bind(&self, resources: Vec<Resource>) -> Bound {
        self.bind_for(wgpu::ShaderStages::VERTEX_FRAGMENT, resources)
    }

    pub fn bind_for(&self, visibility: wgpu::ShaderStages, resources: Vec<Resource>) -> Bound {
        let device = &self.device.wgpu;
        self.groups.get(Group { visibility, entries: resources }, |Group { entries: resources, .. }| {
            let (types, bound): (Vec<_>, Vec<_>) = resources.iter().map(Resource::describe).unzip();
            let layout = self.layouts.get(Group { visibility, entries: types }, |Group { entries: types, .. }| {
                let entries = types.iter().zip(0..).map(|(ty, binding)| wgpu::BindGroupLayoutEntry {
                    binding,
                    visibility,
                    ty: *ty,
                    count: None,
                });
                device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                    label: None,
                    entries: &entries.collect::<Vec<_>>(),
                })
            });
            let entries: Vec<_> = bound
                .into_iter()
                .zip(0..)
                .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
                .collect();
            let group = device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &layout,
                entries: &entries,
            });
            Bound { group, layout, offset: None }
        })
    }
}
