//! What changed between two views, in as few lines as will place it.

use super::escape::{clipped, prose};
use super::render::{Numbers, Style, push_line};
use super::{Item, Kind, Line, View, shape};
use rustc_hash::FxHashSet;
use similar::{Algorithm, DiffOp, capture_diff_slices};
use std::ops::Range;

const CONTEXT: usize = 60;
const LONGEST_REMOVED: usize = 100;
/// How many removed lines of one hunk are printed; the rest are counted.
const MOST_REMOVED: usize = 6;
/// A changed paragraph that is longer than this is cut down to the part that changed.
const LONG_LINE: usize = 240;

/// Lines of the old view that gave way to lines of the new one.
#[derive(Debug, Clone, PartialEq)]
pub struct Hunk {
    pub old: Range<usize>,
    pub new: Range<usize>,
}

pub struct Diff<'a> {
    old: &'a View,
    new: &'a View,
    pub hunks: Vec<Hunk>,
    /// How many lines changed only as a clock does. They are not in `hunks`.
    pub ticks: usize,
}

impl<'a> Diff<'a> {
    pub fn new(old: &'a View, new: &'a View) -> Self {
        let mut diff = Self { old, new, hunks: Vec::new(), ticks: 0 };
        for hunk in hunks(&old.open, &new.open) {
            if hunk.old.len() != hunk.new.len() {
                diff.hunks.push(hunk);
                continue;
            }
            for (from, to) in hunk.old.zip(hunk.new) {
                match diff.hunks.last_mut() {
                    _ if is_tick(old.of(&old.open[from]), new.of(&new.open[to])) => diff.ticks += 1,
                    Some(last) if last.old.end == from && last.new.end == to => {
                        (last.old.end, last.new.end) = (from + 1, to + 1)
                    }
                    _ => diff.hunks.push(Hunk { old: from..from + 1, new: to..to + 1 }),
                }
            }
        }
        diff
    }

    /// Whether a snapshot would tell it better.
    pub fn is_mostly_new(&self) -> bool {
        let added: usize = self.hunks.iter().map(|hunk| hunk.new.len()).sum();
        let removed: usize = self.hunks.iter().map(|hunk| hunk.old.len()).sum();
        added + removed > 12 && added * 10 > self.new.open.len() * 6
    }

    /// Whether more has changed than the ways in which panes can scroll, which aiming alone changes.
    pub fn has_news(&self) -> bool {
        let is_pane = |view: &View, line: &Line| matches!(view.of(line), [only] if only.control().is_some_and(|control| control.role == "pane"));
        self.hunks.iter().any(|hunk| {
            !self.old.open[hunk.old.clone()].iter().all(|line| is_pane(self.old, line))
                || !self.new.open[hunk.new.clone()].iter().all(|line| is_pane(self.new, line))
        })
    }

    /// Prints hunks until `budget` characters are used. Returns how many added lines did not fit.
    pub fn render(&self, out: &mut String, budget: usize, numbers: &mut Numbers) -> usize {
        let (old, new) = (self.old, self.new);
        let identities = |items: &'a [Item]| items.iter().filter_map(|item| Some(item.control()?.identity));
        let added_lines = || self.hunks.iter().flat_map(|hunk| &new.open[hunk.new.clone()]);
        let still_there: FxHashSet<u32> = added_lines().flat_map(|line| identities(new.of(line))).collect();
        let moved: FxHashSet<u64> = added_lines().map(|line| line.hash).collect();
        let remaining: FxHashSet<u64> = new.open.iter().map(|line| line.hash).collect();
        let mut unprinted = 0;
        for hunk in &self.hunks {
            if out.len() > budget {
                unprinted += hunk.new.len().max(1);
                continue;
            }
            let (removed, added) = (&old.open[hunk.old.clone()], &new.open[hunk.new.clone()]);
            // A line whose control is printed anew was changed or moved, not removed.
            // So was one that reads the same, but under a new ref.
            let reworded: FxHashSet<_> = added.iter().take(MOST_REMOVED).map(|line| wording(new.of(line))).collect();
            let kept = |line: &Line| {
                identities(old.of(line))
                    .next()
                    .is_some_and(|first| still_there.contains(&first) || reworded.contains(&wording(old.of(line))))
            };
            let placed = removed.first().is_some_and(kept) && !removed.iter().all(|line| moved.contains(&line.hash));
            let gone: Vec<_> = removed.iter().filter(|line| !kept(line)).collect();
            // A removed line needs no context unless the page had its like elsewhere, or the line before it only
            // looks the same, as a chosen option that has left its menu does.
            let element_before = |view: &View, at: usize| {
                view.of(&view.open[at.checked_sub(1)?]).iter().find_map(|item| Some(item.control()?.key))
            };
            let needs_place = gone.first().is_some_and(|line| {
                remaining.contains(&line.hash) && !moved.contains(&line.hash)
                    || element_before(old, hunk.old.start) != element_before(new, hunk.new.start)
            });
            if let Some(before) =
                hunk.new.start.checked_sub(1).filter(|_| !placed && (!added.is_empty() || needs_place))
            {
                out.extend(["  ", &brief(new.of(&new.open[before]), CONTEXT), "\n"]);
            }
            if let ([was], [now]) = (&gone[..], added)
                && let Some([was, now]) = changed_parts(old.of(was), new.of(now))
            {
                out.extend(["- ", &was, "\n+ ", &now, "\n"]);
                continue;
            }
            for line in gone.iter().take(MOST_REMOVED) {
                out.extend(["- ", &brief(old.of(line), LONGEST_REMOVED), "\n"]);
            }
            if gone.len() > MOST_REMOVED {
                out.push_str(&format!("- [{} more lines]\n", gone.len() - MOST_REMOVED));
            }
            for line in added {
                if out.len() > budget {
                    unprinted += 1;
                } else {
                    out.push_str("+ ");
                    push_line(out, new.of(line), Style::default(), numbers);
                    out.push('\n');
                }
            }
            if let Some(after) = new.open.get(hunk.new.end).filter(|_| hunk.new.start == 0 && removed.is_empty()) {
                out.extend(["  ", &brief(new.of(after), CONTEXT), "\n"]);
            }
        }
        unprinted
    }
}

