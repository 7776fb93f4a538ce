use crate::prelude::*;
use crate::present::{left_out, span};
use tabwire_engine::view::escape::prose;

const LEVELS: [&str; 4] = ["error", "warning", "info", "debug"];

/// List what pages printed, and their uncaught errors, since the last call
#[derive(Args)]
pub struct Console {
    /// Only this level and those above it
    #[arg(long, value_parser = LEVELS, ignore_case = true)]
    level: Option<String>,
    /// Those that were listed before too
    #[arg(long)]
    all: bool,
    /// Another page of the last list
    #[arg(long, value_name = "N")]
    page: Option<usize>,
}

impl Command for Console {
    const EXAMPLE: &str = "console --level warning";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let listed = call.page().await?.console(span(self.all, self.page)).await?;
        let (note, dropped, mut messages) = (left_out(&listed), listed.dropped, listed.entries);
        let rank = |level: &str| LEVELS.iter().position(|other| other.eq_ignore_ascii_case(level));
        messages.retain(|(_, message)| self.level.as_ref().is_none_or(|least| rank(message.level) <= rank(least)));
        let lines = messages.iter().map(|(_, message)| {
            format!(
                "[{}] {}\n",
                format!("{} {}", message.level, inner(&message.source)).trim_end(),
                prose(&message.text)
            )
        });
        let objects: Vec<_> = messages
            .iter()
            .map(|(_, message)| json!({"level": message.level, "text": message.text, "source": message.source}))
            .collect();
        Ok(call
            .listing("message", lines.collect(), &note, self.page)?
            .with(json!({"messages": objects, "dropped": dropped})))
    }
}
