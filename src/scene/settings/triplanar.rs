//! Settings for triplanar mapping.

use glam::{Vec2, Vec3};

use crate::scene::{Color, FolderName, ImageName, Layer};

choices!(Mapping {
    /// The mesh's own UVs: the baseline, and useless on a mesh that has none.
    Uv = "uv",
    /// One projection along X: it streaks on the other faces.
    X = "x",
    /// One projection from above: enough for gentle terrain, but it streaks on cliffs.
    Y = "y",
    /// One projection along Z: it streaks on the other faces.
    Z = "z",
    /// Three projections blended by the normal: use it on any shape with no UVs.
    Triplanar = "triplanar",
    /// Only the two strongest projections: use it to save a third of the fetches.
    Biplanar = "biplanar",
});

choices!(Blend {
    /// A third of each projection everywhere: the tutorial's first try, with ghosting all over.
    Average = "average",
    /// Weighs each projection by how squarely the surface faces it.
    Normal = "normal",
    /// Also weighs by the height map, so that stones poke through each other.
    Height = "height",
});

choices!(Space {
    /// Fixed in the world: neighbours line up, and a moving object swims through it.
    World = "world",
    /// Fixed to the object's rest pose: use it for anything that moves or bends.
    Object = "object",
});

choices!(Layout {
    /// No face is mirrored and all four sides are upright.
    Unmirrored = "unmirrored",
    /// Tutorial: zy, xz, xy with no signs, which mirrors three faces.
    TutorialZy = "tutorial-zy",
    /// Tutorial: yz, zx, xy with no signs, which also turns the X faces by 90°.
    TutorialYz = "tutorial-yz",
});

choices!(NormalBlend {
    /// Tutorial: averages the samples, then applies the mesh's tangent frame, so bumps are lit from the wrong side.
    Tutorial = "tutorial",
    /// Permutes each sample's axes: cheapest, but it facets a curved surface.
    Swizzle = "swizzle",
    /// Adds the map's slope to the normal: cheap, but it flattens steep bumps.
    Udn = "udn",
    /// Keeps the map's z as well: exact on faces that look along an axis.
    Whiteout = "whiteout",
    /// Rotates each sample onto the surface normal: keeps the bumps' strength on slopes.
    Reoriented = "reoriented",
    /// Sums the slopes and applies them once: the true normal of the blended height field.
    SurfaceGradient = "surface-gradient",
});

choices!(ParallaxVersion {
    /// Follows the eye's ray down to where it meets the relief.
    Correct = "correct",
    /// Tutorial: shifts the maps by the height found where the ray enters, so edges smear and swim at a low angle.
    Tutorial = "tutorial",
});

