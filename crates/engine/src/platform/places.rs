//! Where each system keeps Chrome. `os` and `arch` are named as in `std::env::consts`.

use std::env;
use std::path::{Path, PathBuf};

pub const CHROME_NAMES: [&str; 6] =
    ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge"];

/// Where installers put Chrome and its kin on `os`.
pub fn chrome_install_paths(os: &str, home: &Path) -> Vec<PathBuf> {
    let within = |roots: &[PathBuf], tails: &[&str]| -> Vec<PathBuf> {
        tails.iter().flat_map(|tail| roots.iter().map(move |root| root.join(tail))).collect()
    };
    match os {
        "macos" => within(
            &["/Applications".into(), home.join("Applications")],
            &[
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Chromium.app/Contents/MacOS/Chromium",
                "Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
            ],
        ),
        "windows" => within(
            &["ProgramFiles", "ProgramFiles(x86)", "LocalAppData"]
                .iter()
                .filter_map(env::var_os)
                .map(PathBuf::from)
                .collect::<Vec<_>>(),
            &[
                "Google/Chrome/Application/chrome.exe",
                "Chromium/Application/chrome.exe",
                "Microsoft/Edge/Application/msedge.exe",
            ],
        ),
        _ => within(
            &["/".into()],
            &[
                "usr/bin/chromium",
                "usr/bin/chromium-browser",
                "opt/google/chrome/chrome",
                "usr/lib/chromium/chromium",
                "snap/bin/chromium",
            ],
        ),
    }
}

/// Playwright's cache on `os`, and where in one of its `chromium-N` folders the executable may be.
pub fn playwright_cache(os: &str, home: &Path) -> (PathBuf, &'static [&'static str]) {
    match os {
        "macos" => (
            home.join("Library/Caches/ms-playwright"),
            &[
                "chrome-mac-arm64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
                "chrome-mac-x64/Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
                "chrome-mac/Chromium.app/Contents/MacOS/Chromium",
            ],
        ),
        "windows" => (home.join("AppData/Local/ms-playwright"), &["chrome-win64/chrome.exe", "chrome-win/chrome.exe"]),
        _ => (home.join(".cache/ms-playwright"), &["chrome-linux64/chrome", "chrome-linux/chrome"]),
    }
}

/// Where Chrome and its kin keep a user's own profiles on `os`, the likeliest first.
pub fn chrome_data_folders(os: &str, home: &Path) -> Vec<PathBuf> {
    let (base, names): (PathBuf, &[&str]) = match os {
        "macos" => (
            home.join("Library/Application Support"),
            &["Google/Chrome", "Chromium", "Google/Chrome Beta", "Microsoft Edge"],
        ),
        "windows" => {
            (home.join("AppData/Local"), &["Google/Chrome/User Data", "Chromium/User Data", "Microsoft/Edge/User Data"])
        }
        _ => (
            env::var_os("XDG_CONFIG_HOME").map_or(home.join(".config"), PathBuf::from),
            &["google-chrome", "chromium", "google-chrome-beta", "google-chrome-unstable", "microsoft-edge"],
        ),
    };
    names.iter().map(|name| base.join(name)).chain([home.join("snap/chromium/common/chromium")]).collect()
}

/// Chrome for Testing's name for a system, and where the executable is in its archive.
pub fn testing_build(os: &str, arch: &str) -> (&'static str, PathBuf) {
    let name = match (os, arch) {
        ("macos", "aarch64") => "mac-arm64",
        ("macos", _) => "mac-x64",
        ("windows", "x86") => "win32",
        ("windows", _) => "win64",
        (_, "aarch64") => "linux-arm64",
        _ => "linux64",
    };
    let executable = match os {
        "macos" => "Google Chrome for Testing.app/Contents/MacOS/Google Chrome for Testing",
        "windows" => "chrome.exe",
        _ => "chrome",
    };
    (name, Path::new(&format!("chrome-{name}")).join(executable))
}
