//! Calculating allocates nothing. This is a binary of its own because it replaces the allocator.

use modifiers_core::{
    BoolHandler, Calculator, FixedRecorder, GroupRule, IntegerHandler, Limits, Modifier,
    ModifierCache, ModifierHandler, ModifierKey, Rounding,
};

#[test]
fn no_way_of_calculating_allocates() {
    let mut calculator = Calculator::new();
    let ranked = calculator.add_group(GroupRule::Ranked(vec![1.0, 0.5])).unwrap();
    let plain = [Modifier::add(ModifierKey::DAMAGE, 1.0); 500];
    let grouped = plain.map(|modifier| modifier.with_group(ranked).with_channel(1));
    let limits = Limits::NONE.with_rounding(Rounding::Floor).with_max(1e6);
    let (mut cache, mut recorder, mut values) =
        (ModifierCache::new(), FixedRecorder::<600>::new(), [0.0; 64]);

    let warm_up = allocation_counter::measure(|| {
        cache.calculate(&calculator, &grouped, 0.0, &(), &limits).unwrap();
    });
    assert!(warm_up.count_total > 0, "the counter sees the cache's first snapshot");

    let counted = allocation_counter::measure(|| {
        for (list, expected) in [(&plain, 510.0), (&grouped, 11.0)] {
            let results = [
                calculator.calculate_within(list, 10.0, &(), &limits),
                calculator.explain(list, 10.0, &(), &limits, &mut recorder),
                cache.calculate(&calculator, list, 10.0, &(), &limits),
            ];
            assert_eq!(results.map(|result| result.unwrap().value), [expected; 3]);
            calculator.calculate_batch(list, &[10.0; 64], &(), &limits, &mut values).unwrap();
            assert_eq!(values, [expected; 64]);
        }
        assert!(BoolHandler.resolve(&calculator, plain, false, &()).unwrap().value);
        assert_eq!(
            IntegerHandler::default().resolve(&calculator, grouped, 10, &()).unwrap().value,
            12
        );
    });
    assert_eq!(counted.count_total, 0);
}
