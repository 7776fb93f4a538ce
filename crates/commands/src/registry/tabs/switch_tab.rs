use crate::prelude::*;

/// Make a tab the active one, and show it
#[derive(Args)]
pub struct SwitchTab {
    /// From 0, as tabs lists them
    index: i64,
}

impl Command for SwitchTab {
    const EXAMPLE: &str = "switch-tab 1";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.report(None, call.page().await?.switch_tab(self.index).await?).with(json!({"index": self.index})))
    }
}
