//! The tools: each one's parameters, the command line that it stands for, and its first reply.

use super::arguments::Type::{Flag, Lines, Number, OneOf, Text, Texts};
use super::arguments::{Arguments, Parameter, optional, required};
use super::line::{Line, line};
use serde_json::{Map, Value, json};
use tabwire_commands::Answer;

/// Stands for a password. Its length says nothing of the password's.
const MASK: &str = "••••••••";

#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Reads,
    /// It moves about, and changes nothing on a site.
    Moves,
    /// It can submit, pay or delete.
    Acts,
}

#[derive(Clone, Copy)]
pub enum Work {
    Start,
    End,
    /// The command's own text is the reply.
    Plain(fn(&Arguments) -> Line),
    /// A reply in a set form, and the command's text after it.
    Formed(fn(&Arguments) -> Line, fn(&Arguments, &mut Answer) -> String),
}

pub struct Tool {
    pub name: &'static str,
    pub about: &'static str,
    pub parameters: &'static [Parameter],
    pub effect: Effect,
    pub work: Work,
}

/// An object of these fields. `a as b` renames one.
fn pick(fields: &Map<String, Value>, names: &[&str]) -> Value {
    let entry = |name: &&str| {
        let (from, to) = name.split_once(" as ").unwrap_or((name, name));
        (to.to_owned(), fields.get(from).cloned().unwrap_or_default())
    };
    names.iter().map(entry).collect::<Map<_, _>>().into()
}

/// `reply` in place of the command's own first line.
fn instead(answer: &mut Answer, reply: impl ToString) -> String {
    answer.lead.clear();
    reply.to_string()
}

/// `reply` in place of all the command's text.
fn only(answer: &mut Answer, reply: impl ToString) -> String {
    answer.out = answer
        .out
        .lines()
        .filter(|line| !line.starts_with("[tab ") && !line.starts_with("[viewport "))
        .map(|line| format!("{line}\n"))
        .collect();
    instead(answer, reply)
}

/// What was put in a field, unless it is a password. The first line stays where it tells of another value.
fn echo(answer: &mut Answer, held: &Value, given: String) -> String {
    if *held == given || !answer.lead.contains(" =\"") {
        answer.lead.clear();
    }
    if held.is_null() { MASK.into() } else { given }
}

const SELECTOR: Parameter = required("selector", Text);
const ANY_SELECTOR: Parameter = optional("selector", Text);

const fn tool(
    name: &'static str,
    effect: Effect,
    about: &'static str,
    parameters: &'static [Parameter],
    work: Work,
) -> Tool {
    Tool { name, about, parameters, effect, work }
}

use Effect::{Acts, Moves, Reads};
use Work::{Formed, Plain};

