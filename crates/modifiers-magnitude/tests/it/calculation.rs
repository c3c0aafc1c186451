//! Sources under the cache, the batch and the recorder.

use std::cell::Cell;

use modifiers_core::*;
use modifiers_magnitude::*;
use proptest::prelude::{Strategy, prop, prop_assert, prop_assert_eq, proptest};

use crate::sources::{fading, formula, hero, rising};
use crate::strategy::{Custom, Dice, RANDOM, data, registry_with};

const STRENGTH: ModifierKey = ModifierKey::STRENGTH;

fn sources() -> Vec<MagnitudeSource> {
    let strength = MagnitudeSource::from(AttributeMagnitude::new(STRENGTH, 0.1).unwrap());
    let by_level = MagnitudeSource::from(data("scalable", 0.3, &[1.0, 1.0, 9.0, 2.0]));
    vec![
        0.7.into(),
        fading(),
        fading().applied_at(6.0).unwrap(),
        rising(),
        strength.clone(),
        by_level.clone(),
        formula("if(level > 4, ln(strength), time)").into(),
        Pipeline::chain([fading(), by_level]).unwrap().into(),
        Pipeline::parallel([rising(), strength]).unwrap().into(),
        Pipeline::conditional([(formula("strength > 3").into(), fading())]).unwrap().into(),
    ]
}

fn modifiers() -> impl Strategy<Value = Vec<Modifier<MagnitudeSource>>> {
    let modifier = (0..4_u8, prop::sample::select(sources())).prop_map(|(code, source)| {
        Modifier::new(ModifierKey::DAMAGE, ModifierOp::from_code(code).unwrap(), source)
    });
    prop::collection::vec(modifier, 1..4)
}

fn cached(
    cache: &mut ModifierCache<MagnitudeSource>,
    source: &MagnitudeSource,
    context: &impl MagnitudeContext,
) -> f64 {
    let modifiers = [Modifier::add(ModifierKey::DAMAGE, source.clone())];
    cache.calculate(&Calculator::new(), &modifiers, 0.0, context, &Limits::NONE).unwrap().value
}

proptest! {
    /// The C# cache missed a changed magnitude. One thing changes at a time, so that no other
    /// change can cover for it.
    #[test]
    fn cached_equals_uncached(
        mut modifiers in modifiers(),
        changes in prop::collection::vec((0..4, 0..10_u8), 1..24),
    ) {
        let (calculator, mut cache, mut context) = (Calculator::new(), ModifierCache::new(), hero());
        for (what, to) in changes {
            match what {
                0 => context.level = to.into(),
                1 => context.time = f64::from(to) * 2.0,
                2 => context = context.with_attribute(STRENGTH, to.into()),
                _ => modifiers[0].magnitude = sources().swap_remove(to.into()),
            }
            prop_assert_eq!(
                cache.calculate(&calculator, &modifiers, 10.0, &context, &Limits::NONE)?,
                calculator.calculate(&modifiers, 10.0, &context)?
            );
        }
    }

    #[test]
    fn a_batch_gives_the_bits_of_single_calculations(
        modifiers in modifiers(),
        bases in prop::array::uniform9(-1e3..1e3),
    ) {
        let (calculator, mut values) = (Calculator::new(), [0.0; 9]);
        calculator.calculate_batch(&modifiers, &bases, &hero(), &Limits::NONE, &mut values)?;
        for (base, value) in bases.into_iter().zip(values) {
            let single = calculator.calculate(&modifiers, base, &hero())?.value;
            prop_assert_eq!(value.to_bits(), single.to_bits());
        }
    }

    #[test]
    fn recorded_contributions_add_up(modifiers in modifiers(), base in -1e3..1e3) {
        let mut steps: Vec<Step> = Vec::new();
        let result = Calculator::new().explain(&modifiers, base, &hero(), &Limits::NONE, &mut steps)?;
        prop_assert_eq!(Calculator::new().calculate(&modifiers, base, &hero())?, result);
        let total: f64 = steps.iter().map(|step| step.contribution).sum();
        let scale: f64 = steps.iter().map(|step| step.contribution.abs()).sum();
        prop_assert!((base + total - result.value).abs() <= 1e-9 * (1.0 + scale));
    }
}

#[test]
fn a_strategy_that_is_not_pure_is_asked_once_on_every_call() {
    let (registry, dice, mut cache) =
        (registry_with(RANDOM), Dice::default(), ModifierCache::new());
    let source = Pipeline::chain([data("random", 100.0, &[0.0, 1.0]).into()]).unwrap().into();
    let rolls = [(); 3].map(|()| cached(&mut cache, &source, &registry.context(&dice)));
    assert_eq!(rolls, [0.0, 25.0, 50.0]);
}

#[test]
fn random_draws_keep_their_order_among_pure_sources_whether_or_not_they_are_recorded() {
    let roll = |base| MagnitudeSource::from(data("random", base, &[1.0, 2.0]));
    let modifiers = [
        Modifier::add(STRENGTH, rising()),
        Modifier::mul(STRENGTH, Pipeline::chain([roll(2.0)]).unwrap().into()),
        Modifier::add(STRENGTH, roll(100.0)),
    ];
    let (calculator, registry) = (Calculator::new(), registry_with(RANDOM));
    let result = calculator.calculate(&modifiers, 0.0, &registry.context(&Dice::default()));
    let dice = Dice::default();
    let context = registry.context(&dice);
    assert_eq!(
        result,
        calculator.explain(&modifiers, 0.0, &context, &Limits::NONE, &mut Vec::new())
    );
    // The Add draws 0, and then the Mul 0.25.
    assert_eq!(result.unwrap().mul_product, 2.5);
}

#[test]
fn replacing_a_strategy_does_not_leave_a_stale_result() {
    let (source, mut cache) = (data("fixed", 7.0, &[]).into(), ModifierCache::new());
    assert_eq!(cached(&mut cache, &source, &()), 7.0);
    let registry = registry_with(Custom("fixed", true, |data, _| Ok(-data.base())));
    assert_eq!(cached(&mut cache, &source, &registry.context(&())), -7.0);
}

#[test]
fn a_decay_that_is_over_is_served_from_the_cache() {
    /// Runs a second further on each time that it is read.
    struct Clock(Cell<f64>);
    impl ModifierContext for Clock {
        fn time(&self) -> f64 {
            self.0.replace(self.0.get() + 1.0)
        }
    }
    impl MagnitudeContext for Clock {}

    let (clock, mut cache) = (Clock(Cell::new(100.0)), ModifierCache::new());
    assert_eq!([(); 3].map(|()| cached(&mut cache, &fading(), &clock)), [0.0; 3]);
    // Three snapshots, and one evaluation.
    assert_eq!(clock.0.get(), 104.0);
}

/// The C# calculator allocated on every call.
#[test]
fn cloning_and_calculating_allocate_nothing() {
    let (calculator, registry, hero) = (Calculator::new(), registry_with(RANDOM), hero());
    let sources = sources();
    let counted = allocation_counter::measure(|| {
        let modifiers = sources.iter().map(|source| Modifier::add(STRENGTH, source.clone()));
        let result = calculator.calculate(modifiers, 0.0, &registry.context(&hero)).unwrap();
        assert_eq!(result.count, sources.len());
    });
    assert_eq!(counted.count_total, 0);
}
