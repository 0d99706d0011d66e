use std::path::Path;

use glam::DVec3;
use proptest::prelude::*;
use toml::Value;

use super::*;

/// A valid value, at an end of its range one time in three.
fn random_value(field: &Field, random: &mut fastrand::Rng) -> Option<Value> {
    let mut number = || match (random.u8(..6), field.range, field.slider) {
        (0, (least, _), _) => least,
        (1, (_, most), _) => most,
        (_, _, (least, most)) => {
            (least + (most - least) * random.f64()) / if most > 1e3 && least <= 0.0 { most / 3.0 } else { 1.0 }
        }
    };
    Some(match field.kind {
        // These only make a frame slow.
        _ if ["count", "rate", "repeat", "lifetime", "views", "resolution"].contains(&field.key) => return None,
        Kind::Number => number().into(),
        Kind::Whole if field.key == "frames" => number().round().min(2.0).into(),
        Kind::Whole => number().round().into(),
        Kind::Vector(_) if ["slope", "altitude"].contains(&field.key) => vec![number().min(90.0), 100.0].into(),
        Kind::Vector(length) => (0..length).map(|_| number()).collect::<Vec<_>>().into(),
        Kind::Switch => random.bool().into(),
        Kind::Color | Kind::Background => Color::hex(random.u32(..1 << 24)).to_string().into(),
        Kind::Choice(choices) => choices[random.usize(..choices.len())].name.into(),
        Kind::Image => ["", "letter", "cobbles-normal"][random.usize(..3)].into(),
        Kind::Mesh => ["quad", "cube", "sphere", "mushroom"][random.usize(..4)].into(),
        Kind::Panorama => ["", "studio", "sunset"][random.usize(..3)].into(),
        Kind::Curve => vec![vec![0.0, number()], vec![0.3, number()], vec![0.3, number()]].into(),
        Kind::Gradient => {
            vec![vec![Value::from(random.f64()), "#ff8800".into()], vec![0.5.into(), "#04f".into()]].into()
        }
        Kind::Table(_) => random.bool().into(),
        Kind::Weights => toml::Table::from_iter([("a.b c".into(), number().into())]).into(),
        Kind::Paint => vec![vec![0.25, 0.0, -0.1, 0.5, 0.0], vec![0.0, 0.5, 0.0, 0.3, 2.5]].into(),
        Kind::List(fields) => {
            let mut item = || {
                toml::Table::from_iter(
                    fields
                        .iter()
                        .filter_map(|it| Some((it.key.into(), random_value(it, random).filter(|_| random.bool())?))),
                )
            };
            vec![item(), item()].into()
        }
        Kind::Matrix => vec![1.0, 0.0, 0.0, random.f64(), 2.0, 0.0, 0.0, 0.0, -0.5].into(),
        Kind::Text | Kind::Names | Kind::Look | Kind::Clips | Kind::Sheet | Kind::Folder | Kind::Files => return None,
    })
}

