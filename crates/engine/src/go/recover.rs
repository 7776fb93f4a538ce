//! Brings back a page that crashed or hangs.

use super::settle::Expect;
use crate::{Error, Page, Result};
use std::time::Duration;
use tabwire_cdp::calls::*;
use tokio::time::{Instant, timeout};

/// A page that takes longer to answer a trivial call is taken to be stuck in a script.
pub(super) const PULSE: Duration = Duration::from_secs(1);

/// A timer would start the same endless script again.
const CLEAR_TIMERS: &str = "for (let id = 1e6; id > 0; id--) clearTimeout(id)";

/// With `about:blank` in a crashed tab, the renderer of the next page often crashes too.
const EMPTY_PAGE: &str = "data:text/html,";

impl Page {
    async fn answers(&self, script: &str) -> bool {
        self.answers_within(PULSE, script).await
    }

    async fn answers_within(&self, limit: Duration, script: &str) -> bool {
        let answer = self.tab.link.call(Evaluate { expression: script.into(), ..Default::default() });
        timeout(limit, answer).await.is_ok() || self.obstacle().is_some()
    }

    /// Ends the script that keeps the page from answering, if one does.
    pub(crate) async fn unstick(&self) {
        if !self.answers("0").await {
            self.tab.link.send(TerminateExecution {});
        }
    }

    /// Sees to it that the page can be left. One that is stuck in a script would wedge the navigation.
    pub(super) async fn free(&self) -> Result<()> {
        if self.is_navigating() {
            self.race(self.tab.link.call(StopLoading {})).await?;
        }
        // A tab that has had no page is far more likely to be starting its renderer than to be stuck.
        let time_left = self.limits.deadline.saturating_duration_since(Instant::now());
        let limit = if self.tab.commits.get() == 0 { PULSE.max(time_left / 3) } else { PULSE };
        let answered = self.race(async { Ok::<_, Error>(self.answers_within(limit, "0").await) }).await;
        // Chrome may learn of a crash only from this question, and nothing has been asked of the page yet.
        if self.tab.crashed.get() {
            return self.revive(true).await;
        }
        if answered? {
            return Ok(());
        }
        self.session.warn("the page was stuck in a script, which was ended".into());
        // Chrome takes these two, and a crash, even while a script runs.
        let link = &self.tab.link;
        link.send(DisableScripts { value: true });
        link.send(TerminateExecution {});
        let ended = self.answers("0").await && self.answers(CLEAR_TIMERS).await;
        link.send(DisableScripts { value: false });
        if !(ended && self.answers("0").await) {
            link.send(Crash {});
            let _ = self.until(self.limits.deadline, || false).await;
        }
        self.revive(true).await
    }

    /// Brings back a page that a crash took. It is fetched anew, so a form is never sent twice.
    pub(crate) async fn revive(&self, leaving: bool) -> Result<()> {
        let crashed = self.tab.crashed.replace(false);
        let Some(url) = self.tab.lost_page.take().or_else(|| crashed.then(|| self.tab.url.borrow().clone())) else {
            return Ok(());
        };
        if crashed {
            self.session.warn("the tab had crashed and was restored; its earlier refs are dead".into());
        } else if leaving || url == "about:blank" {
            return Ok(());
        } else {
            self.ping().await?;
        }
        self.load(if leaving { EMPTY_PAGE.into() } else { url }).await?;
        self.settle(&Expect::after_load()).await.map(drop)
    }

    /// Waits for the renderer to answer. A new tab's can crash if it is navigated before it has.
    pub(crate) async fn ping(&self) -> Result<()> {
        self.race(self.tab.link.call(Evaluate { expression: "0".into(), ..Default::default() })).await.map(drop)
    }

    /// Goes to a page of the engine's own choosing, as far as its commit.
    pub(crate) async fn load(&self, url: String) -> Result<()> {
        let before = self.tab.commits.get();
        self.begin_action();
        self.race(self.tab.link.call(Navigate { url })).await?;
        self.until(Instant::now() + PULSE, || self.tab.commits.get() != before).await.map(drop)
    }
}
