//! The types that settings have, and how each reads from and writes to TOML.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use glam::{DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};
use toml::{Table, Value};

use crate::scene::{Declared, Fault, Field, ImageName, Kind, Setting, shortened};

const MAX_FILE_NAMES: usize = 1000;

pub const DECIMAL_COMMA: &str = "a decimal comma; write numbers with a point, as in 1.5";

pub fn has_decimal_comma(text: &str) -> bool {
    text.as_bytes().windows(3).any(|run| run[0].is_ascii_digit() && run[1] == b',' && run[2].is_ascii_digit())
}

pub fn as_number(value: &Value) -> Option<f64> {
    value.as_float().or(value.as_integer().map(|whole| whole as f64))
}

pub(in crate::scene) fn expected(what: &str, found: &Value) -> Fault {
    Fault::new(format!("expected {what}, found {}", shortened(&found.to_string())))
}

fn number(value: &Value, field: &Field) -> Result<f64, Fault> {
    let number = as_number(value).ok_or_else(|| match value.as_str() {
        Some(text) if has_decimal_comma(text) => Fault::new(format!("{text} has {DECIMAL_COMMA}")),
        _ => expected("a number", value),
    })?;
    let (least, most) = field.range;
    if (least..=most).contains(&number) {
        Ok(number)
    } else {
        Err(Fault::new(format!("{number} is outside the range {least} to {most}")))
    }
}

pub(in crate::scene) fn numbers<const N: usize>(value: &Value, field: &Field) -> Result<[f64; N], Fault> {
    let items = value.as_array().ok_or_else(|| expected(&format!("a list of {N} numbers"), value))?;
    let numbers = items.iter().map(|item| number(item, field)).collect::<Result<Vec<f64>, Fault>>()?;
    numbers.try_into().map_err(|_| {
        let hint = if items.len() > N { format!(": one may have {DECIMAL_COMMA}") } else { String::new() };
        Fault::new(format!("expected {N} numbers, found {}{hint}", items.len()))
    })
}

/// Reads each item of a list that may hold up to `most`. `plural` is what a message calls them.
pub(in crate::scene) fn read_items<T>(
    items: &[Value],
    most: usize,
    plural: &str,
    read: impl Fn(&Value) -> Result<T, Fault>,
) -> Result<Vec<T>, Fault> {
    if items.len() > most {
        return Err(Fault::new(format!("has {} {plural}; the limit is {most}", items.len())));
    }
    items.iter().enumerate().map(|(index, item)| read(item).map_err(|fault| fault.under(index))).collect()
}

/// Widens by way of the shortest decimal, so that 0.3 is saved as 0.3.
fn widen(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(f64::from(number))
}

macro_rules! setting {
    ($type:ty, $kind:expr, |$this:ident| $write:expr, |$value:ident, $field:pat_param| $read:expr) => {
        impl Setting for $type {
            const KIND: Kind = $kind;

            fn to_value(&self) -> Value {
                let $this = self;
                Value::from($write)
            }

            fn from_value($value: &Value, $field: &Field) -> Result<Self, Fault> {
                $read
            }
        }
    };
}

