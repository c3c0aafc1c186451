//! Stats, buffs and abilities from rules files, as a Bevy plugin.
//!
//! Bevy's world is the only world. Each fighter's stats are in its [`Actor`] component, and the
//! clock, effects and cooldowns are in the [`Engine`] resource.
//!
//! ```no_run
//! use abilitykit_bevy::prelude::*;
//! # use {bevy_app::prelude::*, bevy_ecs::prelude::*};
//! # let DefaultPlugins = bevy_asset::AssetPlugin::default();
//!
//! fn spawn(mut commands: Commands) {
//!     let hero = commands.spawn(NewActor::new().base("strength", 20)).id();
//!     commands.spawn(NewActor::new()).apply_effect_from("poison", hero);
//! }
//!
//! fn bury(event: On<GameplayEvent>, engine: Res<Engine>, mut commands: Commands) -> Result {
//!     if event.kind == EventKind::PoolEmptied(engine.rules().stats().stat("health")?) {
//!         commands.entity(event.target).try_despawn();
//!     }
//!     Ok(())
//! }
//!
//! App::new()
//!     .add_plugins((DefaultPlugins, GameplayPlugin::new("game.rules.ron")))
//!     .add_systems(Startup, spawn)
//!     .add_observer(bury)
//!     .run();
//! ```
//!
//! | To | Use |
//! |---|---|
//! | spawn an actor | [`NewActor`] |
//! | read stats and tags | `Query<&Actor>`, or a [marker component](GameplayApp::mirror_tag) |
//! | read effects and cooldowns | [`GameplayReader`] |
//! | apply effects and write to stats | [`Gameplay`], [`GameplayEntityCommands`], [`GameplayCommands`] |
//! | hear what happened | [`GameplayEvent`], as a message or in an observer |
//! | answer `Near` | [`GameplayPlugin::answer_near`], [`nearest`] |
//! | see actors in an inspector | [`ActorView`] |
//! | save and load | [`GameplaySave`] |
//! | roll back | clones of the [`Engine`] and each [`Actor`], and [`remap_actors`] |

mod access;
mod actor;
mod asset;
mod commands;
mod engine;
mod events;
mod host;
mod lookup;
mod markers;
mod near;
mod params;
mod plugin;
mod rollback;
mod save;
mod view;

pub use actor::{Actor, NewActor};
pub use asset::{RulesAsset, RulesHandle};
pub use commands::{GameplayCommands, GameplayEntityCommands, GameplayWorld};
pub use engine::Engine;
pub use events::GameplayEvent;
pub use near::{Near, nearest};
pub use params::{Gameplay, GameplayReader};
pub use plugin::{GameplayApp, GameplayPlugin, GameplaySystems};
pub use rollback::remap_actors;
pub use save::{GameplaySave, LoadError};
pub use view::{ActorView, EffectView};
pub use {gameplay_effects as effects, gameplay_stats as stats, modifiers_strategy as strategy};

/// What most games use.
pub mod prelude {
    pub use gameplay_effects::{Application, EventKind, Outcome, Refusal, Rules};
    pub use gameplay_stats::StatModifier;

    pub use crate::{
        Actor, Engine, Gameplay, GameplayApp, GameplayCommands, GameplayEntityCommands,
        GameplayEvent, GameplayPlugin, GameplayReader, GameplaySystems, GameplayWorld, NewActor,
    };
}

/// The manual's page, so that its examples run as doctests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/bevy.md")]
mod manual {}

/// Keeps the extension traits to Bevy's types, so that they can gain methods.
mod sealed {
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
    impl Sealed for bevy_ecs::world::World {}
    impl Sealed for bevy_ecs::system::Commands<'_, '_> {}
    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
}
