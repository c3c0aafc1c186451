use gameplay_stats::{GroupRule, NameKind, StatKind, StatModifier as M, StatRules, Stats};

use crate::{actor, base, refusal};

fn hero() -> Stats {
    actor(
        StatRules::builder()
            .attribute("strength", base(10))
            .attribute("力量", base("2 * strength"))
            .attribute("d\u{e9}fense", base("力量 + 1"))
            .group("slow", GroupRule::Lowest)
            .tag("spell.fire"),
    )
}

#[test]
fn a_misspelt_stat_is_an_error_with_a_suggestion_everywhere() {
    let (mut hero, typo) = (hero(), "strenght");
    let errors = [
        refusal(hero.rules().stat(typo)),
        refusal(hero.rules().kind(typo)),
        refusal(Stats::with_bases(hero.rules(), [(typo, 1)])),
        refusal(hero.get(typo)),
        refusal(hero.get_for(typo, ["spell"])),
        refusal(hero.base(typo)),
        refusal(hero.max(typo)),
        refusal(hero.flag(typo)),
        refusal(hero.variant(typo)),
        refusal(hero.explain(typo)),
        refusal(hero.add(M::add(typo, 1.0))),
        refusal(hero.set_base(typo, 1)),
        refusal(hero.reset_base(typo)),
        refusal(hero.set_pool(typo, 1.0)),
        refusal(hero.change(typo, 1.0)),
    ];
    assert_eq!(errors, ["unknown attribute or pool `strenght`; did you mean `strength`?"; 15]);
}

#[test]
#[should_panic(expected = "did you mean `strength`?")]
fn indexing_by_a_misspelt_name_panics_with_the_suggestion() {
    let _ = hero()["Strength"];
}

#[test]
fn misspelt_tags_and_groups_get_suggestions_and_change_nothing() {
    let (mut hero, typo, plain) = (hero(), ["spell", "spel.fire"], M::add("strength", 1.0));
    let before = hero.clone();
    let errors = [
        refusal(hero.rules().tag(typo[1])),
        refusal(hero.has_tag(typo[1])),
        refusal(hero.add_tag(typo[1])),
        refusal(hero.remove_tag(typo[1])),
        refusal(hero.get_for("strength", typo)),
        refusal(hero.add(plain.source("ring").requires(&typo))),
        refusal(hero.add(plain.blocked_by(&typo))),
        refusal(hero.add(plain.for_tags(&typo))),
    ];
    assert_eq!(errors, ["unknown tag `spel.fire`; did you mean `spell.fire`?"; 8]);
    assert_eq!(
        refusal(hero.add(plain.group("slwo"))),
        "unknown group `slwo`; did you mean `slow`?"
    );
    assert_eq!(hero, before);
}

#[test]
fn a_name_like_no_other_gets_no_suggestion() {
    for name in ["", "wisdom", &"long".repeat(10_000)] {
        let error = hero().get(name).unwrap_err();
        assert_eq!(
            (error.kind(), error.name(), error.nearest()),
            (NameKind::Stat, Some(name), None)
        );
    }
}

#[test]
fn names_are_in_any_script_and_any_normal_form() {
    let mut hero = hero();
    assert_eq!((hero["力量"], hero["de\u{301}fense"]), (20.0, 21.0));
    assert_eq!(hero.get("力亮").unwrap_err().nearest(), Some("力量"));
    hero.add(M::add("力量", 1.0).source("\u{e9}pe\u{301}e")).unwrap();
    assert_eq!(hero.remove_source("e\u{301}p\u{e9}e"), 1);
}

#[test]
fn a_handle_stands_for_its_name() {
    let hero = hero();
    let rules = hero.rules();
    for (id, name, kind) in rules.iter() {
        assert_eq!((rules.stat(name), rules.stat_name(id)), (Ok(id), Some(name)));
        assert_eq!(
            (hero[id], hero.get(id), kind),
            (hero[name], hero.get(name), StatKind::Attribute)
        );
    }
    assert_eq!(rules.iter().len(), 3);
    assert_eq!(rules.tag_name(rules.tag("spell").unwrap()), Some("spell"));
}

#[test]
fn a_handle_from_other_rules_never_reaches_the_stat_in_its_place() {
    let other = StatRules::builder().attribute("luck", base(0)).attribute("strength", base(0));
    let (other, mut hero) = (other.build().unwrap(), hero());
    let [luck, strength] = ["luck", "strength"].map(|name| other.stat(name).unwrap());
    hero.add(M::add(strength, 1.0)).unwrap();
    assert_eq!((hero[strength], hero["strength"]), (11.0, 11.0));
    let gone = "the handle's attribute or pool is not in these rules";
    assert_eq!([refusal(hero.get(luck)), refusal(hero.add(M::add(luck, 1.0)))], [gone; 2]);
}
