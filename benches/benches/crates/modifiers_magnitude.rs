use std::hint::black_box;

use abilitykit::modifiers::{
    BasicContext, Calculator, Decay, DecayShape, Formula, FormulaError, LevelCurve,
    MagnitudeSource, Modifier, ModifierKey, Pipeline,
};

use crate::Group;

const LINEAR: &str = "100 + 20 * a";
const BRANCHING: &str = "if(a > b, max(0, a - 2 * b) * 1.5, sqrt(a) + floor(b / 3))";

pub(crate) fn run(group: &mut Group) {
    group.bench_function("parse a formula", |bencher| {
        bencher.iter(|| Formula::parse(black_box(BRANCHING)).unwrap());
    });
    for (name, text) in [("linear formula", LINEAR), ("branching formula", BRANCHING)] {
        let formula = Formula::parse(text)
            .unwrap()
            .bind(|name| Ok::<_, FormulaError>(usize::from(name.as_str() == "b")));
        let formula = formula.unwrap();
        group.bench_function(name, |bencher| {
            bencher.iter(|| formula.evaluate(|slot| black_box([50.0, 10.0])[slot]));
        });
    }

    let decay = Decay::new(40.0, 8.0, DecayShape::Exponential).unwrap();
    let curve =
        LevelCurve::new(10.0, (1..=20).map(|level| (f64::from(level * 5), f64::from(level))))
            .unwrap();
    group.bench_function("exponential decay", |bencher| {
        bencher.iter(|| decay.value_at(black_box(3.0)));
    });
    group.bench_function("curve of 20 points", |bencher| {
        bencher.iter(|| curve.value_at(black_box(42.0)));
    });

    let pipeline = MagnitudeSource::from(Pipeline::chain([decay.into(), curve.into()]).unwrap());
    let (calculator, modifiers) =
        (Calculator::new(), [Modifier::add(ModifierKey::DAMAGE, pipeline)]);
    let context = BasicContext::new().with_level(42.0).with_time(3.0);
    group.bench_function("both in a pipeline, calculated", |bencher| {
        bencher
            .iter(|| calculator.calculate(&modifiers, 100.0, black_box(&context)).unwrap().value);
    });
}
