//! Bursts, curves, gradients and turbulence.

use glam::{Vec2, Vec3};

use crate::support::*;

const FLAT: &str = "camera.projection=orthographic;camera.height=8";

fn emitter(keys: &str, time: f64) -> Picture {
    let plain = "texture='';rate=0;lifetime=1;fade=[0,0];color='#ff0000';color_end='#ff0000'";
    draw_at(Lab::new().scene(&format!("[[emitter]]\n{}", format!("{plain};{keys}").replace(';', "\n")), FLAT), time)
}

/// Each particle adds a hundredth of white.
fn alive(keys: &str, time: f64) -> f32 {
    let toml = format!(
        "[[emitter]]\ntexture=''\nalpha='add'\nintensity=0.01\nfade=[0,0]\nvelocity=[0,0,0]\nlifetime=1\n{keys}"
    );
    draw_at(Lab::new().scene(&toml, "render.background=#000000"), time).linear(128.0, 128.0).x * 100.0
}

#[test]
fn bursts_start_on_time_overlap_repeat_and_add_to_the_rate() {
    let two = "rate=0\nbursts=[{time=0.1,count=7},{time=0.6,count=12}]";
    for (time, expected) in [(-5.0, 0.0), (0.09, 0.0), (0.1, 7.0), (0.7, 19.0), (1.2, 12.0), (1.7, 0.0), (50.2, 0.0)] {
        near(alive(two, time), expected, 0.4);
    }
    for (time, expected) in [(0.2, 0.0), (0.6, 5.0), (1.0, 10.0), (1.4, 15.0), (1.6, 10.0), (400.6, 15.0)] {
        near(alive("rate=0\nrepeat=0.4\nbursts=[{time=0.5,count=5}]", time), expected, 0.4);
    }
    near(alive("rate=10\nbursts=[{time=-0.5,count=6}]", 0.05), 16.0, 0.4);
}

#[test]
fn each_playing_of_a_burst_is_the_same_and_each_burst_is_its_own() {
    let keys = "size=[0.2,0.2];spread=4;turbulence=1;repeat=4;bursts=[{time=0,count=30},{time=2,count=30}]";
    emitter(keys, 0.5).assert_same(&emitter(keys, 400.5));
    assert!(emitter(keys, 0.5).difference(&emitter(keys, 2.5)) > 0.01);
    assert!(emitter(keys, 0.5).difference(&emitter(&format!("{keys};seed=2"), 0.5)) > 0.01);
}

#[test]
fn a_curve_scales_the_size_and_a_gradient_replaces_the_colours() {
    let keys = "velocity=[0,0,0];size=[2,2];bursts=[{count=1}];size_curve=[[1,0],[0.1,0.5],[0.5,2]];\
                gradient=[[0.2,'#00ff00'],[0.6,'#0000ff'],[0.6,'#ff0000']]";
    for (time, factor, color) in [(0.05, 0.5, Vec3::Y), (0.3, 1.25, Vec3::new(0.0, 0.75, 0.25)), (0.75, 1.0, Vec3::X)] {
        let picture = emitter(keys, time);
        near(picture.extent().x, 64.0 * factor, 1.0);
        near(picture.linear(128.0, 128.0).truncate().distance(color), 0.0, 0.01);
    }
}

#[test]
fn turbulence_grows_from_nothing_moves_smoothly_and_keeps_within_its_reach() {
    let place = |seed: u32, time: f64| {
        let keys = format!("velocity=[0,0,0];size=[0.3,0.3];bursts=[{{count=1}}];turbulence=2;seed={seed}");
        (emitter(&keys, time).centroid(RED) - Vec2::splat(128.0)) / 32.0
    };
    let late = Vec::from_iter((0..6).map(|seed| place(seed, 0.9).length()));
    assert!(late.iter().all(|it| *it < 2.0) && late.iter().sum::<f32>() > 4.0, "{late:?}");
    near(place(1, 0.0).length(), 0.0, 0.02);
    assert!(place(1, 0.9).distance(place(1, 0.91)) < 0.1);
}

#[test]
fn bad_bursts_and_curves_are_refused_by_name() {
    let lab = Lab::new();
    for (keys, words) in [
        ("size_curve=[[2,1]]", ["size_curve.0", "range 0 to 1"]),
        ("size_curve=[1,2]", ["size_curve.0", "pairs of age"]),
        ("gradient=[[0,'red']]", ["gradient.0", "a colour"]),
        ("bursts=[{tim=1}]", ["bursts.0.tim", "`time`"]),
        ("repeat=1e-30\nbursts=[{count=10000000}]", ["bursts", "the limit"]),
    ] {
        lab.write("bad.toml", format!("[[emitter]]\n{keys}"));
        lab.refuses("render bad.toml -o out.png", &words);
    }
}
