//! Which entities exist, and where the next ones go.

mod allocator;
mod kinds;
mod slots;

pub(crate) use allocator::Allocator;
pub(crate) use kinds::{Kind, Kinds};
pub use slots::{Handles, Slots};
