//! What a session's pages printed and requested, kept for a caller who asks later.

use crate::view::escape::clipped;
use crate::{Page, Result};
use serde_json::{Map, Value};
use std::collections::VecDeque;
use std::time::SystemTime;
use tabwire_cdp::Link;
use tabwire_cdp::calls::{CallFunctionOn, EnableRuntime, GetResponseBody};
use tabwire_cdp::events::{ConsoleCalled, Event};
use tabwire_cdp::types::{RemoteObject, Response};

/// How many messages, and how many requests, a session keeps.
const KEPT: usize = 500;
const LONGEST_TEXT: usize = 4000;

#[derive(Clone)]
pub struct Message {
    /// `error`, `warning`, `info` or `debug`.
    pub level: &'static str,
    pub text: String,
    /// As `url:line`, or empty.
    pub source: String,
    /// Its arguments, if Chrome sent objects among them with no preview, as it does for past messages.
    unread: Option<(Link, Vec<RemoteObject>)>,
}

#[derive(Clone)]
pub struct Exchange {
    pub method: String,
    pub url: String,
    pub kind: String,
    pub began: SystemTime,
    /// Each as `name: value` on a line.
    pub request_headers: String,
    pub request_body: String,
    /// 0 until there is an answer.
    pub status: u16,
    pub status_text: String,
    pub protocol: String,
    pub mime_type: String,
    pub response_headers: String,
    pub failure: Option<String>,
    /// `None` while it runs.
    pub millis: Option<u64>,
    pub bytes: u64,
    id: String,
    link: Link,
}

/// The last [`KEPT`] entries, numbered from 1.
pub struct Log<T> {
    entries: VecDeque<T>,
    dropped: usize,
    /// The number of the last one that a caller has been given.
    read: usize,
}

impl<T> Default for Log<T> {
    fn default() -> Self {
        Self { entries: VecDeque::new(), dropped: 0, read: 0 }
    }
}

impl<T: Clone> Log<T> {
    fn push(&mut self, entry: T) {
        if self.entries.len() == KEPT {
            self.entries.pop_front();
            self.dropped += 1;
        }
        self.entries.push_back(entry);
    }

    /// Those since the last call, or `all`; and how many of them are no longer kept.
    fn take(&mut self, all: bool) -> (Vec<(usize, T)>, usize) {
        let read = std::mem::replace(&mut self.read, self.dropped + self.entries.len());
        let after = if all { 0 } else { read };
        (
            (self.dropped + 1..).zip(self.entries.iter().cloned()).filter(|(number, _)| *number > after).collect(),
            self.dropped.saturating_sub(after),
        )
    }
}

#[derive(Default)]
pub struct Logs {
    console: Log<Message>,
    network: Log<Exchange>,
    /// The headers as they were really sent or received can come before the event that they belong to.
    early_headers: VecDeque<(String, String)>,
    /// Whether the caller has asked for the console, after which it is watched on every site.
    pub wanted: bool,
}

fn header_lines(headers: &Map<String, Value>) -> String {
    let real = headers.iter().filter(|(name, _)| !name.starts_with(':'));
    real.flat_map(|(name, values)| {
        values
            .as_str()
            .unwrap_or_default()
            .lines()
            .map(move |value| format!("{name}: {}\n", clipped(value, LONGEST_TEXT)))
    })
    .collect()
}

fn lacks_preview(argument: &RemoteObject) -> bool {
    argument.r#type == "object" && argument.object_id.is_some() && argument.preview.is_null()
}

fn shown(argument: &RemoteObject) -> String {
    let properties = argument.preview["properties"]
        .as_array()
        .filter(|_| matches!(argument.subtype.as_deref(), None | Some("array")));
    match (&argument.value, properties) {
        (Value::String(text), _) => text.clone(),
        (_, Some(properties)) => {
            let is_array = argument.subtype.is_some();
            let part = |property: &Value| {
                let [name, value] = ["name", "value"].map(|key| property[key].as_str().unwrap_or_default());
                if is_array { value.into() } else { format!("{name}: {value}") }
            };
            let parts: Vec<_> =
                properties.iter().map(part).chain((argument.preview["overflow"] == true).then(|| "…".into())).collect();
            if is_array { format!("[{}]", parts.join(", ")) } else { format!("{{{}}}", parts.join(", ")) }
        }
        (value, _) => argument
            .description
            .clone()
            .unwrap_or_else(|| if argument.r#type == "undefined" { "undefined".into() } else { value.to_string() }),
    }
}

/// Fills in `%s` and its kin, as the console does.
fn console_text(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter().map(shown);
    let first = rest.next().unwrap_or_default();
    let mut parts = first.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
            Some(argument) => text.extend([if part.starts_with('c') { "" } else { &argument }, &part[1..]]),
            None => text.extend(["%", part]),
        }
    }
    rest.fold(text, |text, argument| text + " " + &argument)
}

fn source_of(stack: &Value) -> String {
    let frame = &stack["callFrames"][0];
    frame["url"]
        .as_str()
        .filter(|url| !url.is_empty())
        .map_or(String::new(), |url| format!("{}:{}", clipped(url, 200), frame["lineNumber"].as_u64().unwrap_or(0) + 1))
}

impl Exchange {
    fn answer(&mut self, response: &Response) {
        (self.status, self.status_text) = (response.status, response.status_text.clone());
        (self.protocol, self.mime_type) = (response.protocol.clone(), response.mime_type.clone());
        if self.response_headers.is_empty() {
            self.response_headers = header_lines(&response.headers);
        }
    }

    fn end(&mut self) {
        self.millis = Some(self.began.elapsed().unwrap_or_default().as_millis() as u64);
    }
}

