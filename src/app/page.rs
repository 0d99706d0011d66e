//! Starts the program in a browser, from what the page's address asks for.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;

use super::Launch;
use crate::asset::open::Opened;
use crate::asset::{Library, fill_order};
use crate::editor::{Command, Editor, Recovery};
use crate::files::Store;
use crate::platform::{self, Page};
use crate::scene::link::Link;

const STATE_FILE: &str = "/.state";

async fn follow(link: &Link) -> Result<Editor> {
    let (name, scene) = link.scene()?;
    let load = |mut library: Library| library.load_present(&scene, &|_| {}).map(|()| library);
    let library = Library::default().without_stalling(load).await?;
    let mut editor = Editor::new(name.as_ref(), Opened::new(scene), library, Recovery::in_state_folder());
    link.lesson()?.into_iter().for_each(|place| editor.run(Command::Learn(place)));
    Ok(editor)
}

/// A reload ends the history, so dropped files that no kept scene leads to can go.
fn forget_old_drops(page: &dyn Page) {
    let files = page.files();
    let kept = files.iter().filter(|(path, _)| platform::drop_folder_of(path).is_none());
    let scenes = String::from_iter(kept.map(|(_, bytes)| String::from_utf8_lossy(bytes)));
    let is_unnamed = |folder: &Path| !scenes.contains(&format!("{}/", crate::files::name_of(folder)));
    files
        .keys()
        .filter(|path| platform::drop_folder_of(path).is_some_and(is_unnamed))
        .for_each(|it| platform::forget(it));
}

/// With a panel, whatever fails gives way to the next choice, and the panel says why.
async fn editor_for(page: &dyn Page, link: &Link) -> Result<Editor> {
    if !link.has_panel() {
        return follow(link).await;
    }
    forget_old_drops(page);
    let (state, mut errors, mut editor) = (Path::new(STATE_FILE), Vec::new(), None);
    if page.is_reloaded() && page.files().contains_key(state) {
        let resume = |library| Editor::resume(state, Recovery::in_state_folder(), library);
        editor = Library::default().without_stalling(resume).await.map_err(|error| errors.push(error)).ok();
    }
    if editor.is_none() {
        editor = follow(link).await.map_err(|error| errors.push(error.context("this link cannot be opened"))).ok();
    }
    let mut editor = match editor {
        Some(editor) => editor,
        None => follow(&Link::default()).await?,
    };
    errors.into_iter().for_each(|error| editor.report(Err(error)));
    editor.keep_state_in(STATE_FILE.into());
    Ok(editor)
}

pub fn main() -> ExitCode {
    let Some(page) = platform::page() else { return ExitCode::FAILURE };
    // A worker runs this same program, for one order.
    if let Some(order) = page.order_to_fill() {
        std::panic::set_hook(Box::new(|panic| platform::answer_order(Err(anyhow::anyhow!("{panic}")))));
        platform::answer_order(fill_order(&order, &Store::Disk));
        return ExitCode::SUCCESS;
    }
    // A panic cannot be caught here, and ends the program.
    std::panic::set_hook(Box::new(|panic| {
        platform::show_failure(&format!("shadelab has stopped: {panic}\nReload the page to get your work back."));
    }));
    platform::run_here(async move {
        let link = Link::parse(&page.address());
        let launch =
            |editor| super::run(Launch { editor, adapter: None, shader_folder: None, has_panel: link.has_panel() });
        if let Err(error) = editor_for(page, &link).await.and_then(launch) {
            platform::show_failure(&format!("{error:#}"));
        }
    });
    ExitCode::SUCCESS
}
