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
