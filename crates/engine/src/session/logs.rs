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
    /// The number of the last one that a caller has been given.
    read: usize,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0, read: 0 }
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

    /// Those since the last call, or `all`; and how many of them are no longer kept.
    pub(super) fn take(&mut self, all: bool) -> (Vec<(usize, T)>, usize) {
        let read = std::mem::replace(&mut self.read, self.dropped + self.entries.len());
        let after = if all { 0 } else { read };
        (
            (self.dropped + 1..).zip(self.entries.iter().cloned()).filter(|(number, _)| *number > after).collect(),
            self.dropped.saturating_sub(after),
        )
    }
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
