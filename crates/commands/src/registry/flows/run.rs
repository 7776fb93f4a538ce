use crate::prelude::*;
use crate::script::{self, Work};
use crate::{Answer, Format};
use std::path::PathBuf;

/// Run several commands in one call, stopping at the first that fails
///
/// One command to a line, with quotes around an argument that has spaces. A line that starts with # is a comment.
#[derive(Args)]
pub struct Run {
    /// The script, or - for standard input
    #[arg(required_unless_present = "lines", conflicts_with = "lines")]
    file: Option<PathBuf>,
    /// A line of the script
    #[arg(short = 'c', value_name = "LINE")]
    lines: Vec<String>,
    /// The value of {{NAME}}, which stays one argument whatever is in it
    #[arg(long = "var", value_name = "NAME=VALUE", value_parser = |pair: &str| pair.split_once('=').map(|(name, value)| (name.to_owned(), value.to_owned())).ok_or("it has no ="))]
    variables: Vec<(String, String)>,
}

impl Command for Run {
    const EXAMPLE: &str = "run -c 'nav example.com' -c 'click \"a[href]\"'";
    const POLICY: Policy = Policy { reads_stdin: true, ..Policy::READ };

    fn check(&self) -> Result<()> {
        if self.lines.is_empty() {
            Ok(())
        } else {
            script::parse(&self.lines.join("\n"), &self.variables, None).map(drop)
        }
    }

    async fn run(self, call: &Call) -> Result<Reply> {
        let text = match self.file {
            Some(file) if file.as_os_str() == "-" => call.stdin()?.into(),
            Some(file) => call.read(&file)?,
            None => self.lines.join("\n"),
        };
        let steps = script::parse(&text, &self.variables, call.timeout.map(|timeout| timeout.as_secs_f64()))?;
        let (count, mut all, mut objects) = (steps.len(), Reply::default(), Vec::new());
        for (step, number) in steps.into_iter().zip(1..) {
            let (name, result) = match step.work {
                Work::Help(text) => ("help", Ok(Reply::data(text.clone()).with(json!({"help": text})))),
                Work::Command(command) => (command.spec.name, command.run_now(call).await),
            };
            let reply = match result {
                Ok(reply) => reply,
                Err(error) => {
                    let message =
                        format!("step {number} of {count} ({name}, line {}) failed: {}", step.line, error.message);
                    all.notices = call.session().map(|session| session.take_notices(true)).unwrap_or_default();
                    all =
                        Reply { failure: Some(Error { message, ..error }), ..all }.with(json!({"failed_step": number}));
                    break;
                }
            };
            let answer = Answer::of(Ok(reply), call, None);
            if call.format == Format::Json {
                objects.extend(serde_json::from_str::<serde_json::Value>(&answer.out));
            } else {
                let heading = if count > 1 { format!("[step {number}: {name}]\n") } else { String::new() };
                all.text.extend([
                    &*heading,
                    &answer.lead,
                    &answer.err,
                    answer.out.trim_end_matches('\n'),
                    if answer.out.is_empty() { "" } else { "\n" },
                ]);
                all.images.extend(answer.images);
            }
        }
        Ok(all.with(json!({"steps": objects})))
    }
}
