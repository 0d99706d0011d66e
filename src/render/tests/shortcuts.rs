//! Each way of saving work must give the picture that the long way gives.

use glam::{UVec2, Vec2};
use image::RgbaImage;

use super::{loaded, renderer, shot, still};
use crate::asset::mips::decode_color;
use crate::capture::Shot;
use crate::gpu::Target;
use crate::render::{Renderer, picture};
use crate::scene::{Override, Scene, presets};
use crate::stage::{Frame, Stage};

/// The picture, and how many calls it took.
fn drawn(renderer: &Renderer, stage: &Stage) -> (RgbaImage, usize) {
    let target = renderer.gpu.target(Target::new("picture", stage.output.size, renderer.format)).unwrap();
    let atlases = Vec::from_iter(stage.bakes.iter().map(|bake| renderer.block_on(renderer.atlas(bake)).unwrap()));
    let plan = picture::prepare(renderer.resources(), stage, &atlases, renderer.sorter, &target).unwrap();
    let calls = plan.call_count();
    renderer.block_on(renderer.gpu.record(plan)).unwrap();
    (renderer.block_on(renderer.gpu.read_image(target.texture())).unwrap(), calls)
}

fn picture_of(renderer: &Renderer, toml: &str) -> RgbaImage {
    let scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
    still(renderer, &Shot { size: Vec2::splat(256.0), ..shot(&scene, &loaded(&scene)) })
}

fn light_in(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| decode_color(pixel.0).x).sum()
}

#[test]
fn leaving_out_casters_that_shade_nothing_in_view_changes_no_pixel() {
    let (renderer, mut random, mut saved) = (renderer(), fastrand::Rng::with_seed(1), 0);
    for name in ["showcase", "forest", "crowd", "billboards"] {
        let preset = presets::presets().iter().find(|it| it.name == name).unwrap().scene().unwrap();
        let library = loaded(&preset);
        for projection in ["perspective", "perspective", "orthographic"] {
            let mut scene = preset.clone();
            scene.apply(&Override::new("camera.projection", projection)).unwrap();
            scene.camera.orbit(random.f64() * 6.3, random.f64() * -0.6);
            scene.camera.fov = 15.0 + 70.0 * random.f32();
            scene.light.direction = glam::Vec3::new(random.f32() - 0.5, 0.1 + 0.5 * random.f32(), random.f32() - 0.5);
            let mut stage = Stage::resolve(&Frame::new(&scene, &library, 1.5, UVec2::new(160, 90))).unwrap();
            let (short, fewer) = drawn(&renderer, &stage);
            assert!(!std::mem::take(&mut stage.shade_needs).is_empty(), "{name}");
            let (long, all) = drawn(&renderer, &stage);
            assert!(short == long, "{name}, {projection}");
            saved += all - fewer;
        }
    }
    assert!(saved > 50, "{saved}");
}

#[test]
fn height_and_occlusion_do_the_same_from_the_other_maps_alpha() {
    let renderer = renderer();
    // Toon shading ignores roughness, but a map of it takes the details to a texture of their own.
    let rock = |more: &str| {
        let maps = "albedo='cobbles-albedo';normal='cobbles-normal';blend='height';sharpness=2";
        let toml =
            format!("[[object]];mesh='sphere';scale=[3,3,3];shading='toon';triplanar=true;[triplanar];{maps};{more}");
        picture_of(&renderer, &toml)
    };
    for detail in ["height='cobbles-height'", "occlusion='cobbles-occlusion'"] {
        let (in_two, in_three) = (rock(detail), rock(&format!("{detail};roughness_map='cobbles-roughness'")));
        let gap =
            |other: &RgbaImage| in_two.iter().zip(other.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
        // Drivers filter colours and plain numbers with different rounding.
        let (error, effect) = (gap(&in_three), gap(&rock("")));
        assert!(error * 10 < effect, "{detail}: {error}, {effect}");
    }
}

fn cloud(count: u32, x: f32, texture: &str, width: f32) -> String {
    format!(
        ";[[object]];mesh='quad';texture='{texture}';shading='unlit';alpha='add';billboard=true;opacity=0.05\
         ;position=[{x},0,0];scale=[{width},{width},1];scatter={{count={count},size=[1,3,1]}}"
    )
}

#[test]
fn large_and_small_sources_of_sprites_draw_together_as_they_do_alone() {
    let renderer = renderer();
    let light = |clouds: &str| light_in(&picture_of(&renderer, &format!("render.background='#000000'{clouds}")));
    let clouds = [(5000, -1.0), (900, -0.3), (4096, 0.3), (4095, 1.0)].map(|(count, x)| cloud(count, x, "glow", 0.1));
    let (alone, together) = (clouds.each_ref().map(|it| light(it)), light(&clouds.concat()));
    assert!((together / alone.iter().sum::<f32>() - 1.0).abs() < 0.01, "{alone:?}, {together}");
    assert!((alone[2] / alone[3] - 1.0).abs() < 0.03, "one sprite either side of the limit: {alone:?}");
}

#[test]
fn one_triangle_around_a_small_sprite_holds_the_light_of_its_quad() {
    let renderer = renderer();
    // A round image and a square one, from 1.5 to 9 px wide.
    for (texture, width) in
        ["glow", "shockwave", "letter"].into_iter().flat_map(|it| [0.025, 0.06, 0.14].map(|width| (it, width)))
    {
        let [triangles, quads] = [1, 4].map(|samples| {
            let render = format!("render.background='#000000';render.msaa={samples}");
            light_in(&picture_of(&renderer, &(render + &cloud(4000, 0.0, texture, width))))
        });
        assert!((triangles / quads - 1.0).abs() < 0.03, "{texture} at {width}: {triangles}, {quads}");
    }
}
