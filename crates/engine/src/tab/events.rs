//! Applies the browser's events to the tabs and sessions that they concern.

use crate::chrome::Browser;
use crate::tab::{Dialog, Phase, Tab};
use crate::view::escape::{clipped, inner, quoted};
use crate::{Notice, Session};
use std::rc::{Rc, Weak};
use tabwire_cdp::calls::{CloseTarget, FulfillRequest, HandleDialog};
use tabwire_cdp::events::{Attached, DialogOpened, Event, FrameNavigated};
use tokio::time::Instant;

pub fn dispatch(browser: &Rc<Browser>, source: Option<&str>, event: Event) {
    let tab = source.and_then(|source| browser.tabs.borrow().get(source)?.upgrade());
    match (tab.as_ref().and_then(|tab| tab.session.upgrade()), tab) {
        (Some(session), Some(tab)) => {
            if !tab.offline.get() {
                session.logs.borrow_mut().record(&event, || browser.connection.link(source));
            }
            on_tab_event(browser, &session, &tab, source, event);
            session.changed.notify_waiters();
        }
        _ if source.is_none() => on_browser_event(browser, event),
        _ => {}
    }
}

fn find_tab(browser: &Browser, wanted: impl Fn(&Tab) -> bool) -> Option<Rc<Tab>> {
    browser.tabs.borrow().values().filter_map(Weak::upgrade).find(|tab| wanted(tab))
}

fn on_browser_event(browser: &Rc<Browser>, event: Event) {
    match event {
        Event::Attached(target) if target.target_info.r#type == "page" => on_new_page(browser, target),
        Event::Attached(worker) => run_worker(browser, worker),
        Event::Detached(gone) => {
            let tab = browser.tabs.borrow_mut().remove(&gone.session_id).and_then(|tab| tab.upgrade());
            if let Some((session, tab)) = tab.and_then(|tab| Some((tab.session.upgrade()?, tab))) {
                session.lost(&tab);
            }
            browser.tabs.borrow_mut().retain(|_, tab| tab.upgrade().is_some_and(|tab| !tab.closed.get()));
        }
        Event::DownloadBegan(download) => {
            let tab = find_tab(browser, |tab| tab.has_frame(&download.frame_id));
            let unowned = || browser.last_actor.borrow().upgrade().filter(|_| !browser.is_attached());
            if let Some(session) = tab.as_ref().and_then(|tab| tab.session.upgrade()).or_else(unowned) {
                tab.filter(|tab| tab.phase.borrow().destination().is_some() && tab.id == download.frame_id)
                    .map(|tab| tab.phase.take());
                browser.downloads.began(&session, download);
                session.changed.notify_waiters();
            }
        }
        Event::DownloadProgress(progress) => browser.downloads.progressed(&progress),
        _ => {}
    }
}

/// A worker has the browser's own user agent until it is told otherwise.
fn run_worker(browser: &Browser, worker: Attached) {
    let link = browser.connection.link(Some(&worker.session_id));
    if let Some(identity) = &browser.identity {
        link.send(identity.call());
        if worker.target_info.r#type != "worker" {
            link.send(identity.worker_script());
        }
    }
    link.send(tabwire_cdp::calls::Resume {});
}

fn on_new_page(browser: &Rc<Browser>, page: Attached) {
    let info = &page.target_info;
    let opener = info.opener_id.as_ref().and_then(|id| find_tab(browser, |tab| tab.id == *id));
    if opener.is_none() && browser.creating.get() > 0 {
        return browser.unclaimed.borrow_mut().push(page);
    }
    let context = info.browser_context_id.as_deref();
    let in_context =
        || find_tab(browser, |tab| tab.session.upgrade().is_some_and(|session| session.owns_context(context)));
    // A link that is opened with a modifier key has no opener.
    let expecting = || {
        let session = browser.last_actor.borrow().upgrade()?;
        let asked = !session.expected_tabs.borrow().is_empty() && session.turn.try_lock().is_err();
        (asked || browser.options.headed == Some(true) && session.logins == crate::Logins::Profile).then_some(session)
    };
    match opener.clone().or_else(in_context).and_then(|tab| tab.session.upgrade()).or_else(expecting) {
        Some(session) if session.is_full() => {
            session.notify("a new tab was closed at once: the session has as many as it may".into());
            browser.link.send(CloseTarget { target_id: info.target_id.clone() });
            browser.release(page);
        }
        Some(session) => {
            let tab = Tab::adopt(browser, &session, page);
            tab.opener.replace(opener.as_ref().map(Rc::downgrade).unwrap_or_default());
        }
        None => browser.release(page),
    }
}

