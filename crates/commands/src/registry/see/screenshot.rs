use crate::prelude::*;
use base64::prelude::{BASE64_STANDARD, Engine};
use std::{fs, path::PathBuf};
use tabwire_engine::{Picture, Region};

/// Models refuse or shrink a picture with a longer side.
const LONGEST_SIDE: u32 = 2000;

/// Save a picture of the viewport, the whole page or one element
#[derive(Args)]
pub struct Screenshot {
    /// A PNG, or a JPEG if it ends in .jpg; each session has its own default
    path: Option<PathBuf>,
    /// The whole page
    #[arg(long)]
    full: bool,
    /// Only this element
    #[arg(long, value_name = "TARGET", conflicts_with = "full")]
    of: Option<Target>,
    /// Draw each control's ref on it
    #[arg(long)]
    refs: bool,
}

impl Command for Screenshot {
    const EXAMPLE: &str = "screenshot page.png --full";
    const POLICY: Policy = Policy::READ;

    async fn run(self, call: &Call) -> Result<Reply> {
        let region = self.of.map_or(if self.full { Region::Page } else { Region::Viewport }, Region::Element);
        let path = match self.path {
            Some(path) => call.path(&path)?,
            None if call.format == crate::Format::Tool => {
                let shot = call
                    .page()
                    .await?
                    .screenshot(&region, Picture { jpeg: false, refs: self.refs, longest_side: Some(LONGEST_SIDE) })
                    .await?;
                let left = (shot.left > 0).then(|| {
                    format!("[the last {} px are not shown; scroll there for a picture of them]\n", shot.left)
                });
                return Ok(Reply { images: shot.tiles, ..Reply::lines(left.unwrap_or_default()) });
            }
            None => call.engine.folders.made("screenshots")?.join(format!("{}.png", call.session()?.name)),
        };
        let jpeg = path
            .extension()
            .is_some_and(|ending| ending.eq_ignore_ascii_case("jpg") || ending.eq_ignore_ascii_case("jpeg"));
        let shot =
            call.page().await?.screenshot(&region, Picture { jpeg, refs: self.refs, longest_side: None }).await?;
        let bytes = BASE64_STANDARD.decode(&shot.tiles[0]).ok().filter(|bytes| !bytes.is_empty());
        let bytes = bytes.ok_or_else(|| Error::new(Code::Limit, "Chrome could not draw so large a picture"))?;
        path.parent()
            .into_iter()
            .try_for_each(fs::create_dir_all)
            .and_then(|()| fs::write(&path, bytes))
            .map_err(|error| Error::file("write", &path, &error))?;
        Ok(Reply::said(format!("saved {}", inner(&path.to_string_lossy())))
            .with(json!({"path": path.to_string_lossy()})))
    }
}
