use crate::prelude::*;
use crate::present::{left_out, span};
use crate::traffic::{conceal, har_entry, masked, outcome};
use std::path::PathBuf;
use tabwire_engine::view::escape::{clipped, prose};
use tabwire_engine::{Exchange, Folders, Page, is_like};

const LONGEST_BODY: usize = 10_000;

/// List the requests since the last call, show one, or save them as HAR
#[derive(Args)]
pub struct Network {
    /// The number of a request, to see its headers and bodies
    id: Option<usize>,
    /// Only this status: 404, 5xx, or failed for every error
    #[arg(long, value_name = "CODE")]
    status: Option<String>,
    /// Only these types: document, fetch, xhr, script, stylesheet, image, font
    #[arg(long = "type", value_name = "TYPE", value_delimiter = ',')]
    kinds: Vec<String>,
    /// Only addresses with this in them, with * for anything
    #[arg(long, value_name = "PATTERN")]
    url: Option<String>,
    /// Those that were listed before too
    #[arg(long)]
    all: bool,
    /// Another page of the last list
    #[arg(long, value_name = "N")]
    page: Option<usize>,
    /// Write all that are kept to a HAR 1.2 file
    #[arg(long, value_name = "FILE", conflicts_with = "id")]
    har: Option<PathBuf>,
    /// Do not mask cookies, tokens and passwords
    #[arg(long)]
    credentials: bool,
}

impl Network {
    fn keeps(&self, exchange: &Exchange) -> bool {
        let has_status = |wanted: &String| match wanted.to_lowercase().as_str() {
            "failed" | "error" => exchange.failure.is_some() || exchange.status >= 400,
            code => outcome(exchange).starts_with(code.trim_end_matches('x')),
        };
        let has_kind =
            self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.trim().eq_ignore_ascii_case(&exchange.kind));
        has_kind
            && self.status.as_ref().is_none_or(has_status)
            && self.url.as_ref().is_none_or(|pattern| is_like(&exchange.url, pattern))
    }

    fn shown(&self, exchange: Exchange) -> Exchange {
        if self.credentials { exchange } else { conceal(exchange) }
    }

    async fn body(&self, page: &Page, exchange: &Exchange) -> Option<(String, bool)> {
        page.response_body(exchange)
            .await
            .map(|(text, in_base64)| (if self.credentials || in_base64 { text } else { masked(&text) }, in_base64))
    }

    async fn one(&self, page: &Page, number: usize) -> Result<Reply> {
        let unknown = || {
            Error::new(Code::NotFound, format!("request {number} is not among those kept"))
                .hint("`network --all` lists them")
        };
        let exchange = self.shown(page.request(number).ok_or_else(unknown)?);
        let body = self.body(page, &exchange).await;
        let received = match &body {
            Some((_, true)) => "[response body: binary; --json has it in base64]\n".into(),
            Some((text, _)) => section("response body", text),
            None => "[response body: not kept]\n".into(),
        };
        let sent =
            section("request headers", &exchange.request_headers) + &section("request body", &exchange.request_body);
        let text = sent + &section("response headers", &exchange.response_headers) + &received;
        Ok(Reply { lead: line(&(number, exchange.clone())), ..Reply::lines(text) }
            .with(har_entry(&exchange, body.as_ref())))
    }
}

fn section(title: &str, text: &str) -> String {
    let rest = if text.chars().count() > LONGEST_BODY { "[cut; --json has it whole]\n" } else { "" };
    let lines: String = clipped(text, LONGEST_BODY).lines().map(|line| format!("  {}\n", prose(line))).collect();
    if text.is_empty() { String::new() } else { format!("[{title}]\n{lines}{rest}") }
}

fn line((number, exchange): &(usize, Exchange)) -> String {
    let time = exchange.millis.map_or(String::new(), |millis| format!(" {millis} ms"));
    format!(
        "[{number} {} {} {} {}{time}]\n",
        inner(&exchange.method),
        inner(&clipped(&exchange.url, 300)),
        outcome(exchange),
        exchange.kind
    )
}

impl Command for Network {
    const EXAMPLE: &str = "network --status failed --type fetch,xhr";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        if let Some(number) = self.id {
            return self.one(&page, number).await;
        }
        let listed = page.requests(span(self.all || self.har.is_some(), self.page));
        let (note, dropped, all) = (left_out(&listed), listed.dropped, listed.entries);
        let chosen: Vec<_> = all
            .into_iter()
            .filter(|(_, exchange)| self.keeps(exchange))
            .map(|(number, exchange)| (number, self.shown(exchange)))
            .collect();
        let Some(file) = &self.har else {
            let object = |(number, one): &(usize, Exchange)| json!({"id": number, "method": one.method, "url": one.url, "status": one.status, "failure": one.failure, "type": one.kind, "ms": one.millis, "bytes": one.bytes});
            let fields = json!({"requests": chosen.iter().map(object).collect::<Vec<_>>(), "dropped": dropped});
            return Ok(call.listing("request", chosen.iter().map(line).collect(), &note, self.page)?.with(fields));
        };
        let (path, mut entries) = (call.path(file)?, Vec::new());
        for (_, exchange) in &chosen {
            entries.push(har_entry(exchange, self.body(&page, exchange).await.as_ref()));
        }
        let mut har = json!({"log": {"version": "1.2", "creator": {"name": "tabwire", "version": env!("CARGO_PKG_VERSION")}, "entries": entries}});
        crate::reply::mask(&mut har, &call.engine.secrets);
        Folders::write_private(&path, har.to_string().as_bytes())?;
        let saved =
            format!("saved {} to {}", crate::present::counted(chosen.len(), "request"), inner(&path.to_string_lossy()));
        Ok(Reply::said(saved).with(json!({"path": path.to_string_lossy(), "dropped": dropped})))
    }
}
