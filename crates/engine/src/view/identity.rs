//! Decides which control of a new walk is which of the last, so that a ref follows a re-render and
//! never passes to another row. In doubt a control is new, and the old one's ref is dead.

use super::row::{LONGEST_ROW, Piece, Row};
use super::{Control, Item, Key, controls, shape};
use rustc_hash::{FxHashMap, FxHashSet};
use std::{cell::OnceCell, hash::Hash};

/// How many hidden controls are remembered.
const MOST_DORMANT: usize = 20_000;

const STATUSES: &str = "active inactive pending paid unpaid due overdue shipped delivered done complete completed failed open closed \
    draft published approved rejected cancelled canceled running stopped queued new read unread online offline enabled disabled yes no";

#[derive(Default)]
pub struct Identities {
    last: u32,
    /// Controls that left the view and whose elements may come back, as a closed menu's do.
    dormant: FxHashMap<Key, Dormant>,
}

struct Dormant {
    identity: u32,
    name: String,
    row: Vec<String>,
}

/// What is known of the time between two walks.
pub struct Between<'a> {
    pub same_url: bool,
    /// The elements that the latest action worked on.
    pub acted: &'a [Key],
}

/// A control among those that share its role and name.
struct Member<'a> {
    at: usize,
    control: &'a Control,
    row: Row,
}

struct Matcher<'a> {
    old: &'a [Item],
    new: &'a [Item],
    between: Between<'a>,
    /// The index in `old` of each matched item of `new`.
    source: Vec<Option<usize>>,
    taken: Vec<bool>,
    /// The elements of `new`, listed when they are first needed.
    present: OnceCell<FxHashSet<Key>>,
}

type Groups<'a> = FxHashMap<(u32, &'a str, &'a str), [Vec<usize>; 2]>;

impl Identities {
    pub fn assign(&mut self, old: &[Item], new: &mut [Item], between: Between) {
        let mut matcher = Matcher {
            old,
            new,
            between,
            source: vec![None; new.len()],
            taken: vec![false; old.len()],
            present: OnceCell::new(),
        };
        matcher.run();
        let Matcher { source, taken, .. } = matcher;
        let mut woken = FxHashMap::default();
        let lone = OnceCell::new();
        for (at, item, control) in controls(new).filter(|_| !self.dormant.is_empty()).collect::<Vec<_>>() {
            let is_same = |was: &Dormant| was.name == item.text && was.row == stable_row(new, at, &lone);
            woken.extend(self.dormant.remove(&control.key).filter(is_same).map(|was| (at, was.identity)));
        }
        drop(lone);
        for (at, item) in new.iter_mut().enumerate() {
            let Some(control) = item.control_mut() else { continue };
            let inherited = source[at].and_then(|from| old[from].control()).map(|control| control.identity);
            control.identity = inherited.or(woken.get(&at).copied()).unwrap_or_else(|| {
                self.last += 1;
                self.last
            });
        }

        let mut gone = controls(old).filter(|(at, ..)| !taken[*at]).peekable();
        if gone.peek().is_some() {
            let present: FxHashSet<Key> = controls(new).map(|(.., control)| control.key).collect();
            let lone = OnceCell::new();
            if self.dormant.len() > MOST_DORMANT {
                self.dormant.clear();
            }
            for (at, item, control) in gone.filter(|(.., control)| !present.contains(&control.key)) {
                let row = stable_row(old, at, &lone);
                self.dormant.insert(control.key, Dormant { identity: control.identity, name: item.text.clone(), row });
            }
        }
    }

    /// The element of a control that is out of sight.
    pub fn dormant(&self, identity: u32) -> Option<Key> {
        self.dormant.iter().find(|(_, was)| was.identity == identity).map(|(key, _)| *key)
    }
}

impl<'a> Matcher<'a> {
    fn run(&mut self) {
        self.match_untouched();
        if self.old.is_empty() || controls(self.new).all(|(at, ..)| self.source[at].is_some()) {
            return;
        }
        self.match_surfaces();
        let mut groups = Groups::default();
        for (side, items) in [self.old, self.new].into_iter().enumerate() {
            for (at, item, control) in controls(items) {
                groups.entry((control.key.doc, &control.role, &item.text)).or_default()[side].push(at);
            }
        }
        for [old, new] in groups.values() {
            if old.iter().all(|&at| self.taken[at]) || new.iter().all(|&at| self.source[at].is_some()) {
                continue;
            }
            match (&old[..], &new[..]) {
                (&[old], &[new]) => self.match_lone(old, new),
                _ => {
                    self.match_repeated(members(self.old, old), members(self.new, new));
                    self.match_apart(old, new);
                }
            }
        }
        self.match_renamed();
    }

