//! A cast goes through wind-up, release and recovery, unless a stun interrupts it.

use abilitykit::prelude::*;

use super::components::{
    Cast, Class, Interrupted, Ready, Recovery, Release, Stunned, Target, WindUp,
};
use super::movement::Free;
use super::playbook::Playbook;
use super::score::Scores;

/// The seconds that a fighter needs after a cast.
const RECOVERY: f32 = 0.6;
/// And after one that was interrupted.
const STAGGER: f32 = 1.5;

/// A fighter with an enemy in reach starts on the first ability that the rules allow it.
pub(super) fn begin(
    fighters: Query<(Entity, &Target), Free>,
    book: Res<Playbook>,
    gameplay: Gameplay,
    mut commands: Commands,
) -> SystemResult {
    for (fighter, target) in &fighters {
        let Target { enemy: Some(enemy), in_reach: true } = *target else { continue };
        let actor = gameplay.actor(fighter)?;
        let hurt = actor[book.health] < actor.max(book.health)? / 2.0;
        let supports = if hurt { &book.supports[..] } else { &[] };
        let supports = supports.iter().map(|&ability| Cast { ability, target: fighter });
        let attacks = book.attacks.iter().map(|&ability| Cast { ability, target: enemy });
        for cast in supports.chain(attacks) {
            if gameplay.refusal(cast.by(fighter))?.is_none() {
                commands.remove_one::<Ready>(fighter);
                commands.insert(fighter, (cast, WindUp(actor[book.cast_time] as f32)));
                break;
            }
        }
    }
    Ok(())
}

pub(super) fn interrupt(
    stunned: Query<Entity, (Added<Stunned>, With<WindUp>)>,
    mut commands: Commands,
) {
    for fighter in &stunned {
        commands.remove::<(Cast, WindUp)>(fighter);
        commands.insert(fighter, (Interrupted, Recovery(STAGGER)));
    }
}

pub(super) fn wind_up(mut casters: Query<(Entity, &mut WindUp)>, dt: Dt, mut commands: Commands) {
    let dt = dt.seconds();
    casters.for_each(|(caster, mut left)| {
        left.0 -= dt;
        if left.0 <= 0.0 {
            commands.remove_one::<WindUp>(caster);
            commands.insert_one(caster, Release);
        }
    });
}

/// The cost is paid and the cooldown starts only now, and only if the ability takes.
pub(super) fn release(
    casters: Query<(Entity, &Cast, &Class), With<Release>>,
    mut gameplay: Gameplay,
    mut scores: ResMut<Scores>,
    mut commands: Commands,
) -> SystemResult {
    for (caster, cast, &class) in &casters {
        // The target may have fallen, and a save may have been loaded under rules without the ability.
        let still_on = gameplay.actor(cast.target).is_ok()
            && gameplay.rules().effect_name(cast.ability).is_some();
        if still_on && gameplay.apply(cast.by(caster))?.refusal().is_none() {
            scores.of(class).casts += 1;
        }
        commands.remove::<(Cast, Release)>(caster);
        commands.insert_one(caster, Recovery(RECOVERY));
    }
    Ok(())
}

pub(super) fn recover(mut resting: Query<(Entity, &mut Recovery)>, dt: Dt, mut commands: Commands) {
    let dt = dt.seconds();
    resting.for_each(|(fighter, mut left)| {
        left.0 -= dt;
        if left.0 <= 0.0 {
            commands.remove::<(Recovery, Interrupted)>(fighter);
            commands.insert_one(fighter, Ready);
        }
    });
}

impl Cast {
    fn by(self, caster: Entity) -> Application<'static, Entity> {
        Application::new(self.ability, self.target).source(caster)
    }
}
