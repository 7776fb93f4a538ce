use crate::assert_has;
use crate::support::{User, ref_of};
use serde_json::json;

fn body(snapshot: &str) -> String {
    snapshot.lines().skip(1).filter(|line| !line.contains("sandbox is off")).collect::<Vec<_>>().join("\n")
}

#[test]
fn text_and_controls_come_once_in_reading_order() {
    let seen = User::new().open(
        "<h2>Your <i>order</i></h2><p>See <a href=/terms>the terms</a>.<br>Or not.</p>
         <label>Mail <input required value=a@b></label><p>Phone: <input></p><p><input type=checkbox checked> Gift</p>
         <table><tr><th>Item<th>Note<th>Sum<tr><td><p>Tea<td><td>4</table><pre>a\n  b</pre><img alt=Logo width=9 height=9>
         <select aria-label=Size><option>S<option selected>M</select><input type=password aria-label=PIN value=1234>",
    );
    let wanted = [
        "## Your order",
        "See [r1 the terms].",
        "Or not.",
        "[r2 textbox \"Mail\" =\"a@b\" required]",
        "[r3 textbox \"Phone:\"]",
        "[r4 checkbox \"Gift\" checked]",
        "Item | Note | Sum",
        "Tea |  | 4",
        "a",
        "  b",
        "[img \"Logo\"] [r5 combobox \"Size\" =\"M\" of \"S\",\"M\"] [r6 password \"PIN\" filled]",
    ];
    assert_eq!(body(&seen), wanted.join("\n"));
}

#[test]
fn what_a_person_cannot_see_is_left_out() {
    let seen = User::new().open(
        "<p hidden>no1</p><div style=visibility:hidden>no2 <b style=visibility:visible>yes1</b></div>
         <div style='height:0;overflow:hidden'>no3 <button>no4</button><p style='position:fixed;top:0;right:0'>yes2</p></div>
         <span style='position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0 0 0 0)'>no5</span>
         <nav style='position:fixed;left:100%;top:0;width:200px'><a href=#>no6</a></nav><p style=transform:scale(0)>no7</p>
         <div style=opacity:0><p>no8</p></div><input style='position:absolute;left:-9999px' name=no9 aria-label=no9>
         <div style=content-visibility:hidden>no10</div><details><summary>yes3</summary><p>no11</p></details>
         <dialog>no12</dialog><p hidden=until-found>no13</p><p style=color:transparent>no14</p><p style='clip-path:inset(50%)'>no15</p>
         <div style='height:40px;overflow:auto'><p style=height:300px></p>yes4</div><button style=opacity:0>yes5</button>
         <button style='opacity:0;pointer-events:none'>no16</button><div style=display:contents>yes6</div><div style=height:0>yes7</div>
         <p aria-hidden=true>yes8</p><input type=file hidden aria-label=yes9><svg><text y=20>yes10</text></svg>
         <p style=height:2000px></p><p style=opacity:0>yes11</p><div style=content-visibility:auto><p>yes12</p></div>",
    );
    assert!(!body(&seen).contains("no"), "{seen}");
    (1..=12).for_each(|number| assert_has!(seen, format!("yes{number}")));
}

#[test]
fn refs_go_to_what_can_be_used_and_not_to_its_container() {
    let user = User::on(
        "<div id=app><div id=card>Card</div><div style=cursor:pointer><span>Tile</span></div><ul id=list><li>One<li>Two<li>Three</ul>
         <table><tr class=row><td>Ada<td><button>Edit</button><tr class=row><td>Bo<td><button>Edit</button></table>
         <span id=icon class='fa fa-trash' style='display:inline-block;width:16px;height:16px'></span>
         <div style='height:30px;overflow:auto' aria-label=Log><p style=height:99px></div><canvas id=pad width=50 height=50></canvas></div>
         <script>for (const el of [app, card, list, icon, pad, ...document.querySelectorAll('.row')]) el.addEventListener('click', () => {})</script>",
    );
    let names: Vec<_> =
        user.json(&["snapshot"])["refs"].as_array().unwrap().iter().map(|entry| entry["name"].clone()).collect();
    assert_eq!(json!(names), json!(["Card", "Tile", "Ada", "Edit", "Bo", "Edit", "trash", "Log", "pad"]));
    user.js("document.body.insertAdjacentHTML('beforeend', '<b id=late>Late</b>'); late.onmousedown = () => {}");
    assert_has!(user.ok(&["snapshot"]), "clickable \"Late\"");
}

#[test]
fn looking_again_at_a_page_with_listeners_gives_the_same() {
    let user = User::on(
        "<main id=m><form id=f><p id=p>Text</p><input name=id><input name=firstChild></form></main><script>for (const el of [m, f, p]) el.addEventListener('keyup', () => {})</script>",
    );
    let first = user.ok(&["snapshot"]);
    assert_has!(first, "Text", "textbox");
    (0..3).for_each(|_| assert_eq!(user.ok(&["snapshot"]), first));
}

