//! Text saves that someone has edited.

use abilitykit::ecs::{LoadError, LoadMode, LoadReport, SnapshotRegistry};
use abilitykit::prelude::*;
use abilitykit::save::{self, Format};

const RULES: &str = r#"(
    attributes: { "vigor": (base: 100) },
    pools: {
        "health": (max: "vigor", on_max_change: KeepRatio),
        "mana": (max: "vigor", on_max_change: KeepMissing),
    },
)"#;

/// Saves 50 entities with stats or actors, of which 37v0 has 150 health and 140 mana out of 200,
/// both scaled from a max of 100. Then loads that with one edit, and returns the entity's stats.
fn edited(actors: bool, from: &str, to: &str) -> Result<(Stats, LoadReport), LoadError> {
    let rules = Rules::from_ron(RULES).unwrap();
    let (mut world, mut scheduler, mut registry) =
        (World::new(), Scheduler::new(), SnapshotRegistry::new());
    Gameplay::install(&mut world, &mut scheduler, &rules).unwrap();
    Gameplay::register(&mut registry).unwrap();
    let mut all = vec![Stats::new(rules.stats()); 50];
    all[37].set_pool("health", 75.0).unwrap();
    all[37].set_pool("mana", 40.0).unwrap();
    all[37].set_base("vigor", 200).unwrap();
    let spawn =
        |stats| if actors { world.spawn((Actor::from(stats),)) } else { world.spawn((stats,)) };
    let hero = all.into_iter().map(spawn).collect::<Vec<_>>()[37];

    let bytes = save::encode(&registry.save(&mut world, &mut scheduler).unwrap(), Format::Ron);
    let text = String::from_utf8(bytes.unwrap()).unwrap();
    assert_eq!(text.matches(from).count(), 1);
    let text = text.replace(from, to);
    let report =
        save::load(&registry, &mut world, &mut scheduler, LoadMode::Replace, text.as_bytes())?;
    let stats = world.get::<Stats>(hero).or(world.get::<Actor>(hero).map(|actor| &**actor));
    Ok((stats.unwrap().clone(), report))
}

#[test]
fn an_edited_pool_counts_though_it_was_scaled_from_an_earlier_max() {
    for actors in [false, true] {
        for (from, pools) in [("value: 150.0", [20.0, 140.0]), ("value: 140.0", [150.0, 20.0])] {
            let (stats, report) = edited(actors, from, "value: 20.0").unwrap();
            assert_eq!(([stats["health"], stats["mana"]], report.losses()), (pools, &[][..]));
        }
    }
}

#[test]
fn an_error_names_the_entity_and_the_stat() {
    for actors in [false, true] {
        let error = edited(actors, "value: 150.0", "value: 750.0").unwrap_err().to_string();
        assert!(error.ends_with("its max: `health`, in entity 37v0"), "{error}");
    }
    let error = edited(false, "value: 150.0", "value: full").unwrap_err().to_string();
    assert!(error.contains("37v0") && error.contains("(line "), "{error}");
}
