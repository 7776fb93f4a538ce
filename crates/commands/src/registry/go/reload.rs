use crate::prelude::*;

/// Load the page again
#[derive(Args)]
pub struct Reload {}

impl Command for Reload {
    const EXAMPLE: &str = "reload";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.report(None, call.page().await?.reload().await?))
    }
}
