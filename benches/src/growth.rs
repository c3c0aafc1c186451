//! Jobs whose cost could grow faster than they do. Each says how many steps it took.

#![expect(clippy::missing_panics_doc, reason = "the rules are fixed, and valid")]

use std::time::Duration;

use abilitykit::effects::{Actor, Application, Effects, Rules, WithNear};

const RULES: &str = r#"(
    attributes: { "power": (base: 10), "armor": () },
    pools: { "health": (max: 1e12) },
    effects: {
        "aura": (
            duration: 10, capture: Live, stacking: (by: Source), grants: ["inspired"],
            modifiers: [(attribute: "armor", op: Add, value: "0.1 * source.power")],
        ),
        "drain": (duration: 10, period: 1, capture: Live, changes: [(attribute: "health", by: "-source.power")]),
        "fading": (duration: 1e6, modifiers: [(attribute: "armor", op: Add, value: 5, decay: ())]),
        "ghost": (duration: 10, strategies: [(strategy: "state.set", key: "movement", value: "Ghost")]),
        "hit": (changes: [(attribute: "health", by: -1)]),
        "thorns": (triggers: [(on: Received("hit"), apply: "prick", to: Other)]),
        "prick": (changes: [(attribute: "health", by: -1)]),
        "nova": (triggers: [(on: Apply, apply: "hit", to: Near(set: "all", random: true))]),
        "sting": (duration: 10, stacking: (limit: 4000, expiry: Each)),
        "purge": (dispels: [(tag: "sting")]),
        "bolt": (cast: (windup: 1, interrupted_by: ["stunned"])),
        "stun": (duration: 1, grants: ["stunned"]),
        "quake": (triggers: [(on: Apply, apply: "stun", to: Near(set: "all"))]),
    },
)"#;

/// A job's name, its two sizes, what prepares it, and the job, which can be repeated.
pub type Job = (&'static str, [usize; 2], fn(&mut Crowd), fn(&mut Crowd) -> usize);

/// All the jobs.
pub const JOBS: [Job; 10] = [
    (
        "Refresh a live aura, all on all",
        [20, 80],
        |_| (),
        |crowd| {
            let size = crowd.size;
            (0..size * size).map(|pair| crowd.apply("aura", pair / size, pair % size)).sum()
        },
    ),
    (
        "Refresh a live aura on each follower",
        [10_000, 100_000],
        |_| (),
        |crowd| crowd.spread("aura"),
    ),
    (
        "Hit a source with followers",
        [1000, 10_000],
        |crowd| _ = crowd.spread("drain"),
        |crowd| (0..1000).map(|_| crowd.apply("hit", 1, 0)).sum(),
    ),
    (
        "Step each decay on one actor",
        [400, 4000],
        |crowd| _ = crowd.pile("fading"),
        |crowd| {
            crowd.effects.advance(&mut crowd.actors, Duration::from_millis(100)).unwrap();
            crowd.size
        },
    ),
    (
        "Add strategies to one actor",
        [400, 4000],
        |_| (),
        |crowd| {
            crowd.effects.forget(&mut crowd.actors, 0);
            crowd.pile("ghost")
        },
    ),
    (
        "Hit an actor among others with listeners",
        [1000, 10_000],
        |crowd| _ = crowd.spread("thorns"),
        |crowd| (0..1000).map(|_| crowd.apply("hit", 1, 0)).sum(),
    ),
    (
        "Fire each listener on one actor",
        [400, 4000],
        |crowd| _ = crowd.pile("thorns"),
        |crowd| crowd.apply("hit", 1, 0) * crowd.size,
    ),
    (
        "Hit each in an area",
        [10_000, 100_000],
        |_| (),
        |crowd| crowd.apply("nova", 0, 0) * crowd.size,
    ),
    (
        "Add stacks with their own timers, and dispel them",
        [400, 4000],
        |_| (),
        |crowd| crowd.pile("sting") * crowd.apply("purge", 0, 0),
    ),
    (
        "Cast at one actor, and be interrupted",
        [1000, 10_000],
        |_| (),
        |crowd| {
            let casts = (1..=crowd.size).map(|caster| crowd.apply("bolt", caster, 0)).sum();
            crowd.apply("quake", 0, 0);
            crowd.effects.advance(&mut crowd.actors, Duration::from_secs(1)).unwrap();
            casts
        },
    ),
];

/// Actor 0, and as many others as the job's size.
#[derive(Debug)]
pub struct Crowd {
    effects: Effects<usize>,
    actors: Vec<Actor>,
    size: usize,
}

impl Crowd {
    /// A crowd with no effects.
    pub fn new(size: usize) -> Self {
        let rules = Rules::from_ron(RULES).unwrap();
        Self { effects: Effects::new(&rules), actors: vec![Actor::new(&rules); size + 1], size }
    }

    /// Says that it was one step.
    fn apply(&mut self, effect: &str, source: usize, target: usize) -> usize {
        let mut host = WithNear::new(&mut self.actors, |actors, _, found| {
            found.extend(0..actors.len());
            true
        });
        let outcome =
            self.effects.apply(&mut host, Application::new(effect, target).source(source));
        assert_eq!(outcome.unwrap().refusal(), None);
        1
    }

    /// Actor 0 applies an effect to each of the others.
    fn spread(&mut self, effect: &str) -> usize {
        (1..=self.size).map(|target| self.apply(effect, 0, target)).sum()
    }

    /// Actor 0 applies an effect to itself, as often as there are others.
    fn pile(&mut self, effect: &str) -> usize {
        (0..self.size).map(|_| self.apply(effect, 0, 0)).sum()
    }
}
