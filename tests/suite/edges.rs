//! Lines that are found in the picture, and wobble.

use glam::Vec2;

use crate::gltf_writer::Gltf;
use crate::support::*;

const RED_THING: &str = "color='#ff0000';shading='unlit';outline=true";
const FLAT_VIEW: &str = "camera.projection=orthographic;camera.height=2.56";

fn edges(thickness: f32) -> String {
    format!("outline.mode=edges;outline.thickness={thickness}")
}

fn rays(count: u32) -> impl Iterator<Item = Vec2> {
    (0..count).map(move |ray| Vec2::from_angle(ray as f32 / count as f32 * std::f32::consts::TAU + 0.05))
}

/// Two red things, as `keys` of one table each.
fn pair(lab: &Lab, [first, second]: [&str; 2], settings: &str) -> Picture {
    let table =
        |keys: &str| format!("[[object]]\n{}\n", format!("color='#ff0000';shading='unlit';{keys}").replace(';', "\n"));
    draw(lab.scene(&(table(first) + &table(second)), settings))
}

#[test]
fn a_silhouette_has_its_width_at_any_fov_and_with_or_without_msaa() {
    let lab = Lab::new();
    for (fov, thickness, msaa) in
        [(10, 4.0, 4), (45, 1.0, 4), (45, 12.0, 4), (120, 4.0, 4), (45, 4.0, 1), (90, 40.0, 4)]
    {
        let view = format!("camera.fov={fov};camera.dolly_zoom=true;render.msaa={msaa};{}", edges(thickness));
        let picture = draw(lab.object(&format!("mesh='sphere';scale=[2,2,2];{RED_THING}"), &view));
        rays(24).for_each(|ray| {
            near(picture.ink_along(picture.middle(), ray), thickness, if msaa == 1 { 1.0 } else { 0.6 })
        });
    }
}

#[test]
fn a_crease_has_a_line_only_if_it_is_sharp_enough() {
    let lab = Lab::new();
    for (settings, expected) in [("", 6.0), ("outline.inner=2", 2.0), ("outline.inner_angle=100", 0.0)] {
        let cube = format!("mesh='cube';rotation=[0,45,0];{RED_THING}");
        let picture = draw(lab.object(&cube, &format!("{FLAT_VIEW};{};{settings}", edges(6.0))));
        // The ray crosses the nearest edge, and then the silhouette.
        near(picture.ink_along(Vec2::new(100.0, 128.0), Vec2::X), expected + 6.0, 0.7);
    }
}

#[test]
fn things_that_meet_have_a_line_between_them_in_their_own_colours() {
    let (lab, view) = (Lab::new(), format!("{FLAT_VIEW};{}", edges(6.0)));
    for wall_has_line in [true, false] {
        let wall = format!("mesh='quad';scale=[9,9,1];outline={wall_has_line}");
        let picture = pair(&lab, [&wall, "mesh='sphere';position=[0,0,-0.3];outline=true"], &view);
        rays(12).for_each(|ray| near(picture.ink_along(picture.middle(), ray), 6.0, 0.7));
    }
    let own = [
        "mesh='cube';position=[-0.6,0,0];outline={color='#00ff00',thickness=2}",
        "mesh='cube';position=[0.6,0,0];outline={color='#0000ff'}",
    ];
    let picture = pair(&lab, own, &view);
    for (x, width, color) in [(68.0, 2.0, GREEN), (188.0, 6.0, BLUE)] {
        near(picture.ink_along(Vec2::new(x, 128.0), Vec2::Y), width, 0.5);
        assert_eq!(picture.at(x, 178.5), color);
    }
}

#[test]
fn materials_are_parted_by_a_line_and_one_that_has_none_gets_none() {
    let (lab, (mut gltf, _)) = (Lab::new(), Gltf::block(glam::Vec3::ONE));
    let (mut primitive, mut material) = (gltf.primitive().clone(), gltf.material().clone());
    (primitive["material"], material["name"]) = (1.into(), "other".into());
    crate::gltf_writer::push(&mut gltf.json["materials"], material);
    crate::gltf_writer::push(&mut gltf.json["meshes"], serde_json::json!({ "primitives": [primitive] }));
    gltf.json["nodes"] =
        serde_json::json!([{ "mesh": 0, "translation": [-0.5, 0, 0] }, { "mesh": 1, "translation": [0.5, 0, 0] }]);
    gltf.json["scenes"][0]["nodes"] = serde_json::json!([0, 1]);
    lab.write("two.gltf", gltf.text());
    for (keys, expected) in [("", 3.0 + 6.0), ("no_outline=['other']", 0.0)] {
        let scene = lab.object(
            &format!("mesh='two.gltf';outline=true;{keys}"),
            &format!("{FLAT_VIEW};outline.inner=3;{}", edges(6.0)),
        );
        near(draw(scene).ink_along(Vec2::new(100.0, 128.0), Vec2::X), expected, 0.7);
    }
}

