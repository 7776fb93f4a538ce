use crate::prelude::*;
use crate::present::counted;
use std::path::PathBuf;

/// Give files to a file input, seen or not, or to the button that asks for them
#[derive(Args)]
pub struct Upload {
    /// The input or the button
    #[arg(value_name = "TARGET")]
    target: Target,
    /// Relative to the caller's folder
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

impl Command for Upload {
    const EXAMPLE: &str = "upload r8 cv.pdf";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        // Chrome takes a path that does not exist, and says nothing.
        let readable = |path: &PathBuf| {
            let path = call.path(path)?;
            let is_file = std::fs::metadata(&path).and_then(|facts| {
                if facts.is_file() {
                    std::fs::File::open(&path)
                } else {
                    Err(std::io::Error::other("it is not a file"))
                }
            });
            is_file.map_err(|error| Error::file("read", &path, &error)).map(|_| path)
        };
        let files = self
            .files
            .iter()
            .map(readable)
            .collect::<Result<Vec<_>>>()
            .map_err(|error| Error { sent: Some(false), ..error })?;
        let outcome = call.page().await?.upload(&self.target, &files).await?;
        Ok(call.acted(&format!("gave {} to", counted(files.len(), "file")), outcome))
    }
}
