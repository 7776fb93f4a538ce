//! What a command's file declares, and the registry's entry that is made of it.

use crate::registry::COMMANDS;
use crate::{Call, Group, Policy, Reply};
use clap::{ArgMatches, Args};
use futures_util::future::{FutureExt, LocalBoxFuture};
use tabwire_engine::{Code, Error, Result};

/// A command that runs in the daemon. Its doc comments are its help.
pub(crate) trait Command: Args + 'static {
    const EXAMPLE: &str;
    const POLICY: Policy;
    /// Finds what is wrong with the arguments, before a browser is started or a script is begun.
    fn check(&self) -> Result<()> {
        Ok(())
    }
    async fn run(self, call: &Call) -> Result<Reply>;
}

/// A command that runs in the caller's own process.
pub(crate) trait LocalCommand: Args {
    const EXAMPLE: &str;
    fn run(self, globals: &crate::Globals) -> Result<Reply>;
}

pub type Runner = Box<dyn for<'a> FnOnce(&'a Call) -> LocalBoxFuture<'a, Result<Reply>>>;

pub enum Body {
    Daemon(Policy, fn(&ArgMatches) -> Result<Runner>),
    Local(fn(&ArgMatches, &crate::Globals) -> Result<Reply>),
    /// The binary runs it itself.
    Server,
}

pub struct Spec {
    pub name: &'static str,
    pub group: Group,
    pub example: &'static str,
    pub body: Body,
    arguments: fn(clap::Command) -> clap::Command,
}

fn read<A: Args>(matches: &ArgMatches) -> Result<A> {
    A::from_arg_matches(matches).map_err(|error| Error::new(Code::Usage, error.to_string()))
}

impl Spec {
    pub(crate) const fn daemon<C: Command>(name: &'static str, group: Group) -> Self {
        let prepare = |matches: &ArgMatches| {
            let command: C = read(matches)?;
            command.check()?;
            let runner: Runner = Box::new(move |call| command.run(call).boxed_local());
            Ok(runner)
        };
        Self { name, group, example: C::EXAMPLE, body: Body::Daemon(C::POLICY, prepare), arguments: C::augment_args }
    }

    pub(crate) const fn local<C: LocalCommand>(name: &'static str, group: Group) -> Self {
        let run = |matches: &ArgMatches, globals: &crate::Globals| read::<C>(matches)?.run(globals);
        Self { name, group, example: C::EXAMPLE, body: Body::Local(run), arguments: C::augment_args }
    }

    pub(crate) const fn server<A: Args>(name: &'static str, group: Group) -> Self {
        Self { name, group, example: "mcp --http --port 8931", body: Body::Server, arguments: A::augment_args }
    }

    /// The command of this name, in any letter case and with `_` for `-`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let plain = name.to_lowercase().replace('_', "-");
        COMMANDS.iter().find(|spec| spec.name == plain).ok_or_else(|| {
            let error = Error::new(Code::Usage, format!("{name:?} is not a command"));
            let by_start = || {
                COMMANDS
                    .iter()
                    .map(|spec| spec.name)
                    .find(|name| plain.get(..3).is_some_and(|start| name.starts_with(start)))
            };
            match crate::aliases::ours_for(&plain).or_else(by_start) {
                Some(near) => error.hint(format!("did you mean {near}? `help` lists the commands")),
                None => error,
            }
        })
    }

    pub fn parser(&self) -> clap::Command {
        (self.arguments)(clap::Command::new(self.name))
            .no_binary_name(true)
            .disable_help_flag(true)
            .args_override_self(true)
    }
}
