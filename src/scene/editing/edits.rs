//! Changes that touch more than one setting. Whatever refers to a thing follows it, on both sides of a comparison.

use glam::DAffine3;

use crate::scene::{ClipsName, Fault, Id, ImageName, MapSet, Placed, Scene, Shading};

impl Scene {
    /// An object's children pass to its own parent, and stay where they are at `time`.
    pub fn remove(&mut self, id: Id, time: f64) -> Result<(), Fault> {
        self.on_both_sides(|scene| {
            if let Some((index, name)) = scene.name_in_use(id) {
                let removed = scene.objects[index].clone();
                scene.carry_children(&name, removed.placed_under(&Placed::ROOT, time).world_from_object)?;
                scene.redirect(&name, &removed.parent, "");
            }
            scene.drop_items(|it| it == id);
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

    /// Gives a thing to an object to carry, or to none, and leaves it where it is at `time`.
    pub fn set_parent(&mut self, id: Id, parent: Option<Id>, time: f64) -> Result<(), Fault> {
        self.on_both_sides(|scene| {
            let Some((list, index)) = scene.locate(id) else { return Ok(()) };
            let refused = |cause: &str| Fault::new(cause).under("parent").under(index).under(list);
            if scene.family(id).iter().any(|it| Some(it.id) == parent) {
                return Err(refused("a thing cannot be carried by itself, or by what it carries"));
            }
            let name =
                parent.map(|it| scene.name_to_refer_to(it).ok_or_else(|| refused("only an object carries things")));
            let (name, old) = (name.transpose()?.unwrap_or_default(), scene.family(id)[0].parent.to_owned());
            let [from, to] = [&old, &name].map(|it| scene.hierarchy().place_of_parent(it, time).world_from_object);
            if !to.matrix3.determinant().is_normal() {
                return Err(refused("an object with a scale of 0 cannot carry it"));
            }
            scene.carry(list, index, to.inverse() * from);
            scene.group_mut(list, index).map_or(Ok(()), |thing| thing.set("parent", &name.into()))?;
            scene.check_ranges(list, index).and_then(|()| scene.check())
        })
    }

    /// An object that has no name of its own is given one.
    fn name_to_refer_to(&mut self, id: Id) -> Option<String> {
        let index = self.objects.iter().position(|object| object.identity.0 == id)?;
        if self.name_in_use(id).is_none() {
            let title = self.objects[index].title();
            self.objects[index].name = self.free_name(if title.is_empty() { "group" } else { &title });
        }
        Some(self.objects[index].name.clone())
    }

    /// Looking around, or pausing, is not a change worth keeping.
    pub fn is_same_but_for_view(&self, other: &Self) -> bool {
        let (mut own, camera) = (self.clone(), &other.camera);
        (own.camera.position, own.camera.target, own.camera.roll) = (camera.position, camera.target, camera.roll);
        Self { time: other.time, ..own } == *other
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
        if maps.is_empty() {
            [maps.albedo, maps.normal, maps.occlusion, maps.height] =
                ["albedo", "normal", "occlusion", "height"].map(|map| ImageName(format!("rock-{map}")));
        }
    }

    /// Leaves the scene as it was if the change fails.
    pub(in crate::scene) fn on_both_sides(
        &mut self,
        change: impl Fn(&mut Self) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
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
            if object.stands_on() == old {
                object.scatter.set_own("on", ground.into());
                count += 1;
            }
        }
        count + self.parents_mut().filter(|name| *name == old).map(|name| *name = parent.into()).count()
    }

    pub(in crate::scene) fn parents_mut(&mut self) -> impl Iterator<Item = &mut String> {
        (self.objects.iter_mut().map(|it| &mut it.parent))
            .chain(self.emitters.iter_mut().map(|it| &mut it.parent))
            .chain(self.beams.iter_mut().map(|it| &mut it.parent))
            .chain(self.lamps.iter_mut().map(|it| &mut it.parent))
    }

    fn carry_children(&mut self, parent: &str, transform: DAffine3) -> Result<(), Fault> {
        let children = self.tree().into_iter().filter(|it| it.parent == parent).map(|it| (it.list, it.index));
        Vec::from_iter(children).into_iter().try_for_each(|(list, index)| {
            self.carry(list, index, transform);
            self.check_ranges(list, index)
        })
    }

    /// Takes a transform into a thing's own.
    fn carry(&mut self, list: &str, index: usize, transform: DAffine3) {
        match list {
            "emitter" => {
                let emitter = &mut self.emitters[index];
                let velocity = emitter.velocity.as_dvec3();
                emitter.position = transform.transform_point3(emitter.position);
                // A parent aims its emitter, but does not speed it up.
                emitter.velocity =
                    (transform.transform_vector3(velocity).normalize_or_zero() * velocity.length()).as_vec3();
            }
            "beam" => {
                let beam = &mut self.beams[index];
                [beam.from, beam.to] = [beam.from, beam.to].map(|end| transform.transform_point3(end));
            }
            "lamp" => self.lamps[index].position = transform.transform_point3(self.lamps[index].position),
            _ => self.objects[index].carry(transform),
        }
    }
}
