use crate::prelude::*;
use tabwire_engine::act::Choice;

/// Choose options of a select, a listbox or a combobox
///
/// A `<select multiple>` then holds just these. A list that the page draws itself keeps its earlier choices too.
#[derive(Args)]
pub struct Select {
    /// The list
    #[arg(value_name = "TARGET")]
    target: Target,
    /// By value, else by visible text or its first line; several for a multi-select
    #[arg(value_name = "OPTION", required_unless_present = "index", conflicts_with = "index")]
    values: Vec<String>,
    /// By position, from 0
    #[arg(long, value_name = "N")]
    index: Option<usize>,
}

impl Command for Select {
    const EXAMPLE: &str = "select r4 Norway";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let mut outcome =
            call.page().await?.select(&self.target, &Choice { values: self.values, index: self.index }).await?;
        let labels = outcome.result.take().unwrap_or_default();
        let verb = format!("selected {}in", labels.iter().map(|label| quoted(label, 100) + " ").collect::<String>());
        Ok(call.acted(&verb, outcome).with(json!({"selected": labels})))
    }
}
