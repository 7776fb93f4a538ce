use crate::Viewer;
use crate::prelude::*;
use std::time::Duration;
use tokio::time::{Instant, timeout};

/// Ask a person to take over, as for a login or a CAPTCHA: gives a link, where they press Done
#[derive(Args)]
pub struct Handoff {
    /// What the person is to do
    #[arg(required_unless_present = "wait", conflicts_with = "wait")]
    message: Option<String>,
    /// Wait until they are done, and show what changed. After a time-out, call it again
    #[arg(long)]
    wait: bool,
}

impl Command for Handoff {
    const EXAMPLE: &str = "handoff 'Please sign in'";
    const POLICY: Policy = Policy { waits: true, ..Policy::TELL };

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session()?;
        if let Some(message) = self.message {
            call.page().await?;
            let url = call.live.link(Viewer::Helping(session.clone()))?;
            session.set_handoff(Some(tabwire_engine::Handoff { message, done: false }));
            return Ok(Reply::said(format!(
                "give the user this link: {url} ; then {}",
                (call.spell)("handoff --wait")
            ))
            .with(json!({"url": url})));
        }
        session.handoff().ok_or_else(|| {
            Error::new(Code::Usage, "nobody has been asked for anything").hint("`handoff MESSAGE` first")
        })?;
        let not_yet =
            |_| Error::new(Code::Timeout, "the person has not pressed Done yet").hint("`handoff --wait` waits again");
        timeout(call.timeout.unwrap_or(Duration::from_secs(30)), session.handed_back()).await.map_err(not_yet)?;
        session.set_handoff(None);
        let report = call.page_within(Instant::now() + Duration::from_secs(10)).await?.current().await?;
        Ok(call.report(Some("the person is done".into()), report))
    }
}
