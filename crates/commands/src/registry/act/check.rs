use crate::prelude::*;

/// Make a checkbox, a radio button or a switch checked
#[derive(Args)]
pub struct Check {
    /// The control, or its label
    #[arg(value_name = "TARGET")]
    target: Target,
}

impl Command for Check {
    const EXAMPLE: &str = "check r3";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let outcome = call.page().await?.set_checked(&self.target, true).await?;
        Ok(call.toggled("checked", outcome))
    }
}
