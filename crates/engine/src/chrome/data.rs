//! Chooses the folder that Chrome runs on, without ever risking the user's own.

use super::{Options, user_copy};
use crate::platform::{self, ChromeLock};
use crate::{Code, Error, Folders, Result};
use std::path::{Path, PathBuf};
use std::{env, fs};

pub enum Data {
    /// tabwire's own.
    Own(PathBuf),
    /// One that the user named, used in place.
    Given(PathBuf),
    /// A private copy of the logins in Chrome's own folder.
    Copy(PathBuf),
    /// The user's Chrome is running, and lets itself be driven at this address.
    Running(String),
}

impl Data {
    pub fn choose(options: &Options, folders: &Folders) -> Result<Self> {
        if options.user_profile != Some(true) {
            return folders.made("chrome").map(Self::Own);
        }
        let missing = |folder: &Path| {
            let message = format!("Chrome user data dir does not exist: {}", folder.display());
            Error::new(Code::LaunchFailed, message)
                .hint("give --user-data-dir a folder that exists, or use --skill-profile")
        };
        let chromes_own = platform::chrome_data_folders(env::consts::OS, &env::home_dir().unwrap_or_default());
        let folder = options
            .user_data_dir
            .as_ref()
            .or(chromes_own.iter().find(|folder| folder.join("Local State").exists()))
            .unwrap_or(&chromes_own[0]);
        let real = folder.canonicalize().ok().filter(|real| real.is_dir()).ok_or_else(|| missing(folder))?;
        let profile = options.profile_name();
        if Path::new(profile).file_name().is_none_or(|name| name != profile) {
            return Err(Error::new(
                Code::Usage,
                format!("{profile:?} is not the name of a folder in {}", real.display()),
            ));
        }
        if !chromes_own.iter().any(|own| own.canonicalize().is_ok_and(|own| real.starts_with(own))) {
            return Ok(Self::Given(real));
        }
        if !real.join(profile).is_dir() {
            return Err(missing(&real.join(profile))
                .hint("chrome://version shows a profile's folder name, for --profile-directory"));
        }
        // An attached browser cannot be kept to some hosts, and opens new windows in whichever profile was used last.
        let attachable = platform::chrome_lock(&real) == ChromeLock::Held
            && options.allow.is_none()
            && options.proxy.is_none()
            && options.profile_directory.is_none();
        let port_file = fs::read_to_string(real.join("DevToolsActivePort")).ok().filter(|_| attachable);
        if let Some((port, path)) = port_file.as_deref().and_then(|text| text.trim().split_once('\n')) {
            return Ok(Self::Running(format!("ws://127.0.0.1:{port}{path}")));
        }
        let copy = folders.made("user-copy")?;
        user_copy::refresh(&real, &copy, profile).map_err(|error| Error::file("copy the logins of", &real, &error))?;
        Ok(Self::Copy(copy))
    }
}
