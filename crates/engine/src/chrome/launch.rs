//! Starts a Chrome process, and explains a start that fails.

use super::{Options, find_chrome};
use crate::platform::{self, ChromeLock};
use crate::view::escape::clipped;
use crate::{Code, Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use sha2::{Digest, Sha256};
use std::{collections::VecDeque, path::Path, process::Stdio, rc::Rc, time::Duration};
use tabwire_cdp::Connection;
use tabwire_cdp::calls::{GetCookies, GetVersion, Version};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};
use tokio::task::{JoinHandle, spawn_local};
use tokio::time::{Instant, sleep};
use x509_cert::{Certificate, der::Encode};

const FLAGS: &[&str] = &[
    "--remote-debugging-pipe",
    // Together these keep session cookies across a restart, and open no window of their own.
    "--restore-last-session",
    "--no-startup-window",
    "--no-first-run",
    "--no-default-browser-check",
    "--hide-crash-restore-bubble",
    "--disable-search-engine-choice-screen",
    // `navigator.webdriver` is true over a pipe without the first, and the second hides its warning bar.
    "--disable-blink-features=AutomationControlled",
    "--test-type",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-domain-reliability",
    "--disable-breakpad",
    "--disable-auto-reload",
    "--disable-back-forward-cache",
    "--disable-hang-monitor",
    "--disable-background-timer-throttling",
    "--disable-backgrounding-occluded-windows",
    "--disable-renderer-backgrounding",
    "--enable-aggressive-domstorage-flushing",
    // The first six cost memory. The last two cost time: a frame after each input, and a new frame host for each page.
    "--disable-features=PreloadTopChromeWebUI,WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,\
     SpareRendererForSitePerProcess,Translate,MediaRouter,OptimizationHints,AutofillServerCommunication,\
     NetworkTimeServiceQuerying,Prerender2,PaintHolding,DeferRendererTasksAfterInput,RenderDocument",
];
/// A profile of tabwire's own depends on no keyring, so it opens the same from any shell.
const OWN_PROFILE_FLAGS: &[&str] = &[
    "--password-store=basic",
    "--use-mock-keychain",
    "--disable-extensions",
    "--disable-default-apps",
    "--disable-component-extensions-with-background-pages",
];
const HEADLESS_FLAGS: &[&str] = &[
    "--headless",
    "--hide-scrollbars",
    "--mute-audio",
    "--window-size=1280,720",
    "--screen-info={1920x1080}",
    "--enable-unsafe-swiftshader",
    // With no screen to draw on, these make a screenshot take one frame in place of two or three.
    "--enable-features=CDPScreenshotNewSurface",
    "--disable-gpu-compositing",
    // Without a mouse, pages that ask `(hover: hover)` would leave out their hover menus.
    "--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4",
];
const START_LIMIT: Duration = Duration::from_secs(25);
/// How long the Chrome of a killed daemon is given to finish closing.
const HANDOVER: Duration = Duration::from_secs(5);

pub struct Process {
    pub child: Child,
    pub connection: Rc<Connection>,
    /// Whether the Chrome before it was cut off before it could save.
    pub after_crash: bool,
    last_words: JoinHandle<VecDeque<String>>,
}

/// `own` is whether `data` is tabwire's own profile.
pub async fn launch(options: &Options, data: &Path, own: bool) -> Result<Process> {
    let executable = find_chrome(options.executable.as_deref())?;
    check_machine(options)?;
    let after_crash = wait_until_free(data).await? == ChromeLock::Abandoned;

    let mut command = Command::new(&executable);
    command.args(FLAGS).arg(format!("--user-data-dir={}", data.display()));
    command.args(if own { OWN_PROFILE_FLAGS } else { &[] });
    if !own && super::stored::cookies_outside_keyring(data, options.profile_name()).is_some() {
        platform::reach_keyring(&mut command);
    }
    // Its user and password stay off the command line, which other users can read.
    let proxy = options.proxy.iter().filter_map(|proxy| url::Url::parse(proxy).ok());
    command.args(proxy.map(|proxy| {
        format!("--proxy-server={}://{}", proxy.scheme(), &proxy[url::Position::BeforeHost..url::Position::AfterPort])
    }));
    command.args(options.trusted.as_deref().map(trust_flag).transpose()?);
    command.args(options.allow.iter().flat_map(crate::access::hosts::Hosts::chrome_flags));
    command.args(if options.headed == Some(true) { &["--window-size=1280,860"] } else { HEADLESS_FLAGS });
    command.args(options.profile_directory.iter().map(|name| format!("--profile-directory={name}")));
    command.args(options.debug_port.map(|port| format!("--remote-debugging-port={port}")));
    command.args((options.no_sandbox == Some(true)).then_some("--no-sandbox"));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped());
    let (mut child, reader, writer) = platform::spawn_with_pipe(command)
        .map_err(|error| Error::new(Code::NoBrowser, format!("cannot run {}: {error}", executable.display())))?;
    let mut complaints = BufReader::new(child.stderr.take().expect("piped above")).split(b'\n');
    let last_words = spawn_local(async move {
        let mut last = VecDeque::new();
        while let Ok(Some(line)) = complaints.next_segment().await {
            last.push_back(clipped(&String::from_utf8_lossy(&line), 300));
            last.drain(..last.len().saturating_sub(40));
        }
        last
    });
    Ok(Process { child, connection: Connection::over_pipe(reader, writer), after_crash, last_words })
}