impl Logs {
    fn exchange(&mut self, id: &str) -> Option<&mut Exchange> {
        self.network.entries.iter_mut().rev().find(|exchange| exchange.id == id)
    }

    pub fn record(&mut self, event: &Event, link: impl FnOnce() -> Link) -> Option<()> {
        match event {
            Event::ConsoleCalled(ConsoleCalled { r#type, args, stack_trace }) => {
                let levels = [("error", "error"), ("assert", "error"), ("warning", "warning"), ("debug", "debug")];
                let level = levels.iter().find(|(kind, _)| kind == r#type).map_or("info", |level| level.1);
                self.console.push(Message {
                    level,
                    text: clipped(&console_text(args), LONGEST_TEXT),
                    source: source_of(stack_trace),
                    unread: args.iter().any(lacks_preview).then(|| (link(), args.clone())),
                });
            }
            Event::ExceptionThrown(thrown) => {
                let text = clipped(&format!("Uncaught {}", thrown.exception_details.summary()), LONGEST_TEXT);
                self.console.push(Message {
                    level: "error",
                    text,
                    source: source_of(&thrown.exception_details.stack_trace),
                    unread: None,
                });
            }
            Event::RequestSent(sent) if !sent.request.url.starts_with("data:") => {
                if let Some((redirect, before)) = sent.redirect_response.as_ref().zip(self.exchange(&sent.request_id)) {
                    before.answer(redirect);
                    before.end();
                }
                let early = self
                    .early_headers
                    .iter()
                    .position(|(id, _)| *id == sent.request_id)
                    .and_then(|at| self.early_headers.remove(at));
                self.network.push(Exchange {
                    method: sent.request.method.clone(),
                    url: clipped(&sent.request.url, LONGEST_TEXT),
                    kind: sent.r#type.to_lowercase(),
                    began: SystemTime::now(),
                    request_headers: early.map_or_else(|| header_lines(&sent.request.headers), |(_, headers)| headers),
                    request_body: sent.request.post_data.clone(),
                    status: 0,
                    status_text: String::new(),
                    protocol: String::new(),
                    mime_type: String::new(),
                    response_headers: String::new(),
                    failure: None,
                    millis: None,
                    bytes: 0,
                    id: sent.request_id.clone(),
                    link: link(),
                });
            }
            Event::HeadersSent(sent) => match self.exchange(&sent.request_id) {
                Some(exchange) => exchange.request_headers = header_lines(&sent.headers),
                None => {
                    self.early_headers.truncate(50);
                    self.early_headers.push_front((sent.request_id.clone(), header_lines(&sent.headers)));
                }
            },
            Event::HeadersReceived(received) => {
                self.exchange(&received.request_id)?.response_headers = header_lines(&received.headers)
            }
            Event::ResponseReceived(received) => self.exchange(&received.request_id)?.answer(&received.response),
            Event::RequestFinished(finished) => {
                let exchange = self.exchange(&finished.request_id)?;
                (exchange.bytes, exchange.link) = (finished.encoded_data_length as u64, link());
                exchange.end();
            }
            Event::RequestFailed(failed) => {
                let exchange = self.exchange(&failed.request_id)?;
                exchange.failure = Some(if failed.error_text.is_empty() {
                    "blocked".into()
                } else {
                    failed.error_text.replace("net::", "")
                });
                exchange.end();
            }
            _ => {}
        }
        Some(())
    }
}

impl Page {
    /// The messages since the last call, or `all`; and how many of those are no longer kept.
    pub async fn console(&self, all: bool) -> Result<(Vec<(usize, Message)>, usize)> {
        self.session.logs.borrow_mut().wanted = true;
        // Chrome keeps a page's messages, and sends them all when it is first asked.
        let tabs = self.session.tabs.borrow().clone();
        for tab in tabs.iter().filter(|tab| !tab.watches_errors.replace(true)) {
            tab.links().iter().for_each(|link| link.send(EnableRuntime {}));
        }
        if self.obstacle().is_none() {
            self.ping().await?;
        }
        let (mut messages, dropped) = self.session.logs.borrow_mut().console.take(all);
        for (_, message) in &mut messages {
            let Some((link, mut arguments)) =
                message.unread.take().filter(|(link, _)| link.session() == self.tab.link.session())
            else {
                continue;
            };
            for argument in arguments.iter_mut().filter(|argument| lacks_preview(argument)) {
                let (object_id, function_declaration) =
                    (argument.object_id.clone().unwrap_or_default(), "function(){return this}".into());
                let itself = CallFunctionOn {
                    object_id,
                    function_declaration,
                    generate_preview: Some(true),
                    ..Default::default()
                };
                argument.preview = self.race(link.call(itself)).await.unwrap_or_default().result.preview;
            }
            message.text = clipped(&console_text(&arguments), LONGEST_TEXT);
        }
        Ok((messages, dropped))
    }

    pub fn requests(&self, all: bool) -> (Vec<(usize, Exchange)>, usize) {
        self.session.logs.borrow_mut().network.take(all)
    }

    pub fn request(&self, number: usize) -> Option<Exchange> {
        let network = &self.session.logs.borrow().network;
        network.entries.get(number.checked_sub(network.dropped + 1)?).cloned()
    }

    /// The body and whether it is in base64, if Chrome still has it: it keeps those of the current page.
    pub async fn response_body(&self, exchange: &Exchange) -> Option<(String, bool)> {
        if exchange.millis.is_none()
            || exchange.failure.is_some()
            || (300..400).contains(&exchange.status) && exchange.status != 304
        {
            return None;
        }
        let found = self.race(exchange.link.call(GetResponseBody { request_id: exchange.id.clone() })).await.ok()?;
        Some((found.body, found.base64_encoded))
    }
}
