use gameplay_stats::{EnumDef, PoolDef, StatModifier as M, StatRules, Stats};

use crate::{actor, base, refusal};

fn hero() -> Stats {
    actor(
        StatRules::builder()
            .pool("health", PoolDef::new(100))
            .flag("invincible", false)
            .flag("bloodied", "health < 50")
            .enumeration("skill", EnumDef::new(["none", "slash", "flee"]).base("slash"))
            .attribute("score", base("if(invincible, 100, 0) + skill")),
    )
}

#[test]
fn a_flag_holds_until_its_last_override_goes() {
    let mut hero = hero();
    let [first, second] = [(); 2].map(|()| hero.add(M::override_with("invincible", true)).unwrap());
    hero.remove(first);
    assert_eq!((hero.flag("invincible"), hero["score"]), (Ok(true), 101.0));
    hero.remove(second);
    assert_eq!((hero.flag("invincible"), hero["score"]), (Ok(false), 1.0));
}

#[test]
fn a_flag_can_follow_a_formula_and_be_overridden() {
    let mut hero = hero();
    hero.change("health", -60.0).unwrap();
    assert_eq!(hero.flag("bloodied"), Ok(true));
    hero.add(M::override_with("bloodied", false)).unwrap();
    assert_eq!(hero.flag("bloodied"), Ok(false));
}

#[test]
fn any_number_but_zero_sets_a_flag_to_one() {
    let mut hero = hero();
    hero.set_base("invincible", -7).unwrap();
    assert_eq!((hero["invincible"], hero.base("invincible")), (1.0, Ok(1.0)));
}

#[test]
fn a_forced_skill_goes_by_priority_and_returns_to_the_base() {
    let mut hero = hero();
    let fear = hero.add(M::override_with("skill", "flee").priority(1)).unwrap();
    let silence = hero.add(M::override_with("skill", "none")).unwrap();
    assert_eq!((hero.variant("skill"), hero["score"]), (Ok("flee"), 2.0));
    hero.remove(fear);
    assert_eq!(hero.variant("skill"), Ok("none"));
    hero.remove(silence);
    assert_eq!(hero.variant("skill"), Ok("slash"));
    hero.set_base("skill", "flee").unwrap();
    assert_eq!(hero.variant("skill"), Ok("flee"));
}

#[test]
fn flags_and_enums_refuse_what_does_not_suit_them() {
    let mut hero = hero();
    let (before, skill) = (hero.clone(), hero.rules().stat("skill").unwrap());
    let needs = |stat, needs| format!("the {stat} cannot be used here: this needs {needs}");
    assert_eq!(
        refusal(hero.add(M::add(skill, 1.0))),
        "the enum `skill` cannot be modified with Add"
    );
    assert_eq!(
        refusal(hero.add(M::override_with("skill", "fled"))),
        "unknown enum value `fled`; did you mean `flee`?"
    );
    assert_eq!(
        refusal(hero.set_base("skill", 9)),
        needs("enum `skill`", "a stat that takes a number")
    );
    assert_eq!(refusal(hero.set_base("score", "flee")), needs("attribute `score`", "an enum"));
    assert_eq!(refusal(hero.change("invincible", 1.0)), needs("flag `invincible`", "a number"));
    assert_eq!(refusal(hero.flag("skill")), needs("enum `skill`", "a flag"));
    assert_eq!(refusal(hero.variant("invincible")), needs("flag `invincible`", "an enum"));
    assert_eq!(hero, before);
}
