use crate::assert_has;
use crate::support::{User, page};
use serde_json::json;

#[test]
fn a_script_runs_as_people_save_it_and_stops_at_a_failure() {
    let user = User::new();
    let url = page("<input id=name aria-label=Name><button onclick=log.push(1)>Go</button>");
    user.file("flow.txt", &format!("\u{feff}# Sign up\r\n\r\nnav {url}\r\n  fill #name 'Ada #1'\r\ntabwire eval document.links.length\r\nclick #absent --timeout 0\r\nclick button\r\n"));
    let reply = user.run(&["run", "flow.txt"]);
    assert_eq!(reply.status, 1);
    assert_has!(reply.out, "[step 2: fill]", "=\"Ada #1\"", "[step 3: eval]\n0\n");
    assert_has!(reply.err, "step 4 of 5 (click, line 6) failed", "not found");
    let steps = user.json(&["run", "-c", "eval log", "-c", "state"]);
    assert_eq!((&steps["steps"][0]["result"], &steps["steps"][1]["url"]), (&json!([]), &json!(url)));
    let piped = user
        .command(&["run", "-"])
        .stdin(std::fs::File::open(user.file("piped", "eval 6*7")).unwrap())
        .output()
        .unwrap();
    assert_eq!(piped.stdout, b"42\n");
}

#[test]
fn a_script_with_a_wrong_line_runs_none() {
    let user = User::on("<p>Hello");
    for (line, cause) in [
        ("stop", "cannot be used"),
        ("state --session other", "global option"),
        ("fill 'a", "quote"),
        ("clack", "not a command"),
    ] {
        let reply = user.run(&["run", "-c", "eval log.push(1)", "-c", line]);
        assert_eq!(reply.status, 2);
        assert_has!(reply.err, "line 2", cause);
    }
    assert_eq!(user.js("log"), json!([]));
}

#[test]
fn a_history_runs_again_with_names_for_refs_and_variables_for_passwords() {
    let user = User::on(
        "<input id=n aria-label=\"Ada's name\"><input id=p type=password aria-label=Password>
         <ul><li>Tea <button onclick='log.push(`tea`, n.value, p.value)'>Buy</button><li>Jam <button onclick='log.push(`jam`, n.value, p.value)'>Buy</button></ul>",
    );
    user.ok(&["fill", "r1", "-it's {{X}}\nr1", "r2", "hunter2"]);
    user.fails(&["click", "r9"]);
    user.ok(&["snapshot"]);
    user.ok(&["click", "r4", "--with", "shift"]);
    let history = user.ok(&["history"]);
    assert_has!(history, "{{PASSWORD}}", "click 'button \"Buy\" in \"Jam\"' --with shift"; not "hunter2", "r9", "snapshot");
    user.file("flow", &history);
    assert_has!(user.run(&["run", "flow"]).err, "PASSWORD has no value");
    user.ok(&["run", "flow", "--session", "again", "--var", "PASSWORD=--a 'b' $c"]);
    assert_eq!(
        user.json(&["eval", "log", "--session", "again"])["result"],
        json!(["jam", "-it's {{X}} r1", "--a 'b' $c"])
    );
}
