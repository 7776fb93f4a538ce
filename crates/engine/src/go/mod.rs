//! Getting to a page, and waiting on it.

pub mod navigate;
pub mod recover;
pub mod settle;
pub mod wait;
