//! Lists and sliders that a page draws itself.

use crate::assert_has;
use crate::support::User;
use serde_json::json;

/// A combobox whose list closes with the focus. A click on an option runs `choose`.
fn widget(shown: &str, list: &str, choose: &str) -> String {
    let options = ["Paid", "Unpaid", "Late"].map(|text| format!("<li role=option aria-selected=false>{text}")).concat();
    format!(
        "<div id=c role=combobox tabindex=0 aria-label=State aria-controls=l onclick='l.hidden = false' onblur='l.hidden = true'>{shown}</div>
         <ul id=l role=listbox {list} hidden onmousedown='return false' onclick='const o = event.target; {choose}'>{options}
         <li role=option aria-disabled=true>Void</ul>"
    )
}

const REPLACE: &str = "for (const x of l.children) x.ariaSelected = x == o; c.textContent = o.textContent;";

#[test]
fn a_choice_that_is_not_held_fails() {
    let user = User::on(&widget("Unpaid", "", "l.hidden = true"));
    assert_has!(user.fails(&["select", "#c", "Paid"]), "does not show it as chosen");
    user.open(&widget("Paid in part", "", "l.hidden = true; o.ariaSelected = null"));
    assert_has!(user.fails(&["select", "#c", "Paid"]), "does not show it as chosen");
    user.open(&widget("Choose", "", &format!("{REPLACE} l.hidden = true")));
    assert_has!(user.fails(&["select", "#c", "Paid", "Late"]), "dropped \"Paid\"");
    assert_has!(user.fails(&["select", "#c", "Void"]), "has its option \"Void\" disabled");
    assert_has!(user.fails(&["select", "combobox", "Paid"]), "a role with no name", "combobox \"State\"");
}

#[test]
fn an_option_is_chosen_by_its_first_line_if_no_other_shares_it() {
    let described = widget("Choose", "", &format!("{REPLACE} l.hidden = true"))
        .replace(">Paid", ">Paid<br><small>In full</small>")
        .replace(">Unpaid", "><b>Paid</b> in part<br>Some is due")
        .replace(">Late", ">Late<br>By days<li role=option>Late<br>By weeks");
    let user = User::on(&described);
    assert_has!(user.fails(&["select", "#c", "Late"]), "has no option \"Late\"");
    assert_has!(user.ok(&["select", "#c", "paid"]), "\"Paid In full\"");
}

#[test]
fn further_choices_are_added_with_the_command_key() {
    let choose = format!("if (event.ctrlKey || event.metaKey) o.ariaSelected = true; else {{ {REPLACE} }}");
    let user = User::on(&widget("Choose", "aria-multiselectable=true", &choose));
    user.ok(&["select", "#c", "Paid", "Late"]);
    assert_eq!(user.js("l.querySelectorAll('[aria-selected=true]').length"), json!(2));
}

#[test]
fn the_dialog_around_a_list_stays_open() {
    let list = widget("Choose", "aria-multiselectable=true", "o.ariaSelected = true");
    let user = User::on(&format!(
        "<dialog id=d style=height:300px>{list}<button>Apply</button></dialog>
         <script>d.showModal(); d.addEventListener('focusout', event => d.contains(event.relatedTarget) || d.close())</script>"
    ));
    user.fails(&["select", "#c", "Pink"]);
    user.ok(&["select", "#c", "Paid", "Late"]);
    assert_eq!(user.js("[d.open, l.hidden]"), json!([true, true]));
}

#[test]
fn a_slider_that_runs_backwards_and_is_drawn_anew_is_followed() {
    let user = User::on(
        "<div id=s role=slider aria-label=Depth tabindex=0 aria-valuenow=20 style='width:16px;height:16px;background:red'></div>
         <script>onkeydown = ({key}) => { s.replaceWith(s.cloneNode()); s.focus();
           s.ariaValueNow = +s.ariaValueNow + {ArrowUp: -1, ArrowDown: 1}[key] }</script>",
    );
    user.ok(&["fill", "r1", "25"]);
    assert_eq!(user.js("s.ariaValueNow"), json!("25"));
}

#[test]
fn select_closes_a_list_that_it_opened() {
    let user = User::on(
        "<input role=combobox aria-label=Regions aria-controls=m onclick='m.hidden = false' onblur='m.hidden = true'>
         <ul id=m role=listbox aria-multiselectable=true hidden onmousedown='return false'
           onclick='event.target.ariaSelected = true; out.append(event.target.textContent)'><li role=option>East<li role=option>West</ul>
         <p id=out></p>",
    );
    assert_has!(user.ok(&["select", "r1", "West"]), "+ West"; not "option");
}

#[test]
fn a_slider_without_an_input_is_filled_with_keys() {
    let user = User::on(
        "<div id=s role=slider aria-label=Volume tabindex=0 aria-valuenow=20 style='width:16px;height:16px;background:red'></div>
         <script>s.onkeydown = ({key}) => s.ariaValueNow = Math.min(100, +s.ariaValueNow + {ArrowUp: 5, ArrowDown: -5}[key])</script>",
    );
    for value in ["65", "10"] {
        assert_has!(user.ok(&["fill", "r1", value]), &format!("=\"{value}\""));
    }
    assert_has!(user.fails(&["fill", "r1", "200"]), "stopped at 100", "old value");
    assert_has!(user.fails(&["fill", "r1", "12"]), "stopped at 15");
    assert_has!(user.fails(&["fill", "r1", "loud"]), "takes a number", "No input was sent");
    assert_eq!(user.js("s.ariaValueNow"), json!("10"));
}

#[test]
fn a_list_without_roles_is_chosen_from_and_shows_its_choice() {
    let user = User::on(
        "<div role=combobox aria-label=Labels aria-controls=m tabindex=0 onclick='m.hidden = false'>Labels<div id=m role=listbox hidden>
         <a class='item inactive' href=# data-value=1 onclick='classList.toggle(`checked`)'>bug</a> <a href=# data-value=2>docs</a></div></div>",
    );
    assert_has!(user.ok(&["select", "r1", "bug"]), "link \"bug\" checked]");
    user.ok(&["select", "r1", "bug"]);
    assert_has!(user.ok(&["snapshot"]), "link \"bug\" checked]"; not "active");
}
