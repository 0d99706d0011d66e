//! Finds the settings of a scene that an engine's pack does not carry.

use std::collections::BTreeSet;

use anyhow::Result;
use glam::Vec3;

use super::gap::Gap;
use super::request::Engine::{self, Bevy, Gltf, Godot, Three, Unity, Vrm};
use super::request::Request;
use super::triangles::Triangles;
use super::vrm;
use crate::asset::{Library, Slot, Wrap};
use crate::scene::{self, Alpha, Group, MaskSource, Scene, Shading};
use crate::stage::{Line, Material, Part, Stage, Thing};

/// Godot gives each look of flood outline a render layer of its own.
pub const MOST_GODOT_FLOODS: usize = 8;

#[derive(Clone, Copy)]
enum When {
    Changed,
    Is(&'static str),
}

use When::{Changed, Is};

/// A VRM holds no scene, so it has rules of its own.
const ALL: &[Engine] = &[Three, Godot, Unity, Bevy, Gltf];
const WITH_SHADERS: &[Engine] = &[Three, Godot, Unity, Bevy];

/// Keys, or whole tables, with the engines that lack them. The first rule that fits a key counts.
const RULES: &[(&[&str], When, &[Engine], &str)] = &[
    (&["render.view"], Changed, ALL, "the shaded picture is packed"),
    (&["render.floor"], Changed, ALL, "the floor is only for looking"),
    (&["flare"], Changed, ALL, "there is no lens flare"),
    (&["overlay"], Changed, ALL, "there are no overlays"),
    (&["compare"], Changed, ALL, "only the left side of a comparison is packed"),
    (&["render.sort"], Changed, ALL, "the engine chooses the order of what is translucent"),
    (&["billboard.version", "triplanar.layout"], Changed, ALL, "the correct maths takes the tutorial's place"),
    (&["outline.version", "triplanar.parallax_version"], Changed, ALL, "the correct maths takes the tutorial's place"),
    (
        &["outline.mode"],
        Is("edges"),
        &[Unity, Bevy],
        "a hull with inner lines takes its place, and draws none where things meet",
    ),
    (&["outline.mode"], Is("edges"), &[Gltf, Vrm], "a hull of the same width draws the silhouettes alone"),
    (
        &["toon.rim_pixels"],
        Changed,
        WITH_SHADERS,
        "the width is found from the surface's curve, so a flat face has no rim",
    ),
    (&["outline.wobble", "outline.wobble_rate"], Changed, &[Gltf, Vrm], "the line is even"),
    (&["object.flatten"], Changed, &[Gltf, Vrm], "it keeps its perspective"),
    (&["toon.face", "toon.face_map"], Changed, &[Vrm], "the face is shaded by its normals"),
    (&["toon.steps", "toon.ramp"], Changed, &[Vrm], "MToon has two tones"),
    (&["toon.highlight"], Changed, &[Vrm], "MToon has no highlight; a matcap can draw one"),
    (&["toon.sphere"], Changed, &[Vrm], "the mesh keeps its own normals"),
    (&["toon.receive_shadows"], Changed, &[Vrm], "only VRM 0.x holds this"),
    (&["object.shading"], Is("pbr"), &[Vrm], "an MToon material stays one"),
    (
        &["object.shading"],
        Is("unlit"),
        &[Vrm],
        "its shade has the colour of its lit side, and the light still tints both",
    ),
    (&["triplanar.parallax"], Changed, &[Gltf], "the baked maps have no depth"),
    (&["object.triplanar"], Changed, &[Vrm], "MToon reads its maps by UVs"),
    (&["object.billboard", "object.impostor"], Changed, &[Vrm], "the mesh is drawn as it is"),
    (&["object.visible", "object.hidden"], Changed, &[Vrm], "hidden parts stay in the file, as they were"),
    (&["object.shadow"], Changed, &[Vrm], "this is up to the viewer"),
    (
        &["object.paint", "outline.lit_ratio", "outline.taper", "outline.min_width", "outline.max_width"],
        Changed,
        &[Vrm],
        "only a mask texture varies the line's width",
    ),
    (&["triplanar.normal_blend"], Is("tutorial"), WITH_SHADERS, "surface-gradient takes the tutorial's place"),
    (&["outline.mode"], Is("flood"), &[Gltf, Vrm], "a hull of the same width takes the flood's place"),
    (&["outline.glow", "outline.through_walls"], Changed, &[Gltf, Vrm], "only a flood has this"),
    (&["render.bloom"], Changed, WITH_SHADERS, "the engine's own bloom spreads the light, in a shape of its own"),
    (
        &["render.occlusion"],
        Changed,
        &[Godot],
        "SSAO takes its place, except in Mobile, and darkens only what a light reaches",
    ),
    (
        &["render.occlusion", "render.occlusion_radius"],
        Changed,
        &[Three, Unity, Bevy],
        "the pack's materials take no ambient occlusion",
    ),
    (&["light.environment"], Changed, &[Unity], "its diffuse light is three colours: from above, the sides and below"),
    (&["object.intensity"], Changed, &[Gltf, Vrm], "a colour goes no higher than white"),
    (&["billboard.soft"], Changed, &[Gltf], "quads meet surfaces with a hard edge"),
    (&["emitter"], Changed, &[Gltf], "there are no particles"),
    (&["beam"], Changed, &[Gltf], "there are no beams"),
    (&["impostor", "object.impostor"], Changed, &[Gltf], "the mesh itself is drawn"),
    (&["outline.inner", "outline.inner_angle"], Changed, &[Gltf, Vrm], "there are no inner lines"),
    (
        &["toon.sphere", "toon.sphere_offset"],
        Changed,
        &[Gltf],
        "the normals are bent, but the viewer lights them physically",
    ),
    (&["toon", "object.toon"], Changed, &[Gltf], "the viewer lights every surface physically"),
    (&["object.shading"], Is("toon"), &[Gltf], "the viewer lights it physically"),
    (&["object.alpha"], Is("add"), &[Gltf, Vrm], "it is blended, and adds no light"),
    (&["object.sheet"], Changed, &[Gltf], "it shows its first frame from the front, and does not turn"),
    (&["object.billboard"], Changed, &[Gltf], "it faces the packed camera, and does not turn"),
    (&["object.outline"], Changed, &[Gltf], "its response to the camera: the hull is fixed for the packed view"),
    (&["object.path", "object.period"], Changed, &[Gltf], "it stands where it is at the packed time"),
    (&["object.clip_offset"], Changed, &[Gltf], "it moves the packed pose, but the clip starts at its beginning"),
    (&["object.text"], Changed, &[Gltf], "other things can hide the caption"),
    (
        &["billboard.spin_rate", "billboard.scroll", "billboard.frame_rate", "billboard.cross_fade"],
        Changed,
        &[Gltf],
        "it holds still at the packed time",
    ),
    (&["billboard.near_fade"], Changed, &[Gltf], "quads do not fade near the camera"),
    (&["outline.depth_offset", "outline.depth_mask"], Changed, &[Gltf, Vrm], "the hull is not pushed back"),
    (&["outline.surface_tint", "outline.light_tint"], Changed, &[Gltf], "the line has one colour"),
    (&["outline.surface_tint"], Changed, &[Vrm], "the line has one colour"),
    (&["scatter.vary"], Changed, &[Gltf], "copies differ in size, but not in brightness"),
    (&["render.background"], Is("sky"), &[Gltf], "the viewer has its own background"),
    (
        &[
            "render",
            "object.shadow",
            "light.ambient",
            "light.sky",
            "light.horizon",
            "light.ground",
            "light.clouds",
            "light.haze",
            "light.environment",
            "light.environment_turn",
            "light.environment_intensity",
        ],
        Changed,
        &[Gltf],
        "this is up to the viewer",
    ),
];

/// Each group of settings that is in force, with its defaults and its table's name.
fn each_in_force(scene: &Scene, stage: &Stage, mut visit: impl FnMut(&str, &dyn Group, &dyn Group)) {
    let plain = Scene::default();
    for table in ["camera", "light", "render", "flare", "overlay", "compare"] {
        scene
            .group(table, 0)
            .into_iter()
            .zip(plain.group(table, 0))
            .for_each(|(own, default)| visit(table, own, default));
    }
    let shown = BTreeSet::from_iter(stage.parts.iter().map(|it| it.object));
    for object in shown.into_iter().flat_map(|it| scene.objects[it].with_each_part()) {
        let object = &*object;
        visit("object", object, &scene::Object::default());
        object.billboard.over(&scene.billboard).inspect(|it| visit("billboard", it.as_ref(), &plain.billboard));
        object.outline.over(&scene.outline).inspect(|it| visit("outline", it.as_ref(), &plain.outline));
        object.triplanar.over(&scene.triplanar).inspect(|it| visit("triplanar", it.as_ref(), &plain.triplanar));
        object.impostor.over(&scene.impostor).inspect(|it| visit("impostor", it.as_ref(), &plain.impostor));
        object.scatter().inspect(|it| visit("scatter", it, &scene::Scatter::default()));
        if object.shading == Shading::Toon {
            visit("toon", object.toon_over(&scene.toon).as_ref(), &plain.toon);
        }
    }
    for effect in &stage.effects {
        if let Thing::Emitter(index) = effect.thing {
            let billboard = scene.emitters[index].billboard.over(&scene.billboard);
            billboard.inspect(|it| visit("billboard", it.as_ref(), &plain.billboard));
        }
    }
}

fn rule_for(engine: Engine, key: &str, value: Option<&str>, is_changed: bool) -> Option<&'static str> {
    let names = |it: &&str| *it == key || Some(*it) == key.split('.').next();
    let fits = |when: When| if let Is(choice) = when { value == Some(choice) } else { is_changed };
    RULES
        .iter()
        .find(|(keys, when, engines, _)| keys.iter().any(names) && fits(*when) && engines.contains(&engine))
        .map(|it| it.3)
}

