//! Tells a WebSocket exchange that an action began from a feed that was running anyway.
//!
//! Nothing marks a message as an answer, or as the last one, so both go by pauses.

use std::collections::VecDeque;
use std::time::Duration;
use tokio::time::Instant;

/// How long the server is given to answer, and then to send more.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
const NEXT_ANSWER: Duration = Duration::from_millis(150);
/// Messages that came unasked in this many separate spells, within that time before an action, are a feed.
const FEED: (usize, Duration) = (3, Duration::from_secs(1));

#[derive(Default)]
pub struct Talk {
    /// When the latest spells of unasked messages began.
    unasked: VecDeque<Instant>,
    is_feed: bool,
    /// Until when more is expected, once the page has sent something since the action began.
    expected: Option<Instant>,
}

impl Talk {
    pub fn begin_action(&mut self, now: Instant) {
        self.is_feed = self.unasked.len() == FEED.0 && now - self.unasked[0] < FEED.1;
        self.expected = None;
    }

    pub fn sent(&mut self, now: Instant) {
        // A page that keeps sending is not asking.
        if self.expected.is_none() && !self.is_feed {
            self.expected = Some(now + FIRST_ANSWER);
        }
    }

    pub fn received(&mut self, now: Instant) {
        if self.expected.is_some_and(|until| now < until) {
            self.expected = Some(now + NEXT_ANSWER);
        } else if self.unasked.back().is_none_or(|last| now - *last > NEXT_ANSWER / 2) {
            self.unasked.push_back(now);
            self.unasked.drain(..self.unasked.len().saturating_sub(FEED.0));
        }
    }

    /// Whether the latest action made the page send something.
    pub fn has_begun(&self) -> bool {
        self.expected.is_some()
    }

    pub fn expected_until(&self, now: Instant) -> Option<Instant> {
        self.expected.filter(|until| now < *until)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn answers_are_awaited_and_a_feed_is_not() {
        let start = Instant::now();
        let at = |millis| start + Duration::from_millis(millis);
        let mut talk = Talk::default();
        talk.begin_action(at(0));
        talk.sent(at(10));
        talk.received(at(400));
        assert_eq!((talk.expected_until(at(540)), talk.expected_until(at(560))), (Some(at(550)), None));
        (10..20).for_each(|tenth| talk.received(at(tenth * 100)));
        talk.begin_action(at(2000));
        talk.sent(at(2010));
        assert!(!talk.has_begun());
    }
}
