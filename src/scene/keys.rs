//! Reaches any setting by its dotted key, such as `outline.mode` or `object.hero.scale`.

use toml::{Table, Value};

use super::{ENABLED, Fault, Field, Group, Id, Kind, Look, Scene, Setting, suggestion};

/// `KEY=VALUE`, as typed after `--set`.
#[derive(Clone, Debug, PartialEq)]
pub struct Override {
    pub key: String,
    typed: String,
}

impl Override {
    pub fn new(key: &str, value: &str) -> Self {
        Self { key: key.trim().into(), typed: value.trim().into() }
    }

    /// Text that is not a TOML value is a string, so a shell needs no inner quotes. A setting that takes text
    /// gets what was typed, even if it looks like a number.
    pub fn value_in(&self, scene: &Scene) -> Value {
        let kind = scene.address(&self.key).ok().and_then(|address| address.field(scene)).map(|field| field.kind);
        let parsed = self.typed.parse::<Value>().ok().or_else(|| self.typed.parse::<f64>().ok().map(Value::from));
        let takes_text = kind.is_some_and(|it| matches!(it, Kind::Text) || it.may_be_path());
        parsed.filter(|value| value.is_str() || !takes_text).unwrap_or_else(|| self.typed.as_str().into())
    }
}

impl std::str::FromStr for Override {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.split_once('=').map(|(key, value)| Self::new(key, value)).ok_or("expected KEY=VALUE, as in camera.fov=60")
    }
}

macro_rules! tables {
    ($($section:ident),+; $($key:literal: $list:ident),+) => {
        impl Scene {
            pub const SECTIONS: &[&str] = &[$(stringify!($section)),+];
            pub const LISTS: &[&str] = &[$($key),+];

            /// The section called `name`, or every item of the list called `name`.
            pub fn groups(&self, name: &str) -> Vec<&dyn Group> {
                match name {
                    $(stringify!($section) => vec![&self.$section],)+
                    $($key => self.$list.iter().map(|item| item as &dyn Group).collect(),)+
                    _ => Vec::new(),
                }
            }

            /// One item of a list. A section is its own item 0.
            pub fn group(&self, name: &str, index: usize) -> Option<&dyn Group> {
                match name {
                    $(stringify!($section) => Some(&self.$section),)+
                    $($key => Some(self.$list.get(index)?),)+
                    _ => None,
                }
            }

            pub fn group_mut(&mut self, name: &str, index: usize) -> Option<&mut dyn Group> {
                match name {
                    $(stringify!($section) => Some(&mut self.$section),)+
                    $($key => Some(self.$list.get_mut(index)?),)+
                    _ => None,
                }
            }

            pub(super) fn drop_items(&mut self, is_dropped: impl Fn(Id) -> bool) {
                $(self.$list.retain(|item| !is_dropped(item.identity.0));)+
            }

            pub fn groups_mut(&mut self, name: &str) -> Vec<&mut dyn Group> {
                match name {
                    $(stringify!($section) => vec![&mut self.$section],)+
                    $($key => self.$list.iter_mut().map(|item| item as &mut dyn Group).collect(),)+
                    _ => Vec::new(),
                }
            }

            /// Adds a default item to the list called `name`.
            pub fn append(&mut self, name: &str) -> Option<&mut dyn Group> {
                match name {
                    $($key => Some(self.$list.push_mut(Default::default())),)+
                    _ => None,
                }
            }
        }
    };
}

tables!(
    camera, light, render, billboard, outline, toon, triplanar, impostor, flare, overlay, compare;
    "object": objects, "emitter": emitters, "beam": beams, "lamp": lamps
);

impl Scene {
    pub fn table_names<'a>() -> impl Iterator<Item = &'a str> {
        Self::SECTIONS.iter().chain(Self::LISTS).copied()
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), Fault> {
        let Address { table, index, item, setting } = self.address(key)?;
        // An object's layers replace its look's or the scene's, so a change to one of them starts from those.
        if let Some(object) = self.objects.get_mut(index).filter(|_| table == "object")
            && setting.starts_with("triplanar.layer.")
            && !object.triplanar.gives("layer")
        {
            let inherited = Look::layers_of(&object.look.name).unwrap_or_else(|| self.triplanar.layer.to_value());
            object.triplanar.set_own("layer", inherited);
        }
        let outcome = self.group_mut(table, index).map_or(Ok(()), |group| set_within(group, setting, value));
        outcome.map_err(|fault| if item.is_empty() { fault } else { fault.under(item) }.under(table))?;
        self.note_given(table, index, setting, value);
        Ok(())
    }

