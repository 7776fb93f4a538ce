//! The one rule for which local files a session may reach, by any route.

use crate::view::escape::inner;
use crate::{Code, Error, Result, Session};
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};
use url::Url;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Files {
    /// The caller is the user, and may reach what the user may.
    #[default]
    Any,
    /// A real path, with no links in it.
    Under(PathBuf),
    None,
}

impl Files {
    /// The real path of a file that may be read or written. It need not exist.
    pub fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let refuse = |why: String| {
            let message = format!("{} is {why}", inner(&path.to_string_lossy()));
            Err(Error::new(Code::Forbidden, message)
                .hint("the user can allow a folder by starting the server with --files DIR"))
        };
        match (self, real_path(path)) {
            (Self::Any, _) => Ok(path.into()),
            (Self::Under(folder), Some(real)) if real.starts_with(folder) => Ok(real),
            (Self::Under(folder), _) => refuse(format!("outside the allowed folder {}", folder.display())),
            (Self::None, _) => refuse("a local file, and none is allowed".into()),
        }
    }

    /// Fails for an address that leads to a file that is not allowed. Chrome's own pages can reach any.
    pub(crate) fn admit(&self, url: &Url) -> Result<()> {
        let barred = || {
            Error::new(Code::Forbidden, format!("{} may not be opened", inner(url.as_str())))
                .hint("open an http or https address")
        };
        match url.scheme() {
            _ if *self == Self::Any => Ok(()),
            "http" | "https" | "data" | "blob" => Ok(()),
            "about" if url.path() == "blank" => Ok(()),
            "file" => self.resolve(&url.to_file_path().map_err(|()| barred())?).map(drop),
            _ => Err(barred()),
        }
    }
}

/// Follows every link in the part of the path that exists. `None` if the rest could lead anywhere.
fn real_path(path: &Path) -> Option<PathBuf> {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok())?;
    let rest = path.strip_prefix(existing).ok()?;
    let mut real = existing.canonicalize().ok()?;
    real.extend(rest);
    rest.components().all(|part| matches!(part, Component::Normal(_))).then_some(real)
}

impl Session {
    /// Checks an address that the caller gave. A local page can link to other files, or frame them,
    /// so from the first one on, the browser's own requests are checked too.
    pub(crate) fn admit(&self, url: &Url) -> Result<()> {
        self.files.admit(url)?;
        if url.scheme() == "file" && self.files != Files::Any {
            self.change_rules(|rules| rules.guards_files = true);
        }
        Ok(())
    }
}
