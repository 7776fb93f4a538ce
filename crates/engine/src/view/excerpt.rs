//! Chooses the lines of a view that fit a budget.

use super::render::{self, Numbers, Style};
use super::{Line, View};
use crate::{Code, Error};
use std::ops::Range;

/// Room for a reply's heading, notices and last line.
const RESERVE: usize = 700;
const GAP_MARK: usize = 20;

#[derive(Clone, Copy)]
pub enum Window {
    /// Every line, those behind a modal too.
    All,
    /// What is in view, and on from there.
    FromView { budget: usize },
    /// Counted from 1, from the top.
    Page { budget: usize, number: usize },
}

#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    /// How many lines a modal hides, when they are not shown.
    pub blocked: usize,
    pub left: Option<Left>,
    /// The hashes of the lines that were printed.
    pub shown: Vec<u64>,
}

/// What an excerpt left out.
pub struct Left {
    pub lines: usize,
    pub pages: usize,
    /// The page to read on from.
    pub next: usize,
}

/// Splits lines of these widths into runs that fit.
fn paginate(widths: &[usize], budget: usize) -> Vec<Range<usize>> {
    let room = budget.saturating_sub(RESERVE);
    let (mut pages, mut start, mut used) = (Vec::new(), 0, 0);
    for (at, width) in widths.iter().enumerate() {
        if used + width > room && at > start {
            pages.push(start..at);
            (start, used) = (at, 0);
        }
        used += width;
    }
    pages.push(start..widths.len());
    pages
}

pub fn no_such_page(pages: usize) -> Error {
    Error::new(Code::BadValue, format!("there is no such page: it has {pages}")).hint("pages count from 1")
}

/// The lines of one page, counted from 1, and how many pages there are.
pub fn page_of(widths: &[usize], budget: Option<usize>, number: usize) -> Result<(Range<usize>, usize), Error> {
    let pages = paginate(widths, budget.unwrap_or(usize::MAX));
    Ok((pages.get(number.wrapping_sub(1)).ok_or_else(|| no_such_page(pages.len()))?.clone(), pages.len()))
}

/// Fails with the number of pages if the one that is asked for is past the end.
pub fn excerpt(view: &View, window: Window, style: Style, numbers: &mut Numbers) -> Result<Excerpt, usize> {
    let kept = |lines: &[Line]| -> Vec<Line> {
        lines.iter().filter(|line| view.of(line).iter().any(|item| style.keeps(item))).cloned().collect()
    };
    let (mut lines, blocked) = (kept(&view.open), kept(&view.blocked));
    let mut excerpt = Excerpt { blocked: blocked.len(), ..Excerpt::default() };
    if style.scoped {
        lines.extend(blocked.iter().cloned());
        excerpt.blocked = 0;
    }
    let (Window::FromView { budget } | Window::Page { budget, .. }) = window else {
        excerpt.push(view, &lines, style, numbers);
        if excerpt.blocked > 0 {
            excerpt.text.push_str("[the page below is blocked by the above]\n");
            excerpt.push(view, &blocked, style, numbers);
            excerpt.blocked = 0;
        }
        return Ok(excerpt);
    };

    let mut scratch = String::new();
    let widths: Vec<_> = lines.iter().map(|line| render::width(view.of(line), style, &mut scratch)).collect();
    let pages = paginate(&widths, budget);
    let (in_view, main_run) = match pages.len() {
        1 => (vec![true; lines.len()], 0..lines.len()),
        _ => around_view(view, &lines, &widths, budget.saturating_sub(RESERVE)),
    };
    // At the top of a document, what is in view is the first page, and the others hold just the rest.
    let pages: Vec<Vec<usize>> = if main_run.start == 0 && pages.len() > 1 {
        let (first, rest): (Vec<usize>, Vec<usize>) = (0..lines.len()).partition(|&at| in_view[at]);
        let others = paginate(&rest.iter().map(|&at| widths[at]).collect::<Vec<_>>(), budget);
        [first].into_iter().chain(others.into_iter().map(|page| rest[page].to_vec())).collect()
    } else {
        pages.into_iter().map(Vec::from_iter).collect()
    };
    let (chosen, next) = match window {
        Window::Page { number, .. } => {
            let page = pages.get(number.wrapping_sub(1)).ok_or(pages.len())?;
            ((0..lines.len()).map(|at| page.binary_search(&at).is_ok()).collect(), number % pages.len() + 1)
        }
        _ => (in_view, pages.iter().position(|page| page.contains(&main_run.end)).unwrap_or(0) + 1),
    };
    let mut at = 0;
    for run in chosen.chunk_by(|a, b| a == b) {
        let span = at..at + run.len();
        at = span.end;
        if run[0] {
            excerpt.push(view, &lines[span], style, numbers);
        } else if span.end < lines.len() {
            excerpt.text.push_str(&format!("[… {} lines]\n", span.len()));
        }
    }
    let left = lines.len() - excerpt.shown.len();
    excerpt.left = (left > 0).then_some(Left { lines: left, pages: pages.len(), next });
    Ok(excerpt)
}

/// The lines in view, then those after them, then those before. Also returns the main run.
fn around_view(view: &View, lines: &[Line], widths: &[usize], room: usize) -> (Vec<bool>, Range<usize>) {
    let shows = |line: &Line, pinned: bool| view.of(line).iter().any(|item| item.in_view && item.pinned == pinned);
    let in_view = |pinned| (0..lines.len()).filter(move |&at| shows(&lines[at], pinned));
    let mut chosen = vec![false; lines.len()];
    let mut used = 0;
    let mut take = |at: usize, limit: usize, chosen: &mut [bool]| {
        let joins = at == 0 || chosen[at - 1] || chosen.get(at + 1) == Some(&true);
        let cost = if chosen[at] { 0 } else { widths[at] + if joins { 0 } else { GAP_MARK } };
        let fits = used + cost <= limit;
        if fits {
            used += cost;
            chosen[at] = true;
        }
        fits
    };
    // A banner or a toolbar comes first, but a pinned sidebar may not crowd out the page itself.
    for (pinned, limit) in [(true, room / 4), (false, room), (true, room)] {
        in_view(pinned).all(|at| take(at, limit, &mut chosen));
    }
    let flowing: Vec<_> = in_view(false).collect();
    let longest = flowing.chunk_by(|a, b| b - a <= 3).max_by_key(|run| run.iter().map(|&at| widths[at]).sum::<usize>());
    let start = longest.map_or(0, |run| run[0]);
    let lead_in: usize = (0..start).filter(|&at| !chosen[at]).map(|at| widths[at]).sum();
    let start = if lead_in < room / 16 { 0 } else { start };
    let end = (start..lines.len()).find(|&at| !take(at, room, &mut chosen)).unwrap_or(lines.len());
    if end == lines.len() {
        (0..start).rev().all(|at| take(at, room, &mut chosen));
    }
    (chosen, start..end)
}

impl Excerpt {
    pub fn push(&mut self, view: &View, lines: &[Line], style: Style, numbers: &mut Numbers) {
        for line in lines {
            render::push_line(&mut self.text, view.of(line), style, numbers);
            self.text.push('\n');
            self.shown.push(line.hash);
        }
    }
}
