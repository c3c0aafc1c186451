//! What designers ask of rules, answered by the engine that the game runs.
//!
//! Every call takes a [`Scenario`](abilitykit::effects::Scenario) and gives values. Nothing here
//! touches a terminal or a disk or starts a thread, so it runs in a browser too.
//!
//! | Question | Ask |
//! |---|---|
//! | What is wrong in this file, and what can be typed here? | [`editor`] |
//! | What happens, and when? | [`Timeline`] |
//! | Why does a stat have this value? | [`Moment`] |

#![forbid(unsafe_code)]

pub mod editor;
mod moment;
mod plot;
pub mod text;
mod timeline;

pub use moment::Moment;
pub use timeline::{Row, Selection, Timeline, Value};
