//! A page as a list of items and lines. All of this is pure: it is tested without a browser.

pub mod diff;
pub mod escape;
pub mod excerpt;
pub mod identity;
pub mod item;
pub mod render;
mod row;
#[cfg(test)]
pub(crate) mod tests;
mod tidy;

pub use item::{Control, Gap, Item, Key, Kind};
pub use row::row_text;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};
use std::ops::Range;

/// A line is wrapped past about this many bytes, so that no single line can overrun a budget.
const WRAP: usize = 1500;

#[derive(Debug, Default)]
pub struct View {
    pub items: Vec<Item>,
    /// The lines that a person could use now: all of them, unless a modal is up.
    pub open: Vec<Line>,
    /// The lines behind a modal or a cover.
    pub blocked: Vec<Line>,
}

#[derive(Clone, Debug)]
pub struct Line {
    pub items: Range<usize>,
    /// Equal for lines that print the same.
    pub hash: u64,
}

impl View {
    pub fn new(items: Vec<Item>) -> Self {
        let (mut open, mut blocked) = (Vec::new(), Vec::new());
        let (mut start, mut bytes) = (0, 0);
        for (at, item) in items.iter().enumerate() {
            bytes += item.text.len() + if item.control().is_some() { 24 } else { 0 };
            let ends = items.get(at + 1).is_none_or(|next| {
                next.gap == Gap::Line
                    || next.blocked != item.blocked
                    || next.heading != item.heading && next.gap != Gap::Cell
            });
            if ends || bytes >= WRAP {
                let span = &items[start..=at];
                if span.iter().any(|item| !matches!(item.kind, Kind::Text) || !item.text.trim().is_empty()) {
                    let lines = if item.blocked { &mut blocked } else { &mut open };
                    lines.push(Line { items: start..at + 1, hash: hash_of(span) });
                }
                (start, bytes) = (at + 1, 0);
            }
        }
        Self { items, open, blocked }
    }

    pub fn of(&self, line: &Line) -> &[Item] {
        &self.items[line.items.clone()]
    }

    pub fn is_modal(&self) -> bool {
        !self.blocked.is_empty()
    }

    pub fn controls(&self) -> impl Iterator<Item = (usize, &Item, &Control)> {
        controls(&self.items)
    }

    pub fn lines(&self) -> impl Iterator<Item = &Line> {
        self.open.iter().chain(&self.blocked)
    }
}

fn controls(items: &[Item]) -> impl Iterator<Item = (usize, &Item, &Control)> {
    items.iter().enumerate().filter_map(|(at, item)| Some((at, item, item.control()?)))
}

fn hash_of(items: &[Item]) -> u64 {
    let mut hasher = FxHasher::default();
    for (at, item) in items.iter().enumerate() {
        (&item.text, item.heading, at > 0 && item.gap == Gap::Cell).hash(&mut hasher);
        if let Some(control) = item.control() {
            let Control { identity, role, states, extra, .. } = control;
            (identity, role, states, &extra.value, &extra.options, extra.count).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// The text with each run of digits as one `0`: what a clock or a counter keeps as it changes.
fn shape(text: &str) -> String {
    let mut shape = String::with_capacity(text.len());
    for char in text.chars() {
        match char.is_ascii_digit() {
            true if shape.ends_with('0') => {}
            true => shape.push('0'),
            false => shape.push(char),
        }
    }
    shape
}

/// Text as it is compared with what a caller typed: letter case, spacing and curly quotes do not count.
pub fn fold(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    words
        .join(" ")
        .to_lowercase()
        .replace(['‘', '’'], "'")
        .replace(['“', '”'], "\"")
        .replace(['\u{ad}', '\u{200b}'], "")
}
