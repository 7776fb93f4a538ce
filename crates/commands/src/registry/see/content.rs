use crate::prelude::*;

/// Print the visible text or the HTML of the page, or of one element
#[derive(Args)]
pub struct Content {
    /// The element; its first match
    #[arg(value_name = "TARGET")]
    target: Option<Target>,
    /// The markup, not the text
    #[arg(long)]
    html: bool,
}

impl Command for Content {
    const EXAMPLE: &str = "content main";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let content = call.page().await?.content(self.target.as_ref(), self.html).await?;
        Ok(if call.format == crate::Format::Json {
            Reply::default().with(json!({"content": content}))
        } else {
            Reply::data(content)
        })
    }
}
