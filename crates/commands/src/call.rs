//! What a running command has to hand.

use crate::{Format, Globals, Speller};
use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};
use std::{rc::Rc, time::Duration};
use tabwire_engine::{Code, Engine, Error, Files, Kind, Limits, Logins, Page, Result, Session};
use tokio::time::Instant;

/// Who is calling, and from where.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Caller {
    pub globals: Globals,
    /// What relative paths start from.
    pub folder: PathBuf,
    pub stdin: Option<String>,
    pub files: Files,
}

#[derive(Clone)]
pub struct Call {
    pub engine: Rc<Engine>,
    pub caller: Rc<Caller>,
    pub format: Format,
    pub spell: Speller,
    pub(crate) limits: Limits,
    pub(crate) timeout: Option<Duration>,
    pub(crate) leaves: bool,
    /// Whether the browser was running before this command.
    pub(crate) was_running: bool,
}

impl Call {
    pub fn new(engine: Rc<Engine>, caller: Caller, format: Format, spell: Speller) -> Self {
        let limits = Limits { deadline: Instant::now(), patience: Duration::ZERO, budget: None };
        Self {
            engine,
            caller: Rc::new(caller),
            format,
            spell,
            limits,
            timeout: None,
            leaves: false,
            was_running: false,
        }
    }

    pub(crate) async fn open_session(&self) -> Result<Rc<Session>> {
        let Caller { globals, files, .. } = &*self.caller;
        let name = globals.session_name();
        let kind = Kind {
            logins: (globals.share_logins || name == "default").then_some(Logins::Profile),
            files: files.clone(),
        };
        self.engine.session(name, &kind, &globals.browser).await
    }

    pub fn session(&self) -> Result<Rc<Session>> {
        self.engine
            .find_session(self.caller.globals.session_name())
            .ok_or_else(|| Error::new(Code::NoSession, "the session was stopped"))
    }

    /// The session's active tab.
    pub(crate) async fn page(&self) -> Result<Page> {
        self.page_within(self.limits.deadline).await
    }

    /// For a command that knows better than the default how long it needs.
    pub(crate) async fn page_within(&self, deadline: Instant) -> Result<Page> {
        self.engine.page(&self.session()?, Limits { deadline, ..self.limits }, self.leaves).await
    }

    /// A path that the caller gave, if the caller may use it.
    pub(crate) fn path(&self, path: &Path) -> Result<PathBuf> {
        self.caller.files.resolve(&self.caller.folder.join(path).components().collect::<PathBuf>())
    }

    pub(crate) fn stdin(&self) -> Result<&str> {
        self.caller
            .stdin
            .as_deref()
            .ok_or_else(|| Error::new(Code::Usage, "there is no standard input here").hint("give the text itself"))
    }
}
