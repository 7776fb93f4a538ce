//! One running browser: its connection, its process if it is ours, and who owns each target.

use super::data::Data;
use super::downloads::Downloads;
use super::grid::{KEEP_ALIVE, Loan};
use super::identity::Identity;
use super::{Jar, Options, launch, stored, user_copy};
use crate::session::Session;
use crate::tab::Tab;
use crate::{Code, Error, Folders, Result, platform};
use rustc_hash::FxHashMap;
use serde_json::json;
use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};
use std::time::Duration;
use tabwire_cdp::calls::*;
use tabwire_cdp::events::Attached;
use tabwire_cdp::{Connection, Link};
use tokio::process::Child;
use tokio::time::{Instant, timeout};

const CLOSE_LIMIT: Duration = Duration::from_secs(5);

pub struct Browser {
    pub connection: Rc<Connection>,
    pub link: Link,
    pub options: Options,
    pub pid: Option<u32>,
    pub started: Instant,
    pub identity: Option<Identity>,
    pub downloads: Downloads,
    /// The cookies of the profile, where they are ours to keep.
    pub jar: Option<Rc<Jar>>,
    pub product: String,
    pub user_agent: String,
    loan: Option<Loan>,
    /// The tab that each protocol session belongs to: its own, or that of a frame within it.
    pub tabs: RefCell<FxHashMap<String, Weak<Tab>>>,
    /// Blank pages that attached while a call to create one was under way.
    pub unclaimed: RefCell<Vec<Attached>>,
    pub creating: Cell<usize>,
    /// The session whose action most recently sent input, which a tab with no known opener is taken to be from.
    pub last_actor: RefCell<Weak<Session>>,
    child: RefCell<Option<Child>>,
}

impl Browser {
    /// `jar` is that of the browser whose place this one takes.
    pub async fn start(options: Options, folders: &Folders, jar: Option<Rc<Jar>>) -> Result<Rc<Self>> {
        options.check()?;
        let Some(grid) = &options.grid else { return Self::connect(options, folders, jar, None).await };
        let loan = Loan::take(grid, options.headed == Some(true)).await?;
        let connected = Self::connect(options, folders, None, Some(loan.clone())).await;
        match connected.as_ref().map(|browser| browser.connection.clone()) {
            Ok(connection) => drop(tokio::task::spawn_local(async move {
                while timeout(KEEP_ALIVE, connection.closed()).await.is_err() {
                    loan.keep_alive().await;
                }
            })),
            Err(_) => loan.give_back().await,
        }
        connected
    }

    async fn connect(
        options: Options,
        folders: &Folders,
        jar: Option<Rc<Jar>>,
        loan: Option<Loan>,
    ) -> Result<Rc<Self>> {
        let address = loan.as_ref().map(|loan| loan.endpoint.clone()).or(options.cdp.clone());
        let data = address.map_or_else(|| Data::choose(&options, folders), |address| Ok(Data::Running(address)))?;
        let (connection, version, child, after_crash) = match &data {
            Data::Running(address) => {
                let connection = attach(address).await?;
                let silent = |_| {
                    Error::new(Code::LaunchFailed, "the browser took the connection, and does not answer")
                        .hint("check the address")
                };
                let version = timeout(CLOSE_LIMIT * 2, connection.link(None).call(GetVersion {}))
                    .await
                    .map_err(silent)
                    .inspect_err(|_| connection.close())??;
                (connection, version, None, false)
            }
            Data::Own(folder) | Data::Given(folder) | Data::Copy(folder) => {
                let own = matches!(data, Data::Own(_));
                if !own {
                    stored::check_keyring(&options, folder, folders).await?;
                }
                let (process, version) = launch::launch(&options, folder, own).await?.greet().await?;
                (process.connection, version, Some(process.child), process.after_crash)
            }
        };
        // Cookies that the user's keyring protects are copied to memory only.
        let jar = match data {
            Data::Running(_) => None,
            Data::Own(_) => jar.or_else(|| Some(Jar::kept_in(folders.root.join("unsaved-cookies.json")).into())),
            _ => Some(jar.unwrap_or_default()),
        };
        let browser = Rc::new(Self {
            link: connection.link(None),
            connection,
            pid: child.as_ref().and_then(Child::id),
            started: Instant::now(),
            identity: Identity::ordinary(&version),
            downloads: Downloads::new(child.as_ref().map(|_| folders.made("downloads")).transpose()?),
            jar,
            product: version.product,
            user_agent: version.user_agent,
            loan,
            tabs: RefCell::default(),
            unclaimed: RefCell::default(),
            creating: Cell::new(0),
            last_actor: RefCell::default(),
            child: RefCell::new(child),
            options,
        });
        let listener = Rc::downgrade(&browser);
        browser.connection.on_event(move |session, event| {
            if let Some(browser) = listener.upgrade() {
                crate::tab::events::dispatch(&browser, session, event);
            }
        });
        let workers = ["service_worker", "shared_worker"].into_iter().filter(|_| !browser.is_attached());
        let filter = workers.chain(["page"]).map(|kind| json!({"type": kind})).collect();
        let watching = browser.link.call(SetAutoAttach {
            auto_attach: true,
            wait_for_debugger_on_start: true,
            flatten: true,
            filter,
        });
        browser.allow_downloads(None);
        if let Data::Copy(copy) = &data {
            user_copy::carry_over(&browser.link, copy, &browser.options, folders).await?;
        }
        if let Some(jar) = browser.jar.as_ref().filter(|_| after_crash) {
            jar.restore(&browser.link, None).await?;
        }
        watching.await?;
        Ok(browser)
    }

