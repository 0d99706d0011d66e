use glam::{Vec2, Vec3};

use crate::support::*;

const CARD: &str = "mesh='quad';shading='unlit';texture='corners.png';billboard=true";

fn card(settings: &str) -> Picture {
    draw(Lab::new().object(CARD, settings))
}

#[test]
fn an_upright_cube_shows_the_same_top_from_just_around_overhead() {
    let lab = Lab::new();
    for mode in ["viewpoint", "view-plane", "axis"] {
        let from =
            |x: &str| format!("object.0.mesh=cube;billboard.mode={mode};billboard.tilt=0;camera.position=[{x},10,0]");
        let [exact, left, right] = ["0", "-1e-6", "1e-6"].map(|x| draw(lab.object(CARD, &from(x))));
        assert!(exact.reads_upright(), "{mode}");
        exact.assert_same(&left);
        exact.assert_same(&right);
    }
}

#[test]
fn viewpoint_holds_still_while_the_camera_rolls_and_yaws() {
    for x in [-1.82, 1.82] {
        let camera = format!("camera.target=[{x},0,0];camera.roll=30;camera.fov=70");
        let fixed = card(&format!("{camera};billboard.mode=off"));
        fixed.assert_same(&card(&format!("{camera};billboard.mode=viewpoint")));
        assert!(fixed.difference(&card(&camera)) > 0.005, "view-plane turns with the camera");
    }
}

#[test]
fn uneven_scale_keeps_its_size_and_faces_the_eye() {
    let size = card("billboard.mode=viewpoint;object.0.scale=[2,1,1];camera.position=[5,0,5]").extent();
    near(size.x, 2.0 * METRE / 2_f32.sqrt(), 1.5);
    near(size.y, METRE / 2_f32.sqrt(), 1.5);
}

#[test]
fn a_negative_scale_mirrors_on_every_path() {
    for keys in ["object.0.alpha=opaque", "object.0.alpha=blend", "object.0.mesh=cube"] {
        let picture = card(&format!("{keys};object.0.scale=[-1,1,1]"));
        assert!(
            picture.centroid(RED).x > picture.centroid(GREEN).x + 20.0
                && picture.centroid(RED).y < picture.centroid(BLUE).y,
            "{keys}"
        );
    }
}

#[test]
fn rotations_of_the_object_and_its_parent_change_nothing_but_scales_multiply() {
    let lab = Lab::new();
    let family = format!(
        "[[object]]\nname='base'\nrotation=[20,45,70]\nscale=[2,-1,1]\n[[object]]\nparent='base'\nrotation=[-50,10,30]\n{}",
        CARD.replace(';', "\n")
    );
    for mode in ["view-plane", "viewpoint", "axis", "ground"] {
        let settings = format!("billboard.mode={mode};camera.position=[2,3,4]");
        draw(lab.scene(&family, &settings)).assert_same(&card(&format!("{settings};object.0.scale=[2,-1,1]")));
    }
}

#[test]
fn orthographic_viewpoint_billboards_stay_parallel() {
    for x in [0, 5] {
        let picture = card(&format!(
            "billboard.mode=viewpoint;camera.projection=orthographic;camera.height=16;camera.position=[0,0,10];render.view=normals;object.0.position=[{x},0,0]"
        ));
        near(picture.normal(128.0 + 16.0 * x as f32, 128.0).angle_between(Vec3::Z).to_degrees(), 0.0, 1.0);
    }
}

#[test]
fn light_follows_the_turned_normal() {
    let lit = |shading: &str, light: &str| {
        draw(Lab::new().object(
            "mesh='quad';billboard=true;color='#808080'",
            &format!("object.0.shading={shading};camera.position=[5,0,0];light.direction={light}"),
        ))
        .centre()[0]
    };
    assert_eq!(lit("toon", "[1,0,0]"), 128);
    assert!(lit("toon", "[0,0,1]") < 100 && lit("pbr", "[1,0,0]") > lit("pbr", "[0,0,1]") + 30);
}

