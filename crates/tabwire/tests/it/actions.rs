use crate::assert_has;
use crate::support::User;
use serde_json::json;

#[test]
fn a_click_reaches_a_control_wherever_it_is() {
    let user = User::new();
    let go = "onclick=log.push(event.isTrusted)>Go";
    for html in [
        format!(
            "<style>html{{scroll-behavior:smooth}}</style><p style=height:4000px></p><button style=margin-left:3000px {go}</button>"
        ),
        format!(
            "<p style='position:fixed;inset:200px 0 0;margin:0;background:#eee'></p><p style=height:900px></p><button {go}</button><p style=height:900px>"
        ),
        format!(
            "<div style='height:80px;overflow:auto'><p style=height:500px></p><button style=height:400px {go}</button></div>"
        ),
        format!("<button style='rotate:40deg;width:300px;margin:200px' {go}</button>"),
        format!("<a href=# {go}<span style=float:left>left</span></a>"),
        format!(
            "<style>@keyframes a{{to{{scale:1.1}}}}</style><button style='animation:a .3s infinite alternate' {go}</button>"
        ),
        format!(
            "<style>@keyframes a{{from{{translate:900px}}}}</style><button style='animation:a 2.5s linear' {go}</button>"
        ),
        format!(
            "<div style='cursor:pointer;width:300px;text-align:center' {go} <button onclick='event.stopPropagation()'>Other</button> on</div>"
        ),
        format!(
            "<input autofocus onblur='this.after(Object.assign(document.createElement(`h1`), {{textContent: `Required`}}))'><br><button {go}</button>"
        ),
        format!("<svg><g style=cursor:pointer {go}<circle r=30 cx=40 cy=40 /><text y=40 x=30>Go</text></g></svg>"),
        format!(
            "<script>addEventListener('pointerdown', event => event.stopImmediatePropagation(), true)</script><button {go}</button>"
        ),
    ] {
        user.open(&html);
        user.act("click", "Go", &[]);
        assert_eq!(user.js("log"), json!([true]), "{html}");
    }
}

#[test]
fn clicks_have_buttons_counts_keys_and_points() {
    let user = User::on(
        "<body style=margin:0><canvas id=c width=200 height=100></canvas><script>for (const type of ['click', 'dblclick', 'contextmenu'])
         c.addEventListener(type, event => { event.preventDefault(); c.ariaLabel = log.push(`${type} ${event.shiftKey} ${event.offsetX}`) })</script>",
    );
    for words in
        [&["#c", "--right"][..], &["#c", "--double"], &["#c", "--with", "Shift", "--at", "10,10"], &["--at", "30,5"]]
    {
        user.ok(&[&["click"], words].concat());
    }
    assert_eq!(
        user.js("log"),
        json!([
            "contextmenu false 100",
            "click false 100",
            "click false 100",
            "dblclick false 100",
            "click true 10",
            "click false 30"
        ])
    );
}

#[test]
fn fill_sets_every_kind_of_field_with_one_change_and_no_keys() {
    let fields = [
        ("text", "é 日本"),
        ("email", "a@b.example"),
        ("number", "-3.5"),
        ("date", "2028-02-29"),
        ("time", "14:30"),
        ("month", "2027-03"),
        ("color", "#ff8800"),
        ("range", "70"),
        ("datetime-local", "2027-03-04T14:30"),
    ];
    let inputs: String =
        fields.iter().map(|(kind, _)| format!("<input type={kind} id={kind} aria-label={kind}>")).collect();
    let user = User::on(&format!(
        "<form id=f>{inputs}<textarea id=t>old</textarea><select id=s><option>a<option>b</select><input type=checkbox id=c></form><div id=e contenteditable><b>old</b></div>
         <script>f.onkeydown = f.onchange = event => log.push(event.type)</script>"
    ));
    let selectors: Vec<_> = fields.iter().map(|(kind, _)| format!("#{kind}")).collect();
    let pairs = selectors.iter().zip(fields).flat_map(|(selector, (_, value))| [&**selector, value]);
    user.ok(&["fill"]
        .into_iter()
        .chain(pairs)
        .chain(["#t", "two\r\nlines", "#s", "b", "#c", "true", "#e", "rich\ntext"])
        .collect::<Vec<_>>());
    let wanted: Vec<_> = fields.iter().map(|field| field.1).chain(["two\nlines", "b", "on"]).collect();
    assert_eq!(
        user.js("[[...f].map(field => field.value), c.checked, e.innerText, log]"),
        json!([wanted, true, "rich\ntext", vec!["change"; 12]])
    );
    user.ok(&["fill", "#text", "", "#e", "", "#date", ""]);
    assert_eq!(user.js("text.value + e.textContent + date.value"), "");
}

