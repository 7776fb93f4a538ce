use crate::prelude::*;
use tabwire_engine::act::{self, Scrolled};

/// Further than any page is long.
const ALL_THE_WAY: u32 = 100_000_000;

/// Scroll the page or a pane, and show what came into view
#[derive(Args)]
pub struct Scroll {
    /// up, down, left, right, top, bottom, or pixels down (up with a minus)
    #[arg(value_name = "WHERE", value_parser = way)]
    way: act::Scroll,
    /// How far up, down, left or right; most of a screen by default
    pixels: Option<u32>,
    /// The pane, or an element in it
    #[arg(long = "in", value_name = "TARGET")]
    within: Option<Target>,
}

fn way(word: &str) -> Result<act::Scroll, &'static str> {
    let (sideways, sign, pixels) = match word.trim().to_lowercase().as_str() {
        "up" => (false, -1, None),
        "down" => (false, 1, None),
        "left" => (true, -1, None),
        "right" => (true, 1, None),
        "top" => (false, -1, Some(ALL_THE_WAY)),
        "bottom" => (false, 1, Some(ALL_THE_WAY)),
        number => {
            let pixels: i32 = number
                .trim_end_matches("px")
                .parse()
                .map_err(|_| "give up, down, left, right, top, bottom or a number of pixels")?;
            (false, if pixels < 0 { -1 } else { 1 }, Some(pixels.unsigned_abs()))
        }
    };
    Ok(act::Scroll { sideways, sign, pixels })
}

impl Command for Scroll {
    const EXAMPLE: &str = "scroll down --in r12";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let outcome = call
            .page()
            .await?
            .scroll(self.within.as_ref(), act::Scroll { pixels: self.way.pixels.or(self.pixels), ..self.way })
            .await?;
        let Some(Scrolled { from, to, range, top }) = outcome.result else {
            return Ok(call.acted("scrolled", outcome));
        };
        let done = format!("{} {to} of {range}", if from == to { "did not move: already at" } else { "scrolled to" });
        Ok(call.report(Some(done), outcome.report).with(json!({"scroll": top, "moved": (to - from).abs()})))
    }
}
