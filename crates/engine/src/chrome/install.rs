//! Fetches Chrome for Testing. A build is under its version's name only once it is whole.

use crate::view::escape::{clipped, prose};
use crate::{Code, Error, Folders, Result, platform};
use std::env::consts::{ARCH, OS};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, sync::Arc, time::Duration};

const VERSIONS: &str = "https://googlechromelabs.github.io/chrome-for-testing";
const ARCHIVES: &str = "https://storage.googleapis.com/chrome-for-testing-public";
const ANSWER_LIMIT: Duration = Duration::from_secs(30);
/// The build before the newest stays, since a daemon may be running it.
const KEPT_BUILDS: usize = 2;

/// The current stable build.
pub struct Release {
    pub version: String,
    pub executable: PathBuf,
    archive: String,
    /// Where it goes.
    folder: PathBuf,
}

fn version_numbers(version: &str) -> Option<Vec<u32>> {
    version.split('.').map(|part| part.parse().ok()).collect()
}

/// The folders of the builds that are installed, the newest first.
fn builds() -> Vec<PathBuf> {
    let entries = Folders::browsers().into_iter().flat_map(fs::read_dir).flatten().flatten();
    let mut builds: Vec<_> =
        entries.filter_map(|entry| Some((version_numbers(entry.file_name().to_str()?)?, entry.path()))).collect();
    builds.sort();
    builds.into_iter().rev().map(|(_, folder)| folder).collect()
}

pub(super) fn newest_installed() -> Option<PathBuf> {
    builds().into_iter().map(|folder| folder.join(platform::testing_build(OS, ARCH).1)).find(|path| path.is_file())
}

fn unfetched(url: &str, why: &dyn std::fmt::Display) -> Error {
    let message = format!("cannot fetch {url}: {}; nothing was installed", prose(&clipped(&why.to_string(), 300)));
    Error::new(Code::NoBrowser, message)
        .hint("try again, give a --mirror, or install Chromium with your package manager")
}

fn get(url: &str) -> Result<ureq::Body> {
    let request = ureq::get(url).config().tls_config(platform::tls()).timeout_connect(Some(ANSWER_LIMIT));
    let response = request.timeout_recv_response(Some(ANSWER_LIMIT)).build().call();
    response.map(|response| response.into_body()).map_err(|error| unfetched(url, &error))
}

/// An archive that can no longer be read once its flag is set.
struct Interruptible(fs::File, Arc<AtomicBool>);

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.1.load(Ordering::Relaxed) { Err(io::Error::other("interrupted")) } else { self.0.read(buffer) }
    }
}

impl Seek for Interruptible {
    fn seek(&mut self, to: io::SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}

/// Stops early, and does not end the process, if that is asked to end meanwhile.
fn extract(
    archive: fs::File,
    prepare: impl FnOnce() -> io::Result<tempfile::TempDir> + Send + 'static,
) -> io::Result<tempfile::TempDir> {
    let interrupted = Arc::new(AtomicBool::new(false));
    let archive = io::BufReader::new(Interruptible(archive, interrupted.clone()));
    let unpack = move || {
        let folder = prepare()?;
        zip::ZipArchive::new(archive)?.extract(&folder)?;
        Ok(folder)
    };
    let watch = async {
        platform::told_to_end().await;
        interrupted.store(true, Ordering::Relaxed);
        std::future::pending().await
    };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        tokio::select! { biased; never = watch => never, done = async { tokio::task::spawn_blocking(unpack).await? } => done }
    })
}

impl Release {
    /// A `mirror` has the list of versions and the archives under one address.
    pub fn current(mirror: Option<&str>) -> Result<Self> {
        let list = format!("{}/last-known-good-versions.json", mirror.unwrap_or(VERSIONS));
        let text = get(&list)?.read_to_string().map_err(|error| unfetched(&list, &error))?;
        let versions: serde_json::Value = serde_json::from_str(&text).unwrap_or_default();
        let version =
            versions["channels"]["Stable"]["version"].as_str().filter(|version| version_numbers(version).is_some());
        let version = version.ok_or_else(|| unfetched(&list, &"it names no stable version"))?.to_owned();
        let (system, executable) = platform::testing_build(OS, ARCH);
        let folder = Folders::browsers()?.join(&version);
        let archive = format!("{}/{version}/{system}/chrome-{system}.zip", mirror.unwrap_or(ARCHIVES));
        Ok(Self { executable: folder.join(executable), version, archive, folder })
    }

    /// `watched` may wrap the download, given its length.
    pub fn install<R: Read>(&self, watched: impl FnOnce(Box<dyn Read>, Option<u64>) -> R) -> Result<()> {
        let browsers = Folders::browsers()?;
        let failed = |error| Error::file("install in", &browsers, &error);
        // A file with no name goes with the process, however that ends.
        let mut archive =
            fs::create_dir_all(&browsers).and_then(|()| tempfile::tempfile_in(&browsers)).map_err(failed)?;
        let body = get(&self.archive)?;
        let length = body.content_length();
        io::copy(&mut watched(Box::new(body.into_reader()), length), &mut archive)
            .map_err(|error| unfetched(&self.archive, &error))?;
        self.unpack(archive, &browsers).map_err(|error| match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::PermissionDenied => failed(error),
            _ => Error::new(Code::NoBrowser, format!("cannot unpack {}: {error}; nothing was installed", self.archive))
                .hint("`install` tries again"),
        })
    }

    fn unpack(&self, archive: fs::File, browsers: &Path) -> io::Result<()> {
        let lock = fs::File::create(browsers.join("install.lock"))?;
        lock.lock()?;
        if self.executable.is_file() {
            return Ok(());
        }
        // One name, so that what a killed installer left is cleared by the next.
        let (name, within) = ("unpacking", browsers.to_owned());
        let _ = fs::remove_dir_all(browsers.join(name));
        let unpacked =
            extract(archive, move || tempfile::Builder::new().prefix(name).rand_bytes(0).tempdir_in(within))?;
        if !unpacked.path().join(platform::testing_build(OS, ARCH).1).is_file() {
            return Err(io::Error::other("it holds no Chrome"));
        }
        let _ = fs::remove_dir_all(&self.folder);
        fs::rename(&unpacked, &self.folder)?;
        builds()
            .into_iter()
            .skip(KEPT_BUILDS)
            .filter(|old| *old != self.folder)
            .for_each(|old| drop(fs::remove_dir_all(old)));
        Ok(())
    }
}
