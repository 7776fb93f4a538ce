use crate::prelude::*;

/// Print what this session did, as a script for run
///
/// Refs become role "name" targets. A password becomes {{PASSWORD}}, which run takes with --var.
#[derive(Args)]
pub struct History {
    /// Forget it afterwards, to record the next flow alone
    #[arg(long)]
    clear: bool,
}

impl Command for History {
    const EXAMPLE: &str = "history";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let session = call.session()?;
        let mut history = session.history.borrow_mut();
        let cut = (history.dropped > 0).then(|| format!("# {} earlier steps are no longer kept", history.dropped));
        let lines: Vec<String> = cut.into_iter().chain(history.lines.iter().cloned()).collect();
        if self.clear {
            *history = Default::default();
        }
        Ok(Reply::data(lines.join("\n")).with(json!({"lines": lines})))
    }
}
