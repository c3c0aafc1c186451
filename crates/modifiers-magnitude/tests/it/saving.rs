use modifiers_core::ModifierKey;
use modifiers_magnitude::*;

use crate::pipeline::nested;
use crate::sources::{added, fading, formula, hero, rising};
use crate::strategy::{RANDOM, data, registry_with};

fn every_kind() -> Result<MagnitudeSource, MagnitudeError> {
    let samples = DecayShape::Samples(DecaySamples::new([1.0, 0.9, 0.1])?);
    let strength = AttributeMagnitude::new(ModifierKey::STRENGTH, 0.5)?.with_pre_add(-10.0)?;
    let stages = [
        0.1.into(),
        fading().applied_at(12.5)?,
        Decay::new(2.0, 4.0, samples)?.with_end(1.0)?.into(),
        Pipeline::parallel([rising(), strength.into()])?.into(),
        Pipeline::conditional([(formula("strength > level").into(), 2.0.into())])?.into(),
        data("attribute", 2.0, &[1.0]).with_attribute(ModifierKey::STRENGTH).into(),
        data("formula", 2.0, &[]).with_formula(formula("time")).into(),
    ];
    Ok(Pipeline::chain(stages)?.into())
}

fn to_ron(source: &MagnitudeSource) -> String {
    ron::ser::to_string_pretty(source, ron::ser::PrettyConfig::new().depth_limit(1).new_line("\n"))
        .unwrap()
}

#[test]
fn the_text_of_every_kind_stays_the_same() {
    insta::assert_snapshot!(to_ron(&every_kind().unwrap()));
}

#[test]
fn sources_come_back_equal_from_text_and_from_bytes() {
    for source in [every_kind().unwrap(), nested(Pipeline::MAX_DEPTH).unwrap()] {
        assert_eq!(ron::from_str(&to_ron(&source)), Ok(source.clone()));
        assert_eq!(postcard::from_bytes(&postcard::to_allocvec(&source).unwrap()), Ok(source));
    }
}

#[test]
fn a_formula_is_saved_as_its_text_and_a_pipeline_as_its_source() {
    let formula = Formula::parse("2 *  source.力量").unwrap();
    assert_eq!(ron::to_string(&formula).unwrap(), r#""2 *  source.力量""#);
    assert_eq!(ron::from_str(r#""2 *  source.力量""#), Ok(formula));
    assert_eq!(ron::from_str("Chain([Fixed(2)])"), Ok(Pipeline::new().then(2.0).unwrap()));
    assert!(ron::from_str::<Pipeline>("Fixed(2)").is_err());
}

#[test]
fn what_a_file_leaves_out_changes_nothing() {
    let text = r#"Chain([
        Decay((duration: 8)),
        Curve((points: [(1, 4)])),
        Attribute((key: "5.1")),
        Formula((text: "level")),
        Strategy((strategy: "fixed")),
        Scale(0.5),
    ])"#;
    let source: MagnitudeSource = ron::from_str(text).unwrap();
    assert_eq!(added(source, &hero()), 0.75 * 4.0 * 30.0 * 6.0 * 0.5);
}

#[test]
fn loading_checks_what_the_constructors_check() {
    for (text, words) in [
        ("Fixed(NaN)", "must be a finite number"),
        ("Chain([Fixed(inf)])", "must be a finite number"),
        ("Decay((duration: 0))", "duration must be positive"),
        ("Decay((duration: 1, end: NaN))", "end value must be a finite number"),
        ("Decay((duration: 1, start: inf))", "start must be a finite number"),
        ("Decay((duration: 1, shape: Samples([1])))", "at least 2 samples"),
        ("Decay((duration: 1, inital: 2))", "inital"),
        ("Curve((points: [(5, 1), (2, 1)]))", "must be sorted by rising level"),
        ("Curve((coefficient: inf, points: [(1, 1)]))", "coefficient must be a finite number"),
        (r#"Attribute((key: "1", post_add: NaN))"#, "post-add must be a finite number"),
        (r#"Formula((text: "2 × level"))"#, "column 3 of the formula"),
        (r#"Formula((text: "levle"))"#, "did you mean `level`?"),
        (r#"Strategy((strategy: "fixed", parameters: [inf]))"#, "parameter must be a finite"),
    ] {
        let error = ron::from_str::<MagnitudeSource>(text).expect_err(text).to_string();
        assert!(error.contains(words), "{text}: {error}");
    }
}

#[test]
fn loading_through_a_registry_refuses_an_unknown_strategy() {
    let text = r#"Chain([Strategy((strategy: "random", parameters: [0.8, 1.2]))])"#;
    let load = |registry| ron::Options::default().from_str_seed(text, &registry);
    assert_eq!(load(registry_with(RANDOM)).unwrap(), ron::from_str(text).unwrap());
    let error = load(MagnitudeRegistry::new()).unwrap_err().to_string();
    assert!(error.contains("unknown magnitude strategy `random`"), "{error}");
}

#[test]
fn a_number_that_could_not_be_loaded_is_not_saved() {
    assert!(ron::to_string(&MagnitudeSource::Fixed(f64::NAN)).is_err());
}

#[test]
fn endless_nesting_is_refused_before_it_exhausts_the_stack() {
    let error = ron::from_str::<MagnitudeSource>(&"Chain([".repeat(100_000)).unwrap_err();
    assert!(error.to_string().contains("may nest 8 deep"), "{error}");
    // The first two bytes say "a chain of one stage".
    let chain = postcard::to_allocvec(&Pipeline::new().then(1.0).unwrap()).unwrap();
    assert!(postcard::from_bytes::<MagnitudeSource>(&chain[..2].repeat(100_000)).is_err());
}

#[test]
fn a_save_that_is_cut_short_is_an_error() {
    let bytes = postcard::to_allocvec(&every_kind().unwrap()).unwrap();
    for len in 0..bytes.len() {
        assert!(postcard::from_bytes::<MagnitudeSource>(&bytes[..len]).is_err(), "{len}");
    }
}
