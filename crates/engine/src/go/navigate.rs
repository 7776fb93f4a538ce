//! Going to pages and between tabs, and past the dialogs that hold them up.

use super::recover::PULSE;
use crate::go::settle::{EFFECT_LIMIT, Expect};
use crate::tab::Phase;
use crate::view::escape::inner;
use crate::{Code, Error, Page, Report, Result};
use std::time::Duration;
use tabwire_cdp::calls::*;
use tokio::time::Instant;
use url::Url;

/// Chrome's name for a network error, in plain words first.
pub(crate) fn explain(error: &str) -> String {
    let name = error.trim_start_matches("net::");
    match name.strip_prefix("ERR_") {
        Some(words) => format!("{} ({name})", words.to_lowercase().replace('_', " ")),
        None => name.into(),
    }
}

impl Page {
    /// Fails for an address that this session may not go to.
    pub fn admit(&self, url: &Url) -> Result<()> {
        match &self.browser.options.allow {
            Some(hosts) if !hosts.allows(url) => Err(Error::new(
                Code::Forbidden,
                format!("{} is not among the allowed hosts: {hosts}", inner(url.host_str().unwrap_or_default())),
            )),
            _ => self.session.admit(url),
        }
    }

    pub async fn navigate(&self, url: &Url) -> Result<Report> {
        self.admit(url)?;
        self.free().await?;
        self.begin_action();
        let before = self.tab.commits.get();
        let went = self.race(self.tab.link.call(Navigate { url: url.as_str().into() })).await;
        let failed = |why: &str| {
            Error::new(Code::NavigationFailed, format!("cannot open {}: {}", inner(url.as_str()), explain(why)))
        };
        let arrived = match went {
            Ok(Navigated { is_download: true, .. }) => {
                let began = || self.has_work() || self.session.has_notices();
                self.until(Instant::now() + PULSE, began).await.map(drop)
            }
            // An error status with an empty body, or an answer that is no page, is still an answer.
            Ok(Navigated { error_text: Some(why), .. }) if why == "net::ERR_ABORTED" => {
                self.session.notify("the server sent no page, so the tab stays where it was".into());
                Ok(())
            }
            Ok(Navigated { error_text: Some(why), .. }) if !why.is_empty() && !why.contains("HTTP_RESPONSE_CODE") => {
                self.until(Instant::now() + PULSE, || self.tab.commits.get() != before).await?;
                return Err(failed(&why));
            }
            Ok(Navigated { loader_id: Some(_), .. }) => match self.await_commit(before).await {
                Ok(false) => return Err(failed("Chrome dropped the page before it was shown")),
                waited => waited.map(drop),
            },
            Ok(_) => Ok(()),
            Err(error) if error.code == Code::Protocol => return Err(failed(&error.message)),
            Err(error) => Err(error),
        };
        self.arrive(arrived).await
    }

    /// Returns whether the page came. Of a renderer that dies before that, Chrome tells only that loading has stopped.
    async fn await_commit(&self, before: u64) -> Result<bool> {
        let committed = || self.tab.commits.get() != before;
        self.until(self.limits.deadline, || committed() || !self.is_navigating()).await?;
        self.until(Instant::now() + PULSE * 5, committed).await
    }

    pub async fn reload(&self) -> Result<Report> {
        let url = self.tab.url.borrow().clone();
        self.free().await?;
        if *self.tab.url.borrow() != url {
            return self.navigate(&crate::parse_address(&url)?).await;
        }
        self.travel(self.tab.link.call(Reload {})).await
    }

    /// Goes `steps` back or forward in the tab's history.
    pub async fn traverse(&self, steps: isize) -> Result<Report> {
        self.free().await?;
        let History { current_index, entries } = self.race(self.tab.link.call(GetNavigationHistory {})).await?;
        let index = current_index.checked_add_signed(steps);
        // The blank page that a tab is opened with is nowhere that the caller has been.
        let entry =
            index.and_then(|index| entries.get(index)).filter(|entry| index != Some(0) || entry.url != "about:blank");
        let way = if steps < 0 { "back" } else { "forward" };
        let entry = entry.ok_or_else(|| {
            Error::new(Code::NavigationFailed, format!("there is no page to go {way} to")).hint("`nav URL` goes to one")
        })?;
        self.travel(self.tab.link.call(NavigateToHistoryEntry { entry_id: entry.id })).await
    }

