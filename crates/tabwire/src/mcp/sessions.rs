//! The browser sessions of MCP clients. Each is held by a lease, and ends when that connection closes.

use crate::client;
use crate::wire::Request;
use std::io::{ErrorKind, Read};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{collections::HashMap, net::Shutdown};
use tabwire_commands::{Answer, Caller, Format};
use tabwire_engine::platform::BlockingStream;
use tabwire_engine::{Code, Error, Folders, Result};
use tokio::task::spawn_blocking;

/// How long the calls that came before `browser_end` are given to finish.
const LAST_CALLS: Duration = Duration::from_secs(3);

pub struct Sessions {
    caller: Caller,
    folders: Folders,
    /// Over HTTP there are many sessions, which expire. Over stdio there is one.
    idle_limit: Option<Duration>,
    open: Mutex<HashMap<String, Arc<Session>>>,
}

pub struct Session {
    /// Over HTTP, knowing it is what gives a client the session.
    pub id: String,
    caller: Caller,
    folders: Folders,
    lease: tokio::sync::Mutex<Option<BlockingStream>>,
    /// Read by each call that is under way.
    calls: tokio::sync::RwLock<()>,
    used: Mutex<Instant>,
}

/// Hangs up when it is dropped, which cancels the command.
struct Connection(Arc<BlockingStream>);

impl Drop for Connection {
    fn drop(&mut self) {
        let _ = self.0.shutdown(Shutdown::Both);
    }
}

async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(|error| Error::new(Code::Daemon, error.to_string()))?
}

#[derive(PartialEq)]
enum Lease {
    Held,
    /// The user stopped the session.
    Stopped,
    /// It was never taken, or the daemon was killed.
    Lost,
}

fn lease_state(lease: &mut Option<BlockingStream>) -> Lease {
    match lease.as_mut().map(|lease| lease.read(&mut [0])) {
        Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => Lease::Held,
        Some(Ok(1)) => Lease::Stopped,
        _ => Lease::Lost,
    }
}

fn locked<T>(mutex: &Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

impl Sessions {
    pub fn new(caller: Caller, idle_limit: Option<Duration>) -> Result<Self> {
        Ok(Self { folders: caller.globals.folders()?, caller, idle_limit, open: Mutex::default() })
    }

    pub fn are_named(&self) -> bool {
        self.idle_limit.is_some()
    }

    pub fn attached_to(&self) -> Option<&str> {
        self.caller.globals.browser.cdp.as_deref()
    }

    pub fn find(&self, id: Option<&str>) -> Option<Arc<Session>> {
        let mut open = locked(&self.open);
        open.retain(|_, session| {
            !session.lease.try_lock().is_ok_and(|mut lease| lease_state(&mut lease) == Lease::Stopped)
        });
        if self.are_named() { open.get(id?) } else { open.values().next() }.cloned()
    }

    /// The session of this id, or else a new one, which has no lease yet.
    pub fn find_or_add(&self, id: Option<&str>) -> Arc<Session> {
        self.find(id).unwrap_or_else(|| {
            let id = uuid::Uuid::new_v4().simple().to_string()[..if self.are_named() { 32 } else { 8 }].to_owned();
            let mut caller = self.caller.clone();
            caller.globals.session = Some(format!("mcp-{}", &id[..8]));
            let session = Session {
                id: id.clone(),
                caller,
                folders: self.folders.clone(),
                lease: Default::default(),
                calls: Default::default(),
                used: Instant::now().into(),
            };
            locked(&self.open).entry(id).or_insert(Arc::new(session)).clone()
        })
    }

    pub async fn end(&self, session: &Session) {
        locked(&self.open).remove(&session.id);
        let _ = tokio::time::timeout(LAST_CALLS, session.calls.write()).await;
        if let Some(mut lease) = session.lease.lock().await.take() {
            // The daemon closes its side once the session has ended.
            let _ = lease.shutdown(Shutdown::Write).and(lease.set_nonblocking(false));
            let _ = spawn_blocking(move || lease.read(&mut [0])).await;
        }
    }

    /// Drops the sessions that have been idle too long, for ever.
    pub async fn expire(&self) {
        let Some(limit) = self.idle_limit else { return };
        loop {
            tokio::time::sleep(limit.min(Duration::from_secs(40)) / 4).await;
            locked(&self.open)
                .retain(|_, session| Arc::strong_count(session) > 1 || locked(&session.used).elapsed() < limit);
        }
    }
}

impl Session {
    /// Takes a lease, unless one is held. Returns the daemon's answer if it was asked.
    pub async fn hold(&self) -> Result<Option<Answer>> {
        *locked(&self.used) = Instant::now();
        let mut lease = self.lease.lock().await;
        if lease_state(&mut lease) == Lease::Held {
            return Ok(None);
        }
        let request = Request { lease: true, ..Request::new(vec!["start".into()], self.caller.clone(), Format::Tool) };
        let folders = self.folders.clone();
        let (stream, answer) = blocking(move || client::call(&folders, &request)).await?;
        if answer.status == 0 {
            let _ = stream.set_nonblocking(true);
            *lease = Some(stream);
        }
        Ok(Some(answer))
    }

    pub async fn run(&self, words: Vec<String>, timeout: Option<f64>) -> Result<Answer> {
        let _under_way = self.calls.read().await;
        let restarted = match self.hold().await? {
            Some(failed) if failed.status != 0 => return Ok(failed),
            held => held.map(|answer| answer.out),
        };
        let mut request = Request::new(words, self.caller.clone(), Format::Tool);
        request.caller.globals.timeout = timeout.or(request.caller.globals.timeout);
        let gone = || Error::new(Code::Daemon, "the browser was stopped just now").hint("call the tool again");
        // Sent before anything is awaited, so that calls reach the daemon in the order in which they came.
        let connection = Connection(Arc::new(client::connect(&self.folders).ok_or_else(gone)?));
        client::send(&connection.0, &request)?;
        let stream = connection.0.clone();
        let mut answer = blocking(move || client::receive(&stream)).await?.ok_or_else(gone)?;
        answer.err.extend(restarted);
        *locked(&self.used) = Instant::now();
        Ok(answer)
    }
}
