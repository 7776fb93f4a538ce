//! Tells the caller how the page has changed since they last saw it, or what it is if that is shorter.

use crate::go::settle::{EFFECT_LIMIT, Expect, WORK_LIMIT};
use crate::see::look::{Facts, Focus, Look};
use crate::tab::Phase;
use crate::view::diff::Diff;
use crate::view::escape::inner;
use crate::view::excerpt::{Excerpt, Window, excerpt, no_such_page};
use crate::view::render::{Numbers, Style, push_line};
use crate::view::{Item, Kind, Line, View};
use crate::{Code, Error, Notice, Page, Result};
use serde_json::json;
use tokio::time::Instant;

pub struct Report {
    pub facts: Facts,
    /// Whether the address or the title is not the one that the caller last saw.
    pub moved: bool,
    pub body: Body,
}

pub enum Body {
    /// A new page, or one that is mostly new.
    Page(Excerpt),
    Changes {
        text: String,
        /// How many changed lines did not fit.
        unprinted: usize,
        /// How many lines changed only as a clock does.
        ticks: usize,
        /// Whether a modal that the caller saw has gone.
        unblocked: bool,
        /// Whether something may have changed that is only drawn.
        drawn: bool,
    },
    /// A dialog or a pending navigation keeps the page from being read. A notice says which.
    Unreadable,
}

impl Page {
    /// Runs `print`, giving each control that it prints a ref.
    pub(crate) fn numbering<T>(&self, print: impl FnOnce(&mut Numbers) -> T) -> T {
        let refs = &mut self.tab.sight.borrow_mut().refs;
        print(&mut |control, name| Some(refs.show(&self.session.refs, control, name)))
    }

    pub(super) fn window(&self) -> Window {
        self.limits.budget.map_or(Window::All, |budget| Window::FromView { budget })
    }

    pub(super) fn excerpt(&self, view: &View, window: Window, style: Style) -> Result<Excerpt> {
        self.numbering(|numbers| excerpt(view, window, style, numbers)).map_err(no_such_page)
    }

    /// Records that the caller now knows the page as `look` has it, but for what a budget left out.
    pub(super) fn mark_seen(&self, look: &Look, excerpt: Option<&Excerpt>) -> bool {
        let mut sight = self.tab.sight.borrow_mut();
        sight.mark_seen(&look.view);
        if let Some(excerpt) = excerpt.filter(|_| !look.view.is_modal()) {
            sight.unseen.clear();
            if excerpt.left.is_some() {
                sight.unseen.extend(look.view.open.iter().map(|line| line.hash));
                excerpt.shown.iter().for_each(|hash| _ = sight.unseen.remove(hash));
            }
        }
        let heading = (look.facts.url.clone(), look.facts.title.clone());
        std::mem::replace(&mut sight.seen_heading, heading) != sight.seen_heading
    }