#[test]
fn axis_and_ground_keep_their_fixed_vectors() {
    let normal =
        |settings: &str| card(&format!("render.view=normals;camera.position=[3,4,3];{settings}")).normal(128.0, 128.0);
    near(normal("billboard.mode=axis").distance(Vec3::new(1.0, 0.0, 1.0).normalize()), 0.0, 0.02);
    near(normal("billboard.mode=axis;billboard.axis=[2,0,0]").distance(Vec3::new(0.0, 0.8, 0.6)), 0.0, 0.02);
    near(
        normal("billboard.mode=viewpoint;billboard.tilt=0.5").distance(Vec3::new(3.0, 2.0, 3.0).normalize()),
        0.0,
        0.02,
    );
    near(normal("billboard.mode=ground").distance(Vec3::Y), 0.0, 0.02);
    assert!(card("billboard.mode=ground;camera.position=[0,5,0]").reads_upright());
}

#[test]
fn pivot_spin_screen_size_tint_and_tiling_do_what_they_say() {
    for alpha in ["opaque", "blend"] {
        let card = |settings: &str| card(&format!("object.0.alpha={alpha};{settings}"));
        near(card("billboard.pivot=[0,-0.5]").centroid(BLUE).y, 128.0 - METRE / 4.0, 1.0);
        near(
            card("billboard.spin=90").centroid(RED).distance(Vec2::new(128.0 - METRE / 4.0, 128.0 + METRE / 4.0)),
            0.0,
            1.0,
        );
        for camera in ["camera.position=[0,0,50]", "camera.fov=110", "camera.projection=orthographic"] {
            near(card(&format!("billboard.screen_size=40;{camera}")).extent().x, 40.0, 1.0);
        }
        assert_eq!(card("billboard.tint=#804020").at(113.0, 113.0), [128, 0, 0, 255]);
        assert_eq!(card("billboard.offset=[0.5,0]").at(113.0, 113.0), GREEN);
        assert_eq!(card("billboard.tiling=[2,2]").at(120.0, 120.0), YELLOW);
    }
}

#[test]
fn each_tutorial_version_shows_its_published_fault() {
    let facing = |settings: &str, eye: Vec3| {
        card(&format!("render.view=normals;billboard.mode=viewpoint;camera.position={eye};{settings}"))
            .normal(128.0, 128.0)
            .angle_between(eye)
            .to_degrees()
    };
    near(facing("billboard.version=rotation-inherited;object.0.rotation=[0,45,0]", Vec3::Z * 5.0), 45.0, 1.0);
    near(facing("billboard.version=object-space;object.0.scale=[2,1,1]", Vec3::new(5.0, 0.0, 5.0)), 31.0, 1.0);
    let height = |version: &str| {
        card(&format!("billboard.mode=viewpoint;billboard.tilt=0;billboard.version={version};camera.projection=orthographic;camera.height=1;camera.position=[0,8.66,5]")).extent().y
    };
    near(height("yaw-on-position") / height("correct"), 0.5, 0.02);
    let sheared = card("billboard.version=yaw-on-view;camera.roll=30");
    let corner =
        (sheared.centroid(YELLOW) - sheared.centroid(BLUE)).angle_to(sheared.centroid(RED) - sheared.centroid(BLUE));
    near(corner.abs().to_degrees(), 60.0, 1.5);
}

#[test]
fn clear_black_texels_leave_no_fringe() {
    let lab = Lab::new();
    lab.image("stripes.png", 64, 64, |x, _| if x % 8 < 4 { WHITE } else { [0; 4] });
    for (alpha, distance) in [("blend", 30), ("cutout", 30), ("blend", 2), ("cutout", 2)] {
        let toml = format!("{CARD};alpha='{alpha}'").replace("corners", "stripes");
        let on = |background: &str| {
            draw(lab.object(&toml, &format!("camera.position=[0,0,{distance}];render.background={background}")))
        };
        assert!(on("#ffffff").0.iter().all(|channel| *channel >= 253), "{alpha} at {distance} m");
        assert!(on("#000000").count(BLACK) < 65536.0, "it is drawn at all");
    }
}

