//! A command's handle on a tab. Every wait on it races the deadline, a dialog and a crash.

use crate::chrome::Browser;
use crate::tab::Tab;
use crate::tab::document::{Document, Element};
use crate::view::Key;
use crate::view::escape::inner;
use crate::{Code, Error, Result, Session};
use serde::de::DeserializeOwned;
use serde_json::Value;
use std::{rc::Rc, time::Duration};
use tokio::time::{Instant, sleep_until};

#[derive(Clone, Copy)]
pub struct Limits {
    /// When the command fails, whatever it is waiting for.
    pub deadline: Instant,
    /// How long an action waits for its target to appear.
    pub patience: Duration,
    /// The most characters of the page in a reply; `None` for all.
    pub budget: Option<usize>,
}

#[derive(Clone)]
pub struct Page {
    pub(crate) browser: Rc<Browser>,
    pub(crate) session: Rc<Session>,
    pub(crate) tab: Rc<Tab>,
    pub(crate) limits: Limits,
}

impl Page {
    /// Why the page cannot answer, if it cannot.
    pub(crate) fn obstacle(&self) -> Option<Error> {
        if !self.browser.is_alive() || self.tab.crashed.get() {
            let what = if self.browser.is_alive() { "the tab crashed" } else { "Chrome crashed or was closed" };
            Some(
                Error::new(Code::Crashed, what)
                    .hint("the next command brings it back; see the page before repeating an action"),
            )
        } else if self.tab.closed.get() {
            Some(if self.session.has_ended() {
                Error::new(Code::NoSession, "the session was stopped")
            } else {
                Error::new(Code::TabClosed, "the tab was closed")
            })
        } else {
            let dialog = self.tab.dialog.borrow();
            dialog.as_ref().map(|dialog| {
                Error::new(Code::DialogOpen, format!("the page waits on a {}", dialog.describe())).hint(dialog.hint())
            })
        }
    }

    pub(crate) async fn race<T, E: Into<Error>>(&self, work: impl Future<Output = Result<T, E>>) -> Result<T> {
        let interrupted = async {
            loop {
                match self.obstacle() {
                    Some(obstacle) => return obstacle,
                    None => self.session.changed.notified().await,
                }
            }
        };
        tokio::select! {
            biased;
            done = work => done.map_err(|error| self.obstacle().unwrap_or(error.into())),
            obstacle = interrupted => Err(obstacle),
            () = self.browser.connection.closed() => Err(self.obstacle().unwrap_or_else(Error::navigated)),
            () = sleep_until(self.limits.deadline) => Err(self.timed_out()),
        }
    }

    pub(crate) fn timed_out(&self) -> Error {
        let why = match self.tab.phase.borrow().destination() {
            Some(url) => format!("no answer yet from {}", inner(&url)),
            None => "the page is not responding".into(),
        };
        Error::new(Code::Timeout, format!("timed out: {why}"))
    }

    /// Waits for the tab's state to pass `test`. Returns whether it did before `limit`.
    pub(crate) async fn until(&self, limit: Instant, test: impl Fn() -> bool) -> Result<bool> {
        let passing = async {
            while !test() {
                self.session.changed.notified().await;
            }
        };
        self.race(async { Ok::<_, Error>(tokio::time::timeout_at(limit, passing).await.is_ok()) }).await
    }

    pub(crate) async fn ask<T: DeserializeOwned>(
        &self,
        document: &Document,
        operation: &str,
        args: Value,
    ) -> Result<T> {
        self.race(document.ask(operation, args)).await
    }

    pub(crate) async fn main_document(&self) -> Result<Rc<Document>> {
        self.document_of(&self.tab.id, None).await
    }

    pub(crate) async fn document_of(&self, frame: &str, owner: Option<Element>) -> Result<Rc<Document>> {
        if let Some(known) = self.tab.documents.borrow().get(frame) {
            return Ok(known.clone());
        }
        let remote = self.tab.remote_frames.borrow().get(frame).cloned();
        let link =
            remote.unwrap_or_else(|| owner.as_ref().map_or(&self.tab.link, |owner| &owner.document.link).clone());
        let commits = self.tab.commits.get();
        let document = Rc::new(self.race(Document::enter(link, frame, owner)).await?);
        if commits != self.tab.commits.get() {
            return Err(Error::navigated());
        }
        Ok(self.tab.documents.borrow_mut().entry(frame.into()).or_insert(document).clone())
    }

    /// The document of the frame that `owner` is.
    pub(crate) async fn document_in(&self, owner: Element) -> Result<Rc<Document>> {
        let frame = self.race(owner.document.frame_id(owner.id)).await?.ok_or_else(Error::navigated)?;
        self.document_of(&frame, Some(owner)).await
    }

    pub(crate) fn element(&self, key: Key) -> Option<Element> {
        let document = self.tab.documents.borrow().values().find(|document| document.serial == key.doc)?.clone();
        Some(Element { document, id: key.id })
    }

    /// Runs a read again if a navigation cuts it off.
    pub(crate) async fn persist<T>(&self, read: impl AsyncFn() -> Result<T>) -> Result<T> {
        for attempt in 0.. {
            let commits = self.tab.commits.get();
            match read().await {
                Err(error) if error.code == Code::Navigated && attempt < 20 => {
                    // The call may fail before the event that explains it has come.
                    if !self
                        .until(Instant::now() + Duration::from_millis(100), || self.tab.commits.get() != commits)
                        .await?
                        && attempt > 1
                    {
                        self.tab.documents.take();
                    }
                    self.await_navigation().await?;
                }
                done => return done,
            }
        }
        Err(Error::navigated())
    }
}
