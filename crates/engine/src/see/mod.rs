//! Reading a page: as a view, as a report, as data or as a picture.

pub mod eval;
pub mod find;
pub mod labels;
pub mod locate;
pub mod look;
pub mod reading;
pub mod report;
pub mod screenshot;
pub mod snapshot;
pub mod target;
