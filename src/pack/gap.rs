//! Something that a scene uses and a pack does not carry.

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gap {
    pub key: String,
    /// What the pack does instead.
    pub instead: &'static str,
}

impl std::fmt::Display for Gap {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{}: {}", self.key, self.instead)
    }
}
