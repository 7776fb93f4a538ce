use crate::prelude::*;
use crate::{Format, Viewer};

/// Give a link to a live view of every session, with each command and reply beside it
///
/// The link that an MCP client asks for shows its own session alone.
#[derive(Args)]
pub struct Watch {}

impl Command for Watch {
    const EXAMPLE: &str = "watch";
    const POLICY: Policy = Policy::ASIDE;

    async fn run(self, call: &Call) -> Result<Reply> {
        call.page().await?;
        let url =
            call.live.link(if call.format == Format::Tool { Viewer::Of(call.session()?) } else { Viewer::OfAll })?;
        Ok(Reply::said(format!("watch at {url}")).with(json!({"url": url})))
    }
}
