//! Reversible changes to game state, tags and lists.
//!
//! A [`StrategyExecutor`] applies [`StrategyData`] to a target on behalf of an owner, such as a
//! buff. Reverting that owner leaves the target as if it had never applied anything, in whatever
//! order owners come and go.
//!
//! ```
//! use modifiers_strategy::{StrategyData, StrategyExecutor, StrategyState};
//!
//! let executor = StrategyExecutor::default();
//! let mut hero = StrategyState::new().with_state("movement", "Walk");
//! let (potion, wings) = (1, 2);
//!
//! executor.execute(&mut hero, &StrategyData::state_set("movement", "Ghost"), potion)?;
//! executor.execute(&mut hero, &StrategyData::state_set("movement", "Fly"), wings)?;
//!
//! executor.revert_by_owner(&mut hero, potion)?;
//! assert_eq!(hero.get("movement"), Some(&"Fly".into()));
//! executor.revert_by_owner(&mut hero, wings)?;
//! assert_eq!(hero.get("movement"), Some(&"Walk".into()));
//! # Ok::<(), modifiers_strategy::StrategyError>(())
//! ```
//!
//! [`StrategyState`] is a ready-made target, and [`StrategyTarget`] makes one of your own type.
//! Implement [`Strategy`] for a new kind of change. The `serde` feature saves data and targets.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod builtin;
mod data;
mod error;
mod executor;
mod registry;
mod repository;
mod state;
mod strategy;
mod target;
mod value;
#[cfg(feature = "serde")]
mod wire;

pub use data::StrategyData;
pub use error::StrategyError;
pub use executor::StrategyExecutor;
pub use registry::StrategyRegistry;
pub use repository::{AppliedStrategy, StrategyRepository};
pub use state::StrategyState;
pub use strategy::{Strategy, StrategyContext, StrategyUndo};
pub use target::StrategyTarget;
pub use value::StrategyValue;
