//! What a running command has to hand.

use crate::{Format, Globals, Speller};
use serde::{Deserialize, Serialize};
use std::path::PathBuf;
use std::{rc::Rc, time::Duration};
use tabwire_engine::{Code, Engine, Error, Files, Kind, Limits, Logins, Page, Result, Secret, Session};
use tokio::time::Instant;

/// Who is calling, and from where.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Caller {
    pub globals: Globals,
    /// What relative paths start from.
    pub folder: PathBuf,
    pub stdin: Option<String>,
    pub files: Files,
    pub secrets: Vec<Secret>,
}

impl Caller {
    /// Reads the secrets that the options name. That is done in the caller's process, which has its environment.
    pub fn new(globals: Globals, folder: PathBuf, files: Files) -> Result<Self> {
        let mut secrets = Vec::new();
        if let Some(file) = &globals.secrets_file {
            secrets =
                Secret::parse_file(&std::fs::read_to_string(file).map_err(|error| Error::file("read", file, &error))?)?;
        }
        for label in &globals.secret_variables {
            let name = label.split('@').next().unwrap_or_default();
            let unset = |_| {
                Error::new(Code::Usage, "--secret names an environment variable that is not set")
                    .hint("give its name, not its value")
            };
            secrets.push(Secret::new(label, &std::env::var(name).map_err(unset)?)?);
        }
        Ok(Self { globals, folder, stdin: None, files, secrets })
    }
}

/// Whom a link to the live view is for.
pub enum Viewer {
    OfAll,
    Of(Rc<Session>),
    /// One who may use the page, until they are done.
    Helping(Rc<Session>),
}

/// The live view, which the binary serves.
pub trait LiveView {
    fn link(&self, viewer: Viewer) -> Result<String>;
    fn is_watched(&self) -> bool;
    fn record(&self, session: &Rc<Session>, command: &str, reply: &str, ok: bool);
}

#[derive(Clone)]
pub struct Call {
    pub(crate) live: Rc<dyn LiveView>,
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
    pub fn new(engine: Rc<Engine>, live: Rc<dyn LiveView>, caller: Caller, format: Format, spell: Speller) -> Self {
        engine.secrets.declare(&caller.secrets);
        let limits = Limits { deadline: Instant::now(), patience: Duration::ZERO, budget: None };
        Self {
            engine,
            live,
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

    pub(crate) fn stdin(&self) -> Result<&str> {
        self.caller
            .stdin
            .as_deref()
            .ok_or_else(|| Error::new(Code::Usage, "there is no standard input here").hint("give the text itself"))
    }
}
