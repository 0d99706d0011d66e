//! Finds every control by walking the panel as a screen reader would, and operates each one.
//! A control that another one reveals is reached by starting afresh and operating both.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use egui::Role;
use egui_kittest::kittest::NodeT;
use egui_kittest::{Harness, Node};

use super::tests::{Bench, harness_for};
use super::{Action, Status};
use crate::asset::open::Opened;
use crate::editor::{Command, Editor, Notice, Recovery};
use crate::scene::{Kind, Scene};

const ONE_OF_EVERYTHING: &str = "
triplanar = { albedo = 'letter', hex = true, layer = [{ mask = 'vertex-r' }] }
light.environment = '/a.png'
compare.right = { 'outline.mode' = 'pixels' }
object = [
    { name = 'card', mesh = '/flag.gltf', paint = [[0, 0, 0, 1, 0]], texture = 'letter', billboard = true, outline = true, triplanar = true, impostor = true, toon = true, scatter = true },
    { name = 'hero', mesh = 'mushroom', parent = 'card' },
    { name = 'lost', mesh = 'not-here.glb' },
    { name = 'cave', mesh = 'cave' },
]
emitter = [{ name = 'sparks', parent = 'hero' }]
beam = [{ name = 'ray' }]
lamp = [{ name = 'torch' }]
";

/// What tells a control from the others, in any layout.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Control {
    role: Role,
    label: String,
    /// The setting whose row it is in, if it has no words of its own.
    setting: String,
    /// How many just like it come first.
    ordinal: usize,
}

/// All objects have the same controls, so their numbers are left out.
fn unnumbered(text: &str) -> String {
    text.replace(|it: char| it.is_ascii_digit(), "").replace("..", ".")
}

fn controls<'a>(harness: &'a Harness<'_, Bench>) -> Vec<(Control, Node<'a>)> {
    let nodes: Vec<Node<'a>> = harness.root().children_recursive().collect();
    let (mut setting, mut found) = (String::new(), Vec::new());
    // A row ends in its reset button, which names the setting.
    for node in nodes.into_iter().rev() {
        let (role, label) =
            (node.accesskit_node().role(), unnumbered(&node.accesskit_node().label().unwrap_or_default()));
        setting = label.strip_prefix("Reset ").map_or(setting, String::from);
        let takes = |action| node.accesskit_node().data().supports_action(action);
        let is_control =
            takes(egui::accesskit::Action::Click) || matches!(role, Role::Slider | Role::SpinButton | Role::TextInput);
        if is_control && !node.accesskit_node().is_disabled() {
            let has_words = matches!(role, Role::Button | Role::DisclosureTriangle | Role::Label | Role::ListBoxOption);
            found.push((
                Control { role, label, setting: if has_words { String::new() } else { setting.clone() }, ordinal: 0 },
                node,
            ));
        }
    }
    found.reverse();
    let mut counts = BTreeMap::new();
    for (control, _) in &mut found {
        let count = counts.entry(control.clone()).or_insert(0);
        (control.ordinal, *count) = (*count, *count + 1);
    }
    found
}

fn operate(harness: &mut Harness<'_, Bench>, control: &Control) {
    {
        let (_, node) =
            controls(harness).into_iter().find(|(it, _)| it == control).expect("the same steps show the same controls");
        let data = node.accesskit_node();
        match control.role {
            Role::Slider | Role::SpinButton => {
                let (value, least, most) =
                    (data.numeric_value().unwrap(), data.min_numeric_value(), data.max_numeric_value());
                let room = most.map_or(1.0, |most| most - value);
                node.set_value_accesskit(if room > 0.0 {
                    value + room.min(1.0)
                } else {
                    least.unwrap().max(value - 1.0)
                });
            }
            Role::TextInput => {
                node.focus();
                node.type_text("hero2");
                harness.key_press(egui::Key::Enter);
            }
            _ => node.click_accesskit(),
        }
    }
    harness.run_steps(2);
    let bench = harness.state_mut();
    for action in std::mem::take(&mut bench.actions) {
        use Command::{Redo, Remove, RemoveFamily, Rename, SetParent, Undo};
        if let Action::Edit(command @ (Rename(..) | SetParent(..) | Remove(_) | RemoveFamily(_) | Undo | Redo)) = action
        {
            bench.editor.run(command);
        }
    }
    harness.run_steps(1);
}

