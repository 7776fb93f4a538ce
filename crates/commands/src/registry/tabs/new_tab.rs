use crate::prelude::*;
use tabwire_engine::parse_address;

/// Open a tab, and make it the active one
#[derive(Args)]
pub struct NewTab {
    /// The page to go to there
    url: Option<String>,
}

impl Command for NewTab {
    const EXAMPLE: &str = "new-tab example.com";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        let (session, url) = (call.session()?, self.url.as_deref().map(parse_address).transpose()?);
        let page = call.page().await?;
        url.iter().try_for_each(|url| page.admit(url))?;
        let page = page.new_tab().await?;
        let index = session.tab_count() - 1;
        let report = match &url {
            Some(url) => page.navigate(url).await,
            None => page.current().await,
        };
        let report =
            report.map_err(|error| Error { message: format!("{error}; the new tab {index} is active"), ..error })?;
        Ok(call
            .report(Some(format!("opened tab {index}")), report)
            .with(json!({"index": index, "tabs_open": session.tab_count()})))
    }
}
