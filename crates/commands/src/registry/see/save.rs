use crate::prelude::*;
use std::path::PathBuf;

/// Save the file that the tab shows, such as a PDF or an image, with the session's logins
#[derive(Args)]
pub struct Save {
    /// Left out, it goes to the download folder
    path: Option<PathBuf>,
    /// Fetch this address instead
    #[arg(long)]
    url: Option<String>,
}

impl Command for Save {
    const EXAMPLE: &str = "save invoice.pdf";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        let url = self.url.as_deref().map(tabwire_engine::parse_address).transpose()?.or(page.address());
        let url = url.ok_or_else(|| Error::new(Code::BadUrl, "the tab shows nothing from the web"))?;
        let name = url.path_segments().and_then(|mut segments| segments.next_back()).unwrap_or_default();
        call.save(self.path, name, async |file| page.fetch(&url, file).await).await
    }
}
