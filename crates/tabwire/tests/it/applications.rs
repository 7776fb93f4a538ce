//! Patterns of markup and timing from wikis, notebooks, dashboards and flow editors.

use crate::assert_has;
use crate::support::{User, ref_of};
use serde_json::json;

#[test]
fn a_ref_stays_with_its_cell_when_a_new_cell_takes_its_name() {
    let user = User::on(
        "<div id=book><textarea aria-label='[ ]:'></textarea></div>
         <script>onkeydown = ({target}) => { book.append(Object.assign(target.cloneNode(), {value: ''})); target.ariaLabel = '[1]:' }</script>",
    );
    user.ok(&["fill", "r1", "1 + 1"]);
    user.ok(&["press", "r1", "F2"]);
    user.ok(&["fill", "r1", "2 + 2"]);
    assert_eq!(user.js("[...book.children].map(cell => cell.value)"), json!(["2 + 2", ""]));
}

#[test]
fn refs_outlast_changes_that_are_only_near_them() {
    let user = User::on(
        "<style>.port{width:20px;height:20px;cursor:pointer}</style>
         <aside id=left><p id=tip>Hold shift</p><button>Menu</button></aside><aside id=right><p>Help</p><button>Menu</button></aside>
         <div class=port-in><div class=port onclick='classList.add(`port-hovered`)'></div></div><div class=port-out><div class=port></div></div>
         <div><div class=f><input aria-label=Owner><p id=hint>Press Enter to apply</p></div><div class=f><input aria-label=Note><p></p></div></div>
         <button id=go onclick='tip.textContent = `Hold control`; hint.textContent = ``'>Go</button>",
    );
    let reply = user.ok(&["click", "#go"]);
    assert_has!(reply, "+ Hold control"; not "+ [r", "- [");
    assert_has!(user.ok(&["click", "clickable \"port-in\""]), "no change");
}

#[test]
fn a_button_that_is_built_of_listening_parts_has_one_ref() {
    let seen = User::new().open(
        "<div role=toolbar aria-label=Tools onclick=0><div onclick=0><x-button onclick=0><template shadowrootmode=open>
           <button aria-label=Upload><span onclick=0><slot></slot></span></button></template>
           <i title=Upload onclick=0 style='display:inline-block;width:9px;height:9px'></i></x-button></div><button>Run</button></div>
         <p><input type=checkbox aria-label=Watch><span class=icon-check style='cursor:pointer;padding:8px'></span></p>
         <p><a href=/ title=Home style='display:block;height:20px'></a></p>
         <p role=tab>Notes <i class=icon-close onclick=0 style=padding:6px></i></p>",
    );
    assert_has!(seen, "[r1 button \"Upload\"]", "[r2 button \"Run\"]", "[r3 checkbox", "[r4 Home]", "[r6 clickable \"close\"]"; not "img");
}

#[test]
fn inputs_that_only_screen_readers_get_are_used_through_their_widgets() {
    let user = User::on(
        "<style>.sr{position:absolute;width:1px;height:1px;overflow:hidden;clip:rect(0,0,0,0)}</style>
         <label><span class=sr><input type=radio name=p></span><b>Month</b></label>
         <label><span class=sr><input type=checkbox role=switch aria-label=Tax></span><b>Tax</b></label>
         <div style='width:16px;height:16px;background:red'><div class=sr>
           <input type=range aria-label=Least max=500 step=10 value=50 onkeyup=log.push(value)></div></div>",
    );
    assert_has!(user.act("check", "radio \"Month\"", &[]), "checked]");
    assert_has!(user.act("click", "switch \"Tax\"", &[]), "checked]");
    for value in ["200", "0"] {
        user.act("fill", "slider \"Least\"", &[value]);
    }
    assert_eq!(user.js("log"), json!(["200", "0"]));
}

#[test]
fn a_field_takes_no_name_from_the_row_or_the_sentence_above() {
    let seen = User::new().open(
        "<div><div><input type=checkbox><button>home</button><i>Open the start page</i></div>
         <div><input type=checkbox><button>close</button><i>Close all</i></div></div>
         <div>There is no key to sign this commit.</div><div><input name=merge_title></div>",
    );
    assert_has!(seen, "textbox \"merge_title\""; not "checkbox \"Open");
}

#[test]
fn a_diff_of_code_keeps_its_signs_and_indents() {
    let seen = User::new().open(
        "<style>[data-sign]::before{content:attr(data-sign)} code{white-space:pre-wrap}</style>
         <table><tr><td>2<td data-sign=+><td><code>    <b>print</b>(1)</code><tr><td>3<td data-sign=-><td><code>  pass\n</code></table>",
    );
    assert_has!(seen, "2 | + |     print(1)", "3 | - |   pass");
}

