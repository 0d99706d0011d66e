//! Saves a scene by editing the text that it was read from, so that the comments, order and spelling stay.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use toml::Value;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::file::{TIME, spelled, tables_in};
use crate::files::BOM;
use crate::scene::{Group, LOOK_KEYS, Scene};

/// A scene file's text, and the scene that it holds.
#[derive(Clone)]
pub struct Written {
    pub text: String,
    pub scene: Scene,
    /// What the text's paths are relative to.
    pub folder: PathBuf,
}

impl Written {
    pub fn parse(text: String, folder: &Path) -> Result<Self> {
        Ok(Self { scene: Scene::from_toml(&text, folder)?, text, folder: folder.into() })
    }

    pub fn fresh(scene: &Scene, folder: &Path) -> Result<Self> {
        Ok(Self { text: scene.to_toml(folder)?, scene: scene.clone(), folder: folder.into() })
    }

    /// The text with only what differs in `scene` changed, to be saved in `folder`.
    pub fn updated(&self, scene: &Scene, folder: &Path) -> Result<Self> {
        if (&self.scene, self.folder.as_path()) == (scene, folder) {
            return Ok(self.clone());
        }
        let (mut before, after) = (self.scene.relative_to(&self.folder)?, scene.relative_to(folder)?);
        if folder != self.folder {
            // A path may be spelled the same from both folders by chance alone, so all are written afresh.
            before.map_paths(&mut |_| Ok("moved/".into()))?;
        }
        let mut document: DocumentMut = self.text.trim_start_matches(BOM).replace("\r\n", "\n").parse()?;
        match scene.time {
            Some(seconds) => set(document.as_table_mut(), TIME, &seconds.into())?,
            None => _ = document.remove(TIME),
        }
        let mut defaults = Scene::default();
        for name in Scene::SECTIONS {
            let [before, after, default] = [&before, &after, &defaults].map(|scene| scene.groups(name)[0]);
            if before.values() != after.values() {
                update_group(section(&mut document, name)?, before, after, default)?;
            }
        }
        let mut removed = DocumentMut::new();
        for name in Scene::LISTS {
            let default = defaults.append(name).context("not a list")?;
            let gone = update_list(&mut document, name, &before.groups(name), &after.groups(name), default)?;
            removed.insert(name, gone.into());
        }
        // Overrides may call things by names or numbers that have changed.
        if before.right != after.right || names(&before) != names(&after) {
            update_overrides(&mut document, &after)?;
        }
        let mut text = document.to_string();
        if self.text.contains("\r\n") {
            text = text.replace('\n', "\r\n");
        }
        if self.text.starts_with(BOM) {
            text.insert_str(0, BOM);
        }
        let reread = Scene::from_toml(&text, folder)?.to_toml(folder)?;
        ensure!(
            reread == Scene::from_toml(&after.text(), folder)?.to_toml(folder)?,
            "the edited text is another scene"
        );
        Ok(Self { text, scene: scene.clone(), folder: folder.into() }
            .with_comments_of(&self.text, &removed.to_string()))
    }

    /// Comments of `old` that have lost their place go to the end, unless they are in `removed` too.
    pub fn with_comments_of(mut self, old: &str, removed: &str) -> Self {
        let (mut placed, mut lost) = (rustc_hash::FxHashMap::<&str, usize>::default(), String::new());
        comments(&self.text).chain(comments(removed)).for_each(|comment| *placed.entry(comment).or_default() += 1);
        let newline = if self.text.contains("\r\n") { "\r\n" } else { "\n" };
        for comment in comments(old) {
            match placed.get_mut(comment) {
                Some(count @ 1..) => *count -= 1,
                _ => lost.extend([comment, newline]),
            }
        }
        if !lost.is_empty() {
            self.text.extend([newline, &lost]);
        }
        self
    }
}

fn comments(text: &str) -> impl Iterator<Item = &str> {
    let tokens = toml_parser::Source::new(text).lex().filter(|it| it.kind() == toml_parser::lexer::TokenKind::Comment);
    tokens.map(|it| text[it.span().start()..it.span().end()].trim_end())
}