    fn pair(&mut self, old: usize, new: usize) {
        if !self.taken[old] && self.source[new].is_none() {
            self.taken[old] = true;
            self.source[new] = Some(old);
        }
    }

    /// Controls that are more than a row away from any change.
    fn match_untouched(&mut self) {
        fn essence(item: &Item) -> (&str, Option<(Key, &str)>) {
            (&item.text, item.control().map(|control| (control.key, &*control.extra.value)))
        }
        let same = |(old, new): &(&Item, &Item)| essence(old) == essence(new);
        let (old, new) = (self.old, self.new);
        let head = old.iter().zip(new).take_while(same).count();
        let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(same).count();
        let margin = if head == old.len() && head == new.len() { 0 } else { LONGEST_ROW };
        (0..head.saturating_sub(margin)).for_each(|at| self.pair(at, at));
        (1..=tail.saturating_sub(margin)).for_each(|back| self.pair(old.len() - back, new.len() - back));
    }

    /// A pane or a canvas is the same whatever it comes to show.
    fn match_surfaces(&mut self) {
        let surfaces = |items| controls(items).filter(|(.., control)| matches!(&*control.role, "pane" | "canvas"));
        let before: FxHashMap<_, _> =
            surfaces(self.old).map(|(at, item, control)| ((control.key, &item.text), at)).collect();
        for (at, item, control) in surfaces(self.new) {
            before.get(&(control.key, &item.text)).into_iter().for_each(|&from| self.pair(from, at));
        }
    }

    /// Namesakes in different parts of the page, as the menu buttons of two side bars, are not rows of one list.
    fn match_apart(&mut self, old: &[usize], new: &[usize]) {
        let alone = |items: &[Item], indexes: &[usize]| {
            unique(indexes.iter().filter_map(|&at| Some((items[at].control()?.place, at))))
        };
        let now = alone(self.new, new);
        for (place, from) in alone(self.old, old) {
            let element = |items: &[Item], at: usize| items[at].control().map(|control| control.key);
            if let Some(&to) =
                now.get(&place).filter(|&&to| !self.taken[from] && element(self.old, from) == element(self.new, to))
            {
                self.match_lone(from, to);
            }
        }
    }

    fn acted_in(&self, member: &Member) -> bool {
        self.between.acted.iter().any(|key| *key == member.control.key || member.row.controls.contains(key))
    }

    /// Whether `new` may stand for `old`: it is the same element, or was made in its place.
    fn may_follow(&self, old: &Member, new: &Member) -> bool {
        // From an element that is still there, it takes words to tell a recycled row from a new one of its kind.
        let stays = || {
            self.present
                .get_or_init(|| controls(self.new).map(|(.., control)| control.key).collect())
                .contains(&old.control.key)
        };
        let is_told = || {
            old.control.extra.value == new.control.extra.value
                && (self.old[old.at].text.contains(char::is_alphanumeric) || !old.row.pieces.is_empty())
        };
        old.control.key == new.control.key
            || self.between.same_url && old.control.place == new.control.place && (is_told() || !stays())
    }

    fn match_lone(&mut self, old: usize, new: usize) {
        let (old, new) = (member(self.old, old, false), member(self.new, new, false));
        let same_element = old.control.key == new.control.key;
        let same_section = || heading_above(self.old, old.at) == heading_above(self.new, new.at);
        // With no other row to compare, a row is known by its first words and its longest title.
        let worded: Vec<&Piece> = old.row.pieces.iter().filter(|piece| has_words(piece)).take(3).collect();
        let longest = worded.iter().copied().rev().max_by_key(|piece| piece.stable.len());
        let numbered = old
            .row
            .pieces
            .iter()
            .take(3)
            .find(|piece| piece.joined && !self.acted_in(&old) && piece.whole.parse::<u64>().is_ok());
        let same_row =
            worded.first().copied().or(old.row.pieces.first()).into_iter().chain(longest).chain(numbered).all(|mark| {
                let has = |like: &dyn Fn(&str) -> String| {
                    new.row.pieces.iter().any(|piece| like(&piece.stable) == like(&mark.stable))
                };
                let worked_on = mark.of.is_some_and(|key| self.between.acted.contains(&key));
                has(&str::to_owned)
                    || self.acted_in(&old)
                        && (new.row.pieces.is_empty()
                            || worked_on
                            || (counts(mark) || !mark.stable.ends_with(|char: char| char.is_ascii_digit()))
                                && has(&shape))
            });
        // A hint or an error has gone from beside it, and nothing has come instead.
        let only_shrunk = || {
            same_element
                && new.row.pieces.iter().all(|piece| old.row.pieces.iter().any(|was| was.stable == piece.stable))
        };
        if self.may_follow(&old, &new)
            && (same_element || same_section())
            && (same_row || old.control.takes_text() && only_shrunk())
        {
            self.pair(old.at, new.at);
        }
    }

