use crate::globals::GLOBALS;
use crate::prelude::*;
use crate::registry::COMMANDS;
use clap::{Arg, ArgAction};

/// Print a shell's completions
#[derive(Args)]
pub struct Completions {
    /// The shell
    #[arg(value_enum, ignore_case = true)]
    shell: clap_complete::Shell,
}

impl LocalCommand for Completions {
    const EXAMPLE: &str = "completions zsh";

    fn run(self, _: &crate::Globals) -> Result<Reply> {
        let options = GLOBALS.iter().map(|option| {
            let name = option.name.trim_start_matches('-');
            Arg::new(name).long(name).help(option.about).global(true).action(if option.value.is_empty() {
                ArgAction::SetTrue
            } else {
                ArgAction::Set
            })
        });
        let mut all = clap::Command::new("tabwire")
            .disable_help_flag(true)
            .args(options)
            .subcommands(COMMANDS.iter().map(|spec| spec.parser()));
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut all, "tabwire", &mut script);
        Ok(Reply::data(String::from_utf8_lossy(&script).into_owned()))
    }
}
