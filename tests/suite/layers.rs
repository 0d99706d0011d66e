//! Triplanar layers and parallax.

use std::fmt::Write;

use glam::{Vec2, Vec3};

use crate::support::*;

const FROM_ABOVE: &str = "camera.projection=orthographic;camera.height=2;camera.position=[0,5,0]";
const FROM_FRONT: &str = "camera.projection=orthographic;camera.height=2";
const BALL: &str = "mesh='sphere';scale=[2,2,2];shading='unlit';triplanar={albedo='red.png'}";
const WALL: &str = "mesh='quad';scale=[2,2,2];shading='unlit';triplanar={albedo='red.png'}";

fn lab() -> Lab {
    let lab = Lab::new();
    lab.image("red.png", 1, 1, |_, _| RED);
    lab.image("green.png", 4, 8, |_, _| GREEN);
    lab.image("blue.png", 100, 100, |_, _| BLUE);
    lab
}

/// `layers` is what goes between the brackets of their list.
fn layered(lab: &Lab, object: &str, layers: &str, settings: &str) -> shadelab::Scene {
    lab.scene(&format!("triplanar.layer=[{layers}]\n[[object]]\n{}", object.replace(';', "\n")), settings)
}

/// The slope within which the pixels that are `wanted` lie, on a ball seen from above.
fn slope_of(picture: &Picture, wanted: impl Fn([u8; 4]) -> bool) -> f32 {
    let is_on_ball = |pixel: [u8; 4]| pixel[2] < 10 && wanted(pixel);
    ((picture.places(is_on_ball).len() as f32 / std::f32::consts::PI).sqrt() / 128.0).asin().to_degrees()
}

#[test]
fn a_layer_covers_its_slopes_with_an_edge_under_five_degrees_in_either_space() {
    let lab = lab();
    for (slope, more) in
        [(8.0, "triplanar.hex=true"), (25.0, "triplanar.space=object"), (60.0, "triplanar.blend=height")]
    {
        let layer = format!("{{albedo='green.png',slope=[0,{slope}],height_blend=0}}");
        let picture = draw(layered(&lab, BALL, &layer, &format!("{FROM_ABOVE};{more}")));
        near(slope_of(&picture, |it| it[1] > it[0]), slope, 1.0);
        near(slope_of(&picture, |it| it[1] > 2) - slope_of(&picture, |it| it[0] < 3), 4.0, 1.0);
    }
}

#[test]
fn altitude_is_the_worlds_and_later_layers_cover_earlier_ones() {
    let lab = lab();
    let layers = "{albedo='green.png',altitude=[1000,1000.5]},{albedo='blue.png',altitude=[1000.25,2000]}";
    let high = "object.0.position=[0,1000,0];camera.position=[0,1000,5];camera.target=[0,1000,0]";
    for space in ["world", "object"] {
        let picture = draw(layered(&lab, WALL, layers, &format!("{FROM_FRONT};{high};triplanar.space={space}")));
        let rows = [RED, GREEN, BLUE].map(|color| picture.count(color) / 256.0);
        rows.into_iter().zip([128.0, 32.0, 96.0]).for_each(|(found, expected)| near(found, expected, 4.0));
    }
}

#[test]
fn each_of_eight_layers_shows_its_own_maps_near_and_far() {
    let lab = lab();
    let color = |number: u32| [number & 1, number >> 1 & 1, number >> 2].map(|bit| 40 + 200 * bit as u8);
    let layer = |number: u32| {
        let [red, green, blue] = color(number);
        lab.image(&format!("{number}.png"), 4 << number, 16, |_, _| [red, green, blue, 255]);
        format!("{{albedo='{number}.png',altitude=[{},9]}}", number as f32 / 4.0 - 1.0)
    };
    let layers = Vec::from_iter((0..8).map(layer)).join(",");
    // At the larger scale a pixel spans many tiles, and must still keep to its own cell of the atlas.
    for scale in [1, 900] {
        let picture = draw(layered(&lab, WALL, &layers, &format!("{FROM_FRONT};triplanar.scale={scale}")));
        for (number, x) in (0..8).flat_map(|number| (2..254).map(move |x| (number, x as f32))) {
            let ([red, green, blue], found) = (color(number), picture.at(x, 240.0 - 32.0 * number as f32));
            assert!(found.iter().zip([red, green, blue]).all(|(a, b)| a.abs_diff(b) <= 2), "{number}: {found:?}");
        }
    }
}

