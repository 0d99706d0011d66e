//! Reads the `top_` keys that older scenes hold as the first triplanar layer.
//!
//! Those keys were inherited one by one, and a list of layers is inherited whole. So each table that gave any of them
//! gets a layer of its own, made from all that were in force there.

use toml::{Table, Value};

use super::dotted::dotted;
use crate::scene::as_number;

const MAPS: [&str; 6] = ["albedo", "normal", "occlusion", "height", "roughness_map", "metallic_map"];
const NUMBERS: [(&str, f64); 5] =
    [("slope", 35.0), ("softness", 0.03), ("noise", 0.0), ("noise_scale", 1.0), ("scale", 1.0)];
/// How far a difference of 1 between the two height maps moved the edge, in the cosine of the slope.
const HEIGHT_REACH: f64 = 0.12;
/// As `layer_slope_margin` has it.
const LEAST_SINE: f64 = 0.02;

fn is_top_key(key: &str, value: &Value) -> bool {
    key.strip_prefix("top_").is_some_and(|key| {
        (MAPS.contains(&key) && value.is_str()) || (NUMBERS.iter().any(|it| it.0 == key) && as_number(value).is_some())
    })
}

fn mentions_top(table: &Table) -> bool {
    fn within(value: &Value) -> bool {
        value.as_table().is_some_and(mentions_top) || value.as_array().is_some_and(|items| items.iter().any(within))
    }
    table.iter().any(|(key, value)| is_top_key(key.rsplit('.').next().unwrap_or(key), value) || within(value))
}

/// `None` if there were no maps, and so no top set. Its edge was measured in the cosine of the slope.
fn layer_of(top: &Table) -> Option<Table> {
    let map =
        |key: &str| Some((key.to_owned(), top.get(&format!("top_{key}")).filter(|it| **it != "".into())?.clone()));
    let mut layer = Some(Table::from_iter(MAPS.into_iter().filter_map(map))).filter(|it| !it.is_empty())?;
    let [slope, softness, noise, noise_scale, scale] =
        NUMBERS.map(|(key, default)| top.get(&format!("top_{key}")).and_then(as_number).unwrap_or(default));
    let degrees = |cosine: f64| (cosine / slope.to_radians().sin().max(LEAST_SINE)).to_degrees();
    let values = [
        ("scale", scale.into()),
        ("from_above", true.into()),
        ("slope", vec![0.0, slope.max(0.001)].into()),
        ("slope_softness", degrees(2.0 * (softness + HEIGHT_REACH)).into()),
        ("slope_noise", degrees(noise).into()),
        ("noise_scale", noise_scale.into()),
        ("height_blend", (HEIGHT_REACH / (softness + HEIGHT_REACH)).into()),
        ("green_down", top.get("green_down").cloned().unwrap_or(false.into())),
    ];
    layer.extend(values.map(|(key, value)| (key.to_owned(), value)));
    Some(layer)
}

/// For a scene, a look, an object or a part, and all within it. `top` holds the keys that it inherits.
fn migrate(owner: &mut Table, mut top: Table) {
    if let Some(own) = owner.get_mut("triplanar").and_then(Value::as_table_mut) {
        let before = layer_of(&top);
        let given = own.iter().filter(|(key, value)| is_top_key(key, value) || *key == "green_down");
        top.extend(given.map(|(key, value)| (key.clone(), value.clone())));
        own.retain(|key, value| !is_top_key(key, value));
        if layer_of(&top) != before
            && let Some(layers) = own.entry("layer").or_insert(Value::Array(Vec::new())).as_array_mut()
        {
            layers.splice(..0, layer_of(&top).map(Value::from));
        }
    }
    for list in ["object", "part"] {
        let items = owner.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten();
        items.filter_map(Value::as_table_mut).for_each(|item| migrate(item, top.clone()));
    }
}

/// Follows a dotted key through tables, and through lists by number or by name. `None` if it leads nowhere.
fn put(within: &mut Value, key: &str, value: &Value) -> Option<()> {
    if key.is_empty() {
        *within = value.clone();
        return Some(());
    }
    let (first, rest) = key.split_once('.').unwrap_or((key, ""));
    let Value::Array(items) = within else {
        let mut table = within.as_table().cloned().unwrap_or_default();
        table.remove(crate::scene::ENABLED);
        put(table.entry(first).or_insert(true.into()), rest, value)?;
        *within = table.into();
        return Some(());
    };
    let named = |(index, item): (usize, &Value)| {
        Some((index, key.strip_prefix(item.get("name")?.as_str()?)?.strip_prefix('.')?))
    };
    let (index, rest) = first.parse().ok().map(|it| (it, rest)).or_else(|| items.iter().enumerate().find_map(named))?;
    put(items.get_mut(index)?, rest, value)
}

/// Each table that may hold layers, by its dotted key.
fn layer_holders(scene: &Table) -> Table {
    let shared = scene.get("triplanar").and_then(|it| it.get("layer")).cloned().unwrap_or(Value::Array(Vec::new()));
    let mut holders = Table::from_iter([("triplanar.layer".to_owned(), shared)]);
    for (index, object) in scene.get("object").and_then(Value::as_array).into_iter().flatten().enumerate() {
        let own = |key: &str| Some((format!("object.{index}.{key}"), object.get(key)?.clone()));
        holders.extend(["triplanar", "part"].into_iter().filter_map(own));
    }
    holders
}

pub fn top_sets_to_layers(scene: &mut Table) {
    if !mentions_top(scene) {
        return;
    }
    // A comparison's right side is built, migrated as a scene of its own, and then compared with the left again.
    let mut right = Value::from(scene.clone());
    let overrides = scene.get("compare").and_then(|it| it.get("right")?.as_table()).map(dotted);
    let overrides = overrides.map(|mut overrides| {
        overrides.retain(|key, value| {
            let is_of_object =
                key.starts_with("object.") && key.split('.').any(|it| ["triplanar", "part"].contains(&it));
            let is_put = (is_of_object || key.starts_with("triplanar.")) && put(&mut right, key, value).is_some();
            !(is_put && (is_of_object || is_top_key(&key["triplanar.".len()..], value)))
        });
        overrides
    });
    migrate(scene, Table::new());
    let (Some(mut overrides), Value::Table(mut right)) = (overrides, right) else { return };
    migrate(&mut right, Table::new());
    let left = layer_holders(scene);
    overrides.extend(layer_holders(&right).into_iter().filter(|(key, value)| left.get(key) != Some(value)));
    scene["compare"]["right"] = overrides.into();
}
