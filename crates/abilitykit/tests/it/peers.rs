//! A duel between peers, with all that combat has: a pipeline, rolls, a cast, a proc, an area and
//! arrows in flight. It is rolled back in every frame, its rules are reloaded, and a peer joins late.

use std::ops::Range;
use std::time::Duration;

// Whole modules, as a game may import them.
use abilitykit::ecs::*;
use abilitykit::effects::*;
use abilitykit::near::Grid;
use abilitykit::save::{self, Format};
use abilitykit::{Gameplay, GameplayEvent};
use serde::{Deserialize, Serialize};

const RULES: &str = r#"(
    attributes: { "power": (base: 10) },
    pools: { "health": (max: 10000) },
    kinds: { "duelist": (effects: ["kindling"]) },
    effects: {
        "hit": (inherits_tags: true, triggers: [
            (on: Apply, apply: "damage", caller: { "amount": "source.power * if(random() < 0.3, 2, 1)" }),
        ]),
        "damage": (inherits_tags: true, changes: [(attribute: "health", by: "-caller.amount")]),
        "kindling": (triggers: [(on: Sent("damage"), tags: ["fire"], chance: 0.5, apply: "burn", to: Other)]),
        "burn": (duration: 1, period: 0.3, stacking: (limit: 3, expiry: Each), triggers: [(on: Tick, apply: "hit")]),
        "nova": (tags: ["fire"], cooldown: 1, charges: 2, triggers: [
            (on: Apply, apply: "hit", to: Near(set: "enemies", of: Source, range: 3)),
        ]),
        "stun": (duration: 0.1, grants: ["stunned"]),
        "shoot": (cast: (windup: 0.2, interrupted_by: ["stunned"]), triggers: [(on: Apply, apply: "launch")]),
        "launch": (),
        "arrow": (tags: ["fire"], triggers: [(on: Apply, apply: "hit")]),
    },
)"#;

const BUTTONS: [&str; 3] = ["nova", "stun", "shoot"];
const RELOAD: u64 = 150;
const FRAMES: u64 = 300;

fn rules_after(frame: u64) -> Rules {
    let patched = RULES.replace("0.3", "0.4").replace("windup: 0.2", "windup: 0.3");
    Rules::from_ron(if frame >= RELOAD { &patched } else { RULES }).unwrap()
}

#[derive(Clone, Serialize, Deserialize)]
struct Duelist {
    side: usize,
    at: f32,
}

#[derive(Clone, Serialize, Deserialize)]
struct Arrow {
    hit: PreparedApplication<Entity>,
    target: Entity,
    frames: u32,
}

/// Each side's input, if it has arrived. It is a step, and perhaps a button.
struct Inputs([Option<usize>; 2]);

fn act(mut duelists: Query<(Entity, &mut Duelist)>, inputs: Res<Inputs>, mut gameplay: Gameplay) {
    let both: Vec<_> = duelists.entities().collect();
    duelists.for_each(|(source, mut duelist)| {
        let Some(input) = inputs.0[duelist.side] else { return };
        duelist.at = (duelist.at + (input % 3) as f32 - 1.0).clamp(0.0, 6.0);
        if let Some(&button) = BUTTONS.get(input) {
            let target = both[1 - duelist.side];
            gameplay.apply(Application::new(button, target).source(source)).unwrap();
        }
    });
}

fn launch(mut events: EventReader<GameplayEvent>, gameplay: Gameplay, mut commands: Commands) {
    for event in events.read().filter(|event| applies(event, gameplay.rules(), "launch")) {
        let arrow = Application::new("arrow", event.target).source(event.source.unwrap());
        let hit = gameplay.prepare(arrow).unwrap();
        commands.spawn((Arrow { hit, target: event.target, frames: 60 },));
    }
}

fn fly(mut arrows: Query<(Entity, &mut Arrow)>, mut gameplay: Gameplay, mut commands: Commands) {
    arrows.for_each(|(entity, mut arrow)| {
        arrow.frames -= 1;
        if arrow.frames == 0 {
            gameplay.apply_prepared(&arrow.hit, arrow.target).unwrap();
            commands.despawn(entity);
        }
    });
}

fn applies(event: &GameplayEvent, rules: &Rules, effect: &str) -> bool {
    matches!(event.kind, EventKind::Applied { .. }) && event.effect == rules.effect(effect).ok()
}

struct Peer {
    world: World,
    scheduler: Scheduler,
    registry: SnapshotRegistry,
}

/// Both hashes after a confirmed frame, and its events.
type Frame = ([u64; 2], Vec<GameplayEvent>);

