//! Reads the lines of a script into commands.

use crate::{Globals, Invocation, Spec};
use tabwire_engine::{Code, Error, Result};

const MOST_STEPS: usize = 10_000;

pub struct Step {
    /// Counted from 1.
    pub line: usize,
    pub work: Work,
}

pub enum Work {
    Command(Invocation),
    Help(String),
}

/// Splits as a shell does, but for `#`, which may begin a selector.
fn words(line: &str) -> Option<Vec<String>> {
    // A NUL cannot be part of an argument, so it can stand in for the `#` meanwhile.
    let words = shlex::split(&line.replace('\0', "").replace('#', "\0"))?;
    Some(words.into_iter().map(|word| word.replace('\0', "#")).collect())
}

/// Every line is read before any runs, so that a slip in the last does not leave a flow half done.
pub fn parse(script: &str, timeout: Option<f64>) -> Result<Vec<Step>> {
    let script = script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut lines = script.split(['\n', '\r']).zip(1..);
    let mut steps = Vec::new();
    while let Some((text, line)) = lines.next() {
        if text.trim().is_empty() || text.trim_start().starts_with('#') {
            continue;
        }
        let at_line =
            |error: Error| Error { message: format!("line {line}: {}; nothing was run", error.message), ..error };
        // A quoted argument may go on over several lines.
        let mut text = text.to_owned();
        let words = loop {
            match (words(&text), text.len() < 1 << 16) {
                (Some(words), _) => break words,
                (None, true) if let Some((more, _)) = lines.next() => text.extend(["\n", more]),
                _ => {
                    return Err(at_line(
                        Error::new(Code::Usage, "a quote is not closed")
                            .hint("put text with ' in \"…\", and text with \" in '…'"),
                    ));
                }
            }
        };
        steps.push(Step { line, work: work(words, timeout).map_err(at_line)? });
        if steps.len() > MOST_STEPS {
            return Err(Error::new(Code::Limit, format!("a script may have {MOST_STEPS} steps at most")));
        }
    }
    if steps.is_empty() { Err(Error::new(Code::Usage, "the script has no commands")) } else { Ok(steps) }
}

fn work(words: Vec<String>, timeout: Option<f64>) -> Result<Work> {
    let mut globals = Globals::default();
    let skipped = usize::from(words.first().is_some_and(|first| first == "tabwire"));
    let words = globals.extract(words.into_iter().skip(skipped))?;
    if globals != (Globals { timeout: globals.timeout, help: globals.help, ..Globals::default() }) {
        return Err(Error::new(Code::Usage, "a script takes no global option but --timeout")
            .hint("it runs in its caller's session"));
    }
    let asks_help = words.first().is_some_and(|first| first == "help");
    let Some(name) = words.get(usize::from(asks_help)) else { return Ok(Work::Help(crate::help::page_commands())) };
    let spec = Spec::named(name)?;
    if !spec.group.is_scriptable() || spec.name == "run" {
        return Err(Error::new(Code::Usage, format!("{} cannot be used in a script", spec.name)));
    }
    if asks_help || globals.help {
        return Ok(Work::Help(crate::help::command(spec)));
    }
    Invocation::parse(&words, globals.timeout.or(timeout)).map(Work::Command)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[a#'\" \\\\$\né]{0,6}", 1..4)) {
            let line = shlex::try_join(words.iter().map(String::as_str)).unwrap();
            prop_assert_eq!(super::words(&line), Some(words));
        }
    }

    #[test]
    fn a_hash_begins_a_comment_only_at_the_start() {
        assert_eq!(super::words("fill #name #1").unwrap(), ["fill", "#name", "#1"]);
        let steps =
            super::parse("\u{feff}# note\r\n\r\n  # more\r\nclick #go\r\nfill #a 'x\r\ny'\r\nstate", None).unwrap();
        assert_eq!(steps.iter().map(|step| step.line).collect::<Vec<_>>(), [4, 5, 7]);
    }
}
