//! Messages and results.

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
