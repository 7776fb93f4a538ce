//! Writes a command that ran as a line that can run again: with names for refs, and no passwords.

use crate::Spec;
use clap::{ArgMatches, parser::ValueSource};
use serde_json::{Map, Value};
use tabwire_engine::{Session, Target};

const TARGETS: [&str; 3] = ["TARGET", "FROM", "TO"];
/// Values that are credentials whatever the page makes of them, and the variables that stand for them.
const CREDENTIALS: [(&str, &str); 2] = [("USER:PASSWORD", "CREDENTIALS"), ("NAME:VALUE", "HEADER")];

struct Word {
    text: String,
    /// Whether it is text that goes into a field.
    is_input: bool,
}

pub struct Draft {
    name: &'static str,
    options: Vec<String>,
    values: Vec<Word>,
}

/// In the form that `script.rs` reads.
fn quote(word: &str) -> String {
    match word {
        _ if !word.is_empty()
            && word.chars().all(|char| char.is_alphanumeric() || "#@:/.,_-+=?&%{}*~".contains(char)) =>
        {
            word.into()
        }
        _ => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// An address without the user and the password in it.
pub fn without_login(address: &str) -> String {
    let Some(mut url) = url::Url::parse(address).ok().filter(|url| url.password().is_some()) else {
        return address.into();
    };
    let _ = url.set_password(None).and(url.set_username(""));
    url.into()
}

impl Draft {
    /// Made before the command runs, while its refs still mean what the caller saw.
    pub fn new(spec: &Spec, matches: &ArgMatches, session: &Session, stdin: Option<&str>) -> Self {
        let mut draft = Self { name: spec.name, options: Vec::new(), values: Vec::new() };
        let parser = spec.parser();
        for argument in parser
            .get_arguments()
            .filter(|argument| matches.value_source(argument.get_id().as_str()) == Some(ValueSource::CommandLine))
        {
            let names = argument.get_value_names().unwrap_or_default().iter().map(|name| name.as_str()).cycle();
            for (raw, name) in matches
                .get_raw(argument.get_id().as_str())
                .into_iter()
                .flatten()
                .zip(names.chain(std::iter::repeat("")))
            {
                let raw = stdin.filter(|_| raw == "-").map_or(raw.to_string_lossy(), Into::into);
                let text = match (Target::from(raw.to_string()), CREDENTIALS.iter().find(|(own, _)| *own == name)) {
                    (_, Some((_, variable))) => session.history.borrow_mut().variable_for(variable, &raw),
                    (Target::Ref(number), _) if TARGETS.contains(&name) => {
                        session.name_ref(number).map_or(raw.into(), |target| target.to_string()).replace("{{", "{{{{")
                    }
                    _ if name == "URL" => without_login(&raw).replace("{{", "{{{{"),
                    _ => raw.replace("{{", "{{{{"),
                };
                match argument.get_long() {
                    Some(long) if argument.get_action().takes_values() => {
                        draft.options.extend([format!("--{long}"), quote(&text)])
                    }
                    Some(long) => draft.options.push(format!("--{long}")),
                    None => draft.values.push(Word { text, is_input: ["VALUE", "TEXT"].contains(&name) }),
                }
            }
        }
        draft
    }

    /// `fields` are the reply's: a field that holds a password has a null value there.
    /// `variable` gives the variable that stands for a password.
    pub fn finish(self, fields: &Map<String, Value>, mut variable: impl FnMut(&str) -> String) -> String {
        let held = fields
            .get("values")
            .and_then(Value::as_array)
            .cloned()
            .or(fields.get("value").map(|value| vec![value.clone()]));
        let mut inputs = 0..;
        let mut words = vec![self.name.to_owned()];
        let needs_end = self.values.iter().any(|word| word.text.starts_with('-') && word.text.parse::<f64>().is_err());
        let values = self.values.into_iter().map(|Word { text, is_input }| {
            let is_password = is_input
                && held.as_ref().zip(inputs.next()).is_some_and(|(held, at)| held.get(at).is_none_or(Value::is_null));
            quote(&if is_password && !text.starts_with("secret:") && !text.is_empty() { variable(&text) } else { text })
        });
        match needs_end {
            true => words.extend(self.options.into_iter().chain(["--".into()]).chain(values)),
            false => words.extend(values.chain(self.options)),
        }
        words.join(" ")
    }
}
