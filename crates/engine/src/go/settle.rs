//! Waits for what an action started: a navigation, requests, downloads, new tabs and the page's own work.

use crate::see::look::Walk;
use crate::tab::Phase;
use crate::tab::document::Document;
use crate::{Code, Page, Result};
use serde::Deserialize;
use serde_json::json;
use std::{rc::Rc, time::Duration};
use tokio::time::Instant;

/// How long requests, downloads and changes are waited for.
pub const WORK_LIMIT: Duration = Duration::from_secs(2);
/// How long the browser may take to start a navigation that the page asked for.
const START_LIMIT: Duration = Duration::from_millis(700);
/// How long a document is given to finish parsing, before it is shown as it stands.
const PARSE_LIMIT: Duration = Duration::from_secs(8);
/// What is kept back from the deadline, to reply in.
const REPLY_TIME: Duration = Duration::from_millis(300);
/// How long a timer that the page set is given to change something.
const QUIET: Duration = Duration::from_millis(120);
/// A loading page sets many timers that show nothing.
const QUIET_AFTER_LOAD: Duration = Duration::from_millis(30);
/// A page with fewer items is walked in less time than a round trip takes, so a walk in vain costs little.
const SMALL_PAGE: usize = 100;

/// How long an action that has shown no effect is given to show one.
pub const EFFECT_LIMIT: Duration = Duration::from_millis(500);

/// What an action expects of the page.
#[derive(Clone)]
pub struct Expect {
    /// The document that took the input.
    pub document: Option<Rc<Document>>,
    pub quiet: Duration,
    /// How long a timer is given instead, until the page has shown something new: it may be debouncing.
    pub debounce: Duration,
    /// How long an action that has shown no effect is given to show one.
    pub effect: Duration,
    /// Frames that must pass, as after a scroll.
    pub frames: u8,
    /// The field that is to fire `change` first.
    pub commit: Option<u32>,
    /// Whether this is a further round, after requests have ended.
    pub again: bool,
    /// Whether a dialog has cut off the settling of the action that opened it.
    pub resumed: bool,
    /// Whether a look at the page is likely to follow.
    pub is_last: bool,
}

impl Default for Expect {
    fn default() -> Self {
        Self {
            document: None,
            quiet: QUIET,
            debounce: Duration::ZERO,
            effect: Duration::ZERO,
            frames: 0,
            commit: None,
            again: false,
            resumed: false,
            is_last: false,
        }
    }
}

/// Where the guard saw the pointer land.
#[derive(Deserialize)]
pub struct Landing {
    /// What would have taken the event, which was held back.
    pub cover: Option<String>,
    pub pressed: bool,
    /// What the page did between the press and the release that kept the click from the element.
    pub diverted: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Settled {
    pub landing: Option<Landing>,
    /// What the field that fired `change` holds, if nothing had to be waited for after that.
    pub field: serde_json::Value,
    /// Whether the page set any timer.
    timers: bool,
    /// Whether it still said that it was at work when the time was up.
    working: bool,
    complaints: Vec<String>,
    walked: Option<Walk>,
}

impl Page {
    /// Marks the moment before input is sent or a navigation is asked for.
    pub(crate) fn begin_action(&self) {
        self.session.actions.set(self.session.actions.get() + 1);
        self.session.expected_tabs.take();
        self.tab.chooser.take();
        self.tab.timers_set.set(false);
        self.tab.requests.borrow_mut().begin_action();
        self.tab.talk.borrow_mut().begin_action(Instant::now());
        self.browser.last_actor.replace(Rc::downgrade(&self.session));
    }

    /// Returns when the main frame has a parsed document, or when it is time to reply without one.
    pub(crate) async fn await_navigation(&self) -> Result<()> {
        let last_moment = self.limits.deadline - REPLY_TIME;
        loop {
            let phase = self.tab.phase.borrow().clone();
            let limit = match phase {
                Phase::Idle => return Ok(()),
                Phase::Requested(at) => at + START_LIMIT,
                Phase::Started(_) => last_moment,
                Phase::Parsing => Instant::now() + PARSE_LIMIT,
            };
            if !self.until(limit.min(last_moment), || *self.tab.phase.borrow() != phase).await? {
                if matches!(phase, Phase::Requested(_)) {
                    self.tab.phase.take();
                }
                return Ok(());
            }
        }
    }

    pub(crate) fn is_navigating(&self) -> bool {
        matches!(*self.tab.phase.borrow(), Phase::Requested(_) | Phase::Started(_))
    }