pub static TOOLS: &[Tool] = &[
    tool("browser_start", Moves, "Start or reuse the browser session. Call this first.", &[], Work::Start),
    tool("browser_end", Moves, "Close the session. Logins are kept.", &[], Work::End),
    tool(
        "browser_navigate",
        Moves,
        "Go to a URL. Returns the page, with a ref such as r5 for each control.",
        &[required("url", Text)],
        Formed(
            |given| line("nav").with(given, &["url"]),
            |_, answer| instead(answer, pick(&answer.fields, &["url", "title"])),
        ),
    ),
    tool(
        "browser_snapshot",
        Reads,
        "The page's text and refs. Seldom needed: each action returns what changed.",
        &[
            ANY_SELECTOR,
            optional("interactive", Flag).about("Controls only"),
            optional("page", Number),
            optional("all", Flag),
        ],
        Plain(|given| {
            let part = line("snapshot").option("--in", given.get("selector")).flag("-i", given.flag("interactive"));
            part.option("--page", given.get("page").filter(|_| !given.flag("all"))).flag("--all", given.flag("all"))
        }),
    ),
    tool(
        "browser_get_info",
        Reads,
        "The URL, title and viewport.",
        &[],
        Formed(|_| line("state"), |_, answer| only(answer, pick(&answer.fields, &["url", "title", "viewport"]))),
    ),
    tool(
        "browser_wait_for",
        Reads,
        "Wait for an element to reach a state.",
        &[
            SELECTOR,
            optional("state", OneOf(&["attached", "visible", "hidden"])).or("\"visible\""),
            optional("timeout", Number).or("10000").about("ms"),
        ],
        Formed(
            |given| {
                line("wait")
                    .option("--state", given.get("state"))
                    .with(given, &["selector"])
                    .within(given.number("timeout"))
            },
            |given, answer| instead(answer, format!("{} is now {}.", given.text("selector"), given.text("state"))),
        ),
    ),
    tool(
        "browser_click",
        Acts,
        "Click an element. Every tool's selector is a ref (r5), CSS, or role \"name\" [in \"row text\"].",
        &[SELECTOR],
        Formed(
            |given| line("click").with(given, &["selector"]),
            |given, answer| instead(answer, format!("Clicked: {}", given.text("selector"))),
        ),
    ),
    tool(
        "browser_fill",
        Acts,
        "Replace the value of a field or editor, without key events.",
        &[SELECTOR, required("value", Text)],
        Formed(
            |given| line("fill").with(given, &["selector", "value"]),
            |given, answer| {
                format!(
                    "Filled {} with: {}",
                    given.text("selector"),
                    echo(answer, &answer.fields["values"][0].clone(), given.text("value"))
                )
            },
        ),
    ),
    tool(
        "browser_type",
        Acts,
        "Click a field and append text key by key, as for autocomplete.",
        &[SELECTOR, required("text", Text), optional("delay", Number).or("50").about("ms per key")],
        Formed(
            |given| {
                line("type --append --click").option("--delay", given.get("delay")).with(given, &["selector", "text"])
            },
            |given, answer| {
                format!(
                    "Typed \"{}\" into {}",
                    echo(answer, &answer.fields["value"].clone(), given.text("text")),
                    given.text("selector")
                )
            },
        ),
    ),
    tool(
        "browser_press",
        Acts,
        "Press a key or chord, such as Enter or ctrl+a.",
        &[required("key", Text), ANY_SELECTOR],
        Plain(|given| line("press").with(given, &["selector", "key"])),
    ),
    tool(
        "browser_select",
        Acts,
        "Choose a dropdown's option by value or text.",
        &[SELECTOR, required("value", Text)],
        Formed(
            |given| line("select").with(given, &["selector", "value"]),
            |given, answer| {
                instead(answer, format!("Selected \"{}\" in {}", given.text("value"), given.text("selector")))
            },
        ),
    ),
    tool(
        "browser_hover",
        Moves,
        "Hover over an element.",
        &[SELECTOR],
        Formed(
            |given| line("hover").with(given, &["selector"]),
            |given, answer| instead(answer, format!("Hovered over {}", given.text("selector"))),
        ),
    ),
    tool(
        "browser_scroll",
        Moves,
        "Scroll the page or an element.",
        &[
            required("direction", OneOf(&["up", "down", "top", "bottom"])),
            optional("amount", Number).or("500").about("px"),
            ANY_SELECTOR,
        ],
        Formed(
            |given| line("scroll").option("--in", given.get("selector")).with(given, &["direction", "amount"]),
            |given, _| match &*given.text("direction") {
                end @ ("top" | "bottom") => format!("Scrolled to {end}"),
                way => format!("Scrolled {way} by {}px", given.text("amount")),
            },
        ),
    ),
    tool(
        "browser_upload",
        Acts,
        "Give local files to a file input or its button.",
        &[SELECTOR, required("paths", Texts)],
        Plain(|given| line("upload").with(given, &["selector"]).values(given.texts("paths"))),
    ),
    tool(
        "browser_dialog",
        Acts,
        "Answer a confirm or prompt dialog.",
        &[required("action", OneOf(&["accept", "dismiss"])), optional("text", Text)],
        Plain(|given| line("dialog").with(given, &["action", "text"])),
    ),
    tool(
        "browser_screenshot",
        Reads,
        "A PNG of the viewport, the full page or an element.",
        &[optional("fullPage", Flag).or("false"), ANY_SELECTOR],
        Plain(|given| {
            line("screenshot")
                .option("--of", given.get("selector"))
                .flag("--full", given.flag("fullPage") && given.get("selector").is_none())
        }),
    ),
    tool(
        "browser_get_content",
        Reads,
        "The visible text or the HTML of the page or an element.",
        &[optional("type", OneOf(&["text", "html"])).or("\"text\""), ANY_SELECTOR],
        Plain(|given| line("content").flag("--html", given.text("type") == "html").with(given, &["selector"])),
    ),
    tool(
        "browser_evaluate",
        Acts,
        "Run JavaScript in the page: an expression, statements or a function.",
        &[required("script", Text)],
        Plain(|given| line("eval").with(given, &["script"])),
    ),
    tool(
        "browser_new_tab",
        Moves,
        "Open a tab and switch to it.",
        &[optional("url", Text)],
        Formed(
            |given| line("new-tab").with(given, &["url"]),
            |_, answer| instead(answer, pick(&answer.fields, &["url", "title", "tabs_open as tabsCount"])),
        ),
    ),
    tool(
        "browser_list_tabs",
        Reads,
        "List the tabs.",
        &[],
        Formed(
            |_| line("tabs"),
            |_, answer| {
                let tabs = answer.fields["tabs"].as_array().into_iter().flatten().filter_map(Value::as_object);
                let listed: Value =
                    tabs.map(|tab| pick(tab, &["index", "url", "title", "active as isActive"])).collect();
                only(answer, listed)
            },
        ),
    ),
    tool(
        "browser_switch_tab",
        Moves,
        "Switch to a tab, counted from 0.",
        &[required("index", Number)],
        Formed(
            |given| line("switch-tab").with(given, &["index"]),
            |_, answer| instead(answer, pick(&answer.fields, &["url", "title", "index"])),
        ),
    ),
    tool(
        "browser_close_tab",
        Acts,
        "Close a tab; the active one by default.",
        &[optional("index", Number)],
        Plain(|given| line("close-tab").with(given, &["index"])),
    ),
    tool(
        "browser_disable_shaders",
        Moves,
        "Before going to a heavy page: block WebGL, freeze CSS animations, slow requestAnimationFrame.",
        &[
            optional("webgl", Flag).or("true"),
            optional("animations", Flag).or("true"),
            optional("raf", Flag).or("true"),
        ],
        Formed(
            |given| {
                ["webgl", "animations", "raf"].iter().fold(line("shaders off"), |line, part| {
                    line.option("--keep", (!given.flag(part)).then(|| part.to_string()))
                })
            },
            |given, answer| {
                let parts = [
                    ("webgl", "WebGL blocked"),
                    ("raf", "requestAnimationFrame throttled"),
                    ("animations", "CSS animations frozen"),
                ];
                let parts: Vec<_> = parts.iter().filter(|part| given.flag(part.0)).map(|part| part.1).collect();
                let message = format!(
                    "Shader killer injected: {}",
                    if parts.is_empty() { "nothing disabled".into() } else { parts.join(", ") }
                );
                instead(answer, json!({"message": message, "disabled": answer.fields["disabled"]}))
            },
        ),
    ),
    tool(
        "browser_restore_shaders",
        Moves,
        "Undo browser_disable_shaders.",
        &[],
        Formed(
            |_| line("shaders on"),
            |_, answer| {
                let message = "Restored: CSS animations restored; WebGL requires page reload to fully restore";
                instead(
                    answer,
                    json!({"message": message, "note": "For full WebGL/RAF restoration, navigate or reload the page."}),
                )
            },
        ),
    ),
    tool(
        "browser_run",
        Acts,
        "Run commands, one per line, shell-quoted; stops at a failure. type clears first. \"help COMMAND\" explains one. Commands:",
        &[required("commands", Lines)],
        Plain(|given| line("run").option("-c", given.get("commands"))),
    ),
];
