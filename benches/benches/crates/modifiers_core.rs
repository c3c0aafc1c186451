use std::hint::black_box;

use abilitykit::modifiers::{
    Calculator, GroupRule, Limits, Modifier, ModifierCache, ModifierKey, ModifierOp,
};

use crate::Group;

pub(crate) fn run(group: &mut Group) {
    let ops = [ModifierOp::Add, ModifierOp::PercentAdd, ModifierOp::Add, ModifierOp::Mul];
    let list = |adjust: &dyn Fn(Modifier, usize) -> Modifier| -> Vec<Modifier> {
        (0..8)
            .map(|n| {
                adjust(Modifier::new(ModifierKey::DAMAGE, ops[n % 4], 1.0 + n as f64 / 8.0), n)
            })
            .collect()
    };
    let mut calculator = Calculator::new();
    let ranked = calculator.add_group(GroupRule::Ranked(vec![1.0, 0.5, 0.25])).unwrap();
    let (plain, limits) = (list(&|modifier, _| modifier), Limits::default());

    for (name, modifiers) in [
        ("8 modifiers", &plain),
        ("8 in 3 channels", &list(&|modifier, n| modifier.with_channel(n as i16 % 3))),
        ("8 in a ranked group", &list(&|modifier, _| modifier.with_group(ranked))),
    ] {
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                calculator.calculate(black_box(modifiers), black_box(100.0), &()).unwrap().value
            });
        });
    }
    group.bench_function("8 through the cache", |bencher| {
        let mut cache = ModifierCache::new();
        bencher.iter(|| {
            cache.calculate(&calculator, black_box(&plain), 100.0, &(), &limits).unwrap().value
        });
    });
    group.bench_function("explain 8", |bencher| {
        let mut steps = Vec::new();
        bencher.iter(|| {
            steps.clear();
            calculator.explain(black_box(&plain), 100.0, &(), &limits, &mut steps).unwrap().value
        });
    });
    group.bench_function("8 over 1,000 bases", |bencher| {
        let (bases, mut values) = (vec![100.0; 1_000], vec![0.0; 1_000]);
        bencher.iter(|| {
            calculator
                .calculate_batch(&plain, &bases, &(), &limits, black_box(&mut values))
                .unwrap()
        });
    });
}
