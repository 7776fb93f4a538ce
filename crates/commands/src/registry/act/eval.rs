use crate::prelude::*;
use serde_json::Value;

/// Run JavaScript in the page, and print its result
///
/// Takes an expression, statements, a function or await. A string is printed as it is, and the rest as JSON.
#[derive(Args)]
pub struct Eval {
    /// The script, or - for standard input
    script: String,
    /// Pass this element to the function; a script has it as el
    #[arg(long, value_name = "TARGET")]
    on: Option<Target>,
}

impl Command for Eval {
    const EXAMPLE: &str = "eval 'el => el.href' --on r5";
    const POLICY: Policy = Policy { reads_stdin: true, recorded: true, ..Policy::READ };

    async fn run(self, call: &Call) -> Result<Reply> {
        let script = if self.script == "-" { call.stdin()? } else { &self.script };
        Ok(match call.page().await?.eval(script, self.on.as_ref()).await? {
            result if call.format == crate::Format::Json => Reply::default().with(json!({"result": result})),
            Some(Value::String(text)) => Reply::data(text),
            result => Reply::data(result.map_or("undefined".into(), |value| value.to_string())),
        })
    }
}
