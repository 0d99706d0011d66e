//! Leaving out what is hidden, or out of view, must change no pixel.

use std::fmt::Write;

use glam::{DVec3, UVec2, Vec3};

use super::{drawn, loaded, renderer};
use crate::asset::{Bounds, Library};
use crate::render::prepared::Prepared;
use crate::render::{Renderer, occluders};
use crate::scene::{Scene, presets};
use crate::stage::{Frame, HiddenSpace, Stage};

/// What was taken for hidden, once the picture has been found to be the same without that.
fn checked_hiding(renderer: &Renderer, scene: &Scene, library: &Library, size: UVec2) -> HiddenSpace {
    let mut stage = Stage::resolve(&Frame::new(scene, library, 1.5, size)).unwrap();
    let (short, _) = drawn(renderer, &stage);
    let meshes = stage.parts.iter().filter(|it| it.copies.is_none()).map(|it| (it, 0));
    let prepared = Prepared::new(renderer.resources(), &stage, meshes, &[], renderer.format).unwrap();
    let hidden = occluders::hidden_space(&prepared).unwrap();
    drop(prepared);
    stage.output.may_skip_hidden = false;
    assert!(short == drawn(renderer, &stage).0, "from {}", scene.camera.position);
    hidden
}

fn open_share(hidden: &HiddenSpace, size: UVec2) -> f32 {
    let open: u32 = hidden.openings().iter().map(|[_, _, width, height]| width * height).sum();
    open as f32 / size.element_product() as f32
}

#[test]
fn what_the_terrain_hides_is_not_missed() {
    let (renderer, mut random, size) = (renderer(), fastrand::Rng::with_seed(3), UVec2::new(333, 187));
    for name in ["showcase", "forest"] {
        let mut scene = presets::presets().iter().find(|it| it.name == name).unwrap().scene().unwrap();
        let library = loaded(&scene);
        assert!(open_share(&checked_hiding(&renderer, &scene, &library, size), size) < 0.7, "{name}");
        for _ in 0..3 {
            scene.camera.orbit(random.f64() * 6.3, random.f64() * 0.4 - 0.2);
            (scene.camera.fov, scene.camera.roll) = (15.0 + 100.0 * random.f32(), 60.0 * random.f32());
            checked_hiding(&renderer, &scene, &library, size);
        }
    }
}

/// A rippled wall that faces +z. Its left half has holes far smaller than a cell.
fn wall_with_pinholes(random: &mut fastrand::Rng) -> String {
    const SIDE: usize = 200;
    let mut obj = String::new();
    for (x, y) in (0..=SIDE).flat_map(|y| (0..=SIDE).map(move |x| (x as f32, y as f32))) {
        writeln!(obj, "v {} {} {}", x * 0.04 - 4.0, y * 0.04 - 4.0, 0.1 * (x * 0.1).sin() * (y * 0.13).cos()).unwrap();
    }
    for (x, y) in (0..SIDE).flat_map(|y| (0..SIDE).map(move |x| (x, y))) {
        let (first, is_hole) = (y * (SIDE + 1) + x + 1, x < SIDE / 2 && random.u32(..100) == 0);
        writeln!(obj, "f {first} {} {}", first + 1, first + SIDE + 1).unwrap();
        if !is_hole {
            writeln!(obj, "f {} {} {}", first + 1, first + SIDE + 2, first + SIDE + 1).unwrap();
        }
    }
    obj
}

#[test]
fn a_wall_hides_what_is_behind_it_and_a_pinhole_does_not() {
    let (renderer, mut random, size) = (renderer(), fastrand::Rng::with_seed(4), UVec2::new(640, 360));
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("wall.obj"), wall_with_pinholes(&mut random)).unwrap();
    for mirror in [1.0, -1.0] {
        let toml = format!(
            "camera={{position=[0,0,6],target=[0,0,0],fov=70}};[[object]];mesh='wall.obj';scale=[{mirror},1,1];color='#101010'\
             ;[[object]];mesh='cube';shading='unlit';scale=[0.3,0.3,0.3];scatter={{count=500,size=[8,8,4]}};position=[0,0,-1.5]"
        );
        let mut scene = Scene::from_toml(&toml.replace(';', "\n"), folder.path()).unwrap();
        let library = loaded(&scene);
        let hidden = checked_hiding(&renderer, &scene, &library, size);
        let hides = |x: f32, z: f32| hidden.holds(Bounds::at(Vec3::new(x * mirror, 0.0, z - 6.0)).grown(0.7));
        assert_eq!(
            [hides(2.0, -3.0), hides(-2.0, -3.0), hides(2.0, 1.0), hides(6.0, -3.0)],
            [true, false, false, false]
        );
        // From the side, from so near that the wall crosses the near plane, and from behind.
        for eye in [DVec3::new(5.0, 2.0, 2.0), DVec3::new(2.0, 1.0, 0.15), DVec3::new(1.0, 0.0, -7.0)] {
            scene.camera.position = eye;
            checked_hiding(&renderer, &scene, &library, size);
        }
    }
}

#[test]
fn an_upright_billboard_stays_within_its_box() {
    let (renderer, mut random) = (renderer(), fastrand::Rng::with_seed(5));
    for (mesh, scale, pivot) in [("quad", "1,3,1", "0,-0.5"), ("quad", "-2,-1,1", "0.9,0.8"), ("cube", "1,1,3", "0,2")]
    {
        let toml = format!(
            "render.shadows=false;[[object]];mesh='{mesh}';scale=[{scale}];rotation=[70,20,0];shading='unlit'\
             ;billboard={{mode='axis',pivot=[{pivot}]}};scatter={{count=60,size=[14,14,14],vary=0.6}}"
        );
        let mut scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
        let library = loaded(&scene);
        for _ in 0..8 {
            scene.camera.orbit(random.f64() * 6.3, random.f64() - 0.5);
            let mut stage = Stage::resolve(&Frame::new(&scene, &library, 0.0, UVec2::splat(96))).unwrap();
            let (tight, _) = drawn(&renderer, &stage);
            let bounds = &mut stage.parts[0].placements[0].bounds;
            assert!(bounds.size().y != bounds.size().x, "a box around a ball");
            *bounds = bounds.grown(100.0);
            assert!(tight == drawn(&renderer, &stage).0, "{mesh}, {scale}");
        }
    }
}

#[test]
fn an_upright_billboard_that_is_put_in_order_goes_by_its_pivot() {
    for (look, is_ordered) in
        [("alpha='blend'", true), ("outline={mode='flood',glow=8}", true), ("alpha='cutout'", false)]
    {
        let toml = format!("[[object]]\nmesh='quad'\nscale=[1,10,1]\nbillboard={{mode='axis',pivot=[0,-0.5]}}\n{look}");
        let scene = Scene::parse(&toml).unwrap();
        let stage = Stage::resolve(&Frame::new(&scene, &loaded(&scene), 0.0, UVec2::splat(96))).unwrap();
        let height = stage.parts[0].bounds().centre().y + scene.camera.position.y as f32;
        assert!((height - if is_ordered { 0.0 } else { 5.0 }).abs() < 1e-3, "{look}: {height}");
    }
}
