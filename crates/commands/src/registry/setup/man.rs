use crate::globals::GLOBALS;
use crate::help;
use crate::prelude::*;
use roff::{Roff, bold, italic, roman};

/// Print the manual page, in roff
#[derive(Args)]
pub struct Man {}

fn define(page: &mut Roff, term: &str, meaning: &str) {
    page.control("TP", []).text([bold(term.trim_end())]).text([roman(meaning)]);
}

impl LocalCommand for Man {
    const EXAMPLE: &str = "man";

    fn run(self, _: &crate::Globals) -> Result<Reply> {
        let mut page = Roff::new();
        page.control("TH", ["TABWIRE", "1", "\"\"", concat!("tabwire ", env!("CARGO_PKG_VERSION"))])
            .control("ad", ["l"]);
        page.control("SH", ["NAME"]).text([roman("tabwire - a browser for AI agents")]);
        page.control("SH", ["SYNOPSIS"]).text([bold("tabwire "), italic("COMMAND"), roman(" [ARGUMENTS] [OPTIONS]")]);
        page.control("SH", ["DESCRIPTION"]);
        for paragraph in help::INTRODUCTION.replace('`', "").split("\n\n") {
            page.control("PP", []).text([roman(paragraph.trim_end())]);
        }
        page.control("SH", ["COMMANDS"]);
        for group in help::groups() {
            page.control("SS", [group[0].group.title()]);
            for spec in group {
                define(&mut page, &help::synopsis(spec), &help::description(spec));
                page.control("RS", []);
                help::arguments(spec).iter().for_each(|(argument, meaning)| define(&mut page, argument, meaning));
                page.control("PP", [])
                    .text([roman("Example: "), bold(format!("tabwire {}", spec.example))])
                    .control("RE", []);
            }
        }
        page.control("SH", ["OPTIONS"]);
        GLOBALS.iter().map(help::option).for_each(|(option, meaning)| define(&mut page, &option, &meaning));
        let text = page.render();
        Ok(Reply::data(text.clone()).with(json!({"roff": text})))
    }
}