/// Gives the settings that had a row, and those that some control changed.
fn walk(progress: &mpsc::Sender<Vec<Control>>) -> [BTreeSet<String>; 2] {
    let (scene, mut library) =
        (Scene::from_toml(ONE_OF_EVERYTHING, Path::new("")).unwrap(), crate::pack::tests::files());
    library.load_present(&scene, &|_| {}).unwrap();
    let (folder, message) = (tempfile::tempdir().unwrap(), Some(Notice::warning("A message".into())));
    std::fs::write(folder.path().join("unsaved-1.toml"), "").unwrap();
    let (mut seen, mut waiting, mut changed) = (BTreeSet::new(), VecDeque::from([Vec::new()]), BTreeSet::new());
    while let Some(steps) = waiting.pop_front() {
        progress.send(steps.clone()).unwrap();
        let editor = Editor::new(
            Path::new(""),
            Opened::new(scene.clone()),
            library.clone(),
            Recovery::new(folder.path().into()),
        );
        let status = Status { message: message.clone(), recording: Some((1, 2)), ..Status::default() };
        let mut harness = harness_for(editor, status, 4000.0);
        let mut before = scene.clone();
        for control in &steps {
            before = harness.state().editor.scene.clone();
            operate(&mut harness, control);
        }
        let edited = &harness.state().editor.scene;
        let right = edited.right.iter().flatten().map(|(key, _)| key.clone());
        changed.extend(
            before.differences(edited).into_iter().map(|(key, _)| key).chain(right).map(|key| unnumbered(&key)),
        );
        for (control, _) in controls(&harness) {
            if seen.insert(control.clone()) {
                waiting.push_back([&steps[..], &[control]].concat());
            }
        }
    }
    [seen.into_iter().map(|control| control.setting).collect(), changed]
}

#[test]
fn every_control_can_be_reached_and_operated() {
    let (progress, heard) = mpsc::channel();
    let walker = std::thread::spawn(move || walk(&progress));
    let mut latest = Vec::new();
    loop {
        // The limit only ends a test that would never finish.
        match heard.recv_timeout(Duration::from_secs(90)) {
            Ok(steps) => latest = steps,
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("the panel hangs after {latest:#?}"),
            Err(mpsc::RecvTimeoutError::Disconnected) => break,
        }
    }
    let [shown, changed] = walker.join().unwrap_or_else(|_| panic!("the panel panics after {latest:#?}"));
    let scene = Scene::parse(ONE_OF_EVERYTHING).unwrap();
    let mut unreached = Vec::new();
    for table in Scene::table_names() {
        for field in scene.groups(table)[0].fields() {
            let key = format!("{table}.{}", field.key);
            // Lists that pop up are alike, so each is opened but only the first is picked from.
            let pops_up = matches!(
                field.kind,
                Kind::Color
                    | Kind::Choice(_)
                    | Kind::Image
                    | Kind::Mesh
                    | Kind::Look
                    | Kind::Panorama
                    | Kind::Clips
                    | Kind::Sheet
                    | Kind::Folder
            ) || field.key == "parent";
            // The panel edits parts, which do all that the lists of materials' names do. Drops and parents set the rest.
            let is_indirect = matches!(field.kind, Kind::Names | Kind::Files | Kind::Matrix)
                // The brush sets these, in the picture.
                || field.key.starts_with("paint_");
            if !(changed.contains(&key) || is_indirect || (pops_up && shown.contains(&key))) {
                unreached.push(key);
            }
        }
    }
    assert!(unreached.is_empty(), "no control changed {unreached:?}");
}
