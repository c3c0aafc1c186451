//! Fighters fall, are looted and leave the field.

use abilitykit::prelude::*;

use super::components::Fallen;
use super::field::Dice;
use super::playbook::Playbook;

pub(super) fn fall(
    mut events: EventReader<GameplayEvent>,
    book: Res<Playbook>,
    mut commands: Commands,
) {
    for event in events.read() {
        if event.kind == EventKind::PoolEmptied(book.health) {
            commands.insert_one(event.target, Fallen { killer: event.source });
        }
    }
}

/// A killer finds a piece of gear, and swaps it in if it suits.
pub(super) fn loot(
    fallen: Query<&Fallen, Added<Fallen>>,
    book: Res<Playbook>,
    mut dice: ResMut<Dice>,
    mut gameplay: Gameplay,
) -> SystemResult {
    for killer in fallen.iter().filter_map(|fallen| fallen.killer) {
        // Poison can outlive the poisoner.
        if gameplay.actor(killer).is_ok()
            && let Some(item) = dice.pick(&book.gear)
        {
            gameplay.apply(Application::new(item, killer))?;
        }
    }
    Ok(())
}

/// Despawning is all it takes: a fighter's effects and cooldowns go with it.
pub(super) fn bury(fallen: Query<Entity, With<Fallen>>, mut commands: Commands) {
    fallen.iter().for_each(|fighter| commands.despawn(fighter));
}
