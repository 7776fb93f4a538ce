//! The owner of a profile's one browser and of the sessions in it.

use crate::chrome::{Browser, Options};
use crate::{Code, Error, Folders, Kind, Limits, Logins, Page, Result, Secrets, Session, platform};
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};
use std::time::Duration;
use tokio::{sync::Mutex, time::timeout};

const OPEN_LIMIT: Duration = Duration::from_secs(15);
const MOST_SESSIONS: usize = 64;
/// How often cookies are copied. A crash can lose no cookie that is much older.
const COOKIE_PERIOD: Duration = Duration::from_millis(500);

pub struct Engine {
    pub folders: Folders,
    pub secrets: Rc<Secrets>,
    browser: RefCell<Option<Rc<Browser>>>,
    /// Held while the browser starts or ends.
    changing: Mutex<()>,
    sessions: RefCell<BTreeMap<String, Rc<Session>>>,
}

/// The browser as it runs now.
pub struct Running {
    pub options: Options,
    /// Chrome's, unless it is attached.
    pub pid: Option<u32>,
    /// As `Chrome/156.0.1.2`.
    pub product: String,
    pub uptime: Duration,
    pub alive: bool,
}

impl Engine {
    pub fn new(folders: Folders) -> Rc<Self> {
        Rc::new(Self {
            folders,
            secrets: Rc::default(),
            browser: RefCell::default(),
            changing: Mutex::new(()),
            sessions: RefCell::default(),
        })
    }

    pub fn running(&self) -> Option<Running> {
        let browser = self.browser.borrow().clone()?;
        Some(Running {
            options: browser.options.clone(),
            pid: browser.pid,
            product: browser.product.clone(),
            uptime: browser.started.elapsed(),
            alive: browser.is_alive(),
        })
    }

    pub fn sessions(&self) -> Vec<Rc<Session>> {
        self.sessions.borrow().values().cloned().collect()
    }

    pub fn find_session(&self, name: &str) -> Option<Rc<Session>> {
        self.sessions.borrow().get(name).cloned()
    }

    /// The session of this name, made if need be, in a browser that is started if need be.
    /// `kind` and `asked` may not contradict what is already running.
    pub async fn session(self: &Rc<Self>, name: &str, kind: &Kind, asked: &Options) -> Result<Rc<Session>> {
        let after_kill = self.running().is_none() && self.folders.running_options().exists();
        let launched = self.ensure_browser(asked).await?;
        if let Some(session) = self.find_session(name) {
            if kind.logins.is_some_and(|logins| logins != session.logins) {
                let message = format!("session {name} is already running with logins of its own");
                return Err(Error::new(Code::Conflict, message).hint("`stop` that session first, or use another name"));
            }
            return Ok(session);
        }
        if self.sessions.borrow().len() >= MOST_SESSIONS {
            let message = format!("there are already {MOST_SESSIONS} sessions, which is the limit");
            return Err(Error::new(Code::Limit, message).hint("`sessions` lists them, and `stop` ends one"));
        }
        let session = Rc::new(Session::new(name, kind, self)?);
        if after_kill {
            session.warn("the daemon had been killed, and was started again with a blank tab; logins are kept, earlier refs and settings are not".into());
        }
        if launched && platform::is_root() && asked.no_sandbox.is_none() && asked.cdp.is_none() {
            session.warn("running as root, so Chrome's sandbox is off".into());
        }
        self.sessions.borrow_mut().insert(name.into(), session.clone());
        Ok(session)
    }

    /// The session's active tab. One that crashed is brought back, with its page unless the caller is `leaving` it.
    pub async fn page(&self, session: &Rc<Session>, limits: Limits, leaving: bool) -> Result<Page> {
        let browser = self.browser()?;
        let tab = tokio::time::timeout_at(limits.deadline, session.active_tab(&browser)).await.map_err(frozen)??;
        let page = Page { browser, session: session.clone(), tab, limits };
        page.revive(leaving).await?;
        Ok(page)
    }

    /// Sees to it that the session has its tabs, without waiting on any page.
    pub async fn open_tabs(&self, session: &Rc<Session>) -> Result<()> {
        timeout(OPEN_LIMIT, session.active_tab(&self.browser()?)).await.map_err(frozen)?.map(drop)
    }

