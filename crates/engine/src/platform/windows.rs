//! Sockets, processes and permissions on Windows 10 and later.
//!
//! Windows has Unix sockets, but neither std nor tokio has a type for them there. Once one is connected,
//! the TCP types make the same system calls on it.

use super::ChromeLock;
use socket2::{Domain, SockAddr, Socket, Type};
use std::ffi::{c_char, c_int};
use std::os::windows::io::{AsRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::{fs, io, process};
use tokio::io::{AsyncRead, AsyncWrite};
use tokio::process::{Child, Command};
use tokio::sync::{Mutex, mpsc};
use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, CREATE_NO_WINDOW};

pub use std::net::TcpStream as BlockingStream;
pub use std::os::windows::fs::symlink_file as link_to_program;
pub use tokio::net::TcpStream as Stream;

/// Returns the arguments. Those of `main` are in a legacy code page, and are not used.
///
/// # Safety
/// It has no conditions here.
pub unsafe fn begin_process(_: c_int, _: *const *const c_char) -> Vec<String> {
    std::env::args_os().map(|word| word.to_string_lossy().into_owned()).collect()
}

/// Chrome's keys are in the user's own session, where it finds them by itself.
pub fn reach_keyring(_: &mut Command) {}

/// Chrome's sandbox works for an administrator too.
pub fn is_root() -> bool {
    false
}

/// What is under the user's application data is theirs alone by inheritance.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)
}

pub(super) fn connect_to(address: PathBuf) -> io::Result<BlockingStream> {
    let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    socket.connect(&SockAddr::unix(address)?)?;
    Ok(socket.into())
}

/// A thread accepts the connections, since tokio's listener would take their addresses for TCP's.
pub struct Listener(Mutex<mpsc::UnboundedReceiver<io::Result<(Socket, SockAddr)>>>);

impl Listener {
    pub async fn accept(&self) -> io::Result<(Stream, SockAddr)> {
        let (socket, address) = self.0.lock().await.recv().await.ok_or(io::ErrorKind::BrokenPipe)??;
        socket.set_nonblocking(true)?;
        Ok((Stream::from_std(socket.into())?, address))
    }
}

/// Listens in place of any socket that a dead daemon left. The caller holds the profile's lock.
pub fn listen(address: &Path) -> io::Result<Listener> {
    let _ = fs::remove_file(address);
    let socket = Socket::new(Domain::UNIX, Type::STREAM, None)?;
    socket.bind(&SockAddr::unix(address)?)?;
    socket.listen(128)?;
    let (accepted, queue) = mpsc::unbounded_channel();
    std::thread::spawn(move || while accepted.send(socket.accept()).is_ok() {});
    Ok(Listener(queue.into()))
}

fn set_inherited(handle: &impl AsRawHandle, inherited: bool) -> io::Result<()> {
    let flags = if inherited { HANDLE_FLAG_INHERIT } else { 0 };
    // SAFETY: the call reads no memory, and fails for a handle that is not open.
    match unsafe { SetHandleInformation(handle.as_raw_handle(), HANDLE_FLAG_INHERIT, flags) } {
        0 => Err(io::Error::last_os_error()),
        _ => Ok(()),
    }
}

/// Readies a command to outlive this process. It would otherwise share its console, and hold its pipes open.
pub fn detach(command: &mut process::Command) {
    let _ =
        [set_inherited(&io::stdin(), false), set_inherited(&io::stdout(), false), set_inherited(&io::stderr(), false)];
    command.creation_flags(CREATE_NO_WINDOW | CREATE_NEW_PROCESS_GROUP);
}

/// Here the parent has done that, with [`detach`].
pub fn leave_terminal() {}

/// Resolves when the system asks this process to end.
pub async fn told_to_end() {
    use tokio::signal::windows::{ctrl_c, ctrl_shutdown};
    if let (Ok(mut interrupt), Ok(mut shutdown)) = (ctrl_c(), ctrl_shutdown()) {
        tokio::select! { _ = interrupt.recv() => {}, _ = shutdown.recv() => {} }
    }
}

/// Starts Chrome, with the two ends of its debugging pipe.
pub fn spawn_with_pipe(mut command: Command) -> io::Result<(Child, impl AsyncRead + Unpin, impl AsyncWrite + Unpin)> {
    let ((its_input, writer), (reader, its_output)) = (io::pipe()?, io::pipe()?);
    set_inherited(&its_input, true).and(set_inherited(&its_output, true))?;
    let [input, output] = [its_input.as_raw_handle(), its_output.as_raw_handle()].map(|handle| handle as usize);
    let child = command.arg(format!("--remote-debugging-io-pipes={input},{output}")).spawn()?;
    let file = |end: OwnedHandle| tokio::fs::File::from_std(end.into());
    Ok((child, file(reader.into()), file(writer.into())))
}

/// Kills a child that has not been waited for, whose id therefore is still its own, and its children.
pub fn kill_group(child: &Child) {
    if let Some(pid) = child.id() {
        let _ = process::Command::new("taskkill").args(["/F", "/T", "/PID", &pid.to_string()]).output();
    }
}

/// Windows deletes Chrome's lock after a crash too, so a crash can never be ruled out.
pub fn chrome_lock(data: &Path) -> ChromeLock {
    if data.join("lockfile").exists() { ChromeLock::Held } else { ChromeLock::Abandoned }
}
