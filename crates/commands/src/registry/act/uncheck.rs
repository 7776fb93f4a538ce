use crate::prelude::*;

/// Make a checkbox or a switch unchecked
#[derive(Args)]
pub struct Uncheck {
    /// The control, or its label
    #[arg(value_name = "TARGET")]
    target: Target,
}

impl Command for Uncheck {
    const EXAMPLE: &str = "uncheck r3";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let outcome = call.page().await?.set_checked(&self.target, false).await?;
        Ok(call.toggled("unchecked", outcome))
    }
}