fn names(scene: &Scene) -> Vec<Option<Value>> {
    Scene::LISTS.iter().flat_map(|list| scene.groups(list)).map(|group| group.get("name")).collect()
}

fn section<'a>(document: &'a mut DocumentMut, name: &str) -> Result<&'a mut dyn TableLike> {
    let item = document.entry(name).or_insert_with(toml_edit::table);
    item.as_table_like_mut().with_context(|| format!("{name} is not a table"))
}

fn update_group(table: &mut dyn TableLike, before: &dyn Group, after: &dyn Group, default: &dyn Group) -> Result<()> {
    let is_changed = |key: &str, value: &Value| {
        before.get(key).as_ref() != Some(value)
            || (before.get("look") != after.get("look") && LOOK_KEYS.contains(&key))
            || before.insists_on(key) != after.insists_on(key)
    };
    for (key, value) in after.values().iter().filter(|(key, value)| is_changed(key, value)) {
        // A default that stayed for its comment's sake would override a look.
        let wears_look = after.get("look").is_some_and(|it| it != "".into());
        if default.get(key).as_ref() == Some(value)
            && !after.insists_on(key)
            && (wears_look || !has_comment(table, key))
        {
            table.remove(key);
        } else if let Some(items) = tables_in(value) {
            set_tables(table, key, &items)?;
        } else {
            set(table, key, value)?;
        }
    }
    Ok(())
}

fn has_comment(table: &dyn TableLike, key: &str) -> bool {
    let Some((key, item)) = table.get_key_value(key) else { return false };
    let around = [key.leaf_decor().prefix(), item.as_value().and_then(|value| value.decor().suffix())];
    around.into_iter().flatten().filter_map(|text| text.as_str()).any(|text| text.contains('#'))
}

/// Changes a value where it stands. A table of overrides is changed key by key.
fn set(table: &mut dyn TableLike, key: &str, value: &Value) -> Result<()> {
    let inner = table.get_mut(key).and_then(Item::as_table_like_mut);
    if let (Some(inner), Some(values)) = (inner, value.as_table().filter(|it| !it.is_empty())) {
        return set_all(inner, values);
    }
    if let Some(items) = tables_in(value).filter(|_| table.get(key).is_some_and(Item::is_array_of_tables)) {
        return set_tables(table, key, &items);
    }
    let mut written: toml_edit::Value = spelled(value).parse()?;
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) if old.clone().decorated("", "").to_string().parse::<Value>().is_ok_and(|old| old == *value) => {}
        Some(old) => {
            *written.decor_mut() = old.decor().clone();
            *old = written;
        }
        None => {
            table.remove(key);
            table.insert(key, written.into());
        }
    }
    Ok(())
}

/// Each of an object's parts keeps the table that chose the same nodes and materials. Other items go by their order.
fn set_tables(table: &mut dyn TableLike, key: &str, items: &[&toml::Table]) -> Result<()> {
    let written = table.remove(key).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let (mut old, mut tables): (std::collections::VecDeque<Table>, _) =
        (written.into_iter().collect(), ArrayOfTables::new());
    for item in items {
        let is_same = |known: &Table| {
            ["node", "material"]
                .iter()
                .all(|key| known.get(key).and_then(Item::as_str) == item.get(*key).and_then(Value::as_str))
        };
        // Those that are passed over are dropped, so that the tables stay in the order of the text.
        let mut own = old.iter().position(is_same).and_then(|at| old.drain(..=at).next_back()).unwrap_or_default();
        set_all(&mut own, item)?;
        tables.push(own);
    }
    table.insert(key, tables.into());
    Ok(())
}

fn set_all(table: &mut dyn TableLike, values: &toml::Table) -> Result<()> {
    let gone: Vec<String> =
        table.iter().map(|(key, _)| key.to_owned()).filter(|key| !values.contains_key(key)).collect();
    for key in gone {
        table.remove(&key);
    }
    values.iter().try_for_each(|(key, value)| set(table, key, value))
}

