//! What a session's pages are told of their device and their place.

use crate::chrome::Browser;
use crate::go::settle::Expect;
use crate::{Code, Error, Page, Report, Result};
use futures_util::future::{FutureExt, LocalBoxFuture, join_all};
use serde::Serialize;
use serde_json::json;
use tabwire_cdp::calls::*;
use tabwire_cdp::{Call, Link};

const PLACE_HINT: &str = "a time zone is as Europe/Oslo, and a locale as de-DE";
const HEADLESS_VIEWPORT: [u32; 2] = [1280, 720];

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct Device {
    pub name: &'static str,
    size: [u32; 2],
    density: f64,
    /// What its browser says between the first brackets of its user agent; empty for a desktop.
    #[serde(skip)]
    system: &'static str,
}

pub const DEVICES: [Device; 6] = [
    Device { name: "iphone", size: [393, 852], density: 3.0, system: "iPhone; CPU iPhone OS 18_0 like Mac OS X" },
    Device { name: "iphone-se", size: [375, 667], density: 2.0, system: "iPhone; CPU iPhone OS 18_0 like Mac OS X" },
    Device { name: "ipad", size: [820, 1180], density: 2.0, system: "iPad; CPU OS 18_0 like Mac OS X" },
    Device { name: "pixel", size: [412, 915], density: 2.625, system: "Linux; Android 10; K" },
    Device { name: "galaxy", size: [360, 780], density: 3.0, system: "Linux; Android 10; K" },
    Device { name: "desktop", size: [1920, 1080], density: 1.0, system: "" },
];

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Emulation {
    pub device: Option<Device>,
    pub viewport: Option<[u32; 2]>,
    /// `dark` or `light`.
    pub scheme: Option<String>,
    pub locale: Option<String>,
    pub timezone: Option<String>,
    /// Latitude and longitude.
    pub location: Option<[f64; 2]>,
    pub offline: bool,
}

type Sent = LocalBoxFuture<'static, Result<(), tabwire_cdp::Error>>;

fn sent<C: Call + 'static>(link: &Link, call: C) -> Sent {
    link.call(call).map(|reply| reply.map(drop)).boxed_local()
}

impl Emulation {
    fn mobile(&self) -> Option<Device> {
        self.device.filter(|device| !device.system.is_empty())
    }

    fn user_agent(&self, browser: &Browser) -> SetUserAgent {
        let mut call = browser.identity.as_ref().map_or_else(
            || SetUserAgent { user_agent: browser.user_agent.clone(), ..Default::default() },
            |identity| identity.call(),
        );
        call.accept_language = self.locale.clone();
        if let Some(Device { system, .. }) = self.mobile() {
            let chrome = call.user_agent.split(' ').find(|part| part.starts_with("Chrome/")).unwrap_or_default();
            let is_android = system.contains("Android");
            let rest = if is_android {
                format!("537.36 (KHTML, like Gecko) {chrome} Mobile Safari/537.36")
            } else {
                "605.1.15 (KHTML, like Gecko) Version/18.0 Mobile/15E148 Safari/604.1".into()
            };
            call.user_agent = format!("Mozilla/5.0 ({system}) AppleWebKit/{rest}");
            call.user_agent_metadata.take_if(|_| !is_android);
            call.user_agent_metadata
                .iter_mut()
                .for_each(|hints| (hints["mobile"], hints["platform"]) = (true.into(), "Android".into()));
        }
        call
    }

