//! Follows downloads, and gives each finished one a name of its own in the download folder.

use crate::session::Session;
use crate::view::escape::inner;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::{cell::RefCell, fs, io};
use tabwire_cdp::events::{DownloadBegan, DownloadProgress};

pub struct Downloads {
    /// `None` in an attached browser, which saves its downloads where it likes.
    pub folder: Option<PathBuf>,
    running: RefCell<HashMap<String, Download>>,
}

struct Download {
    session: Weak<Session>,
    name: String,
    progress: (f64, f64),
    /// The session's action count when it began.
    action: u64,
}

impl Downloads {
    pub fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, running: RefCell::default() }
    }

    pub fn began(&self, session: &Rc<Session>, event: DownloadBegan) {
        let name = safe_name(&event.suggested_filename);
        let download =
            Download { session: Rc::downgrade(session), name, progress: (0.0, 0.0), action: session.actions.get() };
        self.running.borrow_mut().insert(event.guid, download);
    }

    pub fn progressed(&self, event: &DownloadProgress) {
        let mut running = self.running.borrow_mut();
        let Some(download) = running.get_mut(&event.guid) else { return };
        download.progress = (event.received_bytes, event.total_bytes);
        let name = inner(&download.name);
        let news = match (&*event.state, &self.folder) {
            ("inProgress", _) => return,
            ("completed", None) => format!("downloaded {name} to the attached browser's own download folder"),
            ("completed", Some(folder)) => match claim(&folder.join(&event.guid), &download.name) {
                Ok(path) => format!("downloaded {} ({} bytes)", inner(&path.to_string_lossy()), event.received_bytes),
                Err(error) => format!("download of {name} could not be saved: {error}"),
            },
            _ => format!("download of {name} failed"),
        };
        if let Some(session) = running.remove(&event.guid).and_then(|download| download.session.upgrade()) {
            session.notify(news);
        }
    }

    /// Whether the session's latest action started a download that still runs.
    pub fn awaited_by(&self, session: &Rc<Session>) -> bool {
        let running = self.running.borrow();
        running.values().any(|one| one.session.as_ptr() == Rc::as_ptr(session) && one.action == session.actions.get())
    }

    pub fn progress_of(&self, session: &Rc<Session>) -> Vec<String> {
        let running = self.running.borrow();
        let describe = |Download { name, progress: (got, total), .. }: &Download| {
            let of = if *total > 0.0 { format!(" of {total}") } else { String::new() };
            format!("downloading {}: {got}{of} bytes so far", inner(name))
        };
        running.values().filter(|one| one.session.as_ptr() == Rc::as_ptr(session)).map(describe).collect()
    }
}

/// A name that a page chose, as one plain, visible file name.
fn safe_name(suggested: &str) -> String {
    let barred = |char: char| char.is_control() || r#"/\:*?"<>|[]"#.contains(char);
    let name = suggested.replace(barred, "_");
    let name = name.trim_matches(['.', ' ']);
    let start = (name.len().saturating_sub(200)..).find(|&at| name.is_char_boundary(at)).unwrap_or_default();
    if name.is_empty() { "download".into() } else { name[start..].into() }
}

/// Gives a file in the download folder a name that a page suggested.
pub fn keep_as(file: &Path, suggested: &str) -> io::Result<PathBuf> {
    claim(file, &safe_name(suggested))
}

/// Renames `file` to `name` beside it, or to `name-2` and so on. Nothing is overwritten.
fn claim(file: &Path, name: &str) -> io::Result<PathBuf> {
    let (stem, extension) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let mut path = file.with_file_name(name);
    for copy in 2.. {
        match fs::File::create_new(&path) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                path.set_file_name(format!("{stem}-{copy}{extension}"))
            }
            reserved => {
                reserved?;
                break;
            }
        }
    }
    fs::rename(file, &path).map(|()| path)
}

#[cfg(test)]
mod tests {
    proptest::proptest! {
        #![proptest_config(crate::view::tests::seeded())]
        #[test]
        fn any_name_stays_in_the_folder(name in r"[./\\a é\x00]{0,300}") {
            let safe = super::safe_name(&name);
            let parts: Vec<_> = std::path::Path::new(&safe).components().collect();
            assert!(matches!(parts[..], [std::path::Component::Normal(_)]) && safe.len() <= 200, "{safe}");
        }
    }
}
