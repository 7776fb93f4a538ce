//! Chooses the folder that Chrome runs on, without ever risking the user's own.

use super::Options;
use crate::platform::{self, ChromeLock};
use crate::{Code, Error, Folders, Result};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// What of a Chrome profile holds logins.
const COOKIES: [&str; 4] = ["Cookies", "Cookies-journal", "Cookies-wal", "Network"];
const STORAGE: [&str; 2] = ["Local Storage", "IndexedDB"];
/// In a copy, the state of the original when it was copied.
const STAMP: &str = "copied-from";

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
        refresh(&real, &copy, profile).map_err(|error| Error::file("copy the logins of", &real, &error))?;
        Ok(Self::Copy(copy))
    }
}

fn cookie_file(data: &Path, profile: &str) -> Option<PathBuf> {
    ["Network/Cookies", "Cookies"].iter().map(|name| data.join(profile).join(name)).find(|file| file.exists())
}

/// Copies the logins, unless the original is as it was at the last copy. So what was done in the copy
/// lasts until the user's own Chrome has newer cookies.
fn refresh(original: &Path, copy: &Path, profile: &str) -> io::Result<()> {
    let changed = cookie_file(original, profile).map(|file| fs::metadata(file)?.modified()).transpose()?;
    let stamp = format!("{original:?} {changed:?}");
    let stamp_file = copy.join(profile).join(STAMP);
    if fs::read_to_string(&stamp_file).is_ok_and(|last| last == stamp)
        || platform::chrome_lock(copy) == ChromeLock::Held
    {
        return Ok(());
    }
    copy_parts(original, copy, profile, &[&COOKIES[..], &STORAGE].concat())?;
    fs::write(stamp_file, stamp)
}

pub fn copy_cookies(original: &Path, copy: &Path, profile: &str) -> io::Result<()> {
    copy_parts(original, copy, profile, &COOKIES)
}

fn copy_parts(original: &Path, copy: &Path, profile: &str, parts: &[&str]) -> io::Result<()> {
    if copy.join(profile).exists() {
        fs::remove_dir_all(copy.join(profile))?;
    }
    fs::create_dir_all(copy.join(profile))?;
    let parts = parts.iter().map(|part| Path::new(profile).join(part)).chain(["Local State".into()]);
    parts.into_iter().try_for_each(|part| copy_tree(&original.join(&part), &copy.join(&part)))
}

/// What is not there, or goes away under a running Chrome, is left out.
fn copy_tree(from: &Path, to: &Path) -> io::Result<()> {
    let copied = match from.is_dir() {
        true => fs::create_dir_all(to).and_then(|()| {
            fs::read_dir(from)?.flatten().try_for_each(|entry| copy_tree(&entry.path(), &to.join(entry.file_name())))
        }),
        false => fs::copy(from, to).map(drop),
    };
    copied.or_else(|error| if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) })
}

/// If the profile's cookies are locked by a desktop keyring: about how many are not.
///
/// Chrome marks a value `v11` when it has encrypted it with the keyring's key, and `v10` otherwise.
pub fn cookies_outside_keyring(data: &Path, profile: &str) -> Option<usize> {
    let bytes = fs::read(cookie_file(data, profile)?).ok()?;
    let count = |mark: &[u8]| bytes.windows(mark.len()).filter(|window| *window == mark).count();
    let (locked, open) = (count(b"v11"), count(b"v10"));
    (locked > open / 20).then_some(open)
}
