//! Moves a slider or a spin button that is no `<input>` to a value, with the arrow keys.

use super::fill::Held;
use super::{Action, Subject};
use crate::go::settle::Expect;
use crate::{Code, Error, Result};
use std::time::Duration;
use tokio::time::Instant;

const MOST_STEPS: f64 = 1000.0;

impl Action<'_> {
    /// A value that it cannot reach fails, and the old one is put back.
    pub(super) async fn step_to(&self, subject: &Subject, before: &Held, wanted: &str) -> Result<Held> {
        let wanted = number(wanted).ok_or_else(|| Error::new(Code::BadValue, "takes a number, as 12 or -3.5"))?;
        let start = number(&before.value)
            .ok_or_else(|| Error::new(Code::WrongElement, "does not say its value").hint("use `drag FROM TO`"))?;
        self.approach(subject, start, wanted).await?;
        self.settle().await?;
        let held: Held = self.ask(subject, "readField", vec![]).await?;
        let reached = number(&held.value).unwrap_or(start);
        if is_same(reached, wanted) {
            return Ok(held);
        }
        let restored = is_same(self.approach(subject, reached, start).await?, start);
        let fate = if restored { "it has its old value" } else { "its old value could not be put back" };
        Err(Error::new(Code::NotHeld, format!("{} stopped at {reached}; {fate}", subject.label))
            .hint("give a value that it has a step for, or use `drag FROM TO`"))
    }

    /// Steps until it has arrived, passed or stopped. Returns where it is.
    async fn approach(&self, subject: &Subject, mut now: f64, goal: f64) -> Result<f64> {
        let rises = goal > now;
        let key = if rises { "ArrowUp" } else { "ArrowDown" }.parse()?;
        while !is_same(now, goal) && (goal > now) == rises {
            self.press(&key).await?;
            let mut next = self.position(subject).await?;
            if next == Some(now) {
                let brief = Expect { frames: 1, ..self.expect.borrow().clone() };
                self.page.settle_document(&brief, Instant::now() + Duration::from_millis(300)).await?;
                next = self.position(subject).await?;
            }
            let last = now;
            now = next.unwrap_or(last);
            if !(0.0..=MOST_STEPS).contains(&((goal - last) / (now - last))) {
                break;
            }
        }
        Ok(now)
    }

    async fn position(&self, subject: &Subject) -> Result<Option<f64>> {
        Ok(number(&self.ask::<Held>(subject, "readField", vec![]).await?.value))
    }
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

fn is_same(a: f64, b: f64) -> bool {
    (a - b).abs() < 1e-9
}
