use crate::assert_has;
use crate::support::{User, eventually, page, site};
use serde_json::json;

#[test]
fn a_reply_waits_for_what_the_click_started() {
    let user = User::new();
    let next = page(
        "<script>fetch('/say?delay=200&body=Done').then(r => r.text()).then(text => document.body.append(text))</script><p>Next",
    );
    for start in [
        "requestAnimationFrame(() => requestAnimationFrame(done)); o.textContent = 'Working'".into(),
        "setTimeout(done, 300)".into(),
        "o.textContent = 'Working'; fetch('/say?delay=300').then(() => fetch('/say?delay=200')).then(done)".into(),
        "o.textContent = 'Working'; o.animate({opacity: [1, 0.5]}, 400).onfinish = done".into(),
        "let n = 0; const t = setInterval(() => n++ < 8 ? o.append(document.createElement('hr')) : (done(), clearInterval(t)), 40)".into(),
        "const c = new MessageChannel; c.port1.onmessage = done; c.port2.postMessage(0); o.textContent = 'Working'".into(),
        format!("setTimeout(() => location = '{next}', 100)"),
        format!("location = '/say?delay=300&to={}'", page(&format!("<script>location.replace('{next}')</script>"))),
    ] {
        let start: String = start;
        user.open(&format!("<button onclick=\"{start}\">Go</button><p id=o></p><script>done = () => o.textContent = 'Done'</script>"));
        assert_has!(format!("{}\n{}", start.replace("Done", ""), user.ok(&["click", "button"])), "Done");
    }
}

#[test]
fn a_diff_is_as_small_as_the_change_and_can_be_placed() {
    let filler: String = (0..40).map(|line| format!("<p>Line {line}</p>")).collect();
    let user = User::on(&format!(
        "{filler}<p id=n>Count 1</p><p id=gone>Old <a href=#>news</a></p>{filler}<button onclick='n.textContent = `Count 2`; gone.remove()'>Go</button>"
    ));
    assert_eq!(
        user.ok(&["click", "button"]),
        "[clicked r2 button \"Go\"]\n  Line 39\n- Count 1\n- Old [link \"news\"]\n+ Count 2\n"
    );
    assert_eq!(user.ok(&["hover", "#n"]), "[hovering over <p#n> 'Count 2']\n[no change]\n");
    user.js("n.textContent = 'Late'");
    user.ok(&["find", "Late"]);
    user.ok(&["snapshot", "-i"]);
    assert_has!(user.json(&["press", "a"])["changes"].as_str().unwrap(), "+ Late");
    user.js("document.body.innerHTML = '<h1>New</h1>' + '<p>All new'.repeat(20)");
    assert_has!(user.ok(&["press", "a"]), "[page ", "\n# New\n"; not "+ ", "Line");
}

#[test]
fn clocks_and_polling_do_not_drown_a_change() {
    let user = User::on(
        "<button onclick='setTimeout(() => this.after(`Saved`), 60)'>Save</button><div id=prices></div><script>
         const cells = Array.from({length: 30}, (_, at) => prices.appendChild(document.createElement('p')));
         let ticks = 0; setInterval(() => cells.forEach((cell, at) => cell.textContent = `Price ${at}: ${ticks++}`), 20);
         setInterval(() => fetch('/say?delay=60000&status=500&t=' + ticks, {signal: AbortSignal.timeout(300)}).catch(() => {}), 100)</script>",
    );
    user.ok(&["wait", "--js", "ticks > 900"]);
    assert_has!(user.ok(&["click", "button"]), "Saved", "ticking numbers in 30 lines"; not "Price", "still loading", "failed");
}

#[test]
fn notices_tell_what_the_page_does_not() {
    let user = User::new();
    assert_has!(user.ok(&["nav", &format!("{}/say?status=403&body=Sorry", site().url)]), "[HTTP 403", "Sorry");
    for (start, notice) in [
        ("fetch('/say?status=500&token=abc', {method: 'POST'})", "[request failed: POST /say 500]"),
        ("fetch('http://127.0.0.1:1/x').catch(() => {})", "request failed: GET http://127.0.0.1:1/x ERR_"),
        ("Promise.reject(new Error('no [luck]'))", "[uncaught Error: no \\[luck\\]]"),
        ("alert('Hello')", "[alert \"Hello\", accepted]"),
        ("f.requestSubmit()", "invalid field \"Age\": "),
        ("fetch('/say?delay=60000')", "still loading GET /say"),
        ("window.open('/say?file=../a.csv&body=1')", "a.csv (1 bytes)"),
    ] {
        user.open(&format!("<button onclick=\"{start}\">Go</button><form id=f><input required aria-label=Age></form>"));
        assert_has!(user.ok(&["click", "button"]), notice);
    }
    assert_eq!(user.json(&["state"])["tabs_open"], 1);
}

