//! The pipeline's first two steps: resolving a target, and waiting until its element is usable.

use super::{Action, fill};
use crate::see::locate::POLL;
use crate::see::look::Focus;
use crate::tab::document::{Document, Element};
use crate::view::escape::{prose, quoted};
use crate::{Code, Error, Result, Target};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use std::{rc::Rc, time::Duration};
use tabwire_cdp::Link;
use tokio::time::Instant;

/// How long an element is given to become usable, unless the page is visibly working.
const USABLE_LIMIT: Duration = Duration::from_secs(3);

/// What an action needs of its element.
#[derive(Clone, Serialize)]
pub(super) struct Needs {
    /// Which element it works on, given the target: a key of `SUBJECTS` in `page/agent.js`.
    pub subject: &'static str,
    pub enabled: bool,
    pub still: bool,
    /// Whether a point must hit it.
    pub pointed: bool,
    /// Whether pointer events are checked as they land.
    pub guard: bool,
    /// The point, from its top left corner.
    pub at: Option<[f64; 2]>,
    /// Whether to focus and select it in the same call, where it is certain to be the right one.
    pub enter: bool,
}

impl Needs {
    pub const POINTER: Self =
        Self { subject: "itself", enabled: true, still: true, pointed: true, guard: true, at: None, enter: false };
    pub const FIELD: Self = Self { subject: "field", guard: false, still: false, ..Self::POINTER };
}

#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
    /// Whether something was scrolled to reach it.
    #[serde(default)]
    pub scrolled: bool,
}

/// An element that is ready for input.
pub(super) struct Subject {
    pub element: Element,
    pub role: String,
    pub label: String,
    /// Where to send pointer input, and the point in its coordinates. Input for a frame in another
    /// process goes straight to it: sent to the page, it can be misrouted after a scroll.
    pub link: Link,
    pub point: Point,
    /// The same point in the main frame.
    pub on_screen: Point,
    pub entered: Option<fill::Entered>,
}

#[derive(Deserialize)]
struct Prepared {
    /// The element that was aimed at, and the one that is worked on.
    target: u32,
    id: u32,
    entered: Option<fill::Entered>,
    role: String,
    name: String,
    version: u64,
    point: Option<Point>,
}

