//! Finding, starting and ending Chrome, and what belongs to the browser as a whole.

mod browser;
mod data;
mod downloads;
mod find;
mod grid;
mod identity;
mod install;
mod jar;
mod launch;
mod options;
mod stored;
mod user_copy;

pub(crate) use browser::Browser;
pub use downloads::keep_as;
pub use find::find_chrome;
pub use install::Release;
pub(crate) use jar::Jar;
pub use options::Options;
