//! Links between the things in a scene: parents, surfaces to stand on, and the checks that span settings.

use rustc_hash::FxHashMap;

use super::{Fault, MAX_COPIES, MAX_LAMPS, Placed, Scene, shortened, suggestion};

/// Bounds the work of placing an object, and finds parent loops.
const MAX_DEPTH: usize = 256;

/// Finds objects by name and places them in the world.
pub struct Hierarchy<'a> {
    pub scene: &'a Scene,
    by_name: FxHashMap<&'a str, usize>,
}

impl Hierarchy<'_> {
    pub fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// The object, its parent, and so on up.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(index), |child| self.find(&self.scene.objects[*child].parent)).take(MAX_DEPTH)
    }

    pub fn place(&self, index: usize, time: f64) -> Placed {
        let lineage: Vec<usize> = self.lineage(index).collect();
        lineage.iter().rev().fold(Placed::ROOT, |parent, child| self.scene.objects[*child].placed_under(&parent, time))
    }

    /// The place of the object that a `parent` key names. With none, that is the world itself.
    pub fn place_of_parent(&self, name: &str, time: f64) -> Placed {
        self.find(name).map_or(Placed::ROOT, |index| self.place(index, time))
    }

    fn check_name(&self, name: &str) -> Result<(), Fault> {
        if name.is_empty() || self.by_name.contains_key(name) {
            return Ok(());
        }
        let advice = suggestion(name, self.by_name.keys().copied());
        Err(Fault::new(format!("no object is named `{}`; {advice}", shortened(name))))
    }
}

impl Scene {
    pub fn hierarchy(&self) -> Hierarchy<'_> {
        let named = self.objects.iter().enumerate().rev().filter(|(_, object)| !object.name.is_empty());
        Hierarchy { scene: self, by_name: named.map(|(index, object)| (object.name.as_str(), index)).collect() }
    }

    /// Checks what no single setting can show.
    pub fn check(&self) -> Result<(), Fault> {
        if self.camera.position == self.camera.target {
            return Err(Fault::new("is the same as the position, so the camera looks nowhere")
                .under("target")
                .under("camera"));
        }
        let hierarchy = self.hierarchy();
        let mut copies: u64 = 0;
        let mut count = |more: u64| {
            copies = copies.saturating_add(more);
            let excess = format!("makes {copies} copies and particles in all; the limit is {MAX_COPIES}");
            if copies > u64::from(MAX_COPIES) { Err(Fault::new(excess)) } else { Ok(()) }
        };
        for (index, object) in self.objects.iter().enumerate() {
            let at = |key: &'static str| move |fault: Fault| fault.under(key).under(index).under("object");
            hierarchy.check_name(&object.parent).map_err(at("parent"))?;
            if hierarchy.lineage(index).count() == MAX_DEPTH {
                let cause =
                    format!("the parents from `{}` form a loop, or a chain over {MAX_DEPTH} long", object.parent);
                return Err(at("parent")(Fault::new(cause)));
            }
            if let Some(scatter) = object.scatter() {
                hierarchy.check_name(&scatter.on).and_then(|()| count(scatter.count.into())).map_err(at("scatter"))?;
            }
        }
        for (index, emitter) in self.emitters.iter().enumerate() {
            let at = |key: &'static str| move |fault: Fault| fault.under(key).under(index).under("emitter");
            hierarchy.check_name(&emitter.parent).map_err(at("parent"))?;
            count(emitter.steady_capacity()).map_err(at("rate"))?;
            emitter.bursts.iter().try_for_each(|burst| count(emitter.burst_capacity(burst))).map_err(at("bursts"))?;
        }
        for (index, beam) in self.beams.iter().enumerate() {
            hierarchy.check_name(&beam.parent).map_err(|fault| fault.under("parent").under(index).under("beam"))?;
        }
        for (index, lamp) in self.lamps.iter().enumerate() {
            hierarchy.check_name(&lamp.parent).map_err(|fault| fault.under("parent").under(index).under("lamp"))?;
        }
        if self.lamps.len() > MAX_LAMPS {
            let excess = format!("the scene has {} lamps; the limit is {MAX_LAMPS}", self.lamps.len());
            return Err(Fault::new(excess).under(MAX_LAMPS).under("lamp"));
        }
        self.right_side().map(drop)
    }

    /// Whether anything but a model's own animation changes with time.
    pub fn has_motion(&self) -> bool {
        let moves = |object: &super::Object| {
            let billboard = object.billboard.over(&self.billboard);
            billboard.is_some_and(|it| it.spin_rate != 0.0 || it.frame_rate > 0.0 || it.scroll != glam::Vec2::ZERO)
                || object.outline.over(&self.outline).is_some_and(|it| it.wobble > 0.0 && it.wobble_rate > 0.0)
        };
        self.emitters.iter().any(|emitter| emitter.visible)
            || self.beams.iter().any(|beam| beam.visible)
            || self
                .objects
                .iter()
                .any(|object| object.path != glam::Vec3::ZERO || object.with_each_part().any(|it| moves(&it)))
    }
}
