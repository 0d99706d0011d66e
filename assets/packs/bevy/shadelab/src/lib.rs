//! Puts looks from shadelab on a game's own meshes.
//!
//! ```ignore
//! app.add_plugins(ShadelabPlugin);
//! commands.spawn((WorldAssetRoot(knight), Wears::new(assets.load("looks/ink.look.json"))));
//! ```

mod fitting;
mod flood;
mod garment;
mod hull;
mod impostor;
mod look;
mod material;
mod mipmaps;
mod offscreen;
mod own;
mod placing;
mod strips;
mod surroundings;
mod tailor;
mod wardrobe;
mod weld;

use std::collections::BTreeMap;

use bevy::app::AnimationSystems;
use bevy::asset::AssetEventSystems;
use bevy::camera::CameraUpdateSystems;
use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;

pub use self::garment::{OwnMaterial, Twin};
pub use self::look::Look;
pub use self::material::LookMaterial;
pub use self::surroundings::Clock;

pub struct ShadelabPlugin;

/// Puts a look on every mesh under its entity, those of a scene that is still to spawn included.
/// A look further down comes first. Remove it to get the meshes' own materials back.
#[derive(Component, Clone)]
pub struct Wears {
    pub look: Handle<Look>,
    pub shows_line: bool,
    /// The parameters that this entity overrides. Colours are linear.
    pub overrides: BTreeMap<String, Vec<f32>>,
}

impl Wears {
    pub fn new(look: Handle<Look>) -> Self {
        Self { look, shows_line: true, overrides: BTreeMap::new() }
    }

    /// Changes one of the parameters in the look's file, for this entity alone.
    pub fn set(&mut self, parameter: &str, values: &[f32]) {
        self.overrides.insert(parameter.into(), values.into());
    }
}

impl Plugin for ShadelabPlugin {
    fn build(&self, app: &mut App) {
        let dressing = (wardrobe::notice_changes, tailor::dress, impostor::bake, flood::follow_cameras);
        let telling = (
            surroundings::tell_materials,
            placing::follow_pivots,
            placing::follow_heads,
            garment::touch_morphing_twins,
            mipmaps::add_to_looks,
        );
        app.add_plugins(MaterialPlugin::<LookMaterial>::default())
            .init_asset::<Look>()
            .init_asset_loader::<look::LookLoader>()
            .init_resource::<Clock>()
            .init_resource::<wardrobe::Wardrobe>()
            .add_systems(
                PostUpdate,
                (
                    // Before any clip has moved a new scene from its rest pose.
                    dressing
                        .chain()
                        .before(AnimationSystems)
                        .before(TransformSystems::Propagate)
                        .before(CameraUpdateSystems),
                    telling.after(TransformSystems::Propagate),
                    flood::place_views.after(TransformSystems::Propagate).before(VisibilitySystems::UpdateFrusta),
                )
                    .before(AssetEventSystems),
            );
    }
}
