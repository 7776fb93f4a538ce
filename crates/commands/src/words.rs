//! Reads a command's words as its arguments.

use crate::Spec;
use clap::ArgMatches;
use tabwire_engine::{Code, Error, Result};

/// Roles that are no HTML tags, and so cannot be meant as selectors; then those that can.
const ROLES: [&str; 2] = [
    "textbox searchbox combobox listbox checkbox radio switch tab menuitem treeitem slider spinbutton password clickable",
    "button link option file",
];

/// Reads a command's own arguments. A value may begin with one `-`, and `--` ends the options.
pub fn matches(spec: &Spec, words: &[String]) -> Result<ArgMatches> {
    matches_with(spec, words, |word| Ok(word.into()))
}

/// `expand` works on words once they are told apart, so that no value that it gives can become an option.
pub(crate) fn matches_with(
    spec: &Spec,
    words: &[String],
    expand: impl Fn(&str) -> Result<String>,
) -> Result<ArgMatches> {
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

/// Two numbers, as `40,25`.
pub(crate) fn point(text: &str) -> Option<[f64; 2]> {
    let (x, y) = text.split_once(',')?;
    Some([x.trim().parse().ok()?, y.trim().parse().ok()?])
        .filter(|point: &[f64; 2]| point.iter().all(|part| part.is_finite()))
}
