//! Face maps, rims of constant width, and flattening.

use glam::{Quat, Vec2};
use serde_json::json;

use crate::gltf_writer::Gltf;
use crate::support::*;

const FLAT_VIEW: &str = "camera.projection=orthographic;camera.height=2.56;toon.shade=#000000;toon.softness=0";

/// Degrees from +Z toward +X.
fn sun(degrees: f32) -> String {
    format!("light.direction=[{},0.5,{}]", degrees.to_radians().sin(), degrees.to_radians().cos())
}

/// Its red rises to the right, and its green to the left.
fn sweep(lab: &Lab) {
    lab.image("face.png", 256, 4, |x, _| [x as u8, 255 - x as u8, 0, 255]);
}

#[test]
fn a_face_map_sweeps_one_shadow_across_from_either_side() {
    let lab = Lab::new();
    sweep(&lab);
    for degrees in [20.0_f32, 90.0, 150.0, -45.0, -120.0] {
        let face = "mesh='quad';scale=[2,2,2];toon={face_map='face.png'}";
        let picture = draw(lab.object(face, &format!("{FLAT_VIEW};{}", sun(degrees))));
        let shaded = 200.0 * degrees.abs() / 180.0;
        near(picture.ink_along(Vec2::new(4.0, 128.0), Vec2::X), shaded, 4.5);
        near(picture.centroid(BLACK).x, 128.0 - degrees.signum() * (100.0 - shaded / 2.0), 3.0);
    }
}

#[test]
fn the_shadow_turns_with_the_heads_bone_and_with_the_object() {
    let (lab, mut gltf) = (Lab::new(), Gltf::card());
    sweep(&lab);
    *gltf.material() = json!({});
    gltf.primitive()["attributes"]["JOINTS_0"] = gltf.typed(5121, &[[1_u8, 0, 0, 0]; 4]).into();
    gltf.attribute("WEIGHTS_0", &[[1.0, 0.0, 0.0, 0.0]; 4]);
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, { "children": [2] }, {}]);
    (gltf.json["scenes"][0]["nodes"], gltf.json["skins"]) = (json!([0, 1]), json!([{ "joints": [1, 2] }]));
    gltf.animate(2, "rotation", "STEP", &[Quat::from_rotation_y(40_f32.to_radians()).to_array(); 2]);
    lab.write("head.gltf", gltf.text());
    for keys in ["", "clip='none';rotation=[0,40,0]"] {
        let scene = lab.object(
            &format!("mesh='head.gltf';toon={{face_map='face.png'}};{keys}"),
            &format!("{FLAT_VIEW};{}", sun(130.0)),
        );
        near(draw(scene).ink_along(Vec2::new(4.0, 128.0), Vec2::X), 100.0 * 40_f32.to_radians().cos(), 3.0);
    }
}

/// The most times that a row goes from light to shade or back.
fn most_borders(picture: &Picture) -> usize {
    let row = |y: u32| {
        Vec::from_iter((0..256).map(|x| picture.0[(x, y)].0).filter(|it| it[0] == it[2]).map(|it| it[0] > 128))
    };
    (0..256).map(|y| row(y).windows(2).filter(|it| it[0] != it[1]).count()).max().unwrap()
}

#[test]
fn a_face_from_its_own_shape_has_one_border_where_its_normals_give_blotches() {
    let lab = Lab::new();
    let lumpy = |keys: &str, degrees: f32| {
        let view = format!("{FLAT_VIEW};{};render.background=#ff0000;render.msaa=1", sun(degrees));
        draw(lab.object(&format!("mesh='gear';scale=[2,2,2];{keys}"), &view))
    };
    assert!(most_borders(&lumpy("rotation=[0,30,0]", 100.0)) > 2);
    let shades = [10.0, 50.0, 90.0, 130.0, 170.0].map(|degrees| lumpy("toon={face=true}", degrees));
    assert!(shades.iter().all(|it| most_borders(it) <= 1));
    assert!(shades.is_sorted_by(|a, b| a.count(BLACK) < b.count(BLACK)));
    near(shades[2].count(BLACK) / shades[2].count(WHITE), 1.0, 0.05);
}

