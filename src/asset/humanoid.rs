//! A person's bones by their VRM 1.0 names, and how to find them in a rig that does not say.

use std::collections::BTreeMap;

use super::nodes::Node;

/// Each bone's node.
pub type Humanoid = BTreeMap<String, usize>;

/// With the other names that Mixamo, Blender and Unreal give each, as [`plain`] spells them.
const MIDDLE: &[(&str, &[&str])] = &[
    ("hips", &["pelvis"]),
    ("spine", &["spine01"]),
    ("chest", &["spine1", "spine02"]),
    ("upperChest", &["spine2", "spine03"]),
    ("neck", &["neck01"]),
    ("head", &[]),
];
const PAIRED: &[(&str, &[&str])] = &[
    ("Shoulder", &["clavicle"]),
    ("UpperArm", &["arm"]),
    ("LowerArm", &["forearm"]),
    ("Hand", &[]),
    ("UpperLeg", &["upleg", "thigh"]),
    ("LowerLeg", &["leg", "shin", "calf"]),
    ("Foot", &[]),
    ("Toes", &["toebase", "toe", "ball"]),
];
const FINGERS: [(&str, &str); 5] =
    [("Thumb", "thumb"), ("Index", "index"), ("Middle", "middle"), ("Ring", "ring"), ("Little", "pinky")];
const NEEDED: [&str; 5] = ["hips", "leftUpperArm", "rightUpperArm", "leftUpperLeg", "rightUpperLeg"];

/// A bone's name without its namespace, capitals and punctuation, which exporters each treat in their own way.
pub fn plain(name: &str) -> String {
    let own = name.rsplit([':', '|']).next().unwrap_or(name).to_lowercase();
    own.trim_start_matches("mixamorig").chars().filter(|it| it.is_alphanumeric()).collect()
}

/// Empty unless the hips, arms and legs are all found.
pub fn guessed(nodes: &[Node]) -> Humanoid {
    let by_name: BTreeMap<String, usize> =
        nodes.iter().enumerate().rev().map(|(at, it)| (plain(&it.name), at)).collect();
    let mut bones = Humanoid::new();
    let mut find = |bone: String, others: Vec<String>| {
        let found = [bone.to_lowercase()].into_iter().chain(others).find_map(|name| by_name.get(&name));
        bones.extend(found.map(|node| (bone, *node)));
    };
    for (bone, others) in MIDDLE {
        find(bone.to_string(), others.iter().map(|it| it.to_string()).collect());
    }
    for (side, letter) in [("left", 'l'), ("right", 'r')] {
        for (bone, others) in PAIRED {
            let stems = [bone.to_lowercase()].into_iter().chain(others.iter().map(|it| it.to_string()));
            find(
                format!("{side}{bone}"),
                stems.flat_map(|it| [format!("{side}{it}"), format!("{it}{letter}")]).collect(),
            );
        }
        for (finger, other) in FINGERS {
            let joints = ["Metacarpal", "Proximal", "Intermediate", "Distal"].into_iter();
            let joints = joints.filter(|it| *it != if finger == "Thumb" { "Intermediate" } else { "Metacarpal" });
            for (joint, number) in joints.zip(1..) {
                let others = vec![format!("{side}hand{other}{number}"), format!("{other}0{number}{letter}")];
                find(format!("{side}{finger}{joint}"), others);
            }
        }
    }
    if NEEDED.iter().all(|bone| bones.contains_key(*bone)) { bones } else { Humanoid::new() }
}
