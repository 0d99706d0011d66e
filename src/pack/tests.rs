use std::path::Path;

use base64::Engine as _;
use glam::UVec2;
use serde_json::json;
use toml::Value;

use super::names::Names;
use super::*;
use crate::asset::Library;
use crate::files::Store;
use crate::scene::{self, Declared, Field, Override, Scene, as_number};

const SCENE: &str = r##"
camera = { fov = 50, position = [1, 2, 5] }
render = { background = "#204060" }
billboard = { mode = "viewpoint", columns = 2, rows = 2, frame_rate = 1 }
outline = { mask = "/a.png", depth_offset = 0.1, taper = 2, mode = "pixels" }
impostor = { views = 3, resolution = 16, distance = 5 }
triplanar = { albedo = "/a.png", normal = "/a.png", layer = [{ albedo = "/a.png", slope = [0, 60] }], height = "/a.png", occlusion = "/a.png", hex = true }
object = [
    { name = "it", mesh = "/flag.gltf", outline = { source = "scene" }, triplanar = true, path = [1, 0, 1], scatter = { count = 2, size = [2, 2, 2] } },
    { name = "card", mesh = "quad", texture = "/a.png", alpha = "blend", billboard = true },
    { name = "block", mesh = "cube", shading = "pbr", outline = true, triplanar = true },
    { name = "far", mesh = "cube", impostor = true },
    { name = "ground", mesh = "cube", scale = [30, 1, 30] },
    { name = "avatar", mesh = "/flag.gltf", outline = true, part = [{ opacity = 1 }] },
]
emitter = [{ texture = "/a.png", alpha = "add", rate = 2, bursts = [{ count = 2 }] }]
beam = [{}]
lamp = [{ position = [0, 2, 0] }]
"##;

/// What else has to be set for a key to change the picture at all.
const CONTEXT: &[(&str, &str)] = &[
    ("camera.height", "camera.projection=orthographic"),
    ("light.clouds", "render.background=sky"),
    ("light.environment_turn", "light.environment=/a.png"),
    ("light.environment_intensity", "light.environment=/a.png"),
    ("render.occlusion_radius", "render.occlusion=1"),
    ("triplanar.parallax_version", "triplanar.parallax=0.1"),
    ("triplanar.mask", "triplanar.layer.0.mask=texture-r"),
    ("triplanar.layer.slope_softness", "object.block.rotation=[59.5,0,0]"),
    ("triplanar.layer.slope_noise", "object.block.rotation=[60,0,0]"),
    ("triplanar.layer.height", "object.block.rotation=[60,0,0]"),
    ("triplanar.layer.height_blend", "object.block.rotation=[60,0,0]"),
    ("triplanar.layer.from_above", "object.block.rotation=[50,0,0]"),
    ("triplanar.layer.slope", "object.block.rotation=[60,0,0]"),
    ("triplanar.layer.noise_scale", "triplanar.layer.0.patches=0.5"),
    ("triplanar.layer.seed", "triplanar.layer.0={patches=0.5,seed=4}"),
    ("triplanar.layer.green_down", "triplanar.layer.0.normal=/a.png"),
    ("triplanar.layer.altitude", "triplanar.layer.0.altitude=[0,9]"),
    ("triplanar.layer.altitude_softness", "triplanar.layer.0.altitude=[0,9]"),
    ("triplanar.layer.altitude_noise", "triplanar.layer.0.altitude=[0.5,9]"),
    ("object.paint_r", "triplanar.layer.0={mask='vertex-r'}"),
    ("object.paint_g", "triplanar.layer.0={mask='vertex-g'}"),
    ("object.paint_b", "triplanar.layer.0={mask='vertex-b'}"),
    ("object.paint_a", "triplanar.layer.0={mask='vertex-a'}"),
    ("lamp.parent", "object.ground.position=[0,1,0]"),
    ("billboard.axis", "billboard.mode=axis"),
    ("outline.reference_distance", "outline.mode=world"),
    ("outline.unit", "outline.mode=world"),
    ("outline.wobble_rate", "outline.wobble=1"),
    ("toon.rim_pixels", "toon.rim=1"),
    ("outline.glow", "outline.mode=flood"),
    ("outline.through_walls", "outline.mode=flood"),
    ("outline.max_width", "outline.thickness=30"),
    ("outline.mask", "outline.width_mask=texture-r"),
    ("triplanar.vertex_colors", "object.block.mesh=mushroom"),
    ("impostor.frames", "object.far.mesh=/flag.gltf"),
    ("triplanar.projection", "object.block.rotation=[30,30,30]"),
    ("triplanar.height", "object.block.rotation=[60,0,0]"),
    ("object.side_files", "object.it.triplanar=false"),
    ("object.seed", "object.it.mesh=boulder"),
    ("object.cutoff", "object.it.alpha=cutout"),
    ("object.texture", "object.it.triplanar=false"),
    ("object.two_sided", "object.it.mesh=cube"),
    ("outline.inner_angle", "outline={inner=2,inner_angle=85}"),
    ("toon.highlight_size", "toon.highlight=1"),
    ("toon.rim_width", "toon.rim=1"),
    ("toon.rim_power", "toon.rim=1"),
    ("toon.rim_lift", "toon={rim=1,rim_power=2}"),
    ("emitter.extent", "emitter.0.shape=box"),
    ("emitter.swirl_size", "emitter.0.turbulence=1"),
    ("beam.frequency", "beam.0.pulse=1"),
    ("toon.matcap_color", "toon.matcap=/a.png"),
    ("toon.sphere_offset", "toon.sphere=1"),
    ("part.node", "object.avatar.part.0.color=#ff0000"),
    ("part.material", "object.avatar.part.0.color=#ff0000"),
    ("part.outline", "object.avatar.outline=false"),
    ("part.toon", "object.avatar.part.0.toon.steps=5"),
    ("object.toon", "object.it.toon.steps=5"),
];