impl Peer {
    fn new(rules: &Rules) -> Self {
        let (mut world, mut scheduler) = (World::new(), Scheduler::new());
        Gameplay::install(&mut world, &mut scheduler, rules).unwrap();
        let grid = Grid::new(3.0, |it: &Duelist| [it.at, 0.0, 0.0], |it: &Duelist| it.side as u32);
        Gameplay::answer_near(&mut world, grid);
        scheduler.add(Phase::Update, act).unwrap();
        scheduler.add(Phase::Update, fly).unwrap();
        scheduler.add(Phase::PostUpdate, launch).unwrap();
        for side in 0..2 {
            let duelist = world.spawn((Actor::new(rules), Duelist { side, at: 3.0 }));
            Gameplay::of(&mut world).unwrap().init_actor(duelist, "duelist").unwrap();
        }
        let mut registry = SnapshotRegistry::new();
        Gameplay::register(&mut registry).unwrap();
        registry.component::<Duelist>("duelist").unwrap().saved();
        registry.component::<Arrow>("arrow").unwrap().saved();
        registry.ignore_resource::<Inputs>("inputs").unwrap();
        Self { world, scheduler, registry }
    }

    /// Plays `frames` with each side's inputs this late. It leaves the last frame confirmed.
    fn play(&mut self, frames: Range<u64>, lags: [u64; 2]) -> Vec<Frame> {
        let Self { world, scheduler, registry } = self;
        let (lag, mut played) = (lags[0].max(lags[1]), Vec::new());
        let mut ring = CheckpointRing::new(lag as usize + 1);
        let mut confirmed = ConfirmedEvents::<GameplayEvent>::new(world);
        for now in frames.start..frames.end + lag {
            let first = now.saturating_sub(lag).max(frames.start);
            if first < now {
                ring.restore(first, registry, world, &mut *scheduler).unwrap();
            }
            for frame in first..frames.end.min(now + 1) {
                ring.capture(frame, registry, world, &mut *scheduler).unwrap();
                if frame == RELOAD {
                    assert!(Gameplay::of(world).unwrap().reload(&rules_after(frame)).is_empty());
                }
                let input = |side| fastrand::Rng::with_seed(2 * frame + side).u8(..24).into();
                let has_arrived = |side| frame + lags[side as usize] <= now;
                world.insert_resource(Inputs([0, 1].map(|it| has_arrived(it).then(|| input(it)))));
                scheduler.update(world, Duration::from_millis(20)).unwrap();
                confirmed.record(frame, world);
                let hashes = [registry.fast_hash(world).unwrap(), registry.hash(world).unwrap()];
                if frame + lag == now {
                    played.push((hashes, confirmed.confirm(frame).map(|(_, it)| it).collect()));
                }
            }
        }
        played
    }
}

#[test]
fn peers_that_roll_back_or_join_late_agree_in_every_frame_across_a_reload() {
    let rules = rules_after(0);
    let on_time = Peer::new(&rules).play(0..FRAMES, [0, 0]);
    let events = || on_time.iter().flat_map(|(_, events)| events);
    for effect in ["nova", "burn", "arrow"] {
        assert!(events().filter(|event| applies(event, &rules, effect)).count() > 3, "{effect}");
    }
    assert!(events().any(|event| event.kind == EventKind::CastEnded(CastEnd::Interrupted)));
    assert!(Peer::new(&rules).play(0..FRAMES, [5, 0]) == on_time);

    for (joins, format) in [(RELOAD - 10, Format::Ron), (RELOAD + 10, Format::Binary)] {
        let mut host = Peer::new(&rules);
        host.play(0..joins, [0, 2]);
        assert!(host.world.iter::<&Arrow>().next().is_some());
        let state = host.registry.save(&mut host.world, &mut host.scheduler).unwrap();
        let bytes = save::encode(&state, format).unwrap();

        let mut guest = Peer::new(&rules_after(joins));
        let Peer { world, scheduler, registry } = &mut guest;
        let report = save::load(registry, world, scheduler, LoadMode::Replace, &bytes).unwrap();
        assert_eq!(report.losses(), []);
        assert!(guest.play(joins..FRAMES, [3, 0]) == on_time[joins as usize..]);
    }
}

#[test]
fn a_reader_of_the_release_keeps_its_name_beside_the_effects_module() {
    let mut world = World::new();
    world.send_event(7_u8);
    let mut reader = Prepared::<EventReader<u8>>::new(&mut world).unwrap();
    assert!(reader.params(&mut world).unwrap().read().eq(&[7]));
}
