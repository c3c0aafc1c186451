use std::hint::black_box;

use abilitykit::stats::{StatModifier, Stats};
use benches::stats::{gear, hero};

use crate::Group;

pub(crate) fn run(group: &mut Group) {
    let mut hero = hero();
    let rules = hero.rules().clone();
    let [strength, attack, health] =
        ["strength", "attack", "health"].map(|name| rules.stat(name).unwrap());
    let (fire, gear) = (rules.tag("spell.fire").unwrap(), gear());

    group.bench_function("create", |bencher| bencher.iter(|| Stats::new(black_box(&rules))));
    group.bench_function("read by handle", |bencher| bencher.iter(|| black_box(&hero)[attack]));
    group.bench_function("read by name", |bencher| bencher.iter(|| hero[black_box("attack")]));
    group.bench_function("read for a tag", |bencher| {
        bencher.iter(|| black_box(&hero).get_for(attack, [fire]).unwrap());
    });
    group.bench_function("add and remove a modifier", |bencher| {
        bencher.iter(|| {
            let bonus = hero.add(StatModifier::add(strength, 7.0)).unwrap();
            hero.remove(bonus)
        });
    });
    group.bench_function("hurt and heal", |bencher| {
        bencher.iter(|| [-10.0, 10.0].map(|by| hero.change(health, by).unwrap()));
    });
    group.bench_function("swap gear", |bencher| {
        bencher.iter(|| hero.replace_source("sword", gear).unwrap());
    });
    group.bench_function("explain", |bencher| bencher.iter(|| hero.explain(attack).unwrap()));
    let mut checkpoint = hero.clone();
    group.bench_function("clone_from", |bencher| {
        bencher.iter(|| black_box(&mut checkpoint).clone_from(&hero));
    });
    group.bench_function("save and load", |bencher| {
        bencher.iter(|| Stats::load(&rules, &hero.save()).unwrap());
    });
}
