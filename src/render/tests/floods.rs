//! Flood outlines in numbers, and the savings in how they spread.

use glam::Vec2;

use super::{loaded, picture_of, renderer, renderer_on_each_adapter, shot, still};
use crate::asset::mips::decode_color;
use crate::capture::Shot;
use crate::gpu::Target;
use crate::render::picture;
use crate::scene::Scene;
use crate::stage::Stage;

#[test]
fn each_of_many_flooded_objects_has_its_own_color_and_width_on_every_backend() {
    // They fill more than two rows of styles, and take turns to be solid, glass, and seen through walls.
    let color = |index: u32| [255, (index % 20 * 12) as u8, (index / 20 * 16) as u8];
    let extra_width = |index: u32| 2 * (index % 7).min(1);
    // The last is on the lattice.
    for (samples, least_width) in [(1, 3), (4, 3), (1, 8)] {
        let cube = |index: u32| {
            let ([red, green, blue], x, y) = (color(index), (index % 20) as f32 - 9.5, (index / 20) as f32 - 7.0);
            let (opacity, through_walls) = [(1.0, false), (0.5, false), (1.0, true)][index as usize % 3];
            let (width, hex) = (least_width + extra_width(index), format!("#{red:02x}{green:02x}{blue:02x}"));
            format!(
                "[[object]]\nmesh='cube'\nshading='unlit'\nopacity={opacity}\nscale=[0.3,0.3,0.01]\nposition=[{x},{y},0]\n\
                 outline={{mode='flood',thickness={width},through_walls={through_walls},color='{hex}'}}\n"
            )
        };
        // A metre is 40 px, so each cube is 12.
        let camera = "camera={position=[0,0,10],fov=90}";
        let cubes = String::from_iter((0..300).map(cube));
        let scene = Scene::parse(&format!("render.msaa={samples}\n{camera}\n{cubes}")).unwrap();
        for renderer in renderer_on_each_adapter() {
            let picture = still(&renderer, &Shot { size: Vec2::splat(800.0), ..shot(&scene, &loaded(&scene)) });
            for index in 0..300 {
                let is_own = |x: &u32| {
                    let pixel = picture.get_pixel(index % 20 * 40 + x, 680 - index / 20 * 40);
                    color(index).iter().zip(pixel.0).all(|(a, b)| a.abs_diff(b) < 2)
                };
                // Across both sides, each of which may lose a pixel to its soft edge.
                let (found, asked) = ((0..40).filter(is_own).count() as u32, 2 * (least_width + extra_width(index)));
                let backend = renderer.gpu.device.info.backend;
                assert!((asked - 2..=asked).contains(&found), "cube {index}, {backend} x{samples}: {found} of {asked}");
            }
        }
    }
}

#[test]
fn a_flood_is_as_wide_where_depth_runs_out_on_every_backend() {
    for renderer in renderer_on_each_adapter() {
        let [usual, extreme] = [10.0, 0.0001].map(|near| {
            let toml = format!(
                "render.msaa=1;camera.near={near};[[object]];mesh='cube';shading='unlit';position=[0,0,-20000]\
                 ;scale=[4000,4000,1];outline={{mode='flood',thickness=4,color='#ff0000'}}"
            );
            picture_of(&renderer, &toml).pixels().filter(|it| it.0 == [255, 0, 0, 255]).count()
        });
        assert!(usual > 500 && extreme == usual, "{}: {extreme} of {usual}", renderer.gpu.device.info.backend);
    }
}

#[test]
fn flood_takes_the_same_calls_for_any_number_of_objects() {
    let renderer = renderer();
    let [one, many] = [1, 300].map(|count| {
        let cube = |index: u32| {
            format!("[[object]]\nmesh='cube'\nposition=[{},0,0]\noutline={{mode='flood'}}\n", f64::from(index) / 100.0)
        };
        let scene = Scene::parse(&(0..count).map(cube).collect::<String>()).unwrap();
        let stage = Stage::resolve(&shot(&scene, &loaded(&scene)).frame()).unwrap();
        let picture = renderer.gpu.target(Target::new("picture", stage.output.size, renderer.format)).unwrap();
        let calls = picture::prepare(renderer.resources(), &stage, &[], &picture, &mut None).unwrap().call_count();
        // Each shadow map takes one call, and a longer row of cubes needs more maps.
        calls - stage.shadows.unwrap().cascades.len()
    });
    assert_eq!(one, many);
}

#[test]
fn a_flood_on_the_lattice_is_as_one_on_every_pixel() {
    let renderer = renderer();
    let flooded = |mesh: &str, place: &str, more: &str| {
        format!(";[[object]];mesh='{mesh}';shading='unlit';position=[{place}];outline=true;{more}")
    };
    // Teeth and a hole, a ball behind them, a hair, and a corner at the picture's edge.
    let things = [
        flooded("gear", "-0.5,0.5,0", "scale=[2,2,0.2]"),
        flooded("sphere", "0.8,0.4,-2", ""),
        flooded("cube", "0,-1.3,0", "rotation=[0,0,20];scale=[2,0.015,0.015]"),
        flooded("quad", "2,-1.5,0", "rotation=[0,0,30]"),
    ];
    // One narrow line, even out of sight, keeps the whole flood off the lattice.
    let narrow = ";[[object]];mesh='cube';position=[99,0,0];outline={thickness=1}";
    for (width, samples) in [(8, 1), (8, 4), (13, 4), (30, 1)] {
        let settings =
            format!("render.background='#ffffff';render.msaa={samples};outline.mode='flood';outline.color='#000000'");
        let scene = format!("{settings};outline.thickness={width}{}", things.concat());
        let [lattice, whole] = ["", narrow].map(|more| picture_of(&renderer, &(scene.clone() + more)));
        let gap = |(a, b): (&image::Rgba<u8>, &image::Rgba<u8>)| (decode_color(a.0).x - decode_color(b.0).x).abs();
        let gaps = Vec::from_iter(lattice.pixels().zip(whole.pixels()).map(gap).filter(|gap| *gap > 0.0));
        let rim = whole.pixels().filter(|it| (1..255).contains(&it[0])).count() as f32;
        // In pixels of width. Where two lines meet, a pixel may go to the other.
        let (mean, far_off) =
            (gaps.iter().sum::<f32>() / rim, gaps.iter().filter(|gap| **gap > 0.75).count() as f32 / rim);
        assert!(!gaps.is_empty() && mean < 0.1 && far_off < 0.015, "{width} px, {samples} samples: {mean}, {far_off}");
    }
}
