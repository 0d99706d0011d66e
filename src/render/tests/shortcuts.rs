//! Each way of saving work must give the picture that the long way gives.

use std::sync::Arc;

use glam::{Mat4, Quat, UVec2, Vec3, Vec4};
use image::RgbaImage;

use super::{drawn, light_in, loaded, picture_of, renderer, renderer_on_each_adapter, shot, still};
use crate::asset::scatter::{Cell, Points};
use crate::asset::{AssetId, Bounds, Mesh, Slot, Wrap};
use crate::gpu::{Plan, Processor, Shaders};
use crate::render::Renderer;
use crate::render::passes::deform;
use crate::render::prepared::Prepared;
use crate::render::resources::Tails;
use crate::scene::{Override, Scene, presets};
use crate::stage::{Frame, Part, Purpose, Stage, is_in_view};

/// Each edit names a different file in `shaders/passes/common`, some text in it, and what takes its place.
fn renderer_with_edits(edits: &[(&str, &str, &str)]) -> Renderer {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir_all(folder.path().join("passes/common")).unwrap();
    for (file, old, new) in edits {
        let name = format!("passes/common/{file}.wgsl");
        let text = std::fs::read_to_string(format!("{}/shaders/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap();
        assert!(text.contains(old), "{file}");
        std::fs::write(folder.path().join(name), text.replace(old, new)).unwrap();
    }
    let renderer = renderer();
    renderer.gpu.set_shaders(Shaders::from_folder(folder.path()).unwrap());
    renderer
}

/// A scattered mesh is not cut into runs.
fn draw_whole(part: &mut Part) {
    let bounds = Bounds::at(Vec3::ZERO);
    let cells = vec![Cell { points: 0..1, bounds }];
    part.copies = Some(Arc::new(Points { id: AssetId::fresh(), offsets: vec![Vec3::ZERO], cells, bounds }));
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
            assert!(!std::mem::take(&mut stage.shadow_tiles).is_empty(), "{name}");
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

#[test]
fn leaving_out_runs_of_triangles_that_are_out_of_view_changes_no_pixel() {
    let (renderer, mut random, mut culled) = (renderer(), fastrand::Rng::with_seed(2), 0);
    for (mode, observer) in
        [("world", false), ("pixels", false), ("flood", false), ("fov-scaled", false), ("off", true)]
    {
        let toml = "[[object]]\nmesh='canyon'\nscale=[-0.3,0.4,0.2]\nrotation=[0,40,5]\noutline={thickness=20}";
        let mut scene = Scene::parse(&format!("camera.position=[0,2,6]\noutline.mode='{mode}'\n{toml}")).unwrap();
        scene.camera.orbit(random.f64() * 6.3, 0.0);
        (scene.camera.fov, scene.overlay.observer) = (20.0, observer);
        let mut stage = Stage::resolve(&Frame::new(&scene, &loaded(&scene), 0.0, UVec2::new(160, 90))).unwrap();
        let (short, _) = drawn(&renderer, &stage);
        let part = &mut stage.parts[0];
        let in_world = |bounds: Bounds| part.with_line(bounds.transformed(part.placements[0].world_from_object));
        culled += part
            .mesh
            .runs(0, part.mesh.reordered(0).as_ref())
            .iter()
            .filter(|it| !is_in_view(in_world(it.bounds), stage.lens.clip_from_world()))
            .count();

        draw_whole(part);
        assert!(short == drawn(&renderer, &stage).0, "{mode}");
    }
    assert!(culled > 50, "{culled}");
}

#[test]
fn the_cpu_skins_as_the_gpu_does() {
    let scene = Scene::parse("[[object]]\nmesh='fox'\nclip='wave'").unwrap();
    let mut stage = Stage::resolve(&shot(&scene, &loaded(&scene)).frame()).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    let mut vector = || Vec3::from_array([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    let deformation = &mut stage.deformations[0];
    let mut mesh = Mesh { id: AssetId::fresh(), ..Mesh::clone(&deformation.mesh) };
    mesh.geometry.tangents = Vec::from_iter(mesh.geometry.positions.iter().map(|_| vector().extend(-1.0)));
    mesh.geometry.widths = Vec::from_iter(mesh.geometry.tangents.iter().map(|it: &Vec4| it.x.abs()));
    // Mirrored, stretched and turned, but alike enough that no blend of them is flat.
    for joint in &mut deformation.joints {
        let (scale, turn) = (Vec3::new(-1.0, 2.0, 1.0) + 0.3 * vector(), Quat::from_scaled_axis(0.3 * vector()));
        *joint = Mat4::from_scale_rotation_translation(scale, turn, vector());
    }
    let size = (Tails::of(&mesh).end * size_of::<f32>()) as u64;
    (deformation.mesh, deformation.morphs) = (mesh.into(), Vec::new());

    for mut renderer in renderer_on_each_adapter() {
        let [on_cpu, on_gpu]: [Vec<f32>; 2] = [Processor::Cpu, Processor::Gpu].map(|processor| {
            renderer.processor = processor;
            let prepared = Prepared::of_batches(renderer.resources(), &stage, Vec::new(), renderer.format).unwrap();
            let mut plan = Plan::default();
            deform::plan(&prepared, &mut plan).unwrap();
            renderer.block_on(renderer.gpu.record(plan)).unwrap();
            let mut recorder = renderer.gpu.recorder();
            renderer.block_on(recorder.read(&prepared.posed[0], size, bytemuck::pod_collect_to_vec)).unwrap()
        });
        assert!(on_cpu.iter().zip(&on_gpu).all(|(a, b)| (a - b).abs() < 1e-4));
    }
}

#[test]
fn ground_that_shows_only_its_top_set_looks_the_same_without_the_sides() {
    let (mut renderer, mut apart) = (renderer(), 0);
    renderer.gpu.device.masks_branches = true;
    let cases = [
        "top_slope=40;[[object]]",
        "top_slope=70;top_noise=0.4;top_softness=0.1;[[object]]",
        "top_slope=45;[[object]];rotation=[0,30,14];scale=[-1,2,1]",
        "top_slope=45;space='object';[[object]];rotation=[0,0,50]",
        // Level ground is just too steep to be covered where the sides' maps stand high.
        "top_slope=28;[[object]]",
    ];
    for case in cases {
        let maps = "albedo='tiles-albedo';height='tiles-height';top_albedo='grass-albedo'";
        let toml = format!(
            "camera.position=[0,25,30];render.msaa=1;render.shadows=false;[triplanar];{maps};{case};mesh='canyon';triplanar=true"
        );
        let scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
        let mut stage = Stage::resolve(&Frame::new(&scene, &loaded(&scene), 0.0, UVec2::new(240, 135))).unwrap();
        let (short, more) = drawn(&renderer, &stage);
        draw_whole(&mut stage.parts[0]);
        let (long, fewer) = drawn(&renderer, &stage);
        assert!(short.iter().zip(long.iter()).all(|(a, b)| a.abs_diff(*b) <= 1), "{case}");
        apart += more - fewer;
    }
    assert_eq!(apart, 4);
}

#[test]
fn a_trimmed_cut_out_shows_all_that_its_quad_does() {
    let renderer = renderer();
    for (texture, cutoff, most_area) in [
        ("spruce-card", 0.5, 0.6),
        ("tuft", 0.2, 0.9),
        ("oak-card", 0.9, 1.0),
        ("flowers", 0.5, 0.9),
        ("letter", 0.5, 1.0),
    ] {
        // From 150 px wide to 6.
        for (width, samples) in [(3.0, 4), (0.6, 4), (0.6, 1), (0.12, 4)] {
            let toml = format!(
                "render.background='#000000';render.msaa={samples};[[object]];mesh='quad';texture='{texture}';shading='unlit'\
                 ;alpha='cutout';cutoff={cutoff};rotation=[0,30,20];scale=[{width},{width},1];scatter={{count={},size=[3,3,0]}}",
                (4.0 / (width * width)) as u32 + 1
            );
            let scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
            let mut stage = Stage::resolve(&Frame::new(&scene, &loaded(&scene), 0.0, UVec2::splat(256))).unwrap();
            let (trimmed, _) = drawn(&renderer, &stage);
            let part = &mut stage.parts[0];
            let map = part.material.maps[Slot::Base as usize].as_mut().unwrap();
            let corners = part.mesh.trimmed(map.image.trapezium((cutoff * 255.0) as u8)).geometry.positions;
            assert!((corners[3] - corners[0]).cross(corners[2] - corners[1]).length() / 2.0 <= most_area, "{texture}");
            // At its edge a mirrored image reads as a clamped one does, but it is not trimmed.
            map.wrap = [Wrap::Mirror; 2];
            let (whole, _) = drawn(&renderer, &stage);
            let share = light_in(&trimmed) / light_in(&whole);
            assert!((share - 1.0).abs() < if width < 0.2 { 0.03 } else { 0.003 }, "{texture} at {width}: {share}");
        }
    }
}

#[test]
fn work_that_is_handed_over_in_portions_is_all_drawn_once() {
    let renderer = renderer();
    // Many instances to a portion, several portions to an instance, and more portions than there are marks for.
    for (mesh, width, count) in [("cube", 2.0, 2048), ("hills", 0.005, 2), ("hills", 0.005, 256)] {
        let opacity = 0.25 / f64::from(count);
        let object = format!(
            "mesh='{mesh}';shading='unlit';color='#ffffff';alpha='add';opacity={opacity};scale=[{width},{width},{width}]"
        );
        let render = "render.background='#000000';render.msaa=1;camera.position=[3,3,4]";
        let picture =
            picture_of(&renderer, &format!("{render};[[object]];{object};scatter={{count={count},size=[0,0,0]}}"));
        let once =
            picture_of(&renderer, &format!("{render};[[object]];{}", object.replace(&opacity.to_string(), "0.25")));
        assert!(picture == once && light_in(&once) > 1000.0, "{count} of {mesh}");
    }
}

#[test]
fn mip_levels_that_are_found_by_the_quad_leave_no_seam() {
    // The last takes every quad to be alike, and shows that each case has seams to get wrong.
    let mut renderers = ["false", "QUAD_MIPS && is_quad_alike", "QUAD_MIPS"]
        .map(|condition| renderer_with_edits(&[("projected", "QUAD_MIPS && is_quad_alike", condition)]));
    renderers.iter_mut().for_each(|it| it.gpu.device.masks_branches = false);
    let is_software = renderers[0].gpu.device.is_software();
    let cases = [
        ("sphere", "blend='average'", 1, Purpose::Picture, true),
        ("sphere", "projection='x'", 1, Purpose::Picture, true),
        ("gear", "blend='average';projection='biplanar';space='object'", 1, Purpose::Picture, true),
        ("torus", "top_albedo='cobbles-albedo';top_slope=85;top_softness=1", 1, Purpose::Picture, true),
        ("torus", "blend='average';top_albedo='cobbles-albedo';top_noise=0.5", 1, Purpose::Picture, true),
        ("sphere", "projection='x'", 8, Purpose::Draft, true),
        ("sphere", "projection='x'", 8, Purpose::Picture, false),
        ("sphere", "projection='x';hex=true", 1, Purpose::Picture, false),
    ];
    for (mesh, settings, anisotropy, purpose, goes_by_quads) in cases {
        let toml = format!(
            "render.anisotropy={anisotropy};render.view='albedo';[triplanar];albedo='tiles-albedo';{settings}\
             ;[[object]];mesh='{mesh}';position=[0.3,0.2,0.1];rotation=[50,20,0];scale=[3,3,3];triplanar=true"
        );
        let scene = Scene::parse(&toml.replace(';', "\n")).unwrap();
        let library = loaded(&scene);
        let stage = Stage::resolve(&Frame { purpose, ..Frame::new(&scene, &library, 0.0, UVec2::splat(256)) }).unwrap();
        let [expected, careful, careless] = renderers.each_ref().map(|it| drawn(it, &stage).0);
        let wrong =
            |picture: &RgbaImage| picture.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 4).count();
        let counts = (wrong(&careful), wrong(&careless));
        if goes_by_quads && is_software {
            // A draft does not blend mip levels, and the border between two then follows the quads.
            let allowed = if purpose == Purpose::Draft { counts.1 / 5 } else { 0 };
            assert!(counts.0 <= allowed && counts.1 > 50, "{toml}: {counts:?}");
        } else {
            assert!(careful == expected && careless == expected, "{toml}: {counts:?}");
        }
    }
}

#[test]
fn loops_that_end_early_and_branches_in_their_place_change_no_pixel() {
    // The long way is the same shaders without their early ends.
    let long = renderer_with_edits(&[
        ("shading", " || !matters", ""),
        ("draw", " || !is_covered", ""),
        ("projected", " & vec3<bool>(is_covered)", ""),
    ]);
    let mut short = renderer();
    for (name, blend) in [("showcase", "height"), ("showcase", "normal"), ("billboards", "normal")] {
        let mut scene = presets::find(name).unwrap().scene().unwrap();
        scene.apply(&Override::new("triplanar.blend", blend)).unwrap();
        scene.light.direction = Vec3::new(1.0, 0.4, -0.2);
        let library = loaded(&scene);
        let expected = still(&long, &shot(&scene, &library));
        for masks_branches in [true, false] {
            short.gpu.device.masks_branches = masks_branches;
            let picture = still(&short, &shot(&scene, &library));
            // At a triangle's edge, ground that is drawn apart is spared a normal from beyond that edge.
            let wrong = picture.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 1).count();
            assert!(
                wrong <= if masks_branches == long.gpu.device.masks_branches { 0 } else { 30 },
                "{name}, {blend}: {wrong}"
            );
        }
    }
}
