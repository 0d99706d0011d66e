//! Paints egui over the picture.

use anyhow::Result;
use egui::{ClippedPrimitive, FullOutput, Rect};
use glam::{UVec2, Vec4Swizzles};

use super::repaint::Shown;
use crate::gpu::{Device, Recorder, Target};
use crate::render::{Patch, Renderer};

/// An egui context, with the renderer that holds its textures.
pub struct Painter {
    pub context: egui::Context,
    renderer: egui_wgpu::Renderer,
    /// A copy of the last frame, and what it shows.
    kept: Option<(wgpu::TextureView, Shown)>,
}

fn background() -> [u8; 3] {
    let [red, green, blue, _] = crate::ui::BACKGROUND.to_array();
    [red, green, blue]
}

impl Painter {
    pub fn new(device: &Device, format: wgpu::TextureFormat) -> Self {
        let context = egui::Context::default();
        crate::ui::install(&context);
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { context, renderer: egui_wgpu::Renderer::new(&device.wgpu, format, options), kept: None }
    }

    /// Takes over which sections and windows are open in another context.
    pub fn remember(&self, other: &egui::Context) {
        let remembered = other.data(Clone::clone);
        self.context.data_mut(|data| *data = remembered);
        crate::ui::install(&self.context);
    }

    /// Applies a frame's changes to the font and image textures. Every frame's must be applied, drawn or not.
    pub fn update_textures(&mut self, device: &Device, output: &mut FullOutput) {
        for (id, deltas) in &output.textures_delta.set {
            // The same meshes may look different with a new texture, but new letters go in unused parts of the font's.
            let adds_letters = *id == egui::TextureId::default() && deltas.iter().all(|delta| !delta.is_whole());
            self.kept.take_if(|_| !adds_letters);
            deltas.iter().for_each(|delta| self.renderer.update_texture(&device.wgpu, &device.queue, *id, delta));
        }
        output.textures_delta.free.iter().for_each(|id| self.renderer.free_texture(id));
        output.textures_delta.clear();
    }

    /// Paints the background, the pictures and the panel.
    pub fn paint(
        &mut self,
        renderer: &Renderer,
        target: &wgpu::TextureView,
        patches: &[Patch],
        output: FullOutput,
    ) -> Result<()> {
        let meshes = self.context.tessellate(output.shapes, output.pixels_per_point);
        let mut recorder = renderer.gpu.recorder();
        renderer.present(&mut recorder, target, patches, Some(background()))?;
        self.record(&renderer.gpu.device, &mut recorder, target, &meshes, output.pixels_per_point);
        recorder.submit()
    }

    /// The same, but it paints over a copy of the last frame, and copies that to `target`.
    pub fn paint_changes(
        &mut self,
        renderer: &Renderer,
        target: &wgpu::Texture,
        patches: &[Patch],
        output: FullOutput,
    ) -> Result<()> {
        let (size, pixels_per_point) = (UVec2::new(target.width(), target.height()), output.pixels_per_point);
        let canvas = renderer.gpu.target(Target::new("window", size, target.format()))?;
        let in_points =
            |share: glam::Vec2| (share * size.as_vec2()).round().to_array().map(|it| it / pixels_per_point).into();
        // Several patches may leave gaps between them.
        let picture = match patches {
            [Patch { area, .. }] => Some(Rect::from_min_max(in_points(area.xy()), in_points(area.zw()))),
            _ => None,
        };
        let meshes = self.context.tessellate(output.shapes, pixels_per_point);
        let shown = Shown { meshes, picture: picture.unwrap_or(Rect::NOTHING), pixels_per_point };
        let last = self.kept.take().filter(|(kept, _)| *kept == canvas && picture.is_some());
        let changes = last.and_then(|(_, last)| shown.changes_since(&last));

        let mut recorder = renderer.gpu.recorder();
        renderer.present(&mut recorder, &canvas, patches, changes.is_none().then(background))?;
        let meshes = changes.as_ref().unwrap_or(&shown.meshes);
        self.record(&renderer.gpu.device, &mut recorder, &canvas, meshes, pixels_per_point);
        recorder.encoder.copy_texture_to_texture(
            canvas.texture().as_image_copy(),
            target.as_image_copy(),
            target.size(),
        );
        recorder.submit()?;
        self.kept = Some((canvas, shown));
        Ok(())
    }

