//! Runs a caller's script in the page's own world, and reads the page as data.

use crate::view::escape::clipped;
use crate::{Code, Error, Page, Result, Target};
use serde_json::{Value, json};
use tabwire_cdp::Link;
use tabwire_cdp::calls::*;
use tabwire_cdp::types::{ExceptionDetails, RemoteObject};

const FINISH: &str = include_str!(concat!(env!("OUT_DIR"), "/result.js"));
const LONGEST_RESULT: usize = 64 << 20;
const GROUP: &str = "eval";

/// Ends the script if its command is given up while the page is still running it.
struct Watchdog(Option<Page>);

impl Drop for Watchdog {
    fn drop(&mut self) {
        if let Some(page) = self.0.take().filter(|page| !page.is_navigating()) {
            tokio::task::spawn_local(async move { page.unstick().await });
        }
    }
}

fn script_error(thrown: &ExceptionDetails) -> Error {
    Error::new(Code::ScriptError, crate::view::escape::prose(&clipped(&thrown.summary(), 2000)))
}

/// An error of the script's own text, as against one that it threw while running.
fn is_compile_error(thrown: &ExceptionDetails) -> bool {
    let description = thrown.exception.as_ref().and_then(|error| error.description.as_deref()).unwrap_or_default();
    description.starts_with("SyntaxError") && !description.contains("\n    at ")
}

/// The ways to read a script, in the order in which they are tried. None runs unless it compiles.
fn readings(script: &str) -> Vec<String> {
    let bare = script.trim().trim_end_matches(';');
    let (statements, expression) = (script.to_owned(), format!("({bare}\n)"));
    let body = format!("(async () => {{{script}\n}})()");
    let is_value =
        bare.ends_with('}') && ["{", "function", "async function"].iter().any(|start| bare.starts_with(start));
    if is_value { vec![expression, statements, body] } else { vec![statements, body] }
}

impl Page {
    /// `None` for `undefined`.
    pub async fn eval(&self, script: &str, on: Option<&Target>) -> Result<Option<Value>> {
        let mut watchdog = Watchdog(Some(self.clone()));
        let result = match on {
            Some(target) => self.eval_on(script, target).await,
            None => self.eval_in_page(script).await,
        };
        if !result.as_ref().is_err_and(|error| error.code == Code::Timeout) {
            watchdog.0 = None;
        }
        if matches!(&result, Ok(Some(Value::String(text))) if text.len() > LONGEST_RESULT) {
            return Err(Error::new(
                Code::Limit,
                format!("the result is over the limit of {} MB", LONGEST_RESULT >> 20),
            ));
        }
        result.map_err(|error| match error.code {
            Code::Timeout if !self.is_navigating() => {
                Error::new(Code::Timeout, "timed out: the script did not finish").hint("give it a longer --timeout")
            }
            _ => error,
        })
    }

    async fn eval_in_page(&self, script: &str) -> Result<Option<Value>> {
        let link = &self.tab.link;
        let mut first_error = None;
        for expression in readings(script) {
            let call = Evaluate { expression, repl_mode: Some(true), object_group: Some(GROUP), ..Default::default() };
            match self.race(link.call(call)).await? {
                Evaluated { exception_details: Some(thrown), .. } if is_compile_error(&thrown) => {
                    first_error = first_error.or(Some(thrown))
                }
                Evaluated { exception_details: Some(thrown), .. } => return Err(script_error(&thrown)),
                Evaluated { result: RemoteObject { object_id: Some(object), r#type, .. }, .. }
                    if r#type != "symbol" =>
                {
                    return self.call_on(link, object, format!("function(){{return {FINISH}(this)}}")).await;
                }
                Evaluated { result, .. } => return Ok(primitive(result)),
            }
        }
        Err(script_error(&first_error.unwrap_or_default()))
    }

    /// The script is a function of the element, or code in which the element is `el` and `this`.
    async fn eval_on(&self, script: &str, target: &Target) -> Result<Option<Value>> {
        let element = self.locate(target, tokio::time::Instant::now()).await?;
        let element = if matches!(target, Target::Ref(_)) { self.locate_now(target).await? } else { element };
        let link = &element.document.link;
        let backend_node_id = self.race(element.document.describe(element.id)).await?.backend_node_id;
        let bare = script.trim().trim_end_matches(';');
        let mut result = Ok(None);
        for body in [format!("return ({bare}\n)"), format!("return eval({})", json!(script)), script.to_owned()] {
            let node = self
                .race(link.call(ResolveNode { backend_node_id, object_group: GROUP, execution_context_id: None }))
                .await?;
            let function =
                format!("async function(){{const el=this;return {FINISH}(await(async()=>{{{body}\n}})(),el)}}");
            result = self.call_on(link, node.object.object_id.unwrap_or_default(), function).await;
            let unreadable = |error: &Error| {
                error.message.starts_with("SyntaxError")
                    && !error.message.contains("JSON")
                    && !error.message.contains("Failed to execute")
            };
            if !result.as_ref().is_err_and(unreadable) {
                break;
            }
        }
        result
    }

    async fn call_on(&self, link: &Link, object_id: String, function_declaration: String) -> Result<Option<Value>> {
        let call = CallFunctionOn {
            object_id,
            function_declaration,
            return_by_value: true,
            await_promise: true,
            ..Default::default()
        };
        let called = self.race(link.call(call)).await;
        link.send(ReleaseObjectGroup { object_group: GROUP });
        match called? {
            Called { exception_details: Some(thrown), .. } => Err(script_error(&thrown)),
            Called { result, .. } => Ok(primitive(result)),
        }
    }
}

fn primitive(object: RemoteObject) -> Option<Value> {
    match (&*object.r#type, object.unserializable_value) {
        ("undefined", _) => None,
        ("symbol", _) => object.description.map(Value::from),
        (_, Some(zero)) if zero == "-0" => Some(0.into()),
        (_, Some(text)) => Some(text.into()),
        (_, None) => Some(object.value),
    }
}
