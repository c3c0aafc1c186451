//! Timed, periodic and stacking effects from rules files, for any engine.
//!
//! [`Rules`] say which stats and effects exist. The game keeps an [`Actor`] for each fighter
//! wherever it likes, and lends them to the engine, [`Effects`], as a [`Host`].
//!
//! ```
//! use gameplay_effects::*;
//! use gameplay_stats::{AttributeDef, PoolDef};
//! use std::time::Duration;
//!
//! let poison = EffectDef::new()
//!     .duration(3)
//!     .period(1)
//!     .stacking(StackingDef::new().limit(5))
//!     .changes([ChangeDef::new("health", "-2 * source.strength")]);
//! let rules = Rules::builder()
//!     .attribute("strength", AttributeDef::new().base(10))
//!     .pool("health", PoolDef::new(100))
//!     .effect("poison", poison)
//!     .build()?;
//!
//! let (mut effects, mut actors) = (Effects::new(&rules), vec![Actor::new(&rules); 2]);
//! let (hero, orc) = (0, 1);
//! effects.apply(&mut actors, Application::new("poison", hero).source(orc))?;
//! effects.apply(&mut actors, Application::new("poison", hero).source(orc))?;
//!
//! effects.advance(&mut actors, Duration::from_millis(2500))?;
//! assert_eq!(actors[hero]["health"], 20.0);
//!
//! effects.advance(&mut actors, Duration::from_secs(60))?;
//! let death = effects.drain_events().find(|e| matches!(e.kind, EventKind::PoolEmptied(_)));
//! assert_eq!(death.map(|e| (e.time.as_secs(), e.source)), Some((3, Some(orc))));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Time is whole nanoseconds, so the length of a frame never changes a result. Effects that are not
//! due cost nothing, and a warmed-up frame allocates nothing.
//!
//! | To | Use |
//! |---|---|
//! | write to an actor | [`Effects::edit`], [`Effects::change`] |
//! | show a buff bar, a button or a tooltip | [`Effects::active`], [`Effects::refusal`], [`Effects::preview`] |
//! | despawn an actor | [`Effects::forget`] |
//! | roll back | `clone_from` on the engine and the actors, [`Effects::state_hash`] |
//! | save, load and hot-reload | [`Effects::save`], [`Effects::load`], [`Effects::reload`] |
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `std` (default) | `HashMap` as a host, and with `ron`, files on disk |
//! | `serde` | `Serialize` and `Deserialize` for saves, events and handles |
//! | `ron` | rules and scenarios from RON |
//! | `csv` | with `ron`, tables from CSV files |

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod actor;
mod application;
#[cfg(feature = "ron")]
#[doc(hidden)]
pub mod editor;
mod engine;
mod error;
mod event;
mod hashing;
mod host;
mod keys;
mod limits;
#[cfg(feature = "ron")]
mod load;
mod rules;
mod save;
#[cfg(feature = "ron")]
mod scenario;
mod time;
mod version;

pub use actor::Actor;
pub use application::{Application, ApplicationId, CastPhase, InstanceId, Outcome, Refusal};
pub use engine::{
    ActiveCast, ActiveEffect, Charges, Effects, PreparedApplication, Preview, TraceKind, TraceStep,
};
pub use error::EffectError;
pub use event::{CastEnd, EndReason, Event, EventKind};
pub use host::{ActorId, Host, NearQuery, WithNear};
#[cfg(feature = "ron")]
pub use load::{Diagnostic, Diagnostics, RonFile, Severity};
pub use rules::{
    Aim, CallerId, Capture, CastDef, ChangeDef, CooldownChangeDef, CooldownDef, CooldownId,
    CostDef, DecayDef, DispelDef, EffectDef, EffectId, Expiry, KindDef, ModifierDef, NearDef,
    Overflow, Payload, Refresh, Rules, RulesBuilder, StackBy, StackingDef, StageDef, TimeChangeDef,
    TriggerDef, TriggerOn, Who,
};
pub use save::{EffectsSave, LoadReport};
#[cfg(feature = "ron")]
pub use scenario::{CheckReport, Fight, Playback, Scenario};

/// What the facade and the plugin need of this crate's insides. It is outside the stability promise.
#[doc(hidden)]
pub mod internals {
    pub use crate::rules::write_kind;
    pub use crate::save::SavedEvent;
    #[cfg(feature = "ron")]
    pub use crate::scenario::Limit;
}
