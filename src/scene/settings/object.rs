//! The things a scene lists, and where each one is at a given time.

use glam::{DAffine3, DMat3, DQuat, DVec3, EulerRot, Vec3};

use super::camera::WORLD_EXTENT;
use crate::scene::{
    Alpha, Billboard, Canvas, ClipsName, Color, FileNames, ImageName, Impostor, LookName, MeshName, Outline, Paint,
    ParentInverse, Rules, Shading, SheetName, Toon, Triplanar, Usage, Weights,
};

pub const MAX_COPIES: u32 = 10_000_000;

settings! {
    Scatter {
        /// The number of copies.
        count: u32 = 100, "Count", range(0.0, MAX_COPIES as f64).slider(1.0, 1e6).log().unit("copies");
        /// The box that they fill, centred on the object and aligned with the world.
        size: Vec3 = Vec3::splat(10.0), "Box", range(0.0, 1e6).unit("m");
        /// Picks another arrangement.
        seed: u32 = 1, "Seed", range(0.0, u32::MAX as f64).slider(0.0, 100.0);
        /// How much the copies differ in size and brightness.
        vary: f32 = 0.0, "Variation", range(0.0, 0.9);
        /// Turns each copy about the vertical at random.
        turn: bool = false, "Random turn";
        /// The name of an object whose gentle slopes, within the box, the copies stand on.
        on: String = String::new(), "Stand on";
    }
}