#[test]
fn a_reformatted_value_is_shown_and_submit_follows_the_page() {
    let next = crate::support::page("<h1>Results</h1>");
    let user = User::on(&format!(
        "<form action={next}><input name=q aria-label=Code oninput='value = value.toUpperCase()'></form>"
    ));
    assert_has!(user.act("fill", "Code", &["ab"]), "=\"AB\"");
    assert_has!(user.act("fill", "Code", &["cd", "--submit"]), "pressed Enter", "=\"CD\"", "?q=CD", "# Results");
}

#[test]
fn a_value_that_the_page_splits_into_tags_or_a_path_is_held() {
    let splitting = |holder: &str, show: &str| {
        format!(
            "<p>old</p><div id=t {holder}></div><input id=x aria-label=Name oninput='const parts = value.split(/[,/]/); value = parts.pop().trim();
             for (const part of parts) {show}'>"
        )
    };
    let tag = "t.appendChild(document.createElement(`p`)).append(part)";
    let user = User::on(&splitting("", tag));
    assert_has!(user.ok(&["fill", "#x", "notes/plan.md"]), "+ notes", "=\"plan.md\"");
    assert_has!(user.ok(&["fill", "#x", "red, sky blue,"]), "+ red", "+ sky blue");
    let first_only = format!("if (!t.firstChild) {tag}");
    for (holder, show) in [("", "t.append(`No ` + part)"), ("role=alert", tag), ("hidden", tag), ("", &first_only)] {
        user.open(&splitting(holder, show));
        assert_has!(user.fails(&["fill", "#x", "new/old/plan.md"]), "kept only \"plan.md\"");
    }
}

#[test]
fn typing_presses_real_keys_and_follows_the_focus() {
    let user = User::on(
        "<input id=i value=old type=email onkeydown=log.push(event.code,event.shiftKey)><textarea id=t>one\ntwo</textarea><p id=boxes oninput='setTimeout(() => event_.nextSibling?.focus(), 10); event_ = event.target'
         ><input maxlength=1><input maxlength=1><input maxlength=1></p>",
    );
    user.ok(&["type", "#i", "A@", "--append"]);
    user.ok(&["type", "#t", "!\nx", "--append", "--delay", "5"]);
    user.ok(&["type", "#boxes input:first-child", "123"]);
    assert_eq!(
        user.js("[i.value, log, t.value, [...boxes.children].map(box => box.value).join()]"),
        json!(["oldA@", ["KeyA", true, "Digit2", true], "one\ntwo!\nx", "1,2,3"])
    );
    user.ok(&["type", "#i", "new"]);
    user.ok(&["press", "shift+arrowleft"]);
    assert_has!(user.ok(&["press", "#i", "BACKSPACE"]), "=\"ne\"");
}

#[test]
fn select_works_on_native_and_aria_lists() {
    let user = User::on(
        "<select id=m multiple><option value=1>One<option>Two<option>Three</select>
         <div role=combobox aria-label=Fruit aria-controls=l aria-expanded=false tabindex=0 id=c onclick='l.hidden = false; ariaExpanded = true'>None</div>
         <ul role=listbox id=l hidden onclick='c.textContent = event.target.textContent; hidden = true; c.ariaExpanded = false'><li role=option>Fig<li role=option>Kiwi</ul>
         <ul role=listbox aria-label=Deaf><li role=option aria-selected=false>Never</ul>",
    );
    user.ok(&["select", "#m", "1", "three"]);
    assert_has!(user.act("select", "Fruit", &["kiwi"]), "=\"Kiwi\"");
    assert_has!(user.fails(&["select", "#c", "Plum"]), "\"Fig\", \"Kiwi\"");
    assert_has!(user.fails(&["select", &user.ref_of("Deaf"), "Never"]), "does not show it as chosen");
    assert_eq!(user.js("[...m.selectedOptions].map(option => option.text)"), json!(["One", "Three"]));
}

