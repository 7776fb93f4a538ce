//! A command's reply, and its printing as text or as JSON.

use crate::Call;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tabwire_engine::{Code, Error, Notice, Result, Secrets, Session};

/// Data for a model is cut at this many characters.
const LONGEST_DATA: usize = 100_000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// Text for a model, with the fields beside it and pictures in place of files.
    Tool,
}

/// Writes a command line, such as `snapshot --all`, as the caller's interface takes it.
pub type Speller = std::rc::Rc<dyn Fn(&str) -> String>;

#[derive(Default)]
pub struct Reply {
    /// One line that says what was done. Notices come after it.
    pub(crate) lead: String,
    pub(crate) notices: Vec<Notice>,
    pub(crate) text: String,
    /// Whether `text` is data, which is printed as it is, with notices apart from it.
    pub(crate) is_data: bool,
    pub(crate) fields: Map<String, Value>,
    /// PNG pictures in base64.
    pub(crate) images: Vec<String>,
    /// What ended a command that also has something to show.
    pub(crate) failure: Option<Error>,
}

/// A reply, ready for its caller.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Answer {
    /// 0 done, 1 failed, 2 wrong usage.
    pub status: u8,
    pub lead: String,
    /// What follows `lead` on standard output.
    pub out: String,
    pub err: String,
    pub fields: Map<String, Value>,
    pub images: Vec<String>,
}

/// Spells the calls that stand in backticks.
pub(crate) fn spelled(hint: &str, spell: &Speller) -> String {
    hint.split('`').enumerate().map(|(at, part)| if at % 2 == 1 { spell(part) } else { part.into() }).collect()
}

impl Reply {
    /// `what` goes in brackets, so any page text in it is escaped.
    pub(crate) fn said(what: impl AsRef<str>) -> Self {
        Self { lead: format!("[{}]\n", what.as_ref()), ..Self::default() }
    }

    pub(crate) fn lines(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    pub(crate) fn data(text: String) -> Self {
        Self { text, is_data: true, ..Self::default() }
    }

    /// Its text, for a person who is watching.
    pub(crate) fn summary(&self) -> String {
        let notices: String = self.notices.iter().map(|notice| format!("[{}]\n", notice.text)).collect();
        format!("{}{notices}{}", self.lead, self.text)
    }

    /// Adds the fields of a JSON object.
    pub(crate) fn with(mut self, fields: Value) -> Self {
        if let Value::Object(fields) = fields {
            self.fields.extend(fields);
        }
        self
    }
}

pub(crate) fn mask(value: &mut Value, secrets: &Secrets) {
    match value {
        Value::String(text) => secrets.mask(text),
        Value::Array(items) => items.iter_mut().for_each(|item| mask(item, secrets)),
        Value::Object(fields) => fields.values_mut().for_each(|field| mask(field, secrets)),
        _ => {}
    }
}

impl Reply {
    /// Before anything is cut, so that no part of a secret is left standing.
    fn mask(&mut self, secrets: &Secrets) {
        let texts = self
            .notices
            .iter_mut()
            .map(|notice| &mut notice.text)
            .chain(self.failure.as_mut().map(|error| &mut error.message));
        texts.chain([&mut self.lead, &mut self.text]).for_each(|text| secrets.mask(text));
        self.fields.values_mut().for_each(|field| mask(field, secrets));
    }
}

impl Answer {
    /// `session` is the one that the command ran in, unless it only controls the daemon.
    pub fn of(result: Result<Reply>, call: &Call, session: Option<&Session>) -> Self {
        let mut reply = result.unwrap_or_else(|error| {
            let notices = session
                .map(|session| session.take_notices(error.sent.is_some() || error.code == Code::NavigationFailed));
            Reply { failure: Some(error), notices: notices.unwrap_or_default(), ..Reply::default() }
        });
        reply.mask(&call.engine.secrets);
        Self::print(reply, session.map(Session::tab_count), call.format, &call.spell)
    }

    /// For what did not run in the daemon.
    pub fn local(result: Result<Reply>, format: Format, spell: &Speller) -> Self {
        Self::print(
            result.unwrap_or_else(|error| Reply { failure: Some(error), ..Reply::default() }),
            None,
            format,
            spell,
        )
    }

    fn print(mut reply: Reply, tabs: Option<usize>, format: Format, spell: &Speller) -> Self {
        let status = reply.failure.as_ref().map_or(0, |error| if error.code == Code::Usage { 2 } else { 1 });
        let notices = reply.notices.iter().map(|Notice { text, hint, .. }| match hint {
            Some(hint) => format!("{text}; {}", spelled(hint, spell)),
            None => text.clone(),
        });
        let notices: Vec<_> = notices.collect();
        let failure = reply.failure.take().map(|error| {
            let sent = error.sent.map_or("", |sent| if sent { "Input was sent. " } else { "No input was sent. " });
            (spelled(&error.hint, spell), sent, error)
        });

        if format == Format::Json {
            let mut object = Reply::default().with(json!({"ok": status == 0})).with(reply.fields.into());
            if let Some((hint, _, error)) = failure {
                object = object.with(json!({"error": error.message, "code": error.code, "hint": hint}));
                object.fields.extend(error.sent.map(|sent| ("input_sent".into(), sent.into())));
            }
            object = object.with(json!({"notices": notices}));
            if let Some(count) = tabs {
                object = object.with(json!({"tabs_open": count}));
                let warning = || {
                    spelled(
                        &format!("{count} tabs are open: `tabs` lists them, and `cleanup` closes all but the first"),
                        spell,
                    )
                };
                object.fields.extend((count > 1).then(|| ("warning".into(), warning().into())));
            }
            return Self { status, out: format!("{}\n", Value::from(object.fields)), ..Self::default() };
        }

        let notices: String = notices.iter().map(|notice| format!("[{notice}]\n")).collect();
        if format == Format::Tool
            && let Some((end, _)) = reply
                .text
                .char_indices()
                .nth(LONGEST_DATA)
                .filter(|_| reply.is_data || reply.fields.contains_key("steps"))
        {
            let left = reply.text[end..].chars().count();
            reply.text.replace_range(
                end..,
                &format!("\n[cut at {LONGEST_DATA} characters; {left} more. Ask for a part of it]"),
            );
        }
        if format == Format::Text && reply.is_data && !reply.text.ends_with('\n') {
            reply.text.push('\n');
        }
        let mut err =
            failure.map_or(String::new(), |(hint, sent, error)| format!("error: {error}\n{sent}Hint: {hint}\n"));
        let out = match reply.is_data || status != 0 {
            true => {
                err += &notices;
                reply.text
            }
            false => notices + &reply.text,
        };
        let fields = if format == Format::Tool { reply.fields } else { Map::new() };
        Self { status, lead: reply.lead, out, err, fields, images: reply.images }
    }
}
