//! The plugin, its settings and its systems.

use std::borrow::Cow;

use bevy_app::prelude::*;
use bevy_asset::{AssetPath, AssetServer, AssetTrackingSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy_ecs::system::ReadOnlySystemParam;
use bevy_time::Time;
use gameplay_effects::Rules;
use modifiers_strategy::StrategyRegistry;

use crate::actor::StartingEffects;
use crate::commands::log_losses;
use crate::events::Delivery;
use crate::host::Arriving;
use crate::markers::{self, Markers};
use crate::near::NearFunction;
use crate::sealed::Sealed;
use crate::{
    Actor, ActorView, Engine, Gameplay, GameplayEvent, GameplaySave, GameplayWorld, Near, NewActor,
    RulesHandle, asset, view,
};

/// Runs a game's rules on the entities that have an [`Actor`].
#[derive(Debug)]
#[must_use]
pub struct GameplayPlugin {
    rules: RulesSource,
    schedule: InternedScheduleLabel,
    strategies: StrategyRegistry,
    near: Option<NearFunction>,
    seed: u64,
    inspectable: bool,
}

#[derive(Debug)]
enum RulesSource {
    Asset(AssetPath<'static>),
    Given(Rules),
}

/// The plugin's systems, for a game to order its own against.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum GameplaySystems {
    /// Takes on rules that have loaded or changed, in `PreUpdate`.
    LoadRules,
    /// Lets the `Time` of its schedule pass: `FixedUpdate`, unless the game
    /// [chooses another](GameplayPlugin::in_schedule).
    Advance,
    /// Fills each [`ActorView`], in `PostUpdate`.
    Inspect,
}

impl GameplayPlugin {
    /// Loads the rules from an asset, and follows changes to it. Add it after Bevy's `AssetPlugin`.
    pub fn new(path: impl Into<AssetPath<'static>>) -> Self {
        Self::from_source(RulesSource::Asset(path.into()))
    }

    /// Runs these rules from the start, and needs no asset server.
    pub fn with_rules(rules: Rules) -> Self {
        Self::from_source(RulesSource::Given(rules))
    }

    /// Lets time pass in this schedule, in place of `FixedUpdate`.
    pub fn in_schedule(self, schedule: impl ScheduleLabel) -> Self {
        Self { schedule: schedule.intern(), ..self }
    }

    /// Sets the seed of all rolls. The default is 0, so that every run rolls the same.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the strategies that the asset's effects can name. The default is the built-in ones.
    pub fn strategies(self, strategies: StrategyRegistry) -> Self {
        Self { strategies, ..self }
    }

    /// Has `function` answer the `Near` of triggers. [`nearest`](crate::nearest) is a ready one.
    ///
    /// The function takes the [`Near`], and then any system parameters that only read. It lists the
    /// entities in the order in which to try them, or gives `None` for a set that it does not know.
    ///
    /// [`Gameplay`] and [`GameplayReader`](crate::GameplayReader) borrow what it reads, so a system
    /// that has one of them cannot write to that. Bevy settles what an observer borrows when it is
    /// added, so add those that have one of them after the plugin.
    pub fn answer_near<M, F>(self, function: F) -> Self
    where
        F: SystemParamFunction<M, In = Near<'static>, Out = Option<Vec<Entity>>> + Clone,
        F::Param: ReadOnlySystemParam + 'static,
    {
        Self { near: Some(NearFunction::new(function)), ..self }
    }

    /// Gives every actor an [`ActorView`]. Each is copied every frame, so this is for development.
    pub fn inspectable(self, inspectable: bool) -> Self {
        Self { inspectable, ..self }
    }

    fn from_source(rules: RulesSource) -> Self {
        let (schedule, strategies) = (FixedUpdate.intern(), StrategyRegistry::default());
        Self { rules, schedule, strategies, near: None, seed: 0, inspectable: false }
    }
}

impl Plugin for GameplayPlugin {
    fn build(&self, app: &mut App) {
        app.add_message::<GameplayEvent>()
            .init_resource::<Markers>()
            .init_resource::<Delivery>()
            .init_resource::<Arriving>()
            .init_resource::<StartingEffects>()
            .register_type::<NewActor>()
            .register_type::<ActorView>()
            .register_type::<GameplaySave>()
            .add_systems(self.schedule, advance.in_set(GameplaySystems::Advance))
            .add_systems(PostUpdate, view::refresh.in_set(GameplaySystems::Inspect));
        if let Some(near) = &self.near {
            app.insert_resource(near.clone());
        }
        if self.inspectable {
            app.register_required_components::<Actor, ActorView>();
        }
        match &self.rules {
            RulesSource::Given(rules) => adopt(app.world_mut(), rules, self.seed),
            RulesSource::Asset(path) => {
                let server = app.world().get_resource::<AssetServer>().cloned();
                let server = server.expect("add `GameplayPlugin` after `DefaultPlugins`");
                asset::register(app, self.strategies.clone());
                let seed = self.seed;
                let queue_adoption = move |In(rules): In<Option<Rules>>, mut commands: Commands| {
                    if let Some(rules) = rules {
                        commands.queue(move |world: &mut World| adopt(world, &rules, seed));
                    }
                };
                let systems = (asset::fresh_rules.pipe(queue_adoption), asset::retry_broken_rules);
                app.insert_resource(RulesHandle(server.load(path))).add_systems(
                    PreUpdate,
                    systems.in_set(GameplaySystems::LoadRules).after(AssetTrackingSystems),
                );
            }
        }
    }
}

/// The settings that any of a game's plugins can add to.
pub trait GameplayApp: Sealed {
    /// Keeps the component `M` on exactly the actors that have this tag or one below it. Call it
    /// again to have any of several tags count.
    ///
    /// ```
    /// # use {abilitykit_bevy::prelude::*, bevy_app::prelude::*, bevy_ecs::prelude::*};
    /// #[derive(Component, Default)]
    /// struct Stunned;
    ///
    /// fn walk(walkers: Query<&Actor, Without<Stunned>>) {}
    ///
    /// App::new().mirror_tag::<Stunned>("state.stun").add_systems(Update, walk);
    /// ```
    fn mirror_tag<M: Component + Default>(
        &mut self,
        tag: impl Into<Cow<'static, str>>,
    ) -> &mut Self;
}

impl GameplayApp for App {
    fn mirror_tag<M: Component + Default>(
        &mut self,
        tag: impl Into<Cow<'static, str>>,
    ) -> &mut Self {
        markers::add::<M>(self.world_mut(), tag.into());
        self
    }
}

fn advance(mut gameplay: Gameplay, time: Res<Time>) {
    if let Err(error) = gameplay.advance(time.delta()) {
        log::error!("{error}");
    }
}

/// Starts the engine on these rules, or swaps them under the running game.
fn adopt(world: &mut World, rules: &Rules, seed: u64) {
    if let Some(set) = rules.sets().next().filter(|_| !world.contains_resource::<NearFunction>()) {
        log::warn!("the rules ask who is near, as for `{set}`: call `GameplayPlugin::answer_near`");
    }
    if world.contains_resource::<Engine>() {
        world.gameplay(|gameplay| log_losses(&gameplay.reload(rules)));
    } else {
        world.resource::<Markers>().check_against(rules);
        world.insert_resource(Engine::new(rules, seed));
    }
}
