//! Walks the page and its frames into one view.

use crate::tab::document::{Document, Element};
use crate::view::escape::quoted;
use crate::view::{Gap, Item, Key, Kind, View, item};
use crate::{Code, Page, Result};
use futures_util::future::{Either, FutureExt, LocalBoxFuture, join_all, ready};
use serde::Deserialize;
use serde_json::json;
use std::{rc::Rc, time::Duration};
use tabwire_cdp::types::EventListener;
use tokio::time::Instant;

/// A frame in another process that takes longer is reported, and does not hold up the page.
const FRAME_LIMIT: Duration = Duration::from_secs(2);
const AT_ONCE: Duration = Duration::from_millis(1);

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Facts {
    pub url: String,
    pub title: String,
    /// Its media type.
    pub r#type: String,
    pub scroll: i64,
    pub size: Size,
    pub viewport: Size,
}

#[derive(Clone, Copy, Debug, Default, Deserialize)]
pub struct Size {
    pub width: u32,
    pub height: u32,
}

#[derive(Default, PartialEq)]
pub struct Focus {
    /// The element whose items are marked as in scope.
    pub scope: Option<Key>,
    /// Elements that are listed as controls whatever they are.
    pub pinned: Vec<Key>,
    /// Whether controls come with their tag, box and address.
    pub details: bool,
}

#[derive(Clone)]
pub struct Look {
    pub view: Rc<View>,
    pub facts: Facts,
}

/// A walk that came with the end of settling, which saves the look that follows a round trip.
pub(crate) struct Ahead {
    walk: Walk,
    listeners: Vec<EventListener>,
    /// It serves only that look: one that comes at once, with no call between.
    last_call: u32,
    expires: Instant,
}

#[derive(Deserialize)]
pub(crate) struct Walk {
    items: String,
    version: u64,
    modal: bool,
    suspects: usize,
    /// Those that came and went since the last walk.
    alerts: Vec<String>,
    /// Whether something was added to a drawing since then.
    redrawn: bool,
    facts: Facts,
}

impl Page {
    pub async fn facts(&self) -> Result<Facts> {
        let facts = self.persist(async || self.ask(&*self.main_document().await?, "facts", json!([])).await).await?;
        Ok(self.corrected(facts))
    }

    /// Chrome's error page has an address of its own, which is of no use to a caller.
    fn corrected(&self, facts: Facts) -> Facts {
        if self.tab.failure.borrow().is_some() { Facts { url: self.tab.url.borrow().clone(), ..facts } } else { facts }
    }

    pub(crate) async fn look(&self, focus: &Focus) -> Result<Look> {
        self.persist(async || {
            let commits = self.tab.commits.get();
            let (items, facts) = self.walk(self.main_document().await?, focus).await?;
            if commits != self.tab.commits.get() {
                return Err(crate::Error::navigated());
            }
            let view = self.tab.sight.borrow_mut().observe(items, &facts.url);
            Ok(Look { view, facts: self.corrected(facts) })
        })
        .await
    }

    /// Passes on what a walk tells only once.
    fn heed(&self, mut walk: Walk) -> Walk {
        walk.alerts
            .drain(..)
            .for_each(|alert| self.session.notify(format!("an alert came and went: {}", quoted(&alert, 300))));
        self.tab.sight.borrow_mut().redrawn |= walk.redrawn;
        walk
    }

    pub(crate) fn keep_ahead(&self, document: &Document, walk: Walk, listeners: Vec<EventListener>) {
        let (last_call, expires) = (document.link.last_call(), Instant::now() + AT_ONCE);
        document.ahead.set(Some(Ahead { walk: self.heed(walk), listeners, last_call, expires }));
    }

