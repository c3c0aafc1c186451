//! Hosts, and actors that come, go and turn up where they should not.

use std::collections::HashMap;

use gameplay_stats::Stats;

use crate::game::*;

const HASTE: &str = r#"
    "haste": (duration: 5, stacking: (), grants: ["quick"], modifiers: [(attribute: "speed", op: Add, value: 20)]),
    "regen": (period: 1, changes: [(attribute: "health", by: 5)])"#;

#[test]
fn slices_maps_and_collections_of_units_are_hosts() {
    struct Unit(Actor);
    impl AsRef<Actor> for Unit {
        fn as_ref(&self) -> &Actor {
            &self.0
        }
    }
    impl AsMut<Actor> for Unit {
        fn as_mut(&mut self) -> &mut Actor {
            &mut self.0
        }
    }
    fn hasten<H: Host + ?Sized>(rules: &Rules, host: &mut H, id: H::Id) -> f64 {
        Effects::new(rules).apply(host, Application::new("haste", id)).unwrap();
        host.actor(id).unwrap()["speed"]
    }
    let rules = rules(HASTE);
    let new = || Actor::new(&rules);
    assert_eq!(hasten(&rules, &mut [new(), new()][..], 1), 120.0);
    assert_eq!(hasten(&rules, &mut vec![Unit(new())], 0), 120.0);
    assert_eq!(hasten(&rules, &mut HashMap::from([("orc", new())]), "orc"), 120.0);
}

#[test]
fn the_host_hears_only_of_actors_whose_values_moved() {
    let mut game = Game::new(HASTE);
    game.cast(ANN, "haste", HERO);
    assert_eq!(std::mem::take(&mut game.actors.changed), 1 << HERO);
    game.cast(BOB, "haste", HERO);
    game.cast(BOB, "regen", ANN);
    game.set_base(BOB, "speed", 100.0);
    game.advance(4.0);
    assert_eq!(game.actors.changed, 0);
    game.set_wet(BOB, true);
    assert_eq!(game.actors.changed, 1 << BOB);
}

#[test]
fn a_missing_or_foreign_actor_is_an_error() {
    let mut game = Game::new(HASTE);
    let missing = game.try_apply(Application::new("haste", HERO).source(7));
    assert_eq!(missing.unwrap_err().to_string(), "there is no actor 7");
    game.actors.all.insert(7, Actor::new(&rules(HASTE)));
    assert_eq!(
        game.try_apply(Application::new("haste", 7)),
        Err(EffectError::ForeignActor("7".into()))
    );
}

#[test]
fn a_clone_under_another_id_is_refused_until_it_is_forgotten() {
    let mut game = Game::new(HASTE);
    game.apply("haste");
    game.actors.all.insert(7, game[HERO].clone());
    assert_eq!(
        game.try_apply(Application::new("regen", 7)),
        Err(EffectError::MisplacedActor("7".into()))
    );
    game.effects.forget(&mut game.actors, 7);
    game.cast(7, "regen", 7);
    assert_eq!((game[7]["speed"], game[7].has_tag("quick")), (100.0, Ok(false)));
    assert_eq!(game.list(), ["haste x1 5s"]);
}

#[test]
fn an_actor_made_from_the_stats_of_another_has_none_of_its_effects() {
    let mut game = Game::new(HASTE);
    game.set_base(HERO, "speed", 7.0);
    game.apply("haste");
    assert_eq!(Actor::from(Stats::clone(&game[HERO]))["speed"], 7.0);
}

#[test]
fn forgetting_ends_an_actors_effects_and_timers() {
    let mut game = Game::new(HASTE);
    game.apply("haste");
    game.log();
    game.effects.forget(&mut game.actors, HERO);
    assert_eq!(game.log(), ["0 #0 haste TargetGone"]);
    assert_eq!((game[HERO]["speed"], game.effects.next_due()), (100.0, None));
}

#[test]
fn an_actor_that_vanishes_or_is_replaced_leaves_nothing_to_its_successor() {
    let mut game = Game::new(HASTE);
    for target in [HERO, ANN, BOB] {
        game.cast(target, "regen", target);
    }
    game.actors.all.remove(&HERO);
    game.spawn(ANN);
    game.spawn(BOB);
    game.log();
    game.effects.set_pool(&mut game.actors, BOB, "health", 1.0).unwrap();
    game.advance(9.0);
    let log = [
        "0 #2 regen TargetGone",
        "0 #2 - health=1",
        "1 #0 regen TargetGone",
        "1 #1 regen TargetGone",
    ];
    assert_eq!(game.log(), log);
}
