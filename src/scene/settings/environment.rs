//! Settings for the whole picture: light, sky, lens flare, output and overlays.

use glam::Vec3;

use crate::scene::{Background, Color, PanoramaName};

settings! {
    Light {
        /// The direction toward the sun.
        direction: Vec3 = Vec3::new(0.4, 1.0, 0.6), "Direction", within(1e6);
        /// The colour of sunlight.
        color: Color = Color::WHITE, "Colour";
        /// The strength of sunlight.
        intensity: f32 = 1.0, "Intensity", range(0.0, 100.0).slider(0.0, 4.0).unit("×");
        /// The strength of the light from sky and ground.
        ambient: f32 = 1.0, "Ambient", range(0.0, 100.0).slider(0.0, 4.0).unit("×");
        /// The sky's colour overhead.
        sky: Color = Color::hex(0x4f8fdc), "Sky";
        /// The sky's colour at the horizon, and the colour of haze.
        horizon: Color = Color::hex(0xd3e2ee), "Horizon";
        /// The colour below the horizon.
        ground: Color = Color::hex(0x8a8f94), "Ground";
        /// The share of the sky that has clouds.
        clouds: f32 = 0.35, "Clouds";
        /// How fast distant things fade into the horizon's colour.
        haze: f32 = 0.0, "Haze", range(0.0, 1000.0).slider(0.0, 30.0).unit("/km");
        /// An equirectangular image, best an `.hdr`, that lights the scene and takes the sky's place.
        environment: PanoramaName = PanoramaName::default(), "Environment";
        /// Turns the environment about the vertical, anticlockwise from above.
        environment_turn: f32 = 0.0, "Sky turn", within(360.0).slider(-180.0, 180.0).unit("°");
        /// Multiplies the environment, both where it is seen and where it lights.
        environment_intensity: f32 = 1.0, "Sky intensity", range(0.0, 1e4).slider(0.0, 4.0).unit("×");
    }
}

impl Light {
    pub fn toward_sun(&self) -> Vec3 {
        self.direction.normalize_or(Vec3::Y)
    }
}

settings! {
    Flare {
        /// The strength of the sun's glare and ghosts. 0 turns them off.
        intensity: f32 = 0.0, "Intensity", range(0.0, 10.0).slider(0.0, 3.0).unit("×");
        /// How many ghosts lie on the line from the sun through the picture's centre.
        ghosts: u32 = 7, "Ghosts", range(0.0, 16.0);
        /// Scales the glare and the ghosts.
        size: f32 = 1.0, "Size", range(0.1, 4.0).unit("×");
        /// The radius of the disc around the sun that geometry has to cover to hide the flare.
        radius: f32 = 2.5, "Sun radius", range(0.1, 20.0).unit("% of height");
    }
}

choices!(Samples {
    /// One sample a pixel: fastest, with jagged edges.
    One = "1",
    /// Four samples a pixel: smooth edges.
    Four = "4",
});

choices!(View {
    /// The finished picture.
    Shaded = "shaded",
    /// Surface colour with no light.
    Albedo = "albedo",
    /// World normal × 0.5 + 0.5, not sRGB-encoded.
    Normals = "normals",
    /// The triplanar weights of X, Y and Z as red, green and blue, not sRGB-encoded.
    Weights = "weights",
    /// The outline's hull alone, with the surfaces taken away.
    Hull = "hull",
    /// Brighter where more layers are drawn: red, then yellow, then white.
    Overdraw = "overdraw",
    /// The normal in the camera's axes, with green up, not sRGB-encoded.
    CameraNormals = "camera-normals",
    /// Brighter is nearer. An orthographic view goes from white at the eye to black at twice its height, not sRGB-encoded.
    Depth = "depth",
    /// The light that surfaces give.
    Emission = "emission",
    /// Each triplanar layer in a colour of its own, by its share of the blend. The base is grey.
    Layers = "layers",
});

choices!(SortOrder {
    /// By depth if the camera is orthographic or every blended billboard is view-plane, otherwise by distance.
    Auto = "auto",
    /// By view depth: right for parallel quads, but the order pops as the camera turns.
    Depth = "depth",
    /// By distance to the eye: steady as the camera turns, but can be wrong for parallel quads.
    Distance = "distance",
});

settings! {
    Render {
        /// What the picture shows.
        view: View = View::Shaded, "View";
        /// What lies behind everything: "sky", "transparent" or a colour.
        background: Background = Background::Sky, "Background";
        /// Multisample anti-aliasing.
        msaa: Samples = Samples::Four, "MSAA", unit("samples");
        /// Whether the sun casts shadows.
        shadows: bool = true, "Shadows";
        /// Stands the first object on a floor that takes its shadow. Packs, sheets and transparent pictures leave it out.
        floor: bool = false, "Floor";
        /// Rolls highlights off. While it is off, an unlit colour reaches the picture exactly as typed.
        tonemap: bool = false, "Tone mapping";
        /// How much of the light above 1 spreads into a glow.
        bloom: f32 = 0.0, "Bloom";
        /// Ambient occlusion: how much creases, and the ground where things stand on it, are darkened.
        occlusion: f32 = 0.0, "Ambient occlusion";
        /// How far ambient occlusion reaches.
        occlusion_radius: f32 = 0.5, "Occlusion reach", range(0.001, 1000.0).slider(0.05, 5.0).log().unit("m");
        /// The most samples a texture fetch takes on a surface that is seen at a grazing angle.
        anisotropy: u32 = 8, "Anisotropy", range(1.0, 16.0).unit("samples");
        /// The order in which blended billboards are drawn.
        sort: SortOrder = SortOrder::Auto, "Sort";
    }
}

impl Render {
    pub fn sample_count(&self) -> u32 {
        if self.msaa == Samples::Four { 4 } else { 1 }
    }
}

settings! {
    Overlay {
        /// Draws each billboard's right (red), up (green) and normal (blue) from its pivot (white).
        basis: bool = false, "Basis and pivot";
        /// Draws the triangles of billboards and outlined objects.
        wireframe: bool = false, "Wireframe";
        /// Draws shading normals (cyan) and welded normals (orange) on outlined objects.
        normals: bool = false, "Normals";
        /// Shows the camera's frustum from outside. Billboards and outlines still answer to the camera.
        observer: bool = false, "Observer";
        /// How far round from the camera the observer stands.
        observer_angle: f32 = 60.0, "Observer angle", within(180.0).unit("°");
    }
}
