//! How a surface answers to light, and what its alpha does.

choices!(Shading {
    /// Flat tones with a coloured shade.
    Toon = "toon",
    /// Physically based light.
    Pbr = "pbr",
    /// The colour as it is, with no light.
    Unlit = "unlit",
});

choices!(#[derive(serde::Serialize, serde::Deserialize)] Alpha {
    /// Ignores alpha. A model's materials keep their own modes.
    Opaque = "opaque",
    /// Cuts away whatever is below the cutoff: use it for leaves and hair.
    Cutout = "cutout",
    /// Blends, sorted from back to front: use it for smoke and glass.
    Blend = "blend",
    /// Adds light: use it for fire, sparks and glows.
    Add = "add",
});