    /// Notes that an object's `setting`, or with none each key of `value`, overrides any look.
    pub fn note_given(&mut self, table: &str, index: usize, setting: &str, value: &Value) {
        let Some(object) = self.objects.get_mut(index).filter(|_| table == "object") else { return };
        let whole = value.as_table().filter(|_| setting.is_empty()).into_iter().flat_map(Table::keys);
        whole.map(String::as_str).chain(setting.split('.').next()).for_each(|key| object.look.give(key));
    }

    /// The settings that a dotted key leads to, and its name among them.
    pub fn group_of<'a>(&self, key: &'a str) -> Option<(&dyn Group, &'a str)> {
        let Address { table, index, setting, .. } = self.address(key).ok()?;
        Some((self.group(table, index)?, setting))
    }

    pub fn apply(&mut self, change: &Override) -> Result<(), Fault> {
        self.set(&change.key, &change.value_in(self))
    }

    /// For a thing whose fields were changed directly: a file that held a value out of its range would not open.
    pub(super) fn check_ranges(&self, list: &str, index: usize) -> Result<(), Fault> {
        let values = self.group(list, index).map(|thing| thing.values()).unwrap_or_default().into();
        let checked = Self::default().append(list).map_or(Ok(()), |blank| blank.set_all(&values));
        checked.map_err(|fault| fault.under(index).under(list))
    }

    /// The list that holds a thing, and its place there.
    pub fn locate(&self, id: Id) -> Option<(&'static str, usize)> {
        Self::LISTS.iter().find_map(|list| Some((*list, self.groups(list).iter().position(|it| it.id() == Some(id))?)))
    }

    /// The first object, emitter, beam or lamp that has a name.
    pub fn thing_named(&self, name: &str) -> anyhow::Result<Id> {
        let things = Self::LISTS.iter().flat_map(|list| self.groups(list));
        let named: Vec<(String, Id)> =
            things.filter_map(|it| Some((it.get("name")?.as_str()?.to_owned(), it.id()?))).collect();
        let names = || named.iter().map(|it| it.0.as_str()).filter(|it| !it.is_empty());
        let found = named.iter().find(|it| it.0 == name).map(|it| it.1);
        found.ok_or_else(|| {
            anyhow::anyhow!("nothing is named `{}`; {}", super::shortened(name), suggestion(name, names()))
        })
    }

    /// A key as [`Scene::flatten`] spells it, with a thing's number for its name.
    pub(super) fn numbered_key(&self, key: &str) -> Option<String> {
        let Address { table, index, setting, .. } = self.address(key).ok()?;
        Some(if Self::LISTS.contains(&table) { format!("{table}.{index}.{setting}") } else { key.into() })
    }

    fn address<'a>(&self, key: &'a str) -> Result<Address<'a>, Fault> {
        let (table, rest) = key.split_once('.').unwrap_or((key, ""));
        if Self::SECTIONS.contains(&table) {
            return Ok(Address { table, index: 0, item: "", setting: rest });
        }
        if !Self::LISTS.contains(&table) {
            return Err(Fault::unknown_key(table, Self::table_names()));
        }
        let (item, setting) = rest.split_once('.').unwrap_or((rest, ""));
        let numbered = item.parse().ok().filter(|index| self.group(table, *index).is_some());
        // A number counts first, unless what follows it is no setting and so may be the rest of a name.
        let by_number = numbered.map(|index| Address { table, index, item, setting });
        if let Some(address) = by_number.filter(|it| it.is_setting(self)) {
            return Ok(address);
        }
        let name_of = |group: &&dyn Group| group.get("name").and_then(|it| it.as_str().map(String::from));
        let names: Vec<String> = self.groups(table).iter().filter_map(name_of).collect();
        let named = names.iter().enumerate().rev().filter_map(|(index, name)| {
            let (item, setting) = after_name(rest, name)?;
            Some(Address { table, index, item, setting })
        });
        named
            .max_by_key(|it| (it.is_setting(self), it.item.len(), it.item.contains(&names[it.index])))
            .or(by_number)
            .ok_or_else(|| {
                let advice = suggestion(item, names.iter().map(String::as_str).filter(|name| !name.is_empty()));
                Fault::new(format!("no {table} has this name or number (counted from 0); {advice}"))
                    .under(item)
                    .under(table)
            })
    }

    /// Every setting by its dotted key.
    pub fn flatten(&self) -> Table {
        let mut flat = Table::new();
        for table in Self::table_names() {
            for (index, group) in self.groups(table).into_iter().enumerate() {
                let prefix = if Self::LISTS.contains(&table) { format!("{table}.{index}") } else { table.into() };
                flat.extend(group.values().into_iter().map(|(key, value)| (format!("{prefix}.{key}"), value)));
            }
        }
        flat
    }
}

