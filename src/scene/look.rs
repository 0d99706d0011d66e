//! A look: how things are drawn, apart from what and where they are. It lies over the scene and under the object.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use include_dir::{Dir, include_dir};
use toml::{Table, Value};
use toml_edit::{DocumentMut, Item, TableLike};

use super::presets::{self, Preset};
use super::saving::file::{changed_lines, read_table};
use super::{Declared, Fault, Group, LOOK_KEYS, Object, Rule, Rules, Scene, Usage, pattern_for, shortened, suggestion};
use crate::files::{self, Store};

static BUILT_IN: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/assets/looks");

pub const LOOK_ENDING: &str = ".look.toml";
/// The keys that hold a table of settings over the scene's.
pub const TECHNIQUES: [&str; 5] = ["billboard", "outline", "triplanar", "impostor", "toon"];

/// Its keys are those of an object that has no others.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Look(Object);

pub fn built_in_looks() -> Vec<Preset> {
    presets::folder(&BUILT_IN)
}

pub fn is_look_file(path: &Path) -> bool {
    files::name_of(path).to_lowercase().ends_with(LOOK_ENDING)
}

/// A built-in look's name, or a file's without its folder and its ending.
pub fn look_title(name: &str) -> String {
    let file = files::name_of(name.as_ref());
    let ending = if is_look_file(name.as_ref()) { Some(file.len() - LOOK_ENDING.len()) } else { file.rfind('.') };
    file[..ending.unwrap_or(file.len())].into()
}

impl Look {
    pub fn built_in(name: &str) -> Result<Self> {
        let all = built_in_looks();
        let advice = || suggestion(name, all.iter().map(|it| it.name));
        let found = all.iter().find(|it| it.name == name);
        Self::parse(found.ok_or_else(|| anyhow!("no built-in look is named `{}`; {}", shortened(name), advice()))?.text)
    }

    pub fn read(store: &Store, path: &Path) -> Result<Self> {
        let read = || {
            let mut scene = Self::parse(&store.read_text(path)?)?.as_scene();
            scene.anchor_paths(store, files::folder_of(path))?;
            anyhow::Ok(Self(scene.objects.remove(0)))
        };
        read().with_context(|| path.display().to_string())
    }

    /// The triplanar layers that the look of this name gives, if it can be read and gives any.
    pub(super) fn layers_of(name: &str) -> Option<Value> {
        let look = super::as_file(name).map_or_else(|| Self::built_in(name), |path| Self::read(&Store::Disk, path));
        look.ok()?.get("triplanar")?.get("layer").cloned()
    }

    /// Leaves the paths as they are written.
    fn parse(text: &str) -> Result<Self> {
        read_table(text, |table| {
            let mut look = Object::default();
            for (key, value) in table.iter().filter(|(key, _)| *key != "version") {
                if Object::FIELDS.iter().any(|it| it.key == key) && !LOOK_KEYS.contains(&key.as_str()) {
                    return Err(
                        Fault::new("a look says how things are drawn; this key belongs to the object").under(key)
                    );
                }
                if !LOOK_KEYS.contains(&key.as_str()) {
                    return Err(Fault::unknown_key(key, LOOK_KEYS.into_iter()));
                }
                look.set(key, value)?;
            }
            Ok(Self(look.with_lists_as_parts()))
        })
    }

    /// All that decides how an object is drawn, with what it takes from the scene. It wears no look itself.
    pub fn of_object(scene: &Scene, object: &Object) -> Self {
        let (mut look, plain) = (Object::default(), Scene::default());
        for key in LOOK_KEYS {
            let Some(mut value) = object.get(key) else { continue };
            let is_on = *value.get(super::ENABLED).unwrap_or(&value) != Value::from(false) || key == "toon";
            if let Some((shared, default)) = scene.group(key, 0).zip(plain.group(key, 0)) {
                let own = value.as_table().filter(|it| !it.contains_key(super::ENABLED)).cloned().unwrap_or_default();
                let changed = shared.values().into_iter().filter(|(key, it)| default.get(key).as_ref() != Some(it));
                let all = Table::from_iter(changed.chain(own));
                value = if is_on && !(key == "toon" && all.is_empty()) { all.into() } else { false.into() };
            }
            // Each value has passed this same call before.
            let _ = look.set(key, &value);
        }
        Self(look.with_lists_as_parts())
    }

    /// With paths relative to `folder`.
    pub fn to_toml(&self, folder: &Path) -> Result<String> {
        let lines = changed_lines("", &self.as_scene().relative_to(folder)?.objects[0], &Object::default());
        Ok(format!("version = 1\n\n{lines}"))
    }

    /// The text of a look's file, changed no more than it must be to hold this. So its comments stay.
    pub fn written_over(&self, text: &str, folder: &Path) -> Result<String> {
        let (old, new) = (Self::parse(text)?, Self::parse(&self.to_toml(folder)?)?);
        let (mut document, fresh): (DocumentMut, DocumentMut) = (text.parse()?, self.to_toml(folder)?.parse()?);
        let has_changed =
            |key: &&str| old.get(key) != new.get(key) || (key.starts_with("no_") && old.get("part") != new.get("part"));
        for key in LOOK_KEYS.into_iter().filter(has_changed) {
            match (document.get_mut(key).and_then(Item::as_table_like_mut), new.get(key), fresh.get(key)) {
                (Some(table), Some(Value::Table(values)), _) => rewrite(table, &values, old.get(key))?,
                (_, _, Some(item)) => document[key] = item.clone(),
                _ => drop(document.remove(key)),
            }
        }
        Ok(document.to_string())
    }

    fn as_scene(&self) -> Scene {
        Scene { objects: vec![self.0.clone()], ..Scene::default() }
    }

