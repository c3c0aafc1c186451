//! The lists that the checks hold the repository to. Paths are relative to its root.

/// The commit of the release whose programs must keep working.
pub(crate) const RELEASE: &str = "171f564e38f93d94895092ab3b837999c0025af0";

/// Its API listings, from `git archive RELEASE 'crates/*/public-api.txt' | tar -xO | gzip -9n`.
pub(crate) const RELEASED_API: &str = "xtask/released-api.txt.gz";

/// The only files in which `unsafe` may appear. Each starts with `#![allow(unsafe_code, reason = "...")]`
/// or the same with `expect`.
#[rustfmt::skip]
pub(crate) const UNSAFE_MODULES: &[&str] = &[
    "crates/abilitykit-bevy/src/access.rs",
    "crates/abilitykit-bevy/src/lookup.rs",
    "crates/abilitykit-playground/src/exports.rs",
    "crates/ecs-core/src/prefetch.rs",
    "crates/ecs-core/src/snapshot/save/cast.rs",
    "crates/ecs-core/src/storage/arena.rs",
    "crates/ecs-core/src/storage/batch.rs",
    "crates/ecs-core/src/storage/column.rs",
    "crates/ecs-core/src/storage/exclusive.rs",
    "crates/ecs-core/src/storage/fields.rs",
    "crates/ecs-core/src/storage/mod.rs",
    "crates/ecs-core/src/storage/mirror.rs",
    "crates/ecs-core/src/storage/packed.rs",
    "crates/ecs-core/src/storage/queue.rs",
    "crates/ecs-core/src/storage/resources.rs",
    "crates/ecs-core/src/storage/shared.rs",
    "crates/ecs-core/src/storage/values.rs",
    "crates/ecs-derive/src/query.rs",
    "crates/ecs-query/src/filter.rs",
    "crates/ecs-query/src/term.rs",
    "crates/ecs-query/src/typed/data/component.rs",
    "crates/ecs-query/src/typed/data/composite.rs",
    "crates/ecs-query/src/typed/data/derived.rs",
    "crates/ecs-query/src/typed/data/mod.rs",
    "crates/ecs-query/src/typed/each.rs",
    "crates/ecs-query/src/typed/iter.rs",
    "crates/ecs-query/src/typed/parallel.rs",
    "crates/ecs-query/src/typed/param.rs",
    "crates/ecs-query/src/typed/query.rs",
    "crates/ecs-query/src/typed/reader.rs",
    "crates/ecs-query/src/typed/slices.rs",
    "crates/ecs-query/src/typed/spread.rs",
    "crates/ecs-query/src/typed/world.rs",
    "crates/modifiers-core/src/dispatch.rs",
    "benches/peers/flecs/src/get.rs",
    "benches/peers/flecs/src/heap.rs",
    "benches/peers/runner/src/heap.rs",
    "benches/peers/workloads/src/avx2.rs",
    "xtask/determinism/src/lib.rs",
];

/// The Bevy plugin, which `cargo xtask bevy` checks.
pub(crate) const BEVY_PLUGIN: &str = "crates/abilitykit-bevy";

/// Cargo workspaces besides the main one. They have heavy dependencies, so `ci` only checks their format.
#[rustfmt::skip]
pub(crate) const SIDE_WORKSPACES: &[&str] = &[
    "benches/fuzz",
    "benches/peers",
    BEVY_PLUGIN,
    "crates/gameplay-effects/hosts",
];

/// Each crate in `crates/`, and the crates of this repository that it may depend on.
pub(crate) const LAYERS: &[(&str, &[&str])] = &[
    ("ecs-core", &[]),
    // Only its tests depend on these.
    ("ecs-derive", &["ecs-core", "ecs-query", "ecs-schedule"]),
    ("ecs-query", &["ecs-core"]),
    ("ecs-schedule", &["ecs-core", "ecs-query"]),
    ("modifiers-core", &[]),
    ("modifiers-magnitude", &["modifiers-core"]),
    ("modifiers-strategy", &["modifiers-core"]),
    ("gameplay-stats", &["modifiers-core", "modifiers-magnitude", "modifiers-strategy"]),
    ("rules-syntax", &[]),
    (
        "gameplay-effects",
        &[
            "modifiers-core",
            "modifiers-magnitude",
            "modifiers-strategy",
            "gameplay-stats",
            "rules-syntax",
        ],
    ),
    ("abilitykit-bevy", &["modifiers-strategy", "gameplay-stats", "gameplay-effects"]),
    (
        "abilitykit",
        &[
            "ecs-core",
            "ecs-derive",
            "ecs-query",
            "ecs-schedule",
            "modifiers-core",
            "modifiers-magnitude",
            "modifiers-strategy",
            "gameplay-stats",
            "rules-syntax",
            "gameplay-effects",
        ],
    ),
    ("abilitykit-lab", &["abilitykit"]),
    ("abilitykit-cli", &["abilitykit", "abilitykit-lab"]),
    ("abilitykit-playground", &["abilitykit", "abilitykit-lab"]),
];

/// Each folder of `gameplay-effects`, and the other folders there that it may use.
pub(crate) const EFFECTS_FOLDERS: &[(&str, &[&str])] = &[
    ("rules", &[]),
    ("load", &["rules"]),
    ("engine", &["rules"]),
    ("save", &["rules", "engine"]),
    ("scenario", &["rules", "load", "engine", "save"]),
    ("editor", &["rules", "load", "scenario"]),
];

/// The crates below the facade, which need only `core` and `alloc`.
pub(crate) const NO_STD_CRATES: &[&str] = &[
    "ecs-core",
    "ecs-query",
    "ecs-schedule",
    "modifiers-core",
    "modifiers-magnitude",
    "modifiers-strategy",
    "gameplay-stats",
    "rules-syntax",
    "gameplay-effects",
];

/// The crates whose tests run under the sanitizers.
pub(crate) const SANITIZED_CRATES: &[&str] = &["ecs-core", "ecs-query", "ecs-schedule"];