    fn match_repeated(&mut self, mut old: Vec<Member<'a>>, mut new: Vec<Member<'a>>) {
        if first_rank(&old).is_some() && first_rank(&old) == first_rank(&new) {
            old.iter_mut()
                .chain(&mut new)
                .map(|member| &mut member.row.pieces[0])
                .for_each(|rank| (rank.stable, rank.steady) = Default::default());
        }
        let readings: [fn(&Piece) -> &String; 3] = [|piece| &piece.stable, |piece| &piece.steady, |piece| &piece.whole];
        for read in readings {
            let key_of = |member: &Member| -> Vec<String> {
                member.row.pieces.iter().map(read).filter(|text| !text.is_empty()).cloned().collect()
            };
            let in_new = unique(new.iter().enumerate().map(|(at, member)| (key_of(member), at)));
            for (key, from) in unique(old.iter().enumerate().map(|(at, member)| (key_of(member), at))) {
                if let Some(&to) =
                    in_new.get(&key).filter(|&&to| !key.is_empty() && self.may_follow(&old[from], &new[to]))
                {
                    self.pair(old[from].at, new[to].at);
                }
            }
        }

        self.match_in_use(&old, &new);

        // A row that changed in part is still known by the pieces that told it from the others.
        let (telling, told) = (unique(pieces(&old)), unique(pieces(&new)));
        let elements: FxHashMap<Key, &Member> = new.iter().map(|member| (member.control.key, member)).collect();
        let mut pairs = Vec::new();
        for was in old.iter().filter(|member| !self.taken[member.at]) {
            let marks: Vec<&Piece> =
                was.row.pieces.iter().filter(|piece| telling.contains_key(&*piece.stable)).collect();
            let by_mark = marks
                .iter()
                .filter(|piece| has_words(piece))
                .find_map(|piece| told.get(&*piece.stable))
                .map(|&at| &new[at]);
            let Some(now) = by_mark.or(elements.get(&was.control.key).copied()) else { continue };
            let excused = |piece: &Piece| {
                let worked_on =
                    piece.of.is_some_and(|key| self.between.acted.contains(&key) && now.row.controls.contains(&key));
                let recounted = counts(piece)
                    && has_words(piece)
                    && now.row.pieces.iter().any(|other| shape(&other.stable) == shape(&piece.stable));
                worked_on
                    || by_mark.is_some() && (is_status(piece) || recounted || self.acted_in(was) && !has_words(piece))
            };
            let kept = |piece: &Piece| match marks.is_empty() {
                true => now.row.pieces.iter().any(|other| other.whole == piece.whole),
                false => now.row.pieces.iter().any(|other| other.stable == piece.stable),
            };
            let needed = if marks.is_empty() { was.row.pieces.iter().collect() } else { marks.clone() };
            if self.may_follow(was, now) && needed.into_iter().all(|piece| kept(piece) || excused(piece)) {
                pairs.push((was.at, now.at));
            }
        }
        pairs.into_iter().for_each(|(old, new)| self.pair(old, new));
    }

    /// Filling a field brings suggestions and hints beside it, and they go again. Its row stays the same row.
    fn match_in_use(&mut self, old: &[Member], new: &[Member]) {
        let values = |items| {
            controls(items)
                .filter(|(.., control)| control.takes_text())
                .map(|(.., control)| (control.key, &*control.extra.value))
        };
        let before: FxHashMap<Key, &str> = values(self.old).collect();
        let in_use = |(key, value): &(Key, &str)| {
            value.contains(char::is_alphabetic) && (self.between.acted.contains(key) || before.get(key) == Some(value))
        };
        let fields: FxHashSet<Key> = values(self.new).filter(in_use).map(|(key, _)| key).collect();
        let by_field = |members: &[Member]| {
            let held = members
                .iter()
                .enumerate()
                .flat_map(|(at, member)| member.row.controls.iter().map(move |key| (*key, at)));
            unique(held.filter(|(key, _)| fields.contains(key)))
        };
        // What the page itself wrote in a row.
        let wording = |member: &Member| -> FxHashSet<String> {
            member
                .row
                .pieces
                .iter()
                .filter(|piece| piece.of.is_none_or(|key| !fields.contains(&key)))
                .map(|piece| piece.stable.clone())
                .collect()
        };
        let rows_now = by_field(new);
        for (was, now) in
            by_field(old).iter().filter_map(|(field, &from)| Some((&old[from], &new[*rows_now.get(field)?])))
        {
            let (then, words) = (wording(was), wording(now));
            if self.may_follow(was, now) && (then.is_subset(&words) || words.is_subset(&then)) {
                self.pair(was.at, now.at);
            }
        }
    }

