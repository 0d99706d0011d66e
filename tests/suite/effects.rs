use glam::{Vec2, Vec3};

use crate::support::*;

const FLAT: &str = "camera.projection=orthographic;camera.height=8";

/// One red particle, born every four seconds.
fn particle(keys: &str, time: f64) -> Picture {
    let toml = format!(
        "[[emitter]]\ntexture=''\nrate=0.25\nlifetime=4\nfade=[0,0]\ncolor='#ff0000'\ncolor_end='#ff0000'\nsize=[0.5,0.5]\n{}",
        keys.replace(';', "\n")
    );
    draw_at(Lab::new().scene(&toml, FLAT), time)
}

fn in_metres(pixel: Vec2) -> Vec2 {
    (pixel - 128.0) * Vec2::new(1.0, -1.0) / 32.0
}

#[test]
fn a_particle_follows_its_velocity_gravity_and_drag() {
    let place = |keys: &str| in_metres(particle(keys, 2.0).centroid(RED));
    near(place("velocity=[1,3,0];gravity=[0,-2,0]").distance(Vec2::new(2.0, 2.0)), 0.0, 0.03);
    near(place("velocity=[3,0,0];drag=1").x, 3.0 * (1.0 - (-2_f32).exp()), 0.03);
    near(place("velocity=[0,0,0];gravity=[0,-2,0];drag=1").y, -2.0 * (1.0 + (-2_f32).exp()), 0.03);
    near(particle("velocity=[2,0,0];stretch=0.5", 1.0).extent().distance(Vec2::new(48.0, 16.0)), 0.0, 1.5);
}

#[test]
fn size_and_colour_change_over_life() {
    let toml = "[[emitter]]\ntexture=''\nrate=0.25\nlifetime=4\nfade=[0,0]\ncolor='#ff0000'\ncolor_end='#0000ff'\nsize=[1,3]\nvelocity=[0,0,0]";
    let picture = draw_at(Lab::new().scene(toml, FLAT), 1.0);
    near(picture.extent().x, 48.0, 1.0);
    near(picture.linear(128.0, 128.0).truncate().distance(Vec3::new(0.75, 0.0, 0.25)), 0.0, 0.01);
}

#[test]
fn shapes_bound_where_particles_start() {
    let cloud = |shape: &str| {
        draw(Lab::new().scene(&format!("[[emitter]]\ntexture=''\nrate=9000\nfade=[0,0]\ncolor='#ff0000'\ncolor_end='#ff0000'\nsize=[0.1,0.1]\nvelocity=[0,0,0]\nextent=[4,4,4]\nshape='{shape}'"), &format!("{FLAT};camera.position=[0,9,0]")))
    };
    for (shape, middle, corner) in
        [("box", RED, RED), ("sphere", RED, WHITE), ("disc", RED, WHITE), ("ring", WHITE, WHITE)]
    {
        let picture = cloud(shape);
        near(picture.extent().x, 131.0, 3.0);
        assert_eq!((picture.centre(), picture.at(70.0, 70.0)), (middle, corner), "{shape}");
    }
}

#[test]
fn puffs_stay_where_a_moving_emitter_dropped_them() {
    let toml = "[[object]]\nname='rocket'\npath=[3,0,3]\nperiod=8\n[[emitter]]\nparent='rocket'\ntexture=''\nrate=1\nlifetime=4\nfade=[0,0]\ncolor='#ff0000'\ncolor_end='#ff0000'\nvelocity=[0,0,0]";
    for time in [3.2, 3.9] {
        let picture = draw_at(Lab::new().scene(toml, &format!("{FLAT};camera.position=[0,9,0]")), time);
        let at_eighth = |eighth: f32| Vec2::from_angle(eighth * std::f32::consts::FRAC_PI_4) * 96.0 + 128.0;
        assert_eq!(
            [0.0, 0.5, 1.0, 2.0, 3.0, 4.0].map(|it| picture.at(at_eighth(it).y, at_eighth(it).x) == RED),
            [true, false, true, true, true, false]
        );
    }
}

#[test]
fn a_frame_depends_only_on_seed_and_time() {
    let mut scene = shadelab::Scene::open("missile").unwrap();
    let mut at = |time: f64| {
        scene.set_time(time);
        draw_sized(&mut scene, 200, 150)
    };
    let first = at(2.5);
    assert!(at(1.0).difference(&first) > 0.02 && at(2.5) == first);
}

#[test]
fn flipbooks_step_and_cross_fade_and_textures_scroll() {
    let lab = Lab::new();
    for alpha in ["opaque", "blend"] {
        let card = |billboard: &str| {
            lab.object(
                &format!("mesh='quad';shading='unlit';texture='corners.png';alpha='{alpha}';billboard={{{billboard}}}"),
                "",
            )
        };
        let frame = |time: f64| draw_at(card("columns=2,rows=2,frame_rate=1"), time);
        assert_eq!([0.0, 1.0, 2.0, 3.0, 4.0].map(|time| frame(time).centre()), [RED, GREEN, BLUE, YELLOW, RED]);
        near(frame(1.25).linear(128.0, 128.0).truncate().distance(Vec3::new(0.0, 0.75, 0.25)), 0.0, 0.01);
        assert_eq!(draw_at(card("scroll=[0.25,0]"), 2.0).at(113.0, 113.0), GREEN);
    }
}