#[test]
fn a_layer_has_its_own_scale_and_tint_and_is_filtered_as_the_base_is() {
    let lab = lab();
    let alone = draw(lab.object(
        "mesh='cube';shading='unlit';color='#80ff80';triplanar={albedo='bricks-albedo',scale=1.5}",
        "camera.position=[2,1,2]",
    ));
    let object = "mesh='cube';shading='unlit';triplanar={albedo='red.png',scale=0.5}";
    let picture =
        draw(layered(&lab, object, "{albedo='bricks-albedo',scale=3,tint='#80ff80'}", "camera.position=[2,1,2]"));
    picture.assert_same(&alone);
}

#[test]
fn the_lower_layer_shows_through_where_its_height_map_is_higher() {
    let lab = lab();
    lab.image("stones.png", 64, 64, |x, _| if x < 32 { WHITE } else { BLACK });
    let wall = "mesh='quad';scale=[2,2,2];shading='unlit';triplanar={albedo='red.png',height='stones.png'}";
    let picture = draw(layered(&lab, wall, "{albedo='green.png',altitude=[-9,0],altitude_softness=1}", FROM_FRONT));
    assert_eq!([picture.at(160.0, 128.0), picture.at(224.0, 128.0)], [RED, GREEN]);
    assert_eq!([picture.at(160.0, 250.0), picture.at(224.0, 6.0)], [GREEN, RED]);
}

#[test]
fn where_two_layers_meet_the_normal_is_that_of_their_mean_slope() {
    let lab = lab();
    // Slopes of 1 across, and of 1 up, in a DirectX map.
    lab.image("across.png", 4, 4, |_, _| [218, 128, 218, 255]);
    lab.image("up.png", 4, 4, |_, _| [128, 37, 218, 255]);
    let layer = "{normal='up.png',green_down=true,altitude=[0,9],altitude_softness=1,height_blend=0}";
    let wall = "mesh='quad';scale=[2,2,2];triplanar={normal='across.png'}";
    let picture = draw(layered(&lab, wall, layer, &format!("{FROM_FRONT};render.view=normals")));
    for (y, expected) in
        [(10.0, Vec3::new(0.0, 1.0, 1.0)), (128.0, Vec3::new(0.5, 0.5, 1.0)), (245.0, Vec3::new(1.0, 0.0, 1.0))]
    {
        near(picture.normal(128.0, y).angle_between(expected).to_degrees(), 0.0, 1.5);
    }
}

#[test]
fn patches_cover_about_their_share_and_hold_still() {
    let lab = lab();
    for share in [0.2, 0.5, 0.8] {
        let layer = format!("{{albedo='green.png',patches={share},noise_scale=12}}");
        let picture = draw(layered(&lab, WALL, &layer, FROM_FRONT));
        near(picture.places(|it| it[1] > it[0]).len() as f32 / 65536.0, share, 0.08);
        picture.assert_same(&draw(layered(&lab, WALL, &layer, &format!("{FROM_FRONT};camera.position=[0,0,23]"))));
    }
}

#[test]
fn a_mask_comes_from_vertex_colours_or_paint_or_a_texture_and_tints_nothing() {
    let lab = lab();
    lab.write("ramp.obj", "v -1 -1 0 0 0 0\nv 1 -1 0 1 0 0\nv 1 1 0 1 0 0\nv -1 1 0 0 0 0\nf 1 2 3 4\n");
    lab.image("right.png", 64, 1, |x, _| if x < 32 { BLACK } else { GREEN });
    for (mesh, mask) in [
        ("mesh='ramp.obj'", "vertex-r"),
        ("mesh='sphere';scale=[2,2,2];paint_a=[[0.5,0,0,0.9,1]]", "vertex-a"),
        ("mesh='quad';scale=[2,2,2]", "texture-g"),
    ] {
        let object = format!("{mesh};shading='unlit';triplanar={{albedo='red.png',mask='right.png'}}");
        let layer = format!("{{albedo='blue.png',mask='{mask}'}}");
        let picture = draw(layered(&lab, &object, &layer, FROM_FRONT));
        assert_eq!([picture.at(30.0, 128.0), picture.at(226.0, 128.0)], [RED, BLUE], "{mask}");
        let weights = draw(layered(&lab, &object, &layer, &format!("{FROM_FRONT};render.view=layers")));
        assert_eq!([weights.at(30.0, 128.0), weights.at(226.0, 128.0)], [[64, 64, 64, 255], RED]);
    }
}

