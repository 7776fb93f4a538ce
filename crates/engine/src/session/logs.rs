//! What a session's pages printed and requested, kept for a caller who asks later.

use crate::{Exchange, Message};
use std::collections::VecDeque;
use tabwire_cdp::{Link, events::Event};

/// How many messages, and how many requests, a session keeps.
const KEPT: usize = 500;
pub(super) const LONGEST_TEXT: usize = 4000;

/// The last [`KEPT`] entries, numbered from 1.
pub struct Log<T> {
    pub(super) entries: VecDeque<T>,
    pub(super) dropped: usize,
    /// The numbers after which, and up to which, a caller was last given them.
    listed: (usize, usize),
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0, listed: (0, 0) }
    }
}

impl<T: Clone> Log<T> {
    pub(super) fn push(&mut self, entry: T) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }

    pub(super) fn take(&mut self, span: Span) -> Listed<T> {
        let last = self.dropped + self.entries.len();
        self.listed = match span {
            Span::New => (self.listed.1, last),
            Span::Same if self.listed.1 > 0 => self.listed,
            Span::Same | Span::All => (0, last),
        };
        let (after, through) = self.listed;
        let numbered =
            (self.dropped + 1..).zip(&self.entries).filter(|(number, _)| (after + 1..=through).contains(number));
        Listed {
            entries: numbered.map(|(number, entry)| (number, entry.clone())).collect(),
            dropped: self.dropped.saturating_sub(after),
            earlier: after.saturating_sub(self.dropped),
        }
    }
}

/// Which entries of a log are wanted.
#[derive(Clone, Copy)]
pub enum Span {
    /// Those since the last call.
    New,
    /// Those of the last call, for another page of them.
    Same,
    All,
}

pub struct Listed<T> {
    pub entries: Vec<(usize, T)>,
    /// How many of the span are no longer kept.
    pub dropped: usize,
    /// How many are kept from before it.
    pub earlier: usize,
}

#[derive(Default)]
pub struct Logs {
    pub(super) console: Log<Message>,
    pub(super) network: Log<Exchange>,
    /// The headers as they were really sent or received can come before the event that they belong to.
    pub(super) early_headers: VecDeque<(String, String)>,
    /// Whether the caller has asked for the console, after which it is watched on every site.
    pub wanted: bool,
}

impl Logs {
    pub fn record(&mut self, event: &Event, link: impl Fn() -> Link) {
        self.record_message(event, &link);
        self.record_traffic(event, &link);
    }
}