    /// The same element under a new name: a toggle that was just used, or a label with a count in it.
    fn match_renamed(&mut self) {
        let left: FxHashMap<Key, usize> =
            controls(self.old).filter(|(at, ..)| !self.taken[*at]).map(|(at, _, control)| (control.key, at)).collect();
        let renamed: Vec<_> = controls(self.new)
            .filter_map(|(at, item, control)| Some((*left.get(&control.key)?, at, item, control)))
            .filter(|(from, at, item, control)| {
                self.source[*at].is_none()
                    && (self.old[*from].text != item.text
                        || self.old[*from].control().is_some_and(|was| was.role != control.role))
            })
            .collect();
        if renamed.is_empty() {
            return;
        }
        let shapes =
            [self.old, self.new].map(|items| unique(controls(items).map(|(at, item, _)| (shape(&item.text), at))));
        for (from, to, item, control) in renamed {
            let (was, now) = (member(self.old, from, false), member(self.new, to, false));
            let lead = |member: &Member| member.row.pieces.first().map(|piece| piece.stable.clone());
            let own_shape = shape(&item.text);
            let counts = shapes[0].get(&own_shape) == Some(&from) && shapes[1].contains_key(&own_shape);
            let is_row =
                control.row > 0 && was.row.pieces.is_empty() && was.control.role != "button" && !control.takes_text();
            let used = self.between.acted.contains(&control.key) && !is_row;
            let holds_the_same = !control.extra.value.is_empty() && control.extra.value == was.control.extra.value;
            if (counts || used || item.ticking || control.takes_text() && control.row == 0) && lead(&was) == lead(&now)
                || used && holds_the_same
            {
                self.pair(from, to);
            }
        }
    }
}

/// The row of the control at `at`, without what changes by itself. `lone` caches the names that do not repeat.
fn stable_row<'a>(items: &'a [Item], at: usize, lone: &OnceCell<FxHashMap<&'a str, usize>>) -> Vec<String> {
    let lone = lone.get_or_init(|| unique(controls(items).map(|(at, item, _)| (&*item.text, at))));
    Row::around(items, at, !lone.contains_key(&*items[at].text)).pieces.into_iter().map(|piece| piece.stable).collect()
}

fn member(items: &[Item], at: usize, repeated: bool) -> Member<'_> {
    Member { at, control: items[at].control().expect("a control's index"), row: Row::around(items, at, repeated) }
}

fn members<'a>(items: &'a [Item], indexes: &[usize]) -> Vec<Member<'a>> {
    indexes.iter().map(|&at| member(items, at, true)).collect()
}

fn pieces<'a>(members: &'a [Member]) -> impl Iterator<Item = (&'a str, usize)> {
    let all = members
        .iter()
        .enumerate()
        .flat_map(|(at, member)| member.row.pieces.iter().map(move |piece| (&*piece.stable, at)));
    all.filter(|(text, _)| !text.is_empty())
}

/// Whether it could be a row's title. A status is not: it changes, and other rows come to have it.
fn has_words(piece: &Piece) -> bool {
    piece.stable.chars().any(char::is_alphabetic) && !is_status(piece)
}

fn is_status(piece: &Piece) -> bool {
    STATUSES.split(' ').any(|status| status.eq_ignore_ascii_case(&piece.stable))
}

/// "Count: 2" and "2 points" count, and "Invoice 2" names.
fn counts(piece: &Piece) -> bool {
    piece.stable.contains(':') || piece.stable.starts_with(|char: char| char.is_ascii_digit())
}

/// The keys that belong to one index alone.
fn unique<K: Hash + Eq>(entries: impl Iterator<Item = (K, usize)>) -> FxHashMap<K, usize> {
    let mut owners = FxHashMap::default();
    for (key, at) in entries {
        owners
            .entry(key)
            .and_modify(|owner: &mut Option<usize>| *owner = owner.filter(|&owner| owner == at))
            .or_insert(Some(at));
    }
    owners.into_iter().filter_map(|(key, owner)| Some((key, owner?))).collect()
}

/// The first row's number, if the rows begin with consecutive numbers.
fn first_rank(members: &[Member]) -> Option<u64> {
    let mut ranks =
        members.iter().map(|member| member.row.pieces.first()?.whole.trim_start_matches('#').parse::<u64>().ok());
    let first = ranks.next()??;
    ranks.zip(1..).all(|(rank, step)| rank == first.checked_add(step)).then_some(first)
}

fn heading_above(items: &[Item], at: usize) -> Option<String> {
    items[..at].iter().rev().take(LONGEST_ROW).find(|item| item.heading > 0).map(|item| shape(&item.text))
}
