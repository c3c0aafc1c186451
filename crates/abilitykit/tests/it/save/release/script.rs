//! The games that release 0.1 saved, and how they play on.
//!
//! That release ran this file to write `data/release-0.1`, so what it does cannot change.

use std::collections::BTreeMap;
use std::fmt::{Debug, Write};
use std::hash::{Hash, Hasher};
use std::time::Duration;

use abilitykit::ecs::StateHasher;
use abilitykit::effects::{ActorId, Event, Host};
use abilitykit::modifiers::StrategyState;
use abilitykit::prelude::*;

use crate::save::game::Game;

const RULES: &str = include_str!("../../../data/release-0.1/rules.ron");

/// How far the clock moves at a time.
const STEP: Duration = Duration::from_millis(750);

pub(crate) fn rules() -> Rules {
    Rules::from_ron(RULES).unwrap()
}

/// Stats with every kind of base, pool and modifier.
pub(crate) fn stats(rules: &Rules) -> Stats {
    let mut stats = Stats::new(rules.stats());
    stats.add_tag("class.mage").unwrap();
    stats.set_base("stance", "прыжок").unwrap();
    stats.set_base("hidden", false).unwrap();
    stats.change("gold", 12.5).unwrap();
    stats.set_pool("health", 768.0).unwrap();
    stats.set_pool("mana", 48.0).unwrap();
    // Both pools are now scaled from an earlier max.
    stats.set_base("power", 32).unwrap();
    let lost = stats.add(StatModifier::add("speed", 1.0)).unwrap();
    for modifier in [
        StatModifier::add("wit", 4.0).source("amulet \"of\" 智"),
        StatModifier::add("power", 8.0).for_tags(&["fire"]),
        StatModifier::percent_add("armor", 0.5).group("plate").source("mail"),
        StatModifier::percent_add("armor", 0.25).group("plate").source("helm"),
        StatModifier::mul("speed", 0.5).channel(-2).requires(&["state.wet"]),
        StatModifier::add("speed", 32.0).group("luck").blocked_by(&["state.stun"]),
        StatModifier::override_with("stance", "calm").priority(-1).requires(&["state.wet"]),
    ] {
        stats.add(modifier).unwrap();
    }
    stats.remove(lost);
    stats
}

/// What the stats show, as they are and after each of a few changes.
pub(crate) fn play_stats(mut stats: Stats) -> String {
    let changes: [fn(&mut Stats); 5] = [
        |_| {},
        |stats| stats.reset_base("power").unwrap(),
        |stats| assert!(stats.add_tag("state.wet").unwrap()),
        |stats| assert_eq!(stats.remove_source("amulet \"of\" 智"), 1),
        |stats| _ = stats.add(StatModifier::add("armor", 2.0)).unwrap(),
    ];
    let lines = changes.map(|change| {
        change(&mut stats);
        let mut hasher = StateHasher::new();
        stats.hash(&mut hasher);
        format!("hash {:016x}: {}\n", hasher.finish(), values(&stats))
    });
    lines.concat()
}

/// A place where effects run: a world, or an engine with a map of actors.
pub(crate) trait Stage {
    type Id: ActorId + Debug;

    fn spawn(&mut self, actor: Actor) -> Self::Id;
    /// Drops an actor, and does not tell the engine.
    fn despawn(&mut self, id: Self::Id);
    fn step(&mut self);
    fn act(&mut self, act: Act<Self::Id>);
    fn events(&mut self) -> Vec<Event<Self::Id>>;
    /// The hashes, and all that the actors show.
    fn describe(&mut self) -> String;
    fn ids(&mut self) -> Vec<Self::Id>;
}

