use crate::prelude::*;

/// Move the pointer over an element
#[derive(Args)]
pub struct Hover {
    /// The element
    #[arg(value_name = "TARGET")]
    target: Target,
}

impl Command for Hover {
    const EXAMPLE: &str = "hover r7";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        Ok(call.acted("hovering over", call.page().await?.hover(&self.target).await?))
    }
}
