//! The list of commands, from which parsing, help, the reference and `run` all come.

use crate::{Call, Reply};
use clap::{ArgMatches, Args};
use futures_util::future::{FutureExt, LocalBoxFuture};
use tabwire_engine::{Code, Error, Result};

/// `Group folder { kind file::Struct "name", … }`. The kind names a constructor of [`Spec`].
macro_rules! registry {
    ($($group:ident $folder:ident { $($kind:ident $file:ident::$type:ident $name:literal,)* })*) => {
        $(pub mod $folder { $(pub mod $file;)* })*
        pub static COMMANDS: &[Spec] = &[$($(Spec::$kind::<$folder::$file::$type>($name, Group::$group),)*)*];
    };
}

registry! {
    Browser browser {
        daemon start::Start "start",
        daemon stop::Stop "stop",
        daemon status::Status "status",
        daemon sessions::Sessions "sessions",
        local profiles::Profiles "profiles",
        local doctor::Doctor "doctor",
    }
    Go go {
        daemon nav::Nav "nav",
        daemon back::Back "back",
        daemon forward::Forward "forward",
        daemon reload::Reload "reload",
        daemon state::State "state",
        daemon wait::Wait "wait",
    }
    See see {
        daemon snapshot::Snapshot "snapshot",
        daemon find::Find "find",
        daemon read::Read "read",
        daemon content::Content "content",
        daemon screenshot::Screenshot "screenshot",
        daemon pdf::Pdf "pdf",
        daemon save::Save "save",
        daemon console::Console "console",
        daemon network::Network "network",
    }
    Act act {
        daemon click::Click "click",
        daemon fill::Fill "fill",
        daemon typing::Type "type",
        daemon press::Press "press",
        daemon select::Select "select",
        daemon check::Check "check",
        daemon uncheck::Uncheck "uncheck",
        daemon hover::Hover "hover",
        daemon scroll::Scroll "scroll",
        daemon drag::Drag "drag",
        daemon upload::Upload "upload",
        daemon dialog::Dialog "dialog",
        daemon eval::Eval "eval",
    }
    Tabs tabs {
        daemon list::Tabs "tabs",
        daemon new_tab::NewTab "new-tab",
        daemon switch_tab::SwitchTab "switch-tab",
        daemon close_tab::CloseTab "close-tab",
        daemon cleanup::Cleanup "cleanup",
    }
    Setting setting {
        daemon emulate::Emulate "emulate",
        daemon route::Route "route",
        daemon cookies::Cookies "cookies",
        daemon storage::Storage "storage",
        daemon shaders::Shaders "shaders",
    }
    Flows flows {
        daemon run::Run "run",
        daemon history::History "history",
        daemon watch::Watch "watch",
        daemon handoff::Handoff "handoff",
    }
    Setup setup {
        server mcp::Mcp "mcp",
        local skill::Skill "skill",
        local completions::Completions "completions",
    }
}

/// The skill's scripts, and the commands that they are.
pub const SCRIPTS: [(&str, &str); 22] = [
    ("start_daemon", "start"),
    ("stop_daemon", "stop"),
    ("status", "status"),
    ("nav", "nav"),
    ("state", "state"),
    ("back", "back"),
    ("forward", "forward"),
    ("reload", "reload"),
    ("snapshot", "snapshot"),
    ("click", "click"),
    ("type", "type"),
    ("hover", "hover"),
    ("press", "press"),
    ("select", "select"),
    ("scroll", "scroll"),
    ("upload", "upload"),
    ("wait", "wait"),
    ("eval", "eval"),
    ("tabs", "tabs"),
    ("close_tab", "close-tab"),
    ("cleanup", "cleanup"),
    ("screenshot", "screenshot"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Group {
    Browser,
    Go,
    See,
    Act,
    Tabs,
    Setting,
    Flows,
    Setup,
}

impl Group {
    pub fn title(self) -> &'static str {
        ["Browser", "Go", "See", "Act", "Tabs", "Setting", "Flows", "Set-up"][self as usize]
    }

    /// Whether its commands keep to one session, so that a script or an MCP client may use them.
    pub fn is_scriptable(self) -> bool {
        !matches!(self, Self::Browser | Self::Setup)
    }
}

/// What a command may do. [`crate::Invocation`] enforces it.
#[derive(Clone, Copy)]
pub struct Policy {
    /// It waits for the session's earlier commands. One that does not answers while a page hangs.
    pub takes_turn: bool,
    /// It leaves the page, so a crashed one is not loaded again first.
    pub leaves: bool,
    /// `--timeout` is how long it waits for something, and not how long it may take.
    pub waits: bool,
    /// Its reply carries all pending notices. A read passes on only the urgent ones.
    pub tells: bool,
    /// It is a step of a flow, and goes into the history.
    pub recorded: bool,
    /// An argument of `-` stands for standard input.
    pub reads_stdin: bool,
    /// Its reply when no daemon runs. A command that has one never starts a daemon or a session.
    pub offline: Option<fn() -> Reply>,
}

impl Policy {
    pub const READ: Self = Self {
        takes_turn: true,
        leaves: false,
        waits: false,
        tells: false,
        recorded: false,
        reads_stdin: false,
        offline: None,
    };
    pub const TELL: Self = Self { tells: true, ..Self::READ };
    pub const GO: Self = Self { recorded: true, ..Self::TELL };
    pub const ACT: Self = Self { waits: true, ..Self::GO };
    pub const ASIDE: Self = Self { takes_turn: false, ..Self::READ };
}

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
    const fn daemon<C: Command>(name: &'static str, group: Group) -> Self {
        let prepare = |matches: &ArgMatches| {
            let command: C = read(matches)?;
            command.check()?;
            let runner: Runner = Box::new(move |call| command.run(call).boxed_local());
            Ok(runner)
        };
        Self { name, group, example: C::EXAMPLE, body: Body::Daemon(C::POLICY, prepare), arguments: C::augment_args }
    }

    const fn local<C: LocalCommand>(name: &'static str, group: Group) -> Self {
        let run = |matches: &ArgMatches, globals: &crate::Globals| read::<C>(matches)?.run(globals);
        Self { name, group, example: C::EXAMPLE, body: Body::Local(run), arguments: C::augment_args }
    }

    const fn server<A: Args>(name: &'static str, group: Group) -> Self {
        Self { name, group, example: "mcp --http --port 8931", body: Body::Server, arguments: A::augment_args }
    }

    /// The command of this name, in any letter case and with `_` for `-`.
    pub fn named(name: &str) -> Result<&'static Self> {
        let plain = name.to_lowercase().replace('_', "-");
        COMMANDS.iter().find(|spec| spec.name == plain).ok_or_else(|| {
            let error = Error::new(Code::Usage, format!("{name:?} is not a command"));
            let others = [
                ("open", "nav"),
                ("goto", "nav"),
                ("navigate", "nav"),
                ("close", "stop"),
                ("evaluate", "eval"),
                ("tab", "tabs"),
            ];
            let by_start = || {
                COMMANDS
                    .iter()
                    .map(|spec| spec.name)
                    .find(|name| plain.get(..3).is_some_and(|start| name.starts_with(start)))
            };
            match others.iter().find(|(other, _)| *other == plain).map(|(_, ours)| *ours).or_else(by_start) {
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