fn on_tab_event(browser: &Rc<Browser>, session: &Rc<Session>, tab: &Rc<Tab>, source: Option<&str>, event: Event) {
    let from_tab = source == tab.link.session();
    let tell = |news: Option<String>| {
        news.filter(|_| session.is_active(tab)).into_iter().for_each(|news| session.notify(news))
    };
    match event {
        Event::Attached(frame) if frame.target_info.r#type == "iframe" => {
            let link = browser.connection.link(Some(&frame.session_id));
            tab.documents.borrow_mut().remove(&frame.target_info.target_id);
            tab.remote_frames.borrow_mut().insert(frame.target_info.target_id, link.clone());
            tab.equip(browser, session, link);
        }
        Event::Attached(worker) => {
            session
                .shaders
                .get()
                .unwrap_or_default()
                .install_in_worker(&browser.connection.link(Some(&worker.session_id)));
            run_worker(browser, worker);
        }
        Event::Detached(gone) => {
            let is_gone = |link: &tabwire_cdp::Link| link.session() == Some(&gone.session_id);
            browser.tabs.borrow_mut().remove(&gone.session_id);
            tab.remote_frames.borrow_mut().retain(|_, link| !is_gone(link));
            tab.documents.borrow_mut().retain(|_, document| !is_gone(&document.link));
            tab.shader_scripts.borrow_mut().retain(|(link, _)| !is_gone(link));
        }
        Event::Crashed(_) if from_tab => {
            tab.crashed.set(true);
            tab.emulation_at_crash.replace(session.emulation.borrow().clone());
            tab.phase.take();
            tab.forget_document();
        }
        Event::Revived(_) if from_tab => tab.equip_after_crash(browser, session),
        Event::FrameAttached(frame) => drop(tab.frames.borrow_mut().insert(frame.frame_id)),
        Event::FrameDetached(frame) => {
            tab.documents.borrow_mut().remove(&frame.frame_id);
            if frame.reason != "swap" {
                tab.frames.borrow_mut().remove(&frame.frame_id);
                tab.requests.borrow_mut().drop_frame(&frame.frame_id);
            }
        }
        Event::NavigationRequested(asked) if asked.disposition.starts_with("new") => expect_tab(session, asked.url),
        Event::WindowOpened(window) => expect_tab(session, window.url),
        Event::NavigationRequested(asked)
            if asked.frame_id == tab.id
                && asked.disposition == "currentTab"
                && !asked.url.starts_with("javascript:") =>
        {
            tab.phase
                .replace_with(|phase| phase.destination().map_or(Phase::Requested(Instant::now()), Phase::Started));
        }
        Event::NavigationStarted(started) if started.frame_id == tab.id => {
            tab.watch_errors_for(&started.url);
            tab.phase.replace(Phase::Started(started.url));
        }
        Event::FrameNavigated(navigated) => {
            session.note_origin(&navigated.frame.url);
            on_commit(tab, navigated);
        }
        Event::NavigatedWithin(moved) if moved.frame_id == tab.id => {
            tab.phase.replace_with(|phase| match phase {
                Phase::Started(url) if *url != moved.url => phase.clone(),
                Phase::Parsing => Phase::Parsing,
                _ => Phase::Idle,
            });
            tab.url.replace(moved.url);
        }
        Event::ContentLoaded(_) if from_tab && *tab.phase.borrow() == Phase::Parsing => drop(tab.phase.take()),
        Event::StoppedLoading(stopped) if stopped.frame_id == tab.id => {
            tab.phase
                .replace_with(|phase| if matches!(phase, Phase::Requested(_)) { phase.clone() } else { Phase::Idle });
        }
        Event::DialogOpened(dialog) => on_dialog(session, tab, dialog),
        Event::DialogClosed(closed) => {
            let stays = tab.dialog.take().is_some_and(|dialog| dialog.kind == "beforeunload") && !closed.result;
            tab.phase.replace_with(|phase| if stays { Phase::Idle } else { phase.clone() });
        }
        Event::FileChooserOpened(chooser) => drop(tab.chooser.replace(Some(chooser))),
        Event::DragIntercepted(drag) => drop(tab.dragged.replace(Some(drag.data))),
        Event::RequestSent(sent) => match browser
            .options
            .allow
            .as_ref()
            .and_then(|hosts| Some((hosts, url::Url::parse(&sent.request.url).ok()?)))
        {
            Some((hosts, url)) if !hosts.allows(&url) => {
                tell(Some(format!("blocked {}: it is not an allowed host", inner(url.host_str().unwrap_or_default()))))
            }
            _ => tab.requests.borrow_mut().sent(sent, &tab.id, Instant::now()),
        },
        Event::ResponseReceived(received) => tell(tab.requests.borrow_mut().answered(&received, &tab.url.borrow())),
        Event::RequestFinished(finished) => tab.requests.borrow_mut().finished(&finished.request_id),
        Event::RequestFailed(failed) => tell(tab.requests.borrow_mut().failed(&failed, &tab.url.borrow())),
        Event::SocketSent(_) => tab.talk.borrow_mut().sent(Instant::now()),
        Event::SocketReceived(_) => tab.talk.borrow_mut().received(Instant::now()),
        Event::RequestPaused(paused) if tab.offline.get() => tab.link.send(FulfillRequest {
            request_id: paused.request_id,
            response_code: 200,
            response_headers: serde_json::json!([{"name": "Content-Type", "value": "text/html"}]),
            body: String::new(),
        }),
        Event::RequestPaused(paused) => session.decide(&browser.connection.link(source), paused),
        Event::AuthRequired(challenge) => session.authenticate(&browser.connection.link(source), challenge),
        Event::ExceptionThrown(thrown) => {
            tell(Some(format!("uncaught {}", inner(&clipped(&thrown.exception_details.summary(), 300)))))
        }
        _ => {}
    }
}

