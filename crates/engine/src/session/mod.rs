//! A set of tabs with one active tab and its own refs.

pub mod console;
pub mod emulation;
pub mod history;
pub mod intercept;
pub mod logins;
pub mod logs;
pub mod network;
pub mod notices;
pub mod remote;
pub mod shaders;
pub mod tabs;

use crate::chrome::{Browser, Jar};
use crate::session::logs::Logs;
use crate::session::notices::Notice;
use crate::tab::Tab;
use crate::tab::refs::Counter;
use crate::{Emulation, Handoff, History, Rules};
use crate::{Engine, Files, Result, Secrets, Shaders};
use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::rc::{Rc, Weak};
use tabwire_cdp::calls::*;
use tokio::sync::{Mutex, Notify};
use tokio::time::timeout;

const MOST_ORIGINS: usize = 1000;
/// How long the browser process is given to answer what asks nothing of a page.
const BROWSER_LIMIT: std::time::Duration = std::time::Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Logins {
    Profile,
    /// A throwaway context.
    Isolated,
}

/// What a session is, which is settled when it begins.
#[derive(Clone, Default)]
pub struct Kind {
    /// Left out, it is an isolated session, or whatever the running one is.
    pub logins: Option<Logins>,
    pub files: Files,
}

pub struct Session {
    pub name: String,
    pub logins: Logins,
    pub files: Files,
    pub(crate) secrets: Rc<Secrets>,
    /// The web origins that it has been to.
    pub(crate) origins: RefCell<BTreeSet<String>>,
    pub history: RefCell<History>,
    pub(crate) rules: RefCell<Rules>,
    pub(crate) emulation: RefCell<Emulation>,
    pub(crate) logs: RefCell<Logs>,
    pub(crate) handoff: RefCell<Option<Handoff>>,
    /// Held by the command that is running, so that the next one waits its turn.
    pub turn: Mutex<()>,
    /// Signalled when anything that a wait may be watching has changed.
    pub(crate) changed: Notify,
    pub(crate) tabs: RefCell<Vec<Rc<Tab>>>,
    pub(crate) refs: Counter,
    /// `None` until they are first switched.
    pub(crate) shaders: Cell<Option<Shaders>>,
    /// How many actions have begun.
    pub(crate) actions: Cell<u64>,
    /// The addresses for which the latest action asked for new tabs.
    pub(crate) expected_tabs: RefCell<Vec<String>>,
    active: RefCell<Weak<Tab>>,
    /// The browser that its tabs and its context are in.
    home: RefCell<Weak<Browser>>,
    context: RefCell<Option<String>>,
    jar: Jar,
    opening: Mutex<()>,
    pub(crate) notices: RefCell<Vec<Notice>>,
    pub(crate) dropped_notices: Cell<usize>,
    ended: Cell<bool>,
}

impl Session {
    pub(crate) fn new(name: &str, kind: &Kind, engine: &Engine) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            logins: kind.logins.unwrap_or(Logins::Isolated),
            files: kind.files.clone(),
            secrets: engine.secrets.clone(),
            origins: RefCell::default(),
            history: RefCell::default(),
            rules: RefCell::default(),
            emulation: RefCell::default(),
            logs: RefCell::default(),
            handoff: RefCell::default(),
            turn: Mutex::new(()),
            changed: Notify::new(),
            tabs: RefCell::default(),
            refs: Counter::kept_in(engine.folders.made("refs")?.join(name)),
            shaders: Cell::default(),
            actions: Cell::new(0),
            expected_tabs: RefCell::default(),
            active: RefCell::default(),
            home: RefCell::default(),
            context: RefCell::default(),
            jar: Jar::default(),
            opening: Mutex::new(()),
            notices: RefCell::default(),
            dropped_notices: Cell::new(0),
            ended: Cell::new(false),
        })
    }

    pub(crate) fn has_ended(&self) -> bool {
        self.ended.get()
    }

    /// Resolves once it has been stopped.
    pub async fn ended(&self) {
        while !self.ended.get() {
            self.changed.notified().await;
        }
    }

    pub(crate) fn context(&self) -> Option<String> {
        self.context.borrow().clone()
    }

    pub(crate) fn note_origin(&self, url: &str) {
        let mut origins = self.origins.borrow_mut();
        let web =
            url::Url::parse(url).ok().filter(|url| url.scheme().starts_with("http") && origins.len() < MOST_ORIGINS);
        origins.extend(web.map(|url| url.origin().ascii_serialization()));
    }

    pub(crate) fn owns_context(&self, context: Option<&str>) -> bool {
        context.is_some() && self.context.borrow().as_deref() == context
    }

    pub(crate) async fn copy_cookies(&self, browser: &Rc<Browser>) {
        let context = self.context();
        if context.is_some() && self.home.borrow().as_ptr() == Rc::as_ptr(browser) {
            let _ = self.jar.copy(&browser.link, context).await;
        }
    }

    /// Closes its tabs in `browser`, which is `None` if that is about to close anyway.
    pub(crate) async fn end(&self, browser: Option<&Browser>) {
        self.ended.set(true);
        self.refs.discard();
        let tabs = self.tabs.take();
        tabs.iter().for_each(|tab| tab.closed.set(true));
        self.changed.notify_waiters();
        let Some(browser) = browser else { return };
        let closing = tabs.iter().map(|tab| browser.link.call(CloseTarget { target_id: tab.id.clone() }));
        let closing = futures_util::future::join_all(closing);
        if let Some(browser_context_id) = self.context.take() {
            browser.link.send(DisposeBrowserContext { browser_context_id });
        }
        let _ = timeout(BROWSER_LIMIT, closing).await;
    }
}
