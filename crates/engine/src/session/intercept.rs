//! The one place where a session's requests are held and decided: mocks, headers, credentials, files.

use crate::{Page, Result, Session};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};
use tabwire_cdp::Link;
use tabwire_cdp::calls::*;
use tabwire_cdp::events::{AuthRequired, RequestPaused};

#[derive(Clone)]
pub struct Route {
    /// A part of the address, in which `*` stands for anything.
    pub pattern: String,
    /// `None` blocks the request.
    pub answer: Option<Mock>,
}

#[derive(Clone)]
pub struct Mock {
    pub status: u16,
    pub content_type: String,
    pub body: Vec<u8>,
}

#[derive(Clone, Default)]
pub struct Rules {
    /// The last that matches counts.
    pub routes: Vec<Route>,
    /// An origin, a name and a value.
    pub headers: Vec<[String; 3]>,
    /// An origin, a user and a password.
    pub credentials: Vec<[String; 3]>,
    /// Whether the session has been to a local file, from which a page could reach for others.
    pub(crate) guards_files: bool,
    /// The user and the password that the proxy wants.
    pub(crate) proxy: Option<[String; 2]>,
    /// The request that was last given credentials. If it asks again, they were wrong.
    answered: String,
}

/// Whether `pattern` is a part of `url`, with `*` for anything.
pub fn is_like(url: &str, pattern: &str) -> bool {
    pattern.split('*').try_fold(url, |rest, part| Some(rest.split_once(part)?.1)).is_some()
}

fn origin_of(url: &str) -> String {
    url::Url::parse(url).map_or(String::new(), |url| url.origin().ascii_serialization())
}

impl Rules {
    /// `None` if no request need be held.
    pub(crate) fn call(&self) -> Option<EnableFetch> {
        let routes =
            self.routes.iter().map(|route| format!("*{}*", route.pattern.replace('\\', "\\\\").replace('?', "\\?")));
        let origins = self.headers.iter().chain(&self.credentials).map(|[origin, ..]| format!("{origin}/*"));
        let rest =
            self.guards_files.then_some("file:*").into_iter().chain(self.proxy.as_ref().map(|_| "*")).map(String::from);
        let patterns: Vec<Value> =
            routes.chain(origins).chain(rest).map(|pattern| json!({"urlPattern": pattern})).collect();
        (!patterns.is_empty()).then(|| EnableFetch { patterns: patterns.into(), handle_auth_requests: true })
    }
}

impl Session {
    pub fn rules(&self) -> Rules {
        self.rules.borrow().clone()
    }

    pub(crate) fn change_rules(&self, change: impl FnOnce(&mut Rules)) {
        change(&mut self.rules.borrow_mut());
        for link in self.tabs.borrow().iter().flat_map(|tab| tab.links()) {
            match self.rules.borrow().call() {
                Some(call) => link.send(call),
                None => link.send(DisableFetch {}),
            }
        }
    }

    pub(crate) fn decide(&self, link: &Link, RequestPaused { request_id, request }: RequestPaused) {
        let rules = self.rules.borrow();
        if request.url.starts_with("file:")
            && let Err(refusal) = crate::parse_address(&request.url).and_then(|url| self.files.admit(&url))
        {
            self.notify(format!("blocked: {refusal}"));
            return link.send(FailRequest { request_id, error_reason: "AccessDenied" });
        }
        let header = |name: &str, value: &str| json!({"name": name, "value": value});
        match rules.routes.iter().rev().find(|route| is_like(&request.url, &route.pattern)).map(|route| &route.answer) {
            Some(None) => link.send(FailRequest { request_id, error_reason: "BlockedByClient" }),
            Some(Some(mock)) => {
                // A mock stands in for a server that would let the page read it.
                let asker = request.headers.get("Origin").and_then(Value::as_str).unwrap_or("*");
                let cors = [("Origin", asker), ("Credentials", "true")]
                    .map(|(name, value)| header(&format!("Access-Control-Allow-{name}"), value));
                let response_headers = cors.into_iter().chain([header("Content-Type", &mock.content_type)]).collect();
                link.send(FulfillRequest {
                    request_id,
                    response_code: mock.status,
                    response_headers,
                    body: BASE64_STANDARD.encode(&mock.body),
                });
            }
            None => {
                let origin = origin_of(&request.url);
                let extra: Vec<_> = rules.headers.iter().filter(|[own, ..]| *own == origin).collect();
                let kept = request
                    .headers
                    .iter()
                    .filter(|(name, _)| extra.iter().all(|[_, other, _]| !other.eq_ignore_ascii_case(name)));
                let all = kept
                    .map(|(name, value)| header(name, value.as_str().unwrap_or_default()))
                    .chain(extra.iter().map(|[_, name, value]| header(name, value)));
                link.send(ContinueRequest { request_id, headers: (!extra.is_empty()).then(|| all.collect()) });
            }
        }
    }

    pub(crate) fn authenticate(&self, link: &Link, AuthRequired { request_id, auth_challenge }: AuthRequired) {
        let mut rules = self.rules.borrow_mut();
        let origin = origin_of(auth_challenge["origin"].as_str().unwrap_or_default());
        let for_site = rules
            .credentials
            .iter()
            .find(|[own, ..]| *own == origin)
            .map(|[_, user, password]| [user.clone(), password.clone()]);
        let known = if auth_challenge["source"] == "Proxy" { rules.proxy.clone() } else { for_site };
        let asking = format!("{request_id} {origin}");
        let auth_challenge_response =
            match known.filter(|_| std::mem::replace(&mut rules.answered, asking.clone()) != asking) {
                Some([username, password]) => {
                    json!({"response": "ProvideCredentials", "username": username, "password": password})
                }
                None => json!({"response": "CancelAuth"}),
            };
        link.send(ContinueWithAuth { request_id, auth_challenge_response });
    }
}

impl Page {
    /// Returns once the active tab follows the new rules.
    pub async fn change_rules(&self, change: impl FnOnce(&mut Rules)) -> Result<()> {
        self.session.change_rules(change);
        self.ping().await
    }
}