#[test]
fn rows_whose_list_takes_their_clicks_have_refs() {
    let user = User::on(
        "<main><div><ul ondblclick=log.push(event.target.textContent)><li><span tabindex=-1>a.txt</span> now<li>b</ul></div></main>",
    );
    user.act("click", "a.txt", &["--double"]);
    assert_eq!(user.js("log"), json!(["a.txt"]));
}

#[test]
fn what_is_only_drawn_is_said_to_be() {
    let user = User::new();
    let seen = user.open(
        "<canvas width=400 height=200></canvas><textarea aria-label=Terminal autocorrect=off style='width:1px;padding:0;opacity:0'
           onkeydown='event.key == ` ` || event.preventDefault()'></textarea>
         <svg id=s width=400 height=200></svg><button onclick='s.innerHTML = `<path d=M0,0L9,9 />`'>Wire</button>",
    );
    assert_has!(seen, "[canvas]");
    assert_has!(user.ok(&["type", &ref_of(&seen, "Terminal"), "wc -l x"]), "a canvas is in view", "[no change in the text]"; not "=\"  \"");
    assert_has!(user.act("click", "Wire", &[]), "[a drawing changed; `tabwire screenshot`");
}

#[test]
fn an_application_over_its_splash_screen_is_no_modal() {
    let links: String = (0..25).map(|at| format!("<a href=#{at}>Page {at}</a> ")).collect();
    let seen = User::new()
        .open(&format!("<p>Starting</p><div style='position:absolute;inset:0;background:white'>{links}</div>"));
    assert_has!(seen, "Page 24"; not "blocked", "Starting");
}

#[test]
fn a_blank_application_is_given_time_to_start() {
    assert_has!(
        User::new().open("<body><script>fetch('/say?delay=2600').then(() => document.body.append('Ready'))</script>"),
        "Ready"
    );
}

#[test]
fn an_answer_over_a_websocket_is_in_the_reply() {
    let user = User::on(
        "<button onclick='textContent = `Sent`; socket.send(250)'>Save</button><button onclick=socket.send(900)>Slow</button><p id=out></p>
         <script>socket = new WebSocket('/socket'); socket.onmessage = ({data}) => out.textContent = 'Saved after ' + data</script>",
    );
    user.expect("socket.readyState", json!(1));
    assert_has!(user.ok(&["click", "r1"]), "Saved after 250");
    assert_has!(user.ok(&["click", "r2"]), "Saved after 900");
}

#[test]
fn suggestions_are_awaited_past_the_loading_of_their_script() {
    let user = User::on(
        "<input type=search oninput='fetch(`/say?delay=50`).then(() => { document.head.append(document.createElement(`style`));
           setTimeout(() => out.innerHTML = `<a href=#>Welcome</a>`, 300) })'><div id=out></div>",
    );
    assert_has!(user.ok(&["fill", "r1", "Wel"]), "Welcome");
}

#[test]
fn placeholders_are_waited_out_or_said_to_be_there() {
    let skeleton = "<style>@keyframes p{to{opacity:.5}} .Skeleton{height:20px;animation:p 1s infinite}</style><h1>Sales</h1><p class=Skeleton id=s></p>";
    let user = User::new();
    assert_has!(user.open(&format!("{skeleton}<script>setTimeout(() => s.replaceWith('42 orders'), 400)</script>")), "42 orders"; not "loading");
    assert_has!(user.open(&format!("{skeleton}<script>setTimeout(() => 0, 400)</script>")), "still loading");
}

#[test]
fn a_ref_outlasts_the_suggestions_that_filling_its_row_brings() {
    let user = User::on(
        "<div><div><input aria-label=Tag oninput='more.innerHTML = `No tags found`; b.outerHTML += ``'><span id=more></span>
         <button id=b onclick=log.push(1)>Add</button></div><div><input aria-label=Field><button>Add</button></div></div>",
    );
    user.ok(&["run", "-c", "fill r1 nature", "-c", "eval more.remove()", "-c", "click r2"]);
    assert_eq!(user.js("log"), json!([1]));
}

#[test]
fn a_placeholder_does_not_pass_for_a_value() {
    let seen = User::new()
        .open("<input placeholder=#c320f6><input placeholder=Name value=Ada><input aria-label=Day placeholder=31>");
    assert_has!(seen, "\"#c320f6\" empty]", "\"Name\" =\"Ada\"]", "\"Day\" hint \"31\"]");
}

