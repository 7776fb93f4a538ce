//! What a session's pages printed, and their uncaught errors.

use super::logs::{LONGEST_TEXT, Listed, Logs, Span};
use crate::view::escape::clipped;
use crate::{Page, Result};
use serde_json::Value;
use tabwire_cdp::Link;
use tabwire_cdp::calls::{CallFunctionOn, EnableRuntime};
use tabwire_cdp::events::{ConsoleCalled, Event};
use tabwire_cdp::types::RemoteObject;

#[derive(Clone)]
pub struct Message {
    /// `error`, `warning`, `info` or `debug`.
    pub level: &'static str,
    pub text: String,
    /// As `url:line`, or empty.
    pub source: String,
    /// Its arguments, if Chrome sent objects among them with no preview, as it does for past messages.
    unread: Option<(Link, Vec<RemoteObject>)>,
}

fn lacks_preview(argument: &RemoteObject) -> bool {
    argument.r#type == "object" && argument.object_id.is_some() && argument.preview.is_null()
}

fn shown(argument: &RemoteObject) -> String {
    let properties = argument.preview["properties"]
        .as_array()
        .filter(|_| matches!(argument.subtype.as_deref(), None | Some("array")));
    match (&argument.value, properties) {
        (Value::String(text), _) => text.clone(),
        (_, Some(properties)) => {
            let is_array = argument.subtype.is_some();
            let part = |property: &Value| {
                let [name, value] = ["name", "value"].map(|key| property[key].as_str().unwrap_or_default());
                if is_array { value.into() } else { format!("{name}: {value}") }
            };
            let parts: Vec<_> =
                properties.iter().map(part).chain((argument.preview["overflow"] == true).then(|| "…".into())).collect();
            if is_array { format!("[{}]", parts.join(", ")) } else { format!("{{{}}}", parts.join(", ")) }
        }
        (value, _) => argument
            .description
            .clone()
            .unwrap_or_else(|| if argument.r#type == "undefined" { "undefined".into() } else { value.to_string() }),
    }
}

/// Fills in `%s` and its kin, as the console does.
fn console_text(arguments: &[RemoteObject]) -> String {
    let mut rest = arguments.iter().map(shown);
    let first = rest.next().unwrap_or_default();
    let mut parts = first.split('%');
    let mut text = parts.next().unwrap_or_default().to_owned();
    for part in parts {
        match part.starts_with(['s', 'd', 'i', 'f', 'o', 'O', 'c']).then(|| rest.next()).flatten() {
            Some(argument) => text.extend([if part.starts_with('c') { "" } else { &argument }, &part[1..]]),
            None => text.extend(["%", part]),
        }
    }
    rest.fold(text, |text, argument| text + " " + &argument)
}

fn source_of(stack: &Value) -> String {
    let frame = &stack["callFrames"][0];
    frame["url"]
        .as_str()
        .filter(|url| !url.is_empty())
        .map_or(String::new(), |url| format!("{}:{}", clipped(url, 200), frame["lineNumber"].as_u64().unwrap_or(0) + 1))
}

impl Logs {
    pub(super) fn record_message(&mut self, event: &Event, link: impl FnOnce() -> Link) {
        match event {
            Event::ConsoleCalled(ConsoleCalled { r#type, args, stack_trace }) => {
                let levels = [("error", "error"), ("assert", "error"), ("warning", "warning"), ("debug", "debug")];
                let level = levels.iter().find(|(kind, _)| kind == r#type).map_or("info", |level| level.1);
                self.console.push(Message {
                    level,
                    text: clipped(&console_text(args), LONGEST_TEXT),
                    source: source_of(stack_trace),
                    unread: args.iter().any(lacks_preview).then(|| (link(), args.clone())),
                });
            }
            Event::ExceptionThrown(thrown) => {
                let text = clipped(&format!("Uncaught {}", thrown.exception_details.summary()), LONGEST_TEXT);
                self.console.push(Message {
                    level: "error",
                    text,
                    source: source_of(&thrown.exception_details.stack_trace),
                    unread: None,
                });
            }
            _ => {}
        }
    }
}

impl Page {
    pub async fn console(&self, span: Span) -> Result<Listed<Message>> {
        self.session.logs.borrow_mut().wanted = true;
        // Chrome keeps a page's messages, and sends them all when it is first asked.
        let tabs = self.session.tabs.borrow().clone();
        for tab in tabs.iter().filter(|tab| !tab.watches_errors.replace(true)) {
            tab.links().iter().for_each(|link| link.send(EnableRuntime {}));
        }
        if self.obstacle().is_none() {
            self.ping().await?;
        }
        let mut messages = self.session.logs.borrow_mut().console.take(span);
        for (_, message) in &mut messages.entries {
            let Some((link, mut arguments)) =
                message.unread.take().filter(|(link, _)| link.session() == self.tab.link.session())
            else {
                continue;
            };
            for argument in arguments.iter_mut().filter(|argument| lacks_preview(argument)) {
                let (object_id, function_declaration) =
                    (argument.object_id.clone().unwrap_or_default(), "function(){return this}".into());
                let itself = CallFunctionOn {
                    object_id,
                    function_declaration,
                    generate_preview: Some(true),
                    ..Default::default()
                };
                argument.preview = self.race(link.call(itself)).await.unwrap_or_default().result.preview;
            }
            message.text = clipped(&console_text(&arguments), LONGEST_TEXT);
        }
        Ok(messages)
    }
}
