//! Moves a slider or a spin button that is no `<input>` to a value, with the arrow keys.

use super::fill::Held;
use super::{Action, Subject};
use crate::go::settle::Expect;
use crate::{Code, Error, Result};
use serde_json::json;
use std::time::Duration;
use tokio::time::Instant;

const MOST_STEPS: f64 = 2500.0;

impl Action<'_> {
    /// A value that it cannot reach fails, and the old one is put back.
    pub(super) async fn step_to(&self, subject: &Subject, before: &Held, wanted: &str) -> Result<Held> {
        let wanted = number(wanted).ok_or_else(|| Error::new(Code::BadValue, "takes a number, as 12 or -3.5"))?;
        let start = number(&before.value)
            .ok_or_else(|| Error::new(Code::WrongElement, "does not say its value").hint("use `drag FROM TO`"))?;
        self.approach(subject, start, wanted).await?;
        self.settle().await?;
        let held = self.position(subject).await?;
        let reached = number(&held.value).unwrap_or(start);
        if is_same(reached, wanted) {
            return Ok(held);
        }
        let restored = is_same(self.approach(subject, reached, start).await?, start);
        let fate = if restored { "it has its old value" } else { "its old value could not be put back" };
        Err(Error::new(Code::NotHeld, format!("{} stopped at {reached}; {fate}", subject.label))
            .hint(format!("give a value that is on a step, and at most {MOST_STEPS} away; or use `drag FROM TO`")))
    }

    /// Steps until it has arrived, passed or stopped. Returns where it is.
    async fn approach(&self, subject: &Subject, mut now: f64, goal: f64) -> Result<f64> {
        let mut keys = if goal > now { ["ArrowUp", "ArrowDown"] } else { ["ArrowDown", "ArrowUp"] };
        let mut is_first = true;
        while !is_same(now, goal) {
            let last = now;
            now = self.step(subject, keys[0], last).await?;
            let steps = (goal - last) / (now - last);
            // Some sliders run the other way.
            if std::mem::take(&mut is_first) && steps.is_finite() && steps < 0.0 {
                keys.reverse();
            } else if !(1.0..=MOST_STEPS).contains(&steps) {
                break;
            }
        }
        Ok(now)
    }

    async fn step(&self, subject: &Subject, key: &str, from: f64) -> Result<f64> {
        self.press(&key.parse()?).await?;
        let read = async || Ok::<_, Error>(number(&self.position(subject).await?.value).unwrap_or(from));
        let now = read().await?;
        if now != from {
            return Ok(now);
        }
        let brief = Expect { frames: 1, ..self.expect.borrow().clone() };
        self.page.settle_document(&brief, Instant::now() + Duration::from_millis(300)).await?;
        read().await
    }

    /// One that is drawn anew at each key is followed by the focus.
    async fn position(&self, subject: &Subject) -> Result<Held> {
        match self.ask(subject, "readField", vec![]).await {
            Err(error) if error.code == Code::StaleRef => {
                self.page.ask::<Option<Held>>(&subject.element.document, "readFocused", json!([])).await?.ok_or(error)
            }
            held => held,
        }
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}