/// Chrome trusts a certificate by the hash of its public key.
fn trust_flag(file: &Path) -> Result<String> {
    let pem = std::fs::read(file).map_err(|error| Error::file("read", file, &error))?;
    let hash = |certificate: &Certificate| {
        Some(
            BASE64_STANDARD
                .encode(Sha256::digest(certificate.tbs_certificate().subject_public_key_info().to_der().ok()?)),
        )
    };
    let chain = if pem.trim_ascii().is_empty() {
        Vec::new()
    } else {
        Certificate::load_pem_chain(pem.trim_ascii()).unwrap_or_default()
    };
    match chain.iter().filter_map(hash).collect::<Vec<_>>().join(",") {
        none if none.is_empty() => Err(Error::new(Code::File, format!("{} holds no certificate", file.display()))
            .hint("give a PEM file with certificates and no key")),
        hashes => Ok(format!("--ignore-certificate-errors-spki-list={hashes}")),
    }
}

fn check_machine(options: &Options) -> Result<()> {
    if options.headed == Some(true) && !platform::has_display() {
        return Err(Error::new(Code::LaunchFailed, "--headed needs a display, and DISPLAY is not set")
            .hint("leave out --headed, or run under Xvfb"));
    }
    if let Some(port) = options.debug_port
        && let Err(error) = std::net::TcpListener::bind(("127.0.0.1", port))
    {
        let message = format!("port {port} is in use by another process ({error})");
        return Err(Error::new(Code::LaunchFailed, message)
            .hint("choose another --debug-port (NODRIVER_SKILL_PORT), or leave it out"));
    }
    Ok(())
}

async fn wait_until_free(data: &Path) -> Result<ChromeLock> {
    let limit = Instant::now() + HANDOVER;
    loop {
        match platform::chrome_lock(data) {
            ChromeLock::Held if Instant::now() < limit => sleep(Duration::from_millis(10)).await,
            ChromeLock::Held => {
                let message = format!("another Chrome is using the profile in {}", data.display());
                return Err(Error::new(Code::Conflict, message).hint("close that Chrome, or attach to it with --cdp"));
            }
            free => return Ok(free),
        }
    }
}

impl Process {
    /// Waits for its first answer.
    pub async fn greet(self) -> Result<(Self, Version)> {
        match tokio::time::timeout(START_LIMIT, self.connection.link(None).call(GetVersion {})).await {
            Ok(Ok(version)) => Ok((self, version)),
            _ => Err(self.failure().await),
        }
    }

    /// Runs a Chrome on `data` just to ask for its cookies.
    pub async fn cookies_in(options: &Options, data: &Path) -> Result<Vec<serde_json::Value>> {
        let options = Options { headed: None, debug_port: None, ..options.clone() };
        let (mut process, _) = launch(&options, data, false).await?.greet().await?;
        let cookies =
            tokio::time::timeout(START_LIMIT, process.connection.link(None).call(GetCookies::default())).await;
        platform::kill_group(&process.child);
        let _ = process.child.wait().await;
        let silent = |_| {
            Error::new(Code::LaunchFailed, "Chrome cannot read this profile's cookies; nothing was changed")
                .hint("unlock the desktop's keyring")
        };
        Ok(cookies.map_err(silent)??.cookies)
    }

    /// Ends a Chrome that never answered, and says why from what it printed.
    async fn failure(mut self) -> Error {
        platform::kill_group(&self.child);
        let status = self.child.wait().await.map_or_else(|error| error.to_string(), |status| status.to_string());
        let lines = tokio::time::timeout(Duration::from_secs(1), self.last_words)
            .await
            .ok()
            .and_then(Result::ok)
            .unwrap_or_default();
        lines.iter().for_each(|line| eprintln!("chrome: {line}"));
        let about = |word: &str| lines.iter().find(|line| line.to_lowercase().contains(word));
        if about("sandbox").is_some() {
            let hint = "allow unprivileged user namespaces or install chromium-sandbox; in a container that cannot, pass --no-sandbox";
            return Error::new(Code::LaunchFailed, "Chrome's sandbox cannot start on this machine").hint(hint);
        }
        let why =
            about("display").or(about("fatal")).or(lines.back()).map_or(String::new(), |line| format!(": {line}"));
        Error::new(Code::LaunchFailed, format!("Chrome did not start ({status}){why}"))
    }
}
