//! The jobs about timed effects as a Bevy game. A frame is a whole `App::update`.

use std::hint::black_box;
use std::time::Duration;

use abilitykit_bevy::effects::EffectId;
use abilitykit_bevy::prelude::*;
use abilitykit_bevy::stats::StatId;
use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::Time;
use workloads::gameplay::*;
use workloads::{Trial, digest};

/// How the game hears of events.
pub(crate) enum Listener {
    /// Events are off.
    None,
    Messages,
    Observer,
}

#[derive(Resource)]
struct Battle {
    actors: Vec<Entity>,
    effects: [EffectId; EFFECTS],
    attributes: [StatId; EFFECTS],
    plan: Vec<(Entity, u32)>,
    frame: usize,
    applies: bool,
    read: u64,
}

/// The same work as [`Campaign::trial`], for this many actors.
pub(crate) fn trial(actors: usize, churn: bool, listener: Listener) -> Box<dyn Trial> {
    let rules =
        with_abilitykit_gameplay::effect_rules(if churn { FRAMES as u32 * FRAME_MS } else { DAYS });
    let mut app = App::new();
    app.init_resource::<Time>()
        .add_plugins(GameplayPlugin::with_rules(rules.clone()).in_schedule(Update))
        .add_systems(Update, apply_due.after(GameplaySystems::Advance));
    match listener {
        Listener::None => _ = app.world_mut().gameplay(|gameplay| gameplay.set_event_limit(0)),
        Listener::Messages => _ = app.add_systems(Update, read_messages.after(apply_due)),
        Listener::Observer => {
            _ = app.add_observer(|event: On<GameplayEvent>| _ = black_box(*event))
        }
    }
    let actors: Vec<_> = app.world_mut().spawn_batch(vec![NewActor::new(); actors]).collect();
    let plan = plan(actors.len()).into_iter();
    let battle = Battle {
        plan: plan.map(|(actor, effect)| (actors[actor as usize], effect)).collect(),
        actors,
        effects: std::array::from_fn(|n| rules.effect(PRIMARY[n].0).unwrap()),
        attributes: std::array::from_fn(|n| rules.stats().stat(PRIMARY[n].0).unwrap()),
        frame: 0,
        applies: true,
        read: 0,
    };
    app.insert_resource(battle);
    frames(&mut app);
    app.world_mut().resource_mut::<Battle>().applies = churn;
    workloads::trial(app, |app, _| frames(app), checksum)
}

fn frames(app: &mut App) -> u64 {
    for _ in 0..FRAMES {
        app.world_mut().resource_mut::<Time>().advance_by(Duration::from_millis(FRAME_MS.into()));
        app.update();
    }
    std::mem::take(&mut app.world_mut().resource_mut::<Battle>().read)
}

fn apply_due(mut gameplay: Gameplay, battle: ResMut<Battle>) {
    let Battle { effects, attributes, plan, frame, applies, read, .. } = battle.into_inner();
    let due = plan.chunks(plan.len() / FRAMES).nth(*frame % FRAMES).filter(|_| *applies);
    for &(actor, effect) in due.unwrap_or_default() {
        let effect = effect as usize;
        *read = read.wrapping_add(gameplay.actor(actor).unwrap()[attributes[effect]].to_bits());
        gameplay.apply(Application::new(effects[effect], actor)).unwrap();
    }
    *frame += 1;
}

fn read_messages(mut events: MessageReader<GameplayEvent>) {
    events.read().for_each(|event| _ = black_box(*event));
}

fn checksum(app: &mut App) -> u64 {
    let Battle { actors, attributes, .. } = app.world().resource();
    let actors = actors.iter().map(|&actor| app.world().get::<Actor>(actor).unwrap());
    digest(actors.flat_map(|actor| attributes.map(|attribute| actor[attribute].to_bits())))
}
