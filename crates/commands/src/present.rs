//! Words for the engine's reports: the page, or what changed in it.

use crate::prelude::*;
use crate::reply::spelled;
use tabwire_engine::act::{Filled, Outcome};
use tabwire_engine::view::escape::clipped;
use tabwire_engine::view::excerpt::{Excerpt, page_of};
use tabwire_engine::{Body, Facts, Listed, Report, Span};

pub fn heading(facts: &Facts) -> String {
    format!("[page {} {}]\n", quoted(&facts.title, 200), inner(&clipped(&facts.url, 300)))
}

pub fn place(facts: &Facts) -> serde_json::Value {
    json!({"url": facts.url, "title": facts.title, "scroll": facts.scroll})
}

impl Call {
    /// An excerpt, and the lines that say what it leaves out. `again` is the snapshot call that gave it.
    pub(crate) fn excerpt(&self, excerpt: Excerpt, again: &str) -> String {
        let mut text = if excerpt.text.is_empty() { "[nothing is shown]\n".into() } else { excerpt.text };
        if excerpt.blocked > 0 {
            text += &spelled(
                &format!("[the page behind this is blocked; `{again} --all` shows its {} lines]\n", excerpt.blocked),
                &self.spell,
            );
        }
        if let Some(left) = excerpt.left {
            let ways = format!(
                "`{again} --page {}` of {}, `find TEXT`, `snapshot --in TARGET` or `{again} --all`",
                left.next, left.pages
            );
            text += &format!("[{} more lines: {}]\n", left.lines, spelled(&ways, &self.spell));
        }
        text
    }

    /// `done` says what the command did; without it, the page's heading leads.
    pub(crate) fn report(&self, done: Option<String>, report: Report) -> Reply {
        let mut text = if report.moved && done.is_some() { heading(&report.facts) } else { String::new() };
        match report.body {
            Body::Page(excerpt) => text += &self.excerpt(excerpt, "snapshot"),
            Body::Changes { text: changes, unprinted, ticks, unblocked, drawn } => {
                text += if unblocked {
                    "[the modal has gone; the page is as it was, but for any lines below]\n"
                } else {
                    ""
                };
                text += &changes;
                if unprinted > 0 {
                    text += &spelled(
                        &format!("[{unprinted} more changed lines: `snapshot` or `find TEXT`]\n"),
                        &self.spell,
                    );
                }
                match (text.is_empty(), ticks) {
                    (true, 0) if drawn => text += "[no change in the text]\n",
                    (true, 0) => text += "[no change]\n",
                    (true, _) => {
                        text += &format!("[no change, but for ticking numbers in {}]\n", counted(ticks, "line"))
                    }
                    (false, 0) => {}
                    (false, _) => text += &format!("[and ticking numbers in {}]\n", counted(ticks, "line")),
                }
            }
            Body::Unreadable => {}
        }
        let lead = done.map_or_else(|| heading(&report.facts), |done| format!("[{done}]\n"));
        let changes = if self.format == crate::Format::Json { json!({"changes": text}) } else { json!({}) };
        Reply { lead, ..Reply::lines(text) }.with(place(&report.facts)).with(changes)
    }

    pub(crate) fn toggled(&self, state: &str, outcome: Outcome<bool>) -> Reply {
        let verb = match outcome.result {
            Some(true) => state.into(),
            Some(false) => format!("already {state}:"),
            None => format!("clicked, but could not yet see if it is {state}:"),
        };
        self.acted(&verb, outcome)
    }

    /// One page of `lines`, counted from 1, and what says that there are more.
    pub(crate) fn paged(&self, lines: &[String], number: usize) -> Result<(String, Option<String>)> {
        let widths: Vec<_> = lines.iter().map(|line| line.chars().count()).collect();
        let (page, pages) = page_of(&widths, self.limits.budget, number)?;
        Ok((
            lines[page].concat(),
            (number < pages).then(|| format!("page {number} of {pages}; add --page {} for more", number + 1)),
        ))
    }

    /// A list of `noun`s. `note` follows their count.
    pub(crate) fn listing(&self, noun: &str, lines: Vec<String>, note: &str, page: Option<usize>) -> Result<Reply> {
        let (text, more) = self.paged(&lines, page.unwrap_or(1))?;
        Ok(Reply {
            text: text + &more.map_or(String::new(), |more| format!("[{more}]\n")),
            ..Reply::said(counted(lines.len(), noun) + note)
        })
    }

    /// The reply of an action that has nothing to tell but its verb.
    pub(crate) fn acted<T>(&self, verb: &str, outcome: Outcome<T>) -> Reply {
        self.report(Some(format!("{verb} {}", bracketed(&outcome.subject)).trim_end().into()), outcome.report)
    }
}

pub fn span(all: bool, page: Option<usize>) -> Span {
    if all { Span::All } else { page.map_or(Span::New, |_| Span::Same) }
}

/// What a list from a log leaves out.
pub fn left_out<T>(listed: &Listed<T>) -> String {
    match (listed.dropped, listed.earlier) {
        (0, 0) => String::new(),
        (0, earlier) => format!(" since the last call; --all has the {earlier} before"),
        (dropped, _) => format!("; {dropped} earlier ones are no longer kept"),
    }
}

/// A subject's description may hold a sketch of an element, whose quotes are the page's own.
pub fn bracketed(subject: &str) -> String {
    if subject.starts_with('<') { subject.replace('"', "'") } else { subject.into() }
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `r1 textbox "Name" ="Ada"`. The value is left to the report where that shows it.
pub fn field(filled: &Filled, report: &Report) -> Option<String> {
    let value = format!(" ={}", quoted(filled.value.as_ref()?, 300));
    let shown = match &report.body {
        Body::Page(excerpt) => excerpt.text.contains(&value),
        Body::Changes { text, .. } => text.contains(&value),
        Body::Unreadable => false,
    };
    (!shown).then(|| format!("{}{value}", bracketed(&filled.label)))
}
