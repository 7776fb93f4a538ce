//! Tracks a tab's requests, to tell those that an action started from those that it did not.

use crate::view::escape::{clipped, inner};
use rustc_hash::FxHashMap;
use std::time::Duration;
use tabwire_cdp::events::{RequestFailed, RequestSent, ResponseReceived};
use tokio::time::Instant;

/// The kinds of request whose answers change what a page shows.
const AWAITED: [&str; 5] = ["XHR", "Fetch", "Document", "Script", "Stylesheet"];
/// A request that repeats this often, with no action between, is polling.
const POLLS: u32 = 3;
/// Repeats that come faster are one burst.
const SHORTEST_PERIOD: Duration = Duration::from_millis(15);
const JUST_NOW: Duration = Duration::from_millis(200);
const MOST_TRACKED: usize = 2000;

#[derive(Default)]
pub struct Requests {
    pending: FxHashMap<String, Pending>,
    rhythms: FxHashMap<String, Rhythm>,
    action: u64,
    /// How many awaited requests have ended.
    pub ended: u64,
    /// Why the main frame's latest request failed.
    page_failure: Option<String>,
}

struct Pending {
    method: String,
    url: String,
    loader: String,
    frame: String,
    is_page: bool,
    signature: String,
    action: u64,
    /// When it was sent, if the page had made the same request before.
    repeated: Option<Instant>,
}

struct Rhythm {
    action: u64,
    repeats: u32,
    last: Instant,
    period: Duration,
}

impl Requests {
    /// From now on, what is already running is not awaited.
    pub fn begin_action(&mut self) {
        self.action += 1;
    }

    pub fn sent(&mut self, sent: RequestSent, main_frame: &str, now: Instant) {
        if !AWAITED.contains(&&*sent.r#type) || sent.request.url.starts_with("data:") || sent.loader_id.is_empty() {
            return;
        }
        if self.pending.len().max(self.rhythms.len()) > MOST_TRACKED {
            self.pending.clear();
            self.rhythms.clear();
        }
        let is_page = sent.r#type == "Document" && sent.frame_id == main_frame;
        // Pollers add a time or a sequence number, in the query or the body.
        let (path, query) = sent.request.url.split_once('?').unwrap_or((&sent.request.url, ""));
        let varying = [query, &sent.request.post_data].concat().replace(|char: char| char.is_ascii_digit(), "");
        let signature = format!("{} {path} {varying}", sent.request.method);
        let repeated = self.rhythms.contains_key(&signature).then_some(now);
        let fresh = Rhythm { action: self.action, repeats: 0, last: now, period: Duration::ZERO };
        let rhythm = self.rhythms.entry(signature.clone()).or_insert(fresh);
        let since = now - rhythm.last;
        let on_beat = rhythm.repeats >= POLLS && since <= rhythm.period * 2 + Duration::from_millis(200);
        if rhythm.repeats == 0 || !on_beat && (rhythm.action != self.action || rhythm.repeats >= POLLS) {
            (rhythm.repeats, rhythm.last) = (1, now);
        } else if since >= SHORTEST_PERIOD {
            (rhythm.repeats, rhythm.last, rhythm.period) = (rhythm.repeats + 1, now, since);
        }
        rhythm.action = self.action;
        let request = sent.request;
        let pending = Pending {
            method: request.method,
            url: request.url,
            loader: sent.loader_id,
            frame: sent.frame_id,
            is_page,
            signature,
            repeated,
            action: self.action,
        };
        self.pending.insert(sent.request_id, pending);
    }

    fn is_polling(&self, request: &Pending) -> bool {
        self.rhythms.get(&request.signature).is_some_and(|rhythm| rhythm.repeats >= POLLS)
    }

    fn awaited(&self) -> impl Iterator<Item = &Pending> {
        self.pending
            .values()
            .filter(|request| request.action == self.action && !request.is_page && !self.is_polling(request))
    }

    pub fn is_awaiting(&self) -> bool {
        self.awaited().next().is_some()
    }

    /// Names the requests of the latest action that are still running.
    pub fn describe_awaited(&self, page: &str) -> Option<String> {
        // One that began again just now, with the page already settled, is most likely a slow poll.
        let told = || {
            self.awaited().filter(|request| {
                request.method != "GET" || request.repeated.is_none_or(|sent| sent.elapsed() > JUST_NOW)
            })
        };
        let more = told().count().checked_sub(1)?;
        let more = if more > 0 { format!(" and {more} more") } else { String::new() };
        Some(format!("{}{more}", told().next()?.describe(page)))
    }

    /// Returns a notice, if the answer is an error.
    pub fn answered(&mut self, received: &ResponseReceived, page: &str) -> Option<String> {
        let (request, response) = (self.pending.get(&received.request_id)?, &received.response);
        let notice = (response.status >= 400 && !self.is_polling(request)).then(|| match request.is_page {
            true => {
                format!("HTTP {} {}", response.status, inner(&clipped(&response.status_text, 60))).trim_end().to_owned()
            }
            false => format!("request failed: {} {}", request.describe(page), response.status),
        });
        if response.mime_type == "text/event-stream" || response.status == 204 {
            self.finished(&received.request_id);
        }
        notice
    }

    pub fn finished(&mut self, id: &str) {
        if self.pending.remove(id).is_some_and(|request| request.action == self.action && !self.is_polling(&request)) {
            self.ended += 1;
        }
    }

    /// Returns a notice, unless the page itself called the request off.
    pub fn failed(&mut self, failed: &RequestFailed, page: &str) -> Option<String> {
        let request = self.pending.get(&failed.request_id)?;
        let told = !(failed.canceled || failed.error_text.is_empty() || request.is_page || self.is_polling(request));
        let notice = told.then(|| {
            format!("request failed: {} {}", request.describe(page), failed.error_text.trim_start_matches("net::"))
        });
        if request.is_page {
            self.page_failure = Some(failed.error_text.clone());
        }
        self.finished(&failed.request_id);
        notice
    }

    /// Drops the last document's requests. Returns why the new one failed to load, if it did.
    pub fn committed(&mut self, loader: &str) -> Option<String> {
        self.pending.retain(|_, request| request.loader == loader);
        self.rhythms.clear();
        self.page_failure.take()
    }

    pub fn drop_frame(&mut self, frame: &str) {
        self.pending.retain(|_, request| request.frame != frame);
    }
}

impl Pending {
    /// Without the query, which may hold a secret, and without the origin if that is the page's own.
    fn describe(&self, page: &str) -> String {
        let (Ok(url), Ok(page)) = (url::Url::parse(&self.url), url::Url::parse(page)) else {
            return inner(&self.method);
        };
        let origin = if url.origin() == page.origin() || !url.has_host() {
            String::new()
        } else {
            url.origin().ascii_serialization()
        };
        inner(&clipped(&format!("{} {origin}{}", self.method, url.path()), 200))
    }
}
