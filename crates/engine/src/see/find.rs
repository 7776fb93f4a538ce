//! Searches the whole page for lines.

use crate::see::look::Focus;
use crate::view::excerpt::page_of;
use crate::view::render::{Style, push_line, width};
use crate::view::{Gap, Line, View};
use crate::{Page, Result};

pub struct Findings {
    pub matches: usize,
    pub pages: usize,
    /// The matching lines of one page of results, with their context.
    pub text: String,
}

impl Page {
    pub async fn find(&self, test: impl Fn(&str) -> bool, context: usize, page: usize) -> Result<Findings> {
        let view = self.look(&Focus::default()).await?.view;
        let lines: Vec<&Line> = view.lines().collect();
        let hits: Vec<usize> = (0..lines.len()).filter(|&at| test(&plain_text(&view, lines[at]))).collect();
        let mut wanted: Vec<usize> = Vec::new();
        for &hit in &hits {
            let from = hit.saturating_sub(context).max(wanted.last().map_or(0, |last| last + 1));
            wanted.extend(from..hit.saturating_add(context).saturating_add(1).min(lines.len()));
        }
        let mut scratch = String::new();
        let widths: Vec<_> =
            wanted.iter().map(|&at| width(view.of(lines[at]), Style::default(), &mut scratch) + 4).collect();
        let (chosen, pages) = page_of(&widths, self.limits.budget, page)?;
        let mut text = String::new();
        for run in wanted[chosen].chunk_by(|a, b| a + 1 == *b) {
            text.push_str(if text.is_empty() { "" } else { "[…]\n" });
            for items in run.iter().map(|&at| view.of(lines[at])) {
                self.numbering(|numbers| push_line(&mut text, items, Style::default(), numbers));
                text.push_str(if items[0].blocked { " [blocked]\n" } else { "\n" });
            }
        }
        Ok(Findings { matches: hits.len(), pages, text })
    }
}

/// A line as a person reads it, with the values and options of its controls.
pub fn plain_text(view: &View, line: &Line) -> String {
    let mut text = String::new();
    for item in view.of(line) {
        text.extend([if item.gap == Gap::None || text.is_empty() { "" } else { " " }, &item.text]);
        let extras =
            item.control().into_iter().flat_map(|control| control.extra.options.iter().chain([&control.extra.value]));
        text.extend(extras.filter(|extra| !extra.is_empty()).flat_map(|extra| [" ", extra]));
    }
    text
}
