use gameplay_stats::{
    EnumDef, GroupRule, MaxChange, ModifierId, PoolDef, StatId, StatModifier as M, StatRules,
    Stats, StatsSave,
};

use crate::{base, hash, refusal};

// Every later release must load these two as they are.
const TEXT: &str = include_str!("../data/stats-v1.ron");
const BINARY: &[u8] = include_bytes!("../data/stats-v1.postcard");

fn rules() -> StatRules {
    let pool = |policy| PoolDef::new("max_health").on_max_change(policy);
    StatRules::builder()
        .attribute("力量", base(10))
        .attribute("max_health", base("100 + 20 * 力量"))
        .pool("health", pool(MaxChange::KeepRatio))
        .pool("mana", pool(MaxChange::KeepMissing))
        .pool("rage", pool(MaxChange::KeepCurrent))
        .flag("invincible", false)
        .enumeration("skill", EnumDef::new(["slash", "flee", "dance"]))
        .group("aura", GroupRule::Highest)
        .tag("state.mounted")
        .tag("spell.fire")
        .build()
        .unwrap()
}

/// The actor in the fixtures, who has one of everything.
fn hero() -> Stats {
    let mut hero = Stats::with_bases(&rules(), [("力量", 12)]).unwrap();
    hero.set_base("skill", "dance").unwrap();
    hero.change("max_health", 0.1).unwrap();
    for pool in ["health", "mana", "rage"] {
        hero.change(pool, -40.0).unwrap();
    }
    hero.add_tag("state.mounted").unwrap();
    let gone = hero.add(M::add("力量", 99.0)).unwrap();
    hero.remove(gone);
    for modifier in [
        M::percent_add("max_health", 0.1).group("aura").source("\"Bob's\"\nbanner"),
        M::add("力量", 3.0).requires(&["state"]).blocked_by(&["spell"]),
        M::mul("力量", 1.5).channel(-2).for_tags(&["spell.fire"]),
        M::override_with("invincible", true).priority(7),
        M::override_with("skill", "flee").source("fear"),
    ] {
        hero.add(modifier).unwrap();
    }
    hero
}

fn load_text(text: &str) -> Result<Stats, String> {
    load(&ron::from_str(text).map_err(|error| error.to_string())?)
}

fn load_binary(bytes: &[u8]) -> Result<Stats, String> {
    load(&postcard::from_bytes(bytes).map_err(|error| error.to_string())?)
}

fn load(save: &StatsSave) -> Result<Stats, String> {
    Stats::load(&rules(), save).map(|(stats, _)| stats).map_err(|error| error.to_string())
}

#[test]
fn version_1_saves_load_to_the_same_bits_and_hash() {
    for loaded in [load_text(TEXT), load_text(&TEXT.replace('\n', "\r\n")), load_binary(BINARY)] {
        let loaded = loaded.unwrap();
        assert_eq!((&loaded, hash(&loaded)), (&hero(), hash(&hero())));
        assert_eq!((loaded["力量"], loaded.variant("skill")), (15.0, Ok("flee")));
    }
}

#[test]
fn saves_are_still_written_as_version_1() {
    let save = hero().save();
    let config = ron::ser::PrettyConfig::new().depth_limit(3).new_line("\n");
    let text = ron::ser::to_string_pretty(&save, config).unwrap();
    let bytes = postcard::to_allocvec(&save).unwrap();
    assert!(text.lines().eq(TEXT.lines()), "{text}");
    assert_eq!(bytes, BINARY);
}

#[test]
fn saved_handles_stay_good() {
    let (strength, banner): (StatId, ModifierId) = ron::from_str("(215590778112762, 1)").unwrap();
    assert_eq!(ron::to_string(&rules().stat("力量").unwrap()).unwrap(), "215590778112762");
    let mut hero = load_text(TEXT).unwrap();
    assert!(hero.remove(banner));
    assert_eq!((hero[strength], hero["max_health"]), (15.0, 400.1));
}