    pub fn get(&self, key: &str) -> Option<Value> {
        self.0.get(key).filter(|_| LOOK_KEYS.contains(&key))
    }

    /// Whether it has a value for one of the scene's keys, such as `outline.thickness`.
    pub fn gives(&self, key: &str) -> bool {
        key.split_once('.').is_some_and(|(table, key)| self.get(table).is_some_and(|it| it.get(key).is_some()))
    }

    /// The keys in which an object that wears this differs from it.
    pub fn keys_changed_by(&self, object: &Object) -> Vec<&'static str> {
        let has_new_parts = object.part.0.iter().any(|rule| !self.0.part.0.contains(rule));
        let differs = |key: &str| if key == "part" { has_new_parts } else { object.get(key) != self.get(key) };
        LOOK_KEYS.into_iter().filter(|key| object.overrides_look(key) && differs(key)).collect()
    }

    /// With an object's overrides. Its own parts keep their values.
    pub fn updated_from(&self, object: &Object) -> Self {
        let (parts, own) = (self.0.part.0.iter(), object.part.0.iter());
        let part = Rules(Arc::new(parts.chain(own.filter(|it| !self.0.part.0.contains(it))).cloned().collect()));
        Self::of_object(&Scene::default(), &Object { part, ..self.under(object) })
    }

    /// The object as it is drawn, with this look's settings as its own.
    pub fn under(&self, object: &Object) -> Object {
        let (mut dressed, look) = (object.clone(), &self.0);
        for key in LOOK_KEYS.into_iter().filter(|key| !key.starts_with("no_") && !object.overrides_look(key)) {
            look.get(key).inspect(|value| drop(dressed.set(key, value)));
        }
        fn lay<T: Declared>(dressed: &mut Usage<T>, look: &Usage<T>) {
            let own = std::mem::replace(dressed, look.clone());
            dressed.overlay(&own);
        }
        lay(&mut dressed.billboard, &look.billboard);
        lay(&mut dressed.outline, &look.outline);
        lay(&mut dressed.triplanar, &look.triplanar);
        lay(&mut dressed.impostor, &look.impostor);
        lay(&mut dressed.toon, &look.toon);
        let parts = look.part.0.iter().map(|rule| rule.beneath(object)).chain(object.part.0.iter().cloned());
        Object { part: Rules(Arc::new(parts.collect())), look: Default::default(), ..dressed }
    }
}

/// Gives a table these values. Those that it had already stay as they were written.
fn rewrite(table: &mut dyn TableLike, values: &Table, before: Option<Value>) -> Result<()> {
    let gone = Vec::from_iter(table.iter().map(|(key, _)| key.to_owned()).filter(|key| !values.contains_key(key)));
    gone.iter().for_each(|key| drop(table.remove(key)));
    // A value that a migration gave is not in the text yet.
    let is_due = |(key, it): &(&String, &Value)| {
        !table.contains_key(key) || before.as_ref().and_then(|old| old.get(key)) != Some(it)
    };
    for (key, value) in Vec::from_iter(values.iter().filter(is_due)) {
        let (mut new, item) = (value.to_string().parse::<toml_edit::Value>()?, table.entry(key).or_insert(Item::None));
        item.as_value().inspect(|old| *new.decor_mut() = old.decor().clone());
        *item = new.into();
    }
    Ok(())
}

impl Rule {
    /// A look's part, without what the object gives.
    fn beneath(&self, object: &Object) -> Self {
        let mut rule = self.clone();
        for key in self.given().filter(|key| object.overrides_look(key)) {
            match (self.settings.get(key), object.get(key)) {
                (Some(Value::Table(mut own)), Some(Value::Table(over))) => {
                    own.extend(over);
                    let _ = rule.give(key, &own.into());
                }
                (_, Some(Value::Boolean(true) | Value::Table(_))) if TECHNIQUES.contains(&key) => {}
                _ => rule.take_back(key),
            }
        }
        rule
    }
}

impl Object {
    pub fn overrides_look(&self, key: &str) -> bool {
        LOOK_KEYS.contains(&key) && (self.look.is_overridden_by(key) || self.get(key) != Self::default().get(key))
    }

    /// Leaves a key to the look again.
    pub fn take_back(&mut self, key: &str) {
        Self::default().get(key).inspect(|default| drop(self.set(key, default)));
        self.look.take_back(key);
    }

    /// Sets a key to a value that is meant for the dressed object, and keeps only what its look does not give.
    pub fn set_over(&mut self, look: &Look, key: &str, value: &Value) {
        let beneath = look.get(key);
        let mut own = value.clone();
        if let (Value::Table(own), Some(Value::Table(given))) = (&mut own, &beneath) {
            own.retain(|key, it| given.get(key) != Some(it));
        }
        let adds_nothing = own.as_table().is_some_and(Table::is_empty) && beneath != Some(false.into());
        // Controls keep to their ranges, so only half-typed text is refused here.
        let _ = self.set(key, &own);
        self.look.give(key);
        if adds_nothing || (beneath.is_some() && self.get(key) == beneath) {
            self.take_back(key);
        }
    }

    /// Puts a look on it, in the place of its own shading, line and projection.
    pub fn wear(&mut self, look: &str) {
        ["shading", "outline", "triplanar", "toon"].into_iter().for_each(|key| self.take_back(key));
        self.look.name = look.into();
    }

    fn with_lists_as_parts(mut self) -> Self {
        let mut rules = Vec::new();
        for (key, names) in [("outline", &mut self.no_outline), ("triplanar", &mut self.no_triplanar)] {
            for name in names.drain(..) {
                let _ = rules.push_mut(Rule::choosing("", &pattern_for(&name))).give(key, &false.into());
            }
        }
        rules.extend(self.part.0.iter().cloned());
        Self { part: Rules(rules.into()), ..self }
    }
}
