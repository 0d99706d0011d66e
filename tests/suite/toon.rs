//! The toon controls, and MToon as more inputs to the same model.

use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use crate::gltf_writer::{Gltf, push};
use crate::support::*;

/// A ball 200 px across with the sun to its right, so that n·l is a pixel's distance from the middle over 100.
fn ball(lab: &Lab, keys: &str, settings: &str) -> Picture {
    let view = "camera.projection=orthographic;camera.height=2.56;light.direction=[1,0,0];toon.shade=#000000";
    draw(lab.object(&format!("mesh='sphere';scale=[2,2,2];{keys}"), &format!("{view};{settings}")))
}

/// The card's colour where n·l is `facing`.
fn card(lab: &Lab, gltf: &Gltf, facing: f32, keys: &str, settings: &str) -> Vec3 {
    lab.write("card.gltf", gltf.text());
    let sun = format!("light.direction=[{},0,{facing}]", (1.0 - facing * facing).sqrt());
    draw(lab.object(&format!("mesh='card.gltf';{keys}"), &format!("{sun};{settings}"))).linear(128.0, 128.0).truncate()
}

#[track_caller]
fn alike(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 0.015), "{found} is not {expected:?}");
}

#[test]
fn the_shade_ends_at_the_threshold_even_on_the_side_in_its_own_shadow() {
    let lab = Lab::new();
    for threshold in [-0.7, -0.2, 0.12, 0.6] {
        let picture = ball(&lab, "", &format!("toon.threshold={threshold}"));
        near(picture.ink_along(glam::Vec2::new(10.0, 128.0), glam::Vec2::X), 100.0 + 100.0 * threshold, 1.5);
    }
}

#[test]
fn a_ramp_is_read_from_the_far_side_to_the_sun() {
    let lab = Lab::new();
    lab.image("ramp.png", 64, 2, |x, _| [BLUE, GREEN, RED, YELLOW][x as usize / 16]);
    let picture = ball(&lab, "toon={ramp='ramp.png'}", "");
    assert_eq!([-75.0, -25.0, 25.0, 75.0].map(|x| picture.at(128.0 + x, 128.0)), [BLUE, GREEN, RED, YELLOW]);
}

#[test]
fn the_highlight_the_rim_and_the_matcap_lie_where_they_should() {
    let (lab, dark) = (Lab::new(), "light.direction=[0,0,1];render.background=#000000");
    let spot = ball(&lab, "color='#000000'", &format!("{dark};toon.highlight=1;toon.highlight_size=30"));
    near((spot.count(WHITE) / std::f32::consts::PI).sqrt(), 50.0, 2.0);
    // A glow of (1 - n·v) squared, where n·v is 0.6.
    let rim = ball(&lab, "color='#000000'", &format!("{dark};toon.rim=1;toon.rim_color=#00ff00;toon.rim_power=2"));
    alike(rim.linear(207.5, 128.0).truncate(), [0.0, 0.16, 0.0]);
    assert!(ball(&lab, "color='#000000';toon={matcap='corners.png'}", dark).reads_upright());
}

#[test]
fn a_surface_can_refuse_shadows() {
    let lab = Lab::new();
    for (takes, expected) in [(true, BLACK), (false, WHITE)] {
        let toml = format!(
            "[[object]]\nmesh='quad'\ntoon={{receive_shadows={takes}}}\n[[object]]\nmesh='cube'\nposition=[2,0,2]"
        );
        assert_eq!(draw(lab.scene(&toml, "light.direction=[1,0,1];toon.shade=#000000")).centre(), expected);
    }
}

#[test]
fn normals_bend_toward_a_sphere_from_either_side_and_follow_the_object() {
    let lab = Lab::new();
    let normal = |keys: &str| {
        let view = "camera.projection=orthographic;camera.height=2;render.view=normals";
        draw(lab.object(keys, view)).normal(128.0 + 63.0, 128.0 - 63.0)
    };
    for (keys, expected) in [
        ("mesh='cube';toon={sphere=1}", Vec3::ONE),
        ("mesh='cube';rotation=[0,90,0];part=[{toon={sphere=0.5}}]", Vec3::ONE.normalize() + Vec3::Z),
        ("mesh='cube';toon={sphere=1,sphere_offset=[0.5,0,0]}", Vec3::new(0.0, 1.0, 1.0)),
        ("mesh='quad';rotation=[0,180,0];toon={sphere=1}", Vec3::new(1.0, 1.0, 0.0)),
    ] {
        assert!(normal(keys).angle_between(expected) < 0.04, "{keys}: {}", normal(keys));
    }
}

