//! Each kind of drawable against each thing that can meet it. No oracle needs a reference image.

use anyhow::{Result, ensure};
use glam::{UVec2, Vec2, Vec3};

use super::bench::{Bench, Picture, SIDE, Setup};
use super::drawables::{self, Kind};
use crate::scene::srgb_from_linear;
use crate::stage::Thing;

/// A drawable covers about 900 pixels. This many lie on its edges, where two right pictures may differ.
const EDGE: usize = 150;
/// The pixel at its middle.
const MIDDLE: UVec2 = UVec2::new(55, 45);
const ORTHOGRAPHIC: &str = "camera.projection=orthographic;camera.height=4";
/// A wall behind the camera, and a sun behind that.
const WALL: &str = "[[object]];mesh='cube';position=[0,4,8];scale=[8,8,0.1]";
const LOW_SUN: &str = "render.shadows=true;light.direction=[0,1,2]";

/// White, half opaque, and wider than the picture.
fn veils(distance_toward_camera: f32) -> [String; 3] {
    let place = format!("position={}", Vec3::new(0.0, 0.4, 0.92) * distance_toward_camera);
    let quad = format!("[[object]];mesh='quad';shading='unlit';billboard=true;scale=[9,9,9];opacity=0.5;{place}");
    let particle = "rate=0.01;lifetime=100;size=[9,9];fade=[0,0];velocity=[0,0,0];texture='white.png';opacity=0.5";
    [format!("{quad};alpha='blend'"), quad, format!("[[emitter]];{particle};{place}")]
}

fn haze(setup: &Setup<'_>) -> Result<()> {
    let clear = setup.set("light.horizon=#0000ff;render.background=#0000ff");
    let [thin, thick] = ["light.haze=170", "light.haze=1000"].map(|haze| clear.set(haze));
    thick.set(setup.it.unlit()).draw().matches(&clear.set(setup.it.unlit()).draw(), 0, "unlit takes none")?;
    if setup.it.is_lit() {
        let (clear, thick) = (clear.draw(), thick.draw());
        thick.matches(&clear.map(|_| Vec3::Z), 0, "lost in it")?;
        let kept = thin.draw().mean().truncate().element_sum() / clear.mean().truncate().element_sum();
        ensure!((0.45..0.6).contains(&kept), "{kept} of it is left at 5 m, where about half should be");
    }
    Ok(())
}

fn shadow_on_it(setup: &Setup<'_>) -> Result<()> {
    let sunny = setup.set(LOW_SUN);
    let shaded = sunny.beside(WALL).draw();
    shaded.matches(&sunny.set("light.intensity=0").draw(), 0, "in shadow, as with no sun")?;
    ensure!((sunny.draw().mean().x > shaded.mean().x * 1.1) == setup.it.is_lit(), "only what is lit is darkened");
    Ok(())
}

fn lamp(setup: &Setup<'_>) -> Result<()> {
    // From so far off, a lamp's light is as even as the sun's.
    let far_lamp = "[[lamp]];position=[0,400,800];intensity=400000;range=1000000";
    let dark = setup.set("light.intensity=0;light.ambient=0;toon.rim=0;light.direction=[0,1,2]");
    dark.beside(far_lamp).draw().matches(
        &dark.set("light.intensity=0.5").draw(),
        EDGE,
        "as under a sun, but for the border of a tone",
    )
}

fn environment(setup: &Setup<'_>) -> Result<()> {
    let under = |intensity: f32| {
        setup
            .set(&format!("light.intensity=0;light.environment=white.png;light.environment_intensity={intensity}"))
            .draw()
            .mean()
            .x
    };
    let expected = if setup.it.is_lit() { 0.5 } else { 1.0 };
    ensure!((under(0.4) / under(0.8) - expected).abs() < 0.02, "half the light gives {}", under(0.4) / under(0.8));
    Ok(())
}

