//! Where a profile keeps its things. Every folder is its user's alone.

use crate::{Code, Error, Result, platform};
use etcetera::BaseStrategy;
use std::fs;
use std::path::{Path, PathBuf};

#[derive(Clone, Debug)]
pub struct Folders {
    pub name: String,
    pub root: PathBuf,
}

impl Folders {
    fn data() -> Result<PathBuf> {
        let base = etcetera::choose_base_strategy()
            .map_err(|error| Error::new(Code::File, error.to_string()).hint("set HOME"))?;
        Ok(base.data_dir().join("tabwire"))
    }

    /// The folder that holds all profiles.
    pub fn profiles() -> Result<PathBuf> {
        Ok(Self::data()?.join("profiles"))
    }

    /// The folder that holds each Chrome that `install` fetched, under its version.
    pub fn browsers() -> Result<PathBuf> {
        Ok(Self::data()?.join("browsers"))
    }

    pub fn of(profile: &str) -> Result<Self> {
        let name = Self::checked_name("profile", profile)?;
        Ok(Self { root: Self::profiles()?.join(&name), name })
    }

    /// The name of a profile or a session, which also names files. Letter case does not count.
    pub fn checked_name(what: &str, name: &str) -> Result<String> {
        let name = name.trim().to_lowercase();
        let allowed = |char: char| char.is_alphanumeric() || "-_.".contains(char);
        if name.is_empty() || name.len() > 64 || name.starts_with('.') || !name.chars().all(allowed) {
            let message = format!("{name:?} is not a {what} name");
            return Err(Error::new(Code::Usage, message).hint("use up to 64 letters, digits, - _ and ."));
        }
        Ok(name)
    }

    /// The lock that a profile's daemon holds for as long as it lives. `None` if it is held.
    pub fn try_lock(&self) -> Result<Option<fs::File>> {
        let path = self.root.join("daemon.lock");
        let lock = fs::File::create(&path).map_err(|error| Error::file("create", &path, &error))?;
        match lock.try_lock() {
            Ok(()) => Ok(Some(lock)),
            Err(fs::TryLockError::WouldBlock) => Ok(None),
            Err(fs::TryLockError::Error(error)) => Err(Error::file("lock", &path, &error)),
        }
    }

    /// The options of the running browser. Only a daemon that was killed leaves it behind.
    pub fn running_options(&self) -> PathBuf {
        self.root.join("running.json")
    }

    pub fn log(&self) -> PathBuf {
        self.root.join("daemon.log")
    }

    /// A folder of the profile, made if need be.
    pub fn made(&self, folder: &str) -> Result<PathBuf> {
        let path = self.root.join(folder);
        platform::create_private_folder(&path).map_err(|error| Error::file("create", &path, &error))?;
        Ok(path)
    }

    /// Replaces a file in one step, for its owner only.
    pub fn write_private(path: &Path, bytes: &[u8]) -> Result<()> {
        let write = || {
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            std::io::Write::write_all(&mut file, bytes)?;
            file.persist(path).map(drop).map_err(|failure| failure.error)
        };
        write().map_err(|error| Error::file("write", path, &error))
    }
}