#[test]
fn a_cut_out_keeps_its_coverage_at_mip_3() {
    let (lab, random) = (Lab::new(), std::cell::RefCell::new(fastrand::Rng::with_seed(1)));
    lab.image("leaves.png", 1024, 1024, |_, _| if random.borrow_mut().f32() < 0.3 { BLACK } else { [0; 4] });
    for msaa in [1, 4] {
        let picture = draw(lab.object(
            "mesh='quad';shading='unlit';texture='leaves.png';alpha='cutout'",
            &format!("camera.projection=orthographic;camera.height=2;render.msaa={msaa}"),
        ));
        let covered: f32 = picture.places(|_| true).iter().map(|place| 1.0 - picture.linear(place.x, place.y).x).sum();
        near(covered / (128.0 * 128.0), 0.3, 0.05);
    }
}

fn pair(mode: &str, first: &str, second: &str, settings: &str) -> Picture {
    let quad = |place: &str, color: &str| {
        format!(
            "[[object]]\nmesh='quad'\nshading='unlit'\nalpha='blend'\nbillboard=true\nscale=[4,4,4]\nposition={place}\ncolor='{color}'\n"
        )
    };
    draw(Lab::new().scene(
        &(quad(first, "#ff0000") + &quad(second, "#0000ff")),
        &format!("billboard.mode={mode};camera.position=[0,0,0];camera.target=[0,0,-1];{settings}"),
    ))
}

#[test]
fn view_plane_quads_sort_by_depth_unless_the_scene_says_otherwise() {
    assert_eq!(pair("view-plane", "[1,0,-5]", "[0,0,-5.05]", "").centre(), RED);
    assert_eq!(pair("view-plane", "[1,0,-5]", "[0,0,-5.05]", "render.sort=distance").centre(), BLUE);
}

#[test]
fn viewpoint_quads_keep_their_order_while_the_camera_yaws() {
    for x in [-0.25, -0.1, 0.0, 0.1, 0.25] {
        assert_eq!(
            pair("viewpoint", "[0.5,0,-5]", "[-0.5,0,-5.05]", &format!("camera.target=[{x},0,-1]")).centre(),
            RED
        );
    }
}

#[test]
fn equal_keys_keep_the_order_of_the_file() {
    for x in [-2.0, 0.0, 0.3, 2.0] {
        assert_eq!(
            pair("view-plane", "[0,0,-5]", "[0,0,-5]", &format!("camera.position=[{x},1,0];camera.target=[0,0,-5]"))
                .centre(),
            BLUE
        );
    }
}

#[test]
fn a_billboards_shadow_is_full_width_from_any_camera() {
    let toml = "[[object]]\nmesh='plane'\nscale=[20,1,20]\n[[object]]\nmesh='quad'\nposition=[0,1,0]\nscale=[1,2,1]\ncolor='#ff0000'\nbillboard={mode='axis'}";
    for eye in [Vec3::new(0.0, 6.0, 6.0), Vec3::new(-6.0, 6.0, 0.1), Vec3::new(-3.0, 6.0, -5.0)] {
        let picture = draw(Lab::new().scene(
            toml,
            &format!("light.direction=[1,0.7,0];camera.projection=orthographic;camera.height=8;camera.position={eye}"),
        ));
        let right = Vec3::Y.cross(eye).normalize();
        let is_shaded = |z: f32| {
            let point = Vec3::new(-2.0, 0.0, z);
            picture.at(128.0 + 32.0 * point.dot(right), 128.0 - 32.0 * point.dot(eye.normalize().cross(right)))[1] < 220
        };
        assert_eq!([-0.62, -0.4, 0.0, 0.4, 0.62].map(is_shaded), [false, true, true, true, false], "from {eye}");
    }
}

#[test]
fn every_unlit_colour_reaches_the_picture_as_typed() {
    let quad = |level: u32| {
        format!(
            "[[object]]\nmesh='quad'\nshading='unlit'\ncolor='#{level:02x}{:02x}80'\nposition=[{},{},0]\n",
            255 - level,
            (level % 16) as f32 - 7.5,
            7.5 - (level / 16) as f32
        )
    };
    let picture = draw(
        Lab::new().scene(&(0..256).map(quad).collect::<String>(), "camera.projection=orthographic;camera.height=16"),
    );
    for level in 0..=255_u8 {
        assert_eq!(
            picture.at(f32::from(level % 16) * 16.0 + 8.0, f32::from(level / 16) * 16.0 + 8.0),
            [level, 255 - level, 128, 255]
        );
    }
}
