//! Requests as text and as HAR 1.2, with their credentials masked unless they are asked for.

use regex_lite::Regex;
use serde_json::{Value, json};
use std::sync::LazyLock;
use tabwire_engine::Exchange;

const MASK: &str = "(masked)";
/// What the names of headers, parameters and fields that hold credentials have in them.
const SECRET_NAMES: &str = "auth|cookie|token|secret|passw|pwd|api.?key|csrf|xsrf|session|signature|credential";

/// Masks the values of such names, in an address, a form or JSON.
pub fn masked(text: &str) -> String {
    static PAIRS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
        let name = format!(r"(?:[\w.%\[\]-]*(?:{SECRET_NAMES})[\w.%\[\]-]*|pass|pw|pin|key)");
        let patterns = [
            format!(r"(?i)((?:^|[?&#]){name}=)[^&#\s]+()"),
            format!(r#"(?i)("{name}"(?:\s*:\s*"|\r\n\r\n))(?:\\.|[^"\\\r])+("|\r)"#),
        ];
        patterns.map(|pattern| Regex::new(&pattern).expect("a valid pattern"))
    });
    PAIRS.iter().fold(text.to_owned(), |text, pair| pair.replace_all(&text, format!("${{1}}{MASK}${{2}}")).into_owned())
}

/// The exchange with its credentials masked.
pub fn conceal(mut exchange: Exchange) -> Exchange {
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(&format!(r"(?im)^([\w-]*(?:{SECRET_NAMES})[\w-]*: ).*$")).expect("a valid pattern")
    });
    for headers in [&mut exchange.request_headers, &mut exchange.response_headers] {
        *headers = masked(&HEADER.replace_all(headers, format!("${{1}}{MASK}")));
    }
    (exchange.url, exchange.request_body) = (masked(&exchange.url), masked(&exchange.request_body));
    exchange
}

pub fn outcome(exchange: &Exchange) -> String {
    match (&exchange.failure, exchange.status) {
        (Some(failure), 0) => failure.clone(),
        (_, 0) => "pending".into(),
        (_, status) => status.to_string(),
    }
}

fn pairs<N: AsRef<str>, V: AsRef<str>>(pairs: impl Iterator<Item = (N, V)>) -> Value {
    pairs.map(|(name, value)| json!({"name": name.as_ref(), "value": value.as_ref()})).collect()
}

fn header<'a>(headers: &'a str, wanted: &str) -> &'a str {
    headers
        .lines()
        .filter_map(|line| line.split_once(": "))
        .find(|(name, _)| name.eq_ignore_ascii_case(wanted))
        .map_or("", |(_, value)| value)
}

/// `body` is the response's, and whether it is in base64.
pub fn har_entry(exchange: &Exchange, body: Option<&(String, bool)>) -> Value {
    let headers = |lines: &str| pairs(lines.lines().filter_map(|line| line.split_once(": ")));
    let query = url::Url::parse(&exchange.url).map_or(json!([]), |url| pairs(url.query_pairs()));
    let (version, time) = (exchange.protocol.to_uppercase(), exchange.millis.unwrap_or(0));
    let mut entry = json!({
        "startedDateTime": humantime::format_rfc3339_millis(exchange.began).to_string(),
        "time": time,
        "request": {
            "method": exchange.method, "url": exchange.url, "httpVersion": version, "cookies": [], "headers": headers(&exchange.request_headers),
            "queryString": query, "headersSize": -1, "bodySize": exchange.request_body.len(),
        },
        "response": {
            "status": exchange.status, "statusText": exchange.status_text, "httpVersion": version, "cookies": [],
            "headers": headers(&exchange.response_headers), "redirectURL": header(&exchange.response_headers, "location"),
            "content": {"size": 0, "mimeType": exchange.mime_type}, "headersSize": -1, "bodySize": -1,
        },
        "cache": {},
        "timings": {"send": 0, "wait": time, "receive": 0},
    });
    if !exchange.request_body.is_empty() {
        entry["request"]["postData"] =
            json!({"mimeType": header(&exchange.request_headers, "content-type"), "text": exchange.request_body});
    }
    if let Some(failure) = &exchange.failure {
        entry["comment"] = json!(failure);
    }
    if let Some((text, in_base64)) = body {
        let content = &mut entry["response"]["content"];
        (content["text"], content["size"]) =
            (json!(text), json!(if *in_base64 { text.trim_end_matches('=').len() * 3 / 4 } else { text.len() }));
        if *in_base64 {
            content["encoding"] = "base64".into();
        }
    }
    entry
}
