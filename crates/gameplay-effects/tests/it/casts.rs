//! Casts and charges, as a game reads, saves and reloads them.

use crate::game::*;

const SPELLS: &str = r#"
    "drain": (
        duration: 4, period: 1, changes: [(attribute: "health", by: "-caller.rate")],
        cast: (windup: 2, channel: true, recovery: 1, grants: ["busy"], interrupted_by: ["state.wet"]),
        triggers: [(on: Interrupt, apply: "mark", to: Source)],
    ),
    "mark": (changes: [(attribute: "mark", by: 1)]),
    "dash": (cooldown: 5, charges: "power / 4"),
"#;

fn draining() -> Game {
    let mut game = Game::new(SPELLS);
    let drain = Application::new("drain", ANN).source(HERO).caller(&[("rate", 3.0)]);
    assert_eq!(game.try_apply(drain), Ok(Outcome::Casting));
    game
}

fn bar(game: &Game) -> Option<(CastPhase, f64, f64)> {
    let cast = game.effects.cast(HERO)?;
    Some((cast.phase, cast.elapsed.as_secs_f64(), cast.left?.as_secs_f64()))
}

#[test]
fn a_cast_bar_follows_each_phase_through_saves() {
    let mut game = draining();
    for (time, expected) in [
        (0.5, Some((CastPhase::Windup, 0.5, 1.5))),
        (2.5, Some((CastPhase::Channel, 1.0, 3.0))),
        (3.25, Some((CastPhase::Recovery, 0.25, 0.75))),
        (0.75, None),
    ] {
        game.advance(time);
        let bytes = postcard::to_allocvec(&game.save()).unwrap();
        let (mut loaded, save) = (Game::new(SPELLS), postcard::from_bytes(&bytes).unwrap());
        loaded.effects.load(&mut loaded.actors, &save).unwrap();
        assert_eq!((bar(&loaded), loaded.hash(), bytes[0]), (expected, game.hash(), 2));
        assert_eq!(
            loaded.effects.state_digest(&loaded.actors),
            game.effects.state_digest(&game.actors)
        );
        assert_eq!(loaded[HERO].has_tag("busy"), Ok(expected.is_some()));
        game = loaded;
    }
    assert_eq!(game[ANN]["health"], 88.0);
    let mut life = game.log();
    life.retain(|line| line.contains("Cast"));
    assert_eq!(life, ["0 #0 drain CastBegan", "2 #0 drain CastReleased", "7 #0 drain CastEnded"]);
}

#[test]
fn a_tag_from_the_game_interrupts() {
    let mut game = draining();
    game.advance(3.0);
    game.set_wet(HERO, true);
    assert_eq!((bar(&game), game.effects.active(ANN).len(), game[HERO]["mark"]), (None, 0, 1.0));
}

#[test]
fn a_target_that_vanishes_unannounced_ends_the_cast_without_triggers() {
    let mut game = draining();
    game.actors.all.remove(&ANN);
    game.advance(2.0);
    assert_eq!(
        (bar(&game), game[HERO].has_tag("busy"), game[HERO]["mark"]),
        (None, Ok(false), 0.0)
    );
}

#[test]
fn a_reload_keeps_a_cast_or_reports_it() {
    let mut game = draining();
    game.advance(1.0);
    let slower = rules(&SPELLS.replace("windup: 2", "windup: 9").replace("\"busy\"", "\"rapt\""));
    assert!(game.effects.reload(&mut game.actors, &slower).is_empty());
    assert_eq!(
        (bar(&game), game[HERO].has_tag("rapt")),
        (Some((CastPhase::Windup, 1.0, 1.0)), Ok(true))
    );

    game.log();
    let report = game.effects.reload(&mut game.actors, &rules(r#""drain": ()"#));
    assert!(report.to_string().contains("cast `drain`"), "{report}");
    assert_eq!((bar(&game), game.log()), (None, vec!["1 #0 drain CastEnded".to_owned()]));
}

#[test]
fn a_channel_that_is_none_after_a_reload_frees_its_caster_and_leaves_its_instance() {
    let mut game = draining();
    game.advance(3.0);
    let plain = rules(&SPELLS.replace("channel: true,", ""));
    let report = game.effects.reload(&mut game.actors, &plain);
    assert!(report.to_string().contains("cast `drain`"), "{report}");
    assert_eq!((bar(&game), game.effects.active(ANN).len()), (None, 1));
}

#[test]
fn a_preview_skips_the_windup() {
    let game =
        Game::new(r#""bolt": (cast: (windup: 2), changes: [(attribute: "health", by: -5)])"#);
    let preview =
        game.effects.preview(&game.actors, Application::new("bolt", ANN).source(HERO)).unwrap();
    assert_eq!((preview.outcome, preview.target["health"]), (Outcome::Casting, 95.0));
}

#[test]
fn an_action_bar_reads_charges() {
    let mut game = Game::new(SPELLS);
    let charges = |game: &Game| {
        let charges = game.effects.charges(&game.actors, Application::new("dash", HERO)).unwrap();
        (charges.ready, charges.max, charges.next.as_secs())
    };
    assert_eq!(charges(&game), (2, 2, 0));
    game.apply("dash");
    game.advance(1.0);
    game.apply("dash");
    assert_eq!(charges(&game), (0, 2, 4));
    assert!(game.effects.cooldowns(HERO).map(|(_, left)| left.as_secs()).eq([4, 9]));

    // With one charge, both recharges must end.
    game.set_base(HERO, "power", 4.0);
    let refused = game.apply("dash");
    assert_eq!(game.why(refused), "the cooldown `dash` has 9 s left");
    game.effects.set_cooldown_left(&mut game.actors, HERO, "dash", seconds(1.0)).unwrap();
    assert!(game.effects.cooldowns(HERO).map(|(_, left)| left.as_secs()).eq([1, 6]));
    game.set_base(HERO, "power", 3.0);
    assert_eq!(game.apply("dash"), Outcome::Refused(Refusal::NoCharges));
}
