//! Chrome's own accessibility tree is the judge of roles and names.

use crate::support::{Chrome, site};
use serde_json::Value;
use tabwire_engine::view::fold;

#[derive(serde::Serialize)]
struct FullTree {}

impl tabwire_cdp::Call for FullTree {
    const METHOD: &str = "Accessibility.getFullAXTree";
    type Reply = Value;
}

const CONTROLS: &str = "link button checkbox radio switch tab menuitem menuitemcheckbox menuitemradio option treeitem textbox searchbox combobox listbox slider spinbutton";

/// The role and name of each control, but for the parts of native ones: a select's options, a date's digits.
fn controls(nodes: &[Value], node: &Value, found: &mut Vec<(String, String)>) {
    let role = node["role"]["value"].as_str().unwrap_or_default();
    let role = match role {
        "DisclosureTriangle" | "ToggleButton" | "PopUpButton" => "button",
        _ => role,
    };
    if node["ignored"] != true && CONTROLS.split(' ').any(|control| control == role) {
        found.push((role.into(), node["name"]["value"].as_str().unwrap_or_default().into()));
    }
    if !["MenuListPopup", "Date", "DateTime", "InputTime", "Video", "Audio"].contains(&role) {
        for child in node["childIds"].as_array().into_iter().flatten() {
            nodes.iter().filter(|other| other["nodeId"] == *child).for_each(|child| controls(nodes, child, found));
        }
    }
}

#[test]
fn controls_have_the_roles_and_names_that_chrome_gives_them() {
    let chrome = Chrome::new();
    let files = ["crates/tabwire/tests/pages/names.html", "examples/shop.html"]
        .map(|file| format!("{}/repository/{file}", site().url));
    let (mut total, mut missed) = (0, Vec::new());
    for url in files.into_iter().chain(crate::widgets::PAGES.map(crate::widgets::url)) {
        chrome.owner.ok(&["nav", &url]);
        let refs = chrome.owner.json(&["snapshot"])["refs"].take();
        let tree = chrome.call(FullTree {});
        let (nodes, mut theirs) = (tree["nodes"].as_array().unwrap(), Vec::new());
        controls(nodes, &nodes[0], &mut theirs);
        let mut ours: Vec<_> = refs.as_array().unwrap().iter().collect();
        total += theirs.len();
        // A control that Chrome leaves nameless may have any clue for a name, so those are matched last.
        theirs.sort_by_key(|(_, name)| name.trim().is_empty());
        for (role, name) in theirs {
            let plain = |text: &str| {
                fold(text).replace(|char: char| char == ' ' || ('\u{e000}'..='\u{f8ff}').contains(&char), "")
            };
            let same_role = |ours: &Value| {
                *ours == role
                    || [("password", "textbox"), ("file", "button")].contains(&(ours.as_str().unwrap(), &role))
            };
            match ours.iter().position(|entry| {
                same_role(&entry["role"])
                    && (plain(&name).is_empty() || plain(entry["name"].as_str().unwrap()) == plain(&name))
            }) {
                Some(at) => drop(ours.remove(at)),
                None => missed.push(format!("{role} {name:?} in {url}")),
            }
        }
    }
    println!("{} of {total} controls agree; missed: {missed:#?}", total - missed.len());
    assert!(total > 120 && missed.len() * 100 <= total);
}
