use crate::prelude::*;

/// Go forward one page
#[derive(Args)]
pub struct Forward {}

impl Command for Forward {
    const EXAMPLE: &str = "forward";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.report(None, call.page().await?.traverse(1).await?))
    }
}
