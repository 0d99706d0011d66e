mod bench;
mod costs;
mod drawables;
mod floods;
mod orders;
mod pairs;
mod shadows;
mod shortcuts;
mod sprites;

use std::path::Path;

use glam::Vec2;
use image::RgbaImage;

use super::*;
use crate::asset::Library;
use crate::asset::mips::decode_color;
use crate::capture::{self, Shot};
use crate::gpu;
use crate::scene::Scene;

pub fn renderer() -> Renderer {
    Renderer::new(Device::headless(None).unwrap(), Shaders::embedded())
}

pub fn renderer_on_each_adapter() -> impl Iterator<Item = Renderer> {
    let adapters = pollster::block_on(gpu::adapters(&gpu::instance(None, true))).unwrap();
    adapters
        .into_iter()
        .map(|adapter| Renderer::new(pollster::block_on(Device::on(adapter)).unwrap(), Shaders::embedded()))
}

pub fn loaded(scene: &Scene) -> Library {
    let mut library = Library::default();
    library.load(scene, &|_| {}).unwrap();
    library
}

pub fn shot<'a>(scene: &'a Scene, library: &'a Library) -> Shot<'a> {
    Shot::new(scene, library, 1.5, UVec2::new(160, 120))
}

pub fn still(renderer: &Renderer, shot: &Shot<'_>) -> RgbaImage {
    renderer.block_on(capture::still(renderer, shot)).unwrap()
}

/// The passes that would draw a stage, and the picture that they would draw in.
pub fn prepared(renderer: &Renderer, stage: &Stage) -> (gpu::Plan, wgpu::TextureView) {
    let target = renderer.gpu.target(Target::new("picture", stage.output.size, renderer.format)).unwrap();
    let atlases = Vec::from_iter(stage.bakes.iter().map(|bake| renderer.block_on(renderer.atlas(bake)).unwrap()));
    (picture::prepare(renderer.resources(), stage, &atlases, &target, &mut None).unwrap(), target)
}

/// The picture, and how many calls it took.
pub fn drawn(renderer: &Renderer, stage: &Stage) -> (RgbaImage, usize) {
    let (plan, target) = prepared(renderer, stage);
    let calls = plan.call_count();
    renderer.block_on(renderer.gpu.record(plan)).unwrap();
    (renderer.block_on(renderer.gpu.read_image(target.texture())).unwrap(), calls)
}

pub fn picture_of(renderer: &Renderer, toml: &str) -> RgbaImage {
    let scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
    still(renderer, &Shot { size: Vec2::splat(256.0), ..shot(&scene, &loaded(&scene)) })
}

pub fn light_in(picture: &RgbaImage) -> f32 {
    picture.pixels().map(|pixel| decode_color(pixel.0).x).sum()
}

#[test]
fn the_workbench_sets_each_of_its_own_switches_and_no_unknown_one() {
    let shaders = Shaders::embedded();
    let own = include_str!("../../../shaders/passes/common/switches.wgsl");
    let declared = own.lines().filter_map(|it| it.strip_prefix("override ")?.split_once(':')).map(|it| it.0);
    declared.for_each(|name| assert!(variant::Variant::NAMES.contains(&name), "{name}"));
    variant::Variant::NAMES.iter().for_each(|name| assert!(shaders.switches().any(|it| it.name == *name), "{name}"));
}

#[test]
fn rust_and_wgsl_agree_on_the_numbers_that_both_use() {
    use naga::Literal::{F32, U32};
    let shaders = Shaders::embedded();
    for (pass, name, expected) in [
        ("surface", "SOLID_ALPHA", F32(crate::stage::SOLID_ALPHA)),
        ("surface", "TRUSTED_SHARE", F32(crate::stage::TRUSTED_SHARE)),
        ("surface", "COPY_BITS", U32(passes::masks::COPY_BITS)),
        ("flood", "FLOOD_COPY_BITS", U32(passes::masks::COPY_BITS)),
        ("flood", "EVERY_COPY", U32(passes::flood::EVERY_COPY)),
        ("flood", "STYLES_IN_ROW", U32(passes::flood::STYLES_IN_ROW)),
        ("sprite_draw", "EFFECT", U32(pick::EFFECT)),
        ("sprite_draw", "CHUNK", U32(passes::sprite_build::CHUNK)),
        ("sprite_draw", "ROW", U32(passes::sprite_build::ROW)),
        ("sprite_draw", "CULLED", U32(passes::sprite_slices::CULLED)),
    ] {
        let module = shaders.assemble(&[&format!("passes/{pass}.wgsl")]).unwrap().parse().unwrap();
        let (_, found) = module.constants.iter().find(|(_, it)| it.name.as_deref() == Some(name)).expect(name);
        assert_eq!(module.global_expressions[found.init], naga::Expression::Literal(expected), "{name}");
    }
}

