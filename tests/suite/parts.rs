//! `[[object.part]]`: settings for some of a model's nodes and materials.

use glam::{Vec2, Vec3};
use serde_json::json;

use crate::gltf_writer::{Gltf, push};
use crate::support::*;

/// Three red blocks of 0.8 m in a row. `Hand` is a child of `Arm` and shares its mesh. `Head` has a material of its own.
fn figure(lab: &Lab) {
    let (mut gltf, _) = Gltf::block(Vec3::splat(0.8));
    let (mut face, mut head) = (gltf.material().clone(), gltf.json["meshes"][0].clone());
    (gltf.material()["name"], face["name"], head["primitives"][0]["material"]) =
        (json!("Cloth"), json!("Face skin"), json!(1));
    push(&mut gltf.json["materials"], face);
    push(&mut gltf.json["meshes"], head);
    gltf.json["nodes"] = json!([
        { "children": [1, 3] },
        { "name": "Arm", "mesh": 0, "children": [2] },
        { "name": "Hand", "mesh": 0, "translation": [-1.3, 0, 0] },
        { "name": "Head", "mesh": 1, "translation": [1.3, 0, 0] },
    ]);
    lab.write("figure.gltf", gltf.text());
}

const FLAT: &str = "camera.projection=orthographic;camera.height=4";

fn drawn(lab: &Lab, keys: &str, parts: &str) -> Picture {
    draw(lab.object(&format!("mesh='figure.gltf';{keys};part=[{parts}]"), FLAT))
}

/// Of the hand, the arm and the head.
fn middles() -> [Vec2; 3] {
    [-1.3, 0.0, 1.3].map(|x| Vec2::new(128.0 + 64.0 * x, 128.0))
}

#[test]
fn a_node_takes_its_children_and_later_parts_win() {
    let lab = Lab::new();
    figure(&lab);
    for (keys, parts, expected) in [
        ("", "{node='Arm',visible=false}", [WHITE, WHITE, RED]),
        ("", "{node='Arm',visible=false},{node='H*d',visible=true}", [RED, WHITE, RED]),
        ("", "{node='Hand',visible=true},{node='Arm',visible=false}", [WHITE, WHITE, RED]),
        ("", "{node='Arm',visible=false},{node='Hand',color='#000000'}", [WHITE, WHITE, RED]),
        ("", "{material='Face*',color='#000000'}", [RED, RED, BLACK]),
        ("", "{node='H*',material='Cloth',color='#000000'}", [BLACK, RED, RED]),
        ("color='#000000'", "{node='Hand',color='#ffffff'}", [RED, BLACK, BLACK]),
        ("hidden=['Cloth']", "{node='Hand',visible=true}", [RED, WHITE, RED]),
        (
            "color='#000000';impostor=true",
            "{node='Hand',color='#ffffff'},{node='Head',visible=false}",
            [RED, BLACK, WHITE],
        ),
    ] {
        let picture = drawn(&lab, keys, parts);
        let found = middles().map(|it| picture.at(it.x, it.y));
        assert!(
            found.iter().zip(expected).all(|(found, expected)| is_like(*found, expected)),
            "{keys} {parts}: {found:?}"
        );
    }
}

#[test]
fn each_part_has_a_line_of_its_own_in_a_hull_or_a_flood() {
    let lab = Lab::new();
    figure(&lab);
    for (keys, parts, expected) in [
        (
            "outline={mode='@',thickness=6}",
            "{node='Head',outline={thickness=2}},{node='Hand',outline=false}",
            [0.0, 6.0, 2.0],
        ),
        ("outline={mode='@',thickness=6};no_outline=['Cloth']", "{node='Hand',outline=true}", [6.0, 0.0, 6.0]),
        ("", "{node='Arm',outline={mode='@',thickness=4}},{node='Hand',outline={thickness=9}}", [9.0, 4.0, 0.0]),
    ] {
        for mode in ["pixels", "flood"] {
            let picture = drawn(&lab, &keys.replace('@', mode), &parts.replace('@', mode));
            middles()
                .iter()
                .zip(expected)
                .for_each(|(middle, width)| near(picture.ink_along(*middle, Vec2::Y), width, 0.5));
        }
    }
}

#[test]
fn a_part_has_its_own_projection() {
    let lab = Lab::new();
    figure(&lab);
    lab.image("green.png", 4, 4, |_, _| GREEN);
    let picture = drawn(
        &lab,
        "triplanar={albedo='green.png'};no_triplanar=['Face skin']",
        "{node='Hand',triplanar={tint='#000000'}}",
    );
    assert_eq!(middles().map(|it| picture.at(it.x, it.y)), [BLACK, GREEN, RED]);
}

#[test]
fn a_billboard_part_turns_about_its_own_node_as_a_clip_moves_that() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    gltf.json["nodes"] = json!([
        { "children": [1], "scale": [0.5, 0.5, 0.5] },
        { "name": "Sign", "mesh": 0, "rotation": [0.0, 0.6, 0.0, 0.8] },
    ]);
    gltf.animate(1, "translation", "LINEAR", &[[0.0, 0.0, 0.0], [0.0, 2.0, -4.0]]);
    lab.write("sign.gltf", gltf.text());
    let scene =
        lab.object("mesh='sign.gltf';part=[{node='Sign',billboard=true}]", &format!("{FLAT};camera.position=[5,0,0]"));
    let picture = draw_at(scene, 1.0);
    assert!(picture.reads_upright() && picture.extent().abs_diff_eq(Vec2::splat(64.0), 1.5), "{}", picture.extent());
    assert!(picture.centroid(RED).abs_diff_eq(Vec2::new(192.0 - 16.0, 96.0 - 16.0), 1.0));
}

#[test]
fn a_name_that_matches_nothing_is_reported_with_the_names_there_are() {
    let lab = Lab::new();
    figure(&lab);
    lab.write("a.toml", "[[object]]\nmesh='figure.gltf'\nhidden=['Cape']\nmorphs={grin=1}\n[[object.part]]\nnode='Helm*'\n[[object.part]]\nmaterial='face*'");
    let output = lab.command("render a.toml --size 32x32 -o a.png").output().unwrap();
    fails(
        &output,
        0,
        &["part.0.node", "`Helm*`", "Arm, Hand, Head", "`face*`; it has Cloth, Face skin", "`Cape`", "`grin`"],
    );
    assert_eq!(lab.json("info figure.gltf --json")["nodes"], json!(["Arm", "Head", "Hand"]));
}

#[test]
fn a_parts_image_is_followed_from_another_folder_and_named_when_missing() {
    let lab = Lab::new();
    lab.write("in/a.toml", "[[object]]\nmesh='sphere'\n[[object.part]]\ntoon={ramp='../corners.png'}");
    lab.run("render in/a.toml --size 64x64 -o a.png");
    lab.run("render a.png --size 64x64 -o b.png");
    lab.picture("a.png").assert_same(&lab.picture("b.png"));
    std::fs::remove_file(lab.path("corners.png")).unwrap();
    lab.refuses("render in/a.toml -o c.png", &["corners.png is missing", "object.0.part.0.toon.ramp"]);
}
