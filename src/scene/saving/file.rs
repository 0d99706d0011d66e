//! Reads and writes scene files.

use std::path::Path;

use anyhow::{Result, anyhow};
use toml::de::{DeTable, DeValue};
use toml::{Table, Value};

use super::dotted::dotted;
use super::migration;
use crate::files::{BOM, NOT_UTF8, Store};
use crate::scene::settings::values::expected;
use crate::scene::{DECIMAL_COMMA, Fault, Group, Scene, as_number, has_decimal_comma};

const VERSION: i64 = 1;
pub(in crate::scene) const TIME: &str = "time";
pub const MAX_TIME: f64 = 1e9;

fn check_version(table: &Table) -> Result<(), Fault> {
    let Some(version) = table.get("version").filter(|it| as_number(it) != Some(VERSION as f64)) else { return Ok(()) };
    let cause = match as_number(version) {
        Some(_) => format!("{version} is not a version that this shadelab reads ({VERSION}); a later release may"),
        None => format!("expected a number without quotes, not {version}"),
    };
    Err(Fault::new(cause).under("version"))
}

/// Reads a scene's or a look's text. An error names its line.
pub(in crate::scene) fn read_table<T>(text: &str, read: impl Fn(&Table) -> Result<T, Fault>) -> Result<T> {
    let text = text.trim_start_matches(BOM);
    let mut table: Table = text.parse().map_err(|error| syntax_error(text, &error))?;
    migration::top_sets_to_layers(&mut table);
    let outcome = check_version(&table).and_then(|()| read(&table));
    outcome.map_err(|fault| anyhow!("line {}: {fault}", line_of(text, &fault.path)))
}

impl Scene {
    /// Parses a scene whose paths are relative to `folder`.
    pub fn from_toml(text: &str, folder: &Path) -> Result<Self> {
        let mut scene = Self::parse(text)?;
        scene.anchor_paths(&Store::Disk, folder)?;
        Ok(scene)
    }

    /// Leaves the paths as they are written.
    pub fn parse(text: &str) -> Result<Self> {
        read_table(text, Self::from_table)
    }

    fn from_table(table: &Table) -> Result<Self, Fault> {
        let mut scene = Self::default();
        for (name, value) in table.iter().filter(|(name, _)| *name != "version") {
            if name == TIME {
                let seconds = as_number(value).filter(|it| it.abs() <= MAX_TIME);
                scene.time = Some(seconds.ok_or_else(|| expected("seconds, up to a billion", value).under(name))?);
            } else if Self::LISTS.contains(&name.as_str()) {
                let wrong_brackets =
                    || Fault::new(format!("is a list: write [[{name}]], with double brackets")).under(name);
                for (index, item) in value.as_array().ok_or_else(wrong_brackets)?.iter().enumerate() {
                    let group = scene.append(name).ok_or_else(wrong_brackets)?;
                    group.set_all(item).map_err(|fault| fault.under(index).under(name))?;
                    scene.note_given(name, index, "", item);
                }
            } else {
                let mut value = value.clone();
                if let Some(right) =
                    value.as_table_mut().filter(|_| name == "compare").and_then(|it| it.remove("right"))
                {
                    let not_a_table = || Fault::new("expected a table of overrides").under("right").under(name);
                    scene.right = Some(dotted(right.as_table().ok_or_else(not_a_table)?));
                }
                scene.set(name, &value)?;
            }
        }
        scene.check()?;
        Ok(scene)
    }

    /// Writes what differs from the defaults, with paths relative to `folder`.
    pub fn to_toml(&self, folder: &Path) -> Result<String> {
        Ok(self.relative_to(folder)?.text())
    }

    /// The text that a picture in `folder` carries, beside its time. `home` is the folder of the scene's own file.
    pub fn to_toml_for_picture(&self, folder: &Path, home: Option<&Path>) -> Result<String> {
        Ok(Self { time: None, ..self.discreetly_relative_to(folder, home)? }.text())
    }