#[test]
fn rust_and_wgsl_structs_have_the_same_names_offsets_and_sizes() {
    let shaders = Shaders::embedded();
    let passes = shaders.names().filter(|it| it.starts_with("passes/"));
    let modules: Vec<naga::Module> =
        passes.map(|name| shaders.assemble(&[name]).unwrap().validate().unwrap().0).collect();
    for (name, size, fields) in uniforms::LAYOUTS {
        let mut types = modules.iter().flat_map(|module| module.types.iter());
        let found = types
            .find(|(_, it)| it.name.as_deref() == Some(name))
            .unwrap_or_else(|| panic!("no WGSL struct is named {name}"));
        let naga::TypeInner::Struct { members, span } = &found.1.inner else { panic!("{name} is not a struct") };
        let members: Vec<(&str, usize)> =
            members.iter().map(|it| (it.name.as_deref().unwrap(), it.offset as usize)).collect();
        assert_eq!((&members[..], *span as usize), (*fields, *size), "{name}");
    }
    assert!(size_of::<uniforms::Sprite>() + size_of::<glam::Vec3>() <= 64, "a sprite and its scattered offset");
}

#[test]
fn the_library_of_functions_has_no_bindings_or_entry_points() {
    let shaders = Shaders::embedded();
    for name in shaders.names().filter(|it| it.starts_with("lib/")) {
        let (module, _) = shaders.assemble(&[name]).unwrap().validate().unwrap();
        assert!(
            module.global_variables.is_empty() && module.overrides.is_empty() && module.entry_points.is_empty(),
            "{name}"
        );
    }
}

#[test]
fn random_valid_settings_draw_no_nan_pixel() {
    let mut renderer = renderer();
    // An 8-bit target would hide a NaN.
    renderer.format = wgpu::TextureFormat::Rgba16Float;
    let mut varied = 0;
    for seed in 0..60 {
        let scene = crate::scene::tests::random_scene(seed, if seed % 2 == 0 { 0.1 } else { 0.35 });
        let library = loaded(&scene);
        let frame = Shot { size: glam::Vec2::new(48.0, 32.0), ..shot(&scene, &library) }.frame();
        let drawn = renderer.block_on(renderer.draw(&frame, 0)).unwrap();
        let texels = renderer.block_on(renderer.gpu.read_texels(drawn.picture.texture(), UVec2::ZERO, frame.size));
        let halves: Vec<u16> = bytemuck::pod_collect_to_vec(&texels.unwrap());
        assert!(
            halves.iter().all(|half| half & 0x7fff <= 0x7c00),
            "seed {seed}:\n{}",
            scene.to_toml(Path::new("")).unwrap()
        );
        varied += usize::from(halves.chunks(4).any(|pixel| pixel != &halves[..4]));
    }
    assert!(varied > 30, "only {varied} pictures show anything");
}

#[test]
fn impostors_that_differ_only_in_colour_are_baked_once() {
    let created = |count: u32| {
        let ball = |red: u32| {
            format!("[[object]]\nmesh='sphere'\nimpostor={{views=3,resolution=16}}\ncolor='#{red:02x}0000'\n")
        };
        let (scene, renderer) = (Scene::parse(&(0..count).map(ball).collect::<String>()).unwrap(), renderer());
        still(&renderer, &shot(&scene, &loaded(&scene)));
        renderer.gpu.created()
    };
    assert!(created(20) <= created(1) + 2, "only the buffers of draws and placements may grow");
}

#[test]
fn picking_finds_the_object_and_material_as_drawn() {
    let toml = "[[object]]\nmesh='quad'\nalpha='blend'\nrotation=[0,90,0]\nbillboard=true\nposition=[-1.5,0,0]\n[[object]]\nmesh='robot'\nclip='none'\nposition=[0,-2.8,0]\nscale=[3,3,3]";
    let scene = Scene::from_toml(toml, Path::new("")).unwrap();
    let (library, renderer) = (loaded(&scene), renderer());
    let picked = [(36, 60), (80, 60), (80, 42), (150, 10)]
        .map(|pixel| renderer.block_on(renderer.pick(&shot(&scene, &library).frame(), pixel.into())).unwrap());
    let object = |index: usize, material: usize| Some(Thing::Object { index, node: 0, material });
    assert_eq!(picked, [object(0, 0), object(1, 1), object(1, 0), None]);
}

#[test]
fn a_texture_past_the_devices_limit_is_scaled_down_with_a_warning() {
    let mut renderer = renderer();
    renderer.gpu.device.limits.max_texture_dimension_2d = 200;
    let scene = Scene::from_toml(
        "[render]\nbackground='#000000'\n[[object]]\nmesh='quad'\nshading='unlit'\ntexture='letter'\nscale=[3,3,3]",
        Path::new(""),
    )
    .unwrap();
    let picture = still(&renderer, &shot(&scene, &loaded(&scene)));
    assert!(picture[(110, 60)][0] > 230 && renderer.take_warnings()[0].contains("256x256 texture was scaled down"));
}
