//! Waits for the page to meet a condition that the caller names.

use crate::see::look::Focus;
use crate::view::escape::{prose, quoted};
use crate::view::fold;
use crate::{Code, Error, Page, Report, Result, Target};
use serde_json::{Value, json};
use std::time::Duration;
use tokio::time::Instant;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Presence {
    Attached,
    Visible,
    /// Not visible, or not there.
    Hidden,
}

pub enum Condition {
    Element(Target, Presence),
    Text(String, Presence),
    /// A part of the address, in which `*` stands for anything.
    Url(String),
    Script(String),
}

impl Page {
    /// Fails once `limit` has passed.
    pub async fn wait(&self, condition: &Condition, limit: Duration) -> Result<Report> {
        let until = Instant::now() + limit;
        while !self.persist(async || self.holds(condition).await).await? {
            if Instant::now() >= until {
                let what = match condition {
                    Condition::Element(target, presence) => {
                        format!("{} to be {}", prose(&target.to_string()), format!("{presence:?}").to_lowercase())
                    }
                    Condition::Text(text, Presence::Hidden) => format!("the text {} to go", quoted(text, 200)),
                    Condition::Text(text, _) => format!("the text {}", quoted(text, 200)),
                    Condition::Url(pattern) => {
                        format!("an address like {}; it is {}", quoted(pattern, 200), prose(&self.tab.url.borrow()))
                    }
                    Condition::Script(_) => "the script to give a true value".into(),
                };
                let message = format!("Timeout of {} s exceeded while waiting for {what}", limit.as_secs_f64());
                return Err(Error::new(Code::Timeout, message).hint("`snapshot` shows what the page has now"));
            }
            self.next_change(until).await?;
        }
        self.current().await
    }

    async fn holds(&self, condition: &Condition) -> Result<bool> {
        Ok(match condition {
            Condition::Element(target, presence) => {
                let matches = self.matches(target).await?;
                let found = if *presence == Presence::Attached { matches.any } else { matches.shown };
                found.is_empty() == (*presence == Presence::Hidden)
            }
            Condition::Text(text, presence) => self.shows_text(&fold(text)).await? != (*presence == Presence::Hidden),
            Condition::Url(pattern) => crate::is_like(&self.facts().await?.url, pattern),
            Condition::Script(script) => match self.eval(script, None).await {
                // What the script reads may simply not be there yet.
                Err(error) if error.code == Code::ScriptError && !error.message.starts_with("SyntaxError") => false,
                value => value?.is_some_and(|value| ![Value::Null, json!(false), json!(0), json!("")].contains(&value)),
            },
        })
    }

    async fn shows_text(&self, wanted: &str) -> Result<bool> {
        let view = self.look(&Focus::default()).await?.view;
        let lines: Vec<_> = view.lines().map(|line| crate::see::find::plain_text(&view, line)).collect();
        Ok(fold(&lines.join(" ")).contains(wanted))
    }
}