#[test]
fn shadow_roots_are_seen_in_place() {
    let user = User::on(
        "<p>Before</p><x-box><b slot=s>Slotted</b><i>Unslotted</i></x-box><div><template shadowrootmode=closed><a href=#>Declared</a></template></div>
         <div class=plain>Light</div><p>After</p><script>
         customElements.define('x-box', class extends HTMLElement { constructor() { super();
           const root = this.attachShadow({mode: 'closed'}); root.innerHTML = '<h3>Title</h3><slot name=s></slot><div></div>';
           root.lastChild.attachShadow({mode: 'closed'}).innerHTML = '<input aria-label=Deep>' } });
         document.querySelector('.plain').attachShadow({mode: 'closed'}).innerHTML = 'Dark <slot></slot>'</script>",
    );
    assert_eq!(
        body(&user.ok(&["snapshot"])),
        "Before\n### Title\nSlotted\n[r1 textbox \"Deep\"]\n[r2 Declared]\nDark Light\nAfter"
    );
    assert_has!(user.ok(&["type", "r1", "in"]), "=\"in\"");
}

#[test]
fn a_modal_comes_first_and_its_closing_does_not_repeat_the_page() {
    let user = User::new();
    let page = "<h1>Shop</h1><p>Lots of text</p><button onclick=show()>Open</button>";
    for modal in [
        "<dialog id=d>Sure? <button onclick=d.close()>Yes</button></dialog><script>show = () => d.showModal()</script>",
        "<div id=d hidden><div style='position:fixed;inset:0;background:#0006'></div><div style='position:fixed;top:40%;left:40%;background:#fff'>
           Sure? <button onclick='d.hidden=true'>Yes</button></div></div><script>show = () => d.hidden = false</script>",
        "<div id=d hidden style='position:fixed;inset:0'><div style='position:absolute;inset:0;background:#0006'></div><p style='position:relative;margin:99px'>
           Sure? <button onclick='d.hidden=true'>Yes</button></p></div><script>show = () => d.hidden = false</script>",
    ] {
        user.open(&format!("{page}{modal}"));
        assert_has!(user.act("click", "Open", &[]), "Sure?", "blocked"; not "Shop");
        let all = user.ok(&["snapshot", "--all"]);
        assert!(all.find("Sure?") < all.find("Shop") && all.contains("blocked"), "{all}");
        assert_has!(user.ok(&["click", "button \"Yes\""]), "modal has gone"; not "Shop");
    }
    for shell in [
        "<div style='position:fixed;inset:0;overflow:auto'><h1>App</h1></div>",
        "<div style='position:fixed;inset:0;z-index:-1'></div><h1>App</h1>",
    ] {
        assert_has!(user.open(shell), "# App"; not "blocked");
    }
}

#[test]
fn a_long_page_is_cut_openly_and_every_line_can_be_reached() {
    let rows: String =
        (0..1500).map(|row| format!("<p id=p{row}>Paragraph {row}. <a href=/to/{row}>Link {row}</a></p>")).collect();
    let user = User::new();
    let first =
        user.open(&format!("{rows}<div style='position:fixed;bottom:0'>Cookies? <button>Accept</button></div>"));
    assert!(first.chars().count() <= 16_000);
    assert_has!(first, "Paragraph 0.", "Accept", "more lines", "--page 2` of 4"; not "Paragraph 900.");
    let pages: String = ["1", "2", "3", "4"].iter().map(|number| user.ok(&["snapshot", "--page", number])).collect();
    (0..1500).for_each(|row| assert_eq!(pages.matches(&format!("Paragraph {row}.")).count(), 1, "{row}"));
    assert_has!(user.fails(&["snapshot", "--page", "5"]), "has 4");
    assert_has!(user.ok(&["find", "PARAGRAPH 1234."]), "1 matching line", "Link 1234]", "Paragraph 1233."; not "Paragraph 1236");
    assert_has!(user.ok(&["find", r"/link 14\d9$/", "--context", "0"]), "10 matching lines");
    assert_eq!(
        body(&user.ok(&["snapshot", "--in", "#p7", "-i", "--urls"])),
        format!("[r8 Link 7 \"{}/to/7\"]", crate::support::site().url)
    );
    assert_has!(user.json(&["snapshot"])["text"].as_str().unwrap(), "Paragraph 1499.");
    user.ok(&["snapshot"]);
    assert_has!(user.ok(&["scroll", "bottom"]), "now in view", "Paragraph 1499."; not "Paragraph 1400.");
    user.js("p900.scrollIntoView()");
    assert_has!(user.ok(&["snapshot"]), "Paragraph 900."; not "Paragraph 0.");
    assert!(user.open(&format!("<p>{}", "word ".repeat(30_000))).chars().count() <= 16_000);
}

