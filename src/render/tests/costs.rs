//! What a frame costs a real GPU, as far as that can be counted without one.

use glam::UVec2;

use super::{loaded, prepared, renderer, shot, still};
use crate::export::Technique;
use crate::render::listing;
use crate::scene::{Scene, presets};
use crate::shader::Shaders;
use crate::stage::{Frame, Stage};

fn scene(toml: &str) -> Scene {
    Scene::parse(&toml.replace(';', "\n")).unwrap()
}

/// A tiled GPU writes a multisampled target out to memory at the end of each pass that keeps it.
#[test]
fn multisampled_targets_are_stored_only_where_a_pass_reads_the_depth() {
    let renderer = renderer();
    for preset in presets::presets() {
        let scene = preset.scene().unwrap();
        let stage = Stage::resolve(&Frame::new(&scene, &loaded(&scene), 1.5, UVec2::new(160, 90))).unwrap();
        let (passes, stored) = prepared(&renderer, &stage).0.multisampled_passes();
        assert!((1..=2).contains(&passes) && stored <= passes, "{}: {passes}, {stored}", preset.name);
    }
    let plain = scene("[[object]];mesh='fox';outline=true;[[object]];mesh='cube';opacity=0.5;[[emitter]]");
    let stage = Stage::resolve(&shot(&plain, &loaded(&plain)).frame()).unwrap();
    assert_eq!(prepared(&renderer, &stage).0.multisampled_passes(), (1, 0));
}

#[test]
fn the_code_window_shows_the_functions_that_draw_the_picture_and_no_others() {
    let cases = [
        (Technique::Outline, "outline={mode='pixels'}", "fn outline_pixels(", "outline_fov_scaled"),
        (Technique::Outline, "outline={mode='fov-scaled'}", "fn outline_fov_scaled(", "fn outline_pixels("),
        (Technique::Billboard, "billboard={mode='axis'}", "fn billboard_axis(", "billboard_ground"),
        (Technique::Triplanar, "triplanar={albedo='letter'}", "triplanar_albedo_map", "hex_corner"),
        (Technique::Triplanar, "triplanar={albedo='letter',hex=true}", "fn hex_corner(", "fn layer_cover("),
    ];
    for (technique, setting, present, absent) in cases {
        let (scene, renderer) = (scene(&format!("render.anisotropy=1;[[object]];mesh='cube';{setting}")), renderer());
        let library = loaded(&scene);
        let code =
            listing::of_technique(&shot(&scene, &library).frame(), &Shaders::embedded(), technique, None).unwrap();
        assert!(code.contains(present) && !code.contains(absent), "{setting}:\n{code}");
        naga::front::wgsl::parse_str(&code).unwrap();

        still(&renderer, &shot(&scene, &library));
        let drawn = String::from_iter(renderer.gpu.modules().iter().map(|it| it.text()));
        for name in code.lines().filter_map(|it| it.strip_prefix("fn ")?.split_once('(')).map(|it| it.0) {
            assert!(drawn.contains(&format!("fn {name}(")), "{setting}: {name}");
        }
    }
}