    pub(in crate::scene) fn text(&self) -> String {
        let mut defaults = Self::default();
        let mut text = format!("version = {VERSION}\n");
        text.extend(self.time.map(|seconds| format!("{TIME} = {}\n", Value::from(seconds))));
        for name in Self::table_names() {
            let listed = defaults.append(name).is_some();
            for group in self.groups(name) {
                let lines = changed_lines(name, group, defaults.groups(name)[0]);
                if listed {
                    text += &format!("\n[[{name}]]\n{lines}");
                } else if !lines.is_empty() {
                    text += &format!("\n[{name}]\n{lines}");
                }
            }
        }
        if let Some(right) = &self.right {
            text += "\n[compare.right]\n";
            text.extend(right.iter().map(|(key, value)| format!("\"{key}\" = {value}\n")));
        }
        text
    }
}

/// A list of tables, which is declared last, follows as tables of its own.
pub(in crate::scene) fn changed_lines(name: &str, group: &dyn Group, default: &dyn Group) -> String {
    let line = |(key, value): (&String, &Value)| format!("{key} = {}\n", spelled(value));
    let table = |key: &str, item: &Table| {
        format!(
            "\n[[{}]]\n{}",
            format!("{name}.{key}").trim_start_matches('.'),
            String::from_iter(item.iter().map(line))
        )
    };
    let values = group.values();
    let changed =
        values.iter().filter(|(key, value)| default.get(key).as_ref() != Some(value) || group.insists_on(key));
    let lines = changed.map(|(key, value)| match tables_in(value) {
        Some(items) => items.into_iter().map(|item| table(key, item)).collect(),
        None => line((key, value)),
    });
    lines.collect()
}

/// The items of a list of tables that is not empty.
pub(in crate::scene) fn tables_in(value: &Value) -> Option<Vec<&Table>> {
    value.as_array().filter(|items| !items.is_empty())?.iter().map(Value::as_table).collect()
}

/// A list of lists has a line for each.
pub(in crate::scene) fn spelled(value: &Value) -> String {
    match value.as_array().filter(|items| items.first().is_some_and(Value::is_array)) {
        Some(items) => format!("[\n{}]", String::from_iter(items.iter().map(|item| format!("    {item},\n")))),
        None => value.to_string(),
    }
}

fn line_at(text: &str, offset: usize) -> usize {
    text.bytes().take(offset).filter(|byte| *byte == b'\n').count() + 1
}

fn syntax_error(text: &str, error: &toml::de::Error) -> anyhow::Error {
    let number = line_at(text, error.span().map_or(0, |span| span.start));
    let line = text.lines().nth(number - 1).unwrap_or_default().trim();
    let shown: String = line.chars().filter(|c| !c.is_control()).take(80).collect();
    if line.contains('\r') {
        anyhow!("line {number}: its lines end in a bare CR; save it with LF or CRLF")
    } else if line.contains('\0') {
        anyhow!("line {number}: {NOT_UTF8}")
    } else if line.contains('\\') && line.contains('"') {
        anyhow!(
            "line {number}: in `{shown}`, a backslash starts an escape; write the path with / or in 'single quotes'"
        )
    } else if has_decimal_comma(line) && !line.contains('[') {
        anyhow!("line {number}: `{shown}` has {DECIMAL_COMMA}")
    } else {
        anyhow!("line {number}: {} in `{shown}`", error.message().trim())
    }
}

/// The line of the last key along `path` that the text has.
fn line_of(text: &str, path: &[String]) -> usize {
    let Ok(root) = DeTable::parse(text) else { return 1 };
    let root = DeValue::Table(root.into_inner());
    let (mut value, mut offset) = (&root, 0);
    for key in path {
        let Some(inner) = key.parse::<usize>().map_or_else(|_| value.get(key.as_str()), |index| value.get(index))
        else {
            break;
        };
        (value, offset) = (inner.get_ref(), inner.span().start);
    }
    line_at(text, offset)
}
