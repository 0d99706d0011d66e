//! Morph weights, VRM expressions, clips from a second file, and Z up.

use glam::{Quat, Vec2, Vec3};
use serde_json::{Value, json};

use crate::gltf_writer::Gltf;
use crate::support::*;

const FLAT: &str = "camera.projection=orthographic;camera.height=8";

/// Where the red block's middle is, in metres.
fn place(lab: &Lab, keys: &str, time: f64) -> Vec2 {
    (draw_at(lab.object(keys, FLAT), time).centroid(RED) - 128.0) / Vec2::new(32.0, -32.0)
}

#[track_caller]
fn lies_at(found: Vec2, x: f32, y: f32) {
    assert!(found.abs_diff_eq(Vec2::new(x, y), 0.04), "{found} is not at {x}, {y}");
}

/// A block whose targets `right` and `up` each move it by 2 m.
fn face() -> Gltf {
    let (mut gltf, corners) = Gltf::block(Vec3::splat(0.5));
    let targets =
        [[2.0, 0.0, 0.0], [0.0, 2.0, 0.0]].map(|step| json!({ "POSITION": gltf.floats(&vec![step; corners.len()]) }));
    gltf.primitive()["targets"] = json!(targets);
    gltf.json["meshes"][0]["extras"] = json!({ "targetNames": ["right", "up"] });
    gltf
}

#[test]
fn a_weight_takes_the_place_of_a_clips_and_each_object_has_its_own() {
    let (lab, mut gltf) = (Lab::new(), face());
    gltf.animate(0, "weights", "LINEAR", &[[0.0], [0.0], [1.0], [1.0]]);
    lab.write("face.gltf", gltf.text());
    lies_at(place(&lab, "mesh='face.gltf';morphs={up=-0.5}", 1.0), 1.0, -1.0);
    let pair = "mesh='face.gltf';morphs={right=1};[[object]];mesh='face.gltf';morphs={up=1}";
    lies_at(place(&lab, pair, 0.0), 1.0, 1.0);
}

#[test]
fn expressions_of_both_versions_move_targets_and_suppress_each_other() {
    let (lab, mut new, mut old) = (Lab::new(), face(), face());
    let bind = |index: usize| json!([{ "node": 0, "index": index, "weight": 0.5 }]);
    let blush = json!({ "materialColorBinds": [{ "material": 0, "type": "color", "targetValue": [0, 0, 1, 1] }] });
    new.json["extensions"]["VRMC_vrm"]["expressions"] = json!({
        "preset": { "happy": { "morphTargetBinds": bind(0), "overrideBlink": "blend" }, "blink": { "morphTargetBinds": bind(1) } },
        "custom": { "shock": { "morphTargetBinds": bind(1), "isBinary": true }, "blush": blush },
    });
    let group = json!({ "name": "Joy", "presetName": "joy", "binds": [{ "mesh": 0, "index": 1, "weight": 50 }] });
    old.json["extensions"]["VRM"]["blendShapeMaster"]["blendShapeGroups"] = json!([group]);
    lab.write("new.vrm", new.glb());
    lab.write("old.vrm", old.glb());
    lies_at(place(&lab, "mesh='new.vrm';morphs={happy=0.75,blink=1}", 0.0), 0.75, 0.25);
    lies_at(place(&lab, "mesh='new.vrm';z_up=true;morphs={happy=1,right=0.25}", 0.0), 1.5, 0.0);
    lies_at(place(&lab, "mesh='new.vrm';morphs={shock=0.6}", 0.0), 0.0, 1.0);
    lies_at(place(&lab, "mesh='old.vrm';morphs={happy=1}", 0.0), 0.0, 1.0);
    assert_eq!(draw(lab.object("mesh='new.vrm';morphs={blush=1}", "")).centre(), BLUE);
    assert_eq!(
        lab.json("info new.vrm --json")["expressions"],
        json!(["happy", "blink", "shock", "blush", "right", "up"])
    );
}

/// A file with these nodes and no mesh.
fn bare(nodes: Value) -> Gltf {
    let mut gltf = Gltf::card();
    (gltf.json["nodes"], gltf.json["meshes"]) = (nodes, json!([]));
    gltf
}

#[test]
fn clips_are_matched_by_name_across_namespaces_axes_and_units() {
    let (lab, (mut model, _)) = (Lab::new(), Gltf::block(Vec3::splat(0.5)));
    model.json["nodes"] =
        json!([{ "name": "Root", "translation": [0, 1, 0], "children": [1] }, { "name": "Tip", "mesh": 0 }]);
    model.animate(1, "translation", "LINEAR", &[[0.0; 3], [0.0, -4.0, 0.0]]);
    lab.write("model.gltf", model.text());
    // In centimetres with Z up.
    let [down, up] = [-1.0, 1.0].map(|sign| Quat::from_rotation_x(sign * std::f32::consts::FRAC_PI_2).to_array());
    let mut clips = bare(json!([
        { "name": "Armature", "scale": [0.01, 0.01, 0.01], "rotation": down, "children": [1] },
        { "name": "rig:root", "translation": [0, 0, 100], "rotation": up },
    ]));
    clips.animate(1, "translation", "LINEAR", &[[0.0, 0.0, 100.0], [400.0, 0.0, 300.0]]);
    lab.write("clips.glb", clips.glb());
    lies_at(place(&lab, "mesh='model.gltf';animation='clips.glb'", 1.0), 2.0, 2.0);
    lies_at(place(&lab, "mesh='model.gltf';animation='clips.glb';clip='1'", 1.0), 0.0, -1.0);

    let mut other = bare(json!([{ "name": "Tail" }]));
    other.animate(0, "scale", "STEP", &[[1.0; 3]; 2]);
    lab.write("other.gltf", other.text());
    lab.write("still.gltf", bare(json!([{}])).text());
    lab.refuses(
        "render model.gltf --set object.0.animation=other.gltf -o a.png",
        &["other.gltf", "do not fit", "Tail", "Root, Tip"],
    );
    lab.refuses("render model.gltf --set object.0.animation=still.gltf -o a.png", &["still.gltf", "no clips"]);
    lab.refuses(
        "render model.gltf --set object.0.animation=gone.fbx -o a.png",
        &["gone.fbx is missing", "object.0.animation"],
    );
}

