//! A browser that is borrowed from a Selenium Grid.

use crate::view::escape::{clipped, prose};
use crate::{Code, Error, Result};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::task::spawn_blocking;

/// A grid ends a session whose WebDriver side is silent, after five minutes by default.
pub const KEEP_ALIVE: Duration = Duration::from_secs(10);
const LIMIT: Duration = Duration::from_secs(25);

#[derive(Clone)]
pub struct Loan {
    /// Of its WebDriver session.
    url: String,
    pub endpoint: String,
}

fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().timeout_global(Some(LIMIT)).http_status_as_error(false).proxy(None).build().into()
}

impl Loan {
    pub async fn take(grid: &str, headed: bool) -> Result<Self> {
        let failed = |why: &str| {
            let message = format!("the grid at {grid} gave no browser: {}", prose(&clipped(why, 300)));
            Error::new(Code::LaunchFailed, message)
                .hint("check its http:// address, and that it has a free Chrome node")
        };
        let mut flags = vec![
            "--disable-blink-features=AutomationControlled",
            "--disable-background-networking",
            "--disable-component-update",
        ];
        flags.extend((!headed).then_some("--headless"));
        let wanted = json!({"capabilities": {"alwaysMatch": {"browserName": "chrome", "unhandledPromptBehavior": "ignore", "goog:chromeOptions": {"args": flags}}}});
        let sessions = format!("{grid}/session");
        let url = sessions.clone();
        let ask = move || {
            agent()
                .post(url)
                .content_type("application/json; charset=utf-8")
                .send(wanted.to_string())?
                .body_mut()
                .read_to_string()
        };
        let text = spawn_blocking(ask)
            .await
            .map_err(|error| failed(&error.to_string()))?
            .map_err(|error| failed(&error.to_string()))?;
        let answer = serde_json::from_str::<Value>(&text).unwrap_or_default()["value"].clone();
        let id = answer["sessionId"].as_str().ok_or_else(|| failed(answer["message"].as_str().unwrap_or(&text)))?;
        let loan = Self {
            url: format!("{sessions}/{id}"),
            endpoint: answer["capabilities"]["se:cdp"].as_str().unwrap_or_default().into(),
        };
        if loan.endpoint.is_empty() {
            loan.give_back().await;
            return Err(failed("its node offers no se:cdp endpoint"));
        }
        Ok(loan)
    }

    pub async fn keep_alive(&self) {
        let url = format!("{}/timeouts", self.url);
        let _ = spawn_blocking(move || agent().get(url).call().map(drop)).await;
    }

    pub async fn give_back(&self) {
        let url = self.url.clone();
        let _ = spawn_blocking(move || agent().delete(url).call().map(drop)).await;
    }
}
