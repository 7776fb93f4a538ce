//! A web site on loopback. `127.0.0.1` and `localhost` serve as two different sites.

use axum::extract::Request;
use axum::response::Response;
use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};
use std::time::Duration;

static PAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());
static REQUESTS: Mutex<Vec<String>> = Mutex::new(Vec::new());

pub struct Site {
    pub url: String,
    pub other_url: String,
}

impl Site {
    /// How many requests had this in their host, path or query.
    pub fn count(&self, part: &str) -> usize {
        REQUESTS.lock().unwrap().iter().filter(|request| request.contains(part)).count()
    }

    pub fn cross_site_page(&self, html: &str) -> String {
        page(html).replace(&self.url, &self.other_url)
    }
}

pub fn site() -> &'static Site {
    static SITE: LazyLock<Site> = LazyLock::new(|| {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        listener.set_nonblocking(true).unwrap();
        let port = listener.local_addr().unwrap().port();
        std::thread::spawn(|| {
            let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
            runtime.block_on(async {
                axum::serve(
                    tokio::net::TcpListener::from_std(listener).unwrap(),
                    axum::Router::new().route("/socket", axum::routing::any(echo)).fallback(answer),
                )
                .await
            })
        });
        Site { url: format!("http://127.0.0.1:{port}"), other_url: format!("http://localhost:{port}") }
    });
    &SITE
}

/// Publishes a page, whose scripts note what happens in `log`.
pub fn page(html: &str) -> String {
    let mut pages = PAGES.lock().unwrap();
    pages.push(format!("<!doctype html><meta charset=utf-8><script>log=[]</script>{html}"));
    format!("{}/page/{}", site().url, pages.len() - 1)
}

/// Sends each message back, after as many milliseconds as it says.
async fn echo(upgrade: axum::extract::WebSocketUpgrade) -> Response {
    upgrade.on_upgrade(async |mut socket| {
        while let Some(Ok(message)) = socket.recv().await {
            let delay = message.to_text().unwrap_or_default().parse().unwrap_or(0);
            tokio::time::sleep(Duration::from_millis(delay)).await;
            let _ = socket.send(message).await;
        }
    })
}

/// `/say` answers with its query's `body`, `status`, `cookie`, `file` name or `to` address, after its `delay`.
async fn answer(request: Request) -> Response {
    let request = request.into_parts().0;
    let uri = &request.uri;
    let query: HashMap<_, _> =
        url::form_urlencoded::parse(uri.query().unwrap_or_default().as_bytes()).into_owned().collect();
    let header = |name| request.headers.get(name).map_or(String::new(), |value| value.to_str().unwrap().to_owned());
    let (cookies, agent) = (header("cookie"), header("user-agent") + &header("sec-ch-ua"));
    REQUESTS.lock().unwrap().push(format!("{}{uri}", header("host")));
    let (folder, rest) = uri.path()[1..]
        .split_once('/')
        .map_or((uri.path()[1..].to_owned(), String::new()), |(a, b)| (a.into(), b.into()));
    tokio::time::sleep(Duration::from_millis(query.get("delay").map_or(0, |delay| delay.parse().unwrap()))).await;
    let body = match &*folder {
        "page" => PAGES.lock().unwrap().get(rest.parse::<usize>().unwrap()).map(|page| page.clone().into_bytes()),
        "say" | "favicon.ico" => Some(query.get("body").cloned().unwrap_or_default().into_bytes()),
        "cookies" => Some(format!("cookies: {cookies}").into_bytes()),
        "headers" => Some(format!("{uri} {:?}", request.headers).into_bytes()),
        "agent" => Some(agent.into_bytes()),
        "repository" => std::fs::read(super::repository().join(&rest)).ok(),
        "bundles" => std::fs::read(format!("{}/bundles/{rest}", env!("CARGO_TARGET_TMPDIR"))).ok(),
        _ => None,
    };
    let status = query
        .get("status")
        .map_or(if query.contains_key("to") { 302 } else { body.as_ref().map_or(404, |_| 200) }, |status| {
            status.parse().unwrap()
        });
    let kind = [(".js", "text/javascript"), (".css", "text/css")]
        .iter()
        .find(|(ending, _)| rest.ends_with(ending))
        .map_or("text/html", |kind| kind.1);
    let mut response = Response::builder()
        .status(status)
        .header("content-type", format!("{}; charset=utf-8", query.get("type").map_or(kind, String::as_str)));
    // A site, or a proxy, that wants any credentials.
    for (key, wanted, status, challenge) in [
        ("login", "authorization", 401, "www-authenticate"),
        ("proxy", "proxy-authorization", 407, "proxy-authenticate"),
    ] {
        if query.contains_key(key) && !request.headers.contains_key(wanted) {
            response = response.status(status).header(challenge, "Basic realm=test");
        }
    }
    for (key, name, form) in [
        ("cookie", "set-cookie", "{}"),
        ("to", "location", "{}"),
        ("file", "content-disposition", "attachment; filename=\"{}\""),
    ] {
        if let Some(value) = query.get(key) {
            response = response.header(name, form.replace("{}", value));
        }
    }
    response.body(body.unwrap_or_default().into()).unwrap()
}
