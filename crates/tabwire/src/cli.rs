//! The command line: finds the command, and runs it here or sends it to the daemon.

use crate::wire::{self, Request};
use crate::{client, daemon, mcp, spelling};
use std::io::{self, Write};
use std::{env, path::Path};
use tabwire_commands::{Answer, Body, Caller, Format, Globals, Invocation, Policy, Spec, aliases, help};
use tabwire_engine::{Code, Error, Files, Result};

/// `words` begin with the program's name. Returns the exit status.
pub fn main(mut words: Vec<String>) -> u8 {
    let program = words.remove(0);
    if let [word, profile] = &words[..]
        && word == client::DAEMON_WORD
    {
        return daemon::main(profile);
    }
    let script =
        Path::new(&program).file_stem().and_then(|stem| aliases::scripts().find(|(script, _)| stem == *script));
    if let Some((_, command)) = script {
        words.splice(..0, ["--json".into(), command.to_string()]);
    }
    // Known before the options are read, so that a fault in those is reported as asked.
    let mut format = if words.iter().take_while(|word| *word != "--").any(|word| word == "--json") {
        Format::Json
    } else {
        Format::Text
    };
    let answer = run(words, &mut format).unwrap_or_else(|error| spelling::answer(Err(error), format));
    // A reader that has seen enough, such as `head`, is no failure.
    let _ = io::stdout().write_all((answer.lead + &answer.out).as_bytes()).and_then(|()| io::stdout().flush());
    let _ = io::stderr().write_all(answer.err.as_bytes());
    answer.status
}

fn run(words: Vec<String>, format: &mut Format) -> Result<Answer> {
    let mut globals = Globals::from_environment(|name| env::var(name).ok())?;
    if globals.json {
        *format = Format::Json;
    }
    let words = globals.extract(words)?;
    let print = |out: String| Ok(Answer { out, ..Answer::default() });
    let spec = match words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        [] if !globals.help => return Ok(Answer { status: 2, err: help::overview(), ..Answer::default() }),
        [] | ["help"] => return print(help::overview()),
        ["--version" | "-V" | "version"] => return print(format!("tabwire {}\n", wire::VERSION)),
        ["help", name, ..] => return print(help::command(Spec::named(name)?)),
        [name, ..] if name.starts_with('-') => {
            return Err(Error::new(Code::Usage, format!("{name} is not an option that can come before a command")));
        }
        [name, ..] => Spec::named(name)?,
    };
    match spec.body {
        _ if globals.help => print(help::command(spec)),
        Body::Daemon(policy, _) => send(policy, words, globals, *format),
        Body::Local(run) => {
            Ok(spelling::answer(run(&tabwire_commands::matches(spec, &words[1..])?, &globals), *format))
        }
        Body::Server => mcp::serve(&tabwire_commands::matches(spec, &words[1..])?, globals).map(|()| Answer::default()),
    }
}

fn send(policy: Policy, words: Vec<String>, globals: Globals, format: Format) -> Result<Answer> {
    let stdin = (policy.reads_stdin && words.iter().any(|word| word == "-")).then(|| io::read_to_string(io::stdin()));
    let stdin = stdin.transpose().map_err(|error| Error::file("read", Path::new("standard input"), &error))?;
    let folders = globals.folders()?;
    let folder = env::current_dir().unwrap_or_default().to_string_lossy().into_owned().into();
    let request = Request::new(words, Caller { stdin, ..Caller::new(globals, folder, Files::Any)? }, format);
    if let Some(stream) = client::connect(&folders) {
        client::send(&stream, &request)?;
        if let Some(answer) = client::receive(&stream)? {
            return Ok(answer);
        }
    }
    // A running daemon reads the arguments itself, but wrong ones must not start one.
    Invocation::parse(&request.words, None)?;
    // After a daemon was killed, only another can finish its session off.
    let must_clear = request.words[0].eq_ignore_ascii_case("stop") && folders.running_options().exists();
    match policy.offline.filter(|_| !must_clear) {
        Some(reply) => Ok(spelling::answer(Ok(reply()), format)),
        None => client::call(&folders, &request).map(|(_, answer)| answer),
    }
}
