use crate::prelude::*;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use tabwire_engine::chrome::Release;

/// Fetch the current Chrome for Testing, for a machine that has no Chrome
///
/// It is then used before any other that is found. It does not update itself: run this again for a newer one.
#[derive(Args)]
pub struct Install {
    /// An address that has last-known-good-versions.json and VERSION/PLATFORM/chrome-PLATFORM.zip under it
    #[arg(long, value_name = "URL")]
    mirror: Option<String>,
}

/// It draws only on a terminal.
fn progress_bar(version: &str, length: Option<u64>) -> ProgressBar {
    let style =
        ProgressStyle::with_template("Chrome {msg} {wide_bar} {bytes}/{total_bytes} {eta}").expect("a valid template");
    length
        .map_or_else(ProgressBar::no_length, ProgressBar::new)
        .with_style(style)
        .with_message(version.to_owned())
        .with_finish(ProgressFinish::AndLeave)
}

impl LocalCommand for Install {
    const EXAMPLE: &str = "install";

    fn run(self, _: &crate::Globals) -> Result<Reply> {
        let mirror = self.mirror.as_deref().map(tabwire_engine::parse_address).transpose()?;
        let release = Release::current(mirror.as_ref().map(|url| url.as_str().trim_end_matches('/')))?;
        let is_new = !release.executable.is_file();
        if is_new {
            release.install(|download, length| progress_bar(&release.version, length).wrap_read(download))?;
        }
        let (done, path) =
            (if is_new { "installed" } else { "already installed:" }, release.executable.to_string_lossy());
        Ok(Reply::said(format!("{done} Chrome for Testing {} at {}", release.version, inner(&path)))
            .with(json!({"version": release.version, "path": path, "installed": is_new})))
    }
}
