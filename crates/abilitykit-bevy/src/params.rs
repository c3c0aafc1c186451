//! The system parameters, which have the engine's methods without their `host` argument.

use std::fmt;
use std::ops::{Deref, DerefMut};
use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryEntityError;
use bevy_ecs::system::SystemParam;
use gameplay_effects::{
    ActiveEffect, Application, Charges, CooldownId, EffectError, EffectId, Effects, Host,
    InstanceId, LoadReport, Outcome, PreparedApplication, Preview, Refusal, Rules,
};
use gameplay_stats::{NameOrId, StatError, StatId, StatValue, StatsEdit};
use modifiers_strategy::StrategyState;

use crate::access::{Built, Unfiltered};
use crate::events::DeliveryRequest;
use crate::host::{Arriving, ReadingHost, WritingHost};
use crate::lookup::{AllActors, Lookup};
use crate::markers::Markers;
use crate::near::NearAnswer;
use crate::{Actor, Engine, GameplaySave};

/// A system parameter that applies effects and writes to stats. It derefs to [`Effects`], for
/// questions such as `cast` and settings such as `set_seed`.
///
/// ```
/// # use {abilitykit_bevy::prelude::*, bevy_ecs::prelude::*};
/// #[derive(Component)]
/// struct InWater;
///
/// fn soak(swimmers: Query<Entity, Added<InWater>>, mut gameplay: Gameplay) -> Result {
///     for swimmer in &swimmers {
///         gameplay.apply(Application::new("wet", swimmer))?;
///     }
///     Ok(())
/// }
/// ```
///
/// Values are up to date when a call returns. Events and marker components follow when the
/// system's commands are applied.
///
/// A system that has it is skipped until the rules have loaded, so in `Startup` use
/// [commands](crate::GameplayCommands), which wait. It borrows every [`Actor`], so the same system
/// reads them through [`actor`](Self::actor), and not through a query.
#[derive(SystemParam)]
pub struct Gameplay<'w, 's> {
    pub(crate) engine: If<ResMut<'w, Engine>>,
    pub(crate) actors: Built<'w, 's, AllActors<'static, 'static>>,
    pub(crate) arriving: ResMut<'w, Arriving>,
    pub(crate) markers: ResMut<'w, Markers>,
    near: NearAnswer<'w, 's>,
    delivery: Deferred<'s, DeliveryRequest>,
}

/// A system parameter for questions about effects, cooldowns and what an application would do. It
/// also reads like [`Effects`].
///
/// Systems that have it run side by side, and are skipped until the rules have loaded. For stats
/// and tags alone, `Query<&Actor>` is enough, and for effects and casts `If<Res<Engine>>`.
#[derive(SystemParam)]
pub struct GameplayReader<'w, 's> {
    engine: If<Res<'w, Engine>>,
    actors: Built<'w, 's, Unfiltered<(Entity, &'static Actor)>>,
    near: NearAnswer<'w, 's>,
}

/// Gives a parameter all that only reads.
macro_rules! reading_methods {
    ($parameter:ident) => {
        impl $parameter<'_, '_> {
            /// An entity's actor, whose stats read as `actor["health"]`.
            ///
            /// # Errors
            /// If the entity is despawned, or has none.
            #[inline]
            pub fn actor(&self, entity: Entity) -> Result<&Actor, QueryEntityError> {
                Ok(self.actors.0.get(entity)?.1)
            }

            /// Every actor, disabled ones too, in no fixed order.
            pub fn actors(&self) -> impl Iterator<Item = (Entity, &Actor)> {
                self.actors.0.iter()
            }

            /// Why an application would be refused now, if it would: [`Effects::refusal`].
            ///
            /// # Errors
            /// As for that method.
            pub fn refusal(
                &self,
                application: Application<'_, Entity>,
            ) -> Result<Option<Refusal>, EffectError> {
                self.engine.refusal(&self.host(), application)
            }

            /// Applies an effect to copies of its target and source: [`Effects::preview`].
            ///
            /// # Errors
            /// As for that method.
            pub fn preview(
                &self,
                application: Application<'_, Entity>,
            ) -> Result<Preview<Entity>, EffectError> {
                self.engine.preview(&self.host(), application)
            }

            /// How many charges of an effect its source has: [`Effects::charges`].
            ///
            /// # Errors
            /// As for that method.
            pub fn charges(
                &self,
                application: Application<'_, Entity>,
            ) -> Result<Charges, EffectError> {
                self.engine.charges(&self.host(), application)
            }

            /// Captures an application's source now, to apply it later: [`Effects::prepare`].
            ///
            /// # Errors
            /// As for that method.
            pub fn prepare(
                &self,
                application: Application<'_, Entity>,
            ) -> Result<PreparedApplication<Entity>, EffectError> {
                self.engine.prepare(&self.host(), application)
            }

            /// Takes a save of the engine and every actor.
            pub fn save(&self) -> GameplaySave {
                GameplaySave::new(self.engine.save(&self.host()), &self.engine.order, false)
            }

            /// Takes a save of only these actors, as when a player leaves with a party. Loading it
            /// brings them into a running game, which keeps its clock: [`Effects::save_actors`].
            pub fn save_actors(&self, actors: impl IntoIterator<Item = Entity>) -> GameplaySave {
                let save = self.engine.save_actors(&self.host(), actors);
                GameplaySave::new(save, &self.engine.order, true)
            }

            /// The actors as a host, for the methods of [`Effects`] that take one to read.
            pub fn host(&self) -> impl Host<Id = Entity> {
                let actors = self.actors.0.as_readonly();
                ReadingHost { actors, order: &self.engine.order, near: &self.near }
            }
        }

        impl Deref for $parameter<'_, '_> {
            type Target = Effects<Entity>;

            #[inline]
            fn deref(&self) -> &Effects<Entity> {
                &self.engine.effects
            }
        }

        impl fmt::Debug for $parameter<'_, '_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_tuple(stringify!($parameter)).field(&self.engine.effects).finish()
            }
        }
    };
}

