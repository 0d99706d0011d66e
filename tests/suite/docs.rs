use crate::support::*;

fn pages() -> Vec<(std::path::PathBuf, String)> {
    let paths =
        std::fs::read_dir(project("docs")).unwrap().map(|entry| entry.unwrap().path()).chain([project("README.md")]);
    paths
        .filter(|path| path.extension().is_some_and(|it| it == "md"))
        .map(|path| (path.clone(), std::fs::read_to_string(path).unwrap()))
        .collect()
}

fn blocks(language: &str) -> Vec<String> {
    let of_page = |(_, text): (_, String)| {
        text.split("```")
            .filter_map(|block| block.strip_prefix(&format!("{language}\n")).map(String::from))
            .collect::<Vec<_>>()
    };
    pages().into_iter().flat_map(of_page).collect()
}

#[test]
fn the_key_reference_is_current() {
    assert!(
        Lab::new().run("keys") == std::fs::read_to_string(project("docs/keys.md")).unwrap(),
        "run: cargo run -- keys > docs/keys.md"
    );
}

#[test]
fn every_example_scene_draws() {
    let scenes = blocks("toml");
    assert!(scenes.len() >= 4);
    for toml in scenes {
        let lab = Lab::new();
        if toml.contains("hero-walk.json") {
            lab.write("hero.toml", "[[object]]\nmesh = 'fox'");
            lab.run("sheet hero.toml --clip walk --directions 2 --frames 2 --cell 32 -o hero-walk.png");
        }
        lab.write("hero.look.toml", if toml.contains(".look.toml\n") { &toml } else { "" });
        let toml =
            if toml.contains(".look.toml\n") { "[[object]]\nmesh = 'cube'\nlook = 'hero.look.toml'" } else { &toml };
        assert!(draw(lab.scene(toml, "render.background=#000000")).count(BLACK) < 65400.0, "{toml}");
    }
}

#[test]
fn every_example_command_succeeds() {
    let lab = Lab::new();
    lab.write("hero.glb", crate::gltf_writer::Gltf::block(glam::Vec3::ONE).0.glb());
    lab.write("models/rock.glb", crate::gltf_writer::Gltf::block(glam::Vec3::ONE).0.glb());
    lab.write("avatar.vrm", crate::vrm::avatar(false, true).glb());
    lab.write("hero.look.toml", "outline.thickness = 4");
    lab.write("hero.toml", "[[object]]\nmesh = 'fox'");
    lab.run("sheet hero.toml --directions 1 --cell 16 -o hero-walk.png");
    let (text, help) = (blocks("sh").concat(), lab.run("--help"));
    let commands = text.lines().chain(help.lines()).filter_map(|line| line.trim().strip_prefix("shadelab "));
    let kinds = [
        "render",
        "record",
        "measure",
        "bench",
        "atlas",
        "pack",
        "export",
        "addon",
        "sheet",
        "looks",
        "info",
        "presets",
        "adapters",
        "keys",
        "completions",
    ];
    let commands: std::collections::BTreeSet<&str> =
        commands.filter(|it| kinds.contains(&it.split(' ').next().unwrap())).collect();
    assert!(commands.len() >= kinds.len());
    for command in commands {
        let mut words: Vec<&str> =
            command.split(" # ").next().unwrap().split(" > ").next().unwrap().split_whitespace().collect();
        if words[0] == "sheet" {
            words.extend(["--directions", "1", "--frames", "2"]);
        }
        // The examples run small and short; what they draw is tested elsewhere.
        for (flag, small, applies) in [("--size", "96x54", &kinds[..6]), ("--frames", "2", &["record", "bench"])] {
            match words.iter().position(|word| *word == flag) {
                _ if words.contains(&"--range") && flag == "--frames" => {}
                Some(at) => words[at + 1] = small,
                None if applies.contains(&words[0]) => words.extend([flag, small]),
                None => {}
            }
        }
        lab.run(&words.join(" ").replace('\'', ""));
    }
}

#[test]
fn every_link_and_picture_exists() {
    for (path, text) in pages() {
        for link in text
            .split("](")
            .skip(1)
            .filter_map(|rest| rest.split([')', '#']).next())
            .filter(|it| !it.starts_with("http"))
        {
            assert!(path.parent().unwrap().join(link).exists(), "{link} in {}", path.display());
        }
    }
}
