//! A command's way to local files, under the caller's file rule.

use crate::prelude::*;
use std::path::{Path, PathBuf};
use tabwire_engine::chrome::keep_as;
use tempfile::NamedTempFile;

impl Call {
    /// A path that the caller gave, if the caller may use it.
    pub(crate) fn path(&self, path: &Path) -> Result<PathBuf> {
        // No shell has expanded it, in a script or a tool call.
        let from_home = path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        self.caller
            .files
            .resolve(&self.caller.folder.join(from_home.as_deref().unwrap_or(path)).components().collect::<PathBuf>())
    }

    pub(crate) fn read(&self, path: &Path) -> Result<String> {
        let path = self.path(path)?;
        std::fs::read_to_string(&path).map_err(|error| Error::file("read", &path, &error))
    }

    /// Writes a file whole or not at all: to `path`, or else to the download folder as `name`.
    pub(crate) async fn save(
        &self,
        path: Option<PathBuf>,
        name: &str,
        write: impl AsyncFnOnce(&mut NamedTempFile) -> Result<u64>,
    ) -> Result<Reply> {
        let path = path.map(|path| self.path(&path)).transpose()?;
        let folder = path
            .as_deref()
            .and_then(Path::parent)
            .map_or_else(|| self.engine.folders.made("downloads"), |folder| Ok(folder.into()))?;
        let failed = |error| Error::file("write in", &folder, &error);
        let mut file =
            std::fs::create_dir_all(&folder).and_then(|()| NamedTempFile::new_in(&folder)).map_err(failed)?;
        let bytes = write(&mut file).await?;
        let path = path
            .map_or_else(|| keep_as(file.path(), name), |path| std::fs::rename(file.path(), &path).map(|()| path))
            .map_err(failed)?;
        let path = path.to_string_lossy();
        Ok(Reply::said(format!("saved {} ({bytes} bytes)", inner(&path))).with(json!({"path": path, "bytes": bytes})))
    }
}
