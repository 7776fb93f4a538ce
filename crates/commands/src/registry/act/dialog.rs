use crate::prelude::*;

/// Answer a confirm, a prompt or an "unsaved changes" dialog
#[derive(Args)]
pub struct Dialog {
    /// Left out, the open dialog is shown
    #[arg(value_enum, ignore_case = true)]
    answer: Option<Answer>,
    /// The answer to a prompt
    text: Option<String>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Answer {
    Accept,
    Dismiss,
}

impl Command for Dialog {
    const EXAMPLE: &str = "dialog accept";
    const POLICY: Policy = Policy { tells: true, recorded: true, ..Policy::ASIDE };

    async fn run(self, call: &Call) -> Result<Reply> {
        let Some(answer) = self.answer else {
            let open = call.session()?.dialog();
            let fields =
                json!({"dialog": open.as_ref().map(|dialog| json!({"type": dialog.kind, "message": dialog.message}))});
            return Ok(Reply::said(open.map_or("no dialog is open".into(), |dialog| dialog.describe())).with(fields));
        };
        let accept = answer == Answer::Accept;
        let report = call.page().await?.answer_dialog(accept, self.text).await?;
        Ok(call.report(Some(if accept { "accepted" } else { "dismissed" }.into()), report))
    }
}
