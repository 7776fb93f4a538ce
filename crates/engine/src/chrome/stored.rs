//! The logins in a Chrome data folder, as files.

use super::{Options, launch::Process};
use crate::{Code, Error, Folders, Result};
use serde_json::Value;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// What of a Chrome profile holds logins.
pub const COOKIES: [&str; 4] = ["Cookies", "Cookies-journal", "Cookies-wal", "Network"];
pub const STORAGE: [&str; 2] = ["Local Storage", "IndexedDB"];

pub fn cookie_file(data: &Path, profile: &str) -> Option<PathBuf> {
    ["Network/Cookies", "Cookies"].iter().map(|name| data.join(profile).join(name)).find(|file| file.exists())
}

pub fn copy_parts(original: &Path, copy: &Path, profile: &str, parts: &[&str]) -> io::Result<()> {
    if copy.join(profile).exists() {
        fs::remove_dir_all(copy.join(profile))?;
    }
    fs::create_dir_all(copy.join(profile))?;
    // Chrome takes a profile with no preferences for a new one, and drops its session cookies.
    fs::write(copy.join(profile).join("Preferences"), "{}")?;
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

/// The cookies that Chrome can read in `data`. It deletes those that it cannot, so it is shown a scratch copy.
pub async fn read_cookies(options: &Options, data: &Path, folders: &Folders) -> Result<Vec<Value>> {
    let failed = |error| Error::file("copy the cookies of", data, &error);
    let scratch = tempfile::tempdir_in(folders.made("")?).map_err(failed)?;
    copy_parts(data, scratch.path(), options.profile_name(), &COOKIES).map_err(failed)?;
    Process::cookies_in(options, scratch.path()).await
}

/// Refuses a folder whose cookies Chrome would delete, for want of their keyring.
pub async fn check_keyring(options: &Options, data: &Path, folders: &Folders) -> Result<()> {
    let Some(readable_anyway) = cookies_outside_keyring(data, options.profile_name()) else { return Ok(()) };
    if read_cookies(options, data, folders).await?.len() > readable_anyway {
        return Ok(());
    }
    let message =
        "this profile's cookies are locked by a keyring that Chrome cannot open from here; nothing was changed";
    Err(Error::new(Code::LaunchFailed, message)
        .hint("unlock the keyring, and run in your desktop session or pass on its DBUS_SESSION_BUS_ADDRESS"))
}
