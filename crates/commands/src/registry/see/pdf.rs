use crate::prelude::*;
use std::path::PathBuf;

/// Print the page to a PDF file
#[derive(Args)]
pub struct Pdf {
    /// Left out, it goes to the download folder
    path: Option<PathBuf>,
    /// On its side
    #[arg(long)]
    landscape: bool,
}

impl Command for Pdf {
    const EXAMPLE: &str = "pdf receipt.pdf";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        call.save(self.path, "page.pdf", async |file| page.print(self.landscape, file).await).await
    }
}