#[test]
fn a_saved_face_map_gives_the_same_shadow_and_is_refused_where_uvs_cannot_hold_it() {
    let lab = Lab::new();
    lab.write("face.toml", "[[object]]\nmesh='sphere'\ntoon={face=true}");
    lab.run("face-map face.toml -o maps");
    let name = lab.names("maps").remove(0);
    for degrees in [40.0, -110.0] {
        let picture = |keys: &str| {
            draw(lab.object(
                &format!("mesh='sphere';scale=[2,2,2];toon={{{keys}}}"),
                &format!("{FLAT_VIEW};{}", sun(degrees)),
            ))
        };
        let (baked, saved) = (picture("face=true"), picture(&format!("face_map='maps/{name}'")));
        assert!(baked.count(BLACK) > 2000.0 && baked.difference(&saved) < 0.008, "{}", baked.difference(&saved));
    }
    lab.run("face-map face.toml -o maps");
    assert_eq!(lab.names("maps").len(), 2);
    lab.refuses("face-map face.toml -o maps --set object.0.mesh=boulder", &["surface", "no UVs"]);
    lab.refuses("face-map face.toml -o maps --set object.0.toon.face=false", &["toon.face"]);
}

#[test]
fn a_rim_in_pixels_has_its_width_at_any_fov_and_distance_on_any_shape() {
    let lab = Lab::new();
    for (mesh, fov, distance) in
        [("sphere", 10, 20), ("sphere", 45, 5), ("sphere", 45, 12), ("sphere", 120, 2), ("cube", 45, 6)]
    {
        // Glass has no samples to find silhouettes in, and goes by its curve, as engines do.
        for keys in ["", "opacity=0.999"].into_iter().take(if mesh == "cube" { 1 } else { 2 }) {
            let rim =
                "toon.rim=4;toon.rim_color=#ff0000;toon.rim_pixels=6;light.direction=[0,0,1];render.background=#000000";
            let view = format!("camera.fov={fov};camera.position=[0,0,{distance}];{rim}");
            let picture = draw(lab.object(&format!("mesh='{mesh}';scale=[2,2,2];color='#000000';{keys}"), &view));
            let row = (128..256).filter(|x| picture.at(*x as f32, 128.0)[0] > 128);
            near(row.count() as f32, 6.0, 1.0);
        }
    }
}

/// A red ball near the right edge of a 90 degree picture.
fn at_the_edge(lab: &Lab, keys: &str, settings: &str) -> Picture {
    let ball = format!("mesh='sphere';position=[3.4,0,0];scale=[1.6,1.6,1.6];color='#ff0000';shading='unlit';{keys}");
    draw(lab.object(&ball, &format!("camera.fov=90;{settings}")))
}

#[test]
fn flattening_undoes_the_stretch_and_keeps_the_origins_place_and_scale() {
    let lab = Lab::new();
    let [whole, half, none] = ["1", "0.5", "0"].map(|it| at_the_edge(&lab, &format!("flatten={it}"), "").extent());
    assert!(none.x > 1.2 * none.y && none.x > half.x && half.x > whole.x, "{none} {half} {whole}");
    assert!(whole.abs_diff_eq(Vec2::splat(1.6 * 25.6), 1.5), "{whole}");
    near(at_the_edge(&lab, "flatten=1", "").centroid(RED).x, 128.0 + 3.4 * 25.6, 0.5);
    for mode in ["pixels", "flood", "edges", "world"] {
        let picture = at_the_edge(&lab, "flatten=1;outline=true", &format!("outline.mode={mode};outline.thickness=6"));
        let widths = [Vec2::X, Vec2::NEG_X, Vec2::Y].map(|it| picture.ink_along(picture.centroid(RED), it));
        widths.into_iter().for_each(|it| near(it, if mode == "world" { 6.0 * 0.414 } else { 6.0 }, 0.6));
    }
}

#[test]
fn a_flattened_thing_keeps_its_shadow_its_depth_and_its_impostor() {
    let lab = Lab::new();
    let scene = |flatten: f32| {
        let ball =
            format!("[[object]]\nmesh='sphere'\nposition=[3,0,1]\ncolor='#ff0000'\nshading='unlit'\nflatten={flatten}");
        let wall = "[[object]]\nmesh='quad'\nscale=[20,20,1]\nposition=[0,0,-1]";
        let bar = "[[object]]\nmesh='quad'\nscale=[20,0.2,1]\nposition=[0,0,1.6]\ncolor='#00ff00'\nshading='unlit'\nshadow=false";
        draw(lab.scene(&format!("{ball}\n{wall}\n{bar}"), "camera.fov=90;light.direction=[1,0.6,1];toon.shade=#000000"))
    };
    let (flat, round) = (scene(1.0), scene(0.0));
    assert!(flat.centroid(BLACK).abs_diff_eq(round.centroid(BLACK), 0.3) && flat.count(RED) < round.count(RED));
    near(flat.count(BLACK) / round.count(BLACK), 1.0, 0.05);
    assert_eq!(flat.count(GREEN), round.count(GREEN));
    let impostor = at_the_edge(&lab, "flatten=1;impostor=true", "").extent();
    assert!(impostor.abs_diff_eq(Vec2::splat(41.0), 2.5), "{impostor}");
}