    /// Sends a tab, or a frame in it, what differs from `before`; or, to a new one, from Chrome's own ways.
    pub(crate) fn apply(&self, before: Option<&Self>, browser: &Browser, link: &Link, is_tab: bool) -> Vec<Sent> {
        let (is_new, plain) = (before.is_none(), Self::default());
        let before = before.unwrap_or(&plain);
        let mut calls = Vec::new();
        if is_tab && (is_new || (self.device, self.viewport) != (before.device, before.viewport)) {
            // A size of 0 leaves a real window as it is.
            let usual = browser.identity.as_ref().map(|_| HEADLESS_VIEWPORT);
            let [width, height] = self.viewport.or(self.device.map(|device| device.size)).or(usual).unwrap_or_default();
            let device_scale_factor =
                self.device.map(|device| device.density).or(usual.map(|_| 1.0)).unwrap_or_default();
            calls.extend((width > 0 || !is_new).then(|| {
                sent(link, SetDeviceMetrics { width, height, device_scale_factor, mobile: self.mobile().is_some() })
            }));
        }
        if is_new && browser.identity.is_some() || (self.device, &self.locale) != (before.device, &before.locale) {
            calls.push(sent(link, self.user_agent(browser)));
        }
        calls.extend(
            (self.device != before.device).then(|| sent(link, EmulateTouch { enabled: self.mobile().is_some() })),
        );
        let features = json!([{"name": "prefers-color-scheme", "value": self.scheme.clone().unwrap_or_default()}]);
        calls.extend((self.scheme != before.scheme).then(|| sent(link, EmulateMedia { features })));
        calls.extend((self.locale != before.locale).then(|| sent(link, SetLocale { locale: self.locale.clone() })));
        calls.extend(
            (self.timezone != before.timezone)
                .then(|| sent(link, SetTimezone { timezone_id: self.timezone.clone().unwrap_or_default() })),
        );
        calls.extend((self.location != before.location).then(|| match self.location {
            Some([latitude, longitude]) => sent(link, SetLocation { latitude, longitude, accuracy: 10.0 }),
            None => sent(link, ClearLocation {}),
        }));
        let conditions =
            EmulateNetwork { offline: self.offline, latency: 0.0, download_throughput: -1.0, upload_throughput: -1.0 };
        calls.extend((self.offline != before.offline).then(|| sent(link, conditions)));
        calls
    }
}

impl Page {
    pub fn emulation(&self) -> Emulation {
        self.session.emulation.borrow().clone()
    }

    /// If Chrome refuses any of it, none of it is kept.
    pub async fn emulate(&self, wanted: Emulation) -> Result<Report> {
        let before = self.emulation();
        if wanted.location.is_some() && self.browser.is_attached() && self.session.context().is_none() {
            return Err(Error::new(
                Code::Forbidden,
                "a location would let every site in the attached browser ask for the real one",
            )
            .hint("use it in a --session of its own"));
        }
        let switch = async |from: &Emulation, to: &Emulation| {
            self.session.emulation.replace(to.clone());
            if from.location.is_some() != to.location.is_some() {
                let setting = if to.location.is_some() { "granted" } else { "prompt" };
                self.race(self.browser.link.call(SetPermission {
                    permission: json!({"name": "geolocation"}),
                    setting,
                    browser_context_id: self.session.context(),
                }))
                .await?;
            }
            let mut own = Vec::new();
            for (tab, link) in
                self.session.tabs.borrow().iter().flat_map(|tab| tab.links().into_iter().map(move |link| (tab, link)))
            {
                let calls = to.apply(Some(from), &self.browser, &link, link.session() == tab.link.session());
                own.extend(calls.into_iter().filter(|_| link.session() == self.tab.link.session()));
            }
            // A locale or a time zone is a process's, and another tab in it may have set it first.
            let is_refusal = |error: &tabwire_cdp::Error| !error.to_string().contains("already in effect");
            let refusal = self
                .race(async { Ok::<_, Error>(join_all(own).await) })
                .await?
                .into_iter()
                .filter_map(Result::err)
                .find(is_refusal);
            refusal.map_or(Ok(()), |why| {
                Err(Error::new(Code::BadValue, format!("Chrome refused it: {why}")).hint(PLACE_HINT))
            })
        };
        let check = json!([wanted.locale, wanted.timezone]);
        self.ask::<()>(&*self.main_document().await?, "checkPlace", check)
            .await
            .map_err(|error| error.hint(PLACE_HINT))?;
        self.begin_action();
        if let Err(error) = switch(&before, &wanted).await {
            let _ = switch(&wanted, &before).await;
            return Err(error);
        }
        self.conclude(&Expect { frames: 1, ..Expect::default() }).await
    }
}