impl Action<'_> {
    /// Resolves a target and waits until its element is usable.
    pub(super) async fn ready(&self, target: &Target, needs: &Needs) -> Result<Subject> {
        let page = self.page;
        let patience = Instant::now() + page.limits.patience;
        // Mostly a selector has one match, which is usable, and then one call does it all.
        if let Target::Css(selector) = target
            && let Ok(document) = page.main_document().await
            && let Ok(Some(subject)) = self.prepare_in(target, document, json!(selector), needs).await
        {
            return Ok(subject);
        }
        let mut matched = None;
        let mut fresh = false;
        loop {
            self.subject.replace(prose(&target.to_string()));
            let element = match page.locate(target, patience).await {
                Err(error) if error.code == Code::StaleRef && !std::mem::replace(&mut fresh, true) => {
                    page.look(&Focus::default()).await?;
                    continue;
                }
                // Its message is complete.
                Err(error) => return Err(error).inspect_err(|_| drop(self.subject.take())),
                Ok(element) => element,
            };
            let since = *matched.get_or_insert_with(Instant::now);
            let error = match self.prepare(target, element.clone(), needs).await {
                Ok(Some(subject)) => return Ok(subject),
                Ok(None) => Error::new(Code::Unstable, "keeps being replaced"),
                Err(error) => error,
            };
            let waited = since.elapsed();
            match (error.code, target) {
                (Code::StaleRef | Code::Navigated, Target::Ref(number)) => {
                    page.look(&Focus::default()).await?;
                    if !page.is_listed(*number) || waited > USABLE_LIMIT {
                        page.locate_ref(*number)?;
                        return Err(page.dead_ref(*number));
                    }
                }
                (
                    Code::StaleRef
                    | Code::Navigated
                    | Code::NotVisible
                    | Code::Disabled
                    | Code::Unstable
                    | Code::Covered,
                    _,
                ) => {
                    let is_busy = async || {
                        page.tab.requests.borrow().is_awaiting()
                            || page.ask(&element.document, "isBusy", json!([])).await.unwrap_or(false)
                    };
                    // A selector may yet come to match something that is shown.
                    let awaits_match = error.code == Code::NotVisible && !matches!(target, Target::Ref(_));
                    if waited >= page.limits.patience || waited >= USABLE_LIMIT && !awaits_match && !is_busy().await {
                        return Err(error);
                    }
                    page.next_change(Instant::now() + POLL / 2).await?;
                    if matches!(target, Target::Ref(_)) && error.code == Code::NotVisible {
                        page.look(&Focus::default()).await?;
                    }
                }
                _ => return Err(error),
            }
        }
    }

    /// One attempt. `None` if the target turns out to mean another element by now.
    pub(super) async fn prepare(&self, target: &Target, element: Element, needs: &Needs) -> Result<Option<Subject>> {
        self.prepare_in(target, element.document, element.id.into(), needs).await
    }

    /// `which` is an element's id, or a selector that must have one visible match.
    async fn prepare_in(
        &self,
        target: &Target,
        document: Rc<Document>,
        which: Value,
        needs: &Needs,
    ) -> Result<Option<Subject>> {
        let page = self.page;
        let Some(prepared) = page.ask::<Option<Prepared>>(&document, "prepare", json!([which, needs])).await? else {
            return Ok(None);
        };
        let element = Element { document: document.clone(), id: prepared.target };
        let changed = document.walked.get() != Some(prepared.version);
        match target {
            // The element may have been given to another row since it was last seen.
            Target::Ref(number) if changed || !page.is_listed(*number) => {
                page.look(&Focus { pinned: vec![element.key()], ..Focus::default() }).await?;
                if page.locate_ref(*number)?.key() != element.key() {
                    return Ok(None);
                }
                if !page.is_listed(*number) && prepared.point.is_some() {
                    return Err(Error::new(Code::NotVisible, "is not visible"));
                }
            }
            Target::Named { .. }
                if changed && page.matches(target).await?.shown.iter().all(|found| found.key() != element.key()) =>
            {
                return Ok(None);
            }
            _ => {}
        }

        let mut point = prepared.point.unwrap_or_default();
        let (mut on_screen, mut inner) = (point, document.clone());
        while let Some(owner) = inner.parent.clone().filter(|_| prepared.point.is_some()) {
            on_screen = page.ask(&owner.document, "aimThrough", json!([owner.id, on_screen.x, on_screen.y])).await?;
            if owner.document.link.session() == document.link.session() {
                point = on_screen;
            }
            inner = owner.document;
        }
        let subject = Element { document: document.clone(), id: prepared.id };
        let mut sight = page.tab.sight.borrow_mut();
        sight.acted.extend([element.key(), subject.key()]);
        let known = sight.latest.controls().find(|(.., control)| control.key == subject.key());
        let number = known
            .and_then(|(.., control)| sight.refs.number_of(control.identity))
            .map_or(String::new(), |number| format!("r{number} "));
        let label = match (known, &*prepared.role) {
            (Some((_, item, control)), _) => format!("{number}{} {}", control.role, quoted(&item.text, 60)),
            (None, "") => prose(&prepared.name),
            (None, role) => format!("{role} {}", quoted(&prepared.name, 60)),
        };
        self.subject.replace(label.clone());
        self.expect.borrow_mut().document = Some(document.clone());
        Ok(Some(Subject {
            element: subject,
            role: prepared.role,
            label,
            link: document.link.clone(),
            point,
            on_screen,
            entered: prepared.entered,
        }))
    }

    /// Readies an element that the action found for itself.
    pub(super) async fn ready_element(&self, element: &Element, needs: &Needs) -> Result<Subject> {
        let limit = Instant::now() + USABLE_LIMIT;
        loop {
            match self.prepare(&Target::Css(String::new()), element.clone(), needs).await {
                Err(error)
                    if matches!(error.code, Code::Unstable | Code::Covered | Code::NotVisible)
                        && Instant::now() < limit =>
                {
                    self.page.next_change(limit).await?
                }
                ready => return ready?.ok_or_else(Error::navigated),
            }
        }
    }
}
