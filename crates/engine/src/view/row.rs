//! The row that a control is in, and the pieces of text by which that row is known.

use super::{Gap, Item, Key, Kind};
use regex_lite::Regex;
use std::{ops::Range, sync::LazyLock};

/// A row is at most this many items.
pub const LONGEST_ROW: usize = 48;

#[derive(Clone, Debug)]
pub struct Piece {
    /// Without its ticking time or rank; may be empty.
    pub stable: String,
    /// The same, but with digits that were seen to tick.
    pub steady: String,
    pub whole: String,
    /// Whether it stands in a run of text with the piece before it, as the 7 of `Invoice <b>7</b>`.
    pub joined: bool,
    /// The control whose name or value this is.
    pub of: Option<Key>,
}

#[derive(Clone, Debug, Default)]
pub struct Row {
    pub pieces: Vec<Piece>,
    /// The text of each of its items, but for the control itself.
    pub texts: Vec<String>,
    /// Every control in it.
    pub controls: Vec<Key>,
}

/// The ever larger runs of items that the ancestors of `at` hold, each with that ancestor's depth.
fn ancestors(items: &[Item], at: usize) -> impl Iterator<Item = (u32, Range<usize>)> {
    let mut span = at..at + 1;
    std::iter::from_fn(move || {
        let before = |span: &Range<usize>| (span.start > 0).then(|| items[span.start].shared);
        let after = |span: &Range<usize>| items.get(span.end).map(|item| item.shared);
        let depth = before(&span).max(after(&span))?;
        while span.len() <= LONGEST_ROW && before(&span) >= Some(depth) {
            span.start -= 1;
        }
        while span.len() <= LONGEST_ROW && after(&span) >= Some(depth) {
            span.end += 1;
        }
        (span.len() <= LONGEST_ROW).then(|| (depth, span.clone()))
    })
}

fn is_twin(item: &Item, of: &Item) -> bool {
    item.text == of.text && item.control().zip(of.control()).is_some_and(|(a, b)| a.role == b.role)
}

impl Row {
    /// The row of the control at `at`. One that is `repeated` has a row even where the markup shows none.
    pub fn around(items: &[Item], at: usize, repeated: bool) -> Self {
        let own = &items[at];
        let has_twin = |span: &Range<usize>| span.clone().any(|other| other != at && is_twin(&items[other], own));
        let marked = own.control().map_or(0, |control| control.row);
        let in_markup = || ancestors(items, at).take_while(|(depth, _)| marked > 0 && *depth >= marked).last();
        let alone = items.len() > 1 && repeated;
        let twin_free = || ancestors(items, at).take_while(|(_, span)| !has_twin(span)).last();
        let on_its_line = || {
            let start = (at.saturating_sub(8)..=at).rev().find(|&other| items[other].gap == Gap::Line)?;
            let end = (at + 1..items.len()).take(8).find(|&other| items[other].gap == Gap::Line);
            Some(start..end.unwrap_or(items.len().min(at + 9))).filter(|span| !has_twin(span))
        };
        let since_last_twin = || {
            let before = (at.saturating_sub(4)..at).rev().take_while(|&other| !is_twin(&items[other], own));
            before.last().map(|start| start..at + 1)
        };
        let row = |span: Option<Range<usize>>| Some(Self::of(items, span?, at)).filter(|row| !row.pieces.is_empty());
        // The only one left of its kind has the whole page to itself, so its markup or its line must tell.
        let has_others =
            || ancestors(items, at).any(|(_, span)| has_twin(&span)) || marked == 0 && items.len() > LONGEST_ROW;
        let found = (alone && has_others()).then(|| row(twin_free().map(|found| found.1))).flatten();
        let found = found.or_else(|| row(in_markup().map(|found| found.1)));
        let found = found.or_else(|| alone.then(|| row(on_its_line()).or_else(|| row(since_last_twin())))?);
        found.unwrap_or_default()
    }

    fn of(items: &[Item], span: Range<usize>, at: usize) -> Self {
        let mut row = Self::default();
        for (item, index) in items[span.clone()].iter().zip(span) {
            let key = item.control().map(|control| control.key);
            row.controls.extend(key);
            if index == at || matches!(item.kind, Kind::Note) {
                continue;
            }
            let value = item.control().map(|control| &*control.extra.value);
            row.texts.extend([&*item.text].into_iter().chain(value).filter(|text| !text.is_empty()).map(String::from));
            for (part, whole) in item.parts().chain(value).filter(|text| !text.is_empty()).enumerate() {
                let steady = without_time_or_rank(whole);
                let stable = if item.ticking { super::shape(&steady) } else { steady.clone() };
                row.pieces.push(Piece {
                    stable,
                    steady,
                    whole: whole.into(),
                    joined: part > 0 && key.is_none(),
                    of: key,
                });
            }
        }
        row
    }
}

fn without_time_or_rank(text: &str) -> String {
    static PASSING: LazyLock<Regex> = LazyLock::new(|| {
        let unit = r"(?:s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?)";
        let amount = r"(?:\d+|an?|a few|less than a|about an?)";
        let pattern = format!(
            r"(?i)^#?\d+[.)](?:\s|$)|\b(?:{amount} ?{unit} ?)+(?:ago|left)\b|\bin \d+ ?{unit}\b|\bjust now\b|\b\d+:\d\d:\d\d\b|^\d+ ?[smh]$"
        );
        Regex::new(&pattern).expect("a valid pattern")
    });
    let starts_with_number = text.trim_start_matches('#').starts_with(|char: char| char.is_ascii_digit());
    if starts_with_number || [" ago", " now", " left", "in ", ":"].iter().any(|sign| text.contains(sign)) {
        PASSING.replace_all(text, "").trim().into()
    } else {
        text.into()
    }
}

/// The texts in the row of the control at `at`.
pub fn row_text(items: &[Item], at: usize) -> Vec<String> {
    Row::around(items, at, true).texts
}
