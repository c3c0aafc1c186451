//! Fighters choose an ability and begin to cast it. The rules do the rest.

use abilitykit::GameplayReader;
use abilitykit::prelude::*;

use super::components::{Casting, Class, Target};
use super::movement::Free;
use super::playbook::Playbook;

/// A fighter with an enemy in reach chooses the first of its abilities that the rules allow.
///
/// Asking changes nothing, so all threads can ask at once. Their commands are applied in the order
/// of the fighters, whichever thread gave them.
pub(super) fn choose(
    mut fighters: Query<(Entity, &Class, &Target), Free>,
    book: Res<Playbook>,
    gameplay: GameplayReader,
    mut commands: Commands,
) {
    fighters.par_for_each_with(&mut commands, |(fighter, &class, target), commands| {
        let Target { enemy: Some(enemy), in_reach: true } = *target else { return };
        let own = book.abilities(class);
        let supports = own.supports.iter().map(|&ability| Casting { ability, target: fighter });
        let attacks = own.attacks.iter().map(|&ability| Casting { ability, target: enemy });
        // An error counts as a choice, so that `begin` meets it too and reports it.
        let is_refused = |cast: &Casting| matches!(gameplay.refusal(cast.by(fighter)), Ok(Some(_)));
        if let Some(cast) = supports.chain(attacks).find(|cast| !is_refused(cast)) {
            commands.insert_one(fighter, cast);
        }
    });
}

pub(super) fn begin(
    casters: Query<(Entity, &Casting), Added<Casting>>,
    mut gameplay: Gameplay,
    mut commands: Commands,
) -> SystemResult {
    for (caster, cast) in &casters {
        // What an earlier fighter began may have made this one's choice void.
        if gameplay.apply(cast.by(caster))? != Outcome::Casting {
            commands.remove_one::<Casting>(caster);
        }
    }
    Ok(())
}

pub(super) fn end(
    mut events: EventReader<GameplayEvent>,
    casters: Query<(), With<Casting>>,
    mut commands: Commands,
) {
    for event in events.read() {
        if matches!(event.kind, EventKind::CastEnded(_)) && casters.contains(event.target) {
            commands.remove_one::<Casting>(event.target);
        }
    }
}

impl Casting {
    fn by(self, caster: Entity) -> Application<'static, Entity> {
        Application::new(self.ability, self.target).source(caster)
    }
}
