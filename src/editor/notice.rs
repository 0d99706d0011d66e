//! What the window has to say of something that was done.

use crate::scene::Fault;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    News,
    /// It was done, but not all of it.
    Warning,
    Error,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    pub severity: Severity,
}

impl Notice {
    pub fn news(text: String) -> Self {
        Self { text, severity: Severity::News }
    }

    pub fn warning(text: String) -> Self {
        Self { text, severity: Severity::Warning }
    }

    pub fn of_error(error: &anyhow::Error) -> Self {
        // The key that leads to a control is no news to someone who has just used that control.
        let text = error.downcast_ref::<Fault>().map_or_else(|| format!("{error:#}"), |fault| fault.cause.clone());
        Self { text, severity: Severity::Error }
    }

    pub fn and(self, other: Self) -> Self {
        Self { text: format!("{}\n{}", self.text, other.text), severity: self.severity.max(other.severity) }
    }

    /// News goes by itself. Trouble stays until it is dismissed or mended.
    pub fn is_trouble(&self) -> bool {
        self.severity > Severity::News
    }
}