#[test]
fn paint_leaves_a_surface_that_has_no_layers_as_it_was() {
    let lab = lab();
    let object = "mesh='cube';color='#ff0000';shading='unlit';triplanar=true;no_triplanar=['surface']";
    let layer = "{mask='vertex-g'}";
    draw(layered(&lab, &format!("{object};paint_g=[[0,0,0,9,0]]"), layer, ""))
        .assert_same(&draw(layered(&lab, object, layer, "")));
}

#[test]
fn a_layer_that_cannot_show_is_named() {
    let lab = lab();
    let write = |layer: &str| {
        lab.write("a.toml", format!("[[triplanar.layer]]\n[[triplanar.layer]]\nname='path'\n{layer}\n[[object]]\nmesh='cube'\ntriplanar=true"))
    };
    for (layer, words) in [
        ("albedo='gone.png'", ["gone.png", "triplanar.layer.1.albedo"]),
        ("albedo='gras-albedo'", ["grass-albedo", "triplanar.layer.1.albedo"]),
        ("maps='nowhere/'", ["nowhere", "triplanar.layer.1.maps"]),
        ("slope=[40,10]", ["line 4: triplanar.layer.1.slope", "path"]),
        ("altitude=[3,3]", ["triplanar.layer.1.altitude", "path"]),
    ] {
        write(layer);
        lab.refuses("render a.toml -o a.png --size 32x32", &words);
    }
    write("mask='vertex-g'\nalbedo='green.png'");
    let output = lab.command("render a.toml -o a.png --size 32x32 --set render.view=albedo").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("triplanar.layer.1 (path) shows nowhere"));
    assert_eq!(lab.picture("a.png").centre(), WHITE);
    lab.write("a.toml", "[[triplanar.layer]]\n".repeat(9));
    lab.refuses("render a.toml -o a.png", &["9 layers", "limit is 8"]);
}

/// The shader is made to count its reads, and to show the count as its colour.
#[test]
fn of_eight_layers_a_pixel_reads_only_those_that_show() {
    let lab = lab();
    let edited = |file: &str, from: &str, to: &str| {
        let source = std::fs::read_to_string(project("shaders").join(file)).unwrap();
        assert!(source.contains(from));
        lab.write(&format!("counting/{file}"), source.replacen(from, to, 1));
    };
    let header = "fn read_maps(uv: vec2f, ddx: vec2f, ddy: vec2f) -> Texel {";
    edited("materials/texture_sets.wgsl", header, &format!("var<private> reads: f32;\n\n{header}\n    reads += 1.0;"));
    edited(
        "materials/triplanar.wgsl",
        "surface.albedo *= texel.albedo;",
        "surface.albedo = vec3f(reads / 8.0, texel.albedo.gb);",
    );
    let layer = |number: u8| format!("{{albedo='green.png',altitude=[{},9]}}", f32::from(number) / 4.0 - 1.0);
    let layers = Vec::from_iter((0..8).map(layer)).join(",");
    let camera = "camera={projection='orthographic',height=2}";
    lab.write("a.toml", format!("{camera}\ntriplanar.layer=[{layers}]\n[[object]]\n{}", WALL.replace(';', "\n")));
    lab.run("render a.toml --shaders counting --size 256x256 -o a.png");
    let picture = lab.picture("a.png");
    let reads = Vec::from_iter((0..256).map(|y| (picture.linear(100.0, y as f32).x * 8.0).round() as u8));
    let rows = |count: u8| reads.iter().filter(|it| **it == count).count();
    assert_eq!(rows(1) + rows(2), 256);
    // Seven and a half edges, each a tenth of a metre wide.
    near(rows(2) as f32, 7.5 * 12.8, 8.0);
}

