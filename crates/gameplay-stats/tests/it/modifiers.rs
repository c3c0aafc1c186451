use gameplay_stats::{GroupRule, ModifierOp, StatError, StatModifier as M, Stats};

use crate::{actor, base, hash, refusal, with_x};

/// The value of a base of 100 under these modifiers.
fn value(modifiers: &[M<'_>]) -> f64 {
    let mut hero = actor(
        with_x(base(100))
            .group("highest", GroupRule::Highest)
            .group("lowest", GroupRule::Lowest)
            .group("capped", GroupRule::Capped { min: -0.5, max: 2.0 })
            .group("ranked", GroupRule::Ranked(vec![1.0, 0.5])),
    );
    hero.replace_source("test", modifiers).unwrap();
    hero["x"]
}

#[test]
fn adds_come_first_then_summed_percentages_then_factors() {
    let list = [M::mul("x", 2.0), M::percent_add("x", 0.25), M::add("x", 20.0)];
    assert_eq!(value(&list), 300.0);
    assert_eq!(value(&[list, list].concat()), 840.0);
}

#[test]
fn percentages_stop_at_minus_a_hundred() {
    assert_eq!(value(&[M::percent_add("x", -0.75), M::percent_add("x", -0.75)]), 0.0);
}

#[test]
fn channels_run_in_rising_order() {
    let list = [M::add("x", 1.0).channel(3), M::mul("x", 2.0), M::add("x", 10.0).channel(-1)];
    assert_eq!(value(&list), 221.0);
}

#[test]
fn the_override_of_highest_priority_wins_and_then_the_latest() {
    let set = |to, priority| M::override_with("x", to).priority(priority);
    assert_eq!(value(&[set(1, 5), set(2, 5), set(3, 4), M::add("x", 9.0)]), 2.0);
    assert_eq!(value(&[set(1, 0), M::add("x", 9.0).channel(1)]), 10.0);
}

#[test]
fn each_kind_of_group_reduces_its_members() {
    let adds = |group| [8.0, 2.0, 4.0, -1.0].map(|size| M::add("x", size).group(group));
    assert_eq!(value(&adds("highest")), 108.0);
    assert_eq!(value(&adds("lowest")), 99.0);
    assert_eq!(value(&adds("capped")), 102.0);
    assert_eq!(value(&adds("ranked")), 109.0);

    let muls = |group| [1.5, 3.0].map(|size| M::mul("x", size).group(group));
    assert_eq!(value(&muls("capped")), 200.0);
    assert_eq!(value(&muls("ranked")), 375.0);
}

#[test]
fn a_group_reduces_only_members_that_share_a_channel_and_operator() {
    let list = [M::add("x", 10.0), M::add("x", 5.0).channel(1), M::mul("x", 2.0)];
    assert_eq!(value(&list.map(|modifier| modifier.group("highest"))), 225.0);
}

#[test]
fn the_loser_in_a_group_counts_again_when_the_winner_goes() {
    let mut hero = actor(with_x(base(100)).group("slow", GroupRule::Lowest));
    hero.add(M::percent_add("x", -0.25).group("slow")).unwrap();
    let strong = hero.add(M::percent_add("x", -0.5).group("slow")).unwrap();
    assert_eq!(hero["x"], 50.0);
    hero.remove(strong);
    assert_eq!(hero["x"], 75.0);
}

#[test]
fn an_override_can_only_be_in_a_group_that_picks_one() {
    assert_eq!(value(&[7, 9].map(|to| M::override_with("x", to).group("lowest"))), 7.0);
    let mut hero = actor(with_x(base(1)).group("ranked", GroupRule::Ranked(vec![1.0])));
    assert_eq!(
        refusal(hero.add(M::override_with("x", 1).group("ranked"))),
        "an Override can only be in a Highest or Lowest group, which `ranked` is not"
    );
}

#[test]
fn a_custom_operator_is_refused() {
    let mut hero = actor(with_x(base(1)));
    let x = hero.rules().stat("x").unwrap();
    let custom = M::new(x, ModifierOp::from_code(200).unwrap(), 1);
    assert!(matches!(hero.add(custom), Err(StatError::WrongOp { .. })));
}

#[test]
fn a_handle_removes_its_modifier_once_and_is_never_reused() {
    let mut hero = actor(with_x(base(0)));
    let [first, second] = [1.0, 2.0].map(|size| hero.add(M::add("x", size)).unwrap());
    assert!(hero.remove(first));
    hero.add(M::add("x", 4.0)).unwrap();
    assert!(!hero.remove(first));
    assert_eq!(hero["x"], 6.0);
    assert!(hero.remove(second));
    assert_eq!(hero["x"], 4.0);
}

#[test]
fn removing_a_source_takes_all_its_modifiers_and_no_others() {
    let mut hero = actor(with_x(base(0)).attribute("y", base(0)));
    hero.add(M::add("x", 1.0).source("ring")).unwrap();
    hero.add(M::add("x", 2.0).source("belt")).unwrap();
    hero.add(M::add("y", 4.0).source("ring")).unwrap();
    hero.add(M::add("y", 8.0)).unwrap();
    assert_eq!([hero.remove_source("ring"), hero.remove_source("ring")], [2, 0]);
    assert_eq!((hero["x"], hero["y"]), (2.0, 8.0));
    assert_eq!(hero.remove_source("belt"), 1);
}

#[test]
fn a_swap_with_a_fault_keeps_the_old_gear() {
    let mut hero = actor(with_x(base(0)));
    hero.replace_source("ring", [M::add("x", 1.0)]).unwrap();
    let before = hero.clone();
    for slot in ["ring", "belt"] {
        assert!(hero.replace_source(slot, [M::add("x", 2.0), M::add("z", 3.0)]).is_err());
        assert_eq!(hero, before);
    }
}

#[test]
fn a_failed_write_in_an_edit_leaves_the_earlier_ones_settled() {
    let mut hero = actor(with_x(base(0)).attribute("y", base("2 * x")));
    let result = hero.edit(|edit| {
        edit.add(M::add("x", 1.0))?;
        edit.add(M::add("z", 1.0))
    });
    assert!(result.is_err());
    assert_eq!(hero["y"], 2.0);
}

#[test]
fn a_preview_shows_what_follows_and_changes_nothing() {
    let mut hero = actor(with_x(base(10)).attribute("y", base("2 * x")));
    hero.replace_source("sword", [M::add("x", 1.0)]).unwrap();
    let before = hero.clone();
    let preview = hero.preview(|edit| edit.replace_source("sword", [M::add("x", 5.0)])).unwrap();
    assert_eq!(preview["y"], 30.0);
    assert!(hero.preview(|edit| edit.add(M::add("z", 1.0))).is_err());
    assert_eq!(hero, before);

    hero.replace_source("sword", [M::add("x", 5.0)]).unwrap();
    assert_eq!(hero, preview);
}

#[test]
fn equality_and_the_hash_see_every_part_of_a_modifier() {
    let rules = with_x(base(0)).group("g", GroupRule::Highest).tag("t").build().unwrap();
    // None of these moves the value.
    let plain = M::add("x", 0.0);
    let variants = [
        plain,
        M::mul("x", 0.0),
        M::mul("x", 2.0),
        plain.channel(1),
        plain.priority(1),
        plain.group("g"),
        plain.source(""),
        plain.source("a"),
        plain.source("b"),
        plain.requires(&["t"]),
        plain.blocked_by(&["t"]),
        plain.for_tags(&["t"]),
    ];
    let with = |modifier| Stats::new(&rules).preview(|edit| edit.add(modifier)).unwrap();
    for (a, b) in variants.iter().flat_map(|&a| variants.map(|b| (a, b))) {
        assert_eq!(with(a) == with(b), a == b);
        assert_eq!(hash(&with(a)) == hash(&with(b)), a == b);
    }
}

#[test]
fn actors_whose_stats_have_other_names_differ() {
    let with = |name| actor(with_x(base(0)).attribute(name, base(1)));
    assert_eq!(with("a"), with("a"));
    assert_ne!(with("a"), with("b"));
}
