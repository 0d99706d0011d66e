//! Settings for toon shading. An MToon material gives its own values for them, and those that a scene gives win.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::scene::{Color, ImageName};

settings! {
    #[derive(Serialize, Deserialize)]
    Toon {
        /// The number of tones from shade to full light.
        steps: u32 = 2, "Tones", range(2.0, 8.0).unit("tones");
        /// The value of n·l at which the shade ends. Higher gives more shade.
        threshold: f32 = 0.12, "Shade amount", range(-1.0, 1.0);
        /// Blurs the border between tones. At 1 the blur spans 0.88 of n·l.
        softness: f32 = 0.08, "Shade blur", range(0.0, 2.3).slider(0.0, 1.0);
        /// Blurs that border along a straight line, as MToon does, in place of an S curve.
        linear: bool = false, "Linear blur";
        /// Multiplies the surface colour in shade.
        shade: Color = Color::hex(0xa8a4c8), "Shade colour";
        /// An image that takes the place of the tones. Its left end multiplies what faces away from the sun.
        ramp: ImageName = ImageName::default(), "Ramp";
        /// Gives a face one clean shadow, which is worked out from the part's own shape and turns with the head.
        face: bool = false, "Clean face";
        /// Takes the place of a face's normals. Red is for a sun on its +X side, and green for the other. A brighter texel stays lit longer.
        face_map: ImageName = ImageName::default(), "Face map";
        /// Whether shadows fall on the surface.
        receive_shadows: bool = true, "Takes shadows";
        /// The strength of a hard-edged spot where the sun is mirrored.
        highlight: f32 = 0.0, "Highlight", range(0.0, 4.0).slider(0.0, 1.0).unit("×");
        /// How far from a perfect mirror's the normal may be within the highlight.
        highlight_size: f32 = 12.0, "Highlight size", range(0.0, 90.0).slider(0.0, 45.0).unit("°");
        /// The strength of the light along the silhouette.
        rim: f32 = 0.0, "Rim light", range(0.0, 4.0).slider(0.0, 1.0).unit("×");
        /// The colour of the rim light.
        rim_color: Color = Color::WHITE, "Rim colour";
        /// How far in from the silhouette the rim light reaches.
        rim_width: f32 = 0.3, "Rim width";
        /// Above 0, the rim is a band this wide at any FOV and distance.
        rim_pixels: f32 = 0.0, "Rim in pixels", range(0.0, 64.0).slider(0.0, 16.0).unit("px");
        /// Above 0, the rim is MToon's glow in place of a band: 1 - n·v to this power.
        rim_power: f32 = 0.0, "Rim falloff", range(0.0, 100.0).slider(0.0, 10.0);
        /// Added to 1 - n·v before the rim's power is taken.
        rim_lift: f32 = 0.0, "Rim fill", range(-1.0, 1.0);
        /// How much the sun's colour and strength multiply the rim and the matcap.
        rim_lighting: f32 = 1.0, "Rim takes light";
        /// A picture of a ball, which is added to the surface by its normal as seen from the camera.
        matcap: ImageName = ImageName::default(), "Matcap";
        /// Multiplies the matcap.
        matcap_color: Color = Color::WHITE, "Matcap colour";
        /// Bends the normals toward those of a sphere around the part, for clean faces and soft foliage.
        sphere: f32 = 0.0, "Roundness";
        /// Moves that sphere's centre, in the model's own space.
        sphere_offset: Vec3 = Vec3::ZERO, "Round about", within(1e4).unit("m");
    }
}
