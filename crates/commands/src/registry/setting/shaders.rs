use crate::prelude::*;

/// Switch off WebGL, fast frames and CSS animations on heavy pages, or back on
///
/// It lasts across pages, frames and tabs of the session. Switch off before going to the page.
#[derive(Args)]
pub struct Shaders {
    /// Off, or on again
    #[arg(value_enum, ignore_case = true)]
    switch: Switch,
    /// Leave this on
    #[arg(long, value_enum, ignore_case = true, value_delimiter = ',')]
    keep: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Switch {
    Off,
    On,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Webgl,
    Raf,
    Animations,
}

impl Command for Shaders {
    const EXAMPLE: &str = "shaders off --keep raf";
    const POLICY: Policy = Policy { recorded: true, ..Policy::READ };

    async fn run(self, call: &Call) -> Result<Reply> {
        let [webgl, raf, animations] = [Part::Webgl, Part::Raf, Part::Animations]
            .map(|part| self.switch == Switch::Off && !self.keep.contains(&part));
        call.page().await?.set_shaders(tabwire_engine::Shaders { webgl, raf, animations }).await?;
        let parts = [
            (webgl, "WebGL blocked"),
            (raf, "requestAnimationFrame throttled to ~1 FPS"),
            (animations, "CSS animations/transitions frozen"),
        ];
        let disabled: Vec<_> = parts.iter().filter(|part| part.0).map(|part| part.1).collect();
        let done = if disabled.is_empty() {
            "shaders are on; a page that was refused WebGL needs a reload".into()
        } else {
            disabled.join(", ")
        };
        Ok(Reply::said(done).with(json!({"disabled": disabled})))
    }
}
