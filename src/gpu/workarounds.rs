//! All that is done differently for one driver. No material knows of any of it.

/// Those for llvmpipe, Mesa's software rasteriser, change no picture. `docs/performance.md` has what each gains.
#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Workaround {
    /// Sort blended billboards on the CPU
    CpuSort,
    /// Skin meshes on the CPU
    CpuSkinning,
    /// Hand triangles to the rasteriser's threads in batches
    Handover,
    /// Repaint only the part of the window that has changed
    PartialRepaint,
    /// Filter anisotropically in the shader, since the sampler of Mesa 22 can loop for minutes
    ManualAnisotropy,
    /// GL cannot bind a multisampled texture.
    #[value(skip)]
    NoMultisampleReads,
    /// SwiftShader gives a sample the depth of another place in its pixel, so steep triangles get spikes.
    #[value(skip)]
    MisplacedSampleDepths,
    /// GL maps depth to -1..1 and back, which rounds what is very far to the far plane.
    #[value(skip)]
    CoarseFarDepth,
    /// GL has one context, and a thread that waits long for it panics.
    #[value(skip)]
    SerialCompilation,
}

use Workaround::*;

#[derive(Clone, Copy)]
pub struct Workarounds(u32);

impl Workarounds {
    pub fn needed_by(info: &wgpu::AdapterInfo) -> Self {
        let (is_software, is_gl) = (info.device_type == wgpu::DeviceType::Cpu, info.backend == wgpu::Backend::Gl);
        let mesa =
            info.driver_info.split_once("Mesa ").and_then(|(_, rest)| rest.split('.').next()?.parse::<u32>().ok());
        // A browser does not name its software adapter.
        let is_swiftshader =
            info.name.contains("SwiftShader") || (is_software && info.backend == wgpu::Backend::BrowserWebGpu);
        let groups: [(bool, &[Workaround]); 5] = [
            (is_software, &[CpuSort, CpuSkinning, PartialRepaint]),
            (is_software && info.backend == wgpu::Backend::Vulkan, &[Handover]),
            (info.name.starts_with("llvmpipe") && mesa.is_none_or(|major| major < 25), &[ManualAnisotropy]),
            (is_swiftshader, &[MisplacedSampleDepths]),
            (is_gl, &[NoMultisampleReads, CoarseFarDepth, SerialCompilation]),
        ];
        let needed = groups.into_iter().filter(|(is_needed, _)| *is_needed).flat_map(|(_, group)| group);
        Self(needed.map(|it| 1 << *it as u32).sum())
    }

    pub fn has(self, workaround: Workaround) -> bool {
        self.0 & 1 << workaround as u32 != 0
    }

    pub fn set(&mut self, workaround: Workaround, is_on: bool) {
        self.0 = self.0 & !(1 << workaround as u32) | u32::from(is_on) << workaround as u32;
    }
}
