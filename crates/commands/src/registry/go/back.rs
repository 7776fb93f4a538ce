use crate::prelude::*;

/// Go back one page
#[derive(Args)]
pub struct Back {}

impl Command for Back {
    const EXAMPLE: &str = "back";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.report(None, call.page().await?.traverse(-1).await?))
    }
}
