use crate::prelude::*;
use tabwire_engine::TabInfo;
use tabwire_engine::view::escape::clipped;

/// List the session's tabs
#[derive(Args)]
pub struct Tabs {}

pub fn listing(tabs: &[TabInfo]) -> Reply {
    let line = |(index, tab): (usize, &TabInfo)| {
        format!(
            "[tab {index} {} {}{}]\n",
            quoted(&tab.title, 100),
            inner(&clipped(&tab.url, 200)),
            if tab.active { " active" } else { "" }
        )
    };
    let object = |(index, tab): (usize, &TabInfo)| json!({"index": index, "url": tab.url, "title": tab.title, "target_id": tab.target_id, "active": tab.active});
    Reply::lines(tabs.iter().enumerate().map(line).collect())
        .with(json!({"tabs": tabs.iter().enumerate().map(object).collect::<Vec<_>>()}))
}

impl Command for Tabs {
    const EXAMPLE: &str = "tabs";
    const POLICY: Policy = Policy::ASIDE;

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session()?;
        call.engine.open_tabs(&session).await?;
        Ok(listing(&session.list_tabs().await))
    }
}
