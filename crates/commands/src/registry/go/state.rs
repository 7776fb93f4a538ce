use crate::prelude::*;
use crate::present::{counted, heading, place};

/// Give the page's address, title and scroll offset
#[derive(Args)]
pub struct State {}

impl Command for State {
    const EXAMPLE: &str = "state";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let facts = call.page().await?.facts().await?;
        let (width, height) = (facts.viewport.width, facts.viewport.height);
        let tabs = counted(call.session()?.tab_count(), "tab");
        let text = format!("[viewport {width}×{height} at {} of {}; {tabs}]\n", facts.scroll, facts.size.height);
        Ok(Reply { lead: heading(&facts), ..Reply::lines(text) }
            .with(place(&facts))
            .with(json!({"viewport": {"width": width, "height": height}})))
    }
}