#[test]
fn soft_edges_and_the_near_fade_are_linear_in_both_projections() {
    let toml = "[[object]]\nmesh='quad'\nshading='unlit'\nscale=[9,9,9]\n[[object]]\nmesh='quad'\nshading='unlit'\ncolor='#000000'\nalpha='blend'\nposition=[0,0,0.25]\nbillboard=true";
    for settings in ["camera.projection=perspective", "camera.projection=orthographic", "render.msaa=1"] {
        near(
            1.0 - draw(Lab::new().scene(toml, &format!("billboard.soft=1;{settings}"))).linear(128.0, 128.0).x,
            0.25,
            0.015,
        );
        near(
            1.0 - draw(Lab::new().scene(toml, &format!("billboard.near_fade=9.5;{settings}"))).linear(128.0, 128.0).x,
            0.5,
            0.015,
        );
    }
}

#[test]
fn emitters_and_objects_share_one_order() {
    let quad = |z: f32| {
        format!(
            "[[object]]\nmesh='quad'\nshading='unlit'\ncolor='#0000ff'\nalpha='blend'\nbillboard=true\nposition=[0,0,{z}]"
        )
    };
    assert_eq!([-0.1, 0.1].map(|z| particle(&format!("velocity=[0,0,0];{}", quad(z)), 1.0).centre()), [RED, BLUE]);
}

#[test]
fn a_beam_spans_its_ends_and_leaves_a_disc_end_on() {
    let beam = |settings: &str| {
        draw(Lab::new().scene(
            "[[beam]]\nfrom=[0,0,-2]\nto=[0,0,-10]\nwidth=0.2",
            &format!("render.background=#000000;camera.position=[0,0,0];camera.target=[0,0,-1];{settings}"),
        ))
    };
    let lit = beam("").places(|pixel| pixel[0] > 100);
    assert!(lit.len() > 300 && lit.iter().all(|place| place.distance(Vec2::splat(128.0)) < 25.0));
    assert_eq!(beam("beam.0.caps=false").count(BLACK), 65536.0);
    let side = beam("camera.position=[20,0,-6];camera.target=[0,0,-6];camera.projection=orthographic;camera.height=10");
    assert_eq!([15.0, 30.0, 128.0, 226.0, 241.0].map(|x| side.at(x, 128.0)[0] > 200), [false, true, true, true, false]);
}

#[test]
fn ground_billboards_never_fight_the_floor() {
    for (alpha, camera) in
        ["opaque", "blend"].into_iter().flat_map(|alpha| ["[0,0.3,6]", "[40,9,70]", "[1,5,0]"].map(|eye| (alpha, eye)))
    {
        let circle = format!(
            "[[object]]\nmesh='quad'\nshading='unlit'\ncolor='#ff0000'\nalpha='{alpha}'\nscale=[8,8,8]\nbillboard={{mode='ground',spin=20}}\n"
        );
        let floor = "[[object]]\nmesh='plane'\nshading='unlit'\nscale=[300,1,300]\nrotation=[0,33,0]";
        for projection in ["perspective", "orthographic"] {
            let view = |toml: &str| {
                draw(Lab::new().scene(
                    toml,
                    &format!("camera.position={camera};camera.projection={projection};camera.height=14;camera.fov=90"),
                ))
            };
            view(&circle).assert_same(&view(&(circle.clone() + floor)));
        }
    }
}

#[test]
fn the_flare_fades_smoothly_behind_geometry_and_off_the_picture() {
    let glow = |wall: f32, settings: &str| {
        let toml = format!(
            "[[object]]\nmesh='quad'\nshading='unlit'\ncolor='#000000'\nscale=[4,4,4]\nposition=[{},0,0]",
            wall + 2.0
        );
        let picture = draw(Lab::new().scene(
            &toml,
            &format!(
                "render.background=#000000;flare.intensity=0.3;flare.radius=5;light.direction=[0,0,-1];{settings}"
            ),
        ));
        picture.places(|_| true).iter().map(|it| picture.linear(it.x, it.y).x).sum::<f32>()
    };
    let shares = [0.12, 0.0, -0.12, -0.3].map(|wall| glow(wall, "") / glow(0.3, ""));
    [0.85, 0.5, 0.15, 0.0].into_iter().zip(shares).for_each(|(expected, found)| near(found, expected, 0.08));
    let leaving = [0.33, 0.414, 0.5].map(|x| glow(9.0, &format!("light.direction=[{x},0,-1]")));
    assert!(leaving[0] > leaving[1] && leaving[1] > 0.0 && leaving[2] == 0.0, "{leaving:?}");
    assert_eq!(glow(9.0, "light.direction=[0,0,1]"), 0.0);
}