#[test]
fn ground_at_a_grazing_angle_has_no_line_but_sobel_inks_it() {
    let lab = Lab::new();
    for (height, fov) in [(0.02, 45), (1.6, 10), (0.5, 120)] {
        let view = format!(
            "camera.position=[0,{height},0];camera.target=[3,{height},-10];camera.roll=7;camera.fov={fov};{}",
            edges(3.0)
        );
        let ink = |version: &str| {
            let ground = format!("mesh='plane';scale=[4000,1,4000];{RED_THING}");
            draw(lab.object(&ground, &format!("{view};outline.version={version}"))).count(BLACK)
        };
        // The horizon's own line is all that there may be.
        assert!((256.0..256.0 * 3.5).contains(&ink("correct")), "{height} m: {}", ink("correct"));
        assert!(height < 1.0 || ink("sobel") > 256.0 * 30.0);
    }
}

#[test]
fn the_ground_does_not_cut_the_line_under_a_round_foot() {
    let things = ["mesh='plane';scale=[99,1,99];position=[0,-0.5,0]", "mesh='sphere';outline=true"];
    let view = format!("camera.position=[0,0.1,4];camera.roll=4;render.shadows=false;{}", edges(6.0));
    let picture = pair(&Lab::new(), things, &view);
    rays(60).for_each(|ray| near(picture.ink_along(picture.middle(), ray), 6.0, 0.8));
}

#[test]
fn a_line_follows_a_cut_out_fades_in_haze_and_hides_behind_what_is_nearer() {
    let lab = Lab::new();
    lab.image("disc.png", 256, 256, |x, y| {
        [255, 0, 0, (1800.0 - Vec2::new(x as f32 - 127.5, y as f32 - 127.5).length() * 20.0) as u8]
    });
    let disc = "mesh='quad';scale=[2,2,2];texture='disc.png';alpha='cutout';shading='unlit';outline=true";
    let picture = draw(lab.object(disc, &format!("{FLAT_VIEW};{}", edges(5.0))));
    rays(12).for_each(|ray| near(picture.ink_along(picture.middle(), ray), 5.0, 0.7));
    near(picture.extent().x, 2.0 * (65.3 + 5.0), 2.0);

    let ball = "mesh='sphere';outline=true";
    assert!(draw(lab.object(ball, &edges(5.0))).count(BLACK) > 500.0);
    assert_eq!(draw(lab.object(ball, &format!("{};light.haze=300", edges(5.0)))).count(BLACK), 0.0);
    assert_eq!(pair(&lab, [ball, "mesh='quad';position=[0,0,1];scale=[2,2,2]"], &edges(5.0)).count(BLACK), 0.0);
}

#[test]
fn a_ragged_cut_out_has_no_blots_on_it_and_no_specks_in_its_line() {
    let lab = Lab::new();
    let tree = format!("mesh='quad';scale=[2,2,2];texture='oak-card';alpha='cutout';{RED_THING}");
    let [bare, lined] = [0.0, 6.0].map(|width| draw(lab.object(&tree, &format!("{FLAT_VIEW};{}", edges(width)))));
    let is_leaf = |pixel: [u8; 4]| pixel[1] == 0;
    let leaves_around = |place: Vec2| {
        let square = (0..25).map(|it| place + Vec2::new((it % 5 - 2) as f32, (it / 5 - 2) as f32));
        square.filter(|it| is_leaf(bare.at(it.x, it.y))).count()
    };
    let within = Vec::from_iter(bare.places(is_leaf).into_iter().filter(|it| leaves_around(*it) == 25));
    assert!(within.len() > 5000);
    let blots = within.iter().filter(|it| lined.at(it.x, it.y) != bare.at(it.x, it.y)).count();
    let on_card = |place: &Vec2| (*place - bare.middle()).abs().max_element() < 110.0;
    let is_in_line = |place: &Vec2| (1..13).contains(&leaves_around(*place));
    let specks = lined.places(|it| it[1] > 100).into_iter().filter(on_card).filter(is_in_line).count();
    assert_eq!((blots, specks), (0, 0));
}

#[test]
fn a_line_moves_smoothly_and_keeps_its_weight_as_the_camera_turns() {
    let lab = Lab::new();
    let weights = (0..8).map(|step| {
        let view = format!("camera.target=[{},0,0];{}", step as f32 / 8.0 / METRE, edges(3.0));
        let picture = draw(lab.object(&format!("mesh='cube';scale=[2,2,2];rotation=[25,35,0];{RED_THING}"), &view));
        picture.places(|_| true).into_iter().map(|at| 1.0 - picture.linear(at.x, at.y).x).sum::<f32>()
    });
    let weights = Vec::from_iter(weights);
    weights.iter().for_each(|weight| near(weight / weights[0], 1.0, 0.015));
}