settings! {
    Triplanar {
        /// Which projections cover the surface.
        projection: Mapping = Mapping::Triplanar, "Projection";
        /// How often the maps repeat.
        scale: f32 = 1.0, "Scale", range(0.0001, 1e4).slider(0.05, 10.0).log().unit("/m");
        /// Narrows the blend between projections: weight = max(|normal| - offset, 0) ^ sharpness.
        sharpness: f32 = 4.0, "Seam sharpness", range(0.01, 1000.0).slider(1.0, 64.0).log().unit("power");
        /// How the projections are weighed.
        blend: Blend = Blend::Normal, "Blend";
        /// Taken from each component of the normal before weighing, so that weak projections cost nothing.
        offset: f32 = 0.0, "Seam trim", range(0.0, 0.57);
        /// What the texture is fixed to.
        space: Space = Space::World, "Sticks to";
        /// How each projection's axes are laid out.
        layout: Layout = Layout::Unmirrored, "Layout";
        /// How the projections' normal maps are combined.
        normal_blend: NormalBlend = NormalBlend::SurfaceGradient, "Normal blend";
        /// Hex tiling: it hides repetition with three shifted and turned samples of each projection.
        hex: bool = false, "Hide repeats";
        /// How far hex tiles are turned at random. Use 0 for bricks or strata.
        hex_rotation: f32 = 180.0, "Hex rotation", range(0.0, 180.0).unit("°");
        /// Multiplies the albedo, the layers' too.
        tint: Color = Color::WHITE, "Tint";
        /// Whether the mesh's vertex colours multiply it too. Turn it off to make a whole model of one material.
        vertex_colors: bool = true, "Vertex colours";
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
        /// The roughness map, read from green. It takes the place of smoothness.
        roughness_map: ImageName = ImageName::default(), "Roughness";
        /// The metallic map, read from blue. It takes the place of metallic.
        metallic_map: ImageName = ImageName::default(), "Metallic map";
        /// Scales the normal map's slopes.
        normal_strength: f32 = 1.0, "Bumpiness", range(0.0, 8.0).slider(0.0, 3.0).unit("×");
        /// For DirectX normal maps, whose green points down.
        green_down: bool = false, "Green down";
        /// How much the occlusion map darkens.
        occlusion_strength: f32 = 1.0, "Crevice shade";
        /// 0 for stone, wood and paint; 1 for bare metal.
        metallic: f32 = 0.0, "Metallic";
        /// 0 is matte and 1 is polished.
        smoothness: f32 = 0.25, "Smoothness";
        /// How far beneath the surface the height map's black lies. It gives the maps depth, and lets them shadow themselves.
        parallax: f32 = 0.0, "Depth", range(0.0, 1e4).slider(0.0, 0.3).unit("m");
        /// How that depth is found.
        parallax_version: ParallaxVersion = ParallaxVersion::Correct, "Depth version";
        /// An image on the mesh's UVs, whose channels can be the layers' masks.
        mask: ImageName = ImageName::default(), "Mask texture";
        /// Shifts the projection along X.
        shift_x: Vec2 = Vec2::ZERO, "Shift X", within(1000.0).unit("uv");
        /// Shifts the projection along Y.
        shift_y: Vec2 = Vec2::ZERO, "Shift Y", within(1000.0).unit("uv");
        /// Shifts the projection along Z.
        shift_z: Vec2 = Vec2::ZERO, "Shift Z", within(1000.0).unit("uv");
        /// Turns the X, Y and Z projections anticlockwise.
        rotation: Vec3 = Vec3::ZERO, "Rotation", within(360.0).unit("°");
        /// More sets of maps over the first, each shown where all its rules hold. Later layers cover earlier ones.
        layer: Vec<Layer> = Vec::new(), "Layers";
    }
}

/// The settings that name one set of maps: the base's, or a layer's.
pub trait MapSet {
    fn folder(&self) -> &FolderName;
    /// Albedo, normal, height, occlusion, roughness and metallic.
    fn slots(&self) -> [&ImageName; 6];
    fn is_green_down(&self) -> bool;
    fn parts_mut(&mut self) -> (&mut FolderName, [&mut ImageName; 6], &mut bool);

    fn is_empty(&self) -> bool {
        self.folder().0.is_empty() && self.slots().iter().all(|name| name.0.is_empty())
    }
}

macro_rules! map_sets {
    ($($type:ty),+) => {$(
        impl MapSet for $type {
            fn folder(&self) -> &FolderName {
                &self.maps
            }

            fn slots(&self) -> [&ImageName; 6] {
                [&self.albedo, &self.normal, &self.height, &self.occlusion, &self.roughness_map, &self.metallic_map]
            }

            fn is_green_down(&self) -> bool {
                self.green_down
            }

            fn parts_mut(&mut self) -> (&mut FolderName, [&mut ImageName; 6], &mut bool) {
                let Self { maps, albedo, normal, height, occlusion, roughness_map, metallic_map, green_down, .. } = self;
                (maps, [albedo, normal, height, occlusion, roughness_map, metallic_map], green_down)
            }
        }
    )+};
}

map_sets!(Triplanar, Layer);

impl Triplanar {
    /// The mesh's own UVs take no layers.
    pub fn layers(&self) -> &[Layer] {
        if self.projection == Mapping::Uv { &[] } else { &self.layer }
    }

    /// The base, and then the layers.
    pub fn sets(&self) -> impl Iterator<Item = &dyn MapSet> {
        [self as &dyn MapSet].into_iter().chain(self.layers().iter().map(|it| it as &dyn MapSet))
    }

    /// The fewest and the most fetches that a pixel costs under `projection`, for a set of so many textures.
    pub fn fetches(&self, projection: Mapping, textures: usize) -> (usize, usize) {
        let per_plane = textures * if self.hex { 3 } else { 1 };
        let (fewest, most) = match projection {
            Mapping::Triplanar if self.blend == Blend::Average => (3, 3),
            Mapping::Triplanar => (1, 3),
            Mapping::Biplanar => (1, 2),
            _ => (1, 1),
        };
        (fewest * per_plane, most * per_plane)
    }
}