    /// Whether something that the action started outside the document is still under way.
    pub(crate) fn has_work(&self) -> bool {
        let (tabs, expected) = (self.session.tabs.borrow(), self.session.expected_tabs.borrow());
        let new_tabs = || tabs.iter().filter(|tab| !tab.announced.get());
        let loads = expected.iter().any(|url| !url.starts_with("about:"));
        let tab_pending = new_tabs().count() < expected.len() && !self.session.has_notices()
            || new_tabs().any(|tab| loads && tab.commits.get() == 0 || *tab.phase.borrow() != Phase::Idle);
        tab_pending || self.tab.requests.borrow().is_awaiting() || self.browser.downloads.awaited_by(&self.session)
    }

    /// Lets the document finish what it has begun. Gives way to a navigation.
    pub(crate) async fn settle_document(&self, expect: &Expect, limit: Instant) -> Result<Settled> {
        let calming = async {
            let document = match expect
                .document
                .clone()
                .filter(|document| self.element(crate::view::Key { doc: document.serial, id: 0 }).is_some())
            {
                Some(document) => document,
                None => self.main_document().await?,
            };
            let [quiet, debounce, limit] =
                [expect.quiet, expect.debounce, limit.saturating_duration_since(Instant::now())]
                    .map(|time| time.as_millis() as u64);
            let Expect { frames, commit, again, resumed, .. } = expect;
            let then_walk = expect.is_last
                && document.walked.get().is_some()
                && self.tab.sight.borrow().latest.items.len() < SMALL_PAGE;
            let options = json!([{"quiet": quiet, "debounce": debounce, "limit": limit, "frames": frames, "commit": commit, "again": again, "resumed": resumed, "thenWalk": then_walk}]);
            let (settling, listeners) =
                (document.ask::<Settled>("settle", options), then_walk.then(|| document.listeners()));
            let mut settled = self.race(settling).await?;
            if let Some((walk, listeners)) = settled.walked.take().zip(listeners) {
                self.keep_ahead(&document, walk, self.race(listeners).await?.listeners);
            }
            Ok::<_, crate::Error>(settled)
        };
        let leaving = self.until(self.limits.deadline, || self.tab.phase.borrow().destination().is_some());
        let settled =
            tokio::select! { biased; settled = calming => settled, left = leaving => left.map(|_| Settled::default()) };
        match settled {
            Err(error) if error.code == Code::Navigated => Ok(Settled::default()),
            settled => {
                let settled = settled?;
                self.tab.timers_set.set(self.tab.timers_set.get() || settled.timers);
                self.tab.working.set(settled.working);
                for complaint in &settled.complaints {
                    self.session
                        .notify(format!("invalid field {}", crate::view::escape::prose(complaint).replace('\n', " ")));
                }
                Ok(settled)
            }
        }
    }

    /// Waits for all that the latest action started. Returns what its guard saw.
    pub(crate) async fn settle(&self, expect: &Expect) -> Result<Settled> {
        let mut expect = Expect { is_last: true, ..expect.clone() };
        let mut limit = Instant::now() + WORK_LIMIT;
        let mut commits = self.tab.commits.get();
        let mut last = Settled::default();
        loop {
            if self.is_navigating() || commits != self.tab.commits.get() || expect.document.is_none() {
                self.await_navigation().await?;
                if self.is_navigating() {
                    return Ok(last);
                }
            }
            if commits != self.tab.commits.get() {
                commits = self.tab.commits.get();
                limit = Instant::now() + WORK_LIMIT;
                expect = Expect::after_load();
            }
            limit = limit.min(self.limits.deadline - REPLY_TIME);
            let ended = self.tab.requests.borrow().ended;
            let settled = self.settle_document(&expect, limit).await?;
            last = Settled { landing: last.landing.or(settled.landing), ..settled };
            (expect.frames, expect.commit, expect.again, expect.resumed) = (0, None, true, false);
            let moved_on = || self.is_navigating() || commits != self.tab.commits.get();
            if last.landing.as_ref().is_some_and(|landing| landing.cover.is_some())
                || Instant::now() >= self.limits.deadline - REPLY_TIME
            {
                return Ok(last);
            }
            let answered = self.tab.requests.borrow().ended != ended;
            let talking = self.tab.talk.borrow().expected_until(Instant::now()).filter(|_| Instant::now() < limit);
            if let Some(until) = talking {
                let has_news = || moved_on() || self.tab.talk.borrow().expected_until(Instant::now()) != talking;
                self.until(until.min(limit), has_news).await?;
                continue;
            }
            if !moved_on() && (!answered && !self.has_work() || Instant::now() >= limit) {
                return Ok(last);
            }
            self.until(limit, || moved_on() || !self.has_work()).await?;
        }
    }
}

impl Expect {
    pub fn after_load() -> Self {
        Self { quiet: QUIET_AFTER_LOAD, ..Self::default() }
    }
}
