use crate::prelude::*;
use std::fs;
use tabwire_engine::Folders;

/// List the profiles, or delete one with its logins and its downloads
#[derive(Args)]
pub struct Profiles {
    /// Left out, they are listed
    #[arg(value_parser = ["delete"], ignore_case = true, requires = "name")]
    action: Option<String>,
    /// The profile
    name: Option<String>,
    /// Confirm that the user wants it deleted
    #[arg(long)]
    yes: bool,
}

impl LocalCommand for Profiles {
    const EXAMPLE: &str = "profiles delete old --yes";

    fn run(self, _: &crate::Globals) -> Result<Reply> {
        let Some(name) = self.name else { return list() };
        let folders = Folders::of(&name)?;
        if !folders.root.is_dir() {
            return Err(Error::new(Code::NotFound, format!("there is no profile {}", folders.name))
                .hint("`profiles` lists them"));
        }
        if !self.yes {
            return Err(Error::new(Code::Usage, format!("deleting {} loses its logins for good", folders.name))
                .hint("if the user asked for that, add --yes"));
        }
        // Held until the folder is gone, so that no daemon starts in it meanwhile.
        let Some(_lock) = folders.try_lock()? else {
            return Err(Error::new(Code::Conflict, format!("the profile {} is in use", folders.name))
                .hint(format!("`stop --all --profile {}` first", folders.name)));
        };
        fs::remove_dir_all(&folders.root).map_err(|error| Error::file("delete", &folders.root, &error))?;
        Ok(Reply::said(format!("deleted {}", folders.name)))
    }
}

fn list() -> Result<Reply> {
    let entries = fs::read_dir(Folders::profiles()?).into_iter().flatten().flatten();
    let mut all: Vec<_> = entries
        .filter_map(|entry| Folders::of(entry.file_name().to_str()?).ok())
        .filter(|folders| folders.root.is_dir())
        .collect();
    all.sort_by(|a, b| a.name.cmp(&b.name));
    let (mut text, mut listed) = (String::new(), Vec::new());
    for folders in all {
        let (running, path) = (folders.try_lock()?.is_none(), folders.root.to_string_lossy());
        text += &format!("[{}: {}{}]\n", folders.name, inner(&path), if running { ", running" } else { "" });
        listed.push(json!({"name": folders.name, "path": path, "running": running}));
    }
    Ok(if listed.is_empty() { Reply::said("no profiles yet") } else { Reply::lines(text) }
        .with(json!({"profiles": listed})))
}
