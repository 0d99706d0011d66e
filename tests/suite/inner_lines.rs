//! Inner lines, painted widths, and the line on a mesh that is open.

use glam::{Vec2, Vec3};
use serde_json::json;

use crate::gltf_writer::{Gltf, QUAD, push};
use crate::support::*;

const CUBE: &str = "mesh='cube';color='#ff0000';shading='unlit';scale=[2,2,2]";

/// The ink on the way across the middle of the picture.
fn ink(picture: &Picture) -> f32 {
    picture.ink_along(Vec2::new(2.0, 128.0), Vec2::X)
}

#[test]
fn a_crease_has_its_width_from_any_camera_and_hidden_ones_do_not_show() {
    let lab = Lab::new();
    for (keys, view) in [
        ("rotation=[0,45,0]", ""),
        ("rotation=[0,20,0]", "camera.fov=12;camera.position=[0,0,20]"),
        ("rotation=[0,40,0];position=[1.5,0,0]", "camera.fov=100;camera.position=[0,0,3.5]"),
        ("rotation=[0,8,0]", "camera.projection=orthographic;camera.height=4"),
        ("rotation=[0,35,0]", "object.0.scale=[-2,2,2]"),
        ("rotation=[0,35,0];opacity=0.5", ""),
        ("rotation=[0,35,0];scatter={count=1,size=[0,0,0]}", ""),
    ] {
        for (mode, outer, width) in [("pixels", 0.0, 2.0), ("pixels", 0.0, 7.0), ("flood", 3.0, 4.0)] {
            let line = format!("outline.mode={mode};outline.thickness={outer};outline.inner={width}");
            let picture = draw(lab.object(&format!("{CUBE};outline=true;{keys}"), &format!("{view};{line}")));
            let found = ink(&picture) - 2.0 * outer;
            assert!(
                (found - width).abs() <= if outer > 0.0 { 1.0 } else { 0.5 },
                "{keys} {view} {mode}: {found}, not {width}"
            );
        }
    }
    let blunt = lab.object(&format!("{CUBE};rotation=[0,45,0];outline={{thickness=0,inner=4,inner_angle=95}}"), "");
    near(ink(&draw(blunt)), 0.0, 0.1);
}

/// Two red leaves that meet along x = 0, with their outer edges `depth` nearer the eye.
fn book(depth: f32, second_material: usize) -> String {
    let (mut gltf, _) = Gltf::block(Vec3::ONE);
    let leaf = |side: f32| QUAD.map(|[x, y, _]| [(x + side) / 2.0, y, (x + side).abs() / 2.0 * depth]);
    let [left, right] = [-1.0, 1.0].map(|side| gltf.floats(&leaf(side)));
    let primitive = |positions: usize, material: usize| json!({ "attributes": { "POSITION": positions }, "mode": 5, "material": material });
    gltf.json["meshes"][0]["primitives"] = json!([primitive(left, 0), primitive(right, second_material)]);
    let second = gltf.material().clone();
    push(&mut gltf.json["materials"], second);
    gltf.text()
}

#[test]
fn a_valley_and_a_border_between_materials_have_a_line_and_a_flat_join_has_none() {
    let lab = Lab::new();
    for (depth, material, parts, expected) in [
        (2.0, 0, "", 6.0),
        (0.0, 1, "", 6.0),
        (0.0, 0, "", 0.0),
        (0.0, 1, "{material='material 1',outline=false}", 6.0),
    ] {
        lab.write("book.gltf", book(depth, material));
        near(
            ink(&draw(lab.object(&format!("mesh='book.gltf';outline={{thickness=0,inner=6}};part=[{parts}]"), ""))),
            expected,
            0.5,
        );
    }
}

#[test]
fn the_default_line_goes_all_round_an_open_mesh() {
    let lab = Lab::new();
    lab.write("book.gltf", book(-0.5, 0));
    let picture = draw(lab.object("mesh='book.gltf';outline=true", ""));
    for direction in [Vec2::X, Vec2::NEG_X, Vec2::new(0.3, 1.0), Vec2::new(-0.3, -1.0)] {
        near(picture.ink_along(picture.middle(), direction), 3.0, 0.6);
    }
}

#[test]
fn paint_multiplies_the_width_where_it_lies_and_stays_on_the_model() {
    let lab = Lab::new();
    let widths = |keys: &str| {
        let paint = "paint=[[0.5,0,0,0.4,2],[-0.5,0,0,0.2,3],[-0.5,0,0,0.6,0]]";
        let ball = format!(
            "mesh='sphere';color='#ff0000';shading='unlit';scale=[2,2,2];outline={{mode='pixels',thickness=5}};{paint};{keys}"
        );
        let picture = draw(lab.object(&ball, ""));
        // Left, up and right: a picture's y points down.
        [Vec2::NEG_X, Vec2::NEG_Y, Vec2::X].map(|direction| picture.ink_along(picture.middle(), direction))
    };
    for (keys, expected) in
        [("", [0.0, 5.0, 10.0]), ("rotation=[0,0,90]", [5.0, 10.0, 5.0]), ("z_up=true", [0.0, 5.0, 10.0])]
    {
        widths(keys).iter().zip(expected).for_each(|(found, expected)| near(*found, expected, 0.5));
    }
    let crease =
        lab.object(&format!("{CUBE};rotation=[0,45,0];outline={{thickness=0,inner=4}};paint=[[0,0,0,9,2]]"), "");
    near(ink(&draw(crease)), 8.0, 0.5);
}
