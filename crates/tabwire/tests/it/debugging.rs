use crate::assert_has;
use crate::support::{User, page, site};
use serde_json::{Value, json};

#[test]
fn the_console_is_listed_from_before_anyone_asked() {
    let user = User::new();
    let script =
        "<script>console.log('%s is %d', 'Ada', 36, {a: [1]}, [2]); console.warn('[careful]'); absent()</script>";
    // A page that is not on loopback is not watched until now.
    for url in [page(script), format!("data:text/html,{}", script.replace('%', "%25"))] {
        user.ok(&["nav", &url]);
        assert_has!(
            user.ok(&["console"]),
            "3 messages",
            "] Ada is 36 {a: Array(1)} [2]".replace("[2]", "\\[2\\]"),
            "] \\[careful\\]",
            "Uncaught ReferenceError"
        );
        assert_has!(user.ok(&["console"]), "0 messages");
        user.ok(&["stop"]);
    }
    user.open("<script>for (let n = 0; n < 600; n++) console[n % 100 ? 'debug' : 'error']('line ' + n)</script>");
    assert_has!(user.ok(&["console", "--level", "warning"]), "5 messages; 100 earlier ones", "line 500"; not "debug");
    user.js("for (let n = 0; n < 30; n++) console.log(`new ${n} ` + 'x'.repeat(1000))");
    assert_has!(user.ok(&["console"]), "30 messages", "new 0 ", "--page 2"; not "new 20 ");
    assert_has!(user.ok(&["console", "--page", "2"]), "new 20 "; not "new 0 ", "line 5");
}

#[test]
fn requests_are_listed_shown_and_saved_without_their_credentials() {
    let user = User::on(
        "<script>document.cookie = 'sid=hush1; path=/';
         fetch('/say?status=503&token=hush2&body=%7B%22access_token%22:%22' + 'hush%22%7D'.replace('h', '%68'), {method: 'POST', headers: {Authorization: 'Bearer hush3'}, body: 'user=ada&password=hush4'}).then(r => r.text());
         fetch('/say?to=/say?body=moved').then(r => r.text())</script>",
    );
    let failed = user.json(&["network", "--status", "5xx", "--type", "Fetch"])["requests"].take();
    assert_eq!(failed.as_array().unwrap().len(), 1);
    assert_has!(user.ok(&["network", "--type", "fetch"]), "0 requests since the last call; --all has");
    assert_has!(user.ok(&["network", "--all", "--url", "say*moved"]), " 302 fetch", " 200 fetch"; not "503");
    let id = failed[0]["id"].to_string();
    assert_has!(user.ok(&["network", &id]), "POST", "user=ada", "Cookie: (masked)", "{\"access_token\":\"(masked)\"}"; not "hush");
    assert_has!(user.ok(&["network", &id, "--credentials"]), "sid=hush1", "Bearer hush3", "password=hush4");

    user.ok(&["network", "--har", "log.har", "--type", "fetch"]);
    let text = std::fs::read_to_string(user.home().join("log.har")).unwrap();
    assert_has!(text; not "hush1", "hush2", "hush3", "hush4");
    assert_eq!(serde_json::from_str::<Value>(&text).unwrap()["log"]["entries"].as_array().unwrap().len(), 3);
    let check = format!(
        "require('{}/node_modules/har-validator').har(require('./log.json')).catch(error => {{ console.log(error.errors); process.exit(1) }})",
        crate::support::repository().display()
    );
    user.file("log.json", &text);
    let verdict: crate::support::Reply = user.program("node").args(["-e", &check]).output().unwrap().into();
    assert_eq!(verdict.status, 0, "{verdict:?}");
}

#[test]
fn routes_block_and_mock_in_every_tab_until_cleared() {
    let user = User::on("<p>Hello");
    let ask = format!(
        "Promise.all(['/api/cart?x=1', '{}/ads/a'].map(url => fetch(url).then(async r => r.status + await r.text(), () => 'failed')))",
        site().other_url
    );
    user.ok(&["route", "/api/*?x", "--body", "{}", "--status", "201"]);
    assert_has!(user.ok(&["route", "/ads/", "--block"]), "2 routes");
    user.ok(&["new-tab", &page("<p>Other")]);
    assert_eq!(user.js(&ask), json!(["201{}", "failed"]));
    user.ok(&["route", "/ads/", "--body", "mock"]);
    user.ok(&["route", "/api/*?x", "--clear"]);
    assert_eq!(user.js(&ask), json!(["404", "200mock"]));
    assert_has!(user.ok(&["route", "--clear"]), "0 routes");
}