pub fn find(request: &Request<'_>) -> Result<Vec<Gap>> {
    let (scene, engine) = (&*request.library.dressed(request.scene), request.engine);
    let (mut stage, mut gaps) = (request.stage(request.time)?, BTreeSet::new());
    if engine == Vrm {
        let avatar = vrm::avatar_of(scene, &stage)?;
        stage.parts.retain(|part| part.object == avatar);
        gaps.extend(vrm::gaps(&stage, avatar));
    }
    let stage = &stage;
    each_in_force(scene, stage, |table, own, default| {
        for (key, value) in own.values() {
            let (is_changed, key) = (default.get(&key).as_ref() != Some(&value), format!("{table}.{key}"));
            gaps.extend(rule_for(engine, &key, value.as_str(), is_changed).map(|instead| Gap { key, instead }));
        }
    });
    let has = |wanted: fn(&Thing) -> bool| stage.effects.iter().any(|it| wanted(&it.thing));
    let tables = [
        ("compare", scene.right.is_some()),
        ("emitter", has(|it| matches!(it, Thing::Emitter(_)))),
        ("beam", has(|it| matches!(it, Thing::Beam(_)))),
    ];
    for (key, is_there) in tables {
        gaps.extend(rule_for(engine, key, None, is_there).map(|instead| Gap { key: key.into(), instead }));
    }
    if !request.creases && Triangles::count(request).map(|it| it.exact > it.plain)? {
        let instead =
            "the hull is less even along hard edges; --creases, or Exact corners in the window, adds its strips";
        gaps.insert(Gap { key: "outline.creases".into(), instead });
    }
    let found = of_pairs(scene, request.library, stage)
        .into_iter()
        .filter(|(_, is_so, engines, _)| *is_so && engines.contains(&engine));
    gaps.extend(found.map(|(key, _, _, instead)| Gap { key: key.into(), instead }));
    // One line says all that there is to say of a comparison.
    gaps.retain(|gap| !(scene.right.is_some() && gap.key.starts_with("compare.")));
    Ok(gaps.into_iter().collect())
}