    /// Follows a navigation whose call returns before it has begun.
    async fn travel<T>(&self, asked: impl Future<Output = Result<T, tabwire_cdp::Error>>) -> Result<Report> {
        self.begin_action();
        self.tab.phase.replace(Phase::Requested(Instant::now()));
        let arrived = self.race(asked).await.map(drop);
        let report = self.arrive(arrived).await?;
        let failure = self.tab.failure.borrow().clone().filter(|why| !why.contains("HTTP_RESPONSE_CODE"));
        failure.map_or(Ok(report), |why| {
            Err(Error::new(
                Code::NavigationFailed,
                format!("cannot open {}: {}", inner(&self.tab.url.borrow()), explain(&why)),
            ))
        })
    }

    async fn arrive(&self, arrived: Result<()>) -> Result<Report> {
        let blank = self.tab.url.borrow().starts_with("about:") || self.tab.sight.borrow().seen_page.is_some();
        let expect = Expect { effect: if blank { Duration::ZERO } else { EFFECT_LIMIT }, ..Expect::after_load() };
        let settled = async {
            arrived?;
            self.settle(&expect).await?;
            if self.is_navigating() { Err(self.timed_out()) } else { Ok(()) }
        };
        let report = self.report_after(settled.await, &expect).await;
        if report.as_ref().is_err_and(|error| error.code == Code::Timeout) {
            // Until it is called off, the navigation would hold back every call into the page.
            self.tab.link.send(StopLoading {});
        }
        report
    }

    /// Opens a tab, which becomes the active one.
    pub async fn new_tab(&self) -> Result<Self> {
        let tab = self.session.open_tab(&self.browser).await?;
        self.session.activate(&tab);
        Ok(Self { tab, ..self.clone() })
    }

    /// Makes a tab the active one, and shows it whole.
    pub async fn switch_tab(&self, index: i64) -> Result<Report> {
        let page = Self { tab: self.session.tab(index)?, ..self.clone() };
        self.session.activate(&page.tab);
        page.tab.announced.set(true);
        self.browser.link.send(ActivateTarget { target_id: page.tab.id.clone() });
        page.revive(false).await?;
        page.tab.sight.borrow_mut().seen_page = None;
        page.tab.sight.borrow_mut().seen_modal = None;
        page.current().await
    }

    /// Reports on the page as it is, once any navigation is over.
    pub async fn current(&self) -> Result<Report> {
        self.report_after(self.await_navigation().await, &Expect::default()).await
    }

    pub async fn answer_dialog(&self, accept: bool, text: Option<String>) -> Result<Report> {
        let dialog = self.tab.dialog.borrow().clone().ok_or_else(|| Error::new(Code::NoDialog, "no dialog is open"))?;
        if text.is_some() && dialog.kind != "prompt" {
            return Err(
                Error::new(Code::BadValue, format!("this {} dialog takes no text", dialog.kind)).hint(dialog.hint())
            );
        }
        self.begin_action();
        self.tab.dialog.take();
        if dialog.kind == "beforeunload" {
            self.tab.phase.replace_with(|phase| match phase {
                _ if !accept => Phase::Idle,
                Phase::Started(_) => phase.clone(),
                _ => Phase::Requested(Instant::now()),
            });
        }
        let answered = self.tab.link.call(HandleDialog { accept, prompt_text: text.or(Some(dialog.default_text)) });
        let expect = Expect { resumed: true, ..Expect::default() };
        let settled = async {
            self.race(answered).await?;
            self.settle(&expect).await.map(drop)
        };
        self.report_after(settled.await, &expect).await
    }
}
