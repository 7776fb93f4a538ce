//! Sockets, processes and permissions on Linux and macOS.

use super::{ChromeLock, LONGEST_SOCKET_PATH};
use command_fds::{CommandFdExt, FdMapping};
use rustix::process::{Pid, Signal};
use std::ffi::{CStr, c_char, c_int};
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};
use std::{env, fs, io};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::process::{Child, Command};

pub use std::os::unix::fs::symlink as link_to_program;
pub use std::os::unix::net::UnixStream as BlockingStream;
pub use tokio::net::{UnixListener as Listener, UnixStream as Stream};

/// Does what is needed of Rust's own start-up, and returns the arguments.
///
/// # Safety
/// `count` and `words` are those that `main` was given.
pub unsafe fn begin_process(count: c_int, words: *const *const c_char) -> Vec<String> {
    // SAFETY: no handler is installed, and each of the words is a C string.
    unsafe {
        // A peer that hangs up must be an error, and not the end of the process.
        libc::signal(libc::SIGPIPE, libc::SIG_IGN);
        (0..count as usize).map(|at| CStr::from_ptr(*words.add(at)).to_string_lossy().into_owned()).collect()
    }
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

pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::DirBuilder::new().recursive(true).mode(0o700).create(path)?;
    fs::set_permissions(path, fs::Permissions::from_mode(0o700))
}

pub(super) fn connect_to(address: PathBuf) -> io::Result<BlockingStream> {
    BlockingStream::connect(address)
}

/// Listens in place of any socket that a dead daemon left. The caller holds the profile's lock.
pub fn listen(address: &Path) -> io::Result<Listener> {
    let _ = fs::remove_file(address);
    let listener = Listener::bind(address)?;
    fs::set_permissions(address, fs::Permissions::from_mode(0o600))?;
    Ok(listener)
}

/// Readies a command to outlive this process. Here the child does that itself, with [`leave_terminal`].
pub fn detach(_: &mut std::process::Command) {}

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

pub fn chrome_lock(data: &Path) -> ChromeLock {
    let answers = || fs::read_link(data.join("SingletonSocket")).and_then(BlockingStream::connect).is_ok();
    match fs::read_link(data.join("SingletonLock")) {
        Err(_) => ChromeLock::Free,
        Ok(_) if answers() => ChromeLock::Held,
        Ok(_) => ChromeLock::Abandoned,
    }
}
