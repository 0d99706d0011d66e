//! A look, written back into the avatar that it was tuned on.

use glam::Vec3;
use serde_json::{Value, json};

use crate::gltf_writer::Gltf;
use crate::support::*;

/// A block with an MToon material, or an unlit one, and much that has nothing to do with its look.
pub fn avatar(is_legacy: bool, is_mtoon: bool) -> Gltf {
    let (mut gltf, _) = Gltf::block(Vec3::splat(2.0));
    gltf.material()["name"] = "skin".into();
    let (meta, springs) = (
        json!({ "name": "빛", "licenseUrl": "https://vrm.dev/licenses/1.0/" }),
        json!([{ "stiffness": 0.30000001192092896 }]),
    );
    if is_legacy {
        let properties = json!({
            "name": "skin",
            "shader": if is_mtoon { "VRM/MToon" } else { "VRM/UnlitTexture" },
            "floatProperties": { "_OutlineWidthMode": 1, "_OutlineWidth": 5, "_IndirectLightIntensity": 0.1 },
            "vectorProperties": { "_Color": [1, 0.5, 0.2, 1], "_ShadeColor": [0.5, 0.2, 0.4, 1], "_OutlineColor": [0, 0, 1, 1] },
        });
        gltf.json["extensions"] =
            json!({ "VRM": { "meta": meta, "secondaryAnimation": springs, "materialProperties": [properties] } });
        return gltf;
    }
    if is_mtoon {
        let line =
            json!({ "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.05, "giEqualizationFactor": 0.7 });
        gltf.material()["extensions"]["VRMC_materials_mtoon"] = line;
    }
    gltf.json["extensions"] = json!({ "VRMC_vrm": { "meta": meta }, "VRMC_springBone": { "springs": springs } });
    gltf
}

fn opened(lab: &Lab, name: &str) -> (Value, Vec<u8>) {
    let bytes = std::fs::read(lab.path(name)).unwrap();
    let glb = gltf::Glb::from_slice(&bytes).unwrap();
    (serde_json::from_slice(&glb.json).unwrap(), glb.bin.unwrap().into())
}

#[test]
fn an_avatar_that_was_not_tuned_comes_back_as_it_was() {
    for is_legacy in [false, true] {
        let lab = Lab::new();
        lab.write("me.vrm", avatar(is_legacy, true).glb());
        lab.run("pack me.vrm --engine vrm -o out");
        assert_eq!(Vec::from_iter(lab.names("out").into_iter().filter(|it| !it.starts_with('.'))), ["me.vrm"]);
        assert_eq!(opened(&lab, "out/me.vrm"), opened(&lab, "me.vrm"));
    }
}

#[test]
fn the_look_is_in_the_file_in_its_own_version_and_all_else_stays() {
    let look = "color='#c0ffff';toon={shade='#4080c0',threshold=0.45,softness=0.5,linear=true,rim=0.5,rim_power=3,rim_color='#00ff00',matcap='corners.png',matcap_color='#404040'};outline={mode='pixels',thickness=6,color='#802000',welded=false,light_tint=0}";
    for (is_legacy, is_mtoon) in [(false, true), (true, true), (false, false), (true, false)] {
        let lab = Lab::new();
        lab.write("me.vrm", avatar(is_legacy, is_mtoon).glb());
        let look = if is_mtoon {
            look
        } else {
            "color='#c0ffff';outline={mode='world',thickness=6,color='#802000',welded=false}"
        };
        lab.write("tuned.toml", format!("[[object]]\nmesh='me.vrm'\n{}", look.replace(';', "\n")));
        lab.run("pack tuned.toml --engine vrm -o out --size 256x256");
        let picture = |keys: &str| draw(lab.object(&format!("rotation=[25,35,0];{keys}"), "render.shadows=false"));
        let (tuned, returned) =
            (picture(&format!("mesh='me.vrm';{look}")), picture("mesh='out/me.vrm';outline={welded=false}"));
        assert!(tuned.difference(&picture("mesh='me.vrm';outline=true")) > 0.02);
        assert!(tuned.difference(&returned) < 0.002, "{is_legacy} {is_mtoon}: {}", tuned.difference(&returned));

        let ((mut before, data), (mut after, grown)) = (opened(&lab, "me.vrm"), opened(&lab, "out/me.vrm"));
        assert!(grown.starts_with(&data));
        let kept = if is_legacy {
            "/extensions/VRM/materialProperties/0/floatProperties/_IndirectLightIntensity"
        } else {
            "/materials/0/extensions/VRMC_materials_mtoon/giEqualizationFactor"
        };
        assert!(!is_mtoon || (before.pointer(kept).is_some() && before.pointer(kept) == after.pointer(kept)));
        assert_eq!(after["materials"][0]["extensions"]["VRMC_materials_mtoon"].is_object(), !is_legacy);
        for json in [&mut before, &mut after] {
            json.pointer_mut("/extensions/VRM/materialProperties").map(Value::take);
        }
        ["extensions", "nodes", "meshes", "accessors"].into_iter().for_each(|key| assert_eq!(before[key], after[key]));
    }
}

#[test]
fn what_mtoon_cannot_hold_is_named_and_only_one_avatar_is_taken() {
    let lab = Lab::new();
    lab.write("me.vrm", avatar(false, true).glb());
    let keys = [
        "toon.steps=4",
        "toon.face=true",
        "toon.rim=1",
        "outline.mode=edges",
        "outline.wobble=2",
        "outline.creases=true",
        "object.0.flatten=1",
    ];
    let output =
        lab.command(&format!("pack me.vrm --engine vrm -o out --set {}", keys.join(" --set "))).output().unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert_eq!(said.matches("not carried").count(), keys.len(), "{said}");
    assert!(
        keys.iter().all(|it| said.contains(&format!("{}:", it.split('=').next().unwrap().replace(".0", "")))),
        "{said}"
    );

    lab.write("two.toml", "object=[{name='a',mesh='me.vrm'},{name='b',mesh='me.vrm'},{mesh='plane'}]");
    lab.refuses("pack two.toml --engine vrm -o two", &["2 VRM avatars", "--only"]);
    lab.run("pack two.toml --engine vrm -o two --only b");
    lab.refuses("pack outlines --engine vrm -o none", &["no VRM avatar"]);
    lab.refuses("addon ink --engine vrm -o none", &["VRM has no add-on"]);
}
