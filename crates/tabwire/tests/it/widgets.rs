//! The widgets that real sites use, from npm. Each page of `tests/widgets` gives its state as `state()`.

use crate::assert_has;
use crate::support::{User, page, repository, site};
use serde_json::json;
use std::sync::Once;

pub const PAGES: [&str; 6] = ["frameworks", "rich", "code", "components", "pickers", "sortable"];

pub fn url(name: &str) -> String {
    static BUNDLED: Once = Once::new();
    BUNDLED.call_once(|| {
        let mut bundler = std::process::Command::new(repository().join("node_modules/.bin/esbuild"));
        bundler.args(PAGES.map(|name| repository().join(format!("crates/tabwire/tests/widgets/{name}.js"))));
        bundler.args([
            "--bundle",
            "--log-level=error",
            "--loader:.ttf=dataurl",
            &format!("--outdir={}/bundles", env!("CARGO_TARGET_TMPDIR")),
        ]);
        assert!(bundler.status().expect("`npm ci` installs esbuild").success());
    });
    let styles = if ["frameworks", "sortable"].contains(&name) {
        String::new()
    } else {
        format!("<link rel=stylesheet href=/bundles/{name}.css>")
    };
    page(&format!("{styles}<body><script src={}/bundles/{name}.js></script>", site().url))
}

fn user_on(name: &str) -> User {
    let user = User::new();
    user.ok(&["nav", &url(name)]);
    user
}

#[test]
fn react_vue_and_masked_inputs() {
    let user = user_on("frameworks");
    for (verb, text, phone) in [("fill", "filled", "5551234567"), ("type", "typed", "5550001111")] {
        user.act(verb, "React name", &[text]);
        user.act(verb, "Vue name", &[text]);
        user.act(verb, "Vue lazy", &[text]);
        assert_has!(user.act(verb, "Phone", &[phone]), "=\"(555) ");
        assert_eq!(user.js("state().slice(0, 4)"), json!([text, text, text, phone]));
    }
    assert_has!(user.fails(&["fill", "textbox \"Phone\"", "letters"]), "did not take", "put back");
    assert_has!(user.fails(&["fill", "textbox \"React fixed\"", "other"]), "went back");
    user.act("select", "React size", &["L"]);
    user.act("check", "React news", &[]);
    assert_eq!(user.js("state().slice(3)"), json!(["5550001111", "L", true]));
}

#[test]
fn rich_text_editors() {
    let user = user_on("rich");
    for (verb, text) in [("fill", "1. first <b>\nsecond"), ("type", "typed\nagain"), ("fill", "")] {
        user.act(verb, "Quill", &[text]);
        user.act(verb, "Tiptap", &[text]);
        assert_eq!(user.js("state()"), json!([text, text]));
    }
}

#[test]
fn code_editors_hold_the_text_to_the_letter() {
    let user = user_on("code");
    let long: String = (0..300).map(|line| format!("if (a[{line}]) {{\n    b(\"{line}\");\n}}\n")).collect();
    for (at, name) in ["CodeMirror", "Ace", "Monaco"].into_iter().enumerate() {
        let editor = user.ref_of(name);
        for (verb, text) in [("fill", &*long), ("type", "typed"), ("fill", "f(\n  x"), ("fill", "")] {
            user.ok(&[verb, &editor, text]);
            assert_eq!(user.js(&format!("state()[{at}]")), text, "{name} {verb}");
        }
    }
}

#[test]
fn web_components() {
    let user = user_on("components");
    user.act("fill", "Nickname", &["Ada"]);
    user.ok(&["type", "sl-textarea", "Hello"]);
    user.act("check", "Remember", &[]);
    user.ok(&["check", "sl-switch"]);
    user.act("select", "Colour", &["Green"]);
    assert_has!(user.act("click", "Review", &[]), "All correct?", "blocked"; not "Nickname");
    user.act("click", "Confirm", &[]);
    assert_eq!(user.js("state()"), json!(["Ada", "Hello", true, true, "green", true]));
}

#[test]
fn date_pickers_and_searchable_selects() {
    let user = user_on("pickers");
    assert_has!(user.fails(&["fill", "textbox \"Arrival\"", "2027-03-09"]), "read-only");
    let calendar = user.act("click", "Arrival", &[]);
    user.ok(&["click", &crate::support::ref_of(&calendar, "March 9, 2027")]);
    user.act("select", "Country", &["Country 180"]);
    user.act("select", "Flavour", &["Mint"]);
    assert_has!(user.fails(&["select", &user.ref_of("Flavour"), "Soap"]), "\"Mint\"");
    user.act("fill", "Departure", &["2027-04-01", "--submit"]);
    assert_eq!(user.js("state()"), json!(["2027-03-09", "2027-04-01", "c180", "mint"]));
}

#[test]
fn sortable_lists_by_native_drag_and_by_pointer() {
    let user = user_on("sortable");
    for list in ["#native", "#pointer"] {
        user.ok(&["drag", &format!("{list} li:first-child"), &format!("{list} li:last-child")]);
    }
    assert_eq!(user.js("state()"), json!(["BCA", "BCA"]));
}
