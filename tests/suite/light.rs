//! Lamps, environments, bloom and ambient occlusion.

use glam::Vec3;

use crate::support::*;

const DARK: &str = "light.intensity=0;light.ambient=0;toon.rim=0;camera.projection=orthographic;camera.height=8";

/// A wall that faces the camera, at z = 0.
fn wall(shading: &str, more: &str, settings: &str) -> Picture {
    let toml = format!(
        "[[object]]\nname='wall'\nmesh='quad'\nscale=[8,8,8]\nshading='{shading}'\n{}",
        more.replace(';', "\n")
    );
    draw(Lab::new().scene(&toml, &format!("{DARK};{settings}")))
}

fn middle(picture: &Picture) -> Vec3 {
    picture.linear(128.0, 128.0).truncate()
}

#[test]
fn a_lamp_is_the_sun_at_one_metre_falls_by_the_square_and_ends_at_its_range() {
    for shading in ["toon", "pbr"] {
        let sun = middle(&wall(shading, "", "light.intensity=0.6;light.direction=[0,0,1]")).x;
        let lamp = |keys: &str| middle(&wall(shading, &format!("[[lamp]];intensity=0.6;{keys}"), "")).x;
        near(lamp("position=[0,0,1]"), sun, 0.01);
        near(lamp("position=[0,0,2]"), sun / 4.0, 0.005);
        assert_eq!(
            [lamp("position=[0,0,2];range=1.99"), lamp("position=[0,0,-1]"), lamp("position=[0,0,1];visible=false")],
            [0.0; 3]
        );
    }
    assert_eq!(wall("unlit", "color='#406080';[[lamp]];position=[0,0,1]", "").centre(), [0x40, 0x60, 0x80, 255]);
}

#[test]
fn all_the_lamps_add_up_and_one_more_is_refused() {
    let lamps = |count: usize| "[[lamp]];position=[0,0,1];intensity=0.02;".repeat(count);
    near(middle(&wall("toon", &lamps(32), "")).x, 0.64, 0.01);
    let lab = Lab::new();
    lab.write("many.toml", lamps(33).replace(';', "\n"));
    lab.refuses("render many.toml -o out.png", &["33 lamps", "32"]);
}

#[test]
fn a_lamp_goes_with_its_parent_and_lights_only_lit_particles() {
    let carried = "[[object]];name='hand';position=[2,0,0];rotation=[0,0,90];[[lamp]];parent='hand';position=[2,0,0.9];color='#ff0000'";
    near(wall("toon", carried, "").centroid(RED).distance(glam::vec2(192.0, 64.0)), 0.0, 1.0);
    assert_eq!(wall("toon", carried, "object.hand.visible=false").count(RED), 0.0);

    let puff = |lit: bool| {
        let toml = format!(
            "[[emitter]]\ntexture=''\nrate=0\nbursts=[{{count=1}}]\nfade=[0,0]\nsize=[2,2]\nlit={lit}\n[[lamp]]\nposition=[0,0,1]\ncolor='#00ff00'"
        );
        middle(&draw(Lab::new().scene(&toml, DARK)))
    };
    assert!(puff(true).y > 0.5 && puff(true).x == 0.0 && puff(false) == Vec3::ONE, "{}", puff(true));
}

/// An HDR file, from the light at each share of the way across and down.
fn write_sky(lab: &Lab, light: impl Fn(f32, f32) -> [f32; 3]) {
    let sky = image::Rgb32FImage::from_fn(512, 256, |x, y| {
        image::Rgb(light((x as f32 + 0.5) / 512.0, (y as f32 + 0.5) / 256.0))
    });
    sky.save(lab.path("하늘 sky.hdr")).unwrap();
}

fn under_sky(lab: &Lab) -> String {
    format!("light.intensity=0;light.environment={};render.background=sky", lab.path("하늘 sky.hdr").display())
}

#[test]
fn an_environment_is_seen_the_right_way_round_and_turns() {
    let lab = Lab::new();
    let sky = under_sky(&lab);
    write_sky(&lab, |u, v| [f32::from((u - 0.5).abs() < 0.1), f32::from((u - 0.75).abs() < 0.1), f32::from(v < 0.2)]);
    let toward = |target: &str, more: &str| {
        draw(lab.scene("", &format!("{sky};camera.position=[0,0,0];camera.target={target};{more}"))).centre()
    };
    assert_eq!([toward("[0,0,-1]", ""), toward("[1,0,0]", ""), toward("[0,3,1]", "")], [RED, GREEN, BLUE]);
    assert_eq!(toward("[-1,0,0]", "light.environment_turn=90"), RED);
}