settings! {
    Object with identity, over look {
        /// What the list shows, and what `parent` and `--set` call this object.
        name: String = String::new(), "Name";
        /// A built-in mesh or a model's path. An object with none only groups its children.
        mesh: MeshName = MeshName::default(), "Mesh";
        /// A sprite sheet's JSON, in the mesh's place: a billboard that shows the direction that the camera sees.
        sheet: SheetName = SheetName::default(), "Sprite sheet";
        /// Files that take the place of the model's own textures, buffers or materials of the same names.
        side_files: FileNames = FileNames::default(), "Side files";
        /// Whether the object and its children are drawn.
        visible: bool = true, "Visible";
        /// The object's place, relative to its parent.
        position: DVec3 = DVec3::ZERO, "Position", within(WORLD_EXTENT).unit("m");
        /// Turns about X, Y and Z, applied in the order Z, X, Y.
        rotation: Vec3 = Vec3::ZERO, "Rotation", within(3600.0).unit("°");
        /// The size along each axis. A negative one mirrors.
        scale: Vec3 = Vec3::ONE, "Scale", within(1e9).unit("×");
        /// Its position and scale only fit it to the view. A pack that begins with it gives it its own size and place.
        fitted: bool = false, "Fitted to view";
        /// The name of the object that this one moves with.
        parent: String = String::new(), "Parent";
        /// Undoes a parent's stretch or turn, column by column. The window sets it to keep an object's shape and path.
        parent_inverse: ParentInverse = ParentInverse::default(), "Parent inverse", within(1e12);
        /// A built-in look, or a look's file. The object's own keys override it.
        look: LookName = LookName::default(), "Look";
        /// Multiplies the surface colour.
        color: Color = Color::WHITE, "Colour";
        /// Multiplies the colour again. Above 1, an unlit or additive object blooms.
        intensity: f32 = 1.0, "Intensity", range(0.0, 100.0).slider(0.0, 8.0).unit("×");
        /// Fades it. Its line stays solid.
        opacity: f32 = 1.0, "Opacity";
        /// An image that takes the place of the mesh's own colour map.
        texture: ImageName = ImageName::default(), "Texture";
        /// A caption to draw in place of the texture, over everything else. The mesh widens to fit it.
        text: String = String::new(), "Text";
        /// How the surface answers to light.
        shading: Shading = Shading::Toon, "Shading";
        /// What alpha does.
        alpha: Alpha = Alpha::Opaque, "Alpha";
        /// The alpha below which a cut-out has a hole.
        cutoff: f32 = 0.5, "Cutoff";
        /// Draws back faces too. Quads always have two sides.
        two_sided: bool = false, "Two-sided";
        /// Whether the object casts a shadow. Blended and additive ones never do.
        shadow: bool = true, "Casts shadow";
        /// How much of the perspective within it is taken away. Its origin keeps its place and scale.
        flatten: f32 = 0.0, "Flatten";
        /// Picks another shape of a generated mesh, such as the cave.
        seed: u32 = 1, "Seed", range(0.0, u32::MAX as f64).slider(0.0, 100.0);
        /// Stands a model up that was made with Z as its up.
        z_up: bool = false, "Z up";
        /// Weights by the name of a morph target or a VRM expression. They take the place of a clip's.
        morphs: Weights = Weights::new(), "Morphs", range(-10.0, 10.0).slider(0.0, 1.0);
        /// A second file (glTF, FBX or VRMA) whose clips move this model. They come before its own.
        animation: ClipsName = ClipsName::default(), "Clips from";
        /// The name or number of the animation clip. Empty plays the first, and "none" holds the rest pose.
        clip: String = String::new(), "Clip";
        /// How far ahead of the clock the clip runs.
        clip_offset: f32 = 0.0, "Clip offset", within(1e4).slider(0.0, 4.0).unit("s");
        /// The reach of a looping path around the position. The object's +Z points along it.
        path: Vec3 = Vec3::ZERO, "Path", within(1e5).unit("m");
        /// The time that one lap of the path takes.
        period: f32 = 8.0, "Lap time", range(0.01, 1e5).slider(1.0, 60.0).unit("s");
        /// Materials that are not drawn.
        hidden: Vec<String> = Vec::new(), "Hidden materials";
        /// Materials that get no outline.
        no_outline: Vec<String> = Vec::new(), "Materials without outline";
        /// Materials that keep their own maps under triplanar mapping.
        no_triplanar: Vec<String> = Vec::new(), "Materials without triplanar";
        /// Turns the object toward the camera.
        billboard: Usage<Billboard> = Usage::default(), "Billboard";
        /// Draws a line around the object.
        outline: Usage<Outline> = Usage::default(), "Outline";
        /// Textures the object without UVs.
        triplanar: Usage<Triplanar> = Usage::default(), "Triplanar";
        /// Draws baked views of the mesh in its place.
        impostor: Usage<Impostor> = Usage::default(), "Impostor";
        /// Gives the object toon settings of its own.
        toon: Usage<Toon> = Usage::default(), "Own toon shading";
        /// Draws many copies, spread evenly in a box.
        scatter: Usage<Scatter> = Usage::default(), "Scatter";
        /// The brush's dabs on a hull's width. Each is a place on the model at rest, a radius and a factor.
        paint: Paint = Paint::default(), "Painted width", within(1e15);
        /// The same for the vertex colours' red, from 0 to 1, which a triplanar layer can take as its mask.
        paint_r: Paint = Paint::default(), "Painted red", within(1e15);
        /// The same for the vertex colours' green, from 0 to 1, which a triplanar layer can take as its mask.
        paint_g: Paint = Paint::default(), "Painted green", within(1e15);
        /// The same for the vertex colours' blue, from 0 to 1, which a triplanar layer can take as its mask.
        paint_b: Paint = Paint::default(), "Painted blue", within(1e15);
        /// The same for the vertex colours' alpha, from 0 to 1, which a triplanar layer can take as its mask.
        paint_a: Paint = Paint::default(), "Painted alpha", within(1e15);
        /// Settings for some of the model's nodes or materials.
        part: Rules = Rules::default(), "Parts";
    }
}

/// An object's place in the world.
#[derive(Clone, Copy, Debug)]
pub struct Placed {
    pub world_from_object: DAffine3,
    /// The product of the signed scales down the hierarchy, which a matrix cannot give back.
    pub scale: Vec3,
    pub visible: bool,
}

impl Placed {
    pub const ROOT: Self = Self { world_from_object: DAffine3::IDENTITY, scale: Vec3::ONE, visible: true };
}

impl Object {
    pub fn turn(&self) -> DQuat {
        let [x, y, z] = self.rotation.to_array().map(|degrees| f64::from(degrees).to_radians());
        DQuat::from_euler(EulerRot::YXZ, y, x, z)
    }

    pub fn turned_and_scaled(&self) -> DAffine3 {
        DAffine3::from_mat3(DMat3::from_quat(self.turn())) * DAffine3::from_scale(self.scale.as_dvec3())
    }

    pub fn placed_under(&self, parent: &Placed, time: f64) -> Placed {
        let world_from_object =
            parent.world_from_object * self.frame() * self.along_path(time) * self.turned_and_scaled();
        let mut scale = parent.scale * self.scale;
        if !self.parent_inverse.is_identity() {
            let axes = world_from_object.matrix3.as_mat3();
            scale = Vec3::new(axes.x_axis.length(), axes.y_axis.length(), axes.z_axis.length()).copysign(self.scale);
            scale.x *= (axes.determinant() * scale.element_product()).signum();
        }
        Placed { world_from_object, scale, visible: parent.visible && self.visible }
    }