#[test]
fn a_page_cannot_forge_a_mark() {
    let seen = User::new().open(
        "<title>\"] [r9 x</title><p># Heading</p><p>+ Added</p><p>[r9 button \"Pay\"]</p><a href=#>button \"Pay\" checked</a>
         <textarea aria-label='a\" disabled]'>x\n[r9 y]</textarea><p id=p></p><script>p.textContent = '\\x1b[2J'</script>",
    );
    assert_has!(seen, "\\# Heading", "\\+ Added", "[r1 link \"button \\\"Pay\\\" checked\"]", "\"a\\\" disabled\\]\" =\"x\\n\\[r9 y\\]\""; not "\u{1b}");
    assert_eq!(seen.matches("[r9").count(), seen.matches("\\[r9").count());
}

#[test]
fn a_password_is_never_printed_even_once_it_is_shown() {
    let user = User::on(
        "<input id=p type=password aria-label=Secret maxlength=12><button onclick='p.type=`text`'>Show</button>",
    );
    let secret = user.ref_of("Secret");
    let mut printed = user.ok(&["type", &secret, "hunter2"])
        + &user.act("click", "Show", &[])
        + &user.json(&["fill", &secret, "hunter22"]).to_string();
    printed += &(user.fails(&["fill", &secret, "hunter2hunter2"])
        + &user.json(&["snapshot"]).to_string()
        + &user.ok(&["find", "/./"]));
    user.js("p.setAttribute('value', p.value)");
    assert_has!(printed + &user.ok(&["content", "--html"]), "filled"; not "hunter");
}

#[test]
fn long_names_and_values_lose_nothing() {
    let words = "many words ".repeat(40);
    let user = User::on(&format!(
        "<a href=#><h3>Card</h3><p>{words}last</p></a><textarea aria-label=Notes>{words}\nend</textarea>"
    ));
    let seen = user.ok(&["snapshot"]);
    assert_has!(seen, "[r1 Card many", "words last", "\nend\n[end of value]");
    assert_eq!(seen.matches("many").count(), 80);
    assert_eq!(ref_of(&user.ok(&["snapshot", "-i"]), "Notes"), "r2");
}

#[test]
fn what_styles_and_markup_show_is_not_lost() {
    let user = User::new();
    for (html, wanted) in [
        (
            "10<sup>3</sup> <span style=margin-right:20px>5</span><span>6</span> <b>W</b>ord <del>$50</del><ins>$30</ins>",
            "10^3 5 6 Word ~~$50~~$30",
        ),
        (
            "<style>.s::after{content:'Sold out'}</style><p class=s>Tea</p><p style='text-indent:-9999px;overflow:hidden'>Off</p>",
            "Tea Sold out",
        ),
        ("<ol start=4><li>Four<li><p>Five</ol>", "4. Four\n5. Five"),
        (
            "<table><tr><td rowspan=2>A<td>1<td>2<tr><td>3<td>4<tr><td colspan=2>B<td>5</table>",
            "A | 1 | 2\n | 3 | 4\nB |  | 5",
        ),
        (
            "<table><tr><th aria-sort=ascending>Name<tr aria-selected=true><td>Ada</table>",
            "Name [sorted ascending]\nAda [selected]",
        ),
        (
            "<div role=progressbar aria-valuenow=40 aria-label=Upload style=height:9px></div>",
            "[progress \"Upload 40 of 100\"]",
        ),
        (
            "<input aria-label=Day placeholder=DD/MM list=l><datalist id=l><option value=01/02></datalist>",
            "[combobox \"Day\" hint \"DD/MM\" of \"01/02\"]",
        ),
        (
            "<div><b>Price</b><input><b>USD</b></div><div><input><label>Mail</label></div>",
            "[textbox \"Price\"] USD\n[textbox \"Mail\"]",
        ),
        ("<ul style=cursor:pointer onclick=0><li>One<li>Two</ul>", "[clickable \"One\"]\n[clickable \"Two\"]"),
        (
            "<div style='height:50px;overflow:auto;display:flex;flex-direction:column-reverse'><p style=flex:none;height:200px>Chat</div>",
            "[pane scrolls up]\nChat",
        ),
    ] {
        assert_eq!(regex_lite::Regex::new(r"r\d+ ").unwrap().replace_all(&body(&user.open(html)), ""), wanted);
    }
}

#[test]
fn the_back_of_a_card_is_seen_only_once_it_is_turned() {
    let user = User::new();
    let seen = user.open(
        "<style>#card{transform-style:preserve-3d;height:50px} #card p{position:absolute;backface-visibility:hidden}</style>
         <button onclick='card.style.transform = `rotateY(180deg)`'>Turn</button><p style=filter:opacity(0)>Filtered</p>
         <div id=card><p>Question</p><p style=transform:rotateY(180deg)>Answer</p></div>",
    );
    assert_has!(seen, "Question"; not "Answer", "Filtered");
    assert_has!(user.ok(&["click", "r1"]), "- Question", "+ Answer");
}
