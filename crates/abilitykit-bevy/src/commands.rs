//! Reaches the engine from commands and from a whole world.

use std::borrow::Cow;
use std::mem;

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::{CommandQueue, DeferredWorld};
use gameplay_effects::{Application, EffectError, LoadReport};

use crate::access::GameplayState;
use crate::events::deliver;
use crate::sealed::Sealed;
use crate::{Engine, Gameplay, GameplaySave, LoadError};

/// Gameplay for exclusive systems and tests.
pub trait GameplayWorld: Sealed {
    /// Runs `action`, and delivers its events. Does nothing unless the rules have loaded.
    fn gameplay<R>(&mut self, action: impl FnOnce(&mut Gameplay) -> R) -> Option<R>;

    /// Restores a save. Each of its entities must exist, and gets an [`Actor`](crate::Actor) if it
    /// has none. Other actors go on as they were.
    ///
    /// # Errors
    /// If the rules have yet to load, the save is corrupt, or one of its entities does not exist.
    /// Nothing is changed then.
    fn load_gameplay(&mut self, save: &GameplaySave) -> Result<LoadReport, LoadError>;
}

impl GameplayWorld for World {
    fn gameplay<R>(&mut self, action: impl FnOnce(&mut Gameplay) -> R) -> Option<R> {
        let result = GameplayState::borrow(self, action)?;
        deliver(self);
        Some(result)
    }

    fn load_gameplay(&mut self, save: &GameplaySave) -> Result<LoadReport, LoadError> {
        save.load_into(self)
    }
}

/// Gameplay as commands. Those that come before the rules wait for them, in order. Errors are
/// logged.
pub trait GameplayCommands: Sealed {
    /// Queues any use of [`Gameplay`].
    ///
    /// ```
    /// # use {abilitykit_bevy::prelude::*, bevy_ecs::prelude::*};
    /// fn shoot(commands: &mut Commands, archer: Entity, orc: Entity, draw: f64) {
    ///     commands.gameplay(move |gameplay| {
    ///         gameplay.apply(Application::new("arrow", orc).source(archer).caller(&[("draw", draw)]))
    ///     });
    /// }
    /// ```
    fn gameplay<R>(
        &mut self,
        action: impl FnOnce(&mut Gameplay) -> Result<R, EffectError> + Send + 'static,
    );

    /// Queues [`GameplayWorld::load_gameplay`].
    fn load_gameplay(&mut self, save: GameplaySave);
}

impl GameplayCommands for Commands<'_, '_> {
    fn gameplay<R>(
        &mut self,
        action: impl FnOnce(&mut Gameplay) -> Result<R, EffectError> + Send + 'static,
    ) {
        self.queue(once_loaded(|world| match world.gameplay(action) {
            // An actor can die between a command and its turn, through no fault of the game's.
            Some(Err(error @ EffectError::NoActor(_))) => log::warn!("{error}"),
            Some(Err(error)) => log::error!("{error}"),
            _ => {}
        }));
    }

    fn load_gameplay(&mut self, save: GameplaySave) {
        self.queue(once_loaded(move |world| match world.load_gameplay(&save) {
            Ok(report) => log_losses(&report),
            Err(error) => log::error!("{error}"),
        }));
    }
}

/// Effects as commands on their target. They wait and log as [`GameplayCommands`] do.
pub trait GameplayEntityCommands: Sealed {
    /// Has the entity apply an effect to itself.
    fn apply_effect(&mut self, effect: impl Into<Cow<'static, str>>) -> &mut Self;

    /// Has `source` apply an effect to the entity.
    fn apply_effect_from(
        &mut self,
        effect: impl Into<Cow<'static, str>>,
        source: Entity,
    ) -> &mut Self;

    /// Ends every instance of an effect on the entity.
    fn remove_effect(&mut self, effect: impl Into<Cow<'static, str>>) -> &mut Self;
}

impl GameplayEntityCommands for EntityCommands<'_> {
    fn apply_effect(&mut self, effect: impl Into<Cow<'static, str>>) -> &mut Self {
        self.apply_effect_from(effect, self.id())
    }

    fn apply_effect_from(
        &mut self,
        effect: impl Into<Cow<'static, str>>,
        source: Entity,
    ) -> &mut Self {
        let (effect, target) = (effect.into(), self.id());
        self.commands().gameplay(move |gameplay| {
            gameplay.apply(Application::new(&*effect, target).source(source))
        });
        self
    }

    fn remove_effect(&mut self, effect: impl Into<Cow<'static, str>>) -> &mut Self {
        let (effect, target) = (effect.into(), self.id());
        self.commands().gameplay(move |gameplay| gameplay.remove(target, &*effect));
        self
    }
}

/// The commands that came before the rules.
#[derive(Resource, Default)]
struct Waiting(CommandQueue);

/// Makes `command` wait until there is an [`Engine`].
pub(crate) fn once_loaded(
    command: impl FnOnce(&mut World) + Send + 'static,
) -> impl FnOnce(&mut World) + Send + 'static {
    |world| match world.contains_resource::<Engine>() {
        true => command(world),
        false => world.get_resource_or_init::<Waiting>().0.push(command),
    }
}

/// Runs the commands that waited, whether the plugin or the game has brought the [`Engine`].
pub(crate) fn run_waiting(mut world: DeferredWorld, _: HookContext) {
    if let Some(mut waiting) = world.get_resource_mut::<Waiting>() {
        let mut waiting = mem::take(&mut waiting.0);
        world.commands().append(&mut waiting);
    }
}

pub(crate) fn log_losses(report: &LoadReport) {
    report.to_string().lines().for_each(|line| log::warn!("{line}"));
}
