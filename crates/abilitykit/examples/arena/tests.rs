//! The arena as its users run it, and its battle under a counting allocator.

use std::collections::BTreeSet;
use std::fs;
use std::process::ExitCode;

use abilitykit::effects::RonFile;
use abilitykit::prelude::*;
use clap::Parser;

use crate::battle::{Battle, Class, FRAMES_A_SECOND, Scores, own_rules};
use crate::options::Options;

const RULES: &str = include_str!("rules.ron");

/// What the arena prints if it succeeds, or else its error.
fn arena(line: &str, paths: &[&str]) -> Result<String, String> {
    let words = ["arena"].into_iter().chain(line.split(' ')).chain(paths.iter().copied());
    let options = Options::try_parse_from(words).map_err(|error| error.to_string())?;
    let (mut out, mut errors) = (Vec::new(), Vec::new());
    let code = crate::run(&options, &mut out, &mut errors);
    assert_eq!(code == ExitCode::SUCCESS, errors.is_empty());
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if errors.is_empty() { Ok(text(out)) } else { Err(text(errors)) }
}

fn hash(line: &str, paths: &[&str]) -> String {
    let output = arena(line, paths).unwrap();
    output.lines().last().unwrap().strip_prefix("state hash: ").unwrap().into()
}

/// Calls `test` with the path of a file that does not exist yet.
fn with_file<R>(name: &str, test: impl FnOnce(&str) -> R) -> R {
    let folder = tempfile::tempdir().unwrap();
    test(folder.path().join(name).to_str().unwrap())
}

fn under_rules(text: &str) -> Result<String, String> {
    with_file("mine.ron", |path| {
        fs::write(path, text).unwrap();
        arena("--fighters 40 --seconds 5 --rules", &[path])
    })
}

fn fight(battle: &mut Battle, seconds: u32) {
    (0..seconds * FRAMES_A_SECOND).for_each(|_| battle.step().unwrap());
}

fn casts(battle: &Battle) -> u64 {
    let scores = battle.world.resource::<Scores>().unwrap();
    scores.classes.iter().map(|(_, score)| score.casts).sum()
}

#[test]
fn the_hash_depends_on_the_seed_and_never_on_the_threads() {
    let run = |options| hash(&format!("--fighters 400 --seconds 8 {options}"), &[]);
    let alone = run("--seed 7 --threads 1");
    assert_eq!(run("--seed 7 --threads 2"), alone);
    assert_eq!(run("--seed 7 --threads 5"), alone);
    assert_ne!(run("--seed 8 --threads 1"), alone);
}

#[test]
fn a_saved_and_resumed_run_ends_as_the_straight_run_does() {
    let straight = hash("--fighters 200 --seconds 16", &[]);
    for name in ["battle.ron", "battle.save"] {
        with_file(name, |path| {
            let saved = hash("--fighters 200 --seconds 9 --save", &[path]);
            assert_eq!(hash("--seconds 0 --load", &[path]), saved);
            hash("--seconds 3 --load", &[path, "--save", path]);
            assert_eq!(hash("--seconds 4 --load", &[path]), straight);
        });
    }
}

#[test]
fn a_save_in_the_frame_of_a_death_loses_nothing() {
    let fallen = |battle: &Battle| battle.world.resource::<Scores>().unwrap().losses;
    let rules = own_rules().unwrap();
    let [mut straight, mut resumed] = [(); 2].map(|()| Battle::new(&rules).unwrap());
    straight.muster(60, 3).unwrap();
    for _ in 0..5 {
        let before = fallen(&straight);
        while fallen(&straight) == before {
            straight.step().unwrap();
        }
        with_file("battle.save", |path| {
            straight.save(path.as_ref()).unwrap();
            assert!(resumed.load(path.as_ref()).unwrap().is_empty());
        });
        for _ in 0..2 {
            assert_eq!(resumed.hash().unwrap(), straight.hash().unwrap());
            [&mut straight, &mut resumed].into_iter().for_each(|battle| fight(battle, 1));
        }
    }
}