setting!(bool, Kind::Switch, |on| *on, |value, _| value.as_bool().ok_or_else(|| expected("true or false", value)));
setting!(f32, Kind::Number, |it| widen(*it), |value, field| Ok(number(value, field)? as f32));
setting!(u32, Kind::Whole, |it| *it, |value, field| match number(value, field)? {
    whole if whole.fract() == 0.0 => Ok(whole as u32),
    _ => Err(expected("a whole number", value)),
});
setting!(Vec2, Kind::Vector(2), |it| it.to_array().map(widen).to_vec(), |value, field| {
    Ok(numbers(value, field)?.map(|number| number as f32).into())
});
setting!(Vec3, Kind::Vector(3), |it| it.to_array().map(widen).to_vec(), |value, field| {
    Ok(numbers(value, field)?.map(|number| number as f32).into())
});
setting!(DVec3, Kind::Vector(3), |it| it.to_array().to_vec(), |value, field| Ok(numbers(value, field)?.into()));
setting!(String, Kind::Text, |it| it.as_str(), |value, _| match value {
    Value::String(text) => Ok(text.clone()),
    Value::Integer(whole) => Ok(whole.to_string()),
    _ => Err(expected("text in quotes", value)),
});
setting!(Vec<String>, Kind::Names, |it| it.clone(), |value, field| {
    let names = value.as_array().ok_or_else(|| expected("a list of names", value))?;
    names.iter().map(|name| String::from_value(name, field)).collect()
});
setting!(Color, Kind::Color, |it| it.to_string(), |value, _| {
    value.as_str().and_then(Color::parse).ok_or_else(|| expected("a colour such as \"#ff8800\"", value))
});
setting!(ImageName, Kind::Image, |it| it.0.as_str(), |value, field| Ok(Self(asset_name(value, field)?)));
setting!(MeshName, Kind::Mesh, |it| it.0.as_str(), |value, field| Ok(Self(asset_name(value, field)?)));
setting!(PanoramaName, Kind::Panorama, |it| it.0.as_str(), |value, field| Ok(Self(asset_name(value, field)?)));
setting!(ClipsName, Kind::Clips, |it| it.0.as_str(), |value, field| Ok(Self(asset_name(value, field)?)));
setting!(SheetName, Kind::Sheet, |it| it.0.as_str(), |value, field| Ok(Self(path(value, field)?)));
setting!(FolderName, Kind::Folder, |it| it.0.as_str(), |value, field| Ok(Self(path(value, field)?)));
setting!(FileNames, Kind::Files, |it| it.0.clone(), |value, field| {
    let items = value.as_array().ok_or_else(|| expected("a list of paths", value))?;
    Ok(Self(read_items(items, MAX_FILE_NAMES, "files", |item| path(item, field))?))
});
setting!(
    Weights,
    Kind::Weights,
    |it| Table::from_iter(it.iter().map(|(name, weight)| (name.clone(), weight.to_value()))),
    |value, field| {
        let table = value.as_table().ok_or_else(|| expected("a table such as { smile = 1 }", value))?;
        let weight = |name: &String, value: &Value| f32::from_value(value, field).map_err(|fault| fault.under(name));
        table.iter().map(|(name, value)| Ok((name.clone(), weight(name, value)?))).collect()
    }
);
setting!(Background, Kind::Background, |it| it.to_string(), |value, _| {
    match value.as_str().unwrap_or_default().to_lowercase().as_str() {
        "sky" => Ok(Self::Sky),
        "transparent" => Ok(Self::Transparent),
        other => Color::parse(other).map(Self::Solid).ok_or_else(|| expected("sky, transparent or #rrggbb", value)),
    }
});

/// An sRGB colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Color(pub [u8; 3]);

impl Color {
    pub const WHITE: Self = Self::hex(0xffffff);

    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8])
    }

    pub fn parse(text: &str) -> Option<Self> {
        let digits = text.trim().strip_prefix('#').filter(|digits| digits.chars().all(|c| c.is_ascii_hexdigit()))?;
        let full: String =
            if digits.len() == 3 { digits.chars().flat_map(|c| [c, c]).collect() } else { digits.into() };
        u32::from_str_radix(&full, 16).ok().filter(|_| full.len() == 6).map(Self::hex)
    }

    pub fn nearest(linear: Vec3) -> Self {
        Self(linear.to_array().map(|it| (srgb_from_linear(it) * 255.0).round() as u8))
    }

    pub fn linear(self) -> Vec3 {
        self.0.map(|channel| linear_from_srgb(f32::from(channel) / 255.0)).into()
    }
}

impl std::fmt::Display for Color {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "#{:02x}{:02x}{:02x}", self.0[0], self.0[1], self.0[2])
    }
}

pub fn linear_from_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

