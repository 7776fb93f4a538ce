//! Turns a target into the one element that it means, or into an error that lists the candidates.

use crate::see::look::Focus;
use crate::tab::document::{Document, Element};
use crate::tab::refs::Shown;
use crate::view::escape::{clipped, prose, quoted};
use crate::view::render::push_control;
use crate::view::{Control, Item, Key, View, fold, row_text};
use crate::{Code, Error, Page, Result, Target};
use serde::Deserialize;
use serde_json::{Value, json};
use std::{rc::Rc, time::Duration};
use tokio::time::Instant;

const MOST_CANDIDATES: usize = 8;
/// How often a wait looks again although the DOM has not changed: styles and frames change unseen.
pub const POLL: Duration = Duration::from_millis(100);

/// What a selector or a name matches.
#[derive(Default)]
pub struct Matches {
    pub shown: Vec<Element>,
    /// The first few, shown or not.
    pub any: Vec<Element>,
}

#[derive(Deserialize)]
struct Found {
    shown: Vec<u32>,
    all: Vec<u32>,
}

impl Page {
    /// Waits for a selector or a name to match. A ref is looked up in the latest view.
    pub(crate) async fn locate(&self, target: &Target, until: Instant) -> Result<Element> {
        if let Target::Ref(number) = target {
            return self.locate_ref(*number);
        }
        loop {
            let Matches { mut shown, mut any } = self.matches(target).await?;
            if shown.len() > 1 {
                return Err(self.ambiguous(target, &shown).await?);
            }
            if let Some(only) = shown.pop().or_else(|| any.drain(..).next()) {
                return Ok(only);
            }
            if Instant::now() >= until {
                return Err(self.not_found(target));
            }
            self.next_change(until).await?;
        }
    }

    /// For a command that only reads: the first match will do, and a ref is checked against the page as it is.
    pub(crate) async fn locate_now(&self, target: &Target) -> Result<Element> {
        if let Target::Ref(number) = target {
            let pinned = self.locate_ref(*number).map(|element| element.key()).into_iter().collect();
            self.look(&Focus { pinned, ..Focus::default() }).await?;
            return self.locate_ref(*number);
        }
        let Matches { shown, any } = self.matches(target).await?;
        shown.into_iter().chain(any).next().ok_or_else(|| self.not_found(target))
    }

    pub(crate) async fn next_change(&self, until: Instant) -> Result<()> {
        let millis = POLL.min(until.saturating_duration_since(Instant::now())).as_millis() as u64 + 1;
        let started = Instant::now();
        self.persist(async || self.ask::<bool>(&*self.main_document().await?, "nextChange", json!([millis])).await)
            .await?;
        // A page that never stops changing must not be asked in a tight loop.
        tokio::time::sleep_until(started + POLL / 10).await;
        Ok(())
    }

    pub(crate) async fn matches(&self, target: &Target) -> Result<Matches> {
        let found = match target {
            Target::Ref(number) => {
                self.look(&Focus::default()).await?;
                let Ok(element) = self.locate_ref(*number) else {
                    return self.shown_as(*number).map(|_| Matches::default());
                };
                let shown = self.ask::<bool>(&element.document, "isShown", json!([element.id])).await.ok();
                Ok(Matches {
                    shown: shown.filter(|shown| *shown).map(|_| element.clone()).into_iter().collect(),
                    any: shown.map(|_| element).into_iter().collect(),
                })
            }
            Target::Css(role) if is_bare_role(role) => {
                self.look(&Focus::default()).await?;
                let message = format!("{role} is a role with no name{}", self.nearest(&role.to_lowercase(), "\0"));
                return Err(Error::new(Code::NotFound, message).hint(format!("use a ref, or '{role} \"NAME\"'")));
            }
            Target::Css(selector) => self.search("bySelector", json!([selector])).await,
            Target::Named { role, name, row } => {
                let view = self.look(&Focus::default()).await?.view;
                let shown: Vec<_> =
                    named(&view, role, name, row.as_deref()).filter_map(|key| self.element(key)).collect();
                if shown.is_empty() && row.is_none() {
                    self.search("byRole", json!([role, name])).await
                } else {
                    Ok(Matches { any: shown.clone(), shown })
                }
            }
        };
        found.map_err(|error| error.about(&quoted(&target.to_string(), 200)))
    }

