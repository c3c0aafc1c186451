use std::time::Duration;

use abilitykit::effects::Application;
use benches::effects::Battle;

use crate::Group;

pub(crate) fn run(group: &mut Group) {
    let mut duel = Battle::new(2);
    let [strike, sunder, haste] = ["strike", "sunder", "haste"]
        .map(|name| Application::new(duel.effects.rules().effect(name).unwrap(), 0).source(1));
    group.bench_function("ask for a refusal", |bencher| {
        bencher.iter(|| duel.effects.refusal(&duel.actors, strike));
    });
    group.bench_function("preview", |bencher| {
        bencher.iter(|| duel.effects.preview(&duel.actors, strike));
    });
    group.bench_function("pay for a hit", |bencher| bencher.iter(|| duel.apply(strike)));
    group.bench_function("refresh a stack", |bencher| bencher.iter(|| duel.apply(sunder)));
    group.bench_function("apply and expire", |bencher| {
        bencher.iter(|| {
            duel.apply(haste);
            duel.advance(Duration::from_millis(1));
        });
    });

    let (battle, mut checkpoint) = (Battle::new(1_000), Battle::new(1_000));
    group.bench_function("checkpoint 3,000 effects", |bencher| {
        bencher.iter(|| checkpoint.effects.clone_from(&battle.effects));
    });
    group.bench_function("hash 1,000 actors", |bencher| {
        bencher.iter(|| battle.effects.state_hash(&battle.actors));
    });
}
