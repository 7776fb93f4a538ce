//! The private copy of the logins in the user's own Chrome. It follows the original, and keeps its own cookies.

use super::stored::{self, COOKIES, STORAGE};
use super::{Options, jar};
use crate::platform::{self, ChromeLock};
use crate::{Error, Folders, Result};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};
use std::{collections::HashMap, fs, io, path::Path};
use tabwire_cdp::{Link, calls::GetCookies};

/// In a copy, the state of the original when it was copied.
const STAMP: &str = "copied-from";
/// In a copy, the cookies that came from the original, as [`Digests`].
const INHERITED: &str = "inherited-cookies.json";
/// In a copy, the one that it replaced, until that one's own cookies are carried over.
const FORMER: &str = "former";

/// The digest of each cookie's value, by that of its name and place.
type Digests = HashMap<String, String>;

/// Copies the logins, unless the original is as it was at the last copy.
pub fn refresh(original: &Path, copy: &Path, profile: &str) -> io::Result<()> {
    let changed = stored::cookie_file(original, profile).map(|file| fs::metadata(file)?.modified()).transpose()?;
    let stamp = format!("{original:?} {changed:?}");
    let stamp_file = copy.join(profile).join(STAMP);
    if fs::read_to_string(&stamp_file).is_ok_and(|last| last == stamp)
        || platform::chrome_lock(copy) == ChromeLock::Held
    {
        return Ok(());
    }
    if copy.join(profile).join(INHERITED).exists() {
        stored::copy_parts(copy, &copy.join(FORMER), profile, &[&COOKIES[..], &[INHERITED]].concat())?;
        fs::remove_file(copy.join(profile).join(INHERITED))?;
    }
    stored::copy_parts(original, copy, profile, &[&COOKIES[..], &STORAGE].concat())?;
    fs::write(stamp_file, stamp)
}

/// Gives a browser that runs on a fresh copy the cookies that were set in the former one.
pub async fn carry_over(browser: &Link, copy: &Path, options: &Options, folders: &Folders) -> Result<()> {
    let (profile, former) = (options.profile_name(), copy.join(FORMER));
    let record = copy.join(profile).join(INHERITED);
    if record.exists() {
        return Ok(());
    }
    let now: Digests = browser.call(GetCookies::default()).await?.cookies.iter().map(digest).collect();
    let then = fs::read(former.join(profile).join(INHERITED)).ok().and_then(|json| serde_json::from_slice(&json).ok());
    if let Some(then) = &then {
        let cookies = stored::read_cookies(options, &former, folders).await?;
        jar::set_each(browser, cookies.into_iter().filter(|cookie| is_own(cookie, then, &now)), None).await;
    }
    Folders::write_private(&record, json!(now).to_string().as_bytes())?;
    let used = former.join(profile);
    then.map_or(Ok(()), |_| fs::remove_dir_all(&used).map_err(|error| Error::file("remove", &used, &error)))
}

/// Whether it was set in the copy, and the user's Chrome has not set or removed it since.
fn is_own(cookie: &Value, then: &Digests, now: &Digests) -> bool {
    let (key, value) = digest(cookie);
    then.get(&key) != Some(&value) && then.get(&key) == now.get(&key)
}

fn digest(cookie: &Value) -> (String, String) {
    let of = |value: Value| data_encoding::HEXLOWER.encode(&Sha256::digest(value.to_string()));
    let key = json!(["name", "domain", "path", "partitionKey"].map(|field| &cookie[field]));
    (of(key.clone()), of(json!([key, cookie["value"]])))
}
