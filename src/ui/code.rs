//! The window that shows the current mode's WGSL, and copies or exports it.

use egui::text::LayoutJob;
use egui::{Color32, FontId, TextFormat, Ui};

use super::{Action, Panel, Session, theme};
use crate::export::items::tokens;
use crate::export::{Language, Technique};
use crate::scene::{BillboardMode, Blend, Mapping, Scene};

const KEYWORDS: &[&str] = &["fn", "let", "var", "return", "if", "else", "for", "true", "false"];

/// The functions of `shaders/lib` that the scene's settings run.
pub fn functions(scene: &Scene, technique: Technique) -> Vec<&'static str> {
    let (billboard, triplanar) = (&scene.billboard, &scene.triplanar);
    let mut names = Vec::new();
    match technique {
        Technique::Billboard if billboard.mode != BillboardMode::Off => {
            names.push(
                ["", "billboard_view_plane", "billboard_viewpoint", "billboard_axis", "billboard_ground"]
                    [billboard.mode as usize],
            );
            let versions = [
                "billboard_matrix",
                "tutorial_rotation_inherited",
                "tutorial_yaw_on_position",
                "tutorial_yaw_on_view",
                "tutorial_object_space",
            ];
            names.push(versions[billboard.version as usize]);
        }
        Technique::Outline => {
            let modes: [&[&str]; 5] = [
                &[],
                &["outline_world"],
                &["outline_fov_scaled", "outline_world"],
                &["outline_pixels", "outline_crease_normal"],
                &["flood_opacity", "flood_edge_offset"],
            ];
            names.extend(modes[scene.outline.mode as usize]);
        }
        Technique::Triplanar if triplanar.projection != Mapping::Uv => {
            names.extend([
                ["triplanar_frame", "tutorial_frame_zy", "tutorial_frame_yz"][triplanar.layout as usize],
                "triplanar_uv",
            ]);
            names.extend(
                (triplanar.projection == Mapping::Triplanar && triplanar.blend != Blend::Average)
                    .then_some("triplanar_weights"),
            );
            names.extend((triplanar.projection == Mapping::Biplanar).then_some("biplanar_strengths"));
            names.extend((triplanar.blend == Blend::Height).then_some("triplanar_height_weights"));
            let blends: [&[&str]; 6] = [
                &["tutorial_normal"],
                &["triplanar_swizzle"],
                &["triplanar_udn"],
                &["triplanar_whiteout"],
                &["triplanar_reoriented"],
                &["triplanar_slope", "triplanar_surface_gradient"],
            ];
            names.extend(blends[triplanar.normal_blend as usize]);
            names.extend(["hex_corner", "hex_shuffle", "hex_uv", "hex_weight"].into_iter().filter(|_| triplanar.hex));
        }
        _ => {}
    }
    names
}

pub fn highlighted(source: &str) -> LayoutJob {
    let mut job = LayoutJob::default();
    let mut add =
        |text: &str, color: Color32| job.append(text, 0.0, TextFormat::simple(FontId::monospace(12.0), color));
    for line in source.split_inclusive('\n') {
        let (code, comment) = line.split_at(line.find("//").unwrap_or(line.len()));
        let mut words = tokens(code).peekable();
        while let Some(word) = words.next() {
            let is_type = ["vec", "mat", "f32", "u32", "i32", "bool"]
                .iter()
                .any(|start| word.starts_with(start) && word.len() <= start.len() + 4 && word != "vector");
            let series = [
                KEYWORDS.contains(&word),
                is_type,
                word.starts_with(|it: char| it.is_ascii_digit()),
                words.peek() == Some(&"("),
            ];
            let colors = [theme::SERIES[3], theme::SERIES[5], theme::SERIES[1], theme::SERIES[0]];
            add(
                word,
                series
                    .into_iter()
                    .zip(colors)
                    .find(|(applies, _)| *applies)
                    .map_or(Color32::from_gray(220), |(_, color)| color),
            );
        }
        add(comment, theme::HINT);
    }
    job
}

impl Panel {
    pub(super) fn code_window(&mut self, ui: &Ui, session: &Session<'_>) {
        let Some(technique) = self.tools.code else { return };
        let (source, mut open) = ((session.source)(&functions(&session.editor.scene, technique)), true);
        self.tool_window("Shader").default_size([820.0, 460.0]).open(&mut open).show(ui.ctx(), |ui| {
            ui.horizontal_wrapped(|ui| {
                if ui.button("Copy this WGSL").clicked() {
                    ui.ctx().copy_text(source.clone());
                }
                ui.label(format!("   Export every {} function as", format!("{technique:?}").to_lowercase()));
                for language in [Language::Wgsl, Language::Glsl, Language::Hlsl, Language::Msl] {
                    self.actions.extend(
                        ui.button(language.extension().to_uppercase())
                            .clicked()
                            .then_some(Action::Export(technique, language)),
                    );
                }
            });
            let shown = if source.is_empty() { "// This mode runs no code of its own." } else { &source };
            egui::ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| ui.add(egui::Label::new(highlighted(shown)).wrap().selectable(true)));
        });
        self.tools.code = open.then_some(technique);
    }
}
