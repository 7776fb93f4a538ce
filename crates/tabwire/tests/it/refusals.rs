use crate::assert_has;
use crate::support::User;
use serde_json::json;

#[test]
fn an_action_that_cannot_work_says_why_and_sends_nothing() {
    let user = User::new();
    for (html, verb, cause) in [
        ("<button id=x aria-disabled=true>A</button>", &["click"][..], "is disabled"),
        ("<button disabled><b id=x>A</b></button>", &["click"], "is disabled"),
        ("<button id=x style=pointer-events:none>A</button>", &["click"], "pointer events"),
        ("<button id=x hidden>A</button>", &["click"], "not visible"),
        ("<div inert><button id=x>A</button></div>", &["click"], "inert"),
        (
            "<p style=position:relative><button id=x>A</button><b style='position:absolute;inset:0'>Loading</b>",
            &["click"],
            "\"Loading\"",
        ),
        (
            "<button id=x onmouseover='c.hidden = false'>A</button><p id=c hidden style='position:fixed;inset:0;margin:0'>Advert",
            &["click"],
            "Advert",
        ),
        ("<input id=x><dialog id=d>Modal</dialog><script>d.showModal()</script>", &["fill", "a"], "Modal"),
        ("<input id=x readonly>", &["type", "a"], "read-only"),
        ("<input id=x onfocus=blur()>", &["fill", "a"], "focus"),
        ("<button id=x>A</button>", &["fill", "a"], "not an input field"),
        ("<input id=x type=number>", &["fill", "many"], "takes a number"),
        ("<input id=x type=range max=10>", &["fill", "11"], "from 0 to 10"),
        ("<input id=x type=date>", &["fill", "03/04/2027"], "2027-03-04"),
        ("<select id=x><option>A<option disabled>B</select>", &["select", "B"], "disabled"),
        ("<p id=x>A</p>", &["select", "A"], "not a select"),
        ("<p id=x>A</p>", &["check"], "not a checkbox"),
        ("<input id=x type=radio checked>", &["uncheck"], "cannot be unchecked"),
    ] {
        user.open(&format!("{html}<script>for (const type of ['click', 'input', 'keydown']) document.addEventListener(type, () => log.push(type))</script>"));
        assert_has!(
            user.fails(&[&[verb[0], "#x", "--timeout", "0.1"], &verb[1..]].concat()),
            cause,
            "No input was sent"
        );
        assert_eq!(user.js("log"), json!([]), "{html}");
    }
}

#[test]
fn a_value_that_is_not_held_fails_and_the_old_one_is_put_back() {
    let user = User::new();
    for (attributes, value, cause) in [
        ("maxlength=4", "123456", "kept only \"1234\""),
        ("oninput='value = value.replace(/\\D/g, ``)'", "a1b2", "kept only \"12\""),
        ("oninput='setTimeout(() => value = 7, 30)'", "99", "went back"),
        ("onchange='value = Math.min(value, 10)'", "25", "changed the value to \"10\""),
        ("onbeforeinput='return false'", "1", "went back"),
    ] {
        user.open(&format!("<input id=x value=7 {attributes}>"));
        assert_has!(user.fails(&["fill", "#x", value]), cause, "Input was sent");
        assert_eq!(user.js("x.value"), "7");
    }
    user.open("<input id=a><input id=k onkeydown='return false'><select id=s onchange='value = `A`'><option>A<option>B</select><input type=checkbox id=c onclick='return false'>");
    assert_has!(user.fails(&["type", "#k", "abc"]), "took none");
    assert_has!(user.fails(&["select", "#s", "B"]), "went back to \"A\"");
    assert_has!(user.fails(&["check", "#c"]), "still unchecked");
    assert_has!(user.fails(&["fill", "#a", "1", "#absent", "2", "--timeout", "0"]), "not found", "1 before it");
}

#[test]
fn a_page_that_cannot_be_opened_is_a_failure() {
    let user = User::new();
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    assert_has!(user.fails(&["nav", &closed.to_string()]), "connection refused");
    user.open(&format!("<a href=http://{closed}/>Go</a>"));
    assert_has!(user.ok(&["click", "a"]), "failed to load: connection refused", format!("http://{closed}/"));
    assert_has!(user.fails(&["reload"]), "connection refused");
}

#[test]
fn a_failure_after_input_tells_what_the_page_did() {
    let user = User::on(
        "<input id=a aria-label=City onblur='value = ``'><input id=b><textarea id=t></textarea><p id=o></p>
         <input id=n value=1 oninput='value = 1; o.textContent = `Only 1 in stock`'><input type=checkbox id=c onclick='return confirm(`Sure?`)'>
         <button onmousedown='cover.hidden = false' onclick=log.push(1)>Buy</button><p id=cover hidden style='position:fixed;inset:0;margin:0'>Advert",
    );
    assert_has!(user.fails(&["fill", "#a", "Oslo", "#b", "1"]), "\"City\" was filled, but now holds \"\"");
    assert_has!(user.fails(&["fill", "#t", "Note", "--submit"]), "submits nothing");
    assert_has!(user.fails(&["fill", "#n", "5"]), "+ Only 1 in stock");
    assert_has!(user.ok(&["check", "#c"]), "could not yet see", "Sure?");
    user.ok(&["dialog", "dismiss"]);
    assert_has!(user.fails(&["click", "button"]), "got no click", "Advert");
    assert_eq!(user.js("[t.value, log]"), json!(["Note", []]));
}

#[test]
fn input_that_a_dialog_cuts_short_is_a_failure() {
    let user = User::on(
        "<input id=a onblur='onblur = null; confirm(`Leave?`)'><input id=b onkeydown='event.key == `Enter` && confirm(`Send?`)'>",
    );
    for words in [&["fill", "#a", "1", "#b", "2"][..], &["type", "#b", "x\ny"]] {
        assert_has!(user.fails(words), "part of the way", "Input was sent", "dialog accept");
        user.ok(&["dialog", "dismiss"]);
    }
}