/// The old edge was `smoothstep(-softness, softness, normal.y - cos(slope))`, and each key was inherited by itself.
#[test]
fn a_top_set_opens_as_a_layer_with_the_same_edge_wherever_it_was_given() {
    let lab = lab();
    let ball = BALL.replace(';', "\n").replace("triplanar={albedo='red.png'}", "name='ball'");
    let shared = "[triplanar]\nalbedo='red.png'\ntop_albedo='green.png'\ntop_slope=20\ntop_softness=0.2";
    let right = "[compare]\nsplit=0\nleft_label=' '\nright_label=' '\n[compare.right]";
    for own in [
        "triplanar={top_slope=60}".to_owned(),
        "triplanar=true\n[[object.part]]\ntriplanar={top_slope=60}".into(),
        format!("triplanar=true\n{right}\n'triplanar.top_slope'=60"),
        format!("triplanar=true\n{right}\nobject.ball.triplanar.top_slope=60"),
        format!("triplanar={{top_albedo=''}}\n{right}\n'object.0.triplanar'={{top_slope=60}}"),
    ] {
        let picture = draw(lab.scene(&format!("{shared}\n[[object]]\n{ball}\n{own}"), FROM_FRONT));
        for y in (40..120).step_by(8) {
            let t = ((1.0 - (y as f32 + 0.5) / 128.0 - 0.5 + 0.2) / 0.4).clamp(0.0, 1.0);
            near(picture.linear(128.0, y as f32).y, t * t * (3.0 - 2.0 * t), 0.02);
        }
    }
    let bare = draw(lab.scene(&format!("{shared}\n[[object]]\n{ball}\ntriplanar={{top_albedo=''}}"), FROM_FRONT));
    assert_eq!(bare.at(128.0, 4.0), RED);
}

const DEPTH: f32 = 0.12;

/// From 0 to 1, with a bump to each half tile.
fn bumps(uv: Vec2) -> f32 {
    0.5 + 0.5 * (uv * 2.0 * std::f32::consts::TAU).map(f32::sin).element_product()
}

/// The same ground three times: flat, with parallax, and really displaced.
fn grounds(lab: &Lab, settings: &str) -> [Picture; 3] {
    let at = |x: u32, y: u32| bumps((Vec2::new(x as f32, y as f32) + 0.5) / 256.0);
    lab.image("height.png", 256, 256, |x, y| [(at(x, y) * 255.0).round() as u8; 4]);
    lab.image("bands.png", 256, 256, |x, y| [(at(x, y) * 255.0) as u8, (x % 128 * 2) as u8, (y % 128 * 2) as u8, 255]);
    let mut mesh = String::new();
    for (row, column) in (0..=240).flat_map(|row| (0..=240).map(move |column| (row, column))) {
        let place = Vec2::new(column as f32, row as f32) / 60.0 - 2.0;
        writeln!(mesh, "v {} {} {}", place.x, (bumps(place) - 1.0) * DEPTH, place.y).unwrap();
        let corner = row * 241 + column + 1;
        if row > 0 && column > 0 {
            writeln!(mesh, "f {} {} {corner} {}", corner - 242, corner - 1, corner - 241).unwrap();
        }
    }
    lab.write("displaced.obj", mesh);
    let maps = "albedo='bands.png',height='height.png',projection='y'";
    [
        format!("mesh='plane';scale=[4,1,4];triplanar={{{maps}}}"),
        format!("mesh='plane';scale=[4,1,4];triplanar={{{maps},parallax={DEPTH}}}"),
        format!("mesh='displaced.obj';triplanar={{{maps}}}"),
    ]
    .map(|object| draw(lab.object(&object, settings)))
}

/// The mean difference in levels, over the middle of the picture.
fn levels_between(a: &Picture, b: &Picture) -> f32 {
    let places = (96..160).flat_map(|y| (32..224).map(move |x| (x as f32, y as f32)));
    let sum: u32 =
        places.flat_map(|(x, y)| (0..3).map(move |it| u32::from(a.at(x, y)[it].abs_diff(b.at(x, y)[it])))).sum();
    sum as f32 / (64.0 * 192.0 * 3.0)
}

#[test]
fn parallax_shows_what_a_displaced_mesh_does_from_above_down_to_a_grazing_angle() {
    let lab = Lab::new();
    for (degrees, more) in
        [(60.0_f32, "triplanar.space=object"), (30.0, "triplanar.space=world"), (12.0, "triplanar.space=world")]
    {
        let eye = Vec3::new(0.6, degrees.to_radians().tan(), 0.8).normalize() * 2.0;
        let view = format!("render.view=albedo;camera.fov=25;camera.position={:?};{more}", eye.to_array());
        let [flat, parallax, real] = grounds(&lab, &view);
        let tutorial = &grounds(&lab, &format!("{view};triplanar.parallax_version=tutorial"))[1];
        let [flat, parallax, tutorial] = [&flat, &parallax, tutorial].map(|it| levels_between(it, &real));
        println!("| {degrees}° | {flat:.1} | {tutorial:.1} | {parallax:.1} |");
        assert!(parallax < flat / 8.0 && parallax < tutorial, "{degrees}: {parallax} against {flat}");
    }
}

