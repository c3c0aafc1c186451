//! Small systems, written as a game would write them.

use std::collections::BTreeMap;
use std::error::Error;

use modifiers_core::*;
use modifiers_magnitude::*;

type Outcome = Result<(), Box<dyn Error>>;

#[derive(Default)]
struct Attributes {
    level: f64,
    values: BTreeMap<ModifierKey, f64>,
    modifiers: Vec<Modifier<MagnitudeSource>>,
    calculator: Calculator,
}

impl ModifierContext for Attributes {
    fn attribute(&self, key: ModifierKey) -> f64 {
        self.values.get(&key).copied().unwrap_or(0.0)
    }

    fn level(&self) -> f64 {
        self.level
    }
}

impl MagnitudeContext for Attributes {}

impl Attributes {
    fn recalculate(&mut self, key: ModifierKey, base: f64) -> Outcome {
        let own = self.modifiers.iter().filter(|modifier| modifier.key == key);
        let value = self.calculator.calculate(own, base, self)?.value;
        self.values.insert(key, value);
        Ok(())
    }
}

#[test]
fn an_attribute_system_is_its_own_context() -> Outcome {
    let (strength, damage) = (ModifierKey::STRENGTH, ModifierKey::DAMAGE);
    let mut hero = Attributes { level: 5.0, ..Attributes::default() };
    hero.modifiers = vec![
        Modifier::add(damage, AttributeMagnitude::new(strength, 0.5)?.into()),
        Modifier::add(strength, LevelCurve::new(10.0, [(1.0, 1.0), (9.0, 3.0)])?.into()),
    ];
    hero.recalculate(strength, 10.0)?;
    hero.recalculate(damage, 500.0)?;
    assert_eq!((hero.attribute(strength), hero.attribute(damage)), (30.0, 515.0));
    Ok(())
}

#[test]
fn a_status_lasts_while_any_source_gives_it() -> Outcome {
    let key = ModifierKey::new(KeyCategory::STATUS, 0, 0);
    let mut list = [1, 2].map(|by| Modifier::override_with(key, 1.0).with_source(by)).to_vec();
    for (leaving, invincible) in [(2, true), (1, false)] {
        list.retain(|modifier| modifier.source != leaving);
        assert_eq!(BoolHandler.resolve(&Calculator::new(), &list, false, &())?.value, invincible);
    }
    Ok(())
}

#[test]
fn a_heal_over_time_stacks_five_times() -> Outcome {
    let mut heal = ModifierStack::new(StackKind::Aggregate, 5);
    let pushes = (0..7).map(|_| heal.try_push(Modifier::add(ModifierKey::HOT_HEAL, 50.0)));
    assert_eq!(pushes.filter(Result::is_ok).count(), 5);
    assert_eq!(heal.stacked_value(&Calculator::new(), 100.0, &())?, 350.0);
    Ok(())
}

#[test]
fn a_tooltip_traces_a_pipeline_to_its_source() -> Outcome {
    let burn = Pipeline::new()
        .then(Decay::new(50.0, 5.0, DecayShape::Exponential)?)?
        .then(LevelCurve::new(10.0, [(1.0, 1.0), (5.0, 2.0)])?)?;
    let mut calculator = Calculator::new();
    let name = calculator.add_metadata(ModifierMetadata::new("Burn"))?;
    let list =
        [Modifier::add(ModifierKey::DAMAGE, MagnitudeSource::from(burn)).with_metadata(name)];

    let now = BasicContext::new().with_level(5.0).with_time(2.5);
    let mut steps = FixedRecorder::<16>::new();
    calculator.explain(&list, 500.0, &now, &Limits::NONE, &mut steps)?;
    let [Step { kind: StepKind::Modifier(recorded), contribution, .. }] = steps[..] else {
        panic!("{steps:?}");
    };
    assert_eq!(recorded.metadata.and_then(|id| calculator.metadata(id)).unwrap().name, "Burn");
    assert!((contribution - 1000.0 / std::f64::consts::E).abs() < 1e-9);
    Ok(())
}
