//! What has been seen of a tab's current page, by the engine and by the caller.

use crate::tab::refs::Refs;
use crate::view::identity::{Between, Identities};
use crate::view::{Item, Key, View};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// Dead refs are remembered, to say what they were, until there are this many.
const MOST_DEAD_REFS: usize = 20_000;

#[derive(Default)]
pub struct Sight {
    /// The latest walk.
    pub latest: Rc<View>,
    url: String,
    pub identities: Identities,
    pub refs: Refs,
    /// The elements that the latest action worked on.
    pub acted: Vec<Key>,
    /// The page as the caller last saw it, and the modal over it, if one was up.
    pub seen_page: Option<Rc<View>>,
    pub seen_modal: Option<Rc<View>>,
    /// The address and title that the caller last saw.
    pub seen_heading: (String, String),
    /// Whether a drawing has changed since the caller last saw the page.
    pub redrawn: bool,
    /// The lines that a budget has kept from the caller so far.
    pub unseen: FxHashSet<u64>,
}

impl Sight {
    /// Takes in a new walk, whose controls get the identities that they had in the last.
    pub fn observe(&mut self, mut items: Vec<Item>, url: &str) -> Rc<View> {
        let between = Between { same_url: self.url == url, acted: &self.acted };
        self.identities.assign(&self.latest.items, &mut items, between);
        url.clone_into(&mut self.url);
        self.latest = Rc::new(View::new(items));
        if self.refs.len() > self.latest.items.len() + MOST_DEAD_REFS {
            let live: FxHashSet<u32> = self.latest.controls().map(|(.., control)| control.identity).collect();
            self.refs.retain(|identity| live.contains(&identity));
        }
        self.latest.clone()
    }

    /// What `view` is to be compared with.
    pub fn baseline(&self, view: &View) -> Option<Rc<View>> {
        if view.is_modal() { self.seen_modal.clone() } else { self.seen_page.clone() }
    }

    pub fn mark_seen(&mut self, view: &Rc<View>) {
        self.redrawn = false;
        self.seen_modal = view.is_modal().then(|| view.clone());
        if !view.is_modal() {
            self.seen_page = Some(view.clone());
        }
    }
}
