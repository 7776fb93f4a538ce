use crate::prelude::*;

/// Close a tab other than the first
#[derive(Args)]
pub struct CloseTab {
    /// From 0, as tabs lists them; the active tab by default
    index: Option<i64>,
}

impl Command for CloseTab {
    const EXAMPLE: &str = "close-tab 2";
    const POLICY: Policy = Policy { recorded: true, ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session()?;
        call.engine.open_tabs(&session).await?;
        let index = self.index.unwrap_or_else(|| session.active_index() as i64);
        if index == 0 {
            return Err(Error::new(Code::Forbidden, "tab 0 cannot be closed").hint("`nav URL` gives it another page"));
        }
        session.close_tab(index).await?;
        let tabs = session.list_tabs().await;
        Ok(Reply { lead: format!("[closed tab {index}]\n"), ..super::list::listing(&tabs) })
    }
}
