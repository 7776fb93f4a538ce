use crate::prelude::*;
use crate::words::point;
use tabwire_engine::act;

/// Click an element, and show what changed
#[derive(Args)]
pub struct Click {
    /// The element
    #[arg(value_name = "TARGET", required_unless_present = "at")]
    target: Option<Target>,
    /// With the right button
    #[arg(long)]
    right: bool,
    /// Twice
    #[arg(long)]
    double: bool,
    /// With these keys held, as ctrl+shift
    #[arg(long, value_name = "KEYS", value_parser = act::modifiers)]
    with: Option<u8>,
    /// At this point of the element; without one, of the viewport
    #[arg(long, value_name = "X,Y", value_parser = |text: &str| point(text).ok_or("a point is two numbers, as 40,25"))]
    at: Option<[f64; 2]>,
}

impl Command for Click {
    const EXAMPLE: &str = "click 'button \"Delete\" in \"Invoice 7\"'";
    const POLICY: Policy = Policy::ACT;

    async fn run(self, call: &Call) -> Result<Reply> {
        let click =
            act::Click { right: self.right, double: self.double, modifiers: self.with.unwrap_or(0), at: self.at };
        let verb = if self.right {
            "right-clicked"
        } else if self.double {
            "double-clicked"
        } else {
            "clicked"
        };
        Ok(call.acted(verb, call.page().await?.click(self.target.as_ref(), click).await?))
    }
}