reading_methods!(Gameplay);
reading_methods!(GameplayReader);

impl DerefMut for Gameplay<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Effects<Entity> {
        self.split().0
    }
}

/// Writes each method as a call of the engine's method of the same name, with the host put first.
macro_rules! forward {
    ($(
        $(#[$doc:meta])*
        fn $name:ident$(<$generic:tt>)?($($argument:ident: $type:ty),* $(,)?) -> $output:ty;
    )+) => {$(
        $(#[$doc])*
        #[doc = concat!("\n\nSee [`Effects::", stringify!($name), "`].")]
        ///
        /// # Errors
        /// As for that method.
        #[inline]
        pub fn $name$(<$generic>)?(&mut self, $($argument: $type),*) -> Result<$output, EffectError> {
            let (effects, mut host) = self.split();
            effects.$name(&mut host, $($argument),*)
        }
    )+};
}

impl Gameplay<'_, '_> {
    forward! {
        /// Applies an effect, unless it is refused.
        fn apply(application: Application<'_, Entity>) -> Outcome;

        /// Applies an effect that was prepared earlier, as when a projectile lands.
        fn apply_prepared(prepared: &PreparedApplication<Entity>, target: Entity) -> Outcome;

        /// Interrupts an actor's cast, and says whether it was in one.
        fn interrupt(actor: Entity) -> bool;

        /// Ends every instance of an effect on `target`, and says how many there were.
        fn remove<'a>(target: Entity, effect: impl Into<NameOrId<'a, EffectId>>) -> usize;

        /// Ends the instances on `target` that `goes` picks, and says how many.
        fn remove_where(
            target: Entity,
            goes: impl FnMut(&ActiveEffect<'_, Entity>) -> bool,
        ) -> usize;

        /// Takes up to `count` stacks off an instance, and says how many it took.
        fn remove_stacks(target: Entity, instance: InstanceId, count: u16) -> u16;

        /// Writes to an actor's bases, tags and modifiers as one change.
        fn edit<R>(
            actor: Entity,
            edit: impl FnOnce(&mut StatsEdit<'_>) -> Result<R, StatError>,
        ) -> R;

        /// Gives an actor the bases, tags and effects of one of the rules' `kinds`.
        fn init_actor(actor: Entity, kind: &str) -> ();

        /// Replaces a base.
        fn set_base<'a>(
            actor: Entity,
            stat: impl Into<NameOrId<'a, StatId>>,
            value: impl Into<StatValue<'a>>,
        ) -> ();

        /// Moves a pool's value or an attribute's base, and says how far.
        fn change<'a>(actor: Entity, stat: impl Into<NameOrId<'a, StatId>>, by: f64) -> f64;

        /// Sets a pool's value.
        fn set_pool<'a>(actor: Entity, pool: impl Into<NameOrId<'a, StatId>>, value: f64) -> ();

        /// Changes the states, tags and lists that lie beneath the strategies of an actor's effects.
        fn edit_states<R>(actor: Entity, edit: impl FnOnce(&mut StrategyState) -> R) -> R;

        /// Sets how long one of an actor's cooldowns has left.
        fn set_cooldown_left<'a>(
            actor: Entity,
            cooldown: impl Into<NameOrId<'a, CooldownId>>,
            left: Duration,
        ) -> ();

        /// Gives an actor a stream of rolls by this number, in place of its place in the order of
        /// spawning.
        fn seed_actor(actor: Entity, seed: u64) -> ();

        /// Lets time pass, besides that of the plugin's own system. A turn-based game calls this.
        fn advance(time: Duration) -> ();
    }

    /// Swaps the rules under the actors: [`Effects::reload`]. The plugin does so for its asset.
    #[must_use = "the report says what was lost"]
    pub fn reload(&mut self, rules: &Rules) -> LoadReport {
        self.markers.check_against(rules);
        let report = {
            let (effects, mut host) = self.split();
            effects.reload(&mut host, rules)
        };
        // The new rules may number the tags in another way.
        for (entity, mut actor) in self.actors.0.iter_mut() {
            self.markers.note_actor(entity, actor.bypass_change_detection());
        }
        report
    }

    /// The engine and its host, for code that is written for any host.
    #[inline]
    pub fn split(&mut self) -> (&mut Effects<Entity>, impl Host<Id = Entity>) {
        self.delivery.0 = true;
        let Engine { effects, order } = &mut **self.engine;
        let (actors, near) = (Lookup::new(&mut self.actors.0), &self.near);
        let (arriving, markers) = (&mut *self.arriving, &mut *self.markers);
        (effects, WritingHost { actors, arriving, markers, order, near })
    }
}
