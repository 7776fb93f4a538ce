//! Reads the lines of a script into commands.

use crate::{Globals, Invocation, Spec};
use regex_lite::Regex;
use std::sync::LazyLock;
use tabwire_engine::{Code, Error, Result};

/// How much text may be read again in search of closing quotes.
const MOST_RESCANNED: usize = 8 << 20;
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

/// Splits at spaces. A word that begins with a quote is read as a shell reads it. Any other is taken
/// as it stands, so that `it's`, `C:\temp`, `#id` and `a[title="x y"]` need no quoting.
fn words(line: &str) -> Option<Vec<String>> {
    static WORD: LazyLock<Regex> = LazyLock::new(|| {
        let (single, double) = ("'[^']*'", r#""(?:\\.|[^"\\])*""#);
        let quoted = format!(r#"(?:{single}|{double})(?:{single}|{double}|\\.|[^\s'"\\])*"#);
        Regex::new(&format!(r#"(?s)({quoted})(?:\s|$)|([^\s'"](?:[=(](?:{single}|{double})|\S)*)|\S"#))
            .expect("a valid pattern")
    });
    let word = |found: regex_lite::Captures| match (found.get(1), found.get(2)) {
        (Some(quoted), _) => shlex::split(quoted.as_str())?.pop(),
        (_, bare) => bare.map(|bare| bare.as_str().to_owned()),
    };
    WORD.captures_iter(line).map(word).collect()
}

/// Fills in `{{NAME}}`, and reads `{{{{` as two braces. An unknown name in capitals is an error.
fn substitute(word: &str, variables: &[(String, String)]) -> Result<String> {
    static VARIABLE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\{\{(?:\{\{|(\w+)\}\})").expect("a valid pattern"));
    let mut missing = None;
    let filled = VARIABLE.replace_all(word, |found: &regex_lite::Captures| {
        let Some(name) = found.get(1).map(|name| name.as_str()) else { return "{{".to_owned() };
        variables
            .iter()
            .rfind(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.clone())
            .unwrap_or_else(|| {
                missing = missing.take().or((name == name.to_uppercase()).then(|| name.to_owned()));
                found[0].to_owned()
            })
    });
    missing.map_or(Ok(filled.into()), |name| {
        Err(Error::new(Code::Usage, format!("the variable {name} has no value"))
            .hint(format!("give it with --var {name}=…")))
    })
}

/// Every line is read before any runs, so that a slip in the last does not leave a flow half done.
pub fn parse(script: &str, variables: &[(String, String)], timeout: Option<f64>) -> Result<Vec<Step>> {
    let script = script.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let mut lines = script.split(['\n', '\r']).zip(1..);
    let (mut steps, mut rescanned) = (Vec::new(), 0);
    while let Some((text, line)) = lines.next() {
        if text.trim().is_empty() || text.trim_start().starts_with('#') {
            continue;
        }
        let at_line =
            |error: Error| Error { message: format!("line {line}: {}; nothing was run", error.message), ..error };
        // A quoted argument may go on over several lines.
        let mut text = text.to_owned();
        let words = loop {
            if let Some(words) = words(&text) {
                break words;
            }
            let open = text.len();
            for (more, _) in lines.by_ref() {
                text.extend(["\n", more]);
                if more.split_whitespace().any(|word| word.ends_with(['\'', '"'])) {
                    break;
                }
            }
            rescanned += text.len();
            if text.len() == open || rescanned > MOST_RESCANNED {
                return Err(at_line(
                    Error::new(Code::Usage, "a quote is not closed")
                        .hint("put text with ' in \"…\", and text with \" in '…'"),
                ));
            }
        };
        steps.push(Step { line, work: work(words, variables, timeout).map_err(at_line)? });
        if steps.len() > MOST_STEPS {
            return Err(Error::new(Code::Limit, format!("a script may have {MOST_STEPS} steps at most")));
        }
    }
    if steps.is_empty() { Err(Error::new(Code::Usage, "the script has no commands")) } else { Ok(steps) }
}

fn work(words: Vec<String>, variables: &[(String, String)], timeout: Option<f64>) -> Result<Work> {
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
    Invocation::parse_with(&words, globals.timeout.or(timeout), |word| substitute(word, variables)).map(Work::Command)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]
        #[test]
        fn quoted_words_come_back_whole(words in prop::collection::vec("[a#'\" \\\\$\né]{0,6}", 1..4)) {
            let line = words.iter().map(|word| format!("'{}'", word.replace('\'', r"'\''"))).collect::<Vec<_>>().join(" ");
            prop_assert_eq!(super::words(&line), Some(words));
        }
    }

    #[test]
    fn a_hash_begins_a_comment_only_at_the_start() {
        assert_eq!(super::words("fill #name #1").unwrap(), ["fill", "#name", "#1"]);
        assert_eq!(
            super::words(r#"it's C:\a a[b="c d"] f('x y') O'Neil"#).unwrap(),
            ["it's", r"C:\a", r#"a[b="c d"]"#, "f('x y')", "O'Neil"]
        );
        let steps = super::parse("\u{feff}# note\r\n\r\n  # more\r\nclick #go\r\nfill #a 'x\r\ny'\r\nstate", &[], None)
            .unwrap();
        assert_eq!(steps.iter().map(|step| step.line).collect::<Vec<_>>(), [4, 5, 7]);
    }
}
