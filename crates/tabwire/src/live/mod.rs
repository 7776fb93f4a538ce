//! The live view: a page on loopback, behind a token, where a person watches sessions or takes one over.

mod server;

use serde_json::{Value, json};
use server::{Ask, Question};
use std::cell::{OnceCell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};
use std::time::Duration;
use subtle::ConstantTimeEq;
use tabwire_commands::{LiveView, Viewer};
use tabwire_engine::{Code, Engine, Error, Handoff, Limits, Result, Session};
use tokio::time::Instant;

const KEPT_ENTRIES: usize = 200;
const LONGEST_REPLY: usize = 3000;
/// How long a picture or an input may take. A page that hangs must not hold the view up.
const LIMIT: Duration = Duration::from_secs(2);

pub struct Live {
    engine: Rc<Engine>,
    this: Weak<Self>,
    /// Set when the first link is asked for. Until then nothing listens, and nothing is recorded.
    port: OnceCell<u16>,
    passes: RefCell<Vec<Pass>>,
    journal: RefCell<VecDeque<Entry>>,
}

#[derive(Clone)]
struct Pass {
    token: String,
    /// `None` for every session. A later session of the same name is another.
    session: Option<Weak<Session>>,
    may_act: bool,
}

struct Entry {
    number: u64,
    session: Weak<Session>,
    shown: Value,
}

impl LiveView for Live {
    fn link(&self, viewer: Viewer) -> Result<String> {
        let port = match self.port.get() {
            Some(port) => *port,
            None => server::start(self.this.clone())
                .map(|port| *self.port.get_or_init(|| port))
                .map_err(|error| Error::new(Code::Daemon, format!("cannot serve the live view: {error}")))?,
        };
        let (session, may_act) = match viewer {
            Viewer::OfAll => (None, false),
            Viewer::Of(session) => (Some(Rc::downgrade(&session)), false),
            Viewer::Helping(session) => (Some(Rc::downgrade(&session)), true),
        };
        let mut passes = self.passes.borrow_mut();
        let is_like = |pass: &Pass| {
            pass.may_act == may_act && pass.session.as_ref().map(Weak::as_ptr) == session.as_ref().map(Weak::as_ptr)
        };
        // A link for one request must not serve for the next.
        passes.retain(|pass| {
            !(may_act && is_like(pass)) && pass.session.as_ref().is_none_or(|session| session.strong_count() > 0)
        });
        let token = passes.iter().find(|pass| is_like(pass)).map(|pass| pass.token.clone()).unwrap_or_else(|| {
            let token = uuid::Uuid::new_v4().simple().to_string();
            passes.push(Pass { token: token.clone(), session: session.clone(), may_act });
            token
        });
        // After the `#`, the token is in no request line, log or Referer.
        Ok(format!("http://127.0.0.1:{port}/#{token}"))
    }

    fn is_watched(&self) -> bool {
        self.port.get().is_some()
    }

    fn record(&self, session: &Rc<Session>, command: &str, reply: &str, ok: bool) {
        let mut journal = self.journal.borrow_mut();
        let number = journal.back().map_or(1, |last| last.number + 1);
        let [command, reply] = [command, reply].map(|text| self.shown(text));
        journal.push_back(Entry {
            number,
            session: Rc::downgrade(session),
            shown: json!({"number": number, "command": command, "reply": reply, "ok": ok}),
        });
        if journal.len() > KEPT_ENTRIES {
            journal.pop_front();
        }
    }
}

impl Live {
    pub fn new(engine: Rc<Engine>) -> Rc<Self> {
        Rc::new_cyclic(|this| Self {
            engine,
            this: this.clone(),
            port: OnceCell::new(),
            passes: RefCell::default(),
            journal: RefCell::default(),
        })
    }

    fn shown(&self, text: &str) -> String {
        let mut text = text.to_owned();
        self.engine.secrets.mask(&mut text);
        tabwire_engine::view::escape::clipped(text.trim_end(), LONGEST_REPLY)
    }

    /// `None` if the token does not allow it.
    async fn answer(&self, token: &str, Question { session: name, ask }: Question) -> Option<Value> {
        let pass =
            self.passes.borrow().iter().find(|pass| pass.token.as_bytes().ct_eq(token.as_bytes()).into())?.clone();
        let mut sessions = self.engine.sessions();
        sessions.retain(|session| pass.session.as_ref().is_none_or(|own| own.as_ptr() == Rc::as_ptr(session)));
        let session = sessions.iter().find(|session| session.name == name).or(sessions.first())?;
        let handoff = session.handoff().filter(|handoff| pass.may_act && !handoff.done);
        // A helper's link shows nothing more once they are done.
        if pass.may_act && handoff.is_none() {
            return None;
        }
        let page = async || {
            self.engine
                .page(session, Limits { deadline: Instant::now() + LIMIT, patience: LIMIT, budget: None }, false)
                .await
        };
        match ask {
            Ask::Look { after } => {
                let frame = async { page().await?.frame().await }.await.ok();
                let tabs = session.list_tabs().await;
                let is_news = |entry: &&Entry| {
                    entry.number > after && entry.session.as_ptr() == Rc::as_ptr(session) && !pass.may_act
                };
                Some(json!({
                    "sessions": sessions.iter().map(|session| &session.name).collect::<Vec<_>>(),
                    "session": session.name,
                    "tabs": tabs.iter().map(|tab| json!({"title": self.shown(&tab.title), "url": self.shown(&tab.url), "active": tab.active})).collect::<Vec<_>>(),
                    "picture": frame.as_ref().map(|frame| &frame.0),
                    "width": frame.as_ref().map(|frame| frame.1),
                    "dialog": session.dialog().map(|dialog| self.shown(&dialog.describe())),
                    "request": handoff.map(|handoff| handoff.message),
                    "entries": self.journal.borrow().iter().filter(is_news).map(|entry| &entry.shown).collect::<Vec<_>>(),
                }))
            }
            Ask::Act { gestures } => {
                handoff?;
                for gesture in gestures {
                    let _ = async { page().await?.relay(gesture).await }.await;
                }
                Some(json!({}))
            }
            Ask::Done => {
                session.set_handoff(Some(Handoff { done: true, ..handoff? }));
                Some(json!({}))
            }
        }
    }
}
