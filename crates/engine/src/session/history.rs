//! What a session has done, kept so that it can be done again.

use crate::view::{fold, row_text};
use crate::{Session, Target};
use std::collections::{HashMap, VecDeque};
use std::hash::{BuildHasher, RandomState};

const MOST_LINES: usize = 1000;
const LONGEST_LINE: usize = 100_000;

#[derive(Default)]
pub struct History {
    pub lines: VecDeque<String>,
    /// How many earlier lines are no longer kept.
    pub dropped: usize,
    /// Hashes of the credentials so far, by kind, so that each keeps its variable.
    credentials: (RandomState, HashMap<&'static str, Vec<u64>>),
}

impl History {
    pub fn push(&mut self, line: String) {
        self.lines.push_back(if line.len() > LONGEST_LINE {
            "# a step that was too long to keep".into()
        } else {
            line
        });
        if self.lines.len() > MOST_LINES {
            self.lines.pop_front();
            self.dropped += 1;
        }
    }

    /// `{{PASSWORD}}` for the `kind` of that name, then `{{PASSWORD_2}}` for a different value.
    pub fn variable_for(&mut self, kind: &'static str, value: &str) -> String {
        let (hasher, known) = &mut self.credentials;
        let (hash, known) = (hasher.hash_one(value), known.entry(kind).or_default());
        known.extend((!known.contains(&hash)).then_some(hash));
        match known.iter().position(|other| *other == hash) {
            Some(0) | None => format!("{{{{{kind}}}}}"),
            Some(at) => format!("{{{{{kind}_{}}}}}", at + 1),
        }
    }
}

impl Session {
    /// A target that means the ref's control on this page, and will on the same page another day.
    pub fn name_ref(&self, number: u64) -> Option<Target> {
        let tab = self.active()?;
        let sight = tab.sight.borrow();
        let (shown, view) = (sight.refs.get(number)?, &sight.latest);
        let named = |row: Option<String>| Target::Named { role: shown.role.clone(), name: shown.name.clone(), row };
        let Some((at, _, control)) = view.controls().find(|(.., control)| control.identity == shown.identity) else {
            return Some(named(None));
        };
        let texts = row_text(&view.items, at);
        let worded =
            texts.iter().filter(|text| fold(text).chars().any(char::is_alphabetic)).chain(&texts).take(6).cloned();
        let mut rows = [None].into_iter().chain(worded.chain([texts.join(" ")]).map(Some));
        let is_sole = |row: &Option<String>| {
            crate::see::locate::named(view, &shown.role, &shown.name, row.as_deref()).eq([control.key])
        };
        Some(named(rows.find(is_sole).flatten()))
    }
}
