//! Help and the reference, made from the registry.

use crate::globals::{GLOBALS, Global};
use crate::{Spec, registry::COMMANDS};
use clap::Arg;

/// In Markdown.
pub(crate) const INTRODUCTION: &str = include_str!("introduction.md");

fn value_name(argument: &Arg) -> String {
    let choices: Vec<_> = argument.get_possible_values().iter().map(|choice| choice.get_name().to_owned()).collect();
    match argument.get_value_names() {
        _ if !choices.is_empty() => choices.join("|"),
        Some(names) => names.iter().map(|name| name.as_str()).collect::<Vec<_>>().join(" "),
        None => argument.get_id().as_str().to_uppercase(),
    }
}

fn spelling(argument: &Arg) -> String {
    let flag =
        argument.get_short().map(|short| format!("-{short}")).or(argument.get_long().map(|long| format!("--{long}")));
    let many = if matches!(argument.get_action(), clap::ArgAction::Append) { "…" } else { "" };
    match flag {
        Some(flag) if argument.get_action().takes_values() => format!("{flag} {}{many}", value_name(argument)),
        Some(flag) => flag,
        None => value_name(argument) + many,
    }
}

/// `click [TARGET] [--right]`
pub fn synopsis(spec: &Spec) -> String {
    let parser = spec.parser();
    let part = |argument: &Arg| {
        if argument.is_required_set() { spelling(argument) } else { format!("[{}]", spelling(argument)) }
    };
    [spec.name.to_owned()].into_iter().chain(parser.get_arguments().map(part)).collect::<Vec<_>>().join(" ")
}

pub fn about(spec: &Spec) -> String {
    spec.parser().get_about().map(ToString::to_string).unwrap_or_default()
}

fn table(rows: impl Iterator<Item = (String, String)>) -> String {
    let rows: Vec<_> = rows.collect();
    let width = rows.iter().map(|row| row.0.chars().count()).max().unwrap_or_default();
    rows.iter().map(|(name, about)| format!("  {name:width$}  {about}").trim_end().to_owned() + "\n").collect()
}

pub(crate) fn description(spec: &Spec) -> String {
    spec.parser().get_long_about().map_or_else(|| about(spec), ToString::to_string)
}

/// How each is spelled, and what it means.
pub(crate) fn arguments(spec: &Spec) -> Vec<(String, String)> {
    let row = |argument: &Arg| (spelling(argument), argument.get_help().map(ToString::to_string).unwrap_or_default());
    spec.parser().get_arguments().map(row).collect()
}

pub(crate) fn option(option: &Global) -> (String, String) {
    let variable = if option.variable.is_empty() { String::new() } else { format!(" ({})", option.variable) };
    (format!("{} {}", option.name, option.value), format!("{}{variable}", option.about))
}

pub fn command(spec: &Spec) -> String {
    let (about, arguments) = (description(spec), table(arguments(spec).into_iter()));
    format!("{about}\n\nUsage: tabwire {}\n{arguments}\nExample: tabwire {}\n", synopsis(spec), spec.example)
}

pub(crate) fn groups() -> impl Iterator<Item = &'static [Spec]> {
    COMMANDS.chunk_by(|a, b| a.group == b.group)
}

fn global_options() -> String {
    table(GLOBALS.iter().map(option))
}

pub fn overview() -> String {
    let list = |group: &[Spec]| {
        format!(
            "\n{}\n{}",
            group[0].group.title(),
            table(group.iter().map(|spec| (format!("{:10}", spec.name), about(spec))))
        )
    };
    format!(
        "tabwire: a browser for AI agents. Chrome stays alive between commands.\n\n\
         Usage: tabwire COMMAND [ARGUMENTS] [OPTIONS]; tabwire help COMMAND explains one.\n\
         A TARGET is a ref from a reply (r5), a CSS selector, or 'role \"name\" [in \"row text\"]'.\n{}\nOptions\n{}",
        groups().map(list).collect::<String>(),
        global_options()
    )
}

/// One line for each command that a script may use.
pub fn page_commands() -> String {
    COMMANDS
        .iter()
        .filter(|spec| spec.group.is_scriptable() && spec.name != "run")
        .map(|spec| synopsis(spec) + "\n")
        .collect()
}

/// The page `docs/commands.md`.
pub fn reference() -> String {
    let entry = |spec: &Spec| format!("\n### {}\n\n```\n{}```\n", spec.name, command(spec));
    let group =
        |group: &[Spec]| format!("\n## {}\n{}", group[0].group.title(), group.iter().map(entry).collect::<String>());
    format!(
        "# Commands\n\n<!-- Generated from the registry: `UPDATE_DOCS=1 cargo test docs` rewrites it. -->\n\n{INTRODUCTION}\n## Options\n\nThese go before or after any command. The name in parentheses is the environment variable that stands for one.\n\n```\n{}```\n{}",
        global_options(),
        groups().map(group).collect::<String>()
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_is_explained_and_its_example_parses() {
        for spec in COMMANDS {
            spec.parser().debug_assert();
            assert!(
                !about(spec).is_empty() && spec.parser().get_arguments().all(|argument| argument.get_help().is_some()),
                "{}",
                spec.name
            );
            let words = crate::Globals::default().extract(shlex::split(spec.example).unwrap()).unwrap();
            assert_eq!(words[0], spec.name);
            crate::matches(spec, &words[1..]).unwrap();
        }
    }
}
