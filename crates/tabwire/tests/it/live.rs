//! The person is a second tabwire, with the live view in its browser.

use crate::assert_has;
use crate::support::{User, page};
use serde_json::json;

fn ask(link: &str, question: serde_json::Value) -> Result<String, ureq::Error> {
    let (site, token) = link.split_once('#').unwrap();
    let request = ureq::post(format!("{site}ask"))
        .header("authorization", format!("Bearer {token}"))
        .content_type("application/json");
    request.send(question.to_string())?.body_mut().read_to_string()
}

#[test]
fn a_watcher_sees_each_session_and_command_as_text_and_cannot_act() {
    let (agent, person) = (
        User::on(
            "<title>&lt;b>Shop</title><input type=password><button onclick='textContent = `<img src=x>`'>Buy</button>",
        ),
        User::new(),
    );
    agent.ok(&["nav", &page("<title>Second</title>"), "--session", "other"]);
    let link = agent.json(&["watch"])["url"].as_str().unwrap().to_owned();
    agent.ok(&["run", "-c", "fill r1 hunter2", "-c", "click r2"]);
    person.ok(&["nav", &link]);
    person.ok(&["wait", "--js", "document.images[0].naturalWidth == 1280"]);
    assert_has!(person.ok(&["snapshot"]), "<b>Shop", "click 'button \"Buy\"'", "<img src=x>"; not "hunter2");
    assert_eq!(person.js("document.images.length"), 1);
    person.ok(&["run", "-c", "click 'button \"other\"'", "-c", "wait --text Second"]);
    assert!(ask(&link, json!({"session": "", "ask": "act", "gestures": []})).is_err());
    assert!(ask(&format!("{link}0"), json!({"session": "", "ask": "look", "after": 0})).is_err());
}

#[test]
fn a_person_takes_over_with_mouse_keyboard_and_paste_and_hands_back() {
    let agent = User::on(
        "<form onsubmit='this.outerHTML = `Hello ` + i.value; return false'><input id=i style='position:fixed;inset:0;width:100%;height:100%'></form>",
    );
    agent.ok(&["start", "--session", "private"]);
    let link = agent.json(&["handoff", "Please <sign> in"])["url"].as_str().unwrap().to_owned();
    assert_has!(agent.fails(&["handoff", "--wait", "--timeout", "0.1"]), "not pressed Done", "waits again");
    assert_has!(ask(&link, json!({"session": "private", "ask": "look", "after": 0})).unwrap(); not "private");
    let person = User::new();
    person.ok(&["nav", &link]);
    person.ok(&["wait", "--text", "Please <sign> in"]);
    person.ok(&["run", "-c", "click #screen", "-c", "press A", "-c", "press x", "-c", "press Backspace"]);
    person.js("document.execCommand('insertText', false, 'da Ö')");
    agent.expect("i.value", json!("Ada Ö"));
    person.ok(&["press", "Enter"]);
    agent.expect("document.forms.length", json!(0));
    assert_has!(person.ok(&["click", "button \"Done\""]), "Thank you");
    assert_has!(agent.ok(&["handoff", "--wait"]), "+ Hello Ada Ö");
    assert!(ask(&link, json!({"session": "", "ask": "look", "after": 0})).is_err());
}
