//! A Chrome with an open debugging port, and a way to ask it things behind tabwire's back.

use super::User;
use serde_json::Value;
use tabwire_cdp::{Call, Connection};

pub struct Chrome {
    /// Who started it, and whose own tab it has.
    pub owner: User,
    pub url: String,
}

impl Chrome {
    pub fn new() -> Self {
        let port = super::free_port().to_string();
        let owner = User::new();
        assert_eq!(owner.json(&["start", "--debug-port", &port])["port"].to_string(), port);
        let chrome = Self { owner, url: format!("http://127.0.0.1:{port}") };
        super::eventually("the port opens", || ureq::get(&chrome.url).call().is_ok());
        chrome
    }

    pub fn get(&self, path: &str) -> Value {
        let mut response = ureq::get(format!("{}{path}", self.url)).call().unwrap();
        serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap()
    }

    pub fn pages(&self) -> Vec<Value> {
        self.get("/json/list").as_array().unwrap().iter().filter(|target| target["type"] == "page").cloned().collect()
    }

    /// Makes one call in the only page.
    pub fn call<C: Call>(&self, call: C) -> C::Reply {
        let address = self.pages()[0]["webSocketDebuggerUrl"].as_str().unwrap().parse().unwrap();
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        tokio::task::LocalSet::new().block_on(&runtime, async {
            Connection::over_websocket(&address).await.unwrap().link(None).call(call).await.unwrap()
        })
    }
}