/// What a dotted key leads to.
#[derive(Clone, Copy)]
struct Address<'a> {
    table: &'a str,
    index: usize,
    /// The name or number, as typed.
    item: &'a str,
    /// Empty for the whole group.
    setting: &'a str,
}

impl Address<'_> {
    fn is_setting(&self, scene: &Scene) -> bool {
        let first = self.setting.split('.').next().unwrap_or_default();
        first.is_empty() || Self { setting: first, ..*self }.field(scene).is_some()
    }

    fn field(&self, scene: &Scene) -> Option<&'static Field> {
        let (mut fields, mut found) = (scene.group(self.table, self.index)?.fields(), None);
        for key in self.setting.split('.').filter(|key| key.parse::<usize>().is_err()) {
            let field = found.insert(fields.iter().find(|field| field.key == key)?);
            fields = if let Kind::Table(inner) | Kind::List(inner) = field.kind { inner } else { &[] };
        }
        found
    }
}

/// Splits `Cube.001.scale` or `"Cube.001".scale` after the name, which may hold dots of its own.
/// A dot also stands for a space, which is what it becomes in the name of a model opened by itself.
fn after_name<'a>(key: &'a str, name: &str) -> Option<(&'a str, &'a str)> {
    let quotes = if key.starts_with(['"', '\'']) && !name.starts_with(['"', '\'']) { 1 } else { 0 };
    let (typed, rest) = key.split_at_checked(name.len() + 2 * quotes).filter(|_| !name.is_empty())?;
    let is_same = typed.bytes().skip(quotes).zip(name.bytes()).all(|pair| pair.0 == pair.1 || pair == (b'.', b' '));
    let setting = if rest.is_empty() { rest } else { rest.strip_prefix('.')? };
    is_same.then_some((typed, setting))
}

fn set_within(group: &mut dyn Group, key: &str, value: &Value) -> Result<(), Fault> {
    match key.split_once('.') {
        None if key.is_empty() => group.set_all(value),
        None => group.set(key, value),
        Some((outer, inner)) => {
            let kind = group.fields().iter().find(|field| field.key == outer).map(|field| field.kind);
            let new = changed(group.get(outer), kind, inner, value).map_err(|fault| fault.under(outer))?;
            group.set(outer, &new)
        }
    }
}

/// `old`, with `value` at the end of `key`. In a list, the number after the last item's adds one.
fn changed(old: Option<Value>, kind: Option<Kind>, key: &str, value: &Value) -> Result<Value, Fault> {
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    match kind {
        _ if key.is_empty() => Ok(value.clone()),
        Some(Kind::List(fields)) => {
            let mut items = old.as_ref().and_then(Value::as_array).cloned().unwrap_or_default();
            let index = first.parse::<usize>().ok().filter(|index| *index <= items.len()).ok_or_else(|| {
                Fault::new(format!("expected a number counted from 0, where {} adds one", items.len())).under(first)
            })?;
            items.resize(items.len().max(index + 1), Table::new().into());
            let item = changed(Some(items[index].clone()), Some(Kind::Table(fields)), rest, value);
            items[index] = item.map_err(|fault| fault.under(index))?;
            Ok(items.into())
        }
        _ => {
            let mut table = old.as_ref().and_then(Value::as_table).cloned().unwrap_or_default();
            // Setting a key of a table switches it on.
            table.remove(ENABLED);
            let fields = if let Some(Kind::Table(fields)) = kind { fields } else { &[] };
            match fields.iter().find(|field| field.key == first) {
                Some(field) => {
                    let new = changed(table.get(first).cloned(), Some(field.kind), rest, value);
                    table.insert(first.into(), new.map_err(|fault| fault.under(first))?)
                }
                None => table.insert(key.into(), value.clone()),
            };
            Ok(table.into())
        }
    }
}
