//! The shaders in use, and edited ones that wait to be tried.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::shader::Shaders;
use crate::terminal::say;

pub struct LiveShaders {
    pub good: Shaders,
    /// Why the edited ones are not running.
    pub error: Option<String>,
    folder: Option<PathBuf>,
    untried: Option<Shaders>,
    on_trial: Option<Shaders>,
}

impl LiveShaders {
    pub fn new(folder: Option<PathBuf>) -> Result<Self> {
        let good = folder.as_deref().map_or_else(|| Ok(Shaders::embedded()), Shaders::from_folder)?;
        Ok(Self { good, error: None, folder, untried: None, on_trial: None })
    }

    pub fn reread(&mut self) {
        match self.folder.as_deref().map(Shaders::from_folder).transpose().context("shader error") {
            Ok(shaders) => self.untried = shaders,
            Err(error) => say(self.error.insert(format!("{error:#}"))),
        }
    }

    /// Gives any edited shaders, which the next picture is to try.
    pub fn begin_trial(&mut self) -> Option<Shaders> {
        self.on_trial = self.untried.take();
        self.on_trial.clone()
    }

    /// They are kept only if that picture had no `fault`. Says whether they were to blame for one.
    pub fn end_trial(&mut self, fault: Option<&anyhow::Error>) -> bool {
        let Some(edited) = self.on_trial.take() else { return false };
        self.error = fault.map(|error| format!("{error:#}"));
        if fault.is_none() {
            self.good = edited;
        }
        fault.is_some()
    }
}
