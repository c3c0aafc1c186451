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
//! | Why did that hit for so much? | [`hits()`], [`Hit`] |
//! | Who wins, how soon, and what is a stat worth? | [`Study`] |

#![forbid(unsafe_code)]

mod balance;
pub mod editor;
mod hits;
mod moment;
mod plot;
/// What the command shares with this crate. It is outside the stability promise.
#[doc(hidden)]
pub mod text;
mod timeline;

pub use balance::{
    Batch, Estimate, Figure, Histogram, Report, Study, StudyError, Tally, Variant, check_limits,
};
pub use hits::{Hit, Line, LineKind, Move, hits};
pub use moment::Moment;
pub use timeline::{Row, Selection, Timeline, Value};