/// Each setting is changed with the given chance.
pub fn random_scene(seed: u64, chance: f32) -> Scene {
    let (mut scene, mut random) = (Scene::default(), fastrand::Rng::with_seed(seed));
    for list in ["object", "object", "emitter", "beam", "lamp"] {
        scene.append(list);
    }
    for table in Scene::table_names() {
        for group in scene.groups_mut(table) {
            for field in group.fields() {
                let always = matches!(field.kind, Kind::Mesh | Kind::Table(_));
                if let Some(value) = random_value(field, &mut random).filter(|_| always || random.f32() < chance) {
                    group.set(field.key, &value).unwrap();
                }
            }
        }
    }
    scene
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(128) })]

    #[test]
    fn a_saved_scene_reads_back_the_same(seed: u64, name in "\\PC*[\"\\\\\n]?") {
        let mut scene = random_scene(seed, 0.7);
        scene.objects[0].name = name;
        scene.right = Some(scene.differences(&Scene { outline: random_scene(!seed, 0.5).outline, ..scene.clone() }));
        prop_assume!(scene.check().is_ok());
        prop_assert_eq!(Scene::from_toml(&scene.to_toml(Path::new("")).unwrap(), Path::new("")).unwrap(), scene);
    }

    #[test]
    fn edited_text_holds_the_edited_scene_and_its_comments(seed: u64, layout in 0..3, removed in 0..6_usize) {
        let mut first = random_scene(seed, 0.2);
        (first.objects[0].name, first.objects[1].name) = ("a".into(), "b".into());
        first.objects[1].outline.set_own("glow", 2.0.into());
        first.right = (seed % 2 == 0).then(|| [("object.b.opacity".to_owned(), 0.25.into())].into_iter().collect());
        prop_assume!(first.check().is_ok());
        let plain = first.to_toml(Path::new("")).unwrap();
        let table: toml::Table = plain.parse().unwrap();
        let inline = || table.iter().map(|(key, value)| format!("{key} = {value}\n")).collect();
        let text = format!("# Heading\n\n{}# The end\n", [plain.clone(), table.to_string(), inline()][layout as usize]);
        let written = Written::parse(text, Path::new("")).unwrap();

        let mut edited = written.scene.clone();
        for (key, value) in Scene::default().differences(&random_scene(!seed, 0.1)) {
            edited.set(&key, &value).unwrap();
        }
        edited.set("object.1.outline.thickness", &4.into()).unwrap();
        edited.right = if seed % 3 == 0 { Some(edited.right.unwrap_or_default()) } else { edited.right.filter(|_| seed % 3 == 1) };
        edited.append("emitter");
        edited.objects.get(removed).map(|it| it.identity.0).map(|id| edited.remove(id, 0.0)).transpose().unwrap();
        prop_assume!(edited.check().is_ok());
        let text = written.updated(&edited, Path::new("")).unwrap().text;
        prop_assert!(text.contains("# Heading") && text.contains("# The end"), "{text}");
        prop_assert_eq!(Scene::parse(&text).unwrap().right_side().unwrap(), edited.right_side().unwrap());
        prop_assert_eq!(Scene { right: None, ..Scene::parse(&text).unwrap() }, Scene { right: None, ..edited });
    }

    #[test]
    fn a_star_stands_for_any_text(pattern in "[ab*é]{0,6}", name in "[abé]{0,7}") {
        fn slowly(pattern: &[char], name: &[char]) -> bool {
            match pattern {
                [] => name.is_empty(),
                ['*', rest @ ..] => (0..=name.len()).any(|skipped| slowly(rest, &name[skipped..])),
                [first, rest @ ..] => name.first() == Some(first) && slowly(rest, &name[1..]),
            }
        }
        prop_assert_eq!(matches(&pattern, &name), slowly(&Vec::from_iter(pattern.chars()), &Vec::from_iter(name.chars())));
    }

    #[test]
    fn a_names_own_pattern_fits_no_other_name(name in "[a*\\\\]{0,4}", other in "[a*\\\\]{0,4}") {
        prop_assert_eq!(matches(&pattern_for(&name), &other), name == other);
        prop_assert!(matches(&pattern_for(&name), &name));
    }

    #[test]
    fn a_parent_inverse_is_two_turns_and_a_scale(parts in proptest::array::uniform9(-3..4)) {
        let matrix = glam::DMat3::from_cols_array(&parts.map(f64::from));
        prop_assume!(matrix.determinant() != 0.0);
        let (outer, scale, inner) = ParentInverse(matrix).as_turns_and_scale();
        let [outer, inner] = [outer, inner].map(glam::DMat3::from_quat);
        prop_assert!((outer * glam::DMat3::from_diagonal(scale) * inner).abs_diff_eq(matrix, 1e-9));
    }

    #[test]
    fn damaged_text_reads_or_names_a_line(seed: u64, at: prop::sample::Index, junk in "[\\[\\]=.,\"'{}#a-z0-9\n é-]{0,4}") {
        let mut text = random_scene(seed, 0.2).to_toml(Path::new("")).unwrap();
        text.insert_str(at.index(text.len()), &junk);
        if let Err(error) = Scene::from_toml(&text, Path::new("")) {
            prop_assert!(error.to_string().starts_with("line "), "{error}");
        }
    }

    #[test]
    fn an_orbit_never_jumps_even_over_the_poles(steps in prop::collection::vec((-0.2..0.2, 0.0..0.2), 60), roll in -60.0..60_f32) {
        let mut camera = Camera { roll, ..Camera::default() };
        for (yaw, pitch) in steps {
            let before = camera.axes();
            camera.orbit(yaw, pitch);
            let moved = (0..3).map(|axis| camera.axes().col(axis).angle_between(before.col(axis))).fold(0.0, f64::max);
            prop_assert!(moved <= f64::abs(yaw) + pitch + 1e-4 && (camera.distance() - 5.0).abs() < 1e-9);
        }
    }

    #[test]
    fn a_dolly_zoom_keeps_the_subjects_size(fov in 1.0..170_f32) {
        let zoomed = Camera { fov, dolly_zoom: true, ..Camera::default() };
        prop_assert!((zoomed.half_height() - Camera::default().half_height()).abs() < 1e-9);
    }
}

#[test]
fn a_steady_drag_carries_the_camera_all_the_way_round() {
    let mut camera = Camera::default();
    (0..100).for_each(|_| camera.orbit(0.0, -std::f64::consts::PI / 100.0));
    assert!(camera.position.distance(DVec3::NEG_Z * 5.0) < 1e-4 && camera.axes().y_axis.y < -0.999);
}

