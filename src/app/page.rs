//! Starts the program in a browser, from what the page's address asks for.

use std::process::ExitCode;

use anyhow::Result;

use super::Launch;
use crate::asset::Library;
use crate::asset::open::Opened;
use crate::editor::Command;
use crate::platform;
use crate::scene::link::Link;

fn launch(link: &Link) -> Result<Launch> {
    let (name, scene) = link.scene()?;
    let mut library = Library::default();
    library.load_present(&scene, &|_| {})?;
    let launch = Launch::new(name.into(), Opened { time: link.time()?, ..Opened::new(scene) }, library);
    Ok(Launch { first_commands: Vec::from_iter(link.lesson()?.map(Command::Learn)), ..launch })
}

pub fn main() -> ExitCode {
    let Some(page) = platform::page() else { return ExitCode::FAILURE };
    // A panic cannot be caught here, and ends the program.
    std::panic::set_hook(Box::new(|panic| {
        platform::show_failure(&format!("shadelab has stopped: {panic}\nReload the page to get your work back."));
    }));
    let link = Link::parse(&page.address());
    let launched = launch(&link).or_else(|error| match link.has_panel() {
        true => Ok(Launch { complaint: Err(error.context("this link cannot be opened")), ..launch(&Link::default())? }),
        false => Err(error),
    });
    let outcome = launched.and_then(|mut launch| {
        launch.first_commands.extend(page.shown_before_reload().filter(|_| link.has_panel()).map(Command::Reopen));
        super::run(Launch { has_panel: link.has_panel(), ..launch })
    });
    outcome.map_or_else(
        |error| {
            platform::show_failure(&format!("{error:#}"));
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