fn ambient_occlusion(setup: &Setup<'_>) -> Result<()> {
    let alone = setup.set("render.occlusion=1;render.occlusion_radius=0.2");
    alone.draw().matches(&setup.draw(), EDGE, "with nothing near it")
}

fn its_shadow(setup: &Setup<'_>) -> Result<()> {
    let floor = setup
        .beside("[[object]];mesh='cube';color='#0000ff';position=[0,-1.2,0];scale=[9,0.1,9]")
        .set("light.direction=[-1,1.2,0]");
    let blue = |shadows: bool| floor.set(&format!("render.shadows={shadows}")).draw().mean().z;
    let casts = blue(true) < blue(false) - 0.005;
    ensure!(casts != setup.it.is_translucent() || setup.it.is_faded(), "only what is solid casts one");
    Ok(())
}

fn veil_in_front(setup: &Setup<'_>) -> Result<()> {
    let expected = setup.draw().map(|color| color.midpoint(Vec3::ONE));
    [1.1, 2.5].into_iter().flat_map(veils).try_for_each(|veil| setup.beside(&veil).draw().matches(&expected, 0, &veil))
}

fn veil_behind(setup: &Setup<'_>) -> Result<()> {
    let expected = setup.set("render.background=#bbbbbb").draw();
    veils(-2.5).iter().try_for_each(|veil| setup.beside(veil).draw().matches(&expected, 0, veil))
}

fn mirror(setup: &Setup<'_>) -> Result<()> {
    let mirrored = setup.scaled(Vec3::new(-1.0, 1.0, 1.0)).set("light.direction=[-0.4,1,0.6]");
    mirrored.draw().matches(&setup.draw().flipped(), EDGE, "the mirrored picture")
}

fn uneven_scale(setup: &Setup<'_>) -> Result<()> {
    let flat = setup.set(ORTHOGRAPHIC).set(setup.it.unlit());
    let gain = flat.scaled(Vec3::new(1.5, 1.0, 1.0)).draw().extent() - flat.draw().extent();
    // A metre is 24 pixels. A particle keeps its size, and a beam its width.
    let wider = match setup.it.kind {
        Kind::Particle => 0.0,
        Kind::Beam => 0.8 * 24.0,
        _ => 0.75 * 24.0,
    };
    ensure!(gain.abs_diff_eq(Vec2::new(wider, 0.0), 2.0), "it gains {gain} pixels");
    Ok(())
}

fn msaa(setup: &Setup<'_>) -> Result<()> {
    let [jagged, smooth] =
        [1, 4].map(|samples| setup.set(&format!("{};render.msaa={samples};camera.roll=20", setup.it.unlit())).draw());
    smooth.matches(&jagged, 2 * EDGE, "the same but for its edges")?;
    let partly_red = |it: &Picture| {
        let full = it.0.iter().map(|color| color.x).fold(0.0, f32::max);
        it.places(|color| (0.2..0.8).contains(&(color.x / full))).len()
    };
    ensure!(setup.it.kind == Kind::Beam || partly_red(&smooth) > partly_red(&jagged) + 30, "its edge is not smoothed");
    Ok(())
}

fn atlases_and_mips(setup: &Setup<'_>) -> Result<()> {
    let unlit = setup.set(setup.it.unlit());
    let [small, large] = [SIDE / 4, SIDE].map(|side| unlit.draw_sized(side).mean().x);
    ensure!((small / large - 1.0).abs() < 0.15, "it gives {small} when small, and {large} when large");
    if matches!(setup.it.kind, Kind::Impostor | Kind::Beam) {
        return Ok(());
    }
    let fixed = if setup.it.kind == Kind::Model { "it.billboard.mode=off" } else { "" };
    let sheet = "it.color=#ffffff;it.texture=sheet.png;it.billboard.columns=4;it.billboard.rows=4;it.billboard.cross_fade=false";
    for side in [SIDE / 6, SIDE * 2 / 3] {
        let mean = unlit.set(fixed).set(sheet).draw_sized(side).mean();
        ensure!(mean.z < mean.x * 0.002, "other frames show at {side} pixels: {mean}");
    }
    Ok(())
}