#[test]
fn every_setting_has_help_and_a_default_in_range() {
    let mut scene = random_scene(0, 0.0);
    for table in Scene::table_names() {
        for group in scene.groups_mut(table) {
            group.set_all(&group.values().into()).unwrap();
            assert!(group.fields().iter().all(|field| field.help.ends_with('.')), "{table}");
        }
    }
}

#[test]
fn the_released_fixture_uses_every_key() {
    let fixture: toml::Table = include_str!("../../tests/released/every-key-v1.toml").parse().unwrap();
    let scene = random_scene(0, 0.0);
    for table in Scene::table_names() {
        let entries = fixture[table].as_array().cloned().unwrap_or_else(|| vec![fixture[table].clone()]);
        for field in scene.groups(table)[0].fields() {
            assert!(entries.iter().any(|entry| entry.get(field.key).is_some()), "{table}.{}", field.key);
        }
    }
}

#[test]
fn parts_are_saved_as_tables_of_their_own_and_keep_their_comments() {
    let text = "[[object]]\nmesh = 'cube'\n\n# Spare\n[[object.part]]\nnode = 'Sword*'\nvisible = false # for now\n\n[[object]]\nmesh = 'quad'\n";
    let written = Written::parse(text.into(), Path::new("")).unwrap();
    let mut scene = written.scene.clone();
    for change in [
        "object.0.part.1.material=007",
        "object.0.part.1.outline.thickness=1",
        "object.0.part.0.color=#ffffff",
        "object.0.opacity=0.5",
    ] {
        scene.apply(&change.parse().unwrap()).unwrap();
    }
    let expected = "[[object]]\nmesh = 'cube'\nopacity = 0.5\n\n# Spare\n[[object.part]]\nnode = 'Sword*'\nvisible = false # for now\ncolor = \"#ffffff\"\n\n\
                    [[object.part]]\nmaterial = \"007\"\noutline = { thickness = 1.0 }\n\n[[object]]\nmesh = 'quad'\n";
    assert_eq!(written.updated(&scene, Path::new("")).unwrap().text, expected);
    assert!(scene.set("object.0.part.3.visible", &false.into()).unwrap_err().to_string().contains("2 adds one"));
}

#[test]
fn a_parent_stays_if_its_children_could_not_hold_its_scale() {
    let huge = "scale=[1e6,1e6,1e6]";
    let mut scene = Scene::parse(&format!("[[object]]\nname='a'\n{huge}\n[[object]]\nparent='a'\n{huge}")).unwrap();
    let before = scene.clone();
    assert!(scene.remove(before.objects[0].identity.0, 0.0).unwrap_err().to_string().contains("scale"));
    assert!(scene == before);
}

#[test]
fn an_object_keeps_its_shape_place_and_path_under_any_parent() {
    let parents = [
        "scale=[60,1,60]",
        "scale=[2,2,2]\nrotation=[20,50,10]",
        "scale=[1,-3,2]\nrotation=[0,30,70]",
        "scale=[3,3,3]",
    ];
    for (parent, path) in parents.into_iter().flat_map(|it| [(it, "[0,0,0]"), (it, "[2,0.5,1]")]) {
        let text = format!(
            "[[object]]\nname='floor'\nposition=[1,2,3]\n{parent}\n\
             [[object]]\nposition=[0,1,0]\nrotation=[0,0,10]\nscale=[1,2,1]\npath={path}"
        );
        let mut free = Scene::parse(&text).unwrap();
        let ([floor, cube], mut carried) = ([0, 1].map(|index| free.objects[index].identity.0), free.clone());
        let assert_alike = |carried: &Scene, free: &Scene| {
            let saved = Scene::parse(&carried.text()).unwrap();
            for time in [0.0, 1.3, 5.0] {
                let [found, expected] = [&saved, free].map(|it| it.hierarchy().place(1, time));
                assert!(found.world_from_object.abs_diff_eq(expected.world_from_object, 1e-4), "{text}");
                assert!(found.scale.abs_diff_eq(expected.scale, 1e-4), "{text}");
            }
        };
        carried.set_parent(cube, Some(floor), 0.7).unwrap();
        assert_alike(&carried, &free);
        for change in [Move::Turn(glam::DVec3::X, 0.6), Move::Shift(glam::DVec3::ONE)] {
            [&mut carried, &mut free].into_iter().for_each(|it| it.move_from(&it.clone(), cube, change, 0.7));
            assert_alike(&carried, &free);
        }
        carried.set_parent(cube, None, 0.7).unwrap();
        assert_alike(&carried, &free);
        assert!(carried.objects[1].parent_inverse.is_identity(), "{text}");
    }
}