fn expect_tab(session: &Session, url: String) {
    let mut expected = session.expected_tabs.borrow_mut();
    if !expected.contains(&url) && expected.len() < 8 {
        expected.push(url);
    }
}

fn on_commit(tab: &Tab, FrameNavigated { frame, r#type }: FrameNavigated) {
    if frame.id != tab.id {
        tab.documents.borrow_mut().remove(&frame.id);
        return;
    }
    let url = frame.unreachable_url.clone().unwrap_or(frame.url + &frame.url_fragment);
    tab.watch_errors_for(&url);
    tab.url.replace(url);
    tab.crashed.set(false);
    tab.forget_document();
    let reason = tab.requests.borrow_mut().committed(&frame.loader_id);
    tab.failure.replace(frame.unreachable_url.map(|_| reason.unwrap_or_else(|| "the page could not be loaded".into())));
    // A page that comes back from the cache is whole, and fires no `DOMContentLoaded`.
    tab.phase.replace(if r#type == "BackForwardCacheRestore" { Phase::Idle } else { Phase::Parsing });
}

fn on_dialog(session: &Session, tab: &Tab, DialogOpened { r#type: kind, message, default_prompt }: DialogOpened) {
    let elsewhere = session.index_of(tab).filter(|_| !session.is_active(tab));
    if kind == "alert" {
        tab.link.send(HandleDialog { accept: true, prompt_text: None });
        return session.warn(format!("alert {}, accepted", quoted(&message, 2000)));
    }
    if let Some(index) = elsewhere {
        let text = format!("tab {index} waits on a {kind} dialog {}", quoted(&message, 200));
        session.post(Notice { text, hint: Some(format!("`switch-tab {index}`, then answer it")), urgent: true });
    }
    tab.dialog.replace(Some(Dialog { kind, message, default_text: default_prompt }));
}

impl Dialog {
    pub fn describe(&self) -> String {
        match (&*self.kind, &*self.default_text) {
            ("beforeunload", _) => "dialog: leave the page and lose unsaved changes?".into(),
            (kind, "") => format!("{kind} dialog {}", quoted(&self.message, 2000)),
            (kind, default) => format!("{kind} dialog {} ={}", quoted(&self.message, 2000), quoted(default, 200)),
        }
    }

    pub(crate) fn hint(&self) -> &'static str {
        match &*self.kind {
            "prompt" => "answer it with `dialog accept TEXT` or `dialog dismiss`",
            _ => "answer it with `dialog accept` or `dialog dismiss`",
        }
    }
}
