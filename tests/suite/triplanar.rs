use glam::{Vec2, Vec3};

use crate::support::*;

/// Each face's outward direction, and the right and up of a camera that looks at it.
const FACES: [(Vec3, Vec3, Vec3); 6] = [
    (Vec3::X, Vec3::NEG_Z, Vec3::Y),
    (Vec3::NEG_X, Vec3::Z, Vec3::Y),
    (Vec3::Z, Vec3::X, Vec3::Y),
    (Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y),
    (Vec3::Y, Vec3::X, Vec3::NEG_Z),
    (Vec3::NEG_Y, Vec3::X, Vec3::Z),
];
const BLENDS: [&str; 6] = ["tutorial", "swizzle", "udn", "whiteout", "reoriented", "surface-gradient"];

fn encoded(normal: Vec3) -> [u8; 4] {
    (normal.normalize() * 127.5 + 128.0).extend(255.0).to_array().map(|it| it as u8)
}

/// A unit cube that holds exactly one tile on each face.
fn face(lab: &Lab, maps: &str, outward: Vec3, settings: &str) -> Picture {
    let camera = format!(
        "camera.projection=orthographic;camera.height=2;camera.target=[0.5,0.5,0.5];camera.position={}",
        outward * 5.0 + 0.5
    );
    draw(lab.object(
        &format!("mesh='cube';position=[0.5,0.5,0.5];shading='unlit';triplanar={{{maps}}}"),
        &format!("{camera};{settings}"),
    ))
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

#[test]
fn no_face_is_mirrored_and_the_tutorial_layouts_mirror_three() {
    let lab = Lab::new();
    let faces = |layout: &str| {
        FACES.map(|(outward, ..)| face(&lab, "albedo='corners.png'", outward, &format!("triplanar.layout={layout}")))
    };
    let is_mirrored =
        |it: &&Picture| (it.centroid(GREEN) - it.centroid(RED)).perp_dot(it.centroid(BLUE) - it.centroid(RED)) < 0.0;
    assert!(faces("unmirrored").iter().all(Picture::reads_upright));
    assert_eq!(faces("tutorial-zy").iter().filter(is_mirrored).count(), 3);
    let turned = faces("tutorial-yz");
    assert_eq!(turned.iter().filter(is_mirrored).count(), 3);
    assert!((turned[0].centroid(GREEN) - turned[0].centroid(RED)).normalize().y.abs() > 0.95);
}

#[test]
fn a_tilted_map_leans_toward_growing_u_on_all_six_faces() {
    let lab = Lab::new();
    lab.image("tilt.png", 4, 4, |_, _| encoded(Vec3::new(0.5, 0.0, 0.866)));
    for (blend, (outward, right, _)) in ["swizzle", "whiteout", "reoriented", "surface-gradient"]
        .into_iter()
        .flat_map(|blend| FACES.map(|face| (blend, face)))
    {
        let normal =
            face(&lab, "normal='tilt.png'", outward, &format!("render.view=normals;triplanar.normal_blend={blend}"))
                .normal(128.0, 128.0);
        near(degrees(normal, outward * 0.866 + right * 0.5), 0.0, 1.0);
    }
}

#[test]
fn green_is_up_unless_switched_and_the_normal_turns_with_the_map() {
    let lab = Lab::new();
    lab.image("up.png", 4, 4, |_, _| encoded(Vec3::new(0.0, 0.5, 0.866)));
    let normal = |settings: &str| {
        draw(lab.object("mesh='quad';triplanar={normal='up.png'}", &format!("render.view=normals;{settings}")))
            .normal(128.0, 128.0)
    };
    for settings in [
        "",
        "triplanar.projection=uv",
        "triplanar.normal_blend=tutorial",
        "triplanar.projection=biplanar",
        "triplanar.space=object",
        "triplanar.hex=true;triplanar.hex_rotation=0",
    ] {
        near(degrees(normal(settings), Vec3::new(0.0, 0.5, 0.866)), 0.0, 1.0);
    }
    near(degrees(normal("triplanar.green_down=true"), Vec3::new(0.0, -0.5, 0.866)), 0.0, 1.0);
    near(degrees(normal("triplanar.normal_strength=0"), Vec3::Z), 0.0, 1.0);
    near(degrees(normal("triplanar.rotation=[0,0,90]"), Vec3::new(-0.5, 0.0, 0.866)), 0.0, 1.0);
    near(degrees(normal("triplanar.space=object;object.0.rotation=[0,0,90]"), Vec3::new(-0.5, 0.0, 0.866)), 0.0, 1.0);
}

fn weights(lab: &Lab, maps: &str, normal: Vec3, settings: &str) -> Vec3 {
    let turn = Vec3::new(-normal.normalize().y.asin(), normal.x.atan2(normal.z), 0.0) * 180.0 / std::f32::consts::PI;
    let picture = draw(lab.object(
        &format!("mesh='quad';rotation={turn};position=[0.25,0.25,0.25];triplanar={{{maps}}}"),
        &format!(
            "render.view=weights;camera.target=[0.25,0.25,0.25];camera.position={};{settings}",
            normal * 5.0 + 0.25
        ),
    ));
    Vec3::from_slice(&picture.centre().map(|it| f32::from(it) / 255.0))
}

#[test]
fn weights_follow_each_blend_and_sum_to_one() {
    let (lab, slanted) = (Lab::new(), Vec3::new(0.36, 0.48, 0.8));
    let share = |it: Vec3| it / it.element_sum();
    for (normal, settings, expected) in [
        (Vec3::ONE, "triplanar.sharpness=200", Vec3::splat(1.0 / 3.0)),
        (slanted, "triplanar.sharpness=1", share(slanted)),
        (slanted, "triplanar.sharpness=2;triplanar.offset=0.4", share(Vec3::new(0.0, 0.08, 0.4).powf(2.0))),
        (slanted, "triplanar.blend=average", Vec3::splat(1.0 / 3.0)),
        (slanted, "triplanar.projection=x", Vec3::X),
        (slanted, "triplanar.projection=biplanar;triplanar.sharpness=1", share(slanted - 0.36)),
    ] {
        near(weights(&lab, "", normal, settings).distance(expected), 0.0, 0.01);
    }
    for tie in [Vec3::ONE, Vec3::new(1.0, 1.0, 0.0), Vec3::Z] {
        let found = weights(&lab, "", tie, "triplanar.projection=biplanar");
        assert!((found.element_sum() - 1.0).abs() < 0.01 && found.min_element() == 0.0, "{found} at {tie}");
    }
}

#[test]
fn the_higher_sample_wins_and_black_heights_are_safe() {
    let lab = Lab::new();
    lab.image("black.png", 4, 4, |_, _| BLACK);
    lab.image("left.png", 64, 64, |x, _| if x < 32 { WHITE } else { BLACK });
    near(
        weights(&lab, "height='black.png'", Vec3::ONE, "triplanar.blend=height").distance(Vec3::splat(1.0 / 3.0)),
        0.0,
        0.01,
    );
    // The X plane samples u = -0.25 here, which is black, and the Z plane u = 0.25, which is white.
    near(weights(&lab, "height='left.png'", Vec3::new(1.2, 0.0, 1.0), "triplanar.blend=height").z, 1.0, 0.01);
}

#[test]
fn fifteen_kilometres_away_the_picture_is_the_same() {
    let lab = Lab::new();
    let at = |offset: f64| {
        let place = format!(
            "object.0.position=[{offset},0,{offset}];camera.target=[{offset},0,{offset}];camera.position=[{},0.4,{}]",
            offset + 0.5,
            offset + 0.7
        );
        draw(lab.object(
            "mesh='sphere';shading='pbr';outline=true;triplanar={albedo='bricks-albedo',normal='bricks-normal'}",
            &place,
        ))
    };
    at(0.0).assert_same(&at(15001.0));
}

#[test]
fn a_wide_map_has_square_texels_and_each_axis_shifts() {
    let lab = Lab::new();
    lab.image(
        "wide.png",
        1024,
        512,
        |x, y| if (128..384).contains(&x) && (128..384).contains(&y) { RED } else { WHITE },
    );
    let picture = face(
        &lab,
        "albedo='wide.png'",
        Vec3::Z,
        "camera.height=0.5;camera.target=[0.25,0.25,0];camera.position=[0.25,0.25,5]",
    );
    near(picture.extent().distance(Vec2::splat(128.0)), 0.0, 2.0);
    let shifted =
        |outward: Vec3| face(&lab, "albedo='corners.png'", outward, "triplanar.shift_x=[0.5,0]").at(100.0, 100.0);
    assert_eq!([Vec3::X, Vec3::Z].map(shifted), [GREEN, RED]);
}

#[test]
fn object_space_moves_with_the_object_and_world_space_does_not() {
    let lab = Lab::new();
    let at = |space: &str, x: f32| {
        draw(lab.object(
            "mesh='sphere';shading='unlit';triplanar={albedo='corners.png'}",
            &format!(
                "triplanar.space={space};object.0.position=[{x},0,0];camera.target=[{x},0,0];camera.position=[{x},1,2]"
            ),
        ))
    };
    at("object", 0.0).assert_same(&at("object", 0.3));
    assert!(at("world", 0.0).difference(&at("world", 0.3)) > 0.05);
}

#[test]
fn mipmaps_show_no_seam_where_signs_or_planes_change() {
    let lab = Lab::new();
    // The sphere samples only the red quarter, so blue shows wherever a wrong gradient picks a coarse level.
    lab.image("quarter.png", 256, 256, |x, y| if x < 128 && y < 128 { RED } else { BLUE });
    for settings in ["triplanar.blend=average", "triplanar.projection=biplanar", "triplanar.projection=x"] {
        let camera = "camera.projection=orthographic;camera.height=1;camera.position=[0.3,0.2,5]";
        let shifts = "triplanar.scale=0.2;triplanar.shift_x=[0.25,0.25];triplanar.shift_y=[0.25,0.25];triplanar.shift_z=[0.25,0.25]";
        let picture = draw(lab.object("mesh='sphere';shading='unlit';triplanar={albedo='quarter.png'}", &format!("{camera};{shifts};{settings};object.0.position=[0.013,0.007,0];render.msaa=1;object.0.scale=[1.6,1.6,1.6]")));
        assert!(picture.0.pixels().all(|pixel| pixel[2] < 8), "{settings}");
    }
}

#[test]
fn hex_tiling_breaks_repetition_and_turns_normals_with_their_texels() {
    let lab = Lab::new();
    let wall = |maps: &str, settings: &str| {
        draw(lab.object(
            &format!("mesh='quad';scale=[99,99,99];shading='unlit';triplanar={{{maps}}}"),
            &format!("camera.projection=orthographic;{settings}"),
        ))
    };
    let repetition = |hex: bool| {
        wall("albedo='corners.png'", &format!("triplanar.hex={hex}")).difference(&wall(
            "albedo='corners.png'",
            &format!("triplanar.hex={hex};camera.position=[1,0,5];camera.target=[1,0,0]"),
        ))
    };
    assert!(repetition(false) < 0.001 && repetition(true) > 0.5);

    let phase = |x: u32| (x as f32 + 0.5) / 128.0 * std::f32::consts::TAU * 4.0;
    lab.image("ridges.png", 128, 128, |x, _| [(128.0 + 100.0 * phase(x).sin()) as u8, 200, 0, 255]);
    lab.image("slopes.png", 128, 128, |x, _| encoded(Vec3::new(-0.5 * phase(x).cos(), 0.0, 1.0)));
    let [heights, normals] = ["albedo", "normals"].map(|view| {
        wall("albedo='ridges.png',normal='slopes.png',hex=true", &format!("camera.height=2;render.view={view}"))
    });
    let height = |x: f32, y: f32| f32::from(heights.at(x, y)[0]);
    let inner = heights.places(|_| true).into_iter().filter(|it| it.min_element() > 2.0 && it.max_element() < 254.0);
    let agreement: Vec<f32> = inner
        .filter_map(|Vec2 { x, y }| {
            let downhill = Vec2::new(height(x - 1.0, y) - height(x + 1.0, y), height(x, y + 1.0) - height(x, y - 1.0));
            (downhill.length() > 20.0)
                .then(|| downhill.normalize().dot(normals.normal(x, y).truncate().normalize_or_zero()))
        })
        .collect();
    assert!(agreement.iter().sum::<f32>() / agreement.len() as f32 > 0.9);
}

#[test]
fn tint_occlusion_roughness_and_metallic_reach_the_light() {
    let lab = Lab::new();
    lab.image("black.png", 1, 1, |_, _| BLACK);
    lab.image("white.png", 1, 1, |_, _| WHITE);
    lab.image("magenta.png", 1, 1, |_, _| [255, 0, 255, 255]);
    let ball = |maps: &str| {
        draw(lab.object(&format!("mesh='sphere';scale=[3,3,3];shading='pbr';triplanar={{tint='#a06030',{maps}}}"), ""))
    };
    let plain = ball("scale=1");
    assert!(
        plain.centre()[0] > plain.centre()[2] + 50
            && ball("occlusion='magenta.png'").centre()[0] < plain.centre()[0] - 30
    );
    ball("occlusion='black.png',occlusion_strength=0").assert_same(&plain);
    ball("roughness_map='black.png'").assert_same(&ball("smoothness=1"));
    ball("metallic_map='white.png'").assert_same(&ball("metallic=1"));
    assert!(ball("smoothness=0.8").difference(&plain) > 0.01 && ball("metallic=1").difference(&plain) > 0.1);
}

#[test]
fn a_slanted_floor_stays_sharper_with_anisotropy_and_does_not_shimmer() {
    let lab = Lab::new();
    lab.image("stripes.png", 64, 64, |x, _| if x < 32 { WHITE } else { BLACK });
    let contrast = |anisotropy: u32, row: f32| {
        let picture = draw(lab.object(
            "mesh='plane';scale=[900,1,900];shading='unlit';triplanar={albedo='stripes.png'}",
            &format!("camera.position=[0,1,0];camera.target=[0,1,-1];render.anisotropy={anisotropy}"),
        ));
        let levels = (100..156).map(|x| picture.linear(x as f32, row).x);
        levels.clone().fold(0.0, f32::max) - levels.fold(1.0, f32::min)
    };
    assert!(contrast(8, 143.0) > 0.8 && contrast(1, 143.0) < 0.3 && contrast(8, 130.0) < 0.1);
}

/// Prints the table in docs/triplanar.md, and holds the page to it.
#[test]
fn normal_blend_errors_on_a_bumpy_sphere() {
    const WAVES: f32 = 3.0 * std::f32::consts::TAU;
    // The slopes of sin(u) sin(v), which tilt by at most 30°.
    let slopes = |uv: Vec2| {
        0.577 * Vec2::new((uv.x * WAVES).cos() * (uv.y * WAVES).sin(), (uv.x * WAVES).sin() * (uv.y * WAVES).cos())
    };
    let lab = Lab::new();
    lab.image("bumps.png", 512, 512, |x, y| {
        encoded((-slopes(Vec2::new(x as f32 + 0.5, 511.5 - y as f32) / 512.0)).extend(1.0))
    });
    let exact = |normal: Vec3| {
        let weights = normal.abs().powf(4.0) / normal.abs().powf(4.0).element_sum();
        let facing = FACES.into_iter().filter(|(outward, ..)| outward.dot(normal) > 0.0);
        let gradient: Vec3 = facing
            .map(|(outward, right, up)| {
                let slope = slopes(Vec2::new(normal.dot(right), normal.dot(up)));
                (right * slope.x + up * slope.y) * weights.dot(outward.abs())
            })
            .sum();
        normal - gradient.reject_from(normal)
    };
    let page = std::fs::read_to_string(project("docs/triplanar.md")).unwrap();
    let rows = BLENDS.map(|blend| {
        let mut errors = Vec::new();
        for (outward, right, up) in FACES {
            let camera = format!("camera.projection=orthographic;camera.height=2;camera.position={};render.view=normals;triplanar.normal_blend={blend}", outward * 5.0);
            let picture = draw_sized(&mut lab.object("mesh='sphere';scale=[2,2,2];triplanar={normal='bumps.png'}", &camera), 512, 512);
            for place in picture.places(|_| true).into_iter().step_by(7) {
                let flat = place / 256.0 - 1.0;
                if flat.length() < 0.82 {
                    errors.push(degrees(picture.normal(place.x, place.y), exact(right * flat.x - up * flat.y + outward * (1.0 - flat.length_squared()).sqrt())));
                }
            }
        }
        let (mean, worst) = (errors.iter().sum::<f32>() / errors.len() as f32, errors.iter().copied().fold(0.0, f32::max));
        println!("| `{blend}` | {mean:.1}° | {worst:.0}° |");
        (blend, mean)
    });
    assert!(rows[5].1 < 0.6 && rows[..5].iter().all(|(_, mean)| *mean > rows[5].1));
    for (blend, mean) in rows {
        let row = page.lines().find_map(|line| line.strip_prefix(&format!("| `{blend}` | "))).unwrap();
        near(row.split('°').next().unwrap().parse().unwrap(), mean, 0.3);
    }
}