pub fn hunks(old: &[Line], new: &[Line]) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|lines| lines.iter().map(|line| line.hash).collect::<Vec<_>>());
    let mut hunks: Vec<Hunk> = Vec::new();
    let (mut from, mut to) = (0, 0);
    for op in capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (old, new) = (from..from + op.old_range().len(), to..to + op.new_range().len());
        (from, to) = (old.end, new.end);
        match hunks.last_mut() {
            _ if matches!(op, DiffOp::Equal { .. }) => {}
            Some(last) if last.old.end == old.start && last.new.end == new.start => {
                (last.old.end, last.new.end) = (from, to)
            }
            _ => hunks.push(Hunk { old, new }),
        }
    }
    hunks
}

fn wording(items: &[Item]) -> Vec<&str> {
    items.iter().map(|item| &*item.text).collect()
}

fn is_tick(old: &[Item], new: &[Item]) -> bool {
    let state = |item: &Item| {
        item.control().map(|control| {
            (control.identity, control.role.clone(), control.states.clone(), control.extra.value.clone())
        })
    };
    let spins = |a: &Item, b: &Item| a.text.chars().count() == 1 && b.text.chars().count() == 1;
    let ticks = |a: &Item, b: &Item| b.ticking && (shape(&a.text) == shape(&b.text) || spins(a, b));
    old.len() == new.len()
        && new.iter().any(|item| item.ticking)
        && old.iter().zip(new).all(|(a, b)| state(a) == state(b) && (a.text == b.text || ticks(a, b)))
}

/// The start of a line, without refs: it is there to be recognised, not acted on.
fn brief(items: &[Item], limit: usize) -> String {
    let mut left = limit;
    let mut start = Vec::new();
    for item in items {
        let mut item = Item { text: clipped(&item.text, left), ..item.clone() };
        left = left.saturating_sub(item.text.chars().count());
        if let Some(control) = item.control_mut() {
            (control.extra, control.states) = Default::default();
        }
        start.push(item);
        if left == 0 {
            break;
        }
    }
    let mut out = String::new();
    push_line(&mut out, &start, Style::default(), &mut |_, _| None);
    out
}

/// The differing middles of two long lines of plain text, with a few words on either side.
fn changed_parts(old: &[Item], new: &[Item]) -> Option<[String; 2]> {
    let ([old @ Item { kind: Kind::Text, .. }], [new @ Item { kind: Kind::Text, .. }]) = (old, new) else {
        return None;
    };
    if new.text.len() < LONG_LINE {
        return None;
    }
    let [old, new] = [old, new].map(|item| item.text.split(' ').collect::<Vec<_>>());
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (head, tail) = (head.saturating_sub(5), tail.saturating_sub(5));
    let dots = |cut: usize| if cut > 0 { "…" } else { "" };
    let middle =
        |words: Vec<&str>| format!("{}{}{}", dots(head), prose(&words[head..words.len() - tail].join(" ")), dots(tail));
    (head + tail > 0).then(|| [old, new].map(middle))
}
