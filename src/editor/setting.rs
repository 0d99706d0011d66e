//! Sets a key from the panel, and whatever else it would make no sense without.

use toml::Value;

use crate::asset::{Library, generate};
use crate::scene::{Billboard, Emitter, ImageName, LOOK_KEYS, Scene, Setting, Usage};

pub fn set(scene: &mut Scene, library: &Library, (table, index): (&str, usize), key: &str, value: &Value) {
    if let Some(object) = scene.objects.get_mut(index).filter(|_| table == "object") {
        match (library.look(object), value.as_str()) {
            (_, Some(look)) if key == "look" => return object.wear(look),
            (Some(look), _) if LOOK_KEYS.contains(&key) => return object.set_over(look, key, value),
            _ => {}
        }
    }
    let object = scene.objects.get(index).filter(|_| table == "object").cloned();
    let emitter = scene.emitters.get(index).filter(|_| table == "emitter").cloned();
    // Controls keep to their ranges, so only half-typed text is refused here.
    let _ = scene.group_mut(table, index).map(|group| group.set(key, value));
    if let Some(before) = emitter {
        follow_emitter(&mut scene.emitters[index], &before, &scene.billboard);
    }
    let Some(before) = object else { return };
    let object = &mut scene.objects[index];
    if object.shape() != before.shape() {
        object.forget_its_pose();
    }
    if object.mesh.0 == generate::QUAD {
        follow_texture(&mut object.billboard, [&before.texture, &object.texture], &scene.billboard);
    }
    // Copies stand only on what lies within their box, and a flat one would hold nothing.
    if let Some(scatter) = object.scatter().filter(|it| !it.on.is_empty() && it.size.y == 0.0)
        && before.scatter().is_some_and(|it| it.on.is_empty())
    {
        object.scatter.set_own("size", scatter.size.with_y(100.0).to_value());
    }
    if object.triplanar.on && !before.triplanar.on {
        scene.use_triplanar(index);
    }
}

fn follow_emitter(emitter: &mut Emitter, before: &Emitter, shared: &Billboard) {
    follow_texture(&mut emitter.billboard, [&before.texture, &emitter.texture], shared);
    // A first burst that played only once would be long over on the clock, and nothing would be seen.
    if before.bursts.is_empty() && !emitter.bursts.is_empty() && emitter.repeat == 0.0 {
        emitter.repeat = emitter.lifetime.ceil();
    }
}

/// A built-in flipbook brings its columns and rows, and takes them away again.
fn follow_texture(sheet: &mut Usage<Billboard>, [old, new]: [&ImageName; 2], shared: &Billboard) {
    let was_flipbook = generate::frames_a_side(&old.0).is_some_and(|frames| frames > 1);
    let Some(frames) = generate::frames_a_side(&new.0).or(was_flipbook.then_some(1)).filter(|_| old != new) else {
        return;
    };
    let now = sheet.or_shared(shared);
    if (now.columns, now.rows) != (frames, frames) {
        ["columns", "rows"].into_iter().for_each(|key| sheet.set_own(key, frames.into()));
        sheet.on |= frames > 1;
    }
}