#[test]
fn a_tab_that_is_called_saving_is_no_sign_of_work() {
    let user = User::on(
        "<button onclick='setTimeout(() => out.innerHTML = `<b role=tab>Saving</b>`)'>Settings</button><p id=out></p>",
    );
    assert_has!(user.ok(&["click", "r1"]), "tab \"Saving\""; not "loading");
}

#[test]
fn work_that_waits_for_an_idle_moment_is_in_the_reply() {
    let seen = User::new().open(
        "<p id=form>Plain form</p><script>requestIdleCallback(() => requestIdleCallback(
           () => fetch('/say?delay=100').then(() => form.textContent = 'Rich form')))</script>",
    );
    assert_has!(seen, "Rich form");
}

#[test]
fn a_control_that_was_put_away_late_is_refused_with_what_took_its_place() {
    let user = User::on("<h1>Protect</h1><select id=s aria-label=Level><option>All</select>");
    user.js("s.hidden = true; s.insertAdjacentHTML('afterend', '<button>Choose a level</button>')");
    assert_has!(user.fails(&["select", "r1", "All"]), "not visible", "+ [r2 button \"Choose a level\"]");
}

#[test]
fn a_submenu_has_a_ref_and_a_hidden_terminal_has_none() {
    let seen = User::new().open(
        "<ul role=menu><li aria-haspopup=true>Split tab</ul>
         <div style=content-visibility:hidden><textarea aria-label=Terminal autocorrect=off></textarea></div>
         <p><span><input id=c type=checkbox style=opacity:0><span class=icon-check style='cursor:pointer;padding:8px'></span></span>
         <label for=c>Watch</label>",
    );
    assert_has!(seen, "[r1 clickable \"Split tab\"]", "[r2 checkbox \"Watch\"]"; not "Terminal", "r3");
}

#[test]
fn what_follows_a_confirm_is_awaited_as_it_is_after_a_click() {
    let user = User::on(
        "<p id=note style='transition:margin .3s'>Egrets</p><button onclick='setTimeout(() => { if (!confirm(`Delete?`)) return;
           this.append(`d`); note.style.marginLeft = `500px`; setTimeout(() => note.remove(), 300) })'>Delete</button>",
    );
    user.ok(&["click", "r1"]);
    assert_has!(user.ok(&["dialog", "accept"]), "- Egrets");
}

#[test]
fn a_finished_gauge_and_a_blinking_caret_do_not_prolong_a_wait() {
    let user = User::on(
        "<style>@keyframes b{to{opacity:0}}</style><p role=progressbar aria-valuenow=100>Idle</p>
         <p style='width:1px;height:9px;animation:b 1s infinite'></p><button disabled>Run</button>",
    );
    // A page that counted as busy would be waited for until the button comes on.
    user.js("setTimeout(() => document.querySelector('button').disabled = false, 25000)");
    assert_has!(user.fails(&["click", "r1", "--timeout", "28"]), "disabled");
}

#[test]
fn an_application_whose_state_is_running_is_waited_for() {
    let script = "<script>run = text => { app.dataset.scriptState = 'running'; socket.send(0);
         socket.onmessage = () => { socket.send(400); socket.onmessage = () => { app.append(text); app.dataset.scriptState = 'done' } } };
         socket = new WebSocket('/socket')</script>";
    let user = User::on(&format!(
        "<div id=app><button onclick='textContent = `Sent`; run(`Agree first`)'>Send</button></div>{script}"
    ));
    user.expect("socket.readyState", json!(1));
    assert_has!(user.ok(&["click", "r1"]), "Agree first"; not "loading");
    user.js("run = () => app.dataset.scriptState = 'running'");
    assert_has!(user.ok(&["click", "button"]), "still loading");
}

#[test]
fn a_canvas_in_a_listening_wrapper_is_still_a_canvas() {
    assert_has!(
        User::new().open("<main><div onclick=0><canvas width=400 height=200></canvas></div></main>"),
        "[r1 canvas]"
    );
}

#[test]
fn typing_says_that_it_erased_the_old_text() {
    let user = User::on("<textarea aria-label=Readme># almanac</textarea>");
    assert_has!(user.ok(&["type", "r1", "Tides"]), "[cleared and typed into");
    assert_has!(user.ok(&["type", "r1", "!", "--append"]), "[typed into");
}

#[test]
fn a_choice_that_moves_from_its_menu_to_the_page_is_shown() {
    let user = User::on(
        "<div id=side><p>Filter</p><a href=#>docs</a><p>No label</p></div>
         <button onclick='side.innerHTML = `<a href=#>docs</a>`'>Close</button>",
    );
    assert_has!(user.ok(&["click", "button"]), "\"docs\"]\n- No label");
}
