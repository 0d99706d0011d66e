//! Triplanar settings as the shaders take them.

use glam::{DVec3, Vec2, Vec3};

use super::{Look, Subject};
use crate::asset::Wrap;
use crate::asset::mips::Encoding;
use crate::gpu::Resource;
use crate::render::textures::Filter;
use crate::render::uniforms::Projection;
use crate::render::{Frame, Renderer};
use crate::scene::{Space, Triplanar};

/// Binds the projected maps, or stand-ins when `settings` is `None`.
pub(super) fn apply(
    look: &mut Look,
    renderer: &Renderer,
    frame: &Frame<'_>,
    subject: &Subject<'_>,
    settings: Option<&Triplanar>,
    filter: Filter,
) {
    let sampler = Resource::Sampler(renderer.sampler([Wrap::Repeat; 2], filter));
    let Some(settings) = settings else {
        look.textures
            .extend(std::iter::repeat_n(Resource::Texture(renderer.texture(None, Encoding::Data)), 6).chain([sampler]));
        return;
    };
    let (mut maps, mut aspects) = (0, Vec2::ONE);
    for (index, set) in settings.sets().iter().enumerate() {
        let details = set.details.map(|name| frame.library.image(name));
        let [albedo, normal] = [set.albedo, set.normal].map(|name| frame.library.image(name));
        look.textures.extend(
            [
                renderer.texture(albedo, Encoding::Color),
                renderer.texture(normal, Encoding::Data),
                renderer.details(details),
            ]
            .map(Resource::Texture),
        );
        let present = set.present().into_iter().chain([details[2].is_some(), details[3].is_some()]);
        maps |= present.enumerate().map(|(bit, present)| u32::from(present) << bit).sum::<u32>() << (5 * index);
        aspects[index] = set.all().find_map(|name| frame.library.image(name)).map_or(1.0, |image| image.aspect());
    }
    look.textures.push(sampler);
    let plane = |shift: Vec2, degrees: f32| (shift, Vec2::from_angle(degrees.to_radians())).into();
    look.draw.projection = Projection {
        origin: origin(settings, aspects, frame, subject),
        scale: settings.scale,
        planes: [
            plane(settings.shift_x, settings.rotation.x),
            plane(settings.shift_y, settings.rotation.y),
            plane(settings.shift_z, settings.rotation.z),
        ],
        normal_strength: Vec2::new(1.0, if settings.green_down { -1.0 } else { 1.0 }) * settings.normal_strength,
        aspects,
        sharpness: settings.sharpness,
        offset: settings.offset,
        hex_angle: settings.hex_rotation.to_radians(),
        top_cosine: settings.top_slope.to_radians().cos(),
        finish: Vec2::new(1.0 - settings.smoothness, settings.metallic),
        top_scale: settings.top_scale as f32,
        occlusion_strength: settings.occlusion_strength,
    };
    // The maps take the place of the material's colour, but not of the object's.
    let own = subject.object.billboard.over(&frame.scene.billboard).map_or(Vec3::ONE, |it| it.tint.linear())
        * subject.object.color.linear();
    look.draw.material.color = (own * settings.tint.linear()).extend(look.draw.material.color.w);
    look.draw.material.emissive = Vec3::ZERO;
    look.switches.extend([
        ("TRIPLANAR", 1),
        ("OBJECT_SPACE", (settings.space == Space::Object).into()),
        ("MAPPING", settings.projection as u32),
        ("BLEND", settings.blend as u32),
        ("LAYOUT", settings.layout as u32),
        ("NORMAL_BLEND", settings.normal_blend as u32),
        ("HEX", settings.hex.into()),
        ("MAPS", maps),
    ]);
}

/// The eye's place in tiles, less a whole number of them, so that f32 loses nothing far from the origin.
fn origin(settings: &Triplanar, aspects: Vec2, frame: &Frame<'_>, subject: &Subject<'_>) -> Vec3 {
    if settings.space == Space::Object {
        return Vec3::ZERO;
    }
    let in_tiles = |point: DVec3| point * f64::from(settings.scale);
    let eye = in_tiles(frame.scene.camera.eye());
    // A pattern that does not repeat every four tiles would jump as the camera moved, so it follows the object.
    let repeats = !settings.hex && settings.rotation == Vec3::ZERO && (aspects * 4.0).fract() == Vec2::ZERO;
    let (anchor, step) =
        if repeats { (eye, 4.0) } else { (in_tiles(subject.placed.world_from_object.translation), 1024.0) };
    (eye - (anchor / step).round() * step).as_vec3()
}
