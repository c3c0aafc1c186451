//! Fighters arrive, and get their class and gear.

use abilitykit::prelude::*;

use super::components::{Body, Class, Fallen, Position, Stunned, Target, Team, Velocity};
use super::field::{Dice, Field};
use super::playbook::Playbook;

/// How many pieces of gear a recruit is offered. The rules refuse those that do not suit it.
const OFFERS: usize = 4;

/// A new fighter, somewhere on the field.
pub(super) fn recruit(
    team: Team,
    rules: &Rules,
    book: &Playbook,
    field: &Field,
    dice: &mut Dice,
) -> impl Bundle + use<> {
    (
        Actor::new(rules),
        team,
        dice.pick(&book.classes).expect("a playbook has a class"),
        Position { x: dice.below(field.side), y: dice.below(field.side) },
        Velocity::default(),
        Body::default(),
        Target::default(),
    )
}

/// Each of the fallen is replaced, so the battle keeps its size for as long as it runs.
pub(super) fn reinforce(
    fallen: Query<&Team, Added<Fallen>>,
    effects: Res<Effects<Entity>>,
    (book, field): (Res<Playbook>, Res<Field>),
    mut dice: ResMut<Dice>,
    mut commands: Commands,
) {
    for &team in &fallen {
        commands.spawn(recruit(team, effects.rules(), &book, &field, &mut dice));
    }
}

pub(super) fn equip(
    recruits: Query<(Entity, &Class), Added<Class>>,
    book: Res<Playbook>,
    mut dice: ResMut<Dice>,
    mut gameplay: Gameplay,
) -> SystemResult {
    for (recruit, class) in &recruits {
        // A save may have been loaded under rules without the class.
        if gameplay.rules().effect_name(class.0).is_some() {
            gameplay.apply(Application::new(class.0, recruit))?;
        }
        for item in (0..OFFERS).filter_map(|_| dice.pick(&book.gear)) {
            gameplay.apply(Application::new(item, recruit))?;
        }
        gameplay.edit(recruit, |stats| {
            stats.fill_pools();
            Ok(())
        })?;
    }
    Ok(())
}

/// Brings the components that mirror stats up to date, for only those whose stats moved.
pub(super) fn mirror_stats(
    mut changed: Query<(Entity, &Actor, &mut Body, Option<&Stunned>), Changed<Actor>>,
    book: Res<Playbook>,
    mut commands: Commands,
) {
    changed.for_each(|(fighter, actor, mut body, stunned)| {
        *body = Body { speed: actor[book.move_speed] as f32, reach: actor[book.reach] as f32 };
        match (stunned, book.stunned.is_some_and(|tag| actor.has_tag(tag) == Ok(true))) {
            (None, true) => commands.insert_one(fighter, Stunned),
            (Some(_), false) => commands.remove_one::<Stunned>(fighter),
            _ => {}
        }
    });
}
