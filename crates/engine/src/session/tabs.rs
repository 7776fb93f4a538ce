//! A session's tabs: opening, listing and closing them, and which one is active.

use super::{BROWSER_LIMIT, Logins, Session};
use crate::chrome::Browser;
use crate::tab::Tab;
use crate::view::escape::{inner, quoted};
use crate::{Code, Dialog, Error, Notice, Result};
use std::rc::Rc;
use tabwire_cdp::calls::{CloseTarget, CreateBrowserContext, GetTargets};
use tokio::time::timeout;

const MOST_TABS: usize = 50;

pub struct TabInfo {
    pub url: String,
    pub title: String,
    pub target_id: String,
    pub active: bool,
}

impl Session {
    pub fn tab_count(&self) -> usize {
        self.tabs.borrow().len()
    }

    pub(crate) fn active(&self) -> Option<Rc<Tab>> {
        self.active.borrow().upgrade().filter(|tab| !tab.closed.get())
    }

    pub fn active_index(&self) -> usize {
        self.active().and_then(|tab| self.index_of(&tab)).unwrap_or_default()
    }

    pub(crate) fn is_active(&self, tab: &Tab) -> bool {
        std::ptr::eq(self.active.borrow().as_ptr(), tab)
    }

    pub(crate) fn index_of(&self, tab: &Tab) -> Option<usize> {
        self.tabs.borrow().iter().position(|other| std::ptr::eq(&**other, tab))
    }

    pub(crate) fn tab(&self, index: i64) -> Result<Rc<Tab>> {
        let tabs = self.tabs.borrow();
        let missing = || {
            Error::new(Code::NoSuchTab, format!("Tab index {index} out of range (0-{})", tabs.len().saturating_sub(1)))
        };
        usize::try_from(index).ok().and_then(|index| tabs.get(index)).cloned().ok_or_else(missing)
    }

    pub(crate) fn activate(&self, tab: &Rc<Tab>) {
        self.active.replace(Rc::downgrade(tab));
    }

    /// The dialog that the active tab is waiting on.
    pub fn dialog(&self) -> Option<Dialog> {
        self.active()?.dialog.borrow().clone()
    }

    /// The active tab. After the browser has been restarted, the tabs are opened again first.
    pub(crate) async fn active_tab(self: &Rc<Self>, browser: &Rc<Browser>) -> Result<Rc<Tab>> {
        let _opening = self.opening.lock().await;
        if self.ended.get() {
            return Err(Error::new(Code::NoSession, "the session was stopped"));
        }
        if self.home.borrow().as_ptr() != Rc::as_ptr(browser) {
            self.move_into(browser).await?;
        }
        let tab = match self.active().or_else(|| self.tabs.borrow().first().cloned()) {
            Some(tab) => tab,
            None => self.open_tab(browser).await?,
        };
        self.activate(&tab);
        Ok(tab)
    }

    async fn move_into(self: &Rc<Self>, browser: &Rc<Browser>) -> Result<()> {
        if self.logins == Logins::Isolated {
            self.context.take();
            let context =
                Some(browser.link.call(CreateBrowserContext { dispose_on_detach: true }).await?.browser_context_id);
            browser.allow_downloads(context.clone());
            self.jar.restore(&browser.link, context.clone()).await?;
            self.context.replace(context);
        }
        self.rules.borrow_mut().proxy = browser.options.proxy_login();
        self.home.replace(Rc::downgrade(browser));
        let lost = self.tabs.take();
        if !lost.is_empty() {
            self.warn("Chrome had crashed or been closed, and was started again; earlier refs are dead".into());
        }
        let active = self.active.take();
        for old in lost {
            let tab = self.open_tab(browser).await?;
            tab.lost_page.replace(Some(old.lost_page.take().unwrap_or(old.url.take())));
            if active.as_ptr() == Rc::as_ptr(&old) {
                self.activate(&tab);
            }
        }
        Ok(())
    }

    pub(crate) fn is_full(&self) -> bool {
        self.tab_count() >= MOST_TABS
    }

