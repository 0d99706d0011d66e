//! How an object names its look.

use std::collections::BTreeSet;

use toml::Value;

use crate::scene::{Fault, Field, ImageName, Kind, Setting};

/// The keys of an object that say how it is drawn, and so may stand in a look.
pub const LOOK_KEYS: [&str; 18] = [
    "color",
    "intensity",
    "opacity",
    "texture",
    "shading",
    "alpha",
    "cutoff",
    "two_sided",
    "shadow",
    "flatten",
    "no_outline",
    "no_triplanar",
    "billboard",
    "outline",
    "triplanar",
    "impostor",
    "toon",
    "part",
];

/// A built-in look's name or a look file's path. Empty means none.
#[derive(Clone, Debug, Default)]
pub struct LookName {
    pub name: String,
    /// The keys that the object has been given. They override the look's even at their defaults.
    given: BTreeSet<&'static str>,
}

impl LookName {
    pub fn give(&mut self, key: &str) {
        self.given.extend(LOOK_KEYS.iter().find(|it| **it == key));
    }

    pub fn take_back(&mut self, key: &str) {
        self.given.remove(key);
    }

    pub fn is_overridden_by(&self, key: &str) -> bool {
        !self.name.is_empty() && self.given.contains(key)
    }
}

impl PartialEq for LookName {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && (self.name.is_empty() || self.given == other.given)
    }
}

impl Setting for LookName {
    const KIND: Kind = Kind::Look;

    fn to_value(&self) -> Value {
        self.name.as_str().into()
    }

    fn from_value(value: &Value, field: &Field) -> Result<Self, Fault> {
        Ok(Self { name: ImageName::from_value(value, field)?.0, given: BTreeSet::new() })
    }

    fn assign(&mut self, new: Self) {
        self.name = new.name;
    }
}
