//! Long runs, in a short form by default. `CHAOS_KILLS=200` and `SOAK_COMMANDS=10000` give the full ones.

use crate::support::{User, page, site};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, thread};

fn amount(variable: &str, short: usize) -> usize {
    env::var(variable).map_or(short, |count| count.parse().unwrap())
}

#[test]
fn chaos_loses_no_login_and_repeats_no_action() {
    let (user, mut random) = (User::new(), fastrand::Rng::with_seed(1));
    let url = page(
        "<input id=i><button onclick=\"document.cookie = `c${i.value % 50}=${i.value}; path=/`; fetch(`/say?paid-${i.value}-`); textContent = i.value\">Pay</button>",
    );
    let (mut paid, mut number) = (Vec::<(usize, Instant)>::new(), 0);
    for _ in 0..amount("CHAOS_KILLS", 6) {
        user.ok(&["nav", &url]);
        let (victim, moment) =
            (["--type=renderer", "--remote-debugging-pipe", "--daemon"][random.usize(..3)], random.u64(..1500));
        let killed = AtomicBool::new(false);
        let killed_at = thread::scope(|scope| {
            let killer = scope.spawn(|| {
                // This pause is the random moment itself, and waits for nothing.
                thread::sleep(Duration::from_millis(moment));
                let at = Instant::now();
                user.kill(victim);
                killed.store(true, Ordering::SeqCst);
                at
            });
            while !killed.load(Ordering::SeqCst) && !killer.is_finished() {
                number += 1;
                let began = Instant::now();
                let done =
                    user.run(&["run", "--timeout", "1", "-c", &format!("fill #i {number}"), "-c", "click button"]);
                assert!(began.elapsed() < Duration::from_secs(30), "a call outlived its deadline: {done:?}");
                if done.status == 0 && done.out.contains(&format!("button \"{number}\"")) {
                    paid.push((number, Instant::now()));
                }
            }
            killer.join().unwrap()
        });
        let mut cookies = serde_json::Value::Null;
        crate::support::eventually("the browser is back", || {
            cookies = user.json(&["cookies", "--all"])["cookies"].take();
            cookies.is_array()
        });
        let value_of = |name: String| {
            cookies
                .as_array()
                .unwrap()
                .iter()
                .find(|cookie| cookie["name"] == name)
                .and_then(|cookie| cookie["value"].as_str()?.parse().ok())
        };
        paid.retain(|&(number, at)| {
            let kept = value_of(format!("c{}", number % 50)) >= Some(number);
            assert!(
                kept || at + Duration::from_secs(1) > killed_at,
                "killing {victim} lost a cookie that was {:?} old",
                killed_at - at
            );
            kept
        });
    }
    assert!(
        !paid.is_empty() && (1..=number).all(|number| site().count(&format!("paid-{number}-")) <= 1),
        "an action happened twice"
    );
}

#[test]
fn a_soak_leaves_the_daemon_small_and_flat() {
    let user = User::new();
    let rows: String = (0..100).map(|row| format!("<li>Row {row} <a href=#>Open {row}</a>")).collect();
    let url = page(&format!(
        "<input id=i><button onclick='u.innerHTML += ``; textContent = Math.random(); fetch(`/say?` + textContent)'>Go</button><ul id=u>{rows}</ul>"
    ));
    let work = |commands: usize| {
        thread::scope(|scope| {
            for session in 0..8 {
                let (user, url, mut random) = (&user, &url, fastrand::Rng::with_seed(session));
                scope.spawn(move || {
                    let all = [
                        &["nav", url][..],
                        &["click", "button"],
                        &["fill", "#i", "text"],
                        &["snapshot"],
                        &["eval", "({a: 1})"],
                        &["find", "row 7"],
                        &["scroll", "down"],
                        &["tabs"],
                    ];
                    for step in 0..commands / 8 {
                        user.ok(&[
                            all[if step == 0 { 0 } else { random.usize(..all.len()) }],
                            &["--session", &session.to_string()],
                        ]
                        .concat());
                    }
                });
            }
        });
        let pid = user.json(&["status"])["pid"].as_u64().unwrap();
        let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
        ["RssAnon:", "VmRSS:"].map(|field| {
            status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse::<usize>().unwrap()
        })
    };
    // A session keeps its last 500 requests. With those logs full from the start, any growth is a leak.
    let flood = "(async () => { for (let n = 0; n < 500; n++) await fetch('/say?' + Math.random()) })()";
    for session in 0..8 {
        user.ok(&["nav", &url, "--session", &session.to_string()]);
        user.ok(&["eval", flood, "--session", &session.to_string()]);
    }
    let half = amount("SOAK_COMMANDS", 240) / 2;
    let (early, late) = (work(half), work(half));
    println!("private and resident kB: {early:?} after {half} commands, {late:?} after twice as many");
    // A debug build's own code is most of what it has resident.
    assert!(late[usize::from(!cfg!(debug_assertions))] < 30_000 && late[0] < early[0] + 2000);
}