#[test]
fn downloads_overwrite_nothing_and_outlive_stop() {
    let user = User::new();
    let paths = ["one", "two"].map(|body| {
        let reply = user.ok(&["nav", &format!("{}/say?file=report.csv&body={body}", site().url), "--session", "s"]);
        reply.split_once("downloaded ").unwrap_or_else(|| panic!("{reply}")).1.split_once(" (").unwrap().0.to_owned()
    });
    user.ok(&["stop", "--all"]);
    assert_eq!(paths.map(|path| std::fs::read_to_string(path).unwrap()), ["one", "two"]);
}

#[test]
fn dialogs_wait_for_an_answer() {
    let user = User::on(
        "<button onclick='textContent = prompt(`Name?`, `Bo`) + confirm(`Sure?`)'>Ask</button><script>onbeforeunload = event => event.preventDefault()</script>",
    );
    assert_has!(user.ok(&["click", "button"]), "prompt dialog \"Name?\" =\"Bo\"", "dialog accept TEXT");
    assert_has!(user.fails(&["snapshot"]), "Name?", "dialog dismiss");
    assert_has!(user.ok(&["dialog", "accept", "Ada"]), "confirm dialog \"Sure?\"");
    assert_has!(user.ok(&["dialog", "dismiss"]), "Adafalse");
    assert_has!(user.fails(&["dialog", "accept"]), "no dialog");
    assert_has!(user.open("<p>Away"), "unsaved changes");
    assert_has!(user.ok(&["dialog", "dismiss"]); not "Away", "loading");
    user.open("<p>Away");
    assert_has!(user.ok(&["dialog", "accept"]), "Away");
}

#[test]
fn a_popup_never_takes_over_and_its_closing_is_told() {
    let popup = page(
        "<title>Pick</title><button onclick='opener.document.body.append(`Picked`); window.close()'>Done</button>",
    );
    let user = User::on(&format!(
        "<title>Main</title><button onclick=\"window.open('{popup}')\">Open</button><a href={popup}>Link</a>"
    ));
    assert_has!(user.ok(&["click", "button"]), "new tab 1: \"Pick\"");
    user.ok(&["switch-tab", "1"]);
    assert_has!(user.ok(&["click", "button"]), "tab 1 closed; tab 0 is now active", "Picked");
    assert_has!(user.ok(&["click", "a", "--with", "ctrl"]), "new tab 1");
    eventually("the tab is listed", || user.json(&["tabs"])["tabs"][1]["url"] == json!(popup));
    assert_eq!(user.json(&["state"])["title"], "Main");
}

#[test]
fn what_comes_late_or_goes_again_is_still_told() {
    let user = User::new();
    let closing = page("<script>fetch('/say?delay=200').then(() => window.close())</script>");
    for (start, told) in [
        ("o.textContent = 'Saving…'; setTimeout(() => o.textContent = 'Saved', 600)".into(), "+ Saved"),
        (
            "o.role = 'alert'; o.textContent = 'Failed'; fetch('/say?delay=300').then(() => o.textContent = '')".into(),
            "came and went: \"Failed\"",
        ),
        (format!("window.open('{closing}')"), "tab"),
        ("o.parentNode.lastChild.remove()".into(), "  Bo\n- Active"),
    ] {
        user.open(&format!("<button onclick=\"{start}\">Go</button><p id=o></p><p>Ada<p>Active<p>Bo<p>Active"));
        assert_has!(user.ok(&["click", "button"]), told);
    }
    user.open("<p id=o>Home</p><script>history.pushState(0, '', '?b'); onkeydown = onpopstate = event => setTimeout(() => o.textContent = event.type, 250)</script>");
    assert_has!(user.ok(&["press", "k"]) + &user.ok(&["back"]), "+ keydown", "+ popstate");
}
