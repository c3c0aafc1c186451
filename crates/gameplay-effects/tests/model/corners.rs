//! Corners that random games reach too seldom, with values worked out by hand.

use std::time::Duration;

use gameplay_effects::{Actor, Application, Effects, Rules};

#[test]
fn a_live_change_reads_what_the_change_before_it_did_to_the_source() {
    for (timing, seconds) in [("", 0), ("duration: 1,", 0), ("period: 1,", 1)] {
        let rules = Rules::from_ron(&format!(
            r#"(
                attributes: {{ "rage": (base: 10) }},
                pools: {{ "health": (max: 100) }},
                effects: {{ "frenzy": ({timing} capture: Live, changes: [
                    (attribute: "rage", by: 5),
                    (attribute: "health", by: "-source.rage"),
                ]) }},
            )"#
        ));
        let rules = rules.unwrap();
        let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
        effects.apply(&mut actors, Application::new("frenzy", 0)).unwrap();
        effects.advance(&mut actors, Duration::from_secs(seconds)).unwrap();
        assert_eq!(actors[0]["health"], 85.0, "with `{timing}`");
    }
}

#[test]
fn a_live_value_follows_its_source_to_zero_in_a_reload() {
    let rules = |valor, capture| {
        let text = format!(
            r#"(
                attributes: {{ "valor": (base: {valor}), "armor": (base: 1) }},
                effects: {{ "aura": (capture: {capture}, modifiers: [
                    (attribute: "armor", op: Add, value: "source.valor"),
                ]) }},
            )"#
        );
        Rules::from_ron(&text).unwrap()
    };
    for capture in ["Live", "Snapshot"] {
        let old = rules(7, capture);
        let (mut effects, mut actors) = (Effects::new(&old), vec![Actor::new(&old); 2]);
        effects.apply(&mut actors, Application::new("aura", 0).source(1)).unwrap();
        assert_eq!(actors[0]["armor"], 8.0);
        assert!(effects.reload(&mut actors, &rules(0, "Live")).is_empty());
        assert_eq!(actors[0]["armor"], 1.0, "from {capture}");
    }
}

#[test]
fn stacks_whose_product_is_not_finite_count_as_no_modifier() {
    let rules = Rules::from_ron(
        r#"(
            attributes: { "power": (base: 3) },
            effects: {
                "ring": (modifiers: [(attribute: "power", op: Add, value: 1)]),
                "surge": (stacking: (limit: 9), modifiers: [
                    (attribute: "power", op: Mul, value: 1e200),
                ]),
            },
        )"#,
    );
    let rules = rules.unwrap();
    let (mut effects, mut actors) = (Effects::new(&rules), [Actor::new(&rules)]);
    for effect in ["ring", "surge", "surge"] {
        effects.apply(&mut actors, Application::new(effect, 0)).unwrap();
    }
    assert_eq!((actors[0]["power"], actors[0].not_finite().count()), (4.0, 1));
}
