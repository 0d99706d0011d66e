//! The inputs of toon shading: an MToon material's own, under whatever the scene, the object and its parts give.

use glam::Vec3;

use super::frame::Frame;
use crate::asset::{self, MToon, Slot, TextureUse};
use crate::scene::{Group, ImageName, Object, Toon};

/// Colours are linear.
#[derive(Clone, PartialEq)]
pub struct Tones {
    pub settings: Toon,
    /// MToon's colour in shade. It stands alone, where the setting multiplies the surface's colour.
    pub own_shade: Option<Vec3>,
    pub rim_color: Vec3,
    pub matcap_color: Vec3,
    pub shift_scale: f32,
    /// In the picture's own pixels.
    pub rim_pixels: f32,
}

impl Tones {
    pub fn as_set(settings: Toon) -> Self {
        let (rim_color, matcap_color) = (settings.rim_color.linear(), settings.matcap_color.linear());
        let rim_pixels = settings.rim_pixels;
        let settings = Toon { rim_power: if rim_pixels > 0.0 { 0.0 } else { settings.rim_power }, ..settings };
        Self { settings, own_shade: None, rim_color, matcap_color, shift_scale: 0.0, rim_pixels }
    }

    /// Also puts the maps that the settings name among `maps`, and takes out those that they override.
    pub fn new(frame: &Frame<'_>, object: &Object, file: &asset::Material, maps: &mut [Option<TextureUse>]) -> Self {
        let tones = Self::in_points(frame, object, file, maps);
        Self { rim_pixels: tones.rim_pixels * frame.scale, ..tones }
    }

    fn in_points(frame: &Frame<'_>, object: &Object, file: &asset::Material, maps: &mut [Option<TextureUse>]) -> Self {
        let asked = object.toon_over(&frame.scene.toon).into_owned();
        let image = |name: &ImageName| frame.library.image(name).cloned().map(TextureUse::clamped);
        maps[Slot::Ramp as usize] = image(&asked.ramp);
        maps[Slot::Face as usize] = frame.library.data_image(&asked.face_map).cloned().map(TextureUse::plain);
        let Some(own) = &file.mtoon else {
            maps[Slot::Matcap as usize] = image(&asked.matcap);
            return Self::as_set(asked);
        };
        // A scene's file leaves out its defaults, so only an object or a part can give a default's value.
        let defaults = Toon::default();
        let is_given = |key: &str| object.toon.gives(key) || asked.get(key) != defaults.get(key);
        if is_given("matcap") {
            maps[Slot::Matcap as usize] = image(&asked.matcap);
        }
        if is_given("shade") {
            maps[Slot::Shade as usize] = None;
        }
        Self::over_file(own, &asked, is_given)
    }

    fn over_file(own: &MToon, asked: &Toon, is_given: impl Fn(&str) -> bool) -> Self {
        let (mut settings, has_rim) = (own.toon.clone(), own.rim_color != Vec3::ZERO);
        if !has_rim && !is_given("rim_color") {
            settings.rim = 0.0;
        }
        if is_given("rim_width") || (!has_rim && is_given("rim")) {
            settings.rim_power = 0.0;
        }
        for (key, value) in asked.values().iter().filter(|(key, _)| is_given(key)) {
            // The value has passed this same call before.
            let _ = settings.set(key, value);
        }
        let set = Self::as_set(settings);
        Self {
            own_shade: (!is_given("shade")).then_some(own.shade),
            rim_color: if has_rim && !is_given("rim_color") { own.rim_color } else { set.rim_color },
            matcap_color: if is_given("matcap") || is_given("matcap_color") {
                set.matcap_color
            } else {
                own.matcap_color
            },
            shift_scale: own.shift_scale,
            ..set
        }
    }

    /// Whether light may reach a side that is turned from the sun, which its own shadow must then not darken.
    pub fn lights_far_side(&self) -> bool {
        let it = &self.settings;
        it.threshold < Toon::default().threshold || it.linear || !it.ramp.0.is_empty()
    }

    /// Whether back faces keep their normals. A sphere's point outward whichever side of a leaf shows.
    pub fn keeps_normals(&self) -> bool {
        self.settings.sphere >= 0.5
    }
}
