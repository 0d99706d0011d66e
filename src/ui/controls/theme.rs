//! Colours, spacing and fonts.

use egui::{Color32, Context, FontData, FontFamily, FontId, TextStyle};

use crate::asset::text::system_font_for;
use crate::scene::Color;

use crate::editor::Severity;

pub const PANEL: Color32 = Color32::from_rgb(24, 27, 34);
pub const ACCENT: Color32 = Color32::from_rgb(255, 176, 74);
pub const HINT: Color32 = Color32::from_rgb(156, 164, 180);
pub const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
pub const SERIES: [Color32; 6] = [
    Color32::from_rgb(96, 176, 255),
    ACCENT,
    Color32::from_rgb(120, 220, 140),
    Color32::from_rgb(230, 130, 230),
    ERROR,
    Color32::from_rgb(110, 225, 225),
];

/// The letters for which a context has looked for a font.
#[derive(Clone, Default)]
struct Covered(std::collections::BTreeSet<char>);

pub fn color32(Color([red, green, blue]): Color) -> Color32 {
    Color32::from_rgb(red, green, blue)
}

pub fn install(context: &Context) {
    context.data_mut(|data| data.remove_by_type::<Covered>());
    super::thumbnails::forget(context);
    super::input::install(context);
    context.set_theme(egui::Theme::Dark);
    context.all_styles_mut(|style| {
        style.spacing.item_spacing = egui::vec2(5.0, 4.0);
        style.spacing.button_padding = egui::vec2(6.0, 2.0);
        style.spacing.indent = 12.0;
        // A floating bar would lie over the reset buttons.
        style.spacing.scroll =
            egui::style::ScrollStyle { bar_width: 5.0, bar_inner_margin: 3.0, ..egui::style::ScrollStyle::solid() };
        style.spacing.slider_rail_height = 4.0;
        style.interaction.selectable_labels = false;
        style.text_styles.insert(TextStyle::Small, FontId::proportional(11.5));
        let visuals = &mut style.visuals;
        (visuals.panel_fill, visuals.window_fill) = (PANEL, PANEL);
        (visuals.selection.bg_fill, visuals.selection.stroke.color) = (ACCENT, Color32::from_gray(20));
        visuals.slider_trailing_fill = true;
        visuals.indent_has_left_vline = false;
        visuals.weak_text_color = Some(HINT);
        visuals.widgets.noninteractive.fg_stroke.color = Color32::from_gray(215);
        visuals.widgets.noninteractive.bg_stroke.color = Color32::from_rgb(46, 51, 62);
        visuals.widgets.inactive.fg_stroke.color = Color32::from_gray(225);
        visuals.widgets.inactive.bg_fill = Color32::from_rgb(58, 64, 78);
        visuals.widgets.inactive.weak_bg_fill = Color32::from_rgb(42, 47, 58);
    });
}

/// Adds system fonts for any letters of `text` that the built-in fonts lack, such as Korean, Chinese and Japanese.
pub fn cover(context: &Context, text: &str) {
    use egui::epaint::text::{FontInsert, FontPriority, InsertFontFamily};
    for letter in text.chars().filter(|letter| letter.is_alphabetic() && u32::from(*letter) > 0x52f) {
        if !context.data_mut(|data| data.get_temp_mut_or_default::<Covered>(egui::Id::NULL).0.insert(letter)) {
            continue;
        }
        if let Some((bytes, index)) = system_font_for(letter) {
            let families = [FontFamily::Proportional, FontFamily::Monospace]
                .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
            let mut data = FontData::from_static(bytes);
            data.index = index;
            context.add_font(FontInsert::new(&format!("system {:p} {index}", bytes.as_ptr()), data, families.into()));
            context.request_repaint();
        }
    }
}

pub fn color_of(severity: Severity) -> Color32 {
    match severity {
        Severity::News => Color32::WHITE,
        Severity::Warning => ACCENT,
        Severity::Error => ERROR,
    }
}
