//! Names, brackets and calls in the text of WGSL, GLSL or HLSL.

use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

pub fn is_word(token: &str) -> bool {
    token.starts_with(is_word_character)
}

/// Whole words, whole `//` comments, and each other character by itself.
pub fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let mut rest = text;
    std::iter::from_fn(move || {
        let first = rest.chars().next()?;
        let end = match first {
            _ if rest.starts_with("//") => rest.find('\n'),
            _ if is_word_character(first) => rest.find(|it| !is_word_character(it)),
            _ => Some(first.len_utf8()),
        };
        let token;
        (token, rest) = rest.split_at(end.unwrap_or(rest.len()));
        Some(token)
    })
}

/// Whether a `<` straight after this word opens a WGSL template, and is no comparison.
fn takes_template(word: &str) -> bool {
    let is_sized = |prefix: &str| word.strip_prefix(prefix).is_some_and(|it| it.starts_with(['2', '3', '4']));
    ["array", "atomic", "bitcast", "ptr", "var"].contains(&word)
        || word.starts_with("texture_")
        || is_sized("vec")
        || is_sized("mat")
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    /// In bytes.
    pub offset: usize,
    /// How many brackets it lies within. A bracket has the depth of what is outside it.
    pub depth: usize,
}

pub fn nested(text: &str) -> impl Iterator<Item = Token<'_>> {
    let (mut open, mut previous, mut offset) = (Vec::new(), "", 0);
    tokens(text).map(move |text| {
        if matches!(text, ")" | "]" | "}") || (text == ">" && open.last() == Some(&"<")) {
            open.pop();
        }
        let token = Token { text, offset, depth: open.len() };
        if matches!(text, "(" | "[" | "{") || (text == "<" && takes_template(previous)) {
            open.push(text);
        }
        (previous, offset) = (text, offset + text.len());
        token
    })
}

/// The trimmed pieces between the separators that lie outside all brackets.
pub fn split_outside<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    let (mut pieces, mut start) = (Vec::new(), 0);
    for Token { offset, .. } in nested(text).filter(|it| it.depth == 0) {
        if offset >= start && text[offset..].starts_with(separator) {
            pieces.push(text[start..offset].trim());
            start = offset + separator.len();
        }
    }
    pieces.extend(Some(text[start..].trim()).filter(|it| !it.is_empty()));
    pieces
}

/// What lies within the bracket that `text` starts with, and what follows its partner.
pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let close = nested(text).skip(1).find(|it| it.depth == 0).filter(|_| text.starts_with('('))?;
    Some((&text[1..close.offset], &text[close.offset + 1..]))
}

/// In brackets, unless it is one name, call or path.
pub fn as_operand(expression: &str) -> String {
    let is_atom = nested(expression).all(|it| it.depth > 0 || is_word(it.text) || ".()[]".contains(it.text));
    if is_atom { expression.into() } else { format!("({expression})") }
}

/// Each token, and whether it is a name in its own right, which a field's is not, nor one in an engine's module.
fn names_among_tokens(code: &str) -> impl Iterator<Item = (&str, bool)> {
    let mut last = ["", ""];
    tokens(code).map(move |token| {
        let is_qualified = last[1] == "." || last == [":", ":"];
        last = [last[1], token];
        (token, !is_qualified && is_word(token))
    })
}

pub fn names_in(code: &str) -> impl Iterator<Item = &str> {
    names_among_tokens(code).filter_map(|(token, is_name)| is_name.then_some(token))
}

/// Puts what `change` gives in the place of a name, wherever it gives anything.
pub fn renamed(code: &str, change: impl Fn(&str) -> Option<String>) -> String {
    let mut text = String::new();
    for (token, is_name) in names_among_tokens(code) {
        text += is_name.then(|| change(token)).flatten().as_deref().unwrap_or(token);
    }
    text
}

/// Puts what `change` gives in the place of each call of a function that is `wanted`, innermost first.
pub fn with_calls(
    code: &str,
    wanted: &impl Fn(&str) -> bool,
    change: &impl Fn(&str, &[&str]) -> Option<String>,
) -> String {
    let (mut text, mut rest) = (String::new(), code);
    while let Some(token) = tokens(rest).next() {
        rest = &rest[token.len()..];
        let Some((inside, after)) = (rest.starts_with('(') && wanted(token)).then(|| bracketed(rest)).flatten() else {
            text += token;
            continue;
        };
        let inside = with_calls(inside, wanted, change);
        text += &change(token, &split_outside(&inside, ",")).unwrap_or_else(|| format!("{token}({inside})"));
        rest = after;
    }
    text
}

/// Without WGSL's attributes, such as `@location(0)`.
pub fn without_attributes(mut text: &str) -> &str {
    while let Some(attribute) = text.strip_prefix('@') {
        let rest = attribute.trim_start_matches(is_word_character);
        text = bracketed(rest).map_or(rest, |(_, after)| after).trim_start();
    }
    text
}

/// The one lasting copy of a name, so that names from shader files and from Rust have one cheap type.
pub fn interned(name: &str) -> &'static str {
    static NAMES: Mutex<BTreeSet<&'static str>> = Mutex::new(BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    let kept = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
    names.insert(kept);
    kept
}
