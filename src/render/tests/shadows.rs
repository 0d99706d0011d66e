//! A live frame, which keeps tiles of the last ones' shadow maps, must look as one that draws them all.

use glam::UVec2;
use image::RgbaImage;

use super::{loaded, renderer, renderer_on_each_adapter};
use crate::asset::Library;
use crate::gpu::Target;
use crate::render::{Renderer, picture};
use crate::scene::{Override, Scene};
use crate::stage::{Frame, Purpose, Stage};

const YARD: &str = "
    camera={position=[0,7,8]}
    light={direction=[0.6,0.6,0.3],ambient=0.2}
    render={msaa=1}
    impostor={distance=11,views=3,resolution=32}
    [[object]];name='floor';mesh='plane';scale=[60,1,60]
    [[object]];name='box';mesh='cube';position=[-3,0.5,0]
    [[object]];name='fox';mesh='fox';clip='none';position=[3,0,1];scale=[2,2,2]
    [[object]];name='card';mesh='quad';texture='oak-card';alpha='cutout';billboard=true;position=[0,1.5,3];scale=[2,2,2]
    [[object]];name='trees';mesh='spruce';impostor=true;position=[0,0,-2];scale=[0.3,0.3,0.3];scatter={count=40,size=[10,0,4]}";

fn yard() -> Scene {
    Scene::parse(&YARD.replace(';', "\n")).unwrap()
}

fn frame<'a>(scene: &'a Scene, library: &'a Library, time: f64, is_live: bool) -> Frame<'a> {
    Frame { is_live, ..Frame::new(scene, library, time, UVec2::new(240, 160)) }
}

fn drawn(renderer: &Renderer, frame: &Frame<'_>) -> RgbaImage {
    let picture = renderer.block_on(renderer.draw(frame, 0)).unwrap().picture;
    renderer.block_on(renderer.gpu.read_image(picture.texture())).unwrap()
}

/// A texel that was rounded the other way moves a pixel by a few levels. A wrong shadow moves it by many.
fn differing(one: &RgbaImage, other: &RgbaImage) -> usize {
    one.pixels().zip(other.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 12).count()
}

#[test]
fn every_change_to_a_caster_or_the_sun_reaches_the_kept_maps() {
    let changes = [
        "object.box.position=[-2,0.5,2]",
        "object.box.scale=[1,3,1]",
        "object.box.mesh=torus",
        "object.box.shadow=false",
        "object.box.shadow=true",
        "object.fox.clip=cheer",
        "object.card.texture=spruce-card",
        "object.card.billboard.spin=50",
        "object.card.billboard.screen_size=25",
        "object.trees.scatter.seed=5",
        "object.trees.scatter.vary=0.6",
        "impostor.mode=flat",
        "object.fox.visible=false",
        "light.direction=[-0.6,0.6,0.3]",
        "camera.target=[3,0,0]",
    ];
    for (live, fresh) in renderer_on_each_adapter().zip(renderer_on_each_adapter()) {
        let (mut scene, mut library) = (yard(), loaded(&yard()));
        let mut last = drawn(&live, &frame(&scene, &library, 0.4, true));
        for change in changes {
            let (key, value) = change.split_once('=').unwrap();
            scene.apply(&Override::new(key, value)).unwrap();
            library.load(&scene, &|_| {}).unwrap();
            let expected = drawn(&fresh, &frame(&scene, &library, 0.4, false));
            assert!(differing(&last, &expected) > 20, "{change} does not show");
            last = drawn(&live, &frame(&scene, &library, 0.4, true));
            assert!(last == expected, "{change}: {}", differing(&last, &expected));
        }
    }
}

#[test]
fn kept_maps_follow_an_orbit_a_clip_and_trees_that_turn_to_impostors() {
    let (live, fresh, mut scene) = (renderer(), renderer(), yard());
    for (key, value) in
        [("object.fox.clip", "cheer"), ("impostor.mode", "flat"), ("object.card.billboard.screen_size", "25")]
    {
        scene.apply(&Override::new(key, value)).unwrap();
    }
    let library = loaded(&scene);
    for step in 0..24 {
        scene.camera.orbit(0.2, 0.01);
        let purpose = if (8..14).contains(&step) { Purpose::Draft } else { Purpose::Picture };
        let frame = |is_live| Frame { purpose, ..frame(&scene, &library, f64::from(step) / 10.0, is_live) };
        let wrong = differing(&drawn(&live, &frame(true)), &drawn(&fresh, &frame(false)));
        assert!(wrong <= 2, "step {step}: {wrong}");
    }
}

#[test]
fn a_live_frame_draws_no_caster_again_unless_something_has_changed() {
    let (renderer, mut scene, library) = (renderer(), yard(), loaded(&yard()));
    scene.objects.pop();
    let target = renderer.gpu.target(Target::new("picture", UVec2::new(240, 160), renderer.format)).unwrap();
    let mut kept = None;
    let mut calls = |scene: &Scene, is_live: bool| {
        let stage = Stage::resolve(&frame(scene, &library, 0.0, is_live)).unwrap();
        picture::prepare(renderer.resources(), &stage, &[], &target, &mut kept).unwrap().call_count()
    };
    let (first, second) = (calls(&scene, true), calls(&scene, true));
    let mut unshaded = scene.clone();
    unshaded.render.shadows = false;
    assert!(second == calls(&unshaded, true) && first > second, "{first}, {second}");
    assert_eq!(calls(&scene, false), first, "a still draws them all");
    assert_eq!(calls(&scene, true), first);
    scene.camera.orbit(1e-4, 0.0);
    scene.light.intensity = 2.0;
    assert_eq!(calls(&scene, true), second);
    scene.apply(&Override::new("object.box.rotation", "[0,20,0]")).unwrap();
    let after_a_turn = calls(&scene, true);
    assert!(second < after_a_turn && after_a_turn < first, "{second}, {after_a_turn}, {first}");
}