fn emission(setup: &Setup<'_>) -> Result<()> {
    let glow = match setup.it.kind {
        Kind::Model | Kind::Impostor if setup.it.has("skinned") => "it.mesh=glowing-skinned.gltf",
        Kind::Model | Kind::Impostor => "it.mesh=glowing-ball.gltf",
        _ => setup.it.unlit(),
    };
    let in_the_dark = setup.set("light.intensity=0;light.ambient=0").set(glow).draw();
    in_the_dark.matches(&setup.set(setup.it.unlit()).draw(), 0, "its own light needs no other")
}

fn orthographic(setup: &Setup<'_>) -> Result<()> {
    // From 115 m, 2° spans the same 4 m.
    let far_off = "camera.fov=2;camera.position=[0,45.68,105.07];outline.reference_distance=114.58";
    let same_width = if setup.it.has("'world'") { "it.outline.unit=native;it.outline.thickness=0.15" } else { "" };
    // The formula takes an angle for its tangent, which is 5.5% short at the 45° where its thickness is set.
    let leftover = if setup.it.has("'fov-scaled'") { "it.outline.thickness=3.79" } else { "" };
    let through_a_long_lens = setup.set(far_off).set(same_width).set(leftover).draw();
    setup.set(ORTHOGRAPHIC).set(same_width).draw().matches(&through_a_long_lens, EDGE, "a very long lens")
}

fn constant_screen_size(setup: &Setup<'_>) -> Result<()> {
    if matches!(setup.it.kind, Kind::Impostor | Kind::Beam) {
        let shared = setup.set("billboard.screen_size=20");
        return shared.draw().matches(&setup.draw(), 0, "it is no billboard");
    }
    let held = setup.set(setup.it.unlit()).set("it.billboard.screen_size=20");
    let [near, far] = ["[0,2,4.6]", "[0,40,92]"].map(|eye| held.set(&format!("camera.position={eye}")));
    // One that is not parallel to the screen has a nearer edge, which looks longer.
    let slack = if setup.it.has("mode=axis") || setup.it.has("mode=ground") { 4.0 } else { 2.0 };
    let (near_size, far_size) = (near.draw().extent(), far.draw().extent());
    ensure!(
        (near_size.x - 30.0).abs() <= slack && far_size.abs_diff_eq(near_size, 2.0),
        "it is {near_size} near and {far_size} far"
    );
    // Its middle is now 10 pixels out of the picture.
    ensure!(far.set("object.rig.position=[50,0,0]").draw().mean().x > 0.0, "it is culled at the picture's edge");
    Ok(())
}

fn debug_views(setup: &Setup<'_>) -> Result<()> {
    let (unlit, view) = (setup.set(setup.it.unlit()).draw(), |name: &str| {
        setup.set(&format!("render.view={name};light.haze=300")).draw()
    });
    view("albedo").matches(&unlit, 0, "albedo is the unlit colour")?;
    let is_line = |color: Vec3| color.y > 0.9;
    let [normals, weights, overdraw] = ["normals", "weights", "overdraw"].map(view);
    let covered: Vec<usize> = (0..unlit.0.len()).filter(|at| unlit.0[*at].max_element() > 0.1).collect();
    ensure!(covered.iter().all(|at| overdraw.0[*at].x > 0.02), "overdraw misses some of it");
    // A beam's light is spread over its body and its caps, so its normal cannot be divided out.
    let at = (MIDDLE.y * SIDE + MIDDLE.x) as usize;
    let normal = (normals.0[at] / unlit.0[at].x).map(srgb_from_linear) * 2.0 - 1.0;
    let expected = match setup.it {
        it if it.has("mode=ground") => Vec3::Y,
        it if it.has("mode=axis") => Vec3::Z,
        _ => Vec3::new(0.0, 0.4, 0.92),
    };
    ensure!(setup.it.kind == Kind::Beam || normal.abs_diff_eq(expected, 0.12), "its normal is {normal}");
    ensure!(
        weights.mean().x == 0.0 && weights.places(is_line) == unlit.places(is_line),
        "it has no weights, and keeps its line"
    );
    let hull = setup.set("render.view=hull").draw();
    ensure!(
        hull.mean().x == 0.0 && (hull.mean().y > 0.0) == setup.it.has("outline"),
        "the hull view shows lines alone"
    );
    Ok(())
}

