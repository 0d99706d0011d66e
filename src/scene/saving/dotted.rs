//! Flattens nested tables into dotted keys.

use toml::{Table, Value};

/// Lets overrides be typed as `outline.mode = ...` as well as `"outline.mode" = ...`.
pub fn dotted(table: &Table) -> Table {
    let entries = table.iter().flat_map(|(key, value)| match value {
        Value::Table(inner) if !key.contains('.') => {
            dotted(inner).into_iter().map(|(rest, value)| (format!("{key}.{rest}"), value)).collect()
        }
        _ => vec![(key.clone(), value.clone())],
    });
    entries.collect()
}
