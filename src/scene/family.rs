//! The things of a scene as one tree, and the edits that act on a thing with all that it carries.

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Fault, Id, Identity, Scatter, Scene};

/// An object, an emitter, a beam or a lamp, and its place in the tree.
#[derive(Clone, Copy)]
pub struct Branch<'a> {
    pub id: Id,
    pub list: &'static str,
    pub index: usize,
    pub name: &'a str,
    pub parent: &'a str,
    pub depth: usize,
}

/// `rock`, then `rock 2`, `rock 3` and so on.
fn unused_name(wanted: &str, taken: &FxHashSet<String>) -> String {
    let stem = wanted.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(wanted, |it| it.0);
    let mut names = std::iter::once(wanted.to_owned()).chain((2..).map(|number: u32| format!("{stem} {number}")));
    names.find(|name| name.is_empty() || !taken.contains(name)).unwrap_or_default()
}

impl Scene {
    fn branches(&self) -> impl Iterator<Item = Branch<'_>> {
        macro_rules! branches {
            ($list:literal, $things:ident) => {
                self.$things.iter().enumerate().map(|(index, it)| Branch {
                    id: it.identity.0,
                    list: $list,
                    index,
                    name: &it.name,
                    parent: &it.parent,
                    depth: 0,
                })
            };
        }
        let effects = branches!("emitter", emitters).chain(branches!("beam", beams));
        branches!("object", objects).chain(effects).chain(branches!("lamp", lamps))
    }

    /// Each thing, followed by all that it carries.
    pub fn tree(&self) -> Vec<Branch<'_>> {
        let (hierarchy, mut children) = (self.hierarchy(), FxHashMap::<Option<usize>, Vec<Branch<'_>>>::default());
        self.branches().for_each(|branch| children.entry(hierarchy.find(branch.parent)).or_default().push(branch));
        let mut under = |parent: Option<usize>, depth: usize| {
            children.remove(&parent).unwrap_or_default().into_iter().rev().map(move |it| Branch { depth, ..it })
        };
        let (mut tree, mut waiting) = (Vec::new(), Vec::from_iter(under(None, 0)));
        while let Some(branch) = waiting.pop() {
            tree.push(branch);
            if branch.list == "object" {
                waiting.extend(under(Some(branch.index), branch.depth + 1));
            }
        }
        tree
    }

    /// A thing, and then all that it carries.
    pub fn family(&self, id: Id) -> Vec<Branch<'_>> {
        let mut rest = self.tree().into_iter().skip_while(|it| it.id != id);
        let Some(head) = rest.next() else { return Vec::new() };
        std::iter::once(head).chain(rest.take_while(|it| it.depth > head.depth)).collect()
    }

    /// A name like `wanted` that nothing has yet.
    pub(super) fn free_name(&self, wanted: &str) -> String {
        unused_name(wanted, &self.branches().map(|it| it.name.to_owned()).collect())
    }

    /// Copies a thing of `source`, and all that it carries, under names of their own. Gives the copy.
    pub fn adopt(&mut self, source: &Self, id: Id) -> Result<Id, Fault> {
        let (family, mut grown) = (source.family(id), self.clone());
        let mut taken: FxHashSet<String> = self.branches().map(|it| it.name.to_owned()).collect();
        let names: Vec<String> = family.iter().map(|it| taken_name(it.name, &mut taken)).collect();
        let objects = family.iter().zip(&names).filter(|(it, _)| it.list == "object" && !it.name.is_empty());
        let renamed: FxHashMap<&str, &String> = objects.rev().map(|(it, name)| (it.name, name)).collect();
        let follow = |name: &str| renamed.get(name).map_or(name, |it| it.as_str()).to_owned();

        let identities: Vec<Identity> = family.iter().map(|_| Identity::default()).collect();
        for ((branch, name), identity) in family.iter().zip(&names).zip(identities.iter().copied()) {
            macro_rules! copy {
                ($things:ident) => {{
                    let copy = grown.$things.push_mut(source.$things[branch.index].clone());
                    (copy.identity, copy.name, copy.parent) = (identity, name.clone(), follow(branch.parent));
                    copy
                }};
            }
            match branch.list {
                "emitter" => _ = copy!(emitters),
                "beam" => _ = copy!(beams),
                "lamp" => _ = copy!(lamps),
                _ => {
                    let object = copy!(objects);
                    let ground = object.scatter.or_shared(&Scatter::default()).on.clone();
                    if renamed.contains_key(ground.as_str()) {
                        object.scatter.set_own("on", follow(&ground).into());
                    }
                }
            }
        }
        grown.check()?;
        *self = grown;
        identities.first().map(|it| it.0).ok_or_else(|| Fault::new("there is nothing to copy"))
    }

    pub fn remove_family(&mut self, id: Id) -> Result<(), Fault> {
        let family: Vec<Id> = self.family(id).iter().map(|it| it.id).collect();
        family.into_iter().rev().try_for_each(|member| self.remove(member))
    }
}

fn taken_name(wanted: &str, taken: &mut FxHashSet<String>) -> String {
    let name = unused_name(wanted, taken);
    taken.insert(name.clone());
    name
}