/// Hips `height` up, then the left arm, the right arm and the two legs. `left` is the sign of x on the left.
/// The left arm's own axes are turned by `twist`, and its child 5 is 1 m further out.
fn person(names: [&str; 5], height: f32, left: f32, twist: Quat) -> Value {
    let limb = |at: usize, x: f32| json!({ "name": names[at], "translation": [x * left, 0, 0] });
    let mut arm = limb(1, 0.5);
    (arm["rotation"], arm["children"]) = (json!(twist.to_array()), json!([5]));
    let hips = json!({ "name": names[0], "translation": [0, height, 0], "children": [1, 2, 3, 4] });
    json!([hips, arm, limb(2, -0.5), limb(3, 0.1), limb(4, -0.1), { "translation": (twist.inverse() * Vec3::X * left).to_array() }])
}

#[test]
fn a_persons_clips_fit_another_by_the_humanoid_map_whatever_its_axes_size_and_heading() {
    let (lab, bones) = (Lab::new(), ["hips", "leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"]);
    let map =
        Value::Object(bones.iter().zip(0..).map(|(bone, node)| (bone.to_string(), json!({ "node": node }))).collect());
    let old_map = Value::from_iter(bones.iter().zip(0..).map(|(bone, node)| json!({ "bone": bone, "node": node })));
    let mixamo =
        ["mixamorig:Hips", "mixamorig:LeftArm", "mixamorig:RightArm", "mixamorig:LeftUpLeg", "mixamorig:RightUpLeg"];
    // Both raise the left arm straight up, and the hips by half their height.
    for (file, names, twist) in
        [("wave.vrma", ["a", "b", "c", "d", "e"], Quat::IDENTITY), ("wave.glb", mixamo, Quat::from_rotation_y(0.7))]
    {
        let mut clips = bare(person(names, 0.5, 1.0, twist));
        clips.animate(0, "translation", "LINEAR", &[[0.0, 0.5, 0.0], [0.0, 0.75, 0.0]]);
        let lift = clips.json["animations"][0]["samplers"][0].clone();
        clips.animate(
            1,
            "rotation",
            "LINEAR",
            &[twist, Quat::from_rotation_z(std::f32::consts::FRAC_PI_2) * twist].map(|it| it.to_array()),
        );
        crate::gltf_writer::push(&mut clips.json["animations"][0]["samplers"], lift);
        crate::gltf_writer::push(
            &mut clips.json["animations"][0]["channels"],
            json!({ "sampler": 1, "target": { "node": 0, "path": "translation" } }),
        );
        if file.ends_with("vrma") {
            clips.json["extensions"]["VRMC_vrm_animation"]["humanoid"]["humanBones"] = map.clone();
        }
        lab.write(file, clips.glb());
        for (version, own_map, left) in [("VRMC_vrm", &map, 1.0), ("VRM", &old_map, -1.0)] {
            let (mut model, _) = Gltf::block(Vec3::splat(0.5));
            model.json["nodes"] = person(["J1", "J2", "J3", "J4", "J5"], 1.0, left, Quat::from_rotation_x(1.1));
            (model.json["nodes"][5]["mesh"], model.json["extensions"][version]["humanoid"]["humanBones"]) =
                (json!(0), own_map.clone());
            let name = format!("{version}.vrm");
            lab.write(&name, model.glb());
            lies_at(place(&lab, &format!("mesh='{name}';animation='{file}'"), 0.0), 1.5 * left, 1.0);
            lies_at(place(&lab, &format!("mesh='{name}';animation='{file}'"), 2.0), 0.5 * left, 2.5);
        }
    }
}

#[test]
fn z_up_stands_a_model_and_its_clips_up() {
    let (lab, (mut gltf, _)) = (Lab::new(), Gltf::block(Vec3::new(0.5, 0.5, 2.0)));
    gltf.animate(0, "translation", "LINEAR", &[[0.0; 3], [2.0, 0.0, 4.0]]);
    lab.write("post.gltf", gltf.text());
    lies_at(place(&lab, "mesh='post.gltf';z_up=true", 1.0), 1.0, 2.0);
    assert_eq!(draw(lab.object("mesh='post.gltf';z_up=true", FLAT)).extent(), Vec2::new(16.0, 64.0));
}
