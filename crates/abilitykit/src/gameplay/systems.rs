//! The systems that run the engine.

use core::error::Error;
use core::fmt;

use ecs_core::{Entity, World};
use ecs_query::{Removed, ResMut};
use ecs_schedule::{Dt, EventWriter, Phase, ScheduleError, Scheduler, SystemResult};
use gameplay_effects::{Actor, Effects, Rules};

use super::{Gameplay, GameplayEvent};

// Saves know systems by name, so these never change.
const ADVANCE: &str = "gameplay.advance";
const PUBLISH: &str = "gameplay.publish";

/// How many of the events that come of time passing one frame keeps if nothing reads them.
const UNREAD_EVENTS: usize = 1 << 16;

/// How many it keeps for a reader: this many, or [`EVENTS_PER_ACTOR`] for each actor if that is more.
const READ_EVENTS: usize = 1 << 21;
const EVENTS_PER_ACTOR: usize = 64;

impl Gameplay<'_> {
    /// Gives `world` an engine for `rules`, as the resource `Effects<Entity>`, and adds the systems
    /// that run it. Call it before adding your own, so that these come first in their phases.
    ///
    /// | System | Phase | Does |
    /// |---|---|---|
    /// | `gameplay.advance` | `PreUpdate` | ends the effects of despawned actors, lets the frame's time pass, and sends the waiting [`GameplayEvent`]s |
    /// | `gameplay.publish` | `PostUpdate` | sends the events of all that was done since |
    ///
    /// So a reader in `PostUpdate` hears of this frame's ticks and of what `Update` applied. The
    /// engine's event limit is lifted, so that a busy frame loses none.
    ///
    /// Only a very long frame could make events without bound. Unless the game sets a limit of its
    /// own, the passing of one frame's time keeps the latest 2,097,152, or 64 for each actor if that
    /// is more, and `gameplay.advance` fails if a reader has lost any. With no reader it keeps 65,536.
    ///
    /// # Errors
    /// If the world or the scheduler has it already.
    pub fn install(
        world: &mut World,
        scheduler: &mut Scheduler,
        rules: &Rules,
    ) -> Result<(), ScheduleError> {
        if world.resource::<Effects<Entity>>().is_ok() {
            let cause = "the world has an engine already; `Gameplay::reload` changes its rules";
            return Err(ScheduleError::Failed { system: ADVANCE.into(), cause: cause.into() });
        }
        scheduler.add_named(Phase::PreUpdate, ADVANCE, advance)?;
        scheduler.add_named(Phase::PostUpdate, PUBLISH, publish)?;
        let mut effects = Effects::<Entity>::new(rules);
        effects.set_event_limit(usize::MAX);
        world.insert_resource(effects);
        // Or an actor that is despawned before the first frame would go unnoticed.
        scheduler.attach(world);
        Ok(())
    }
}

fn advance(
    mut gameplay: Gameplay,
    mut removed: Removed<Actor>,
    mut events: EventWriter<GameplayEvent>,
    dt: Dt,
) -> SystemResult {
    for entity in removed.read() {
        // The entity may have an actor again, whose effects must stay. An empty edit has the engine
        // look at that one, and let go of the old one if they differ.
        if gameplay.actor(entity).is_err() || gameplay.edit(entity, |_| Ok(())).is_err() {
            gameplay.forget(entity);
        }
    }
    let Gameplay { effects, mut actors } = gameplay;
    let (own_limit, lost_before) = (effects.event_limit(), effects.lost_events());
    if own_limit == usize::MAX {
        events.extend(effects.drain_events());
        effects.set_event_limit(match events.has_readers() {
            true => READ_EVENTS.max(actors.0.len().saturating_mul(EVENTS_PER_ACTOR)),
            false => UNREAD_EVENTS,
        });
    }
    let outcome = effects.advance(&mut actors, dt.duration());
    let (kept, lost) = (effects.event_limit(), effects.lost_events() - lost_before);
    effects.set_event_limit(own_limit);
    events.extend(effects.drain_events());
    outcome?;
    if lost > 0 && own_limit == usize::MAX && events.has_readers() {
        return Err(EventsLost { kept, lost }.into());
    }
    Ok(())
}

#[derive(Debug)]
struct EventsLost {
    kept: usize,
    lost: u64,
}

impl fmt::Display for EventsLost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { kept, lost } = self;
        write!(
            f,
            "one frame made more than {kept} events, so the first {lost} are lost; \
             pass its time in shorter frames, or give the engine an event filter or limit"
        )
    }
}

impl Error for EventsLost {}

fn publish(mut effects: ResMut<Effects<Entity>>, mut events: EventWriter<GameplayEvent>) {
    events.extend(effects.drain_events());
}