    async fn walk_one(&self, document: &Document, focus: &Focus) -> Result<Walk> {
        let here = |key: &Key| (key.doc == document.serial).then_some(key.id);
        let pinned: Vec<_> = focus.pinned.iter().filter_map(here).collect();
        let options =
            json!([{"scope": focus.scope.as_ref().and_then(here), "pinned": pinned, "details": focus.details}]);
        let is_fresh = |ahead: &Ahead| ahead.last_call == document.link.last_call() && Instant::now() < ahead.expires;
        let (listeners, early) =
            match document.ahead.take().filter(|ahead| is_fresh(ahead) && *focus == Focus::default()) {
                Some(Ahead { walk, listeners, .. }) => (listeners, Some(Either::Left(ready(Ok(walk))))),
                None => {
                    let listeners = document.listeners();
                    // After the first time there are seldom new listeners, so the walk need not wait to hear.
                    let early = document.walked.get().map(|_| Either::Right(document.ask("walk", options.clone())));
                    (listeners.await?.listeners, early)
                }
            };
        let learnt = document.learn_listeners(listeners).await?;
        let mut walk = match early {
            Some(walk) => self.heed(walk.await?),
            None => self.heed(document.ask("walk", options.clone()).await?),
        };
        if learnt && document.walked.get().is_some() {
            walk = self.heed(document.ask("walk", options.clone()).await?);
        }
        while walk.suspects > 0 && document.learn_closed_roots().await? {
            walk = self.heed(document.ask("walk", options.clone()).await?);
        }
        document.walked.set(Some(walk.version));
        Ok(walk)
    }

    fn walk<'a>(&'a self, document: Rc<Document>, focus: &'a Focus) -> LocalBoxFuture<'a, Result<(Vec<Item>, Facts)>> {
        async move {
            let mut walk = self.race(self.walk_one(&document, focus)).await?;
            self.session.secrets.mask(&mut walk.items);
            let own = item::parse(&walk.items, document.serial, walk.modal);
            let owners = own.iter().filter_map(|item| if let Kind::Frame(id) = item.kind { Some(id) } else { None });
            let frames =
                join_all(owners.map(|id| self.walk_frame(Element { document: document.clone(), id }, focus))).await;
            if frames.is_empty() {
                return Ok((own, walk.facts));
            }
            let mut frames = frames.into_iter();
            let mut items = Vec::with_capacity(own.len());
            for item in own {
                match item.kind {
                    Kind::Frame(_) => splice(&mut items, item, frames.next().expect("one for each owner")?),
                    _ => items.push(item),
                }
            }
            Ok((items, walk.facts))
        }
        .boxed_local()
    }

    /// `None` for a frame that does not answer.
    async fn walk_frame(&self, owner: Element, focus: &Focus) -> Result<Option<Vec<Item>>> {
        for _ in 0..3 {
            let walking = async {
                let Some(frame) = owner.document.frame_id(owner.id).await? else { return Ok(Some(Vec::new())) };
                let remote = self.tab.remote_frames.borrow().contains_key(&frame);
                let walking = async { self.walk(self.document_of(&frame, Some(owner.clone())).await?, focus).await };
                let walked = tokio::time::timeout(if remote { FRAME_LIMIT } else { Duration::MAX }, walking).await.ok();
                if matches!(walked, Some(Err(_))) {
                    self.tab.documents.borrow_mut().remove(&frame);
                }
                let mut items = walked.transpose()?.map(|(items, _)| items);
                if focus.details {
                    let frame: crate::see::screenshot::Geometry =
                        owner.document.ask("frameGeometry", json!([owner.id])).await?;
                    for control in items.iter_mut().flatten().filter_map(Item::control_mut) {
                        control.extra.bbox =
                            frame.outward(control.extra.bbox.map(f64::from)).map(|length| length.round() as i32);
                    }
                }
                Ok::<_, crate::Error>(items)
            };
            match self.race(walking).await {
                Err(error) if matches!(error.code, Code::Navigated | Code::Protocol) => {
                    owner.document.forget_frame(owner.id)
                }
                Err(error) if error.code == Code::StaleRef => return Ok(Some(Vec::new())),
                done => return done,
            }
        }
        Ok(None)
    }
}

/// Puts a frame's items in its place. A frame that shows nothing, and has no name, leaves no trace.
fn splice(items: &mut Vec<Item>, frame: Item, content: Option<Vec<Item>>) {
    if content.as_ref().is_some_and(Vec::is_empty) && frame.text.is_empty() {
        return;
    }
    let note = |text: &str| Item {
        kind: Kind::Note,
        text: text.into(),
        gap: Gap::Line,
        shared: frame.shared + 1,
        ..frame.clone()
    };
    let end = note(if content.is_some() { "end of frame" } else { "the frame is not responding" });
    items.push(frame.clone());
    items.extend(content.into_iter().flatten().map(|mut item| {
        item.shared += frame.shared + 1;
        item.in_view &= frame.in_view;
        item.blocked |= frame.blocked;
        item.pinned = frame.pinned;
        item.in_scope |= frame.in_scope;
        if let Some(control) = item.control_mut().filter(|control| control.row > 0) {
            control.row += frame.shared + 1;
        }
        item
    }));
    items.push(end);
}
