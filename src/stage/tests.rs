//! None of these opens a device.

use glam::{UVec2, Vec3};

use super::*;
use crate::asset::{Bounds, Library};
use crate::scene::{OutlineMode, Scene};

fn resolved(scene: &Scene, time: f64) -> (Stage, Library) {
    let mut library = Library::default();
    library.load(scene, &|_| {}).unwrap();
    let frame = Frame { scale: 2.0, ..Frame::new(scene, &library, time, UVec2::splat(400)) };
    (Stage::resolve(&frame).unwrap(), library)
}

fn stage(toml: &str) -> Stage {
    resolved(&Scene::parse(&toml.replace(';', "\n")).unwrap(), 0.0).0
}

fn holds(outer: Bounds, inner: Bounds) -> bool {
    outer.grown(1e-4).union(inner) == outer.grown(1e-4)
}

#[test]
fn an_objects_settings_go_over_the_scenes_and_those_over_the_files() {
    let stage = stage(
        "[outline];mode='pixels';thickness=3;[toon];steps=4;\
         [[object]];mesh='cube';outline=true;color='#ff0000';\
         [[object]];mesh='quad';alpha='blend';outline={thickness=5};toon={steps=6}",
    );
    let look = |part: &Part| {
        let line = part.material.line.as_ref().unwrap();
        (line.mode, line.thickness, part.material.tones.settings.steps, part.material.tint.y, part.material.two_sided)
    };
    let looks: Vec<_> = stage.parts.iter().map(look).collect();
    assert_eq!(looks, [(OutlineMode::Pixels, 6.0, 4, 0.0, false), (OutlineMode::Pixels, 10.0, 6, 1.0, true)]);
    assert!(stage.parts[1].form == Form::Sprite && stage.parts[1].bounds().centre() == Vec3::new(0.0, 0.0, -5.0));
}

#[test]
fn the_bounds_of_a_playing_model_hold_its_vertices_and_little_more() {
    let scene = Scene::parse("[[object]]\nmesh='robot'").unwrap();
    for time in [0.0, 0.3, 0.77, 1.4] {
        let (stage, library) = resolved(&scene, time);
        let model = library.model(&scene.objects[0]).unwrap();
        let pose = model.pose(model.clips.first().map(|clip| (clip, time)));
        let exact = Bounds::of(model.parts.iter().flat_map(|part| pose.positions(part)).map(|it| it - Vec3::Z * 5.0));
        let found = stage.parts.iter().map(Part::bounds).fold(Bounds::EMPTY, Bounds::union);
        assert!(
            !stage.deformations.is_empty() && holds(found, exact) && found.radius() < exact.radius() * 1.2,
            "{time}"
        );
    }
}

#[test]
fn the_last_shadow_map_covers_every_caster_in_view_whatever_the_camera() {
    let mut random = fastrand::Rng::with_seed(5);
    let mut tried = 0;
    for _ in 0..600 {
        let mut point =
            || Vec3::new(random.f32() - 0.5, random.f32() - 0.5, random.f32() - 0.5) * 10_f32.powf(random.f32() * 4.0);
        let cubes: String = (0..3).map(|_| format!("[[object]];mesh='cube';position={};", point())).collect();
        let stage =
            stage(&format!("[camera];position={};target={};[light];direction={};{cubes}", point(), point(), point()));
        let shadows = stage.shadows.unwrap();
        let clip_from_world = shadows.clip_from_view(shadows.cascades.last().unwrap()) * shadows.view_from_world;
        let map = Bounds { min: Vec3::new(-0.96, -0.96, 0.0), max: Vec3::new(0.96, 0.96, 1.0) };
        assert!(shadows.cascades.len() <= MAX_CASCADES && shadows.cascades.is_sorted_by_key(|it| it.radius));
        let middles = stage.parts.iter().map(|part| Bounds::at(part.bounds().centre()));
        for middle in middles.filter(|it| is_in_view(*it, stage.lens.clip_from_view * stage.lens.view_from_world)) {
            assert!(holds(map, middle.transformed(clip_from_world)));
            tried += 1;
        }
    }
    assert!(tried > 50);
}

#[test]
fn a_bake_is_shared_by_colours_and_not_by_textures() {
    let balls = |keys: [&str; 2]| {
        let ball = |keys: &str| format!("[[object]];mesh='sphere';impostor=true;{keys};");
        stage(&keys.map(ball).concat()).bakes.len()
    };
    assert_eq!(balls(["color='#ff0000'", "position=[9,9,9];shading='pbr';outline=true"]), 1);
    assert_eq!(balls(["texture='letter'", "texture='glow'"]), 2);
    assert_eq!(balls(["triplanar={albedo='letter'}", "triplanar={albedo='glow'}"]), 2);
}

#[test]
fn copies_stand_on_top_of_a_mirrored_ground() {
    for scale in ["9,2,9", "-9,2,9", "9,-2,9"] {
        let ground = format!("[[object]];name='ground';mesh='cube';scale=[{scale}]");
        let stage = stage(&format!("{ground};[[object]];mesh='quad';scatter={{count=20,size=[8,9,8],on='ground'}}"));
        let offsets = &stage.parts[1].copies.as_ref().unwrap().offsets;
        assert!(offsets.len() == 20 && offsets.iter().all(|it| (it.y - 1.0).abs() < 1e-4), "{scale}");
    }
}
