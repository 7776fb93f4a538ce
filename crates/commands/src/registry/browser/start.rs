use crate::prelude::*;

/// Start the browser, if it is not running. Any page command does so too
#[derive(Args)]
pub struct Start {}

impl Command for Start {
    const EXAMPLE: &str = "start --headed";
    const POLICY: Policy = Policy::ASIDE;

    async fn run(self, call: &Call) -> Result<Reply> {
        call.page().await?;
        let running = call.engine.running().ok_or_else(|| Error::new(Code::NoSession, "the browser was stopped"))?;
        let done = if call.was_running { "already running" } else { "started" };
        let mut reply = Reply::said(format!("{done}: {}", super::status::summary(call, &running)));
        let secrets = call.engine.secrets.names();
        if !secrets.is_empty() {
            reply.text = format!("[fill these in by name, as values: {}]\n", secrets.join(", "));
        }
        Ok(reply.with(super::status::fields(call, &running)).with(json!({"already_running": call.was_running})))
    }
}
