use crate::prelude::*;
use crate::{Group, registry::COMMANDS};
use std::path::{Path, PathBuf};
use std::{env, fs, io};

/// Print the SKILL.md that teaches an agent tabwire, or install it
#[derive(Args)]
pub struct Skill {
    /// Put it in .agents/skills and .claude/skills, in the home folder
    #[arg(value_parser = ["install"], ignore_case = true)]
    action: Option<String>,
    /// Install under this folder instead, such as a project's
    #[arg(long, value_name = "DIR", requires = "action")]
    into: Option<PathBuf>,
    /// Add scripts/nav.py and the other nodriver script names, as links that print JSON
    #[arg(long, requires = "action")]
    scripts: bool,
}

fn text() -> String {
    let commands =
        COMMANDS.iter().filter(|spec| spec.group != Group::Setup).map(|spec| crate::help::synopsis(spec) + "\n");
    format!("{}```\n{}```\n", include_str!("SKILL.md"), commands.collect::<String>())
}

fn install(folder: &Path, scripts: bool) -> io::Result<()> {
    fs::create_dir_all(folder.join(if scripts { "scripts" } else { "" }))?;
    fs::write(folder.join("SKILL.md"), text())?;
    for (script, _) in crate::aliases::scripts().filter(|_| scripts) {
        let link = folder.join(format!("scripts/{script}.py"));
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        tabwire_engine::platform::link_to_program(env::current_exe()?, link)?;
    }
    Ok(())
}

impl LocalCommand for Skill {
    const EXAMPLE: &str = "skill install --scripts";

    fn run(self, _: &crate::Globals) -> Result<Reply> {
        if self.action.is_none() {
            return Ok(Reply::data(text()).with(json!({"skill": text()})));
        }
        let root = self
            .into
            .or_else(env::home_dir)
            .ok_or_else(|| Error::new(Code::File, "there is no home folder").hint("give --into DIR"))?;
        let folders = [".agents", ".claude"].map(|agent| root.join(agent).join("skills/tabwire"));
        for folder in &folders {
            install(folder, self.scripts).map_err(|error| Error::file("install in", folder, &error))?;
        }
        let paths = folders.map(|folder| folder.to_string_lossy().into_owned());
        Ok(Reply::lines(paths.iter().map(|path| format!("[installed in {}]\n", inner(path))).collect())
            .with(json!({"paths": paths})))
    }
}