/// One MToon triangle, with vertex colours, a morph target and a clip.
fn flag() -> Vec<u8> {
    let (corners, colors, keys) =
        ([0., 0., 0., 1., 0., 0., 0., 1., 0.], [0.2, 0.3, 0.4, 0.5], [0., 2., 0., 0., 0., 0., 1., 0.]);
    let numbers: Vec<f32> = [&corners[..], &colors.repeat(3), &keys].concat();
    let accessor = |first: usize, count: usize, kind: &str| json!({ "bufferView": 0, "byteOffset": first * 4, "componentType": 5126, "count": count, "type": kind });
    let bytes = base64::prelude::BASE64_STANDARD.encode(bytemuck::cast_slice(&numbers));
    let document = json!({
        "asset": { "version": "2.0" },
        "buffers": [{ "byteLength": 116, "uri": format!("data:application/octet-stream;base64,{bytes}") }],
        "bufferViews": [{ "buffer": 0, "byteLength": 116 }],
        "accessors": [accessor(0, 3, "VEC3"), accessor(9, 3, "VEC4"), accessor(21, 2, "SCALAR"), accessor(23, 2, "VEC3")],
        "images": [{ "uri": "a.png" }],
        "textures": [{ "source": 0 }],
        "materials": [{ "name": "cloth", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } }, "extensions": { "VRMC_materials_mtoon": { "outlineWidthMode": "worldCoordinates", "outlineWidthFactor": 0.1 } } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0, "COLOR_0": 1 }, "material": 0, "targets": [{ "POSITION": 0 }] }] }],
        "nodes": [{ "mesh": 0, "name": "flag" }],
        "scenes": [{ "nodes": [0] }],
        "animations": [{ "samplers": [{ "input": 2, "output": 3 }], "channels": [{ "sampler": 0, "target": { "node": 0, "path": "translation" } }] }],
    });
    document.to_string().into()
}

