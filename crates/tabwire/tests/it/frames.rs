use crate::assert_has;
use crate::support::{User, page, site};
use serde_json::json;

const FORM: &str = "<input id=i aria-label=Card><p style=height:400px></p><button onclick='top.postMessage(i.value, `*`); this.after(`Paid`)'>Pay</button>";

#[test]
fn every_kind_of_frame_is_seen_and_used() {
    let user = User::new();
    let (near, far) = (page(FORM), site().cross_site_page(FORM));
    let nested = site().cross_site_page(&format!("<p style=height:300px></p><iframe src={near}></iframe>"));
    for frame in [
        format!("src={near}"),
        format!("src={far}"),
        format!("src={nested} height=300 width=400"),
        format!("src={near} sandbox=allow-scripts"),
        format!("srcdoc=\"{FORM}\""),
        format!("src={far} style='transform:scale(.5);border:20px solid;padding:9px'"),
        format!("src={near} style='zoom:1.5'"),
        format!("src={far} height=3000"),
    ] {
        let seen = user.open(&format!("<script>onmessage = event => log.push(event.data)</script><p style=height:1200px>Top</p><iframe title=Bank {frame}></iframe><p>End"));
        assert_has!(seen, "Top\n[frame \"Bank\"]", "[end of frame]\nEnd");
        user.ok(&["type", "textbox \"Card\"", "42"]);
        assert_has!(user.act("click", "Pay", &[]), "Paid");
        user.expect("log", json!(["42"]));
    }
}

#[test]
fn a_frame_without_scripts_can_be_used() {
    let user = User::on(&format!(
        "<iframe sandbox src={}></iframe>",
        page("<label><input type=checkbox>Agree</label><input aria-label=Name>")
    ));
    assert_has!(user.act("check", "Agree", &[]), "checked]");
    assert_has!(user.act("fill", "Name", &["Ada"]), "=\"Ada\"");
}

#[test]
fn a_cover_over_a_frame_stops_a_click_into_it() {
    let inner = site().cross_site_page("<button onclick='top.postMessage(1, `*`)'>Pay</button>");
    let user = User::on(&format!(
        "<script>onmessage = () => log.push(1)</script><iframe src={inner}></iframe><p style='position:absolute;top:0;margin:0;width:400px;height:200px'>Wait</p>"
    ));
    assert_has!(user.fails(&["click", &user.ref_of("Pay"), "--timeout", "0.2"]), "covered by", "Wait");
    assert_eq!(user.js("log"), json!([]));
}

#[test]
fn a_frame_that_navigates_or_hangs_does_not_take_the_page_with_it() {
    let next = site().cross_site_page("<button onclick='setTimeout(() => { for (;;); }, 900)'>Second</button>");
    let user = User::on(&format!(
        "<p>Host</p><iframe src={}></iframe>",
        page(&format!("<a href='/say?to={next}&delay=300'>First</a>"))
    ));
    let first = user.ref_of("First");
    assert_has!(user.ok(&["click", &first]), "Second");
    assert_has!(user.fails(&["click", &first]), "ref no longer in DOM");
    user.act("click", "Second", &[]);
    crate::support::eventually("the frame is reported", || {
        user.ok(&["snapshot"]).contains("Host\n[frame]\n[the frame is not responding]")
    });
}
