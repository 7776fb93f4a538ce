//! What has happened in a session that its caller has not yet been told.

use crate::Session;

/// More notices than this between two replies are counted, not kept.
const MOST_NOTICES: usize = 12;

/// Something that happened, with the page's words in it already escaped.
#[derive(Clone, Debug, PartialEq)]
pub struct Notice {
    pub text: String,
    /// What to do about it, with calls in backticks.
    pub hint: Option<String>,
    /// Whether even a command that only reads must pass it on.
    pub urgent: bool,
}

impl Session {
    pub(crate) fn notify(&self, text: String) {
        self.post(Notice { text, hint: None, urgent: false });
    }

    pub(crate) fn warn(&self, text: String) {
        self.post(Notice { text, hint: None, urgent: true });
    }

    pub(crate) fn post(&self, notice: Notice) {
        let mut notices = self.notices.borrow_mut();
        if notices.len() >= MOST_NOTICES && !notice.urgent && !notice.text.starts_with("download")
            || notices.len() >= MOST_NOTICES * 4
        {
            self.dropped_notices.set(self.dropped_notices.get() + 1);
        } else if !notices.contains(&notice) {
            notices.push(notice);
        }
        self.changed.notify_waiters();
    }

    pub(crate) fn has_notices(&self) -> bool {
        !self.notices.borrow().is_empty()
    }

    /// Hands over the notices: the urgent ones, or `all`.
    pub fn take_notices(&self, all: bool) -> Vec<Notice> {
        let mut taken: Vec<_> = self.notices.borrow_mut().extract_if(.., |notice| all || notice.urgent).collect();
        if all && self.dropped_notices.get() > 0 {
            taken.push(Notice {
                text: format!("{} more notices", self.dropped_notices.take()),
                hint: None,
                urgent: false,
            });
        }
        taken
    }
}