    /// Searches the main document, and the frames if it shows no match.
    async fn search(&self, operation: &str, args: Value) -> Result<Matches> {
        self.persist(async || {
            let mut matches = Matches::default();
            let mut take = async |document: Rc<Document>| {
                let found: Found = self.ask(&document, operation, args.clone()).await?;
                let element = |id| Element { document: document.clone(), id };
                matches.shown.extend(found.shown.into_iter().map(element));
                matches.any.extend(found.all.into_iter().map(element));
                Ok::<_, Error>(!matches.any.is_empty())
            };
            if !take(self.main_document().await?).await? && !self.tab.frames.borrow().is_empty() {
                self.look(&Focus::default()).await?;
                let frames: Vec<_> = self
                    .tab
                    .documents
                    .borrow()
                    .values()
                    .filter(|document| document.parent.is_some())
                    .cloned()
                    .collect();
                for frame in frames {
                    let _ = tokio::time::timeout(Duration::from_secs(1), take(frame)).await;
                }
            }
            Ok(matches)
        })
        .await
    }

    fn shown_as(&self, number: u64) -> Result<Option<Shown>> {
        let shown = self.tab.sight.borrow().refs.get(number).cloned();
        let holder = || self.session.tabs.borrow().iter().position(|tab| tab.sight.borrow().refs.get(number).is_some());
        match (shown, self.session.refs.last()) {
            (Some(shown), _) => Ok(Some(shown)),
            (_, 0) => Err(Error::new(Code::UnknownRef, format!("no snapshot yet, so there is no r{number}"))),
            (_, last) if number > last || number == 0 => {
                Err(Error::new(Code::UnknownRef, format!("r{number} was never given out")))
            }
            _ => holder().map_or(Ok(None), |index| {
                Err(Error::new(Code::StaleRef, format!("r{number} is in tab {index}, which is not active"))
                    .hint(format!("`switch-tab {index}` first")))
            }),
        }
    }

    pub(crate) fn locate_ref(&self, number: u64) -> Result<Element> {
        let Some(shown) = self.shown_as(number)? else {
            return Err(Error::new(
                Code::StaleRef,
                format!("ref no longer in DOM: r{number} was on a page that has been left"),
            ));
        };
        let view = self.tab.sight.borrow().latest.clone();
        let live = view.controls().find(|(.., control)| control.identity == shown.identity);
        let key = match live {
            Some((at, item, _)) if item.text != shown.name && !item.ticking => {
                let message = format!(
                    "r{number} was {} when last shown, and is now {}",
                    quoted(&shown.name, 100),
                    self.candidate(&view, at)
                );
                return Err(
                    Error::new(Code::StaleRef, message).hint("use the ref again if this is still what you mean")
                );
            }
            Some((.., control)) => Some(control.key),
            None => self.tab.sight.borrow().identities.dormant(shown.identity),
        };
        key.and_then(|key| self.element(key)).ok_or_else(|| self.dead_ref(number))
    }

    /// Whether the ref's control is in the latest view, and not merely remembered.
    pub(crate) fn is_listed(&self, number: u64) -> bool {
        let sight = self.tab.sight.borrow();
        sight
            .refs
            .get(number)
            .is_some_and(|shown| sight.latest.controls().any(|(.., control)| control.identity == shown.identity))
    }

    pub(crate) fn dead_ref(&self, number: u64) -> Error {
        let shown = self.tab.sight.borrow().refs.get(number).cloned();
        let Some(Shown { role, name, .. }) = shown else {
            return Error::new(Code::StaleRef, format!("ref no longer in DOM: r{number}"));
        };
        let message =
            format!("ref no longer in DOM: r{number} was {role} {}{}", quoted(&name, 100), self.nearest(&role, &name));
        Error::new(Code::StaleRef, message)
    }

    pub(crate) fn not_found(&self, target: &Target) -> Error {
        let nearest =
            if let Target::Named { role, name, .. } = target { self.nearest(role, name) } else { String::new() };
        Error::new(Code::NotFound, format!("Element not found: {}{nearest}", prose(&target.to_string())))
    }

    /// The live controls that are most like this one, each on a line.
    fn nearest(&self, role: &str, name: &str) -> String {
        let view = self.tab.sight.borrow().latest.clone();
        let name = fold(name);
        let likeness = |item: &Item, control: &Control| {
            let other = fold(&item.text);
            let shared = name.split(' ').filter(|word| word.len() > 2 && other.contains(word)).count();
            usize::from(other == name) * 100 + shared * 2 + usize::from(control.role == role)
        };
        let mut ranked: Vec<_> = view.controls().map(|(at, item, control)| (likeness(item, control), at)).collect();
        ranked.sort_by_key(|&(likeness, _)| std::cmp::Reverse(likeness));
        let floor = ranked.first().map_or(1, |best| best.0.clamp(1, 2));
        let lines = ranked.iter().filter(|found| found.0 >= floor).take(MOST_CANDIDATES / 2);
        let lines: String = lines.map(|&(_, at)| format!("\n{}", self.candidate(&view, at))).collect();
        if lines.is_empty() { lines } else { format!(". Nearest:{lines}") }
    }

