//! What a walk of one document lists, read from the wire format that `page/items.js` describes.

use super::{WRAP, tidy};
use serde::Deserialize;

/// One element of one document.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Key {
    pub doc: u32,
    pub id: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Cell,
    #[default]
    Line,
}

#[derive(Clone, Debug, Default)]
pub enum Kind {
    #[default]
    Text,
    Control(Box<Control>),
    /// A frame's owner element, by its id.
    Frame(u32),
    /// A picture, a gauge or a mark, by what it is.
    Figure(String),
    /// tabwire's own words.
    Note,
}

#[derive(Clone, Debug, Default)]
pub struct Item {
    pub kind: Kind,
    /// The text, or the name of anything else.
    pub text: String,
    /// Where in the text one text node ends and the next begins.
    pub seams: Vec<usize>,
    /// What parts it from the item before.
    pub gap: Gap,
    /// The depth of the deepest element that holds both this item and the one before.
    pub shared: u32,
    pub heading: u8,
    pub in_view: bool,
    /// Its digits change by themselves.
    pub ticking: bool,
    pub blocked: bool,
    /// It stays put while the page scrolls.
    pub pinned: bool,
    pub in_scope: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Control {
    pub key: Key,
    /// The same for as long as a person would call it the same control; 0 until it is assigned.
    pub identity: u32,
    pub role: String,
    /// The depth of the row that it is in, or 0.
    pub row: u32,
    /// A hash of the parts of the page that it is in.
    pub place: u32,
    /// Each with a space before it.
    pub states: String,
    pub extra: Extra,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Extra {
    pub value: String,
    /// The placeholder of an empty field that has another name.
    pub hint: String,
    /// What a form calls a field, for one that has no name and no words beside it.
    pub clue: String,
    pub options: Vec<String>,
    pub count: usize,
    pub tag: String,
    pub r#type: Option<String>,
    pub href: Option<String>,
    pub bbox: [i32; 4],
}

impl Item {
    pub fn control(&self) -> Option<&Control> {
        match &self.kind {
            Kind::Control(control) => Some(control),
            _ => None,
        }
    }

    /// Its text, a text node at a time.
    pub fn parts(&self) -> impl Iterator<Item = &str> {
        let starts = [0].into_iter().chain(self.seams.iter().copied());
        starts
            .zip(self.seams.iter().copied().chain([self.text.len()]))
            .filter_map(|(start, end)| self.text.get(start..end))
            .map(str::trim)
    }

    pub fn control_mut(&mut self) -> Option<&mut Control> {
        match &mut self.kind {
            Kind::Control(control) => Some(control),
            _ => None,
        }
    }
}

impl Control {
    pub fn takes_text(&self) -> bool {
        matches!(&*self.role, "textbox" | "searchbox" | "password" | "spinbutton" | "combobox")
    }
}

/// Reads a walk. Unless `modal`, blocked items are those of an inert part, which blocks nothing else.
pub fn parse(wire: &str, doc: u32, modal: bool) -> Vec<Item> {
    let mut items = Vec::new();
    for mut item in wire.lines().filter_map(|record| parse_record(record, doc)) {
        if matches!(item.kind, Kind::Text) && item.text.len() > WRAP {
            item.seams.clear();
            let whole = std::mem::take(&mut item.text);
            for part in wrap(&whole) {
                items.push(Item { text: part.into(), ..item.clone() });
                item.gap = Gap::Line;
            }
        } else {
            items.push(item);
        }
    }
    if !modal && items.iter().filter(|item| item.blocked).count() * 2 <= items.len() {
        for item in items.iter_mut().filter(|item| item.blocked) {
            item.blocked = false;
            if let Some(control) = item.control_mut() {
                control.states.push_str(" inert");
            }
        }
    }
    tidy::tidy(items)
}

/// Splits at spaces where there are any.
pub(super) fn wrap(mut text: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let limit = (0..=WRAP.min(text.len())).rev().find(|&at| text.is_char_boundary(at))?;
        let end =
            if limit == text.len() { limit } else { text[..limit].rfind(' ').filter(|&at| at > 0).unwrap_or(limit) };
        let (part, rest) = text.split_at(end);
        text = rest.trim_start();
        (!part.is_empty()).then_some(part)
    })
}

fn parse_record(record: &str, doc: u32) -> Option<Item> {
    let mut fields = record.split('\t');
    let head: u32 = fields.next()?.parse().ok()?;
    let (mut text, mut seams) = (String::new(), Vec::new());
    for node in fields.next()?.split('\r') {
        seams.extend((!text.is_empty()).then_some(text.len()));
        text.push_str(node);
    }
    let kind = match head & 3 {
        0 => Kind::Text,
        1 => Kind::Control(Box::new(Control {
            key: Key { doc, id: fields.next()?.parse().ok()? },
            identity: 0,
            role: fields.next()?.into(),
            row: fields.next()?.parse().ok()?,
            place: fields.next()?.parse().ok()?,
            states: fields.next()?.into(),
            extra: match fields.next()? {
                "" => Extra::default(),
                json => serde_json::from_str(json).unwrap_or_default(),
            },
        })),
        2 => Kind::Frame(fields.next()?.parse().ok()?),
        _ => Kind::Figure(fields.next()?.into()),
    };
    let flag = |bit: u32| head & bit != 0;
    Some(Item {
        kind,
        text,
        seams,
        gap: [Gap::None, Gap::Space, Gap::Cell, Gap::Line][(head >> 2 & 3) as usize],
        shared: head >> 12,
        heading: (head >> 8 & 7) as u8,
        in_view: flag(16),
        ticking: flag(32),
        blocked: flag(64),
        pinned: flag(128),
        in_scope: flag(2048),
    })
}
