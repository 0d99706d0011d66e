//! Messages, results and interrupts.

use std::io::Write;

use anyhow::{Context, Result};

/// Names come from files, so their control codes are spelled out, in a way that JSON reads too.
pub fn printable(text: &str) -> String {
    let mut spelled = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && !matches!(character, '\n' | '\t') {
            spelled += &format!("\\u{:04x}", u32::from(character));
        } else {
            spelled.push(character);
        }
    }
    spelled
}

/// Writes a line to standard error. If that is closed, there is nowhere left to complain.
pub fn say(message: &str) {
    let _ = writeln!(std::io::stderr(), "{}", printable(message));
}

pub fn warn(warning: &str) {
    say(&format!("warning: {warning}"));
}

pub fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    let written = writeln!(out, "{}", printable(text.trim_end()));
    written.and_then(|()| out.flush()).context("cannot write to standard output")
}

/// Runs `handler` on Ctrl-C, on a request to terminate, and when the terminal closes.
#[cfg(not(target_family = "wasm"))]
pub fn on_interrupt(handler: impl FnMut() + Send + 'static) -> Result<()> {
    #[cfg(unix)]
    // SAFETY: ignoring a signal runs no code.
    let ignore_hangups = || unsafe { libc::signal(libc::SIGHUP, libc::SIG_IGN) };
    #[cfg(unix)]
    let is_under_nohup = ignore_hangups() == libc::SIG_IGN;
    ctrlc::set_handler(handler)?;
    #[cfg(unix)]
    if is_under_nohup {
        ignore_hangups();
    }
    Ok(())
}