    fn record(
        &mut self,
        device: &Device,
        recorder: &mut Recorder<'_>,
        target: &wgpu::TextureView,
        meshes: &[ClippedPrimitive],
        pixels_per_point: f32,
    ) {
        let size_in_pixels = [target.texture().width(), target.texture().height()];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        self.renderer.update_buffers(&device.wgpu, &device.queue, &mut recorder.encoder, meshes, &screen);
        let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
        let color_attachments =
            &[Some(wgpu::RenderPassColorAttachment { view: target, depth_slice: None, resolve_target: None, ops })];
        let pass =
            recorder.encoder.begin_render_pass(&wgpu::RenderPassDescriptor { color_attachments, ..Default::default() });
        self.renderer.render(&mut pass.forget_lifetime(), meshes, &screen);
    }
}

#[cfg(test)]
mod tests {
    use egui::{Pos2, vec2};
    use glam::Vec4;

    use super::*;
    use crate::render::tests::{loaded, renderer, shot};
    use crate::scene::Scene;

    /// A panel with a slider and a clock in it, a note on the picture, and at times a card across both.
    fn controls(ui: &mut egui::Ui, frame: u32) {
        egui::Panel::left("panel")
            .exact_size(100.0)
            .show_separator_line(false)
            .frame(egui::Frame::NONE.inner_margin(6))
            .show(ui, |ui| {
                egui::Panel::bottom("clock")
                    .frame(egui::Frame::NONE)
                    .show(ui, |ui| ui.label(frame.to_string().repeat(4 - frame as usize % 4)));
                ui.spacing_mut().slider_width = 80.0;
                ui.add(egui::Slider::new(&mut (frame as f32 * 0.07), 0.0..=1.0).show_value(false));
                _ = ui.button("Steady");
            });
        let card = |name: &'static str, place: Pos2| {
            egui::Area::new(ui.scope_id().with(name))
                .fixed_pos(place)
                .fade_in(false)
                .show(ui.ctx(), |ui| ui.button("Card"));
        };
        card("note", Pos2::new(150.0 + frame as f32, 20.0));
        if frame >= 8 {
            card("across", Pos2::new(80.0, 40.0 + (frame / 3) as f32));
        }
    }

    #[test]
    fn painting_only_the_changes_gives_the_whole_frame() {
        let (renderer, format) = (renderer(), wgpu::TextureFormat::Rgba8Unorm);
        let mut scene = Scene::parse("[[object]]\nmesh='cube'").unwrap();
        let library = loaded(&scene);
        for scale in [1.0, 1.25, 1.5] {
            let (size, mut partial) = ((glam::Vec2::new(240.0, 120.0) * scale).as_uvec2(), 0);
            let [mut whole, mut changes] = [(); 2].map(|()| Painter::new(&renderer.gpu.device, format));
            for frame in 0..14 {
                scene.camera.orbit(0.1, 0.0);
                let picture = renderer.block_on(renderer.draw(&shot(&scene, &library).frame(), 0)).unwrap().picture;
                let (area, source) = (Vec4::new(100.0 / 240.0, 0.0, 1.0, 1.0), Vec4::new(0.0, 0.0, 1.0, 1.0));
                let patches = [Patch { picture, area, source, blocky: false }];
                let run = |painter: &mut Painter| {
                    let screen_rect = Some(Rect::from_min_size(Pos2::ZERO, vec2(240.0, 120.0)));
                    let mut input = egui::RawInput { screen_rect, ..Default::default() };
                    input.viewports.entry(egui::ViewportId::ROOT).or_default().native_pixels_per_point = Some(scale);
                    let mut output = painter.context.run_ui(input, |ui| controls(ui, frame));
                    painter.update_textures(&renderer.gpu.device, &mut output);
                    output
                };
                let targets =
                    ["whole", "changes"].map(|it| renderer.gpu.target(Target::new(it, size, format)).unwrap());
                let outputs = (run(&mut whole), run(&mut changes));
                let last = changes.kept.clone();
                whole.paint(&renderer, &targets[0], &patches, outputs.0).unwrap();
                changes.paint_changes(&renderer, targets[1].texture(), &patches, outputs.1).unwrap();
                let now = &changes.kept.as_ref().unwrap().1;
                partial += u32::from(last.is_some_and(|(_, last)| now.changes_since(&last).is_some()));
                let [expected, found] =
                    targets.map(|it| renderer.block_on(renderer.gpu.read_image(it.texture())).unwrap());
                assert!(expected == found, "frame {frame} at {scale}");
            }
            assert!((6..13).contains(&partial), "{partial}");
        }
    }
}