    pub(crate) async fn open_tab(self: &Rc<Self>, browser: &Rc<Browser>) -> Result<Rc<Tab>> {
        if self.is_full() {
            let message = format!("the session already has {MOST_TABS} tabs, which is the limit");
            return Err(Error::new(Code::Limit, message).hint("close some with `close-tab INDEX` or `cleanup`"));
        }
        let context = self.context();
        let tab = Tab::adopt(browser, self, browser.open_page(context).await?);
        tab.announced.set(true);
        Ok(tab)
    }

    /// Takes a tab off the list. Its opener, or else the first tab, takes over if it was active.
    pub(crate) fn forget(&self, tab: &Rc<Tab>) {
        let was_active = self.is_active(tab);
        tab.closed.set(true);
        self.tabs.borrow_mut().retain(|other| !Rc::ptr_eq(other, tab));
        let opener = tab.opener.borrow().upgrade().filter(|opener| !opener.closed.get());
        if let Some(next) = opener.or_else(|| self.tabs.borrow().first().cloned()).filter(|_| was_active) {
            self.activate(&next);
        }
        self.changed.notify_waiters();
    }

    /// Reports a tab that closed without being asked to.
    pub(crate) fn lost(&self, tab: &Rc<Tab>) {
        let Some(index) = self.index_of(tab) else { return };
        let was_active = self.is_active(tab);
        self.forget(tab);
        let now = self.active().and_then(|tab| self.index_of(&tab)).filter(|_| was_active);
        let now = now.map_or(String::new(), |index| format!("; tab {index} is now active"));
        if tab.announced.get() {
            self.post(Notice { text: format!("tab {index} closed{now}"), hint: None, urgent: was_active });
        } else if tab.commits.get() > 0 {
            self.notify(format!("a new tab opened {} and closed again", inner(&tab.url.borrow())));
        }
    }

    pub async fn close_tab(&self, index: i64) -> Result<()> {
        let tab = self.tab(index)?;
        self.forget(&tab);
        let browser = self.home.borrow().upgrade();
        if let Some(browser) = browser {
            let _ = timeout(BROWSER_LIMIT, browser.link.call(CloseTarget { target_id: tab.id.clone() })).await;
        }
        Ok(())
    }

    /// Asks the browser and not the pages, so it answers while a page hangs.
    pub async fn list_tabs(&self) -> Vec<TabInfo> {
        let browser = self.home.borrow().upgrade();
        let targets = match browser {
            Some(browser) => {
                timeout(BROWSER_LIMIT, browser.link.call(GetTargets {}))
                    .await
                    .ok()
                    .and_then(Result::ok)
                    .unwrap_or_default()
                    .target_infos
            }
            None => Vec::new(),
        };
        let describe = |tab: &Rc<Tab>| {
            let target = targets.iter().find(|target| target.target_id == tab.id);
            let url = tab
                .lost_page
                .borrow()
                .clone()
                .or(target.map(|target| target.url.clone()))
                .filter(|url| !url.is_empty());
            let url = url.or_else(|| tab.phase.borrow().destination()).unwrap_or_else(|| tab.url.borrow().clone());
            // Chrome shows the address in place of a title that a page lacks.
            let title = target.map(|target| target.title.clone()).filter(|title| {
                !(title.contains('/') && url.contains(title) || *title == url || title == "about:blank")
            });
            TabInfo { url, title: title.unwrap_or_default(), target_id: tab.id.clone(), active: self.is_active(tab) }
        };
        self.tabs.borrow().iter().map(describe).collect()
    }

    pub(crate) async fn announce_tabs(&self) {
        if self.tabs.borrow().iter().all(|tab| tab.announced.get()) {
            return;
        }
        for (index, info) in self.list_tabs().await.into_iter().enumerate() {
            if self.tab(index as i64).is_ok_and(|tab| !tab.announced.replace(true)) {
                let text = format!("new tab {index}: {} {}", quoted(&info.title, 100), inner(&info.url));
                self.post(Notice { text, hint: Some(format!("`switch-tab {index}` goes there")), urgent: false });
            }
        }
    }
}
