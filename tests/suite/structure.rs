//! Data goes one way: no files or folders of `src` import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use crate::support::project;

/// A module's path, such as `["render", "passes", "hull"]`.
type Module = Vec<String>;

/// Each name that a `use` brings in, as a full path.
fn expanded(tree: &str, prefix: &[String], found: &mut Vec<Module>) {
    let (head, group) = tree.split_once('{').unwrap_or((tree, ""));
    let mut path = prefix.to_vec();
    path.extend(head.split("::").filter_map(|name| name.split_whitespace().next()).map(String::from));
    let Some(group) = group.trim_end().strip_suffix('}') else { return found.push(path) };
    let mut depth = 0;
    let is_top_comma = |it: char| {
        depth += i32::from(it == '{') - i32::from(it == '}');
        it == ',' && depth == 0
    };
    group.split(is_top_comma).filter(|it| !it.trim().is_empty()).for_each(|item| expanded(item, &path, found));
}

fn imports(module: &Module, text: &str) -> Vec<Module> {
    let mut found = Vec::new();
    for (at, _) in text.match_indices("\nuse ").chain(text.match_indices("\npub use ")) {
        expanded(text[at..].split_once("use ").unwrap().1.split(';').next().unwrap(), &[], &mut found);
    }
    // A path that is written out in the code imports as much as a `use` does.
    let code = text.split("#[cfg(test)]\nmod tests").next().unwrap();
    for (at, _) in code.match_indices("super::").chain(code.match_indices("crate::")) {
        let line = code[..at].rsplit('\n').next().unwrap();
        if !(line.contains("use ") || line.contains("//") || line.ends_with(['$', ':']) || line.ends_with("(in ")) {
            let path = code[at..].split(|it: char| !it.is_alphanumeric() && !"_:".contains(it)).next().unwrap();
            expanded(path, &[], &mut found);
        }
    }
    let in_full = |path: Module| match path[0].as_str() {
        "crate" => path[1..].to_vec(),
        _ => {
            let ups = path.iter().take_while(|it| *it == "super").count();
            module[..module.len() - ups].iter().chain(path[ups..].iter().filter(|it| *it != "self")).cloned().collect()
        }
    };
    found.into_iter().map(in_full).collect()
}

fn read_sources(folder: &Path, module: &Module, sources: &mut BTreeMap<Module, String>) {
    for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        let name = path.file_stem().unwrap().to_string_lossy().into_owned();
        let own: Module = module.iter().chain(Some(&name).filter(|it| *it != "mod")).cloned().collect();
        if path.is_dir() {
            read_sources(&path, &own, sources);
        } else {
            sources.insert(own, std::fs::read_to_string(path).unwrap());
        }
    }
    sources.retain(|module, _| !module.iter().any(|name| ["tests", "walk", "compilers"].contains(&name.as_str())));
}

/// The file that defines what `path` names, through its folder's re-exports.
fn home(path: &[String], sources: &BTreeMap<Module, String>) -> Module {
    let known = (0..=path.len()).rev().find(|length| sources.contains_key(&path[..*length])).unwrap_or(0);
    let (module, Some(name)) = (path[..known].to_vec(), path.get(known)) else { return path.to_vec() };
    let defines = |text: &str| {
        let forms = [
            "struct {}",
            "enum {}",
            "trait {}",
            "fn {}",
            "const {}",
            "type {}",
            "choices!({}",
            "settings! {\n    {}",
            ")]\n    {}",
        ];
        let is_whole = |rest: &str| !rest.starts_with(|it: char| it.is_alphanumeric() || it == '_');
        forms.iter().any(|form| text.split(&form.replace("{}", name)).skip(1).any(is_whole))
    };
    let within = sources.iter().filter(|(other, _)| other.starts_with(&module) && other.len() <= known + 2);
    let homes = within.filter(|(other, text)| other.last() == Some(name) || defines(text)).map(|(other, _)| other);
    // A folder re-exports from the groups of its own files, and those have no `use` of their own.
    let is_in_subsystem = |it: &&Module| it.len() == known + 2 && sources[&it[..=known]].contains("\nuse ");
    homes.filter(|it| !is_in_subsystem(it)).min_by_key(|it| it.len()).cloned().unwrap_or(module.clone())
}

/// The files and folders that lie on a circle among their siblings. A folder's `mod.rs` is the folder itself.
fn circles(sources: &BTreeMap<Module, String>) -> BTreeSet<(Module, Module)> {
    let mut edges = BTreeSet::new();
    for (module, text) in sources {
        for used in imports(module, text).iter().map(|path| home(path, sources)) {
            let shared = module.iter().zip(&used).take_while(|(a, b)| a == b).count();
            if shared < module.len().min(used.len()) {
                edges.insert((module[..=shared].to_vec(), used[..=shared].to_vec()));
            }
        }
    }
    loop {
        let all = edges.clone();
        edges.retain(|(from, to)| all.iter().any(|(next, _)| next == to) && all.iter().any(|(_, last)| last == from));
        if edges == all {
            return edges;
        }
    }
}

#[test]
fn no_folder_has_an_import_circle_and_the_stage_and_editor_know_no_device() {
    let mut sources = BTreeMap::new();
    read_sources(&project("src"), &Vec::new(), &mut sources);
    assert_eq!(circles(&sources), BTreeSet::new());
    for (module, text) in
        sources.iter().filter(|(it, _)| ["stage", "editor", "scene", "asset"].contains(&it[0].as_str()))
    {
        assert!(
            ["wgpu::", "winit::", "egui::", "crate::gpu", "crate::render"].iter().all(|it| !text.contains(it)),
            "{module:?}"
        );
    }
    for (module, addition) in [
        (["asset", "meshes", "bounds"], "\nuse crate::asset::{Mesh, Pose};"),
        (["ui", "panel", "outliner"], "\nfn label() { super::menus::anything(); }"),
    ] {
        let mut changed = sources.clone();
        changed.get_mut(&module.map(String::from)[..]).unwrap().insert_str(0, addition);
        assert!(!circles(&changed).is_empty(), "a circle goes unseen: {addition}");
    }
}
