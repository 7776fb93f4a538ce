//! All that differs between operating systems.

use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::process::{Child, Command};

pub use std::os::unix::fs::symlink as link_to_program;
pub use std::os::unix::net::UnixStream as BlockingStream;
pub use tokio::net::{UnixListener as Listener, UnixStream as Stream};

/// A socket's path may be no longer than this on any Unix.
const LONGEST_SOCKET_PATH: usize = 100;

pub const CHROME_NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];

/// Where installers put Chrome and its kin on `os`, which is named as in `std::env::consts::OS`.
pub fn chrome_install_paths(os: &str, home: &Path) -> Vec<PathBuf> {
    let within = |roots: &[PathBuf], tails: &[&str]| -> Vec<PathBuf> {
        tails.iter().flat_map(|tail| roots.iter().map(move |root| root.join(tail))).collect()
    };
    match os {
        "macos" => within(
            &["/Applications".into(), home.join("Applications")],
            &[
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Chromium.app/Contents/MacOS/Chromium",
                "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            ],
        ),
        "windows" => within(
            &["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"]
                .iter()
                .filter_map(env::var_os)
                .map(PathBuf::from)
                .collect::<Vec<_>>(),
            &[
                "Google/Chrome/Application/chrome.exe",
                "Chromium/Application/chrome.exe",
                "Microsoft/Edge/Application/msedge.exe",
            ],
        ),
        _ => within(
            &["/".into()],
            &[
                "usr/bin/chromium",
                "usr/bin/chromium-browser",
                "opt/google/chrome/chrome",
                "usr/lib/chromium/chromium",
                "snap/bin/chromium",
            ],
        ),
    }
}

/// Playwright's cache on `os`, and where in one of its `chromium-N` folders the executable may be.
pub fn playwright_cache(os: &str, home: &Path) -> (PathBuf, &'static [&'static str]) {
    match os {
        "macos" => (
            home.join("Library/Caches/ms-playwright"),
            &[
                "chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
                "chrome-mac-x64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
                "chrome-mac/Chromium.app/Contents/MacOS/Chromium",
            ],
        ),
        "windows" => (home.join("AppData/Local/ms-playwright"), &["chrome-win64/chrome.exe", "chrome-win/chrome.exe"]),
        _ => (home.join(".cache/ms-playwright"), &["chrome-linux64/chrome", "chrome-linux/chrome"]),
    }
}

/// Where Chrome and its kin keep a user's own profiles on `os`, the likeliest first.
pub fn chrome_data_folders(os: &str, home: &Path) -> Vec<PathBuf> {
    let (base, names): (PathBuf, &[&str]) = match os {
        "macos" => (
            home.join("Library/Application Support"),
            &["Google/Chrome", "Chromium", "Google/Chrome Beta", "Microsoft Edge"],
        ),
        "windows" => {
            (home.join("AppData/Local"), &["Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data"])
        }
        _ => (
            env::var_os("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from),
            &["google-chrome", "chromium", "google-chrome-beta", "google-chrome-unstable", "microsoft-edge"],
        ),
    };
    names.iter().map(|name| base.join(name)).chain([home.join("snap/chromium/common/chromium")]).collect()
}

/// Points Chrome to the desktop's keyring, which it does not look for outside a desktop session.
pub fn reach_keyring(command: &mut Command) {
    let bus = PathBuf::from(format!("/run/user/{}/bus", rustix::process::getuid().as_raw()));
    if env::var_os("DBUS_SESSION_BUS_ADDRESS").is_none() && bus.exists() {
        command.env("DBUS_SESSION_BUS_ADDRESS", format!("unix:path={}", bus.display()));
    }
    if !env::var("XDG_CURRENT_DESKTOP").is_ok_and(|desktop| desktop.contains("KDE")) {
        command.arg("--password-store=gnome-libsecret");
    }
}

pub fn is_root() -> bool {
    rustix::process::geteuid().is_root()
}

pub fn has_display() -> bool {
    cfg!(not(target_os = "linux"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
}

/// The modifier of editing shortcuts.
pub const SHORTCUT_MODIFIER: &str = if cfg!(target_os = "macos") { "Meta" } else { "Control" };

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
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

/// Listens in place of any socket that a dead daemon left. The caller holds the profile's lock.
pub fn listen(address: &Path) -> io::Result<Listener> {
    let _ = fs::remove_file(address);
    let listener = Listener::bind(address)?;
    fs::set_permissions(address, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

/// Leaves the caller's terminal and process group, so that neither its closing nor Ctrl-C ends this process.
pub fn leave_terminal() {
    let _ = rustix::process::setsid();
}

/// Resolves when the system asks this process to end.
pub async fn told_to_end() {
    use tokio::signal::unix::{SignalKind, signal};
    if let (Ok(mut terminate), Ok(mut interrupt)) = (signal(SignalKind::terminate()), signal(SignalKind::interrupt())) {
        tokio::select! { _ = terminate.recv() => {}, _ = interrupt.recv() => {} }
    }
}

/// Starts Chrome in its own process group, with the two ends of its debugging pipe.
pub fn spawn_with_pipe(mut command: Command) -> io::Result<(Child, impl AsyncRead + Unpin, impl AsyncWrite + Unpin)> {
    let (ours, theirs) = BlockingStream::pair()?;
    let ends =
        [(theirs.try_clone()?, 3), (theirs, 4)].map(|(end, child_fd)| FdMapping { parent_fd: end.into(), child_fd });
    command.as_std_mut().fd_mappings(ends.into()).map_err(io::Error::other)?;
    // Chrome keeps a socket of its own in the temporary folder.
    if env::temp_dir().as_os_str().len() > LONGEST_SOCKET_PATH / 2 {
        command.env("TMPDIR", "/tmp");
    }
    let child = command.process_group(0).spawn()?;
    ours.set_nonblocking(true)?;
    let (reader, writer) = Stream::from_std(ours)?.into_split();
    Ok((child, reader, writer))
}

/// Kills a child that has not been waited for, whose id therefore is still its own, and its group.
pub fn kill_group(child: &Child) {
    if let Some(pid) = child.id().and_then(|id| Pid::from_raw(id as i32)) {
        let _ = rustix::process::kill_process_group(pid, Signal::KILL);
    }
}

/// What the lock in a Chrome data folder says.
#[derive(PartialEq)]
pub enum ChromeLock {
    Free,
    /// A Chrome is running there.
    Held,
    /// The last one did not close cleanly.
    Abandoned,
}

pub fn chrome_lock(data: &Path) -> ChromeLock {
    let answers = || fs::read_link(data.join("SingletonSocket")).and_then(BlockingStream::connect).is_ok();
    match fs::read_link(data.join("SingletonLock")) {
        Err(_) => ChromeLock::Free,
        Ok(_) if answers() => ChromeLock::Held,
        Ok(_) => ChromeLock::Abandoned,
    }
}

pub fn resident_kilobytes(pid: u32) -> Option<u64> {
    if cfg!(target_os = "linux") {
        let status = fs::read_to_string(format!("/proc/{pid}/status")).ok()?;
        return status.split_once("VmRSS:")?.1.split_whitespace().next()?.parse().ok();
    }
    let listed = std::process::Command::new("ps").args(["-o", "rss=", "-p", &pid.to_string()]).output().ok()?;
    String::from_utf8_lossy(&listed.stdout).trim().parse().ok()
}
