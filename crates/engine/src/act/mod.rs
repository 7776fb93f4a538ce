//! The one action pipeline: resolve, wait until usable, act, verify, settle, describe.
//!
//! [`Action::ready`] is the first two steps and [`Page::act`] the last two. Each action adds the middle.

mod drag;
mod fill;
mod held;
mod keyboard;
mod keys;
mod pointer;
mod ready;
mod scroll;
mod select;
mod stepping;
mod upload;

pub use drag::Place;
pub use fill::Filled;
pub use keyboard::Typing;
pub use keys::{Chord, modifiers};
pub use pointer::Click;
pub use scroll::{Scroll, Scrolled};
pub use select::Choice;

use crate::go::settle::Expect;
use crate::{Code, Error, Page, Report, Result};
use ready::{Needs, Point, Subject};
use serde_json::Value;
use std::cell::{Cell, RefCell};

/// What came of an action.
pub struct Outcome<T> {
    /// `None` if a dialog or a navigation came before the action could tell.
    pub result: Option<T>,
    /// What it worked on: `r4 button "Save"`.
    pub subject: String,
    pub report: Report,
}

/// One action under way.
struct Action<'a> {
    page: &'a Page,
    sent: Cell<bool>,
    subject: RefCell<String>,
    /// What is still to be waited for once the action's own step is over.
    expect: RefCell<Expect>,
    settled: Cell<bool>,
    /// Whether input is still to be sent. An interruption is then a failure.
    unfinished: Cell<bool>,
}

impl Page {
    /// Runs an action's own step, then settles and describes. An error says whether input was sent.
    async fn act<T>(&self, step: impl AsyncFnOnce(&Action) -> Result<T>) -> Result<Outcome<T>> {
        self.tab.sight.borrow_mut().acted.clear();
        let action = Action {
            page: self,
            sent: Cell::new(false),
            subject: RefCell::default(),
            expect: RefCell::default(),
            settled: Cell::new(false),
            unfinished: Cell::new(false),
        };
        let concluded = async {
            // What interrupts an action after its input has gone in is the action's result.
            let interrupts = |error: &Error| {
                action.sent.get() && matches!(error.code, Code::DialogOpen | Code::TabClosed | Code::Navigated)
            };
            let result = match step(&action).await {
                Ok(result) => Some(result),
                Err(error) if interrupts(&error) && action.unfinished.get() => {
                    return Err(Error {
                        message: format!("stopped part of the way through, at {}: {error}", action.subject.take()),
                        ..error
                    });
                }
                Err(error) if interrupts(&error) => None,
                Err(error) => {
                    let error = error.about(&action.subject.take());
                    // A change that came late may be why the element is out of reach.
                    let tells = action.sent.get() || matches!(error.code, Code::NotVisible | Code::Covered);
                    return Err(if tells { self.with_changes(error).await } else { error });
                }
            };
            let expect = action.expect.take();
            let report = match action.settled.get() && result.is_some() {
                true => self.report_after(Ok(()), &expect).await?,
                false => self.conclude(&expect).await?,
            };
            Ok(Outcome { result, subject: action.subject.take(), report })
        };
        concluded.await.map_err(|error| Error { sent: Some(action.sent.get()), ..error })
    }
}

impl Action<'_> {
    /// Marks the moment before input is sent.
    fn begin(&self) {
        if !self.sent.replace(true) {
            self.page.begin_action();
        }
        self.settled.set(false);
    }

    async fn ask<T: serde::de::DeserializeOwned>(
        &self,
        subject: &Subject,
        operation: &str,
        mut args: Vec<Value>,
    ) -> Result<T> {
        args.insert(0, subject.element.id.into());
        self.page.ask(&subject.element.document, operation, args.into()).await
    }

    /// Waits for all that the input so far has started.
    async fn settle(&self) -> Result<crate::go::settle::Settled> {
        let expect = self.expect.borrow().clone();
        self.expect.borrow_mut().commit = None;
        let settled = self.page.settle(&expect).await?;
        self.settled.set(true);
        Ok(settled)
    }
}
