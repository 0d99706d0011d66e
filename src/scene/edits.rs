//! Changes that touch more than one setting. Whatever refers to a thing follows it, on both sides of a comparison.

use glam::{DAffine3, EulerRot, Vec3};

use super::{ClipsName, Fault, Id, ImageName, Placed, Scene, Shading};

impl Scene {
    /// An object's children pass to its own parent, and stay where they are.
    pub fn remove(&mut self, id: Id) -> Result<(), Fault> {
        self.on_both_sides(|scene| {
            if let Some((index, name)) = scene.name_in_use(id) {
                let removed = scene.objects[index].clone();
                scene.carry_children(&name, removed.placed_under(&Placed::ROOT, 0.0).world_from_object);
                scene.redirect(&name, &removed.parent, "");
            }
            scene.drop_item(id);
            Ok(())
        })
    }

    pub fn rename(&mut self, id: Id, name: &str) -> Result<(), Fault> {
        self.on_both_sides(|scene| {
            let Some((list, index)) = scene.locate(id) else { return Ok(()) };
            let refused = |cause: &str| Err(Fault::new(cause).under("name").under(index).under(list));
            if list == "object" && scene.hierarchy().find(name).is_some_and(|other| other != index) {
                return refused("another object has that name");
            }
            if let Some((_, old)) = scene.name_in_use(id)
                && scene.redirect(&old, name, name) > 0
                && name.is_empty()
            {
                return refused("others refer to this object, so it needs a name");
            }
            scene.group_mut(list, index).map_or(Ok(()), |group| group.set("name", &name.into()))
        })
    }

    /// Looking around is not a change worth keeping.
    pub fn is_same_but_for_view(&self, other: &Self) -> bool {
        let (mut own, camera) = (self.clone(), &other.camera);
        (own.camera.position, own.camera.target, own.camera.roll) = (camera.position, camera.target, camera.roll);
        own == *other
    }

    /// Switches triplanar mapping on, with maps and lighting that show what it does.
    pub fn use_triplanar(&mut self, index: usize) {
        (self.objects[index].triplanar.on, self.objects[index].shading) = (true, Shading::Pbr);
        self.fill_empty_triplanar();
    }

    /// The first of the new clips plays, since the one that was named may be gone.
    pub fn use_clips(&mut self, index: usize, file: ClipsName) {
        (self.objects[index].animation, self.objects[index].clip) = (file, String::new());
    }

    pub fn fill_empty_triplanar(&mut self) {
        let maps = &mut self.triplanar;
        if maps.sets()[0].all().all(|name| name.0.is_empty()) {
            [maps.albedo, maps.normal, maps.occlusion, maps.height] =
                ["albedo", "normal", "occlusion", "height"].map(|map| ImageName(format!("rock-{map}")));
        }
    }

    /// Leaves the scene as it was if the change fails.
    fn on_both_sides(&mut self, change: impl Fn(&mut Self) -> Result<(), Fault>) -> Result<(), Fault> {
        let (mut left, mut right) = (self.clone(), self.right_side()?);
        change(&mut left)?;
        right.as_mut().map(&change).transpose()?;
        left.right = right.map(|right| left.differences(&right));
        *self = left;
        Ok(())
    }

    /// The place and name of an object, if that name leads to it.
    fn name_in_use(&self, id: Id) -> Option<(usize, String)> {
        let index = self.objects.iter().position(|object| object.identity.0 == id)?;
        let name = &self.objects[index].name;
        (self.hierarchy().find(name) == Some(index)).then(|| (index, name.clone()))
    }

    /// Gives whatever names `old` a new parent, or a new surface to stand on, and counts them.
    fn redirect(&mut self, old: &str, parent: &str, ground: &str) -> usize {
        let mut count = 0;
        for object in &mut self.objects {
            if object.scatter.or_shared(&Default::default()).on == old {
                object.scatter.set_own("on", ground.into());
                count += 1;
            }
        }
        count + self.parents_mut().filter(|name| *name == old).map(|name| *name = parent.into()).count()
    }

    fn parents_mut(&mut self) -> impl Iterator<Item = &mut String> {
        (self.objects.iter_mut().map(|it| &mut it.parent))
            .chain(self.emitters.iter_mut().map(|it| &mut it.parent))
            .chain(self.beams.iter_mut().map(|it| &mut it.parent))
            .chain(self.lamps.iter_mut().map(|it| &mut it.parent))
    }

    /// Takes a parent's transform into its children's own. Any shear is lost, since a child cannot hold it.
    fn carry_children(&mut self, parent: &str, transform: DAffine3) {
        for emitter in self.emitters.iter_mut().filter(|it| it.parent == parent) {
            emitter.position = transform.transform_point3(emitter.position);
        }
        for beam in self.beams.iter_mut().filter(|it| it.parent == parent) {
            [beam.from, beam.to] = [beam.from, beam.to].map(|end| transform.transform_point3(end));
        }
        for lamp in self.lamps.iter_mut().filter(|it| it.parent == parent) {
            lamp.position = transform.transform_point3(lamp.position);
        }
        for child in self.objects.iter_mut().filter(|it| it.parent == parent) {
            child.position = transform.transform_point3(child.position);
            let linear = transform * child.turned_and_scaled();
            if transform.matrix3 != glam::DMat3::IDENTITY && linear.matrix3.determinant().is_normal() {
                let (scale, rotation, _) = linear.to_scale_rotation_translation();
                let (y, x, z) = rotation.normalize().to_euler(EulerRot::YXZ);
                (child.scale, child.rotation) =
                    (scale.as_vec3(), Vec3::from([x, y, z].map(|it| it.to_degrees() as f32)));
            }
        }
    }
}