#[test]
fn an_impostor_overlaps_its_mesh_from_fifty_directions() {
    let (lab, mut random, mut least) = (Lab::new(), fastrand::Rng::with_seed(5), 1.0_f32);
    for (mesh, centre, distance) in [("oak", 3.6, 30.0), ("robot", 0.7, 5.0)] {
        let mut scene = lab.object(
            &format!("mesh='{mesh}';clip='none';rotation=[0,40,0];impostor=true;shading='unlit'"),
            &format!("render.background=transparent;camera.fov=20;camera.target=[0,{centre},0]"),
        );
        for _ in 0..50 {
            let (height, around) = (random.f32() * 2.0 - 1.0, Vec2::from_angle(random.f32() * std::f32::consts::TAU));
            let level = around * (1.0 - height * height).sqrt();
            let [real, baked] = ["mesh", "octahedral"].map(|mode| {
                set(
                    &mut scene,
                    &format!(
                        "impostor.mode={mode};camera.position={}",
                        Vec3::new(level.x, height, level.y) * distance + Vec3::Y * centre
                    ),
                );
                draw_sized(&mut scene, 160, 160)
            });
            let pairs = || real.0.pixels().zip(baked.0.pixels()).map(|(a, b)| (a[3] > 127, b[3] > 127));
            least = least.min(
                pairs().filter(|(a, b)| *a && *b).count() as f32 / pairs().filter(|(a, b)| *a || *b).count() as f32,
            );
        }
        println!("least overlap so far, after the {mesh}: {least:.3}");
    }
    assert!(least >= 0.9, "{least}");
}

#[test]
fn an_impostor_is_relit_casts_a_shadow_and_hands_over_to_its_mesh() {
    let toml = "[[object]]\nmesh='sphere'\ncolor='#ff0000'\nshading='pbr'\nimpostor=true\nrotation=[0,70,0]\n[[object]]\nmesh='plane'\nscale=[9,1,9]\nposition=[0,-1,0]";
    let view = |settings: &str| draw(Lab::new().scene(toml, &format!("camera.position=[0,3,4];{settings}")));
    for light in ["light.direction=[1,1,0]", "light.direction=[-1,1,0.5]"] {
        let (real, baked) = (view(&format!("{light};impostor.mode=mesh")), view(light));
        [113.0, 143.0].into_iter().for_each(|x| near(baked.at(x, 122.0)[0].into(), real.at(x, 122.0)[0].into(), 12.0));
        let shadow = |picture: &Picture| {
            picture.places(|pixel| (100..220).contains(&pixel[1]) && pixel[2] > pixel[0]).len() as f32
        };
        near(shadow(&baked) / shadow(&real), 1.0, 0.12);
    }
    view("impostor.distance=10").assert_same(&view("impostor.mode=mesh"));
    view("impostor.distance=3").assert_same(&view(""));
    let red = |picture: Picture| picture.places(|pixel| pixel[0] > pixel[1].saturating_add(40)).len() as f32;
    near(red(view("impostor.distance=5.5")) / red(view("impostor.mode=mesh")), 1.0, 0.05);
    assert!(red(view("impostor.mode=flat")) < 0.9 * red(view("")), "a flat one is foreshortened from above");
}

#[test]
fn a_million_copies_fill_their_box_on_both_paths() {
    for alpha in ["opaque", "blend"] {
        let copies = format!(
            "mesh='quad';shading='unlit';color='#ff0000';alpha='{alpha}';billboard=true;scale=[0.02,0.02,0.02];scatter={{count=1000000,size=[6,4,2]}}"
        );
        let picture = draw(Lab::new().object(&copies, &format!("{FLAT};render.msaa=1")));
        near(picture.extent().distance(Vec2::new(192.0, 128.0)), 0.0, 2.0);
        near(picture.count(RED) / (192.0 * 128.0), 1.0, 0.02);
    }
}

#[test]
fn tiny_sprites_cover_the_same_pixels_as_quads_do() {
    let specks = |alpha: &str| {
        let keys = format!(
            "mesh='quad';shading='unlit';color='#ff0000';alpha='{alpha}';billboard={{spin=20}};scale=[0.1,0.06,1];scatter={{count=300,size=[4,4,2]}}"
        );
        draw(Lab::new().object(&keys, "render.msaa=1"))
    };
    specks("blend").assert_same(&specks("opaque"));
}

#[test]
fn culling_drops_nothing_that_is_in_view() {
    for alpha in ["opaque", "add"] {
        let copies = format!(
            "mesh='quad';shading='unlit';color='#ff0000';alpha='{alpha}';billboard=true;scatter={{count=3000,size=[90,4,90]}}"
        );
        let mut scene = Lab::new().object(&copies, "render.background=#000000;camera.position=[3,6,9]");
        let wide = draw_sized(&mut scene, 768, 128);
        draw_sized(&mut scene, 128, 128)
            .assert_same(&Picture(image::imageops::crop_imm(&wide.0, 320, 0, 128, 128).to_image()));
    }
}
