//! What is known of one tab. Events keep it current, and commands read it.

pub mod document;
pub mod events;
pub mod refs;
pub mod requests;
pub mod sight;
mod talk;

use crate::chrome::Browser;
use crate::session::Session;
use crate::session::emulation::Emulation;
use crate::tab::document::Document;
use crate::tab::requests::Requests;
use crate::tab::sight::Sight;
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use tabwire_cdp::Link;
use tabwire_cdp::calls::*;
use tabwire_cdp::events::{Attached, FileChooserOpened};
use tokio::time::Instant;

/// How much of a page's response bodies Chrome keeps, and how much of a request's body it tells.
const BODY_BYTES: (u32, u32) = (20 << 20, 16 << 10);

#[derive(Clone, Debug)]
pub struct Dialog {
    /// `confirm`, `prompt` or `beforeunload`.
    pub kind: String,
    pub message: String,
    pub default_text: String,
}

/// How far the main frame is with a navigation.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Phase {
    #[default]
    Idle,
    /// The page asked for one, which the browser may yet decline.
    Requested(Instant),
    /// Waiting for the server. Calls into the page are held back meanwhile.
    Started(String),
    Parsing,
}

impl Phase {
    pub fn destination(&self) -> Option<String> {
        if let Self::Started(url) = self { Some(url.clone()) } else { None }
    }
}

pub struct Tab {
    /// Of its target, and of its main frame.
    pub id: String,
    pub link: Link,
    pub session: Weak<Session>,
    pub opener: RefCell<Weak<Tab>>,
    pub url: RefCell<String>,
    pub phase: RefCell<Phase>,
    /// How many documents its main frame has had.
    pub commits: Cell<u64>,
    /// Why the main frame shows Chrome's error page.
    pub failure: RefCell<Option<String>>,
    pub dialog: RefCell<Option<Dialog>>,
    pub requests: RefCell<Requests>,
    pub talk: RefCell<talk::Talk>,
    pub frames: RefCell<FxHashSet<String>>,
    /// The frames that live in another process, by id.
    pub remote_frames: RefCell<FxHashMap<String, Link>>,
    /// By the id of their frame.
    pub documents: RefCell<FxHashMap<String, Rc<Document>>>,
    pub sight: RefCell<Sight>,
    pub chooser: RefCell<Option<FileChooserOpened>>,
    pub dragged: RefCell<Option<Value>>,
    /// The shader script that each protocol session has, to remove it by.
    pub shader_scripts: RefCell<Vec<(Link, String)>>,
    /// The address of a page that a crash took, until it is loaded again.
    pub lost_page: RefCell<Option<String>>,
    /// Whether each request is answered with a blank page.
    pub offline: Cell<bool>,
    /// Whether the page has set a timer since the latest action began.
    pub timers_set: Cell<bool>,
    /// Whether it was still showing placeholders, or a word such as "Saving", when settling gave up.
    pub working: Cell<bool>,
    pub watches_errors: Cell<bool>,
    /// Whether the caller knows of it.
    pub announced: Cell<bool>,
    pub crashed: Cell<bool>,
    pub emulation_at_crash: RefCell<Emulation>,
    pub closed: Cell<bool>,
}

impl Tab {
    /// Makes a page that has just attached, and is waiting for us, the session's last tab.
    pub fn adopt(browser: &Rc<Browser>, session: &Rc<Session>, page: Attached) -> Rc<Self> {
        let tab = Rc::new(Self {
            id: page.target_info.target_id,
            link: browser.connection.link(Some(&page.session_id)),
            session: Rc::downgrade(session),
            opener: RefCell::default(),
            url: RefCell::new("about:blank".into()),
            phase: RefCell::default(),
            commits: Cell::new(0),
            failure: RefCell::default(),
            dialog: RefCell::default(),
            requests: RefCell::default(),
            talk: RefCell::default(),
            frames: RefCell::default(),
            remote_frames: RefCell::default(),
            documents: RefCell::default(),
            sight: RefCell::default(),
            chooser: RefCell::default(),
            dragged: RefCell::default(),
            shader_scripts: RefCell::default(),
            lost_page: RefCell::default(),
            offline: Cell::new(false),
            timers_set: Cell::new(false),
            working: Cell::new(false),
            watches_errors: Cell::new(false),
            announced: Cell::new(false),
            crashed: Cell::new(false),
            emulation_at_crash: RefCell::default(),
            closed: Cell::new(false),
        });
        tab.equip(browser, session, tab.link.clone());
        session.tabs.borrow_mut().push(tab.clone());
        session.changed.notify_waiters();
        tab
    }

    /// Sets up the protocol session of the tab, or of a frame in it, and lets it run.
    pub fn equip(self: &Rc<Self>, browser: &Browser, session: &Session, link: Link) {
        browser.tabs.borrow_mut().insert(link.session().unwrap_or_default().into(), Rc::downgrade(self));
        let is_tab = link.session() == self.link.session();
        if is_tab {
            link.send(EmulateFocus { enabled: true });
        }
        link.send(EnablePage {});
        link.send(EnableNetwork { max_total_buffer_size: BODY_BYTES.0, max_post_data_size: BODY_BYTES.1 });
        session.emulation.borrow().apply(None, browser, &link, is_tab);
        if browser.identity.is_some() {
            link.send(InterceptFileChooser { enabled: true });
        }
        if self.watches_errors.get() {
            link.send(EnableRuntime {});
        }
        session.rules.borrow().call().into_iter().for_each(|call| link.send(call));
        let filter = json!([{"type": "iframe"}, {"type": "worker"}]);
        link.send(SetAutoAttach { auto_attach: true, wait_for_debugger_on_start: true, flatten: true, filter });
        if let Some(shaders) = session.shaders.get() {
            shaders.install(self, &link);
        }
        link.send(Resume {});
    }

    /// Chrome drops the calls that a renderer had not answered when it crashed, and those sent to it afterwards.
    pub fn equip_after_crash(self: &Rc<Self>, browser: &Browser, session: &Session) {
        self.link.send(DisableScripts { value: false });
        session.emulation.borrow().apply(Some(&self.emulation_at_crash.take()), browser, &self.link, true);
        self.equip(browser, session, self.link.clone());
    }

    pub fn links(&self) -> Vec<Link> {
        self.remote_frames.borrow().values().chain([&self.link]).cloned().collect()
    }

    pub fn has_frame(&self, id: &str) -> bool {
        self.id == id || self.frames.borrow().contains(id)
    }

    /// A page can tell that uncaught errors are watched, so only pages on loopback are, until the caller asks.
    pub fn watch_errors_for(&self, url: &str) {
        let asked_for = self.session.upgrade().is_some_and(|session| session.logs.borrow().wanted);
        let wanted =
            asked_for || url::Url::parse(url).is_ok_and(|url| crate::is_loopback(&url) || url.scheme() == "file");
        match (self.watches_errors.replace(wanted), wanted) {
            (false, true) => self.link.send(EnableRuntime {}),
            (true, false) => self.link.send(DisableRuntime {}),
            _ => {}
        }
    }

    /// Drops all that was known of the main frame's document.
    pub fn forget_document(&self) {
        self.commits.set(self.commits.get() + 1);
        self.documents.take();
        self.sight.take();
        self.dialog.take();
    }
}
