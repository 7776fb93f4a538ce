//! The search for a Chrome to run.

use crate::{Code, Error, Result, platform};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// The one that was `chosen`; else the one that `install` fetched, the first on `PATH`, where installers put it,
/// or in Playwright's cache.
pub fn find_chrome(chosen: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = chosen {
        let message =
            format!("CHROMIUM_PATH (or CHROME_PATH) is {}, which does not exist or is not a program", path.display());
        return which::which(path).map_err(|_| Error::new(Code::NoBrowser, message));
    }
    let on_path = || platform::CHROME_NAMES.iter().find_map(|name| which::which(name).ok());
    let home = env::home_dir().unwrap_or_default();
    let installed = || platform::chrome_install_paths(env::consts::OS, &home).into_iter().find(|path| path.is_file());
    let found = super::install::newest_installed()
        .or_else(on_path)
        .or_else(installed)
        .or_else(|| newest_of_playwright(env::consts::OS, &home));
    found.ok_or_else(|| Error::new(Code::NoBrowser, "no Chrome or Chromium was found"))
}

fn newest_of_playwright(os: &str, home: &Path) -> Option<PathBuf> {
    let (cache, executables) = platform::playwright_cache(os, home);
    let builds = fs::read_dir(cache).ok()?.flatten().filter_map(|entry| {
        let build: u32 = entry.file_name().to_str()?.strip_prefix("chromium-")?.parse().ok()?;
        Some((build, executables.iter().map(|tail| entry.path().join(tail)).find(|path| path.is_file())?))
    });
    builds.max().map(|(_, path)| path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_playwright_build_is_found_on_each_system() {
        for os in ["linux", "macos", "windows"] {
            let home = tempfile::tempdir().unwrap();
            let (cache, executables) = platform::playwright_cache(os, home.path());
            let builds = ["chromium-999", "chromium-1200", "chromium_headless_shell-1300"]
                .map(|build| cache.join(build).join(executables[0]));
            for path in &builds {
                fs::create_dir_all(path.parent().unwrap()).unwrap();
                fs::write(path, "").unwrap();
            }
            assert_eq!(newest_of_playwright(os, home.path()).as_ref(), Some(&builds[1]));
        }
    }
}
