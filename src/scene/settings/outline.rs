//! Settings for outlines, and the conversion of `thickness` to each mode's own unit.

use crate::scene::{Color, ImageName, REFERENCE_FOV};

choices!(OutlineMode {
    /// Draws no line.
    Off = "off",
    /// A fixed width in metres that thins with distance: use it when the line is part of the model.
    World = "world",
    /// The toon formula that scales by FOV and distance: use it to match engines that have it.
    FovScaled = "fov-scaled",
    /// The same pixels at any FOV, distance and place on screen: use it for an even ink line.
    Pixels = "pixels",
    /// Grows the silhouette on screen: use it for wide lines, glows, cut-outs and flat meshes.
    Flood = "flood",
    /// Finds silhouettes, creases and where things meet in the picture: use it for comics, machines and dense models.
    Edges = "edges",
});

choices!(EdgeVersion {
    /// Tells a step from a slope, and draws at an exact width.
    Correct = "correct",
    /// A tutorial's Sobel filter on depth, which inks far ground and misses creases.
    Sobel = "sobel",
});

choices!(ThicknessUnit {
    /// The width at the picture's centre, seen at 45° from the reference distance.
    Pixels = "pixels",
    /// The mode's own number, as an engine takes it: metres for world, T for fov-scaled.
    Native = "native",
});

choices!(OutlineSource {
    /// A VRM file's own outline, until mode, thickness or colour leaves its default.
    Auto = "auto",
    /// A VRM file's own outline, whatever is set here.
    File = "file",
    /// The settings here, for VRM files too.
    Scene = "scene",
});

choices!(MaskSource {
    /// No mask.
    None = "none",
    /// The red channel of the mask texture.
    TextureRed = "texture-r",
    /// The green channel of the mask texture.
    TextureGreen = "texture-g",
    /// The blue channel of the mask texture.
    TextureBlue = "texture-b",
    /// The alpha channel of the mask texture.
    TextureAlpha = "texture-a",
    /// The red channel of the vertex colour, which then no longer tints the surface.
    VertexRed = "vertex-r",
    /// The green channel of the vertex colour, which then no longer tints the surface.
    VertexGreen = "vertex-g",
    /// The blue channel of the vertex colour, which then no longer tints the surface.
    VertexBlue = "vertex-b",
    /// The alpha channel of the vertex colour.
    VertexAlpha = "vertex-a",
});

