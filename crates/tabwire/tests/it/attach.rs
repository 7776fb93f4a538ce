use crate::assert_has;
use crate::support::{Chrome, User, eventually, page};

#[test]
fn an_attached_browser_keeps_its_own_tabs_and_outlives_stop() {
    let chrome = Chrome::new();
    chrome.owner.open("<title>Theirs</title><script>document.cookie = 'theirs=1; path=/'</script>");
    let url = page(&format!(
        "<a target=_blank href={}>Open</a><script>document.write(document.cookie)</script>",
        page("<p>Popup")
    ));
    for address in [chrome.url.clone(), chrome.get("/json/version")["webSocketDebuggerUrl"].as_str().unwrap().into()] {
        let mut guest = User::new();
        guest.variables.push(("CDP_URL", address));
        assert_has!(guest.ok(&["nav", &url]), "theirs=1");
        assert_has!(guest.ok(&["click", "a"]), "new tab 1");
        assert_has!(guest.ok(&["status"]), "attached"; not "Theirs");
        assert_eq!(guest.ok(&["eval", "'x'.repeat(17e6)"]).len(), 17_000_001);
        guest.ok(&["stop"]);
        eventually("its tabs close", || chrome.pages().len() == 1);
        assert_eq!(chrome.owner.json(&["state"])["title"], "Theirs");
    }
}
