use crate::assert_has;
use crate::support::{User, ref_of};
use serde_json::json;
use std::collections::HashMap;

/// Lists that draw their rows in each of the ways that frameworks do.
const LIST: &str = "<div id=list></div><script>
    const shapes = {
      table: ['table', 'tr', (name, at) => `<td>${at + 1}<td>${name}<td>${ago++} s ago<td><button>Delete</button>`],
      cards: ['div', 'div', name => `<h3>${name}</h3><p>Open</p><div><button>Delete</button></div>`],
      items: ['ul', 'li', (name, at) => `<button>Delete</button> ${at + 1}. ${name}`],
    };
    let ago = 0;
    function draw(shape, way, names) {
      const [outer, inner, fill] = shapes[shape];
      if (way == 'anew' || !list.firstChild) list.replaceChildren(document.createElement(outer));
      const box = list.firstChild, old = [...box.children];
      box.replaceChildren(...names.map((name, at) => {
        const kept = way == 'keyed' ? old.find(row => row.name == name) : old[at];
        const row = kept ?? document.createElement(inner), button = row.querySelector('button');
        row.innerHTML = fill(name, at);
        if (button) row.querySelector('button').replaceWith(button);
        return Object.assign(row, {name});
      }));
    }
    list.onclick = event => log.push(event.target.closest('tr,li,#list>*>div').name);
    </script>";

#[test]
fn an_old_ref_lands_on_the_row_that_was_shown_or_fails() {
    let (user, mut random) = (User::new(), fastrand::Rng::with_seed(7));
    let (mut landed, mut refused) = (0, 0);
    for shape in ["table", "cards", "items"] {
        user.open(&LIST.replace("list.onclick =", "document.onclick ="));
        let (mut names, mut made) = (Vec::new(), 0);
        let mut fresh = || {
            made += 1;
            format!("Invoice {made}")
        };
        let mut shown: HashMap<String, String> = HashMap::new();
        for _ in 0..25 {
            while names.len() < 2 {
                names.push(fresh());
            }
            user.js(&format!("draw('{shape}', 'keyed', {})", json!(names)));
            let refs = user.json(&["snapshot"])["refs"].take();
            for (entry, name) in refs.as_array().unwrap().iter().zip(&names) {
                let known = shown.entry(entry["ref"].as_str().unwrap().into()).or_insert(name.clone());
                assert_eq!(known, name, "a ref passed to another row");
            }
            let at = random.usize(..names.len());
            let (target, meant) = (refs[at]["ref"].as_str().unwrap(), names[at].clone());
            for _ in 0..random.usize(1..3) {
                let at = random.usize(..names.len().max(1));
                match random.u8(..4) {
                    0 => names.insert(at, fresh()),
                    1 if !names.is_empty() => drop(names.remove(at)),
                    2 if !names.is_empty() => names[at] = fresh(),
                    _ => random.shuffle(&mut names),
                }
            }
            let way = ["anew", "keyed", "recycled"][random.usize(..3)];
            user.js(&format!(
                "log = []; draw('{shape}', '{way}', {}); document.body.onmouseup = () => list.dataset.n = ago++",
                json!(names)
            ));
            let reply = user.run(&["click", target, "--timeout", "0.2"]);
            assert_eq!(
                user.js("log"),
                if reply.status == 0 { json!([meant]) } else { json!([]) },
                "{shape} {way} {names:?} {reply:?}"
            );
            assert_eq!(reply.status == 0, names.contains(&meant), "{shape} {way} {meant} in {names:?}: {reply:?}");
            *if reply.status == 0 { &mut landed } else { &mut refused } += 1;
        }
    }
    assert!(landed > 20 && refused > 5, "{landed} landed, {refused} refused");
}

#[test]
fn refs_outlast_what_a_person_would_call_the_same_control() {
    let user = User::on(
        "<div id=app></div><script>const counts = {Tea: 1, Jam: 1}; let playing = false;
         const draw = () => app.innerHTML = '<table>' + Object.entries(counts).map(([name, count]) =>
           `<tr><td>${name}<td>${count}<td>$${count * name.charCodeAt()}<td><button onclick='counts.${name}++; draw()'>More</button>`).join('') + '</table>';
         draw()</script><button onclick='textContent = (playing = !playing) ? `Pause` : `Play`'>Play</button>
         <button onclick='menu.hidden = !menu.hidden'>Menu</button><div id=menu><a href=# onclick=log.push(1)>Help</a></div>",
    );
    let seen = user.ok(&["snapshot"]);
    for name in ["More", "More", "Play", "Play", "Menu", "Menu", "Help"] {
        assert!(user.ok(&["click", &ref_of(&seen, name)]).lines().count() <= 4);
    }
    assert_eq!(user.js("[counts, playing, log]"), json!([{"Tea": 3, "Jam": 1}, false, [1]]));
}

