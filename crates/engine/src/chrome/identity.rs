//! The user agent of an ordinary Chrome of the same version, for a headless one to use.

use serde_json::{Value, json};
use std::env::consts::{ARCH, OS};
use tabwire_cdp::calls::{Evaluate, SetUserAgent, Version};

pub struct Identity {
    user_agent: String,
    /// Chrome drops its client hints when the user agent is overridden without them.
    hints: Value,
}

impl Identity {
    /// `None` where the browser already says nothing of being headless.
    pub fn ordinary(version: &Version) -> Option<Self> {
        if !version.user_agent.contains("Headless") {
            return None;
        }
        let full = version.product.split_once('/')?.1;
        let major: usize = full.split('.').next()?.parse().ok()?;
        // Chrome derives its decoy brand, and the order of the list, from its major version.
        let mark = |at: usize| [" ", "(", ":", "-", ".", "/", ")", ";", "=", "?", "_"][at % 11];
        let (decoy, number) = (format!("Not{}A{}Brand", mark(major), mark(major + 1)), ["8", "99", "24"][major % 3]);
        let list = |decoy_version: String, version: String| {
            let mut brands =
                [json!({"brand": decoy, "version": decoy_version}), json!({"brand": "Chromium", "version": version})];
            brands.rotate_left(major % 2);
            brands
        };
        let hints = json!({
            "brands": list(number.into(), major.to_string()),
            "fullVersionList": list(format!("{number}.0.0.0"), full.into()),
            "platform": match OS { "macos" => "macOS", "windows" => "Windows", _ => "Linux" },
            "architecture": if ARCH == "aarch64" { "arm" } else { "x86" },
            "bitness": "64", "platformVersion": "", "model": "", "mobile": false,
        });
        Some(Self { user_agent: version.user_agent.replace("HeadlessChrome", "Chrome"), hints })
    }

    /// A shared or a service worker reads its user agent before any override can reach it.
    pub fn worker_script(&self) -> Evaluate {
        let values =
            json!({"userAgent": self.user_agent, "appVersion": self.user_agent.trim_start_matches("Mozilla/")});
        let expression = format!(
            "for (const [name, value] of Object.entries({values})) Object.defineProperty(WorkerNavigator.prototype, name, {{get: () => value}})"
        );
        Evaluate { expression, ..Default::default() }
    }

    pub fn call(&self) -> SetUserAgent {
        SetUserAgent {
            user_agent: self.user_agent.clone(),
            user_agent_metadata: Some(self.hints.clone()),
            accept_language: None,
        }
    }
}
