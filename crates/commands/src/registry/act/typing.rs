use crate::prelude::*;
use crate::present::{bracketed, field};
use std::time::Duration;
use tabwire_engine::act::Typing;

/// Clear a field, then type into it key by key
#[derive(Args)]
pub struct Type {
    /// The field
    #[arg(value_name = "TARGET")]
    target: Target,
    /// A line break presses Enter; \n is just two characters
    text: String,
    /// Keep what the field holds
    #[arg(long)]
    append: bool,
    /// Click the field first
    #[arg(long)]
    click: bool,
    /// The pause between keys
    #[arg(long, value_name = "MS", default_value_t = 0, value_parser = clap::value_parser!(u64).range(..=10_000))]
    delay: u64,
}

impl Command for Type {
    const EXAMPLE: &str = "type r3 'new yo'";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let typing = Typing { append: self.append, click: self.click, delay: Duration::from_millis(self.delay) };
        let pauses = typing.delay.saturating_mul(self.text.chars().count().try_into().unwrap_or(u32::MAX));
        let outcome =
            call.page_within(call.limits.deadline + pauses).await?.type_text(&self.target, &self.text, typing).await?;
        let typed = outcome.result.as_ref();
        let into = typed.and_then(|typed| field(typed, &outcome.report)).unwrap_or_else(|| bracketed(&outcome.subject));
        let fields = json!({"value": typed.and_then(|typed| typed.value.as_ref())});
        let first = if typed.is_some_and(|typed| typed.cleared) { "cleared and " } else { "" };
        Ok(call.report(Some(format!("{first}typed into {into}")), outcome.report).with(fields))
    }
}
