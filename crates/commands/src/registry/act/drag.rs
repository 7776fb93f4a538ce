use crate::prelude::*;
use crate::present::bracketed;
use tabwire_engine::act::Place;

/// Drag from one element or point to another
#[derive(Args)]
pub struct Drag {
    /// A target, or X,Y in the viewport
    from: String,
    /// A target, or X,Y in the viewport
    to: String,
}

impl Command for Drag {
    const EXAMPLE: &str = "drag r5 640,300";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let [from, to] = [self.from, self.to]
            .map(|text| crate::words::point(&text).map_or_else(|| Place::Target(text.into()), Place::Point));
        let outcome = call.page().await?.drag(&from, &to).await?;
        let onto = outcome.result.map_or(String::new(), |place| format!(" to {}", bracketed(&place)));
        Ok(call.report(Some(format!("dragged {}{onto}", bracketed(&outcome.subject))), outcome.report))
    }
}
