//! Flood outlines. For each of the game's cameras, a flood has a mask, its seeds, their jumps, and a quad for the line.

use bevy::camera::Hdr;
use bevy::camera::visibility::RenderLayers;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;

use crate::material::{self, Blend, LookMaterial};
use crate::wardrobe::Wardrobe;
use crate::{Twin, offscreen};

/// What a view's entities were made for.
#[derive(Clone, Copy, PartialEq)]
struct Purpose {
    line: AssetId<LookMaterial>,
    camera: Entity,
    size: UVec2,
    first_jump: u32,
}

/// On the camera of a flood's mask, which is the parent of all its other entities.
#[derive(Component)]
pub(crate) struct FloodView {
    purpose: Purpose,
    layers: Vec<usize>,
    materials: Vec<AssetId<LookMaterial>>,
}

#[derive(SystemParam)]
pub(crate) struct Workshop<'w, 's> {
    commands: Commands<'w, 's>,
    wardrobe: ResMut<'w, Wardrobe>,
    materials: ResMut<'w, Assets<LookMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    meshes: ResMut<'w, Assets<Mesh>>,
}

impl Workshop<'_, '_> {
    fn picture(&mut self, size: UVec2) -> Handle<Image> {
        let mut image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba16Float, None);
        (image.data, image.copy_on_resize) = (None, false);
        self.images.add(image)
    }

    fn add_view(&mut self, purpose: Purpose, shown_on: RenderLayers) -> Option<()> {
        let (mut line, mask) = (self.materials.get(purpose.line)?.clone(), self.picture(purpose.size * 2));
        let (quad, mut view) = (
            self.meshes.add(Rectangle::new(2.0, 2.0)),
            FloodView { purpose, layers: Vec::new(), materials: Vec::new() },
        );
        let root = self.commands.spawn((offscreen::camera(&mask, self.wardrobe.floods[&purpose.line], 0), Hdr)).id();
        line.set_map("mask_map", Some(&mask));
        let jumps = std::iter::successors(Some(purpose.first_jump), |it| Some(it / 2).filter(|it| *it > 0));
        for (step, jump) in (1..).zip([0].into_iter().chain(jumps)) {
            let (seeds, layer, mut pass) = (self.picture(purpose.size), self.wardrobe.take_layer(), line.clone());
            pass.state.blend = Blend::Opaque;
            pass.switches.push(bevy::shader::ShaderDefVal::Int("JUMP".into(), jump as i32));
            let pass = self.materials.add(pass);
            self.commands.spawn((offscreen::camera(&seeds, layer, step), Hdr, ChildOf(root)));
            self.commands.spawn((offscreen::placed(&quad, &pass, RenderLayers::none().with(layer)), ChildOf(root)));
            line.set_map("seed_map", Some(&seeds));
            view.layers.push(layer);
            view.materials.push(pass.id());
        }
        let line = self.materials.add(line);
        view.materials.push(line.id());
        self.commands.spawn((offscreen::placed(&quad, &line, shown_on), ChildOf(root)));
        self.commands.entity(root).insert(view);
        Some(())
    }
}

type GameCameras<'w, 's> =
    Query<'w, 's, (Entity, &'static Camera, Option<&'static RenderLayers>), (With<Camera3d>, Without<Twin>)>;

/// Gives each flood a view for each camera, and takes away those that no longer fit.
pub(crate) fn follow_cameras(mut workshop: Workshop, cameras: GameCameras, views: Query<(Entity, &FloodView)>) {
    let mut wanted = Vec::new();
    for (line, layer) in workshop.wardrobe.floods.clone() {
        let Some(material) = workshop.materials.get(line) else {
            workshop.wardrobe.floods.remove(&line);
            workshop.wardrobe.give_back_layer(layer);
            continue;
        };
        let lengths = ["outline_thickness", "outline_glow", "outline_wobble"].map(|name| material.get::<1>(name)[0]);
        let reach = lengths.iter().sum::<f32>() + 2.0;
        for (camera, settings, layers) in cameras.iter().filter(|it| it.1.is_active) {
            let purpose =
                |size: UVec2| Purpose { line, camera, size, first_jump: (reach.ceil() as u32).next_power_of_two() / 2 };
            let size = settings.physical_viewport_size().filter(|it| it.min_element() > 0);
            wanted.extend(size.map(|size| (purpose(size), layers.cloned().unwrap_or_default())));
        }
    }
    for (entity, view) in &views {
        if wanted.extract_if(.., |it| it.0 == view.purpose).next().is_none() {
            view.layers.iter().for_each(|layer| workshop.wardrobe.give_back_layer(*layer));
            workshop.commands.entity(entity).despawn();
        }
    }
    wanted.into_iter().for_each(|(purpose, layers)| _ = workshop.add_view(purpose, layers));
}

pub(crate) fn place_views(
    mut views: Query<(&FloodView, &mut GlobalTransform, &mut Projection)>,
    cameras: Query<(&GlobalTransform, &Projection), Without<FloodView>>,
    mut materials: ResMut<Assets<LookMaterial>>,
) {
    for (view, mut place, mut projection) in &mut views {
        let (Ok(camera), Some(line)) = (cameras.get(view.purpose.camera), materials.get(view.purpose.line)) else {
            continue;
        };
        (*place, *projection) = (*camera.0, camera.1.clone());
        let (thickness, glow, color) =
            (line.get::<1>("outline_thickness"), line.get::<1>("outline_glow"), line.get::<3>("outline_color"));
        for id in view.materials.iter().copied() {
            material::update(&mut materials, id, "outline_thickness", thickness);
            material::update(&mut materials, id, "outline_glow", glow);
            material::update(&mut materials, id, "outline_color", color);
        }
        view.materials
            .last()
            .inspect(|id| material::update(&mut materials, **id, "flood_eye", place.translation().to_array()));
    }
}