#[test]
fn a_save_loads_under_other_rules_and_says_what_they_lack() {
    let output = with_file("battle.save", |save| {
        hash("--fighters 40 --seconds 5 --save", &[save]);
        with_file("mine.ron", |rules| {
            let renamed = RULES.replace("swift boots", "sandals").replace("\"strike\"", "\"jab\"");
            fs::write(rules, renamed.replace("\"rogue\"", "\"thief\"")).unwrap();
            arena("--seconds 5 --load", &[save, "--rules", rules]).unwrap()
        })
    });
    assert!(output.lines().any(|line| line.starts_with("warning") && line.contains("swift boots")));
}

/// That arena wrote it with `--fighters 12 --seconds 6`.
#[test]
fn a_save_of_version_0_1_loads_and_the_fight_goes_on() {
    let save = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/release-0.1/arena.bin");
    let mut battle = Battle::new(&own_rules().unwrap()).unwrap();
    battle.load(save.as_ref()).unwrap();
    assert_eq!((battle.world.len(), battle.seconds().unwrap()), (12, 6));
    let before = casts(&battle);
    fight(&mut battle, 5);
    assert!(before > 0 && casts(&battle) > before + 12);
}

#[test]
fn a_fighter_whose_cast_the_new_rules_lack_goes_on_fighting() {
    // With only this attack and no deaths, a fighter that stayed in its lost cast would never act.
    let rules =
        RULES.replace("100 + 10 * strength", "1000000").replace("\"attack\", \"only", "\"only");
    let mut old = Battle::new(&Rules::from_ron(&rules).unwrap()).unwrap();
    old.muster(2, 1).unwrap();
    fight(&mut old, 5);
    let renamed = Rules::from_ron(&rules.replace("\"strike\"", "\"jab\"")).unwrap();
    let mut new = Battle::new(&renamed).unwrap();
    let losses = with_file("battle.save", |path| {
        old.save(path.as_ref()).unwrap();
        new.load(path.as_ref()).unwrap()
    });
    assert!(losses.iter().any(|loss| loss.contains("strike")), "{losses:?}");
    fight(&mut new, 3);
    assert!(casts(&new) >= casts(&old) + 4);
}

#[test]
fn the_combat_of_the_rules_gives_the_numbers_of_its_scenario() {
    let scenario = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/arena/rules.test.ron");
    RonFile::open(scenario).scenario().unwrap().run().unwrap();
}

#[test]
fn a_missing_or_cut_save_is_an_error_that_names_it() {
    with_file("battle.save", |path| {
        assert!(arena("--load", &[path]).unwrap_err().contains(path));
        hash("--fighters 10 --seconds 1 --save", &[path]);
        fs::write(path, &fs::read(path).unwrap()[..100]).unwrap();
        assert!(arena("--load", &[path]).unwrap_err().contains(path));
    });
}

#[test]
fn a_missing_rules_file_is_an_error_that_names_it() {
    let error = with_file("absent.ron", |path| arena("--rules", &[path])).unwrap_err();
    assert!(error.contains("absent.ron") && error.contains("no such file"), "{error}");
}

#[test]
fn a_malformed_rules_file_gets_its_name_line_and_cause() {
    for (good, bad, cause) in [
        ("cooldown: 7", "coldown: 7", "did you mean `cooldown`?"),
        ("5 * intellect", "5 * intelect", "did you mean `intellect`?"),
        ("duration: 1.2,", "duration: 1.2;", "`;`"),
    ] {
        let line = RULES.lines().position(|line| line.contains(good)).unwrap() + 1;
        let error = under_rules(&RULES.replace(good, bad)).unwrap_err();
        assert!(error.contains(&format!("mine.ron:{line}:")) && error.contains(cause), "{error}");
    }
}

#[test]
fn rules_that_lack_what_the_game_reads_are_refused_before_the_battle() {
    for (good, bad, cause) in [
        ("\"reach\"", "\"range\"", "`reach`"),
        ("[\"class\"]", "[]", "`class`"),
        ("\"enemies\"", "\"foes\"", "`foes`"),
    ] {
        let error = under_rules(&RULES.replace(good, bad)).unwrap_err();
        assert!(error.contains("mine.ron") && error.contains(cause), "{error}");
    }
}

