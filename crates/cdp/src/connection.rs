//! Matches replies to calls and hands events on, whatever carries the bytes.

use crate::{Call, events::Event};
use regex_lite::{Captures, Regex};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::value::RawValue;
use std::cell::{Cell, OnceCell, RefCell};
use std::{collections::HashMap, rc::Rc, sync::LazyLock};
use tokio::sync::{mpsc, oneshot, watch};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The browser, or the target that the call was for, has gone.
    #[error("the browser connection is closed")]
    Closed,
    #[error("{0}")]
    Refused(String),
    #[error("unreadable reply from Chrome: {0}")]
    Malformed(#[from] serde_json::Error),
    #[error("{0}")]
    Unreachable(String),
}

struct Waiting {
    session: Option<Rc<str>>,
    reply: oneshot::Sender<Result<String, Error>>,
}

type Handler = Box<dyn Fn(Option<&str>, Event)>;

/// One connection to a browser. It lives on a single thread, inside a `LocalSet`.
pub struct Connection {
    outgoing: RefCell<Option<mpsc::UnboundedSender<String>>>,
    last_id: Cell<u32>,
    waiting: RefCell<HashMap<u32, Waiting>>,
    handler: OnceCell<Handler>,
    closed: watch::Sender<bool>,
}

/// The browser itself, or one attached target.
#[derive(Clone)]
pub struct Link {
    connection: Rc<Connection>,
    session: Option<Rc<str>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Outgoing<'a, P> {
    id: u32,
    method: &'a str,
    params: P,
    #[serde(skip_serializing_if = "Option::is_none")]
    session_id: Option<&'a str>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Incoming<'a> {
    id: Option<u32>,
    method: Option<&'a str>,
    session_id: Option<&'a str>,
    #[serde(borrow, alias = "params")]
    result: Option<&'a RawValue>,
    error: Option<Refusal>,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl Connection {
    pub(crate) fn new() -> (Rc<Self>, mpsc::UnboundedReceiver<String>) {
        let (sender, receiver) = mpsc::unbounded_channel();
        let connection = Self {
            outgoing: RefCell::new(Some(sender)),
            last_id: Cell::default(),
            waiting: RefCell::default(),
            handler: OnceCell::new(),
            closed: watch::Sender::new(false),
        };
        (Rc::new(connection), receiver)
    }

    /// Sets the one handler of events, which is told the session that each came from.
    pub fn on_event(&self, handler: impl Fn(Option<&str>, Event) + 'static) {
        self.handler.get_or_init(|| Box::new(handler));
    }

    pub fn link(self: &Rc<Self>, session: Option<&str>) -> Link {
        Link { connection: self.clone(), session: session.map(Rc::from) }
    }

    pub fn is_closed(&self) -> bool {
        *self.closed.borrow()
    }

    pub async fn closed(&self) {
        let _ = self.closed.subscribe().wait_for(|closed| *closed).await;
    }

    /// Hangs up, and fails every call that is still waiting.
    pub fn close(&self) {
        self.outgoing.take();
        self.waiting.take();
        self.closed.send_replace(true);
    }

    pub(crate) fn receive(&self, bytes: &[u8]) {
        let text = String::from_utf8_lossy(bytes);
        let Ok(message) = serde_json::from_str::<Incoming>(&text) else { return };
        let body = message.result.map_or("{}", RawValue::get);
        if let Some(id) = message.id {
            if let Some(waiting) = self.waiting.borrow_mut().remove(&id) {
                let refusal = message.error.map(|refusal| Error::Refused(refusal.message));
                let _ = waiting.reply.send(refusal.map_or_else(|| Ok(body.to_owned()), Err));
            }
        } else if let Some(event) = message.method.and_then(|method| Event::parse(method, body)) {
            if let Event::Detached(gone) = &event {
                // Chrome never answers the calls that a closed target had pending.
                self.waiting.borrow_mut().retain(|_, call| call.session.as_deref() != Some(&gone.session_id));
            }
            if let Some(handler) = self.handler.get() {
                handler(message.session_id, event);
            }
        }
    }
}

impl Link {
    pub fn session(&self) -> Option<&str> {
        self.session.as_deref()
    }

    /// A number that differs after any call on the whole connection.
    pub fn last_call(&self) -> u32 {
        self.connection.last_id.get()
    }

    /// Sends a call whose reply does not matter.
    pub fn send<C: Call>(&self, params: C) {
        self.transmit(params);
    }

    /// Sends a call now. The future only collects its reply.
    pub fn call<C: Call>(&self, params: C) -> impl Future<Output = Result<C::Reply, Error>> + use<C> {
        let (reply, replied) = oneshot::channel();
        if let Some(id) = self.transmit(params) {
            self.connection.waiting.borrow_mut().insert(id, Waiting { session: self.session.clone(), reply });
        }
        async move { Ok(decode(&replied.await.map_err(|_| Error::Closed)??)?) }
    }

    fn transmit<C: Call>(&self, params: C) -> Option<u32> {
        // Chrome reads an id as a signed 32-bit number.
        let id = self.connection.last_id.get() % i32::MAX as u32 + 1;
        self.connection.last_id.set(id);
        let message = Outgoing { id, method: C::METHOD, params, session_id: self.session() };
        let text = serde_json::to_string(&message).ok()?;
        self.connection.outgoing.borrow().as_ref()?.send(text).ok().map(|()| id)
    }
}

/// Parses Chrome's JSON, whose strings may hold the lone surrogates that a Rust string cannot.
pub(crate) fn decode<T: DeserializeOwned>(json: &str) -> serde_json::Result<T> {
    static ESCAPE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?i)\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)").expect("a valid pattern"));
    serde_json::from_str(json).or_else(|_| {
        let mend = |found: &Captures| found.get(1).map_or(&found[0], |_| "\u{fffd}").to_owned();
        serde_json::from_str(&ESCAPE.replace_all(json, mend))
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_lone_surrogates_are_replaced() {
        let text: String = super::decode(r#""\ud83d \ud83d\ude00 \\ud83d \ude00""#).unwrap();
        assert_eq!(text, "\u{fffd} 😀 \\ud83d \u{fffd}");
    }
}
