//! The one process of a profile that owns its Chrome, and runs commands for whoever connects.

use crate::live::Live;
use crate::wire::{self, Request, Response};
use std::{fs, io, rc::Rc, time::Duration};
use tabwire_commands::{Answer, Call, Group, Invocation};
use tabwire_engine::platform::{self, Listener, Stream};
use tabwire_engine::{Code, Engine, Error, Folders};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::task::{JoinSet, LocalSet};
use tokio::time::{sleep, timeout};

/// How long a new daemon waits for the caller that started it.
const FIRST_CALL: Duration = Duration::from_secs(5);

pub fn main(profile: &str) -> u8 {
    platform::leave_terminal();
    let run = || -> Result<(), Box<dyn std::error::Error>> {
        let folders = Folders::of(profile)?;
        let Some(_lock) = take_lock(&folders)? else { return Ok(()) };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        Ok(LocalSet::new().block_on(&runtime, listen(folders))?)
    };
    run().inspect_err(|error| eprintln!("daemon: {error}")).is_err().into()
}

/// `None` if another daemon is serving. One that holds the lock and does not answer is starting or leaving.
fn take_lock(folders: &Folders) -> tabwire_engine::Result<Option<fs::File>> {
    for _ in 0..5000 {
        match folders.try_lock()? {
            None if crate::client::connect(folders).is_none() => std::thread::sleep(Duration::from_millis(2)),
            settled => return Ok(settled),
        }
    }
    Err(Error::new(Code::Daemon, "another daemon holds the profile's lock, and does not answer"))
}

async fn listen(folders: Folders) -> io::Result<()> {
    let address = platform::socket_address(&folders.root)?;
    let listener = platform::listen(&address)?;
    let engine = Engine::new(folders);
    let live = Live::new(engine.clone());
    let mut callers = JoinSet::new();
    let mut told_to_end = std::pin::pin!(platform::told_to_end());
    let mut called = false;
    loop {
        let idle = callers.is_empty() && engine.sessions().is_empty();
        if idle && called {
            break;
        }
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((stream, _)) => drop(callers.spawn_local(serve(engine.clone(), live.clone(), stream))),
                Err(_) => sleep(Duration::from_millis(50)).await,
            },
            Some(served) = callers.join_next() => called |= served.is_ok_and(|served| served.is_some()),
            () = sleep(FIRST_CALL), if idle => break,
            () = &mut told_to_end => break,
        }
    }
    let _ = fs::remove_file(address);
    turn_away(listener).await;
    engine.leave().await;
    Ok(())
}

/// Tells those who connected at the last moment to call again.
async fn turn_away(listener: Listener) {
    while let Ok(Ok((mut stream, _))) = timeout(Duration::from_millis(1), listener.accept()).await {
        let _ = stream.write_all(&wire::line(&Response::Again)).await;
    }
}

/// `None` if no request came.
async fn serve(engine: Rc<Engine>, live: Rc<Live>, mut stream: Stream) -> Option<()> {
    let (reader, mut writer) = stream.split();
    let mut reader = BufReader::new(reader);
    let mut line = Vec::new();
    (&mut reader).take(wire::LONGEST_REQUEST as u64).read_until(b'\n', &mut line).await.ok()?;
    let request: Request = serde_json::from_slice(&line).ok()?;
    let leased = request.lease.then(|| request.caller.globals.session_name().to_owned());
    let answer = tokio::select! {
        biased;
        answer = answer(engine.clone(), live, request) => Some(answer),
        _ = reader.read_u8() => None,
    };
    let failed = answer.as_ref().is_none_or(|answer| answer.status != 0);
    if let Some(answer) = answer {
        let _ = writer.write_all(&wire::line(&Response::Answer(answer))).await;
    }
    if let Some(name) = leased {
        if let Some(session) = engine.find_session(&name).filter(|_| !failed) {
            tokio::select! { _ = reader.read_u8() => {}, () = session.ended() => drop(writer.write_all(b"\n").await) }
        }
        engine.end_session(&name).await;
    }
    Some(())
}

async fn answer(engine: Rc<Engine>, live: Rc<Live>, request: Request) -> Answer {
    let Request { version, words, caller, format, .. } = request;
    let spell = crate::spelling::speller(format, &caller.globals);
    let parsed = match words.first() {
        Some(name) if version != wire::VERSION && name != "stop" => {
            let message = format!("the running daemon is tabwire {}, and this is {version}", wire::VERSION);
            Err(Error::new(Code::Conflict, message)
                .hint("`stop --all` ends it and keeps the logins; then run the command again"))
        }
        _ => Invocation::parse(&words, caller.globals.timeout),
    };
    let call = Call::new(engine, live, caller, format, spell);
    let in_session = parsed.as_ref().is_ok_and(|invocation| invocation.spec.group != Group::Browser);
    let result = async { parsed?.run(&call).await }.await;
    Answer::of(result, &call, call.session().ok().filter(|_| in_session).as_deref())
}