pub fn files() -> Library {
    let image = |seed: u64| {
        let mut random = fastrand::Rng::with_seed(seed);
        looks::png(image::RgbaImage::from_fn(4, 4, |_, _| image::Rgba([(); 4].map(|()| random.u8(30..220)))), false)
            .unwrap()
    };
    Library::reading(Store::of(
        [
            ("/a.png", image(1)),
            ("/b.png", image(2)),
            ("/other/a.png", image(3)),
            ("/set/a_roughness.png", image(4)),
            ("/flag.gltf", flag()),
            ("/a.json", br#"{ "frames": [{ "frame": { "w": 4, "h": 4 } }] }"#.into()),
        ]
        .map(|(path, bytes)| (path.into(), bytes)),
    ))
}

/// Values that a key does not have now. A choice gives all its others.
fn other_values(field: &Field, now: &Value) -> Vec<Value> {
    let shifted = |value: &Value| {
        let (number, (least, most)) = (as_number(value).unwrap(), field.slider);
        let step = if matches!(field.kind, scene::Kind::Whole) { 1.0 } else { ((most - least) * 0.3).min(7.3) };
        Value::from(if number + step <= field.range.1 { number + step } else { number - step })
    };
    match field.kind {
        scene::Kind::Switch => vec![(!now.as_bool().unwrap()).into()],
        scene::Kind::Table(_) => vec![(*now == Value::from(false)).into()],
        scene::Kind::Number | scene::Kind::Whole => vec![shifted(now)],
        scene::Kind::Vector(_) => vec![Value::Array(now.as_array().unwrap().iter().map(shifted).collect())],
        scene::Kind::Color => vec!["#123456".into()],
        scene::Kind::Background => ["sky", "transparent", "#123456"].map(Value::from).into(),
        scene::Kind::Choice(choices) => {
            choices.iter().filter(|it| it.name != now.to_string().trim_matches('"')).map(|it| it.name.into()).collect()
        }
        scene::Kind::Image | scene::Kind::Panorama => vec!["/b.png".into()],
        scene::Kind::Mesh => vec!["cube".into()],
        scene::Kind::Look => vec!["ink".into()],
        scene::Kind::Clips => vec!["/flag.gltf".into()],
        scene::Kind::Sheet => vec!["/a.json".into()],
        scene::Kind::Folder => vec!["/set".into()],
        scene::Kind::Files => vec![vec!["/other/a.png"].into()],
        scene::Kind::Matrix => vec![vec![1, 0, 0, 1, 2, 0, 0, 0, 1].into()],
        scene::Kind::Weights => vec![toml::toml! { 0 = 0.5 }.into()],
        scene::Kind::Paint => vec![vec![vec![0, 0, 0, 1, 2]].into()],
        scene::Kind::Curve => vec![vec![vec![0, 0], vec![1, 2]].into()],
        scene::Kind::Gradient => vec![vec![vec![Value::from(0), "#123456".into()]].into()],
        scene::Kind::List(_) if field.key == "bursts" => vec![vec![toml::toml! { time = 1 }].into()],
        scene::Kind::List(_) if field.key == "layer" => vec![vec![toml::toml! { tint = "#123456" }].into()],
        scene::Kind::List(_) => vec![vec![toml::toml! { color = "#123456" }].into()],
        scene::Kind::Names => vec![vec!["cloth"].into()],
        scene::Kind::Text => vec![if field.key == "clip" { "none" } else { "ground" }.into()],
    }
}

/// Each key as the reference names it, as `--set` reaches it in the scene above, and its field.
fn every_key(scene: &Scene) -> Vec<(String, String, Field)> {
    let tables = Scene::table_names().map(|table| {
        (
            table,
            if Scene::LISTS.contains(&table) { format!("{table}.0") } else { table.into() },
            scene.group(table, 0).unwrap().fields(),
        )
    });
    let all = tables.chain([
        ("scatter", "object.0.scatter".into(), scene::Scatter::FIELDS),
        ("triplanar.layer", "triplanar.layer.0".into(), scene::Layer::FIELDS),
        ("part", "object.5.part.0".into(), scene::PartSettings::FIELDS),
        ("emitter.bursts", "emitter.0.bursts.0".into(), scene::Burst::FIELDS),
    ]);
    all.flat_map(|(table, prefix, fields)| {
        fields.iter().map(move |it| (format!("{table}.{}", it.key), format!("{prefix}.{}", it.key), *it))
    })
    .collect()
}

/// Changes each key in turn. Either the pack's files change, or it says that the key is not carried.
fn every_key_is_carried_or_listed(engine: Engine) {
    let (base, mut library) = (Scene::from_toml(SCENE, Path::new("/")).unwrap(), files());
    let open = || Ok(crate::render::tests::renderer());
    let baker = Baker::new(crate::shader::Shaders::embedded(), &open);
    let mut packed = |scene: &Scene| {
        library.load(scene, &|_| {}).unwrap();
        let request = Request {
            scene,
            library: &library,
            engine,
            name: "pack",
            time: 1.3,
            size: UVec2::new(64, 48),
            only: None,
            creases: false,
            progress: &|_| {},
        };
        let mut pack = pollster::block_on(pack(&request, &baker)).unwrap();
        let readme = String::from_utf8(pack.folder.0.remove("README.md").unwrap()).unwrap();
        assert!(pack.gaps.iter().all(|gap| readme.contains(&format!("`{}`", gap.key))));
        pack
    };
    let (plain, keys, mut dropped) = (packed(&base), every_key(&base), Vec::new());
    assert!(packed(&base).folder == plain.folder, "the same scene gives other files");
    assert_eq!(keys.len(), scene::reference::markdown().lines().filter(|it| it.starts_with("| `")).count());
    for (key, address, field) in keys {
        let mut before = base.clone();
        let context = CONTEXT.iter().find(|it| it.0 == key).map(|it| it.1.parse::<Override>().unwrap());
        let own = context.map(|it| before.apply(&it).map(|()| packed(&before)).unwrap());
        let now = before
            .flatten()
            .get(&address)
            .cloned()
            .or_else(|| {
                scene::Group::get(&before.objects[5].part.0[0].settings, field.key).filter(|_| key.starts_with("part."))
            })
            .or_else(|| {
                scene::Group::get(&before.emitters[0].bursts[0], field.key).filter(|_| key.starts_with("emitter."))
            })
            .or_else(|| {
                scene::Group::get(&before.triplanar.layer[0], field.key).filter(|_| key.starts_with("triplanar."))
            })
            .or_else(|| scene::Group::get(&before.objects[0].scatter()?, field.key))
            .unwrap();
        let has_effect = other_values(&field, &now).into_iter().map(|value| {
            let mut after = before.clone();
            after.set(&address, &value).unwrap();
            let pack = packed(&after);
            let earlier = own.as_ref().unwrap_or(&plain);
            let is_listed = pack.gaps.iter().any(|gap| gap.key == key || key.starts_with(&format!("{}.", gap.key)));
            let takes_away_a_gap = pack.gaps.len() < earlier.gaps.len();
            (value, is_listed || takes_away_a_gap || pack.folder != earlier.folder)
        });
        let silent: Vec<Value> =
            has_effect.filter(|it| !it.1).map(|it| it.0).filter(|it| !is_same_anyway(&key, it)).collect();
        dropped.extend(silent.iter().map(|value| format!("{key} = {value}")));
    }
    assert!(dropped.is_empty(), "{engine:?} drops {dropped:#?}");
}

/// `auto` has come to this already.
fn is_same_anyway(key: &str, value: &Value) -> bool {
    // A layer's name is for the window alone.
    (key, value.as_str()) == ("outline.source", Some("scene")) || key == "triplanar.layer.name"
}

#[test]
fn godot_carries_or_lists_every_key() {
    every_key_is_carried_or_listed(Engine::Godot);
}

#[test]
fn three_carries_or_lists_every_key() {
    every_key_is_carried_or_listed(Engine::Three);
}

#[test]
fn unity_carries_or_lists_every_key() {
    every_key_is_carried_or_listed(Engine::Unity);
}

#[test]
fn bevy_carries_or_lists_every_key() {
    every_key_is_carried_or_listed(Engine::Bevy);
}

#[test]
fn gltf_carries_or_lists_every_key() {
    every_key_is_carried_or_listed(Engine::Gltf);
}

#[test]
fn any_text_gives_a_name_of_its_own_that_is_safe_everywhere() {
    let (mut random, mut names, mut seen) =
        (fastrand::Rng::with_seed(3), Names::default(), std::collections::BTreeSet::new());
    let words = [
        "a",
        "A",
        "_2",
        "..",
        "/",
        "\\",
        "\"",
        "*/",
        "\n",
        "con",
        "COM1",
        "빛",
        "İ",
        "{{name}}",
        "%",
        " ",
        &"é".repeat(90),
    ];
    for _ in 0..2000 {
        let text: String = (0..random.usize(..4)).map(|_| words[random.usize(..words.len())]).collect();
        let name = names.plain(&text, "thing");
        assert!(
            name.chars().all(|it| it.is_alphanumeric() || it == '_') && (1..80).contains(&name.len()),
            "{text}: {name}"
        );
        assert!(!["con", "com1"].contains(&name.as_str()) && seen.insert(name.to_lowercase()), "{text}: {name}");
    }
}
