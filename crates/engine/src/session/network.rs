//! The requests that a session's pages made, with their answers.

use super::logs::{LONGEST_TEXT, Listed, Logs, Span};
use crate::Page;
use crate::view::escape::clipped;
use serde_json::{Map, Value};
use std::time::SystemTime;
use tabwire_cdp::{Link, calls::GetResponseBody, events::Event, types::Response};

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

    pub(super) fn record_traffic(&mut self, event: &Event, link: impl FnOnce() -> Link) -> Option<()> {
        match event {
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
    pub fn requests(&self, span: Span) -> Listed<Exchange> {
        self.session.logs.borrow_mut().network.take(span)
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
