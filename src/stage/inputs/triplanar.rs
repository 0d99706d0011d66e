//! For `shaders/materials/triplanar.wgsl` and all that it includes.

use glam::{Vec2, Vec3, Vec4};

use super::{Inputs, Map, Pixels};
use crate::asset::mips::Encoding;
use crate::asset::texture_set::{Maps, Page, atlas_grid};
use crate::scene::{ANY_SLOPE, Layer, MAX_LAYERS, Mapping, MaskSource};
use crate::stage::line::Mask;
use crate::stage::projection::{Projection, has_noise};

const MAPS: [(&str, Encoding); 2] =
    [("triplanar_albedo_map", Encoding::Color), ("triplanar_normal_map", Encoding::Data)];
const DETAILS_MAP: &str = "triplanar_details_map";
/// For height, occlusion, roughness and metallic.
const DETAILS: [&str; 4] = ["HEIGHT_IN_ALBEDO", "OCCLUSION_IN_NORMAL", "MAPS_ROUGHNESS", "MAPS_METALLIC"];

macro_rules! layer_names {
    ($($number:literal)+) => {
        [$([
            concat!("HAS_LAYER_", $number),
            concat!("layer_", $number, "_tint"),
            concat!("layer_", $number, "_maps"),
            concat!("layer_", $number, "_slope"),
            concat!("layer_", $number, "_altitude"),
            concat!("layer_", $number, "_noise"),
            concat!("layer_", $number, "_mask"),
        ]),+]
    };
}

const LAYERS: [[&str; 7]; MAX_LAYERS] = layer_names!(1 2 3 4 5 6 7 8);

impl<'a> Inputs<'a> {
    pub(super) fn set_triplanar(&mut self, projection: &'a Projection, packs_details: bool, has_colors: bool) {
        let Projection { settings, sets, origin, .. } = projection;
        let has = |detail: usize| sets.iter().any(|set| set.details[detail].is_some());
        self.set_table("triplanar", settings);
        self.set("TRIPLANAR", true);
        self.set("SHIFTS_PLANES", [settings.shift_x, settings.shift_y, settings.shift_z] != [Vec2::ZERO; 3]);
        self.set("HAS_ASPECTS", sets.iter().any(|set| set.aspect() != 1.0));
        self.set("HAS_OCCLUSION", has(1));
        self.set("HAS_RELIEF", settings.parallax > 0.0 && has(0) && settings.projection != Mapping::Uv);
        self.set("triplanar_origin", -*origin);
        self.set("triplanar_aspect", sets[0].aspect());
        self.set("surface_roughness", 1.0 - settings.smoothness);
        self.set("surface_metallic", settings.metallic);
        (2..4).for_each(|detail| self.set(DETAILS[detail], has(detail)));
        if let [only] = &sets[..] {
            return self.set_texture_set(only, packs_details);
        }
        let rides_in_alpha = packs_details && !sets.iter().any(Maps::has_finish);
        let [with_height, with_occlusion] = [0, 1].map(|detail| rides_in_alpha && has(detail));
        self.set(DETAILS[0], with_height);
        self.set(DETAILS[1], with_occlusion);
        let pages = [
            (MAPS[0], Page::Albedo { with_height }, with_height || sets.iter().any(|it| it.albedo.is_some())),
            (MAPS[1], Page::Normal { with_occlusion }, with_occlusion || sets.iter().any(|it| it.normal.is_some())),
            ((DETAILS_MAP, Encoding::Data), Page::Details, !rides_in_alpha && (0..4).any(has)),
        ];
        for ((name, encoding), page, _) in pages.into_iter().filter(|it| it.2) {
            self.set_map(name, Map::tiled(Pixels::Atlas(sets.clone(), page), encoding));
        }
        self.set_layers(projection, has_colors);
    }

    fn set_texture_set(&mut self, set: &Maps, packs_details: bool) {
        let rides_in_alpha = packs_details && set.fit_in_two();
        self.set("HAS_GREEN_DOWN", set.green_down);
        for (detail, (host, (name, encoding))) in [&set.albedo, &set.normal].into_iter().zip(MAPS).enumerate() {
            let Some(host) = host.clone() else { continue };
            let rider = set.details[detail].clone().filter(|_| rides_in_alpha);
            self.set(DETAILS[detail], rider.is_some());
            let pixels = match rider {
                Some(map) => Pixels::WithDetail { host, map, detail },
                None => Pixels::Image(host),
            };
            self.set_map(name, Map::tiled(pixels, encoding));
        }
        if !rides_in_alpha && set.details.iter().any(Option::is_some) {
            self.set_map(DETAILS_MAP, Map::tiled(Pixels::Details(set.details.clone()), Encoding::Data));
        }
    }

    fn set_layers(&mut self, projection: &Projection, has_colors: bool) {
        let layers = projection.settings.layers();
        let any = |test: fn(&Layer) -> bool| layers.iter().any(test);
        self.set("LAYERS_GO_BY_SLOPE", any(|it| it.slope != ANY_SLOPE));
        self.set("LAYERS_GO_BY_ALTITUDE", projection.goes_by_altitude());
        self.set("LAYERS_HAVE_NOISE", any(has_noise));
        self.set("LAYERS_HAVE_MASKS", any(|it| it.mask != MaskSource::None));
        self.set("LAYERS_READ_COLORS", has_colors && projection.masks_with_vertex_colors());
        self.set("layer_count", layers.len() as u32);
        self.set("layer_grid", atlas_grid(projection.sets.len()).as_vec2());
        self.set("layer_origin_altitude", projection.altitude);
        if let Some(mask) = projection.mask.clone().filter(|_| any(|it| Mask::new(it.mask).from_texture != Vec4::ZERO))
        {
            self.set_map("layer_mask_map", Map::tiled(Pixels::Image(mask), Encoding::Data));
        }
        for (index, ((layer, set), names)) in layers.iter().zip(&projection.sets[1..]).zip(LAYERS).enumerate() {
            let [switch, tint, maps, slope, altitude, noise, mask] = names;
            self.set(switch, true);
            self.set(tint, layer.tint.linear());
            self.set(maps, Vec4::new(layer.scale, set.aspect(), layer.from_above.into(), layer.height_blend));
            self.set(slope, Vec4::from((layer.slope, layer.slope_softness, layer.slope_noise)));
            self.set(altitude, Vec4::from((layer.altitude, layer.altitude_softness, layer.altitude_noise)));
            let seed = if has_noise(layer) { layer.seed_at(index) } else { 0 };
            self.set(noise, Vec3::new(layer.noise_scale, layer.patches, seed as f32));
            self.set(mask, layer.mask as u32);
        }
    }
}