#[test]
fn mtoon_shades_by_its_specification() {
    let lab = Lab::new();
    lab.image("grey.png", 2, 2, |_, _| [128, 128, 128, 255]);
    let with = |keys: Value| {
        let mut gltf = Gltf::mtoon(keys);
        gltf.json["images"][0]["uri"] = json!("grey.png");
        gltf.material()["pbrMetallicRoughness"] = json!({ "baseColorFactor": [0.8, 0, 0, 1] });
        gltf
    };
    let (blue, map) = ([0.0, 0.0, 0.6], json!({ "index": 0, "scale": 0.4 }));
    for (keys, facing, expected) in [
        (json!({ "shadeColorFactor": blue }), 0.9, [0.8, 0.0, 0.0]),
        (json!({ "shadeColorFactor": blue, "shadeMultiplyTexture": map }), -0.5, [0.0, 0.0, 0.6 * 0.216]),
        (json!({ "shadingToonyFactor": 0.2, "shadingShiftFactor": 0.7 }), -0.3, [0.8 * 0.75, 0.0, 0.0]),
        (json!({ "shadingToonyFactor": 0, "shadingShiftTexture": map }), 0.3, [0.8 * 0.75, 0.0, 0.0]),
        (
            json!({ "parametricRimColorFactor": [0, 1, 0], "parametricRimLiftFactor": 0.5, "parametricRimFresnelPowerFactor": 2 }),
            1.0,
            [0.8, 0.25, 0.0],
        ),
        (
            json!({ "matcapTexture": map, "matcapFactor": [0, 1, 0], "rimMultiplyTexture": map }),
            1.0,
            [0.8, 0.216 * 0.216, 0.0],
        ),
    ] {
        alike(card(&lab, &with(keys), facing, "", ""), expected);
    }
    let mut painted = Gltf::mtoon(json!({}));
    painted.attribute("COLOR_0", &[[1.0, 0.0, 0.0]; 4]);
    alike(card(&lab, &painted, 1.0, "", ""), [1.0; 3]);
}

#[test]
fn mtoon_0_is_restated_as_1() {
    let (lab, mut gltf) = (Lab::new(), Gltf::mtoon(Value::Null));
    let floats = json!({ "_ShadeShift": -0.2, "_ShadeToony": 0.5 });
    let vectors = json!({ "_Color": [1, 0, 0, 1], "_ShadeColor": [0, 0, 0.5, 1], "_EmissionColor": [0, 0.3, 0, 1] });
    gltf.json["extensions"]["VRM"]["materialProperties"] =
        json!([{ "shader": "VRM/MToon", "floatProperties": floats, "vectorProperties": vectors }]);
    // Its border runs from -0.2 to 0.4.
    alike(card(&lab, &gltf, 0.25, "", ""), [0.75, 0.3, 0.25 * 0.214]);
}

#[test]
fn what_a_scene_or_a_part_gives_overrides_mtoons_own() {
    let (lab, gltf) = (Lab::new(), Gltf::mtoon(json!({ "shadeColorFactor": [0, 0, 1], "shadingShiftFactor": -0.6 })));
    alike(card(&lab, &gltf, 0.3, "", "toon.highlight=0.1"), [0.0, 0.0, 1.0]);
    alike(card(&lab, &gltf, 0.3, "", "toon.shade=#00ff00"), [0.0, 1.0, 0.0]);
    alike(card(&lab, &gltf, 0.3, "part=[{material='skin',toon={threshold=0.12}}]", ""), [1.0; 3]);
    alike(card(&lab, &gltf, 0.3, "toon={shade='#00ff00',enabled=false}", ""), [0.0, 0.0, 1.0]);
}