#[test]
fn parallax_shadows_itself_where_a_displaced_mesh_does_and_fades_with_distance() {
    let lab = Lab::new();
    let view = "camera.fov=25;camera.position=[0,3,0.5];light.direction=[1,0.3,0];light.ambient=0;toon.threshold=-1;toon.shade=#000000";
    let is_dark = |pixel: [u8; 4]| pixel[..3].iter().all(|it| *it < 24);
    let [flat, parallax, _] = grounds(&lab, view);
    // A point is in shadow if the relief anywhere toward the sun stands above the ray.
    let is_hidden = |place: Vec2| {
        (1..100).any(|step| {
            (bumps(place + Vec2::X * step as f32 / 200.0) - bumps(place)) * DEPTH > 0.3 * step as f32 / 200.0
        })
    };
    let share =
        (0..2500).filter(|at| is_hidden(Vec2::new((at % 50) as f32, (at / 50) as f32) / 100.0)).count() as f32 / 2500.0;
    let dark = |picture: &Picture| picture.places(is_dark).len() as f32 / 65536.0;
    assert!(share > 0.2 && dark(&flat) < 0.02);
    near(dark(&parallax), share, 0.12);

    let [flat, parallax, _] = grounds(&lab, "camera.position=[0,90,90];camera.fov=30");
    parallax.assert_same(&flat);
}

#[test]
fn parallax_has_no_seam_where_projections_blend() {
    let lab = Lab::new();
    lab.image("black.png", 4, 4, |_, _| BLACK);
    // With a black height map all of it lies at the full depth, as a smaller ball would.
    let ball = |scale: f32, depth: f32| {
        let maps = format!("triplanar={{albedo='rock-albedo',height='black.png',parallax={depth}}}");
        draw(lab.object(
            &format!("mesh='sphere';shading='unlit';scale=[{scale},{scale},{scale}];{maps}"),
            "camera.position=[9,9,9];camera.fov=5",
        ))
    };
    let (smaller, plain, deep) = (ball(7.8, 0.0), ball(8.0, 0.0), ball(8.0, 0.1));
    let steepest = |picture: &Picture| {
        let step = |at: u32| picture.0.as_raw()[at as usize * 4].abs_diff(picture.0.as_raw()[at as usize * 4 + 4]);
        (0..65535).filter(|at| at % 256 < 255).map(step).max().unwrap()
    };
    assert!(deep != plain && steepest(&deep) <= steepest(&plain).max(steepest(&smaller)) + 6);
}

#[test]
fn a_layer_with_a_seed_has_the_same_patches_anywhere_in_the_list() {
    let lab = lab();
    let (hidden, patchy) = ("{altitude=[90,91]}", "{albedo='green.png',patches=0.4,noise_scale=6,seed=2}");
    let green = |layers: &str| draw(layered(&lab, WALL, layers, FROM_FRONT)).places(|it| it[1] > it[0]);
    let first = green(&format!("{patchy},{hidden}"));
    assert!(first == green(&format!("{hidden},{patchy}")) && first != green(&patchy.replace("seed=2", "seed=3")));
}

#[test]
fn two_objects_of_one_mesh_each_show_their_own_paint() {
    let lab = lab();
    let ball = |x: f32, value: u32| {
        format!(
            "[[object]]\nmesh='sphere'\nshading='unlit'\ntriplanar=true\nposition=[{x},0,0]\npaint_r=[[0,0,0,9,{value}]]\n"
        )
    };
    let layers = "triplanar={albedo='red.png',layer=[{albedo='blue.png',mask='vertex-r'}]}\n";
    lab.write("two.toml", format!("{layers}{}{}", ball(-1.0, 0), ball(1.0, 1)));
    lab.run("render two.toml --size 256x256 -o two.png");
    let picture = lab.picture("two.png");
    assert!(picture.count(RED) > 2000.0 && picture.count(BLUE) > 2000.0);
}
