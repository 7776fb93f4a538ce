use crate::prelude::*;
use crate::present::counted;

/// Close every tab but the first
#[derive(Args)]
pub struct Cleanup {}

impl Command for Cleanup {
    const EXAMPLE: &str = "cleanup";
    const POLICY: Policy = Policy { recorded: true, ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session()?;
        call.engine.open_tabs(&session).await?;
        let others = session.tab_count() - 1;
        for _ in 0..others {
            let _ = session.close_tab(1).await;
        }
        let listing = super::list::listing(&session.list_tabs().await);
        Ok(Reply { lead: format!("[closed {}]\n", counted(others, "tab")), ..listing }.with(json!({"closed": others})))
    }
}