/// For an add-on with the looks that a scene's objects are drawn in.
pub fn of_worn_looks(request: &Request<'_>) -> Result<Vec<Gap>> {
    let (scene, mut library) = (super::scene_of_worn_looks(request)?, request.library.clone());
    library.load(&scene, &|_| {})?;
    of_looks(&Request { scene: &scene, library: &library, only: None, ..*request })
}

/// For an add-on. Each of the scene's objects stands for a look.
pub fn of_looks(request: &Request<'_>) -> Result<Vec<Gap>> {
    let (mut gaps, scene) = (find(request)?, request.scene);
    let any = |test: &dyn Fn(&scene::Object) -> bool| {
        scene.objects.iter().flat_map(|it| it.with_each_part()).any(|it| test(&it))
    };
    let more = [
        ("toon.sphere", any(&|it| it.toon_over(&scene.toon).sphere > 0.0), "the mesh keeps its own normals"),
        (
            "impostor",
            any(&|it| it.impostor.on && request.library.model(it).is_some_and(|it| it.clips.is_empty())),
            "each still mesh gets its own, with no parallax or emission, and a mesh that bends gets none",
        ),
    ];
    gaps.extend(more.into_iter().filter(|it| it.1).map(|(key, _, instead)| Gap { key: key.into(), instead }));
    Ok(gaps)
}