#[test]
fn mtoons_uvs_scroll_and_turn_as_far_as_its_mask_lets_them() {
    let lab = Lab::new();
    lab.image("half.png", 2, 2, |_, _| [0, 0, 128, 255]);
    let half_turn = std::f32::consts::PI;
    for (keys, expected) in [
        (json!({ "uvAnimationScrollXSpeedFactor": 0.25 }), GREEN),
        (json!({ "uvAnimationScrollYSpeedFactor": 0.5, "uvAnimationMaskTexture": { "index": 1 } }), BLUE),
        (json!({ "uvAnimationRotationSpeedFactor": half_turn / 4.0 }), BLUE),
    ] {
        let mut gltf = Gltf::mtoon(keys);
        gltf.material()["pbrMetallicRoughness"] = json!({ "baseColorTexture": { "index": 0 } });
        push(&mut gltf.json["images"], json!({ "uri": "half.png" }));
        push(&mut gltf.json["textures"], json!({ "source": 1 }));
        lab.write("card.gltf", gltf.text());
        assert_eq!(draw_at(lab.object("mesh='card.gltf'", ""), 2.0).at(98.0, 98.0), expected);
    }
}

#[test]
fn mtoons_layers_go_in_the_order_of_its_queue_and_may_write_depth() {
    let lab = Lab::new();
    // The green layer lies `behind` the red one, and is wider so that its middle is another.
    let top = |red: Value, green: Value, behind: f32, alpha: f32| {
        let mut gltf = Gltf::mtoon(red);
        let layer = |color: [f32; 4], extensions: Value| json!({ "alphaMode": "BLEND", "pbrMetallicRoughness": { "baseColorFactor": color }, "extensions": extensions });
        let red = layer([1.0, 0.0, 0.0, alpha], gltf.material()["extensions"].clone());
        gltf.json["materials"] = json!([red, layer([0.0, 1.0, 0.0, alpha], json!({ "VRMC_materials_mtoon": green }))]);
        let mut second = gltf.json["meshes"][0].clone();
        second["primitives"][0]["material"] = json!(1);
        push(&mut gltf.json["meshes"], second);
        gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, { "mesh": 1, "translation": [0.5, 0, -behind] }]);
        lab.write("layers.gltf", gltf.text());
        draw(lab.object("mesh='layers.gltf'", "render.background=#000000")).linear(128.0, 128.0).truncate()
    };
    let queue = |offset: i32| json!({ "renderQueueOffsetNumber": offset });
    alike(top(queue(-1), queue(-2), 0.0, 0.8), [0.8, 0.16, 0.0]);
    alike(top(queue(-2), queue(-1), 0.0, 0.8), [0.16, 0.8, 0.0]);
    alike(top(queue(-2), queue(-1), 0.2, 1.0), [0.0, 1.0, 0.0]);
    alike(top(json!({ "transparentWithZWrite": true }), queue(0), 0.2, 0.8), [0.8, 0.0, 0.0]);
}

#[test]
fn mtoons_line_is_lit_as_its_surface_and_a_part_can_recolour_it() {
    let (lab, (mut gltf, _)) = (Lab::new(), Gltf::block(Vec3::splat(2.0)));
    let line = json!({ "outlineWidthMode": "screenCoordinates", "outlineWidthFactor": 0.05, "outlineColorFactor": [1, 1, 0], "outlineLightingMixFactor": 0.5, "shadeColorFactor": [0.2, 0.6, 0] });
    gltf.material()["extensions"] = json!({ "VRMC_materials_mtoon": line });
    lab.write("block.gltf", gltf.text());
    let sides = |keys: &str| {
        let picture = draw(lab.object(
            &format!("mesh='block.gltf';outline=true;{keys}"),
            "camera.projection=orthographic;camera.height=4;light.direction=[1,0,0]",
        ));
        [58.0, 198.0].map(|x| picture.linear(x, 128.0)).map(Vec4::truncate)
    };
    let ([left, right], [_, recoloured]) = (sides(""), sides("part=[{outline={color='#00ffff'}}]"));
    alike(left, [0.6, 0.8, 0.0]);
    alike(right, [1.0, 0.5, 0.0]);
    alike(recoloured, [0.0, 0.5, 0.5]);
}