#[test]
fn a_ref_does_not_pass_to_a_control_that_was_never_shown() {
    let user = User::new();
    for (html, change) in [
        ("<button id=b>Save</button>", "b.textContent = 'Delete account'"),
        ("<div id=a><button>Save</button></div><div id=c></div>", "c.innerHTML = a.innerHTML; a.innerHTML = ''"),
        ("<div id=a><button>Save</button></div>", "history.pushState(0, '', '?other'); a.innerHTML += ''"),
        ("<div id=a><button>Save</button></div>", "a.innerHTML += a.innerHTML"),
        ("<ul><li><b id=n>Draft A</b> <button>Save</button></ul>", "n.textContent = 'Draft B'"),
        ("<div role=dialog><p id=n>Erase A?</p><button>Save</button></div>", "n.textContent = 'Erase B?'"),
        ("<p id=n>A</p><button>Save</button><p>B</p><button>Save</button>", "n.textContent = 'Z'"),
    ] {
        let old = ref_of(&user.open(&format!("{html}<script>onclick = () => log.push(1)</script>")), "Save");
        user.js(change);
        assert_has!(user.fails(&["click", &old]), "No input was sent", "[r");
        assert_eq!(user.js("log"), json!([]), "{html}");
    }
}

#[test]
fn a_name_is_told_apart_by_its_row() {
    let rows: String = ["Order 1", "Order 12", "Ada’s order"]
        .iter()
        .map(|row| format!("<tr><td>{row}<td><button onclick='log.push(`{row}`); this.remove()'>Cancel</button>"))
        .collect();
    let user = User::on(&format!("<table>{rows}</table><p class=x>One</p><p class=x onmouseup=log.push(2)>Two</p>"));
    assert_has!(user.fails(&["click", "button \"cancel\""]), "matches 3", "[r2 button \"Cancel\"] in \"Order 12\"");
    user.ok(&["click", "button \"CANCEL\" in \"order 1\""]);
    assert_has!(user.fails(&["click", "button \"Cancel\" in \"Order 1\"", "--timeout", "0"]), "not found");
    user.ok(&["click", "button \"Cancel\" in \"Ada's\""]);
    assert_has!(user.fails(&["click", "button \"Canc\"", "--timeout", "0"]), "not found");
    user.ok(&["click", &ref_of(&user.fails(&["click", ".x"]), "One")]);
    assert_eq!(user.js("log"), json!(["Order 1", "Ada’s order"]));
    assert_has!(user.fails(&["click", "r99"]), "never given");
    assert_has!(user.fails(&["click", "a["]), "is not a ref, a CSS selector");
}

#[test]
fn a_virtual_list_gives_each_row_its_own_ref() {
    let user = User::on(
        "<div id=v aria-label=People style='height:200px;overflow:auto'><div style='height:20000px;position:relative'></div></div><script>
         const rows = Array.from({length: 12}, () => v.firstChild.appendChild(document.createElement('button')));
         (v.onscroll = () => rows.forEach((row, at) => { const index = (v.scrollTop / 20 | 0) + at;
           row.style = `position:absolute;top:${index * 20}px`; row.textContent = 'Person ' + index; row.onclick = () => log.push(index) }))()</script>",
    );
    let first = user.ref_of("Person 0");
    let scrolled = user.ok(&["scroll", "2000", "--in", &user.ref_of("People")]);
    user.fails(&["click", &first]);
    user.ok(&["click", &ref_of(&scrolled, "Person 103")]);
    assert_eq!(user.js("log"), json!([103]));
}

#[test]
fn a_ref_outlasts_a_count_or_a_status_in_its_row() {
    let row = |name: &str, status: &str| {
        format!(
            "<li>{name} <b>1</b> <i>{status}</i> <u>{} points</u> <button onclick='log.push(`{name}`); this.parentNode.children[0].textContent++'>More</button>",
            name.len()
        )
    };
    let user = User::on(&format!("<ul>{}{}</ul>", row("Apple", "pending"), row("Pear", "paid")));
    user.ok(&["click", "r1"]);
    user.js(
        "document.querySelector('i').textContent = 'shipped'; document.querySelector('u').textContent = '13 points'",
    );
    user.ok(&["click", "r1"]);
    assert_eq!(user.js("log"), json!(["Apple", "Apple"]));
}