settings! {
    Outline {
        /// The law that sets the line's width.
        mode: OutlineMode = OutlineMode::FovScaled, "Mode";
        /// The line's width: in pixels mode the push is thickness · 2 depth / (P[1][1] · height). The modes agree at the picture's centre, at 45° from the reference distance.
        thickness: f32 = 3.0, "Thickness", range(0.0, 256.0).slider(0.0, 16.0).unit("px");
        /// What the thickness is measured in.
        unit: ThicknessUnit = ThicknessUnit::Pixels, "Unit";
        /// The line's colour.
        color: Color = Color::hex(0x000000), "Colour";
        /// The width of lines on creases and material borders inside the silhouette. In edges mode, 0 makes them as wide as the rest.
        inner: f32 = 0.0, "Inner lines", range(0.0, 64.0).slider(0.0, 8.0).unit("px");
        /// How sharply two faces must meet for an inner line to run between them.
        inner_angle: f32 = 40.0, "Crease angle", range(1.0, 180.0).unit("°");
        /// The most that a line strays from its place, as if drawn by hand.
        wobble: f32 = 0.0, "Wobble", range(0.0, 32.0).slider(0.0, 6.0).unit("px");
        /// How many times a second a wobbling line is drawn anew.
        wobble_rate: f32 = 0.0, "Redraw rate", range(0.0, 60.0).slider(0.0, 12.0).unit("/s");
        /// The distance at which every mode is as wide as the thickness says.
        reference_distance: f32 = 5.0, "True at", range(0.01, 1e4).slider(0.5, 50.0).log().unit("m");
        /// The width on the lit side, as a share of the width in shade.
        lit_ratio: f32 = 1.0, "Lit side width", range(0.0, 4.0).slider(0.0, 2.0).unit("×");
        /// Pushes the line away from the eye without moving it on screen, which hides inner lines.
        depth_offset: f32 = 0.0, "Hide inner", range(0.0, 100.0).slider(0.0, 0.5).unit("m");
        /// Past this distance the line thins as the object does. 0 turns the taper off.
        taper: f32 = 0.0, "Thins beyond", range(0.0, 1e4).slider(0.0, 50.0).unit("m");
        /// The line's least width, before light and masks thin it.
        min_width: f32 = 0.0, "Least width", range(0.0, 256.0).slider(0.0, 8.0).unit("px");
        /// The line's greatest width. 0 sets no limit.
        max_width: f32 = 0.0, "Greatest width", range(0.0, 256.0).slider(0.0, 32.0).unit("px");
        /// Pushes the hull along normals averaged by position. Without them it tears at hard edges.
        welded: bool = true, "Welded normals";
        /// Adds geometry along hard edges so that the width is exact there too: in pixels mode, and on open or doubled faces.
        creases: bool = true, "Exact creases";
        /// Mixes the line's colour toward a darker shade of the surface under it.
        surface_tint: f32 = 0.0, "Takes colour";
        /// How much the light brightens and darkens the line.
        light_tint: f32 = 0.0, "Takes light";
        /// The texture that the two masks can read, through the mesh's UVs.
        mask: ImageName = ImageName::default(), "Mask texture";
        /// What multiplies the line's width. 0 removes the line.
        width_mask: MaskSource = MaskSource::None, "Width mask";
        /// What multiplies the depth offset.
        depth_mask: MaskSource = MaskSource::None, "Hiding mask";
        /// In flood mode, the width of a soft glow beyond the line.
        glow: f32 = 0.0, "Glow", range(0.0, 128.0).unit("px");
        /// In flood mode, shows the line even where something stands in front.
        through_walls: bool = false, "Through walls";
        /// In edges mode, how they are found.
        version: EdgeVersion = EdgeVersion::Correct, "Version";
        /// Whose outline a model with MToon materials gets.
        source: OutlineSource = OutlineSource::Auto, "VRM outline";
    }
}

/// The constant in the fov-scaled formula.
pub const FOV_SCALED_CONSTANT: f32 = 0.00005;

impl Outline {
    /// The settings that change nothing in its mode.
    pub fn idle_keys(&self) -> Vec<&'static str> {
        const OF_HULLS: [&str; 6] = ["welded", "creases", "depth_offset", "depth_mask", "surface_tint", "light_tint"];
        const OF_WIDTH: [&str; 6] = ["lit_ratio", "taper", "min_width", "max_width", "mask", "width_mask"];
        const OF_FLOODS: [&str; 2] = ["glow", "through_walls"];
        match self.mode {
            OutlineMode::Flood => [&OF_HULLS[..], &OF_WIDTH, &["unit", "reference_distance", "version"]].concat(),
            OutlineMode::Edges => [&OF_HULLS[..], &OF_FLOODS].concat(),
            _ => [&OF_FLOODS[..], &["version"]].concat(),
        }
    }

    /// How many of `mode`'s own units make one pixel at the reference camera, in a picture `height` pixels tall.
    pub fn native_per_pixel(&self, mode: OutlineMode, height: f32) -> f32 {
        let distance = self.reference_distance;
        let metres = 2.0 * distance * (REFERENCE_FOV.to_radians() / 2.0).tan() / height;
        match mode {
            OutlineMode::World => metres,
            OutlineMode::FovScaled => metres / (FOV_SCALED_CONSTANT * REFERENCE_FOV * distance.min(1.0) * distance),
            OutlineMode::Off | OutlineMode::Pixels | OutlineMode::Flood | OutlineMode::Edges => 1.0,
        }
    }

    /// The thickness as the shader takes it: metres, T or pixels.
    pub fn native_thickness(&self, height: f32) -> f32 {
        match self.unit {
            ThicknessUnit::Pixels => self.thickness * self.native_per_pixel(self.mode, height),
            ThicknessUnit::Native => self.thickness,
        }
    }

    pub fn reference_pixels(&self, height: f32) -> f32 {
        self.native_thickness(height) / self.native_per_pixel(self.mode, height)
    }
}
