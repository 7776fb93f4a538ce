use crate::prelude::*;
use crate::present::counted;

/// End this session, and the browser unless other sessions remain. Logins are kept
#[derive(Args)]
pub struct Stop {
    /// End every session
    #[arg(long)]
    all: bool,
}

fn not_running() -> Reply {
    Reply::said("not running").with(json!({"stopped": false}))
}

impl Command for Stop {
    const EXAMPLE: &str = "stop";
    const POLICY: Policy = Policy { offline: Some(not_running), ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let (engine, name) = (call.engine.clone(), call.caller.globals.session_name().to_owned());
        // Chrome must be given its clean close even if the caller does not wait for it.
        let ending = tokio::task::spawn_local(async move {
            if self.all { engine.end_all().await } else { engine.end_session(&name).await }
        });
        let stopped = ending.await.unwrap_or(false);
        let done = if stopped { "stopped" } else { "this session is not running" };
        let reply = match call.engine.sessions().len() {
            0 if !stopped => return Ok(not_running()),
            0 => Reply::said(done),
            others => Reply::said(format!(
                "{done}; the browser stays for {}, until {}",
                counted(others, "other session"),
                (call.spell)("stop --all")
            )),
        };
        Ok(reply.with(json!({"stopped": stopped})))
    }
}