    pub(super) fn mention_file(&self, facts: &Facts) {
        let what = match &*facts.r#type {
            kind if kind.contains("html") => return,
            "application/pdf" => "a PDF".into(),
            kind if kind.ends_with("json") => "JSON".into(),
            kind if kind.starts_with("image/") => "an image".into(),
            kind => format!("a file of type {}", inner(kind)),
        };
        self.session.post(Notice {
            text: format!("this tab shows {what}, not a web page"),
            hint: Some("`save PATH` saves it".into()),
            urgent: false,
        });
    }

    /// What is drawn is in no line, so a diff alone could pass for all that happened.
    fn mention_drawings(&self, view: &View, unchanged: bool) -> bool {
        let is_canvas = |item: &Item| {
            matches!(&item.kind, Kind::Figure(kind) if kind == "canvas")
                || item.control().is_some_and(|control| control.role == "canvas")
        };
        let text = if self.tab.sight.borrow().redrawn {
            "a drawing changed"
        } else if unchanged && view.items.iter().any(|item| item.in_view && !item.blocked && is_canvas(item)) {
            "a canvas is in view, and may have changed"
        } else {
            return false;
        };
        self.session.post(Notice { text: text.into(), hint: Some("`screenshot` shows it".into()), urgent: false });
        true
    }

    /// Notices of how things stand, as against those of what has happened.
    pub(super) async fn post_standing_notices(&self) {
        let (session, tab) = (&self.session, &self.tab);
        session.announce_tabs().await;
        self.browser.downloads.progress_of(session).into_iter().for_each(|progress| session.notify(progress));
        if let Some(dialog) = &*tab.dialog.borrow() {
            return session.post(Notice { text: dialog.describe(), hint: Some(dialog.hint().into()), urgent: true });
        }
        if let Some(why) = &*tab.failure.borrow() {
            session.notify(format!("the page failed to load: {}", crate::go::navigate::explain(why)));
        }
        if tab.chooser.take().is_some() {
            let hint = Some("give it files with `upload TARGET FILE`".into());
            session.post(Notice { text: "the page asked for a file".into(), hint, urgent: false });
        }
        let loading = match &*tab.phase.borrow() {
            Phase::Started(url) => Some(inner(url)),
            Phase::Parsing => Some("the document".into()),
            _ => tab.requests.borrow().describe_awaited(&tab.url.borrow()),
        };
        let unfinished = tab.working.take().then(|| "a part of the page".into());
        if let Some(what) = loading.or(unfinished) {
            session.post(Notice {
                text: format!("still loading {what}"),
                hint: Some("`wait --text TEXT` waits for a result".into()),
                urgent: false,
            });
        }
    }

    /// Settles, then reports. An action that shows no effect is given `expect.effect` to show one.
    pub(crate) async fn conclude(&self, expect: &Expect) -> Result<Report> {
        let settled = self.settle(expect).await.map(drop);
        self.report_after(settled, expect).await
    }

    /// Reports on a page that has settled, or whose settling ended in `settled`'s error.
    pub(crate) async fn report_after(&self, settled: Result<()>, expect: &Expect) -> Result<Report> {
        let looked = async {
            settled?;
            self.look_for_effect(expect).await
        };
        let report = match looked.await {
            Ok(Some(look)) => self.describe(look, expect.frames > 1)?,
            Ok(None) => self.unreadable(),
            Err(error) if error.code == Code::DialogOpen => self.unreadable(),
            Err(error) if error.code == Code::TabClosed => match self.session.active() {
                Some(tab) => {
                    return Box::pin(Page { tab, ..self.clone() }.conclude(&Expect { frames: 1, ..Expect::default() }))
                        .await;
                }
                None => self.unreadable(),
            },
            Err(error) => return Err(error),
        };
        self.post_standing_notices().await;
        Ok(report)
    }

    /// Adds what the page has done to the failure of an action.
    pub(crate) async fn with_changes(&self, mut error: Error) -> Error {
        let readable = !matches!(error.code, Code::Timeout | Code::Crashed) && !self.is_navigating();
        let look = if readable { self.look(&Focus::default()).await.ok() } else { None };
        let is_small = |look: &Look| {
            self.tab
                .sight
                .borrow()
                .baseline(&look.view)
                .is_some_and(|seen| !Diff::new(&seen, &look.view).is_mostly_new())
        };
        if let Some(Ok(Report { body: Body::Changes { text, .. }, .. })) =
            look.filter(is_small).map(|look| self.describe(look, false))
            && !text.is_empty()
        {
            error.message += &format!("\nThe page changed:\n{}", text.trim_end());
        }
        error
    }

    fn unreadable(&self) -> Report {
        let title = self.tab.sight.borrow().seen_heading.1.clone();
        Report {
            facts: Facts { url: self.tab.url.borrow().clone(), title, ..Facts::default() },
            moved: false,
            body: Body::Unreadable,
        }
    }

    async fn look_for_effect(&self, expect: &Expect) -> Result<Option<Look>> {
        let promised = self.tab.timers_set.take() && expect.frames == 0;
        let (began, mut starting) = (Instant::now(), false);
        let mut limit = began + if promised { EFFECT_LIMIT } else { expect.effect };
        loop {
            if self.is_navigating() {
                return Ok(None);
            }
            let look = self.look(&Focus::default()).await?;
            let asked_server = self.tab.talk.borrow().has_begun() && !expect.effect.is_zero();
            // An application that shows nothing yet, and is still fetching, has not finished its navigation.
            let is_blank = look.view.open.is_empty() && self.tab.sight.borrow().seen_page.is_none();
            starting |= is_blank && (asked_server || self.tab.requests.borrow().is_awaiting());
            if starting || asked_server {
                limit = (began + WORK_LIMIT * if starting { 2 } else { 1 }).min(self.limits.deadline - WORK_LIMIT);
            }
            let stirred = || {
                let has_news = || self.has_work() || self.session.has_notices() || self.tab.chooser.borrow().is_some();
                self.is_navigating() || !starting && has_news()
            };
            if Instant::now() >= limit || self.shows_effect(&look, promised) || !self.is_navigating() && stirred() {
                return Ok(Some(look));
            }
            let commits = self.tab.commits.get();
            let millis = json!([limit.saturating_duration_since(Instant::now()).as_millis() as u64 + 1]);
            let documents: Vec<_> = self.tab.documents.borrow().values().cloned().collect();
            let changes =
                documents.iter().map(|document| Box::pin(document.ask::<bool>("changeSinceSettling", millis.clone())));
            tokio::select! {
                _ = futures_util::future::select_all(changes), if !documents.is_empty() => {}
                waited = self.until(limit, || stirred() || commits != self.tab.commits.get()) => drop(waited?),
            }
            self.settle(&Expect { document: expect.document.clone(), ..Expect::default() }).await?;
        }
    }

    /// Where a timer has `promised` more, a new address alone is not yet the effect.
    fn shows_effect(&self, look: &Look, promised: bool) -> bool {
        let sight = self.tab.sight.borrow();
        let Some(baseline) = sight.baseline(&look.view) else { return !look.view.open.is_empty() };
        let unblocked = sight.seen_modal.is_some() && !look.view.is_modal();
        unblocked
            || !promised && sight.seen_heading.0 != look.facts.url
            || sight.redrawn
            || Diff::new(&baseline, &look.view).has_news()
    }

    /// `scrolled` adds the lines that have come into view and that a budget had kept back.
    pub(crate) fn describe(&self, look: Look, scrolled: bool) -> Result<Report> {
        let view = &look.view;
        let (baseline, unblocked, jumped) = {
            let sight = self.tab.sight.borrow();
            (
                sight.baseline(view),
                sight.seen_modal.is_some() && !view.is_modal(),
                sight.seen_heading.0 != look.facts.url,
            )
        };
        let diff = baseline.as_ref().map(|baseline| Diff::new(baseline, view)).filter(|diff| !diff.is_mostly_new());
        let Some(diff) = diff else {
            self.mention_file(&look.facts);
            let excerpt = self.excerpt(view, self.window(), Style::default())?;
            self.mark_seen(&look, Some(&excerpt));
            return Ok(Report { facts: look.facts, moved: true, body: Body::Page(excerpt) });
        };
        let budget = self.limits.budget.map_or(usize::MAX, |budget| budget - budget / 6);
        let mut text = String::new();
        let unprinted = self.numbering(|numbers| diff.render(&mut text, budget, numbers));
        if scrolled || jumped {
            let is_news = |line: &&Line| {
                view.of(line).iter().any(|item| item.in_view) && self.tab.sight.borrow_mut().unseen.remove(&line.hash)
            };
            for (at, line) in view.open.iter().filter(is_news).enumerate() {
                if text.len() < budget {
                    text.push_str(if at == 0 { "[now in view]\n" } else { "" });
                    self.numbering(|numbers| push_line(&mut text, view.of(line), Style::default(), numbers));
                    text.push('\n');
                }
            }
        }
        let drawn = self.mention_drawings(view, text.is_empty());
        let body = Body::Changes { text, unprinted, ticks: diff.ticks, unblocked, drawn };
        Ok(Report { moved: self.mark_seen(&look, None), facts: look.facts, body })
    }
}