#[test]
fn check_reaches_the_state_however_the_box_is_drawn() {
    let user = User::new();
    for html in [
        "<input id=c type=checkbox hidden><label for=c>Agree to <a href=/away>the very long terms of this site</a></label>",
        "<label style=position:relative><input id=c type=checkbox style='opacity:0;position:absolute'><span style='padding:9px'></span>Agree</label>",
        "<span style=position:relative><input id=c type=checkbox aria-label=Agree><i style='position:absolute;inset:0' onclick=c.click()></i></span>",
        "<div role=switch aria-checked=false id=c onclick='setTimeout(() => ariaChecked = c.checked = !c.checked, 200)'>Agree</div>",
        "<p id=p onchange='innerHTML = `<label><input id=c type=checkbox ${c.checked ? `checked` : ``}>Agree</label>`'><label><input id=c type=checkbox>Agree</label>",
    ] {
        user.open(html);
        for (verb, state) in [("check", true), ("check", true), ("uncheck", false)] {
            user.act(verb, "Agree", &[]);
            assert_eq!(user.js("c.checked"), state, "{html}");
        }
    }
}

#[test]
fn uploads_go_to_inputs_and_through_buttons_only() {
    let user = User::on(
        "<form onsubmit='log.push(`sent`); return false'><label for=f>Choose</label><input id=f type=file hidden onchange=log.push(files[0].name)><button>Send</button></form>
         <a href=/away>Away</a><div id=zone onclick='Object.assign(document.createElement(`input`), {type: `file`, multiple: true, onchange() { log.push(this.files.length) }}).click()'>Drop here</div>",
    );
    user.file("a b.txt", "a");
    user.file("c.txt", "c");
    user.ok(&["upload", "label", "a b.txt"]);
    user.ok(&["upload", "#zone", "a b.txt", "c.txt"]);
    for (words, cause) in [
        (&["button", "c.txt"][..], "not a file input"),
        (&["a", "c.txt"], "not a file input"),
        (&["#f", "c.txt", "c.txt"], "only one"),
        (&["#f", "."], "not a file"),
    ] {
        assert_has!(user.fails(&[&["upload"], words].concat()), cause, "No input was sent");
    }
    assert_eq!(user.js("log"), json!(["a b.txt", 2]));
    assert_has!(user.ok(&["click", "#zone"]), "asked for a file");
}

#[test]
fn drags_reach_canvases_sliders_and_far_drop_zones() {
    let user = User::on(
        "<body style=margin:0><canvas id=c height=100 style=display:block onpointerdown=log.push(event.x) onpointerup=log.push(event.x)></canvas>
         <input type=range id=r value=0 style='width:200px;margin:0;display:block'>
         <p id=card draggable=true ondragstart='event.dataTransfer.setData(`text`, `card`)'>Card</p><p style=height:2000px></p>
         <p id=zone ondragover=event.preventDefault() ondrop='textContent = `Got ` + event.dataTransfer.getData(`text`)'>Zone</p>",
    );
    user.ok(&["drag", "10,10", "90,50"]);
    user.ok(&["drag", "5,108", "250,108"]);
    assert_eq!(user.js("[log, r.value]"), json!([[10, 90], "100"]));
    assert_has!(user.ok(&["drag", "#card", "#zone"]), "Got card");
}

#[test]
fn scroll_moves_the_main_pane_and_goes_sideways() {
    let user = User::on(
        "<body style='margin:0;display:flex;height:100vh'><nav style='width:200px;overflow:auto'><p style=height:2000px></nav>
         <main id=m style='flex:1;overflow:auto'><p style='height:3000px;width:3000px'>Wide</main>",
    );
    assert_eq!(user.json(&["scroll", "300"])["scroll"], 300);
    user.ok(&["scroll", "right", "50"]);
    assert_has!(user.ok(&["scroll", "top", "--in", "nav"]), "did not move");
    assert_eq!(user.js("[m.scrollTop, m.scrollLeft]"), json!([300, 50]));
}

#[test]
fn scroll_finds_the_frame_or_the_dialog_that_a_person_would_scroll() {
    let tall = crate::support::site().cross_site_page("<p style=height:3000px>Tall");
    let user = User::on(&format!(
        "<body style=margin:0><iframe style='display:block;width:100%;height:100vh;border:0' src={tall}></iframe>"
    ));
    assert_has!(
        user.ok(&["scroll", "100"]) + &user.ok(&["scroll", "100", "--in", "iframe"]),
        "scrolled to 100 of",
        "scrolled to 200 of"
    );
    user.open(
        "<p style=height:3000px></p><dialog id=d><p style=height:3000px>Terms</dialog><script>d.showModal()</script>",
    );
    user.ok(&["scroll", "300"]);
    assert_eq!(user.js("[scrollY, d.scrollTop]"), json!([0, 300]));
    user.open(
        "<style>html{scroll-behavior:smooth}</style><a href=#end>End</a><p style=height:3000px></p><p id=end>Last",
    );
    let arrived = user.json(&["click", "a"])["scroll"].take();
    assert_eq!(arrived, user.js("document.documentElement.scrollHeight - innerHeight"));
}
