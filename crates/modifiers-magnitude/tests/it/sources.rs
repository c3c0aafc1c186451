use modifiers_core::*;
use modifiers_magnitude::*;

const STRENGTH: ModifierKey = ModifierKey::STRENGTH;

/// Level 6, at 2 seconds, with 30 strength.
pub(crate) fn hero() -> BasicContext {
    BasicContext::new().with_level(6.0).with_time(2.0).with_attribute(STRENGTH, 30.0)
}

/// 50, fading over 8 seconds; 37.5 for the hero.
pub(crate) fn fading() -> MagnitudeSource {
    Decay::new(50.0, 8.0, DecayShape::Linear).unwrap().into()
}

/// 20 for the hero.
pub(crate) fn rising() -> MagnitudeSource {
    LevelCurve::new(10.0, [(1.0, 1.0), (11.0, 3.0)]).unwrap().into()
}

pub(crate) fn formula(text: &str) -> FormulaMagnitude {
    FormulaMagnitude::new(text, &[("strength", STRENGTH)]).unwrap()
}

/// What the calculator adds to a base of 0.
pub(crate) fn added(source: impl Into<MagnitudeSource>, context: &impl MagnitudeContext) -> f64 {
    let modifier = Modifier::add(ModifierKey::DAMAGE, source.into());
    Calculator::new().calculate([modifier], 0.0, context).unwrap().value
}

#[test]
fn each_source_reads_its_part_of_the_context() -> Result<(), MagnitudeError> {
    let attribute = AttributeMagnitude::new(STRENGTH, 0.5)?;
    assert_eq!(added(100.0, &hero()), 100.0);
    assert_eq!(added(fading(), &hero()), 37.5);
    assert_eq!(added(rising(), &hero()), 20.0);
    assert_eq!(added(attribute, &hero()), 15.0);
    assert_eq!(added(attribute.with_pre_add(10.0)?.with_post_add(3.0)?, &hero()), 23.0);
    assert_eq!(added(formula("strength + level * time"), &hero()), 42.0);
    Ok(())
}

/// The C# calculator never moved a decay on.
#[test]
fn decay_advances_through_the_calculator() {
    let values = [0.0, 4.0, 8.0].map(|time| added(fading(), &hero().with_time(time)));
    assert_eq!(values, [50.0, 25.0, 0.0]);
}

#[test]
fn each_modifier_decays_by_its_own_age() -> Result<(), MagnitudeError> {
    let nested = MagnitudeSource::from(Pipeline::parallel([Pipeline::chain([fading()])?.into()])?);
    let now = hero().with_time(104.0);
    for source in [fading(), nested] {
        assert_eq!(added(source.applied_at(100.0)?, &now), 25.0);
        assert_eq!(added(source.applied_at(100.0)?.applied_at(102.0)?, &now), 37.5);
        assert!(source.applied_at(f64::NAN).is_err());
    }
    Ok(())
}

#[test]
fn a_multiplier_can_fade_to_one() {
    let haste = Decay::new(2.0, 4.0, DecayShape::Linear).unwrap().with_end(1.0).unwrap();
    let modifiers = [Modifier::mul(ModifierKey::MOVE_SPEED, MagnitudeSource::from(haste))];
    let speed = |time| Calculator::new().calculate(&modifiers, 300.0, &hero().with_time(time));
    assert_eq!([2.0, 9.0].map(|time| speed(time).unwrap().value), [450.0, 300.0]);
}

#[test]
fn a_result_that_is_not_finite_counts_as_no_modifier_and_is_reported() {
    let broken = MagnitudeSource::from(formula("1 / (strength - 30)"));
    let result = Calculator::new().calculate([Modifier::add(STRENGTH, broken)], 5.0, &hero());
    assert_eq!(result.map(|result| (result.value, result.non_finite)), Ok((5.0, 1)));
}

#[test]
fn a_misspelt_name_in_a_formula_is_an_error_with_a_suggestion() {
    let error = FormulaMagnitude::new("2 * strenght", &[("strength", STRENGTH)]).unwrap_err();
    let expected = "column 5 of the formula: unknown name `strenght`; did you mean `strength`?";
    assert_eq!(error.to_string(), expected);
}

#[test]
fn a_name_cannot_be_defined_twice() {
    for name in ["level", "time", "a"] {
        let error = FormulaMagnitude::new("1", &[("a", STRENGTH), (name, STRENGTH)]).unwrap_err();
        assert_eq!(error, MagnitudeError::DuplicateName(name.into()));
    }
}

#[test]
fn the_base_value_is_the_number_before_any_scaling() {
    let sources = [7.0.into(), fading(), rising(), formula("level").into()];
    assert_eq!(sources.map(|s| s.base_value()), [Some(7.0), Some(50.0), Some(10.0), None]);
}

#[test]
fn a_context_of_your_own_needs_one_empty_impl() {
    struct Veteran;
    impl ModifierContext for Veteran {
        fn level(&self) -> f64 {
            11.0
        }
    }
    impl MagnitudeContext for Veteran {}

    assert_eq!(added(rising(), &Veteran), 30.0);
    assert_eq!(rising().evaluate(&Veteran as &dyn MagnitudeContext), Ok(30.0));
}

#[test]
fn a_decay_is_over_at_its_end_whatever_the_binary_fractions() {
    let seconds = |tenths: u32| f64::from(tenths) / 10.0;
    for start in (0..50).chain(864_000..864_050) {
        for duration in 1..50 {
            let decay = Decay::new(100.0, seconds(duration), DecayShape::Exponential).unwrap();
            let source = MagnitudeSource::from(decay).applied_at(seconds(start)).unwrap();
            let at = |time| source.evaluate(&BasicContext::new().with_time(time)).unwrap();
            assert_eq!(at(seconds(start + duration)), 0.0, "{start} + {duration}");
            assert!(at(seconds(start + duration) - 1e-9) > 13.5);
        }
    }
}
