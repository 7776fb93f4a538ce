use crate::prelude::*;
use tabwire_engine::{DEVICES, Emulation, parse_address};

/// Set the session's viewport, device, colour scheme, locale, time zone, location, network or headers
///
/// Each setting lasts, across pages and tabs, until it is changed or reset.
#[derive(Args)]
pub struct Emulate {
    /// In pixels, as 800x600
    #[arg(long, value_name = "WxH", value_parser = viewport)]
    viewport: Option<[u32; 2]>,
    /// Its screen, touch and user agent
    #[arg(long, value_parser = DEVICES.map(|device| device.name), ignore_case = true)]
    device: Option<String>,
    /// What prefers-color-scheme says
    #[arg(long, value_parser = ["dark", "light"], ignore_case = true)]
    scheme: Option<String>,
    /// As de-DE
    #[arg(long, value_name = "TAG", value_parser = locale)]
    locale: Option<String>,
    /// As Europe/Oslo
    #[arg(long, value_name = "ZONE")]
    timezone: Option<String>,
    /// In degrees; pages may then ask for it
    #[arg(long, value_name = "LAT,LON", value_parser = location)]
    location: Option<[f64; 2]>,
    /// Cut the network off
    #[arg(long, conflicts_with = "online")]
    offline: bool,
    /// Bring it back
    #[arg(long)]
    online: bool,
    /// A header to send to one origin
    #[arg(long, value_name = "NAME:VALUE")]
    header: Vec<String>,
    /// What to answer when that origin asks for HTTP authentication
    #[arg(long, value_name = "USER:PASSWORD")]
    credentials: Option<String>,
    /// That origin; the page's by default
    #[arg(long, value_name = "URL")]
    origin: Option<String>,
    /// Undo all of these first
    #[arg(long)]
    reset: bool,
}

fn viewport(text: &str) -> Result<[u32; 2], &'static str> {
    let size = crate::words::point(&text.replace(['x', 'X', '×'], ","));
    size.filter(|size| size.iter().all(|side| (50.0..=8000.0).contains(side)))
        .map(|size| size.map(|side| side as u32))
        .ok_or("give two sides of 50 to 8000, as 800x600")
}

fn location(text: &str) -> Result<[f64; 2], &'static str> {
    crate::words::point(text)
        .filter(|[north, east]| north.abs() <= 90.0 && east.abs() <= 180.0)
        .ok_or("give degrees, as 59.9,10.7")
}

fn locale(text: &str) -> Result<String, &'static str> {
    let tag = text.trim().replace('_', "-");
    Some(tag)
        .filter(|tag| tag.len() >= 2 && tag.chars().all(|char| char.is_ascii_alphanumeric() || char == '-'))
        .ok_or("give a language tag, as de-DE")
}

/// The value is never echoed: it may be a credential.
fn split(pair: &str, is_header: bool) -> Result<[String; 2]> {
    let is_name =
        |name: &str| !name.is_empty() && name.chars().all(|char| char.is_ascii_alphanumeric() || "-_".contains(char));
    match pair.split_once(':').filter(|_| !pair.contains(char::is_control)) {
        Some((name, value)) if is_header && is_name(name.trim()) => Ok([name.trim().into(), value.trim().into()]),
        Some((user, password)) if !is_header => Ok([user.into(), password.into()]),
        _ => Err(Error::new(Code::Usage, "--header takes NAME:VALUE and --credentials USER:PASSWORD, on one line")),
    }
}

impl Command for Emulate {
    const EXAMPLE: &str = "emulate --device iphone --scheme dark";
    const POLICY: Policy = Policy::GO;

    async fn run(self, call: &Call) -> Result<Reply> {
        let page = call.page().await?;
        let origin = self
            .origin
            .as_deref()
            .map(parse_address)
            .transpose()?
            .or(page.address())
            .map(|url| url.origin().ascii_serialization());
        let for_origin = |pair: &String, is_header| {
            let [name, value] = split(pair, is_header)?;
            Ok([
                origin
                    .clone()
                    .ok_or_else(|| Error::new(Code::Usage, "the tab shows no site, so --origin is needed"))?,
                name,
                value,
            ])
        };
        let headers = self.header.iter().map(|pair| for_origin(pair, true)).collect::<Result<Vec<_>>>()?;
        let credentials = self.credentials.as_ref().map(|pair| for_origin(pair, false)).transpose()?;

        let before = if self.reset { Emulation::default() } else { page.emulation() };
        let device =
            self.device.and_then(|name| DEVICES.into_iter().find(|device| device.name.eq_ignore_ascii_case(&name)));
        let wanted = Emulation {
            viewport: self.viewport.or(before.viewport.filter(|_| device.is_none())),
            device: device.or(before.device),
            scheme: self.scheme.map(|scheme| scheme.to_lowercase()).or(before.scheme),
            locale: self.locale.or(before.locale),
            timezone: self.timezone.or(before.timezone),
            location: self.location.or(before.location),
            offline: self.offline || before.offline && !self.online,
        };
        let report = page.emulate(wanted.clone()).await?;
        page.change_rules(|rules| {
            rules.headers.retain(|old| {
                !self.reset && headers.iter().all(|new| new[0] != old[0] || !new[1].eq_ignore_ascii_case(&old[1]))
            });
            rules.credentials.retain(|old| !self.reset && credentials.as_ref().is_none_or(|new| new[0] != old[0]));
            rules.headers.extend(headers);
            rules.credentials.extend(credentials);
        })
        .await?;

        let rules = call.session()?.rules();
        let mut settings = json!(wanted);
        settings["device"] = settings["device"]["name"].take();
        settings["headers"] = rules.headers.iter().map(|[origin, name, _]| format!("{name} for {origin}")).collect();
        settings["credentials"] = rules.credentials.iter().map(|[origin, ..]| origin.as_str()).collect();
        let set = settings
            .as_object()
            .into_iter()
            .flatten()
            .filter(|(_, value)| ![json!(null), json!(false), json!([])].contains(value));
        let said: Vec<_> = set
            .map(|(name, value)| format!("{name} {}", inner(&value.to_string().replace(['[', ']', '"'], ""))))
            .collect();
        let done = format!("emulating {}", if said.is_empty() { "nothing".into() } else { said.join("; ") });
        Ok(call.report(Some(done), report).with(json!({"emulation": settings})))
    }
}