/// What is lost only where two things meet: a key, whether the scene has that case, the engines and the outcome.
fn of_pairs(
    scene: &Scene,
    library: &Library,
    stage: &Stage,
) -> Vec<(&'static str, bool, &'static [Engine], &'static str)> {
    let any = |test: &dyn Fn(&Material) -> bool| stage.parts.iter().any(|part| test(&part.material));
    let has_more_joints_than = |most: usize| stage.parts.iter().any(|it| 4 * it.mesh.geometry.influences.len() > most);
    let mut models = scene.objects.iter().filter(|it| it.visible).filter_map(|it| library.model(it));
    let has_visibility_keys = models.any(|it| !it.nodes_with_visibility_keys().is_empty());
    let hierarchy = scene.hierarchy();
    let paths_above = |name: &str| {
        hierarchy
            .find(name)
            .map_or(0, |it| hierarchy.lineage(it).filter(|it| scene.objects[*it].path != Vec3::ZERO).count())
    };
    let emitters = || {
        stage
            .effects
            .iter()
            .filter_map(|it| if let Thing::Emitter(index) = it.thing { Some(&scene.emitters[index]) } else { None })
    };
    let wraps_oddly = |it: &Material| {
        Slot::ALL
            .iter()
            .filter_map(|slot| it.map(*slot))
            .any(|map| map.wrap[0] != map.wrap[1] || map.wrap[0] == Wrap::Mirror)
    };
    let splits_uvs = |it: &Material| {
        it.map(Slot::OutlineMask).zip(it.map(Slot::Base)).is_some_and(|(mask, base)| mask.second_uvs != base.second_uvs)
    };
    let floods = stage.parts.iter().filter_map(|it| {
        Some((it.material.line.as_ref().filter(|it| it.is_flood() || it.has_edges())?, it.material.is_lit()))
    });
    let flood_looks = BTreeSet::from_iter(floods.map(|(it, is_lit)| {
        (
            [it.thickness, it.glow, it.color.x, it.color.y, it.color.z].map(f32::to_bits),
            it.settings.through_walls,
            is_lit,
        )
    }));
    let any_edges = |test: &dyn Fn(&Part, &Line) -> bool| {
        stage.parts.iter().any(|part| part.material.line.as_ref().is_some_and(|it| it.has_edges() && test(part, it)))
    };
    vec![
        (
            "outline.mode",
            any_edges(&|_, _| true),
            WITH_SHADERS,
            "two things that meet get a line between them only if they have the same line",
        ),
        (
            "outline.width_mask",
            any_edges(&|part, line| {
                line.settings.width_mask != MaskSource::None || !part.mesh.geometry.widths.is_empty()
            }),
            WITH_SHADERS,
            "masks and paint do not vary the width of edges",
        ),
        (
            "object.shadow",
            any(&|it| it.casts_shadow && it.holds_its_size()),
            WITH_SHADERS,
            "a billboard with a screen size casts none",
        ),
        (
            "render.sort",
            emitters().any(|it| it.alpha == scene::ParticleAlpha::Blend),
            WITH_SHADERS,
            "each stream is sorted by itself, in up to 64 slices of depth",
        ),
        (
            "emitter.parent",
            emitters().any(|it| paths_above(&it.parent) > 1),
            WITH_SHADERS,
            "particles trail along the nearest path, and move with any others",
        ),
        (
            "lamp.parent",
            stage.lamps.iter().any(|it| paths_above(&scene.lamps[it.index].parent) > 0),
            &[Gltf],
            "it stands where it is at the packed time",
        ),
        ("object.mesh", has_more_joints_than(4), &[Three, Unity, Bevy], "a vertex keeps its four strongest joints"),
        ("object.mesh", has_more_joints_than(8), &[Godot], "a vertex keeps its eight strongest joints"),
        (
            "object.opacity",
            stage
                .parts
                .iter()
                .any(|it| it.material.faded.is_some() && !it.material.is_nearly_solid() && it.may_hide_itself()),
            ALL,
            "below 0.9 a model's inner parts come in the engine's order, and it casts no shadow",
        ),
        (
            "object.clip",
            has_visibility_keys,
            ALL,
            "meshes that a clip shows and hides stay as they are at the packed time",
        ),
        ("outline.mask", any(&splits_uvs), WITH_SHADERS, "the hull reads the colour map through the mask's set of UVs"),
        ("object.mesh", any(&wraps_oddly), &[Godot], "a texture that is mirrored, or clamped one way only, repeats"),
        (
            "outline.creases",
            stage.parts.iter().any(|it| it.strips().is_some() && it.deformation.is_some()),
            &[Godot],
            "in the Compatibility renderer, a deformed mesh's line is thinner along hard edges",
        ),
        (
            "outline.inner",
            stage
                .parts
                .iter()
                .any(|it| it.deformation.is_some() && it.material.line.as_ref().is_some_and(|it| it.inner > 0.0)),
            &[Godot],
            "in the Compatibility renderer, a deformed mesh has no inner lines",
        ),
        (
            "object.paint",
            stage.parts.iter().any(|it| {
                let geometry = &it.mesh.geometry;
                !geometry.widths.is_empty() && geometry.colors.iter().any(|color| color.w < 1.0)
            }),
            WITH_SHADERS,
            "the painted width takes the place of the vertex colours' alpha",
        ),
        (
            "object.mesh",
            stage
                .parts
                .iter()
                .any(|it| !it.mesh.geometry.tangents.is_empty() && it.material.map(Slot::Normal).is_some()),
            WITH_SHADERS,
            "normal maps go by the UVs, and not by the file's tangents",
        ),
        (
            "object.mesh",
            any(&|it| it.maps.iter().flatten().any(|map| !map.minify.has_mipmaps)),
            ALL,
            "a texture that asks for no mipmaps gets them",
        ),
        (
            "object.mesh",
            any(&|it| it.tones.own_shade.is_some() || it.motion.moves() || it.layering.is_some()),
            &[Gltf],
            "MToon's shading, moving UVs and order of layers are left out",
        ),
        (
            "outline.color",
            flood_looks.len() > MOST_GODOT_FLOODS,
            &[Godot],
            "floods and edges past the eighth look take the eighth's",
        ),
        (
            "outline.mode",
            any(&|it| it.line.is_some() && matches!(it.alpha, Alpha::Blend | Alpha::Add)),
            &[Gltf],
            "a translucent surface gets no hull",
        ),
        (
            "triplanar.space",
            stage.parts.iter().any(|it| it.copies.is_some() && it.material.triplanar.is_some()),
            &[Gltf],
            "all copies share one bake",
        ),
    ]
}

/// The end of a pack's README.
pub fn as_markdown(gaps: &[Gap]) -> String {
    let lines: String = gaps.iter().map(|gap| format!("- `{}`: {}.\n", gap.key, gap.instead)).collect();
    format!(
        "\n## Not carried\n\n{}",
        if lines.is_empty() { "This pack carries every setting that the scene uses.\n" } else { &lines }
    )
}
