//! Reaches a profile's daemon, starting one if need be. It blocks, and needs no async runtime.

use crate::wire::{self, Request, Response};
use std::io::{self, BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, fs, thread};
use tabwire_commands::Answer;
use tabwire_engine::platform::{self, BlockingStream};
use tabwire_engine::{Code, Error, Folders, Result};

/// The word that makes this binary the daemon.
pub const DAEMON_WORD: &str = "--daemon";
const START_LIMIT: Duration = Duration::from_secs(15);
/// A longer log is emptied when a daemon starts.
const LONGEST_LOG: u64 = 1 << 20;

/// `None` if no daemon is listening.
pub fn connect(folders: &Folders) -> Option<BlockingStream> {
    platform::connect(&folders.root).ok()
}

/// Several callers may do this at once: the daemons settle among themselves which one stays.
fn start(folders: &Folders) -> Result<BlockingStream> {
    folders.made("")?;
    let mut daemon = spawn(folders).map_err(|error| Error::file("start a daemon for", &folders.root, &error))?;
    let began = Instant::now();
    let failed = |why: &str| {
        Error::new(Code::Daemon, format!("the daemon {why}")).hint(format!("see {}", folders.log().display()))
    };
    loop {
        if let Some(stream) = connect(folders) {
            // An MCP server outlives the daemon, and must not collect zombies.
            thread::spawn(move || daemon.wait());
            return Ok(stream);
        }
        match daemon.try_wait() {
            Ok(Some(status)) if status.success() => return start(folders),
            Ok(Some(status)) => return Err(failed(&format!("did not start ({status})"))),
            _ if began.elapsed() > START_LIMIT => return Err(failed("did not start in time")),
            _ => thread::sleep(Duration::from_micros(500) + began.elapsed() / 20),
        }
    }
}

fn spawn(folders: &Folders) -> io::Result<std::process::Child> {
    let log = fs::File::options().create(true).append(true).open(folders.log())?;
    if log.metadata()?.len() > LONGEST_LOG {
        log.set_len(0)?;
    }
    let mut command = Command::new(env::current_exe()?);
    // A daemon that held the caller's pipes would keep the caller's caller waiting.
    command
        .args([DAEMON_WORD, &folders.name])
        .current_dir(&folders.root)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(log);
    platform::detach(&mut command);
    command.spawn()
}

/// Sends a request, to a daemon that is started if need be, and waits for its answer.
pub fn call(folders: &Folders, request: &Request) -> Result<(BlockingStream, Answer)> {
    loop {
        let stream = connect(folders).map_or_else(|| start(folders), Ok)?;
        send(&stream, request)?;
        if let Some(answer) = receive(&stream)? {
            return Ok((stream, answer));
        }
    }
}

pub fn send(mut stream: &BlockingStream, request: &Request) -> Result<()> {
    let line = wire::line(request);
    if line.len() > wire::LONGEST_REQUEST {
        return Err(Error::new(Code::Limit, format!("a command may be {} MB at most", wire::LONGEST_REQUEST >> 20)));
    }
    // A daemon that has hung up has said why, or `receive` will.
    let _ = stream.write_all(&line);
    Ok(())
}

/// `None` if the request is to be sent again, to a new daemon.
pub fn receive(stream: &BlockingStream) -> Result<Option<Answer>> {
    let mut reply = Vec::new();
    let read = BufReader::with_capacity(1 << 16, stream).read_until(b'\n', &mut reply);
    // A connection is reset only by a peer that had not read all that it was sent.
    if reply.is_empty() && read.is_err_and(|error| error.kind() == io::ErrorKind::ConnectionReset) {
        return Ok(None);
    }
    match serde_json::from_slice(&reply) {
        Ok(Response::Answer(answer)) => Ok(Some(answer)),
        Ok(Response::Again) => Ok(None),
        Err(_) => {
            let message = "the daemon ended before it replied, so the command may or may not have been carried out";
            Err(Error::new(Code::Daemon, message)
                .hint("the next command starts it again; see the page before repeating an action"))
        }
    }
}
