//! Seeded property tests of layout, budgets, diffs and identity.

use super::diff::{Diff, hunks};
use super::excerpt::{Window, excerpt};
use super::identity::{Between, Identities};
use super::render::{Style, push_line};
use super::*;
use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::test_runner::RngSeed;
use std::collections::HashMap;

pub fn seeded() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() }
}

fn text(text: &str, gap: Gap, shared: u32) -> Item {
    Item { text: text.into(), gap, shared, ..Item::default() }
}

fn button(name: &str, id: u32, gap: Gap, shared: u32) -> Item {
    let control =
        Control { key: Key { doc: 1, id }, identity: id, role: "button".into(), row: 2, ..Control::default() };
    Item { kind: Kind::Control(Box::new(control)), ..text(name, gap, shared) }
}

fn printed(view: &View, lines: &[Line]) -> Vec<String> {
    let print = |line: &Line| {
        let mut out = String::new();
        push_line(&mut out, view.of(line), Style::default(), &mut |control, _| Some(control.identity.into()));
        out
    };
    lines.iter().map(print).collect()
}

fn any_view() -> impl Strategy<Value = View> {
    let item = ("[a-c]", 0..4u32, prop::sample::select(vec![Gap::Line, Gap::Line, Gap::Cell]));
    let make =
        |(name, id, gap): (String, u32, Gap)| if id == 0 { text(&name, gap, 1) } else { button(&name, id, gap, 1) };
    prop::collection::vec(item.prop_map(make), 0..30).prop_map(View::new)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_diff_applied_to_the_old_snapshot_gives_the_new_one(old in any_view(), new in any_view()) {
        let (mut lines, wanted) = (printed(&old, &old.open), printed(&new, &new.open));
        let diff = Diff::new(&old, &new);
        prop_assert_eq!(&diff.hunks, &hunks(&old.open, &new.open));
        let mut out = String::new();
        diff.render(&mut out, usize::MAX, &mut |control, _| Some(control.identity.into()));
        // The added lines are taken from the printed diff, which is all that a caller has.
        let mut added = out.lines().rev().filter_map(|line| line.strip_prefix("+ "));
        for hunk in diff.hunks.iter().rev() {
            let mut fresh: Vec<String> = added.by_ref().take(hunk.new.len()).map(String::from).collect();
            fresh.reverse();
            lines.splice(hunk.old.clone(), fresh);
        }
        prop_assert_eq!(lines, wanted);
    }

    #[test]
    fn page_text_opens_no_bracket_and_no_line(words in r##"[\[\]\\"\n\r#+\- r1\x1b]{1,12}"##) {
        let view = View::new(vec![text(&words, Gap::Line, 1), button(&words, 7, Gap::None, 1)]);
        let line = printed(&view, &view.open).concat();
        let unescaped = regex_lite::Regex::new(r"\\.").unwrap().replace_all(&line, "_");
        prop_assert_eq!(unescaped.matches(['[', ']', '\n', '\r', '\x1b']).count(), 2, "{}", line);
        prop_assert!(!escape::reads_as_mark(&line), "{}", line);
    }

    #[test]
    fn pages_fit_their_budget_and_hold_every_line_once(lengths in prop::collection::vec(1..200usize, 1..80), top in 0..80usize) {
        let line = |(at, length): (usize, &usize)| Item { in_view: (top..top + 3).contains(&at), ..text(&format!("{at}{}", "[".repeat(*length)), Gap::Line, 1) };
        let view = View::new(lengths.iter().enumerate().map(line).collect());
        let take = |window| excerpt(&view, window, Style::default(), &mut |_, _| None);
        let pages: Vec<_> = (1..).map_while(|number| take(Window::Page { budget: 2500, number }).ok()).collect();
        let mut shown: Vec<_> = pages.iter().flat_map(|page| page.shown.clone()).collect();
        let mut all: Vec<_> = view.open.iter().map(|line| line.hash).collect();
        shown.sort_unstable();
        all.sort_unstable();
        prop_assert_eq!(shown, all);
        let first = take(Window::FromView { budget: 2500 }).unwrap();
        prop_assert!(view.open.get(top).is_none_or(|line| first.shown.contains(&line.hash)));
        prop_assert_eq!(first.left.as_ref().map_or(0, |left| left.lines) + first.shown.len(), lengths.len());
        prop_assert!(pages.iter().chain([&first]).all(|page| page.text.len() <= 2000));
    }

    #[test]
    fn an_identity_never_passes_to_another_row(
        steps in prop::collection::vec((subsequence((0..9u32).collect::<Vec<_>>(), 1..7).prop_shuffle(), 0..3u32, any::<bool>()), 2..8),
    ) {
        let (mut identities, mut last, mut rows_of) = (Identities::default(), Vec::new(), HashMap::new());
        for (step, (rows, way, acted)) in (1..).zip(steps) {
            let mut items = Vec::new();
            for (at, row) in (0..).zip(&rows) {
                let element = [1 + row, 100 + at, 200 * step + at][way as usize];
                items.push(text(&format!("{}", at + 1), Gap::Line, 1));
                let cells = [format!("Invoice {row}"), ["Paid", "Due", "Late"][*row as usize % 3].into(), format!("{} min ago", step + at)];
                items.extend(cells.map(|cell| text(&cell, Gap::Cell, 2)));
                items.push(button("Delete", element, Gap::Cell, 2));
            }
            let acted: Vec<Key> = controls(&last).map(|(.., control)| control.key).take(acted.into()).collect();
            identities.assign(&last, &mut items, Between { same_url: true, acted: &acted });
            for ((.., control), row) in controls(&items).zip(rows) {
                prop_assert_eq!(*rows_of.entry(control.identity).or_insert(row), row);
            }
            last = items;
        }
    }
}