#[test]
fn a_newer_save_is_refused_as_newer() {
    let error = refusal(ron::from_str::<StatsSave>("(version: 2, future: [])"));
    assert!(error.contains("has version 2, which is newer than the 1"), "{error}");
    assert!(load_binary(&[&[2], &BINARY[1..]].concat()).is_err());
    assert_eq!(postcard::from_bytes(BINARY), Ok(StatsSave::VERSION));
}

#[test]
fn what_no_game_could_have_saved_is_refused_with_the_cause() {
    for (good, bad, cause) in [
        ("Offset(0.1)", "Offset(inf)", "a base is not finite"),
        ("Set(Number(12.0))", "Set(Number(NaN))", "a base is not finite"),
        ("Number(1.5)", "Number(NaN)", "a modifier is not finite"),
        ("\"rage\", (value: ", "\"rage\", (value: -", "a pool is not within 0 and its max"),
        ("(KeepRatio, ", "(KeepRatio, 9", "a pool is not within 0 and its max"),
        ("\"mana\"", "\"health\"", "a stat is listed twice"),
        ("id: 1,", "id: 3,", "modifiers are out of order"),
        ("id: 1,", "id: 2,", "two modifiers have one id"),
        ("next_modifier: 6", "next_modifier: 5", "an id is out of range"),
        ("next_modifier: 6", "next_modifier: 18446744073709551615", "an id is out of range"),
    ] {
        let error = load_text(&TEXT.replace(good, bad)).unwrap_err();
        assert_eq!(error, format!("the save is corrupt: {cause}"), "{bad}");
    }
}

#[test]
fn a_save_with_too_many_modifiers_is_refused() {
    let line = TEXT.lines().find(|line| line.contains("id: 1,")).unwrap();
    let error = load_text(&TEXT.replace(line, &line.repeat(Stats::MAX_MODIFIERS))).unwrap_err();
    assert_eq!(error, "the save is corrupt: an actor has too many modifiers");
}

#[test]
fn a_cut_save_is_always_refused() {
    for end in 0..BINARY.len() {
        assert!(load_binary(&BINARY[..end]).is_err(), "{end}");
    }
    for (end, _) in TEXT.trim_end().char_indices() {
        assert!(load_text(&TEXT[..end]).is_err(), "{end}");
    }
}

#[test]
fn a_flipped_bit_is_refused_or_gives_a_sound_actor() {
    type Loader = fn(&[u8]) -> Result<Stats, String>;
    let (mut refused, mut loaded) = (0, 0);
    let from_text = |bytes: &[u8]| load_text(&String::from_utf8_lossy(bytes));
    let formats: [(_, Loader); 2] = [(BINARY, load_binary), (TEXT.as_bytes(), from_text)];
    for (save, load) in formats {
        for bit in 0..save.len() * 8 {
            let mut bytes = save.to_vec();
            bytes[bit / 8] ^= 1 << (bit % 8);
            let Ok(hero) = load(&bytes) else {
                refused += 1;
                continue;
            };
            loaded += 1;
            for (name, value) in hero.iter() {
                assert!(value.is_finite() && hero.explain(name).unwrap().value == value, "{bit}");
                assert!(hero.max(name).map_or(true, |max| (0.0..=max).contains(&value)), "{bit}");
            }
            assert_eq!(Stats::load(hero.rules(), &hero.save()), Ok((hero, vec![])), "{bit}");
        }
    }
    assert!(refused > 1_000 && loaded > 1_000, "{refused} {loaded}");
}

#[test]
fn a_huge_length_reserves_little_memory() {
    // Version 1, then a list of 2^62 bases.
    let bytes = [1, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x80, 0x40];
    let used = allocation_counter::measure(|| assert!(load_binary(&bytes).is_err()));
    assert!(used.bytes_max <= 1 << 20, "{used:?}");
}
