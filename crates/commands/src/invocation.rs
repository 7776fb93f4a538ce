//! From a command's words to its running, under its policy.

use crate::history::Draft;
use crate::registry::{Body, Group, Policy, Runner, Spec};
use crate::{Call, Reply};
use clap::ArgMatches;
use std::time::Duration;
use tabwire_engine::{Code, Error, Limits, Result};
use tokio::time::{Instant, timeout_at};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(10);
/// What a command that waits is given on top of its wait, to act and reply.
const AFTER_WAITING: Duration = Duration::from_secs(5);
const BUDGET: usize = 16_000;
/// Roles that are no HTML tags, and so cannot be meant as selectors; then those that can.
const ROLES: [&str; 2] = [
    "textbox searchbox combobox listbox checkbox radio switch tab menuitem treeitem slider spinbutton password clickable",
    "button link option file",
];

/// A command with its arguments read and checked.
pub struct Invocation {
    pub spec: &'static Spec,
    pub policy: Policy,
    timeout: Option<Duration>,
    matches: ArgMatches,
    runner: Runner,
}

/// Reads a command's own arguments. A value may begin with one `-`, and `--` ends the options.
pub fn matches(spec: &Spec, words: &[String]) -> Result<ArgMatches> {
    matches_with(spec, words, |word| Ok(word.into()))
}

/// `expand` works on words once they are told apart, so that no value that it gives can become an option.
fn matches_with(spec: &Spec, words: &[String], expand: impl Fn(&str) -> Result<String>) -> Result<ArgMatches> {
    let mut parser = spec.parser();
    let (mut options, mut values) = (Vec::new(), Vec::new());
    let mut words = words.iter();
    while let Some(word) = words.next() {
        let is_it = |argument: &&clap::Arg| match word.strip_prefix("--") {
            Some(long) => argument.get_long() == Some(long),
            None => word
                .strip_prefix('-')
                .is_some_and(|short| argument.get_short().is_some_and(|own| short.chars().eq([own]))),
        };
        match parser.get_arguments().find(is_it) {
            _ if word == "--" => values.extend(words.by_ref().cloned()),
            Some(option) if option.get_action().takes_values() => {
                options.push(words.next().map_or(word.clone(), |value| format!("{word}={value}")))
            }
            Some(_) => options.push(word.clone()),
            None if word.strip_prefix("--").is_some_and(|name| name.starts_with(char::is_alphabetic)) => {
                options.push(word.clone())
            }
            None => values.push(word.clone()),
        }
    }
    for word in options.iter_mut().chain(&mut values) {
        *word = expand(word)?;
    }
    let aims = parser
        .get_positionals()
        .next()
        .is_some_and(|first| first.get_value_names().is_some_and(|names| names[0] == "TARGET"));
    let is_role = |roles: &str| aims && values.len() > 1 && roles.split(' ').any(|role| role == values[0]);
    let mut read = |values: &[String]| {
        parser.try_get_matches_from_mut(
            options.iter().map(String::as_str).chain(["--"]).chain(values.iter().map(String::as_str)),
        )
    };
    let matches = match is_role(ROLES[0]).then(|| read(&with_target_joined(&values))) {
        Some(Ok(matches)) => Ok(matches),
        _ => read(&values)
            .or_else(|error| if is_role(ROLES[1]) { read(&with_target_joined(&values)) } else { Err(error) }),
    };
    matches.map_err(|error| {
        let text = error.to_string();
        let cause = text
            .trim_start_matches("error: ")
            .split("\n\n")
            .next()
            .unwrap_or_default()
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ");
        Error::new(Code::Usage, cause).hint(format!("as in `{}`; see `help {}`", spec.example, spec.name))
    })
}

/// A shell splits `button "Save" in "Row"` into words, unless it is quoted as a whole.
fn with_target_joined(values: &[String]) -> Vec<String> {
    let row = values.get(3).filter(|_| values[2] == "in").cloned();
    let rest = &values[if row.is_some() { 4 } else { 2 }..];
    let target = tabwire_engine::Target::Named { role: values[0].clone(), name: values[1].clone(), row };
    [target.to_string()].into_iter().chain(rest.iter().cloned()).collect()
}

impl Invocation {
    /// `words` begin with the command's name, and hold no global options.
    pub fn parse(words: &[String], timeout: Option<f64>) -> Result<Self> {
        Self::parse_with(words, timeout, |word| Ok(word.into()))
    }

    pub(crate) fn parse_with(
        words: &[String],
        timeout: Option<f64>,
        expand: impl Fn(&str) -> Result<String>,
    ) -> Result<Self> {
        let (name, arguments) = words.split_first().ok_or_else(|| Error::new(Code::Usage, "no command was given"))?;
        let spec = Spec::named(name)?;
        let Body::Daemon(policy, prepare) = spec.body else {
            return Err(Error::new(Code::Usage, format!("{name} works only from the command line")));
        };
        let matches = matches_with(spec, arguments, expand)?;
        Ok(Self { spec, policy, timeout: timeout.map(Duration::from_secs_f64), runner: prepare(&matches)?, matches })
    }

    /// Runs it in its turn. `outer` has the caller's wishes, and no session yet.
    pub async fn run(self, outer: &Call) -> Result<Reply> {
        if self.policy.offline.is_some() {
            return (self.runner)(outer).await;
        }
        let was_running = outer.engine.running().is_some_and(|running| running.alive);
        let session = outer.open_session().await?;
        let limit = Instant::now() + self.time_limit();
        let busy = |_| {
            Error::new(Code::Timeout, "timed out behind an earlier command of this session")
                .hint("let it finish, or use another --session")
        };
        let _turn = if self.policy.takes_turn {
            Some(timeout_at(limit, session.turn.lock()).await.map_err(busy)?)
        } else {
            None
        };
        self.run_now(&Call { was_running, ..outer.clone() }).await
    }

    fn time_limit(&self) -> Duration {
        match self.timeout {
            Some(wait) if self.policy.waits => wait + AFTER_WAITING,
            Some(limit) => limit,
            None => TIME_LIMIT,
        }
    }

    /// Runs it in a session whose turn is already taken.
    pub(crate) async fn run_now(self, outer: &Call) -> Result<Reply> {
        let budget = (outer.format != crate::Format::Json).then_some(BUDGET);
        let limits =
            Limits { deadline: Instant::now() + self.time_limit(), patience: self.timeout.unwrap_or(PATIENCE), budget };
        let call = Call { limits, timeout: self.timeout, leaves: self.policy.leaves, ..outer.clone() };
        let session = call.session()?;
        let draft = self.policy.recorded.then(|| {
            Draft::new(
                self.spec,
                &self.matches,
                &session,
                call.caller.stdin.as_deref().filter(|_| self.policy.reads_stdin),
            )
        });
        let mut result = (self.runner)(&call).await;
        let mut command = self.spec.name.to_owned();
        if let Ok(reply) = &mut result {
            reply.notices.extend(session.take_notices(self.policy.tells));
            if let Some(draft) = draft {
                let mut history = session.history.borrow_mut();
                command = draft.finish(&reply.fields, |password| history.variable_for("PASSWORD", password));
                history.push(command.clone());
            }
        }
        // The replies of a flow's commands are other commands' replies, or links.
        if call.live.is_watched() && self.spec.group != Group::Flows {
            let shown = result.as_ref().map_or_else(|error| error.message.clone(), Reply::summary);
            call.live.record(&session, &command, &shown, result.is_ok());
        }
        result
    }
}
