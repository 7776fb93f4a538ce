//! All that differs between operating systems. `unix.rs` and `windows.rs` export the same names.

mod places;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub use places::*;
pub use system::*;

use std::{env, io, path::Path, path::PathBuf};
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};

/// A socket's path may be no longer than this on any system.
const LONGEST_SOCKET_PATH: usize = 100;

/// The modifier of editing shortcuts.
pub const SHORTCUT_MODIFIER: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

/// What the lock in a Chrome data folder says.
#[derive(PartialEq)]
pub enum ChromeLock {
    Free,
    /// A Chrome is running there.
    Held,
    /// The last one did not close cleanly.
    Abandoned,
}

pub fn has_display() -> bool {
    cfg!(not(target_os = "linux"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// The address of the daemon's socket in `folder`. A path that is too long for one is reached from
/// within the folder, so this may change the working directory.
pub fn socket_address(folder: &Path) -> io::Result<PathBuf> {
    let name = Path::new("daemon.sock");
    let whole = folder.join(name);
    if whole.as_os_str().len() <= LONGEST_SOCKET_PATH {
        return Ok(whole);
    }
    env::set_current_dir(folder).map(|()| name.into())
}

/// Connects to the daemon of the profile in `folder`.
pub fn connect(folder: &Path) -> io::Result<BlockingStream> {
    socket_address(folder).and_then(connect_to)
}

/// The system's own TLS where it has one. On Linux that would be a library to find and load at every start.
pub fn tls() -> TlsConfig {
    if cfg!(any(windows, target_os = "macos")) {
        TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier).build()
    } else {
        TlsConfig::default()
    }
}
