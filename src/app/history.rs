//! Undo and redo, as whole copies of the scene.

use std::path::PathBuf;

use crate::scene::Scene;

const MAX_STEPS: usize = 200;

/// A scene, with the file that saving writes to and the state that was last opened or saved.
#[derive(Clone, PartialEq)]
pub struct Document {
    pub scene: Scene,
    pub file: Option<PathBuf>,
    pub saved: Scene,
}

impl Document {
    pub fn new(scene: Scene, file: Option<PathBuf>) -> Self {
        Self { saved: scene.clone(), scene, file }
    }

    /// Looking around is not a change worth keeping.
    pub fn is_unsaved(&self) -> bool {
        let mut scene = self.scene.clone();
        let camera = &self.saved.camera;
        (scene.camera.position, scene.camera.target, scene.camera.roll) = (camera.position, camera.target, camera.roll);
        scene != self.saved
    }
}

pub struct History {
    past: Vec<Document>,
    present: Document,
    future: Vec<Document>,
}

impl History {
    pub fn new(present: Document) -> Self {
        Self { past: Vec::new(), present, future: Vec::new() }
    }

    /// Makes one step of whatever has changed, and says whether anything had.
    pub fn commit(&mut self, document: &Document) -> bool {
        let previous = std::mem::replace(&mut self.present, document.clone());
        let has_changed = previous.scene != document.scene;
        if has_changed {
            self.past.drain(..self.past.len().saturating_sub(MAX_STEPS - 1));
            self.past.push(previous);
            self.future.clear();
        }
        has_changed
    }

    pub fn step(&mut self, document: &mut Document, backward: bool) {
        self.commit(document);
        let (from, to) = if backward { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        if let Some(mut restored) = from.pop() {
            // Stepping through edits does not change what is on the disk.
            if restored.file == document.file && document.file.is_some() {
                restored.saved = document.saved.clone();
            }
            to.push(std::mem::replace(&mut self.present, restored));
            *document = self.present.clone();
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }
}