/// Each thing keeps its own table, found by its id. Gives the tables of the things that are gone.
fn update_list(
    document: &mut DocumentMut,
    name: &str,
    before: &[&dyn Group],
    after: &[&dyn Group],
    default: &dyn Group,
) -> Result<ArrayOfTables> {
    let state = |it: &&dyn Group| (it.values(), LOOK_KEYS.map(|key| it.insists_on(key)));
    if before.iter().map(state).eq(after.iter().map(state)) {
        return Ok(ArrayOfTables::new());
    }
    let written = document.remove(name).and_then(|item| item.into_array_of_tables().ok()).unwrap_or_default();
    let mut old: rustc_hash::FxHashMap<_, _> =
        before.iter().zip(written).map(|(it, table)| (it.id(), (*it, table))).collect();
    let mut tables = ArrayOfTables::new();
    for group in after {
        let (before, mut table) = old.remove(&group.id()).unwrap_or((default, Table::new()));
        update_group(&mut table, before, *group, default)?;
        tables.push(table);
    }
    document.insert(name, tables.into());
    let gone: ArrayOfTables = before.iter().filter_map(|it| old.remove(&it.id())).map(|(_, table)| table).collect();
    gone.iter().for_each(|table| keep_heading(document, table));
    Ok(gone)
}

/// A comment that a blank line sets apart from a removed table is about more than that table, so it goes to the top.
fn keep_heading(document: &mut DocumentMut, removed: &Table) {
    let prefix = |table: &Table| table.decor().prefix().and_then(|it| it.as_str()).unwrap_or_default().to_owned();
    if let Some((heading, _)) = prefix(removed).rsplit_once("\n\n").filter(|(heading, _)| heading.contains('#')) {
        let top = format!("{}{}\n\n", prefix(document), heading.trim_start());
        document.decor_mut().set_prefix(top);
    }
}

fn update_overrides(document: &mut DocumentMut, scene: &Scene) -> Result<()> {
    let Some(mut unwritten) = scene.right.clone() else {
        document.get_mut("compare").and_then(Item::as_table_like_mut).and_then(|compare| compare.remove("right"));
        return Ok(());
    };
    let compare = document.entry("compare").or_insert_with(|| {
        let mut implicit = Table::new();
        implicit.set_implicit(true);
        implicit.into()
    });
    let empty = if compare.is_table() { toml_edit::table() } else { toml_edit::value(toml_edit::InlineTable::new()) };
    let right = compare.as_table_like_mut().context("compare is not a table")?.entry("right").or_insert(empty);
    if let Some(table) = right.as_table_mut() {
        // With no overrides left, only its heading says that this is a comparison.
        table.set_implicit(false);
        table.set_dotted(false);
    }
    let right = right.as_table_like_mut().context("compare.right is not a table")?;
    update_as_spelled(right, "", scene, &mut unwritten)?;
    unwritten.iter().try_for_each(|(key, value)| set(right, key, value))
}

/// An override stays where it is and as it is spelled, if that still leads to a setting in `unwritten`.
fn update_as_spelled(
    table: &mut dyn TableLike,
    prefix: &str,
    scene: &Scene,
    unwritten: &mut toml::Table,
) -> Result<()> {
    for key in table.iter().map(|(key, _)| key.to_owned()).collect::<Vec<_>>() {
        let path = format!("{prefix}{key}");
        if let Some(value) = scene.numbered_key(&path).and_then(|numbered| unwritten.remove(&numbered)) {
            set(table, &key, &value)?;
            continue;
        }
        let mut is_needed = false;
        if let Some(inner) = table.get_mut(&key).and_then(Item::as_table_like_mut) {
            update_as_spelled(inner, &format!("{path}."), scene, unwritten)?;
            is_needed = !inner.is_empty();
        }
        if !is_needed {
            table.remove(&key);
        }
    }
    Ok(())
}
