//! Reaches any setting by its dotted key, such as `outline.mode` or `object.hero.scale`.

use std::path::Path;

use toml::{Table, Value};

use super::{Fault, Field, Group, Kind, Scene, as_file, suggestion};

/// `KEY=VALUE`, as typed after `--set`.
#[derive(Clone, Debug)]
pub struct Override {
    pub key: String,
    pub value: Value,
}

impl Override {
    /// Text that is not a TOML value is a string, so a shell needs no inner quotes.
    pub fn new(key: &str, value: &str) -> Self {
        let value = value.trim();
        let number = || value.parse::<f64>().map(Value::from);
        let value = value.parse::<Value>().or_else(|_| number()).unwrap_or_else(|_| value.into());
        Self { key: key.trim().into(), value }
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
    "object": objects, "emitter": emitters, "beam": beams
);

impl Scene {
    pub fn table_names<'a>() -> impl Iterator<Item = &'a str> {
        Self::SECTIONS.iter().chain(Self::LISTS).copied()
    }

    pub fn set(&mut self, key: &str, value: &Value) -> Result<(), Fault> {
        let (table, rest) = key.split_once('.').unwrap_or((key, ""));
        if !Self::table_names().any(|name| name == table) {
            return Err(Fault::unknown_key(table, Self::table_names()));
        }
        let mut groups = self.groups_mut(table);
        if Self::SECTIONS.contains(&table) {
            return set_within(groups[0], rest, value).map_err(|fault| fault.under(table));
        }
        let (item, rest) = rest.split_once('.').unwrap_or((rest, ""));
        let names: Vec<Value> = groups.iter().filter_map(|group| group.get("name")).collect();
        let by_name = || names.iter().position(|name| name.as_str() == Some(item));
        match item.parse().ok().or_else(by_name).and_then(|index: usize| groups.get_mut(index)) {
            Some(group) => set_within(*group, rest, value),
            None => Err(Fault::new(format!(
                "no {table} has this name or number (counted from 0); {}",
                suggestion(item, names.iter().filter_map(Value::as_str).filter(|name| !name.is_empty()))
            ))),
        }
        .map_err(|fault| fault.under(item).under(table))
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

    /// Rewrites the path of every file that the scene names.
    pub fn map_paths(&mut self, map: &dyn Fn(&Path) -> String) -> Result<(), Fault> {
        let mut right = self.right_side()?;
        for table in Self::table_names() {
            for group in self.groups_mut(table) {
                for field in
                    group.fields().iter().filter(|f| matches!(f.kind, Kind::Image | Kind::Mesh | Kind::Table(_)))
                {
                    if let Some(mut value) = group.get(field.key) {
                        map_value(&mut value, field, map);
                        group.set(field.key, &value)?;
                    }
                }
            }
        }
        if let Some(right) = &mut right {
            right.map_paths(map)?;
            self.right = Some(self.differences(right));
        }
        Ok(())
    }
}

fn map_value(value: &mut Value, field: &Field, map: &dyn Fn(&Path) -> String) {
    match (field.kind, value) {
        (Kind::Image | Kind::Mesh, Value::String(name)) => {
            if let Some(path) = as_file(name) {
                *name = map(path);
            }
        }
        (Kind::Table(fields), Value::Table(table)) => {
            for field in fields {
                if let Some(value) = table.get_mut(field.key) {
                    map_value(value, field, map);
                }
            }
        }
        _ => {}
    }
}

fn set_within(group: &mut dyn Group, key: &str, value: &Value) -> Result<(), Fault> {
    match key.split_once('.') {
        None if key.is_empty() => group.set_all(value),
        None => group.set(key, value),
        Some((outer, inner)) => {
            let mut table = group.get(outer).and_then(|old| old.as_table().cloned()).unwrap_or_default();
            table.insert(inner.into(), value.clone());
            group.set(outer, &table.into())
        }
    }
}
