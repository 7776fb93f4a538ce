//! From a command's words to its running, under its policy.

use crate::history::Draft;
use crate::spec::Runner;
use crate::words::matches_with;
use crate::{Body, Call, Group, Policy, Reply, Spec};
use clap::ArgMatches;
use std::time::Duration;
use tabwire_engine::{Code, Error, Limits, Result};
use tokio::time::{Instant, timeout_at};

const TIME_LIMIT: Duration = Duration::from_secs(30);
const PATIENCE: Duration = Duration::from_secs(10);
/// What a command that waits is given on top of its wait, to act and reply.
const AFTER_WAITING: Duration = Duration::from_secs(5);
const BUDGET: usize = 16_000;

/// A command with its arguments read and checked.
pub struct Invocation {
    pub spec: &'static Spec,
    pub policy: Policy,
    timeout: Option<Duration>,
    matches: ArgMatches,
    runner: Runner,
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