    async fn ambiguous(&self, target: &Target, found: &[Element]) -> Result<Error> {
        let pinned: Vec<Key> = found.iter().take(MOST_CANDIDATES).map(Element::key).collect();
        let view = self.look(&Focus { pinned: pinned.clone(), ..Focus::default() }).await?.view;
        let listed = view.controls().filter(|(.., control)| pinned.contains(&control.key));
        let lines: String = listed.map(|(at, ..)| format!("\n{}", self.candidate(&view, at))).collect();
        let more = if found.len() > pinned.len() {
            format!("\nand {} more", found.len() - pinned.len())
        } else {
            String::new()
        };
        Ok(Error::new(
            Code::Ambiguous,
            format!("{} matches {} elements:{lines}{more}", prose(&target.to_string()), found.len()),
        ))
    }

    /// A control with its ref, and its row if it has namesakes.
    fn candidate(&self, view: &View, at: usize) -> String {
        let (item, mut line) = (&view.items[at], String::new());
        if let Some(control) = item.control() {
            self.numbering(|numbers| push_control(&mut line, control, &item.text, Default::default(), numbers));
        }
        let row = row_text(&view.items, at).join(" ");
        if !row.is_empty()
            && item.control().is_some_and(|control| {
                control.row > 0 || view.controls().any(|other| other.0 != at && other.1.text == item.text)
            })
        {
            line += &format!(" in {}", quoted(&clipped(&row, 60), 61));
        }
        line
    }
}

/// Whether a selector is the role of a field, which no element has for its tag.
fn is_bare_role(selector: &str) -> bool {
    let mut roles = "textbox searchbox combobox listbox password checkbox radio slider spinbutton".split(' ');
    roles.any(|role| role.eq_ignore_ascii_case(selector))
}

/// The controls with this role and whole name. Those that a modal blocks count only if no other does.
pub(crate) fn named(view: &View, role: &str, name: &str, row: Option<&str>) -> impl Iterator<Item = Key> {
    let name = fold(name);
    let cut = name.strip_suffix('…').filter(|start| start.len() >= 100);
    let is_named = |item: &Item| {
        item.text.len().abs_diff(name.len()) < 200 && fold(&item.text) == name
            || cut.is_some_and(|start| fold(&item.text).starts_with(start))
    };
    let is_kin = |control: &Control| control.role == role || role == "textbox" && control.takes_text();
    let mut found: Vec<_> = view.controls().filter(|(_, item, control)| is_kin(control) && is_named(item)).collect();
    let mut prefer = |test: &dyn Fn(&(usize, &Item, &Control)) -> bool, needed: bool| {
        let passing: Vec<_> = found.iter().copied().filter(|one| test(one)).collect();
        if needed || !passing.is_empty() {
            found = passing;
        }
    };
    if let Some(row) = row.map(fold) {
        let words = |at: usize| row_text(&view.items, at).iter().map(|piece| fold(piece)).collect::<Vec<_>>();
        let joined = |at: usize| words(at).join(" ");
        let wanted = row.replace(" | ", " ");
        let wanted = wanted.trim_end_matches('…');
        prefer(&|one| joined(one.0).contains(wanted), true);
        let bounded = |text: &str, at: usize| {
            !text[at + wanted.len()..].starts_with(char::is_alphanumeric)
                && !text[..at].ends_with(char::is_alphanumeric)
        };
        // "Order 1" is not the row of order 12, even when order 1 is gone.
        prefer(
            &|one| [joined(one.0)].iter().any(|text| text.match_indices(wanted).any(|(at, _)| bounded(text, at))),
            wanted.ends_with(|char: char| char.is_ascii_digit()),
        );
        prefer(&|one| words(one.0).contains(&row), false);
    }
    prefer(&|one| !one.1.blocked, false);
    prefer(&|one| one.2.role == role, false);
    found.into_iter().map(|(.., control)| control.key).collect::<Vec<_>>().into_iter()
}