    pub fn is_attached(&self) -> bool {
        self.pid.is_none()
    }

    /// Whether it may be on another machine, and so have other files.
    pub fn is_remote(&self) -> bool {
        self.loan.is_some()
            || self
                .options
                .cdp
                .as_deref()
                .is_some_and(|address| !crate::parse_address(address).is_ok_and(|url| crate::is_loopback(&url)))
    }

    pub fn is_alive(&self) -> bool {
        !self.connection.is_closed()
    }

    pub fn allow_downloads(&self, context: Option<String>) {
        let folder = self.downloads.folder.as_ref().map(|folder| folder.to_string_lossy().into_owned());
        self.link.send(SetDownloadBehavior {
            behavior: if folder.is_some() { "allowAndName" } else { "default" },
            download_path: folder.unwrap_or_default(),
            events_enabled: true,
            browser_context_id: context,
        });
    }

    /// Opens a blank page in a window of its own, where it is never throttled as a background tab.
    pub async fn open_page(self: &Rc<Self>, context: Option<String>) -> Result<Attached> {
        // The caller may leave meanwhile; the count and the list must come right all the same.
        let browser = self.clone();
        let opening = tokio::task::spawn_local(async move {
            browser.creating.set(browser.creating.get() + 1);
            let created = browser
                .link
                .call(CreateTarget { url: "about:blank", new_window: true, browser_context_id: context })
                .await;
            browser.creating.set(browser.creating.get() - 1);
            let mut unclaimed = browser.unclaimed.borrow_mut();
            let at = created
                .map(|created| unclaimed.iter().position(|page| page.target_info.target_id == created.target_id));
            let page = at.map(|at| at.map(|at| unclaimed.remove(at)));
            if browser.creating.get() == 0 {
                unclaimed.drain(..).for_each(|foreign| browser.release(foreign));
            }
            page
        });
        opening.await.ok().transpose()?.flatten().ok_or_else(|| Error::new(Code::Protocol, "Chrome did not open a tab"))
    }

    /// Lets go of a target that is not ours.
    pub fn release(&self, target: Attached) {
        self.connection.link(Some(&target.session_id)).send(Resume {});
        self.link.send(DetachFromTarget { session_id: target.session_id });
    }

    /// Closes our own Chrome cleanly, which saves its logins, or detaches from another's.
    pub async fn close(&self) {
        let child = self.child.take();
        if let Some(mut child) = child {
            let was_alive = self.is_alive();
            if let Some(jar) = &self.jar {
                let _ = timeout(CLOSE_LIMIT, jar.copy(&self.link, None)).await;
            }
            self.link.send(CloseBrowser {});
            match timeout(if was_alive { CLOSE_LIMIT } else { Duration::ZERO }, child.wait()).await {
                Ok(Ok(status)) if status.success() && was_alive => self.jar.iter().for_each(|jar| jar.discard()),
                Ok(_) => {}
                Err(_) => {
                    platform::kill_group(&child);
                    let _ = child.wait().await;
                }
            }
        }
        self.connection.close();
        if let Some(loan) = &self.loan {
            loan.give_back().await;
        }
    }
}

async fn attach(address: &str) -> Result<Rc<Connection>> {
    let failed = |why: &dyn std::fmt::Display| {
        let hint = "start that Chrome with --remote-debugging-port, and give its http:// or ws:// address";
        Error::new(Code::LaunchFailed, format!("cannot attach to {address}: {why}")).hint(hint)
    };
    let url = url::Url::parse(address).map_err(|error| failed(&error))?;
    if !matches!(url.scheme(), "http" | "ws") {
        return Err(failed(&"only http:// and ws:// are spoken"));
    }
    Connection::over_websocket(&url).await.map_err(|error| failed(&error))
}