    /// From the space that its path, rotation and scale are given in, to its parent's.
    pub fn frame(&self) -> DAffine3 {
        DAffine3::from_mat3_translation(self.parent_inverse.0, self.position)
    }

    /// An ellipse on the level that rises and falls twice a lap.
    pub fn along_path(&self, time: f64) -> DAffine3 {
        if self.path == Vec3::ZERO {
            return DAffine3::IDENTITY;
        }
        let (angle, reach) = (time / f64::from(self.period) * std::f64::consts::TAU, self.path.as_dvec3());
        let place = reach * DVec3::new(angle.sin(), (2.0 * angle).sin(), angle.cos());
        let ahead = (reach * DVec3::new(angle.cos(), 2.0 * (2.0 * angle).cos(), -angle.sin())).normalize_or(DVec3::Z);
        let side = DVec3::Y.cross(ahead).normalize_or(DVec3::X);
        DAffine3::from_cols(side, ahead.cross(side), ahead, place)
    }

    /// The name of what it shows: its sheet, or else its mesh.
    pub fn shape(&self) -> &str {
        if self.sheet.0.is_empty() { &self.mesh.0 } else { &self.sheet.0 }
    }

    /// A built-in mesh's name, or a model's file name without its extension.
    pub fn mesh_title(&self) -> String {
        let stem = crate::scene::as_file(self.shape()).and_then(|it| it.file_stem());
        stem.map_or(self.shape().into(), |it| it.to_string_lossy().into())
    }

    pub fn title(&self) -> String {
        if self.name.is_empty() { self.mesh_title() } else { self.name.clone() }
    }

    /// Its own, and those that its parts ask for.
    pub fn take_lines_off(&mut self) {
        self.outline.on = false;
        std::sync::Arc::make_mut(&mut self.part.0).iter_mut().for_each(|rule| rule.take_back("outline"));
    }

    pub fn toon_over<'a>(&self, shared: &'a Toon) -> std::borrow::Cow<'a, Toon> {
        self.toon.over(shared).unwrap_or(std::borrow::Cow::Borrowed(shared))
    }

    pub fn scatter(&self) -> Option<Scatter> {
        self.scatter.on.then(|| self.scatter.or_shared(&Scatter::default()).into_owned())
    }

    /// The name of the object that its copies stand on, even while scattering is switched off.
    pub(in crate::scene) fn stands_on(&self) -> String {
        self.scatter.or_shared(&Scatter::default()).into_owned().on
    }
}

impl Object {
    /// Another model has other clips and morph targets.
    pub fn forget_its_pose(&mut self) {
        (self.clip, self.morphs) = Default::default();
    }

    pub fn paint_on(&self, canvas: Canvas) -> &Paint {
        match canvas {
            Canvas::LineWidth => &self.paint,
            Canvas::Channel(channel) => [&self.paint_r, &self.paint_g, &self.paint_b, &self.paint_a][channel],
        }
    }

    /// A channel that no layer reads is left as it came, or its paint would tint the surface.
    pub fn shows_paint_on(&self, canvas: Canvas, shared: &Triplanar) -> bool {
        let Canvas::Channel(channel) = canvas else { return true };
        self.with_each_part().any(|part| {
            let triplanar = part.triplanar.over(shared);
            triplanar.is_some_and(|it| it.layers().iter().any(|layer| layer.vertex_channel() == Some(channel)))
        })
    }

    /// Its vertex colours are then masks all over it, even on surfaces that have no layers.
    pub fn has_painted_masks(&self, shared: &Triplanar) -> bool {
        Canvas::ALL[1..].iter().any(|it| !self.paint_on(*it).0.is_empty() && self.shows_paint_on(*it, shared))
    }

    pub fn paint_on_mut(&mut self, canvas: Canvas) -> &mut Paint {
        match canvas {
            Canvas::LineWidth => &mut self.paint,
            Canvas::Channel(0) => &mut self.paint_r,
            Canvas::Channel(1) => &mut self.paint_g,
            Canvas::Channel(2) => &mut self.paint_b,
            Canvas::Channel(_) => &mut self.paint_a,
        }
    }
}
