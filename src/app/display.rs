//! The window's surface.

use std::rc::Rc;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use egui::FullOutput;
use glam::UVec2;
use wgpu::CurrentSurfaceTexture;
use winit::event_loop::OwnedDisplayHandle;
use winit::window::Window;

use super::painter::Painter;
use crate::gpu::{self, Device, view_of};
use crate::render::{Patch, Renderer};
use crate::shader::Shaders;

pub struct Display {
    pub renderer: Rc<Renderer>,
    pub painter: Painter,
    pub input: egui_winit::State,
    /// Only ever `None` while a lost one is being replaced.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    instance: wgpu::Instance,
    pub window: Arc<Window>,
}

impl Display {
    pub async fn new(
        connection: OwnedDisplayHandle,
        window: Arc<Window>,
        adapter: Option<&str>,
        shaders: Shaders,
    ) -> Result<Self> {
        let instance = gpu::instance(Some(connection), adapter.is_some());
        // With no driver there is no surface either, and the missing driver is the thing to report.
        gpu::adapters(&instance).await?;
        let surface = instance.create_surface(window.clone())?;
        let device = Device::open(&instance, Some(&surface), adapter).await?;
        let wgpu::SurfaceCapabilities { formats, usages, .. } = surface.get_capabilities(&device.adapter);
        let is_plain = |format: &wgpu::TextureFormat| {
            matches!(format, wgpu::TextureFormat::Bgra8Unorm | wgpu::TextureFormat::Rgba8Unorm)
        };
        let format = formats.into_iter().find(is_plain).context("the window offers no 8-bit colour format")?;
        let config =
            surface.get_default_config(&device.adapter, 1, 1).context("the adapter cannot draw to this window")?;
        let mut config = wgpu::SurfaceConfiguration { format, present_mode: wgpu::PresentMode::AutoVsync, ..config };
        if device.workarounds.has(gpu::Workaround::PartialRepaint) {
            config.usage |= usages & wgpu::TextureUsages::COPY_DST;
        }
        let painter = Painter::new(&device, format);
        let limit = device.limits.max_texture_dimension_2d as usize;
        let mut input = egui_winit::State::new(
            painter.context.clone(),
            egui::ViewportId::ROOT,
            &window,
            Some(window.scale_factor() as f32),
            None,
            Some(limit),
        );
        // A window that is kept from a lost device gets no new event for its focus.
        input.egui_input_mut().focused = window.has_focus();
        Ok(Self {
            renderer: Renderer::new(device, shaders).into(),
            painter,
            input,
            surface: Some(surface),
            config,
            is_configured: false,
            instance,
            window,
        })
    }

    pub fn size(&self) -> UVec2 {
        let size = self.window.inner_size();
        UVec2::new(size.width, size.height).min(UVec2::splat(self.renderer.gpu.device.limits.max_texture_dimension_2d))
    }

    pub fn has_area(&self) -> bool {
        self.size().min_element() > 0 && self.window.is_minimized() != Some(true)
    }

    /// In pixels, as it was last fitted.
    pub fn fitted_size(&self) -> UVec2 {
        UVec2::new(self.config.width, self.config.height)
    }

    pub fn fits_its_window(&self) -> bool {
        self.is_configured && self.size().max(UVec2::ONE) == self.fitted_size()
    }

    /// No other thread may submit to the device meanwhile.
    pub fn fit(&mut self) -> Result<()> {
        (self.config.width, self.config.height) = self.size().max(UVec2::ONE).into();
        let surface = match &mut self.surface {
            Some(surface) => surface,
            lost => lost.insert(self.instance.create_surface(self.window.clone())?),
        };
        surface.configure(&self.renderer.gpu.device.wgpu, &self.config);
        self.is_configured = true;
        Ok(())
    }

    /// Shows one frame. Gives false if the surface was not ready and it is worth trying again.
    pub fn show(&mut self, patches: &[Patch], output: FullOutput) -> Result<bool> {
        let (device, Some(surface)) = (&self.renderer.gpu.device, &self.surface) else { return Ok(false) };
        let acquired = surface.get_current_texture();
        self.is_configured = !matches!(
            acquired,
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Lost
        );
        let frame = match acquired {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => frame,
            CurrentSurfaceTexture::Occluded => return Ok(true),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Outdated => return Ok(false),
            CurrentSurfaceTexture::Lost => {
                self.surface = None;
                return Ok(false);
            }
            CurrentSurfaceTexture::Validation => {
                return device.check().and_then(|()| bail!("the window's surface cannot be used"));
            }
        };
        if self.config.usage.contains(wgpu::TextureUsages::COPY_DST) {
            self.painter.paint_changes(&self.renderer, &frame.texture, patches, output)?;
        } else {
            self.painter.paint(&self.renderer, &view_of(&frame.texture), patches, output)?;
        }
        self.window.pre_present_notify();
        device.queue.present(frame);
        Ok(true)
    }
}