    fn browser(&self) -> Result<Rc<Browser>> {
        self.browser.borrow().clone().ok_or_else(|| Error::new(Code::NoSession, "the browser was stopped"))
    }

    /// Returns whether it had to be started.
    async fn ensure_browser(self: &Rc<Self>, asked: &Options) -> Result<bool> {
        let current = || self.browser.borrow().clone();
        if let Some(browser) = current().filter(|browser| browser.is_alive() && self.changing.try_lock().is_ok()) {
            return browser.options.admit(asked).map(|()| false);
        }
        // A start goes on to its end even if the caller leaves, so that no Chrome is orphaned.
        let (engine, asked) = (self.clone(), asked.clone());
        let starting = tokio::task::spawn_local(async move { engine.start_browser(asked).await });
        starting.await.map_err(|error| Error::new(Code::LaunchFailed, error.to_string()))?
    }

    async fn start_browser(self: &Rc<Self>, mut options: Options) -> Result<bool> {
        let _changing = self.changing.lock().await;
        let before = self.browser.borrow().clone();
        if let Some(before) = &before {
            before.options.admit(&options)?;
            if before.is_alive() {
                return Ok(false);
            }
            before.close().await;
            options = before.options.clone();
        } else if let Some(killed) =
            std::fs::read(self.folders.running_options()).ok().and_then(|json| serde_json::from_slice(&json).ok())
        {
            options.inherit(killed);
        }
        if platform::is_root() {
            options.no_sandbox = Some(true);
        }
        let browser = Browser::start(options, &self.folders, before.and_then(|before| before.jar.clone())).await?;
        let _ = Folders::write_private(
            &self.folders.running_options(),
            serde_json::json!(browser.options).to_string().as_bytes(),
        );
        tokio::task::spawn_local(copy_cookies(Rc::downgrade(self), browser.clone()));
        self.browser.replace(Some(browser));
        Ok(true)
    }

    /// Ends a session, and the browser with the last one. Returns whether there was such a session.
    pub async fn end_session(&self, name: &str) -> bool {
        let _changing = self.changing.lock().await;
        let session = self.sessions.borrow_mut().remove(name);
        let last = self.sessions.borrow().is_empty();
        let browser = if last { self.browser.take() } else { self.browser.borrow().clone() };
        if let Some(session) = &session {
            session.end(browser.as_deref().filter(|browser| !last || browser.is_attached())).await;
        }
        if let Some(browser) = browser.filter(|_| last) {
            browser.close().await;
        }
        if last {
            let _ = std::fs::remove_file(self.folders.running_options());
        }
        session.is_some()
    }

    /// Ends whatever runs. Where nothing does, what a killed daemon left stays for the next to carry on from.
    pub async fn leave(&self) {
        drop(self.changing.lock().await);
        if self.running().is_some() {
            self.end_all().await;
        }
    }

    /// Returns whether there were any.
    pub async fn end_all(&self) -> bool {
        let sessions = self.sessions();
        for session in &sessions {
            self.end_session(&session.name).await;
        }
        // A browser may have been started for a caller who left before the session was made.
        self.end_session("").await;
        !sessions.is_empty()
    }
}

fn frozen(_: tokio::time::error::Elapsed) -> Error {
    Error::new(Code::Timeout, "timed out: Chrome is not responding").hint("`stop --all` ends it, and keeps the logins")
}

async fn copy_cookies(engine: Weak<Engine>, browser: Rc<Browser>) {
    loop {
        tokio::select! {
            () = browser.connection.closed() => return,
            () = tokio::time::sleep(COOKIE_PERIOD) => {}
        }
        let Some(sessions) = engine.upgrade().map(|engine| engine.sessions()) else { return };
        if let Some(jar) = &browser.jar
            && let Err(error) = jar.copy(&browser.link, None).await
            && error.code == Code::File
        {
            let sharing = sessions.iter().filter(|session| session.logins == Logins::Profile);
            sharing.for_each(|session| session.warn(format!("logins may not be saved: {error}")));
        }
        for session in sessions {
            session.copy_cookies(&browser).await;
        }
    }
}
