//! The systems that run the engine.

use ecs_core::{Entity, World};
use ecs_query::{Removed, ResMut};
use ecs_schedule::{Dt, EventWriter, Phase, ScheduleError, Scheduler};
use gameplay_effects::{Actor, EffectError, Effects, Rules};

use super::{Gameplay, GameplayEvent};

// Saves know systems by name, so these never change.
const ADVANCE: &str = "gameplay.advance";
const PUBLISH: &str = "gameplay.publish";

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
) -> Result<(), EffectError> {
    for entity in removed.read() {
        // The entity may have an actor again, whose effects must stay. An empty edit has the engine
        // look at that one, and let go of the old one if they differ.
        if gameplay.actor(entity).is_err() || gameplay.edit(entity, |_| Ok(())).is_err() {
            gameplay.forget(entity);
        }
    }
    let outcome = gameplay.effects.advance(&mut gameplay.actors, dt.duration());
    events.extend(gameplay.effects.drain_events());
    outcome
}

fn publish(mut effects: ResMut<Effects<Entity>>, mut events: EventWriter<GameplayEvent>) {
    events.extend(effects.drain_events());
}
