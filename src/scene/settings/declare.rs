//! How a setting is declared. Files, `--set`, the panel and the reference page all read these declarations.

use std::sync::atomic::{AtomicU64, Ordering};

use toml::Value;

/// One named value of an enumerated setting.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub name: &'static str,
    pub help: &'static str,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    Switch,
    Number,
    Whole,
    Vector(usize),
    Color,
    Background,
    Choice(&'static [Choice]),
    Text,
    Names,
    Image,
    Mesh,
    Panorama,
    Look,
    /// The path of a file of clips.
    Clips,
    /// The path of a sprite sheet's JSON.
    Sheet,
    /// The path of a folder or a zip.
    Folder,
    /// A list of files' paths.
    Files,
    /// Nine numbers, column by column.
    Matrix,
    /// Numbers by name.
    Weights,
    Paint,
    /// Pairs of an age and a number.
    Curve,
    /// Pairs of an age and a colour.
    Gradient,
    /// A list of tables, each of which gives some of these fields.
    List(&'static [Field]),
    /// `false`, `true`, or a table that overrides some of these fields.
    Table(&'static [Field]),
}

impl Kind {
    pub fn may_be_path(self) -> bool {
        matches!(
            self,
            Self::Image | Self::Mesh | Self::Panorama | Self::Look | Self::Clips | Self::Sheet | Self::Folder
        )
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub key: &'static str,
    pub label: &'static str,
    pub help: &'static str,
    pub kind: Kind,
    pub unit: &'static str,
    /// What a file may hold.
    pub range: (f64, f64),
    /// The useful part of `range`, which the slider spans.
    pub slider: (f64, f64),
    pub logarithmic: bool,
}

impl Field {
    pub const fn new(key: &'static str, label: &'static str, help: &'static str, kind: Kind) -> Self {
        let help = help.trim_ascii();
        Self { key, label, help, kind, unit: "", range: (0.0, 1.0), slider: (0.0, 1.0), logarithmic: false }
    }

    pub const fn range(self, least: f64, most: f64) -> Self {
        Self { range: (least, most), slider: (least, most), ..self }
    }

    pub const fn within(self, magnitude: f64) -> Self {
        self.range(-magnitude, magnitude)
    }

    pub const fn slider(self, least: f64, most: f64) -> Self {
        Self { slider: (least, most), ..self }
    }

    pub const fn unit(self, unit: &'static str) -> Self {
        Self { unit, ..self }
    }

    pub const fn log(self) -> Self {
        Self { logarithmic: true, ..self }
    }
}

/// A Rust type that a setting can have.
pub trait Setting: Sized {
    const KIND: Kind;
    fn to_value(&self) -> Value;
    fn from_value(value: &Value, field: &Field) -> Result<Self, Fault>;

    fn assign(&mut self, new: Self) {
        *self = new;
    }
}

/// What is wrong with a value, and the keys that lead to it.
#[derive(Debug, Clone, PartialEq)]
pub struct Fault {
    pub path: Vec<String>,
    pub cause: String,
}

impl Fault {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { path: Vec::new(), cause: cause.into() }
    }

    pub fn under(mut self, key: impl ToString) -> Self {
        self.path.insert(0, key.to_string());
        self
    }

    pub fn unknown_key<'a>(key: &str, known: impl Iterator<Item = &'a str>) -> Self {
        Self::new(format!("no such key; {}", suggestion(key, known))).under(key)
    }
}

impl std::fmt::Display for Fault {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let path: Vec<String> = self.path.iter().map(|key| shortened(key)).collect();
        write!(formatter, "{}: {}", path.join("."), self.cause)
    }
}

impl std::error::Error for Fault {}

/// The start of a name, if it is too long to show or to compare with others.
pub fn shortened(name: &str) -> String {
    name.char_indices().nth(80).map_or_else(|| name.into(), |(end, _)| format!("{}…", &name[..end]))
}

/// Names the likeliest of `known`, or lists them when none is close.
pub fn suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str>) -> String {
    const MOST_LISTED: usize = 48;
    let (typed, mut known) = (shortened(typed).to_lowercase(), known.map(shortened).collect::<Vec<_>>());
    let scored = known.iter().map(|name| (strsim::jaro_winkler(&typed, &name.to_lowercase()), name));
    match scored.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((likeness, best)) if likeness > 0.8 => format!("did you mean `{best}`?"),
        Some(_) => {
            if known.len() > MOST_LISTED {
                let more = known.split_off(MOST_LISTED).len();
                known.push(format!("and {more} more"));
            }
            format!("the choices are {}", known.join(", "))
        }
        None => "there is none to choose from".into(),
    }
}

/// Tells apart the things that a scene lists, whatever their names and places become. It is never saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u64);

/// A thing's [`Id`], which is no part of its settings: things that differ only in it are equal.
#[derive(Clone, Copy)]
pub struct Identity(pub Id);

impl Default for Identity {
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(Id(NEXT.fetch_add(1, Ordering::Relaxed)))
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl std::fmt::Debug for Identity {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str("..")
    }
}