pub fn srgb_from_linear(linear: f32) -> f32 {
    if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Background {
    Sky,
    Transparent,
    Solid(Color),
}

impl std::fmt::Display for Background {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Sky => formatter.write_str("sky"),
            Self::Transparent => formatter.write_str("transparent"),
            Self::Solid(color) => color.fmt(formatter),
        }
    }
}

/// The path of a folder or a zip. Empty means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct FolderName(pub String);

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FileNames(pub Vec<String>);

/// The path of a sprite sheet's JSON. Empty means none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SheetName(pub String);

/// A built-in mesh's name or a model file's path. Empty means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MeshName(pub String);

/// A built-in environment's name or an equirectangular image's path. Empty means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PanoramaName(pub String);

/// The path of a file whose clips are borrowed, or the name of a built-in character. Empty means none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClipsName(pub String);

pub type Weights = BTreeMap<String, f32>;

/// Built-in names are bare words; anything with a dot or a slash is a file.
pub fn as_file(name: &str) -> Option<&Path> {
    name.contains(['.', '/']).then(|| Path::new(name))
}

fn path(value: &Value, field: &Field) -> Result<String, Fault> {
    Ok(String::from_value(value, field)?.replace('\\', "/"))
}

fn asset_name(value: &Value, field: &Field) -> Result<String, Fault> {
    let name = path(value, field)?;
    Ok(if as_file(&name).is_some() { name } else { name.to_lowercase() })
}

/// Whether an object uses a group of settings, and which of the scene's values it overrides.
#[derive(Clone, Debug, PartialEq, Default)]
pub struct Usage<T> {
    pub on: bool,
    overrides: Table,
    group: std::marker::PhantomData<T>,
}

impl<T: Declared> Usage<T> {
    pub fn new(on: bool) -> Self {
        Self { on, ..Self::default() }
    }

    /// The settings in force, or `None` when switched off.
    pub fn over<'a>(&self, shared: &'a T) -> Option<Cow<'a, T>> {
        self.on.then(|| self.or_shared(shared))
    }

    /// Overrides one setting, whether or not the group is switched on.
    pub fn set_own(&mut self, key: &str, value: Value) {
        self.overrides.insert(key.into(), value);
    }

    /// Whether it is switched on, and overrides this setting.
    pub fn gives(&self, key: &str) -> bool {
        self.on && self.overrides.contains_key(key)
    }

    /// Lets `later` decide whether it is on, and add its overrides.
    pub fn overlay(&mut self, later: &Self) {
        self.on = later.on;
        self.overrides.extend(later.overrides.clone().into_iter().filter(|_| later.on));
    }

    pub fn or_shared<'a>(&self, shared: &'a T) -> Cow<'a, T> {
        let mut settings = Cow::Borrowed(shared);
        for (key, value) in &self.overrides {
            // Each override passed this same call when it was stored.
            let _ = settings.to_mut().set(key, value);
        }
        settings
    }
}

/// The key that keeps a table of overrides while it is switched off.
pub const ENABLED: &str = "enabled";

impl<T: Declared> Setting for Usage<T> {
    const KIND: Kind = Kind::Table(T::FIELDS);

    fn to_value(&self) -> Value {
        if self.overrides.is_empty() {
            return self.on.into();
        }
        let mut table = self.overrides.clone();
        table.extend((!self.on).then(|| (ENABLED.into(), false.into())));
        table.into()
    }

    fn from_value(value: &Value, field: &Field) -> Result<Self, Fault> {
        match value {
            Value::Boolean(on) => Ok(Self::new(*on)),
            Value::Table(typed) => {
                let (mut usage, mut checked) = (Self::new(true), T::default());
                for (key, value) in typed {
                    if key == ENABLED {
                        usage.on = bool::from_value(value, field).map_err(|fault| fault.under(key))?;
                    } else {
                        checked.set(key, value)?;
                        usage.overrides.extend(checked.get(key).map(|value| (key.clone(), value)));
                    }
                }
                Ok(usage)
            }
            _ => Err(expected("true, false or a table", value)),
        }
    }
}