#[test]
fn an_environment_lights_at_its_full_range() {
    let lab = Lab::new();
    let sky = under_sky(&lab);
    let ball = |shading: &str, more: &str| {
        draw(lab.object(&format!("mesh='sphere';scale=[2,2,2];shading='{shading}'"), &format!("{sky};{more}")))
    };
    write_sky(&lab, |_, _| [0.5; 3]);
    near(middle(&ball("pbr", "")).x, 0.52, 0.015);
    near(middle(&ball("pbr", "light.environment_intensity=0.5")).x, 0.26, 0.01);
    near(middle(&ball("toon", "toon.shade=#ffffff")).x, 0.5, 0.01);

    // A patch along +X, 4 texels each way, whose light on a face turned to it is 0.5.
    let area = (4.0 * std::f32::consts::PI / 256.0).powi(2);
    let is_sun = |u: f32, v: f32| (u - 0.75).abs() < 2.0 / 512.0 && (v - 0.5).abs() < 2.0 / 256.0;
    write_sky(&lab, |u, v| [f32::from(is_sun(u, v)) * 0.5 * std::f32::consts::PI / area; 3]);
    let from = |eye: &str| middle(&ball("toon", &format!("toon.shade=#ffffff;camera.position={eye}"))).x;
    near(from("[5,0,0]"), 0.5, 0.02);
    near(from("[2.5,0,4.33]"), 0.25, 0.02);
    near(from("[-5,0,0]"), 0.0, 0.005);
}

#[test]
fn bloom_spreads_only_the_light_above_white_and_alike_at_any_size() {
    let lab = Lab::new();
    let spot = |intensity: f32, settings: &str| {
        let keys = format!("mesh='quad';shading='unlit';color='#ff0000';scale=[0.5,0.5,0.5];intensity={intensity}");
        lab.object(&keys, &format!("{DARK};render.background=#000000;{settings}"))
    };
    draw(spot(1.0, "render.bloom=1")).assert_same(&draw(spot(1.0, "")));
    assert_eq!(draw(spot(9.0, "")).at(140.0, 128.0), BLACK);
    for msaa in [1, 4] {
        let beside = |settings: &str| draw(spot(5.0, &format!("render.msaa={msaa};{settings}"))).linear(144.0, 128.0);
        let (half, full) = (beside("render.bloom=0.5"), beside("render.bloom=1"));
        assert!(full.x > 0.03 && full.y == 0.0, "{full}");
        near(half.x / full.x, 0.5, 0.04);
    }
    let beside = |side: u32| {
        draw_sized(&mut spot(5.0, "render.bloom=1"), side, side).linear(side as f32 * 0.6, side as f32 / 2.0).x
    };
    near(beside(1440) / beside(720), 1.0, 0.15);
    let cut_out = draw(spot(5.0, "render.bloom=1;render.background=transparent"));
    assert!(cut_out.at(144.0, 128.0)[3] > 10 && cut_out.at(144.0, 128.0)[0] > 200 && cut_out.at(2.0, 2.0)[3] < 3);
}

#[test]
fn ambient_occlusion_darkens_a_corner_and_leaves_open_ground_and_unlit_things() {
    let toml = "[[object]]\nmesh='plane'\nscale=[40,1,40]\nshading='pbr'\n[[object]]\nmesh='cube'\nposition=[0,1,-1]\nscale=[2,2,2]\nshading='pbr'";
    for projection in ["perspective", "orthographic"] {
        let picture = |more: &str| {
            let settings = format!("light.intensity=0;camera.position=[0,4,4];camera.projection={projection};{more}");
            draw(Lab::new().scene(toml, &settings))
        };
        let (plain, shaded, half) = (picture(""), picture("render.occlusion=1"), picture("render.occlusion=0.5"));
        let kept = |picture: &Picture, x: f32, y: f32| picture.linear(x, y).y / plain.linear(x, y).y;
        assert!(kept(&shaded, 128.0, 130.0) < 0.7, "{}", kept(&shaded, 128.0, 130.0));
        near(kept(&half, 128.0, 130.0), 0.5 + kept(&shaded, 128.0, 130.0) / 2.0, 0.02);
        for (x, y) in [(128.0, 200.0), (128.0, 75.0), (1.0, 254.0), (250.0, 10.0)] {
            near(kept(&shaded, x, y), 1.0, 0.015);
        }
        let unlit = "object.0.shading=unlit;object.1.shading=unlit;object.1.color=#ff0000";
        picture(&format!("{unlit};render.occlusion=1")).assert_same(&picture(unlit));
    }
}