fn tone_mapping(setup: &Setup<'_>) -> Result<()> {
    let dim = setup.set("light.intensity=0.6;light.ambient=0.6");
    let (plain, mapped) = (dim.draw(), dim.set("render.tonemap=true").draw());
    ensure!(
        dim.set("render.tonemap=true;render.background=#0000ff").draw().0[0] == Vec3::Z,
        "the background is not as typed"
    );
    let red = |it: &Picture| it.map(|color| Vec3::X * color.x.min(0.7));
    red(&mapped).matches(&red(&plain), 0, "below 0.7 nothing changes")
}

fn picking(setup: &Setup<'_>) -> Result<()> {
    let expected = match setup.it.kind {
        Kind::Particle => Thing::Emitter(0),
        Kind::Beam => Thing::Beam(0),
        _ => Thing::Object { index: 1, node: 0, material: 0 },
    };
    let backed = setup.beside("[[object]];mesh='cube';position=[0,-1,-3];scale=[9,9,1]");
    ensure!(backed.pick(MIDDLE) == Some(expected), "its middle picks {:?}", backed.pick(MIDDLE));
    ensure!(setup.pick(UVec2::new(10, 45)).is_none(), "it is picked where it is not");
    let hidden = setup.beside("[[object]];mesh='cube';position=[0,1,2.3]").pick(MIDDLE);
    ensure!(hidden.is_some_and(|it| it != expected), "it is picked through a cube");
    Ok(())
}

fn its_twin(setup: &Setup<'_>) -> Result<()> {
    let Some(twin) = &setup.it.twin else { return Ok(()) };
    let each = [
        "",
        "light.haze=170",
        ORTHOGRAPHIC,
        "render.view=normals",
        "render.tonemap=true;light.intensity=3",
        "camera.position=[3,-2,-3]",
    ];
    each.iter().try_for_each(|settings| {
        let (own, twins) = (setup.set(settings).draw(), setup.of(twin).set(settings).draw());
        match setup.it.kind {
            // Three baked views only come near the one between them.
            Kind::Impostor => own.resembles(&twins, 2 * EDGE, 0.05 * twins.mean().max_element(), settings),
            _ => own.matches(&twins, 0, settings),
        }
    })
}

#[test]
fn every_drawable_is_right_with_everything_that_can_meet_it() {
    macro_rules! named {
        ($($check:ident),+) => { [$((stringify!($check), $check as fn(&Setup<'_>) -> Result<()>)),+] };
    }
    let checks = named![
        haze,
        shadow_on_it,
        its_shadow,
        lamp,
        environment,
        ambient_occlusion,
        veil_in_front,
        veil_behind,
        mirror,
        uneven_scale,
        msaa,
        atlases_and_mips,
        emission,
        orthographic,
        constant_screen_size,
        debug_views,
        tone_mapping,
        picking,
        its_twin
    ];
    let (bench, mut faults) = (Bench::new(), Vec::new());
    for drawable in drawables::all() {
        let setup = bench.with(&drawable);
        assert!(setup.draw().places(|color| color.x > 0.05).len() > 200, "the {} does not show", drawable.name);
        for (name, check) in checks {
            faults.extend(check(&setup).err().map(|fault| format!("{}, {name}: {fault}", drawable.name)));
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