/// A struct made by [`settings!`], seen as a list of keys and values.
pub trait Group {
    fn fields(&self) -> &'static [Field];
    fn get(&self, key: &str) -> Option<Value>;
    fn set(&mut self, key: &str, value: &Value) -> Result<(), Fault>;

    /// A section has none.
    fn id(&self) -> Option<Id> {
        None
    }

    /// Whether a key is saved even at its default, since it overrides a look.
    fn insists_on(&self, _key: &str) -> bool {
        false
    }

    fn values(&self) -> toml::Table {
        self.fields().iter().filter_map(|field| Some((field.key.to_owned(), self.get(field.key)?))).collect()
    }

    fn set_all(&mut self, value: &Value) -> Result<(), Fault> {
        let table = value.as_table().ok_or_else(|| Fault::new(format!("expected a table, found {value}")))?;
        table.iter().try_for_each(|(key, value)| self.set(key, value))
    }
}

pub trait Declared: Group + Clone + Default {
    const FIELDS: &'static [Field];
}

/// Declares a struct of settings. A field's doc comment is its tooltip and its line in the reference.
macro_rules! settings {
    ($(#[$about:meta])* $name:ident $(with $identity:ident)? $(, over $look:ident)? {
        $($(#[doc = $help:literal])+ $key:ident: $type:ty = $default:expr, $label:literal
            $(, $($trait:ident($($argument:expr),*)).+)?;)+
    }) => {
        $(#[$about])*
        #[derive(Clone, Debug, PartialEq)]
        pub struct $name {
            $($(#[doc = $help])+ pub $key: $type,)+
            $(pub $identity: $crate::scene::Identity,)?
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($key: $default,)+ $($identity: Default::default(),)? }
            }
        }

        impl $crate::scene::Declared for $name {
            const FIELDS: &'static [$crate::scene::Field] = &[$(
                $crate::scene::Field::new(
                    stringify!($key), $label, concat!($($help),+), <$type as $crate::scene::Setting>::KIND,
                )$($(.$trait($($argument),*))+)?,
            )+];
        }

        impl $crate::scene::Group for $name {
            fn fields(&self) -> &'static [$crate::scene::Field] {
                <Self as $crate::scene::Declared>::FIELDS
            }

            $(fn id(&self) -> Option<$crate::scene::Id> {
                Some(self.$identity.0)
            })?

            $(fn insists_on(&self, key: &str) -> bool {
                self.$look.is_overridden_by(key)
            })?

            fn get(&self, key: &str) -> Option<toml::Value> {
                match key {
                    $(stringify!($key) => Some($crate::scene::Setting::to_value(&self.$key)),)+
                    _ => None,
                }
            }

            fn set(&mut self, key: &str, value: &toml::Value) -> Result<(), $crate::scene::Fault> {
                let fields = self.fields();
                match (key, fields.iter().find(|field| field.key == key)) {
                    $((stringify!($key), Some(field)) => {
                        let new = $crate::scene::Setting::from_value(value, field).map_err(|fault| fault.under(key))?;
                        $crate::scene::Setting::assign(&mut self.$key, new);
                    })+
                    _ => return Err($crate::scene::Fault::unknown_key(key, fields.iter().map(|field| field.key))),
                }
                Ok(())
            }
        }
    };
}

/// Declares an enumerated setting. Shaders receive a variant's position in the list.
macro_rules! choices {
    ($(#[$about:meta])* $name:ident { $($(#[doc = $help:literal])+ $variant:ident = $text:literal,)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum $name {
            $($(#[doc = $help])+ $variant,)+
        }

        impl $name {
            pub const CHOICES: &'static [$crate::scene::Choice] =
                &[$($crate::scene::Choice { name: $text, help: concat!($($help),+).trim_ascii() },)+];
        }

        impl $crate::scene::Setting for $name {
            const KIND: $crate::scene::Kind = $crate::scene::Kind::Choice(Self::CHOICES);

            fn to_value(&self) -> toml::Value {
                let name = Self::CHOICES[*self as usize].name;
                name.parse::<i64>().map_or_else(|_| name.into(), Into::into)
            }

            fn from_value(value: &toml::Value, _: &$crate::scene::Field) -> Result<Self, $crate::scene::Fault> {
                Ok([$(Self::$variant),+][$crate::scene::choice_index(value, Self::CHOICES)?])
            }
        }
    };
}

pub fn choice_index(value: &Value, choices: &[Choice]) -> Result<usize, Fault> {
    let typed = match value {
        Value::String(text) => text.trim().replace('_', "-"),
        Value::Float(number) => number.to_string(),
        other => other.to_string(),
    };
    choices.iter().position(|choice| choice.name.eq_ignore_ascii_case(&typed)).ok_or_else(|| {
        let advice = suggestion(&typed, choices.iter().map(|choice| choice.name));
        Fault::new(format!("`{}` is not a choice; {advice}", shortened(&typed)))
    })
}