#[test]
fn the_artists_controls_vary_an_edges_width_and_glass_gets_a_hull() {
    let lab = Lab::new();
    lab.image("half.png", 4, 4, |_, _| [128; 4]);
    for (settings, expected) in [
        ("outline.taper=2.5", 4.0),
        ("outline.max_width=3", 3.0),
        ("outline.mask=half.png;outline.width_mask=texture-g", 4.0),
        ("object.0.opacity=0.5", 8.0),
    ] {
        let picture = draw(lab.object(
            &format!("mesh='sphere';{RED_THING}"),
            &format!("{};{settings}", edges(8.0)).replace("half.png", &lab.path("half.png").display().to_string()),
        ));
        near(picture.ink_along(picture.middle(), Vec2::new(1.0, 0.4)), expected, 0.6);
    }
}

/// How far from a picture's middle the ink ends, along each of some rays.
fn outer_radii(picture: &Picture, middle: Vec2) -> Vec<f32> {
    let reach = |ray: Vec2| {
        (0..480)
            .map(|step| step as f32 / 4.0)
            .rfind(|it| picture.at(middle.x + ray.x * it, middle.y + ray.y * it)[1] < 188)
    };
    rays(90).map(|ray| reach(ray).unwrap()).collect()
}

#[test]
fn any_line_wobbles_within_its_limit_and_stays_on_its_object() {
    let lab = Lab::new();
    for (mode, mesh) in
        ["world", "fov-scaled", "pixels", "flood", "edges"].into_iter().flat_map(|it| [(it, "sphere"), (it, "cube")])
    {
        let radii = |settings: &str, shift: f32| {
            let view = format!(
                "{FLAT_VIEW};camera.position=[{shift},0,5];camera.target=[{shift},0,0];outline.mode={mode};outline.thickness=5;{settings}"
            );
            let picture = draw(lab.object(&format!("mesh='{mesh}';scale=[1.4,1.4,1.4];{RED_THING}"), &view));
            outer_radii(&picture, picture.middle() - Vec2::X * shift * 100.0)
        };
        let (even, wobbly, panned) =
            (radii("outline.wobble=0.001", 0.0), radii("outline.wobble=3", 0.0), radii("outline.wobble=3", 0.07));
        let gaps = |a: &[f32], b: &[f32]| Vec::from_iter(a.iter().zip(b).map(|(a, b)| (a - b).abs()));
        let strays = gaps(&even, &wobbly);
        // A ray meets a square's side at up to 45 degrees, and a pixel is counted whole.
        let most = if mesh == "cube" { 3.0 * 2.0_f32.sqrt() } else { 3.0 } + 1.3;
        assert!(strays.iter().all(|it| *it <= most), "{mode} {mesh}: {strays:?}");
        assert!(strays.iter().sum::<f32>() / 90.0 > 0.6, "{mode} {mesh}: {strays:?}");
        assert!(gaps(&wobbly, &panned).iter().sum::<f32>() / 90.0 < 0.2, "{mode} {mesh}");
    }
}

#[test]
fn no_background_shows_between_a_wobbling_edge_and_its_object() {
    let ball = format!("mesh='sphere';scale=[1.4,1.4,1.4];{RED_THING}");
    let picture = draw(Lab::new().object(&ball, &format!("{FLAT_VIEW};{};outline.wobble=2", edges(6.0))));
    let nearest_white = picture.places(|it| it[1] > 150).into_iter().map(|it| it.distance(picture.middle()));
    assert!(nearest_white.fold(f32::MAX, f32::min) > 70.0 + 3.0);
}

#[test]
fn a_wobble_is_drawn_anew_only_as_often_as_asked() {
    let lab = Lab::new();
    for mode in ["pixels", "flood", "edges"] {
        let at = |rate: f32, time: f64| {
            let settings = format!("outline.mode={mode};outline.wobble=3;outline.wobble_rate={rate}");
            draw_at(lab.object(&format!("mesh='sphere';scale=[3,3,3];{RED_THING}"), &settings), time)
        };
        at(0.0, 0.0).assert_same(&at(0.0, 7.3));
        at(4.0, 0.25).assert_same(&at(4.0, 0.49));
        assert!(at(4.0, 0.24).difference(&at(4.0, 0.25)) > 0.005, "{mode}");
    }
}

#[test]
fn an_inner_line_wobbles_along_a_straight_crease() {
    let (lab, cube) = (Lab::new(), format!("mesh='cube';scale=[1.5,2.2,1.5];rotation=[0,45,0];{RED_THING}"));
    for mode in ["pixels", "edges"] {
        let picture =
            draw(lab.object(&cube, &format!("{FLAT_VIEW};outline.mode={mode};outline.inner=3;outline.wobble=4")));
        let ink = picture
            .places(|it| it[0] < 128)
            .into_iter()
            .filter(|it| (it.x - 128.0).abs() < 30.0 && (it.y - 128.0).abs() < 90.0);
        let sideways = Vec::from_iter(ink.map(|it| (it.x - 128.0).abs()));
        near(sideways.len() as f32 / 180.0, 2.7, 0.8);
        near(sideways.into_iter().fold(0.0, f32::max), 4.5, 1.5);
    }
}
