//! A triplanar layer: a set of maps, and the rules that say where it shows.

use glam::Vec2;
use toml::Value;

use super::values::{expected, read_items};
use crate::scene::{Color, Declared, Fault, Field, FolderName, Group, ImageName, Kind, MaskSource, Setting};

/// With the base, this many fill an atlas of three cells by three.
pub const MAX_LAYERS: usize = 8;
pub const ANY_SLOPE: Vec2 = Vec2::new(0.0, 180.0);
pub const ANY_ALTITUDE: Vec2 = Vec2::new(-1e9, 1e9);

settings! {
    Layer {
        /// What the list and messages call it.
        name: String = String::new(), "Name";
        /// A folder or a zip of a texture set. Its files fill the slots that are left empty.
        maps: FolderName = FolderName::default(), "Texture set";
        /// The colour map.
        albedo: ImageName = ImageName::default(), "Albedo";
        /// The tangent-space normal map.
        normal: ImageName = ImageName::default(), "Normal";
        /// The occlusion map, read from green.
        occlusion: ImageName = ImageName::default(), "Occlusion";
        /// The height map, read from red.
        height: ImageName = ImageName::default(), "Height";
        /// The roughness map, read from green.
        roughness_map: ImageName = ImageName::default(), "Roughness";
        /// The metallic map, read from blue.
        metallic_map: ImageName = ImageName::default(), "Metallic map";
        /// For DirectX normal maps, whose green points down.
        green_down: bool = false, "Green down";
        /// How often its maps repeat, as a multiple of the main scale.
        scale: f32 = 1.0, "Scale", range(0.0001, 1e4).slider(0.1, 16.0).log().unit("×");
        /// Multiplies its albedo.
        tint: Color = Color::WHITE, "Tint";
        /// Projects it from above alone, which is enough for gentle slopes and takes fewer reads.
        from_above: bool = false, "From above";
        /// The slopes that it covers, from level ground at 0 to a ceiling at 180.
        slope: Vec2 = ANY_SLOPE, "Slope", range(0.0, 180.0).unit("°");
        /// How wide its edge is at those slopes.
        slope_softness: f32 = 4.0, "Slope edge", range(0.0, 1e4).slider(0.0, 60.0).unit("°");
        /// How far noise moves that edge, so that it looks grown.
        slope_noise: f32 = 0.0, "Slope wander", range(0.0, 1e4).slider(0.0, 60.0).unit("°");
        /// The heights that it covers, along the world's Y.
        altitude: Vec2 = ANY_ALTITUDE, "Altitude", within(1e9).unit("m");
        /// How wide its edge is at those heights.
        altitude_softness: f32 = 0.1, "Altitude edge", range(0.0, 1e6).slider(0.0, 20.0).unit("m");
        /// How far noise moves that edge.
        altitude_noise: f32 = 0.0, "Altitude wander", range(0.0, 1e6).slider(0.0, 20.0).unit("m");
        /// Below 1 it shows only in patches of noise, which cover about this share.
        patches: f32 = 1.0, "Patches";
        /// How many patches the noise makes to the metre.
        noise_scale: f32 = 1.0, "Noise scale", range(0.0001, 1000.0).slider(0.02, 10.0).log().unit("/m");
        /// Which noise it has. At 0 that is its place in the list, counted from 1.
        seed: u32 = 0, "Noise seed", range(0.0, 100.0);
        /// A channel that it shows by. Once a layer takes one of theirs, the vertex colours no longer tint the surface.
        mask: MaskSource = MaskSource::None, "Mask";
        /// How much of each edge the height maps decide. At 0 it fades evenly, and at 1 the higher map wins.
        height_blend: f32 = 0.7, "Height blend";
    }
}

impl Layer {
    /// Its name, or else that of its maps.
    pub fn title(&self) -> &str {
        let names = [&self.name, &self.maps.0, &self.albedo.0];
        let name = names.into_iter().find(|it| !it.is_empty()).map_or("plain", |it| it.trim_end_matches('/'));
        name.rsplit('/').next().unwrap_or(name).trim_end_matches("-albedo")
    }

    /// 0 for the vertex colours' red, up to 3 for their alpha.
    pub fn vertex_channel(&self) -> Option<usize> {
        MaskSource::OF_VERTICES.iter().position(|it| *it == self.mask)
    }

    /// A layer to go over `earlier`, with a rule that leaves some of them in view.
    pub fn over(earlier: &[Self], tiles_per_metre: f32) -> Self {
        let noise_scale = (tiles_per_metre / 2.0).clamp(0.0001, 1000.0);
        let is_free = |seed: &u32| earlier.iter().enumerate().all(|(index, it)| it.seed_at(index) != *seed);
        let seed = (1..).find(is_free).unwrap_or_default();
        match earlier {
            [] => Self { slope: Vec2::new(0.0, 35.0), slope_softness: 20.0, noise_scale, ..Self::default() },
            _ => Self { patches: 0.35, noise_scale, seed, ..Self::default() },
        }
    }

    pub fn seed_at(&self, index: usize) -> u32 {
        if self.seed == 0 { index as u32 + 1 } else { self.seed }
    }

    /// So that each one's patches stay where they are when the list is reordered.
    pub fn keep_seeds(layers: &mut [Self]) {
        layers.iter_mut().enumerate().for_each(|(index, it)| it.seed = it.seed_at(index));
    }

    fn from_table(value: &Value) -> Result<Self, Fault> {
        let mut layer = Self::default();
        layer.set_all(value)?;
        for (key, range) in [("slope", layer.slope), ("altitude", layer.altitude)] {
            if range.x >= range.y {
                let cause =
                    format!("from {} to {} holds nothing, so `{}` would not show", range.x, range.y, layer.title());
                return Err(Fault::new(cause).under(key));
            }
        }
        Ok(layer)
    }
}

impl MaskSource {
    pub const OF_VERTICES: [Self; 4] = [Self::VertexRed, Self::VertexGreen, Self::VertexBlue, Self::VertexAlpha];
}

impl Setting for Vec<Layer> {
    const KIND: Kind = Kind::List(Layer::FIELDS);

    fn to_value(&self) -> Value {
        let defaults = Layer::default().values();
        let changed = |layer: &Layer| {
            let mut values = layer.values();
            values.retain(|key, value| defaults[key] != *value);
            values.into()
        };
        Value::Array(self.iter().map(changed).collect())
    }

    fn from_value(value: &Value, _: &Field) -> Result<Self, Fault> {
        let items = value.as_array().ok_or_else(|| expected("a list; write [[triplanar.layer]]", value))?;
        read_items(items, MAX_LAYERS, "layers", Layer::from_table)
    }
}
