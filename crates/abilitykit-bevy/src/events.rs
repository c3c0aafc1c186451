//! Delivers the engine's events as messages and to observers.

use std::mem;
use std::ops::Deref;

use bevy_ecs::event::EntityTrigger;
use bevy_ecs::prelude::*;
use bevy_ecs::system::{SystemBuffer, SystemMeta};
use bevy_ecs::world::DeferredWorld;
use gameplay_effects as effects;

use crate::{Engine, markers};

/// Something that happened to an actor. It reads like the engine's [`Event`](effects::Event).
///
/// Each is written as a message, and triggered on its `target`, when the commands of the system
/// that caused it are applied. What an observer causes comes after all that was waiting.
///
/// ```
/// # use {abilitykit_bevy::prelude::*, bevy_ecs::prelude::*};
/// fn log(mut events: MessageReader<GameplayEvent>) {
///     events.read().for_each(|event| println!("{}: {:?}", event.target, event.kind));
/// }
///
/// fn spawn_boss(mut commands: Commands) {
///     commands.spawn(NewActor::new()).observe(|event: On<GameplayEvent>, mut commands: Commands| {
///         if let EventKind::PoolEmptied(_) = event.kind {
///             commands.entity(event.target).apply_effect("second_phase");
///         }
///     });
/// }
/// ```
#[derive(Message, Clone, Copy, Debug, PartialEq)]
pub struct GameplayEvent(effects::Event<Entity>);

impl Deref for GameplayEvent {
    type Target = effects::Event<Entity>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl Event for GameplayEvent {
    type Trigger<'a> = EntityTrigger;
}

impl EntityEvent for GameplayEvent {
    fn event_target(&self) -> Entity {
        self.target
    }
}

/// How many events and changes of actors the observers of one delivery may cause.
const MAX_REACTIONS: usize = 1_000_000;

/// Whether a system has written to the engine since its commands were last applied.
#[derive(Default)]
pub(crate) struct DeliveryRequest(pub(crate) bool);

impl SystemBuffer for DeliveryRequest {
    fn apply(&mut self, _: &SystemMeta, world: &mut World) {
        if mem::take(&mut self.0) {
            deliver(world);
        }
    }

    fn queue(&mut self, _: &SystemMeta, mut world: DeferredWorld) {
        if mem::take(&mut self.0) {
            world.commands().queue(deliver);
        }
    }
}

/// The buffer for events on their way to observers, which is away while a delivery is under way.
#[derive(Resource)]
pub(crate) struct Delivery(Option<Vec<GameplayEvent>>);

impl Default for Delivery {
    fn default() -> Self {
        Self(Some(Vec::new()))
    }
}

/// Updates marker components and sends events, until observers cause no more of either.
pub(crate) fn deliver(world: &mut World) {
    // A call from within an observer leaves its events to the loop that runs that observer. So
    // events keep their order, and a long chain of reactions needs no deep stack.
    let Some(mut batch) = world.resource_mut::<Delivery>().0.take() else { return };
    let mut reactions = None;
    loop {
        let work = markers::update(world) + write_messages(world, &mut batch);
        let so_far = reactions.map_or(0, |before| before + work);
        reactions = Some(so_far);
        if work == 0 {
            break;
        }
        if so_far > MAX_REACTIONS {
            log::error!(
                "observers react to each other without end: stopped after {MAX_REACTIONS} events"
            );
            batch.clear();
            break;
        }
        for event in batch.drain(..) {
            world.trigger(event);
            world.flush();
        }
    }
    world.resource_mut::<Delivery>().0 = Some(batch);
}

/// Writes the waiting events as messages. If anything observes them, also copies them to `batch`.
/// Returns how many it copied.
fn write_messages(world: &mut World, batch: &mut Vec<GameplayEvent>) -> usize {
    let key = world.event_key::<GameplayEvent>();
    let is_observed = key.is_some_and(|key| world.observers().try_get_observers(key).is_some());
    let mut messages = mem::take(&mut *world.resource_mut::<Messages<GameplayEvent>>());
    if let Some(mut engine) = world.get_resource_mut::<Engine>() {
        let (limit, has_lost) = (engine.event_limit(), engine.lost_events() > 0);
        let events = engine.effects.drain_events().map(GameplayEvent);
        if has_lost && events.len() == limit.max(1) {
            log::error!("a system caused more than {limit} events, and the oldest are lost");
        }
        if is_observed {
            batch.extend(events);
            messages.extend(batch.iter().copied());
        } else {
            messages.extend(events);
        }
    }
    *world.resource_mut() = messages;
    batch.len()
}