#[test]
fn a_new_class_needs_no_code() {
    let output =
        under_rules(&RULES.replace("// Classes", r#""农民": (tags: ["class"]),"#)).unwrap();
    assert!(output.contains("  农民\n") && output.contains("move_speed = "), "{output}");
}

#[test]
fn an_ability_of_one_class_is_cast_by_no_other() {
    let rules = own_rules().unwrap();
    let mut battle = Battle::new(&rules).unwrap();
    battle.muster(100, 1).unwrap();
    let mut seen = BTreeSet::new();
    for _ in 0..5 {
        fight(&mut battle, 1);
        let effects = battle.world.resource::<Effects<Entity>>().unwrap();
        for (fighter, class) in battle.world.iter::<(Entity, &Class)>() {
            let pair = effects.cast(fighter).map(|cast| [cast.effect, class.0]);
            seen.extend(pair.map(|pair| pair.map(|effect| rules.effect_name(effect).unwrap())));
        }
    }
    let users = |ability| Vec::from_iter(seen.iter().filter(|it| it[0] == ability).map(|it| it[1]));
    assert_eq!([users("bash"), users("venom")], [["knight"], ["rogue"]]);
    assert!(users("strike").len() > 1);
}

#[test]
fn every_effect_of_the_rules_is_used_and_the_battle_keeps_its_size() {
    fn note(mut events: EventReader<GameplayEvent>, mut unused: ResMut<Vec<EffectId>>) {
        for event in events.read().filter(|event| matches!(event.kind, EventKind::Applied { .. })) {
            unused.retain(|&effect| Some(effect) != event.effect);
        }
    }
    let rules = own_rules().unwrap();
    assert_eq!(rules.warnings(), []);
    let mut battle = Battle::new(&rules).unwrap();
    battle.world.resource_mut::<Effects<Entity>>().unwrap().set_event_filter(|_| true);
    battle.world.insert_resource(rules.effects().map(|(effect, _)| effect).collect::<Vec<_>>());
    battle.scheduler.add(Phase::PostUpdate, note).unwrap();
    battle.muster(200, 1).unwrap();
    for _ in 0..15 * FRAMES_A_SECOND {
        battle.step().unwrap();
        assert_eq!((battle.world.len(), battle.scheduler.skipped_commands()), (200, &[][..]));
    }

    let unused = battle.world.resource::<Vec<EffectId>>().unwrap().iter();
    assert_eq!(unused.filter_map(|&effect| rules.effect_name(effect)).collect::<Vec<_>>(), [""; 0]);
    for (_, score) in &battle.world.resource::<Scores>().unwrap().classes {
        assert!(score.kills > 0 && score.fallen > 0 && score.interrupted > 0);
    }
}

/// The allocations and the deaths in ten seconds of a battle that has already run for a minute.
fn allocations(rules: &str) -> (u64, u64) {
    let fallen =
        |battle: &Battle| battle.world.resource::<Scores>().unwrap().losses.iter().sum::<u64>();
    // The allocator counts one thread's calls, so the whole frame must run on one.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    pool.install(|| {
        let mut battle = Battle::new(&Rules::from_ron(rules).unwrap()).unwrap();
        let mustering = allocation_counter::measure(|| battle.muster(200, 1).unwrap());
        assert!(mustering.count_total > 0, "the allocator must be counting");
        fight(&mut battle, 60);
        let before = fallen(&battle);
        let counted = allocation_counter::measure(|| fight(&mut battle, 10));
        (counted.count_total, fallen(&battle) - before)
    })
}

#[test]
fn a_warmed_up_frame_allocates_nothing_while_nobody_is_born() {
    assert_eq!(allocations(&RULES.replace("100 + 10 * strength", "1000000")), (0, 0));
}

/// A recruit's list of modifiers starts empty, and grows with its class, its gear and its wounds.
#[test]
fn only_recruits_allocate() {
    let (allocations, recruits) = allocations(RULES);
    assert!(recruits > 50 && allocations <= 3 * recruits, "{allocations} for {recruits} recruits");
}