/// One call of the engine. An application has its effect, source and target.
pub(crate) enum Act<Id> {
    Apply(&'static str, Id, Id),
    Remove(&'static str, Id),
    Unstack(&'static str, Id),
    Wet(Id, bool),
    SetBase(Id, &'static str, f64),
    Reload(Rules),
}

/// Plays up to the save. On the way comes every kind of event, refusal and end.
pub(crate) fn prepare(stage: &mut impl Stage) {
    use Act::*;
    let early = Rules::from_ron(&RULES.replace("// \"fad\"", "\"fad\"")).unwrap();
    stage.act(Reload(early.clone()));
    let states = StrategyState::new().with_state("move", "Walk").with_state("jumps", 1);
    let mage = stage.spawn(Actor::from(stats(&early)));
    let scout = stage.spawn(Actor::new(&early).with_states(states));
    let [knight, ogre, sapper, ghost] = [(); 4].map(|()| stage.spawn(Actor::new(&early)));
    let first = [
        Apply("fad", mage, mage),
        Reload(rules()),
        Apply("bolt", mage, ogre),
        Apply("burn", mage, ogre),
        Apply("hex", mage, ogre),
        Apply("hex", knight, scout),
        Apply("banner", mage, knight),
        Apply("banner", sapper, ogre),
        Apply("leash", knight, ogre),
        Apply("leash", sapper, scout),
        Apply("fuse", sapper, ogre),
        Apply("fuse", mage, knight),
        Apply("spark", sapper, knight),
        Apply("chill", sapper, sapper),
        Apply("spark", sapper, sapper),
        Apply("ward", knight, knight),
        Apply("ward", knight, knight),
        Apply("hex", mage, knight),
        Apply("dash", scout, scout),
        Apply("dash", scout, scout),
        Apply("wings", scout, scout),
        Apply("misfit", scout, scout),
        Remove("misfit", scout),
        Apply("spring", scout, scout),
        Apply("spring", scout, scout),
        Apply("spring", scout, scout),
        Unstack("spring", scout),
        Apply("venom", scout, ogre),
        Apply("chill", mage, ogre),
        Apply("chill", mage, ogre),
        Apply("chill", knight, ogre),
    ];
    first.into_iter().for_each(|act| stage.act(act));
    stage.despawn(sapper);
    stage.step();
    stage.step();
    let second = [
        Apply("ritual", knight, ogre),
        Wet(mage, true),
        Apply("ritual", mage, ogre),
        Wet(mage, false),
        Apply("finish", mage, knight),
        Apply("mark", mage, knight),
        Apply("mark", mage, knight),
        Apply("mark", mage, knight),
        Wet(knight, true),
        Apply("finish", mage, knight),
        Wet(knight, false),
        Apply("finish", mage, knight),
        Apply("cleanse", mage, knight),
        Apply("meteor", mage, ogre),
        Apply("bargain", mage, ogre),
        Apply("blink", mage, ogre),
        Apply("windfall", mage, ogre),
        Wet(scout, true),
        Wet(scout, false),
        Apply("venom", scout, ogre),
        Apply("mark", mage, ogre),
    ];
    second.into_iter().for_each(|act| stage.act(act));
    stage.step();
    let last = [
        Apply("stun", ogre, scout),
        Apply("burn", scout, knight),
        Apply("venom", knight, ogre),
        Apply("dash", ghost, ghost),
        Apply("hex", mage, ghost),
        Apply("leash", ghost, mage),
        Apply("fuse", ghost, scout),
    ];
    last.into_iter().for_each(|act| stage.act(act));
    // The save finds the engine still holding this one's effects and cooldowns.
    stage.despawn(ghost);
}

/// Plays on from the save, and writes down all that happens.
pub(crate) fn play_on(stage: &mut impl Stage) -> String {
    use Act::*;
    let [mage, scout, knight, ogre] = stage.ids()[..] else { panic!("four actors are left") };
    let mut acts = [
        SetBase(mage, "wit", 12.0),
        Apply("dash", scout, scout),
        Apply("venom", scout, ogre),
        SetBase(knight, "power", 48.0),
        Apply("mark", mage, ogre),
        Apply("mark", mage, ogre),
        Apply("bolt", scout, knight),
        Remove("banner", knight),
        Apply("cleanse", mage, ogre),
        Apply("hex", mage, scout),
        Remove("dash", scout),
    ]
    .into_iter();
    let (rules, mut text) = (rules(), stage.describe());
    for step in 1..=16 {
        stage.step();
        for Event { time, target, effect, source, kind, .. } in stage.events() {
            let effect = effect.map_or("-", |effect| rules.effect_name(effect).unwrap_or("?"));
            let kind = serde_json::to_string(&kind).unwrap();
            writeln!(text, "{time:?} {source:?} {effect} {target:?} {kind}").unwrap();
        }
        if step % 2 == 0 {
            text += &stage.describe();
        }
        acts.next().into_iter().for_each(|act| stage.act(act));
    }
    text
}

fn run<H: Host>(effects: &mut Effects<H::Id>, host: &mut H, act: Act<H::Id>) {
    match act {
        Act::Apply(effect, source, target) => {
            let caller: &[_] = match effect {
                "dash" => &[("push", 128.0)],
                "fuse" => &[("charge", 3.0)],
                _ => &[],
            };
            let application = Application::new(effect, target).source(source).level(2);
            let _outcome = effects.apply(host, application.caller(caller)).unwrap();
        }
        Act::Remove(effect, target) => assert_eq!(effects.remove(host, target, effect), Ok(1)),
        Act::Unstack(effect, target) => {
            let effect = effects.rules().effect(effect).unwrap();
            let instance = effects.active(target).find(|it| it.effect == effect).unwrap().instance;
            assert_eq!(effects.remove_stacks(host, target, instance, 1), Ok(1));
        }
        Act::Wet(id, wet) => {
            let edit = effects.edit(host, id, |stats| match wet {
                true => stats.add_tag("state.wet"),
                false => stats.remove_tag("state.wet"),
            });
            assert_eq!(edit, Ok(true));
        }
        Act::SetBase(id, stat, value) => effects.set_base(host, id, stat, value).unwrap(),
        Act::Reload(rules) => drop(effects.reload(host, &rules)),
    }
}

fn values(stats: &Stats) -> String {
    let values = stats.iter().map(|(name, value)| format!("{name} {value}, "));
    format!("{}fire {}", values.collect::<String>(), stats.get_for("power", ["fire"]).unwrap())
}

fn describe<H: Host<Id: Debug>>(effects: &Effects<H::Id>, host: &H) -> String {
    let mut text = format!("engine {:016x} at {:?}\n", effects.state_hash(host), effects.now());
    for id in host.ids() {
        let actor = host.actor(id).unwrap();
        let states = ["move", "jumps"].map(|key| actor.states().get(key));
        let cooldowns = ["dash", "global"].map(|name| effects.cooldown_left(id, name).unwrap());
        writeln!(text, "  {id:?}: {}; {states:?}; {cooldowns:?}", values(&actor)).unwrap();
        for active in effects.active(id) {
            let name = effects.rules().effect_name(active.effect).unwrap();
            let (stacks, source, left) = (active.stacks, active.source, active.left);
            writeln!(text, "    {name} x{stacks} from {source:?}, {left:?} left").unwrap();
        }
    }
    text
}

/// An engine with no ECS.
pub(crate) struct Bare {
    pub(crate) effects: Effects<u32>,
    pub(crate) actors: BTreeMap<u32, Actor>,
}

impl Bare {
    pub(crate) fn new() -> Self {
        Self { effects: Effects::new(&rules()), actors: BTreeMap::new() }
    }
}

impl Stage for Bare {
    type Id = u32;

    fn spawn(&mut self, actor: Actor) -> u32 {
        let id = 100 + self.actors.len() as u32;
        self.actors.insert(id, actor);
        id
    }

    fn despawn(&mut self, id: u32) {
        self.actors.remove(&id);
    }

    fn step(&mut self) {
        self.effects.advance(&mut self.actors, STEP).unwrap();
    }

    fn act(&mut self, act: Act<u32>) {
        run(&mut self.effects, &mut self.actors, act);
    }

    fn events(&mut self) -> Vec<Event<u32>> {
        self.effects.drain_events().collect()
    }

    fn describe(&mut self) -> String {
        describe(&self.effects, &self.actors)
    }

    fn ids(&mut self) -> Vec<u32> {
        self.actors.keys().copied().collect()
    }
}

/// The events that `listen` has read. It runs only while the world has this, so until then all
/// events stay pending.
#[derive(Default)]
struct Heard(Vec<GameplayEvent>);

fn listen(mut events: EventReader<GameplayEvent>, mut heard: ResMut<Heard>) {
    heard.0.extend(events.read());
}

/// The game of the other tests, with gameplay installed.
pub(crate) fn world() -> Game {
    let mut game = Game::new(12);
    Gameplay::register(&mut game.registry).unwrap();
    game.registry.ignore_resource::<Heard>("heard").unwrap();
    Gameplay::install(&mut game.world, &mut game.scheduler, &rules()).unwrap();
    let listen = game.scheduler.add_named(Phase::PostUpdate, "listen", listen).unwrap();
    game.scheduler.run_if(listen, |world| world.resource::<Heard>().is_ok()).unwrap();
    game.scheduler.attach(&mut game.world);
    game
}

/// That game at the moment of the save.
pub(crate) fn prepared_world() -> Game {
    let mut game = world();
    (0..40).for_each(|input| game.play(input));
    game.world.spawn((stats(&rules()),));
    prepare(&mut game);
    game
}

/// As [`play_on`], and then with changes to every kind of state.
pub(crate) fn play_world(game: &mut Game) -> String {
    game.world.insert_resource(Heard::default());
    let text = play_on(game);
    (40..60).for_each(|input| game.play(input));
    format!("{text}world {:016x}\n", game.hash())
}

impl Stage for Game {
    type Id = Entity;

    fn spawn(&mut self, actor: Actor) -> Entity {
        self.world.spawn((actor,))
    }

    fn despawn(&mut self, id: Entity) {
        self.world.despawn(id).unwrap();
    }

    fn step(&mut self) {
        self.scheduler.update(&mut self.world, STEP).unwrap();
    }

    fn act(&mut self, act: Act<Entity>) {
        let mut gameplay = Gameplay::of(&mut self.world).unwrap();
        let (effects, host) = gameplay.split();
        run(effects, host, act);
    }

    fn events(&mut self) -> Vec<GameplayEvent> {
        std::mem::take(&mut self.world.resource_mut::<Heard>().unwrap().0)
    }

    fn describe(&mut self) -> String {
        let hash = self.hash();
        let mut gameplay = Gameplay::of(&mut self.world).unwrap();
        let (effects, host) = gameplay.split();
        format!("world {hash:016x}\n{}", describe(effects, host))
    }

    fn ids(&mut self) -> Vec<Entity> {
        // The entities of `prepare` are of one kind, so they come in the order of their spawning.
        self.world.iter::<(Entity, &Actor)>().map(|(entity, _)| entity).collect()
    }
}
