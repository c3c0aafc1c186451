use gameplay_stats::{StatModifier as M, Stats};

use crate::{actor, base, with_x};

fn hero() -> Stats {
    let rules = with_x(base(100)).attribute("double", base("2 * x"));
    let tags = ["spell.fire", "spell.frost", "area", "state.stun.hard", "state.stun.soft"];
    actor(tags.into_iter().fold(rules, |rules, tag| rules.tag(tag)))
}

#[test]
fn having_a_tag_counts_as_having_its_parents() {
    let mut hero = hero();
    assert_eq!([(); 2].map(|()| hero.add_tag("state.stun.hard")), [Ok(true), Ok(false)]);
    let has = |hero: &Stats| {
        ["state", "state.stun", "state.stun.soft"].map(|tag| hero.has_tag(tag).unwrap())
    };
    assert_eq!(has(&hero), [true, true, false]);

    hero.add_tag("state.stun.soft").unwrap();
    assert_eq!(hero.remove_tag("state.stun"), Ok(false));
    assert_eq!(hero.remove_tag("state.stun.hard"), Ok(true));
    assert_eq!(has(&hero), [true; 3]);
    hero.remove_tag("state.stun.soft").unwrap();
    assert_eq!(has(&hero), [false; 3]);
}

#[test]
fn a_conditional_modifier_follows_the_actors_tags() {
    let mut hero = hero();
    hero.add(M::add("x", 1.0).requires(&["state.stun"])).unwrap();
    hero.add(M::add("x", 10.0).blocked_by(&["state.stun"])).unwrap();
    assert_eq!(hero["double"], 220.0);
    hero.add_tag("state.stun.hard").unwrap();
    assert_eq!(hero["double"], 202.0);
}

#[test]
fn a_qualified_modifier_counts_only_in_reads_for_all_its_tags() {
    let mut hero = hero();
    hero.add(M::add("x", 1.0).for_tags(&["spell"])).unwrap();
    hero.add(M::add("x", 2.0).for_tags(&["spell.fire"])).unwrap();
    hero.add(M::add("x", 4.0).for_tags(&["spell.fire", "area"])).unwrap();
    let read = |tags: &[&str]| hero.get_for("x", tags).unwrap();
    assert_eq!([hero["x"], read(&[]), read(&["area"])], [100.0; 3]);
    assert_eq!([read(&["spell"]), read(&["spell.frost"])], [101.0; 2]);
    assert_eq!([read(&["spell.fire"]), read(&["area", "spell.fire"])], [103.0, 107.0]);
}

#[test]
fn a_qualified_read_reaches_through_formulas() {
    let mut hero = hero();
    hero.add(M::mul("x", 1.5).for_tags(&["spell.fire"])).unwrap();
    let fire = vec![hero.rules().tag("spell.fire").unwrap()];
    assert_eq!((hero.get_for("double", &fire), hero["double"]), (Ok(300.0), 200.0));
}
