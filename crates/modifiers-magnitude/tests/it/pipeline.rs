use modifiers_core::*;
use modifiers_magnitude::*;

use crate::sources::{added, fading, formula, hero, rising};

type Outcome = Result<(), MagnitudeError>;

/// Pipelines, one inside the other, around a 2.
pub(crate) fn nested(depth: usize) -> Result<MagnitudeSource, MagnitudeError> {
    (0..depth).try_fold(2.0.into(), |inner, _| {
        Pipeline::conditional([(MagnitudeSource::IDENTITY, inner)]).map(Into::into)
    })
}

#[test]
fn a_decay_then_a_curve_is_their_product() -> Outcome {
    assert_eq!(added(Pipeline::new().then(fading())?.then(rising())?, &hero()), 750.0);
    Ok(())
}

/// The C# pipeline dropped the stages that it had no room for.
#[test]
fn every_stage_of_a_long_pipeline_counts() -> Outcome {
    let pipeline = (0..40).try_fold(Pipeline::new(), |pipeline, _| pipeline.then(2.0))?;
    assert_eq!(added(pipeline, &()), 2_f64.powi(40));
    Ok(())
}

#[test]
fn parallel_branches_each_get_the_running_value_and_are_summed() -> Outcome {
    let both = Pipeline::parallel([fading(), rising()])?;
    assert_eq!(added(Pipeline::new().then(2.0)?.then(both.clone())?, &hero()), 115.0);
    assert_eq!(added(both.then(4.0)?, &hero()), 230.0);
    Ok(())
}

#[test]
fn a_conditional_takes_the_first_true_branch_or_changes_nothing() -> Outcome {
    let ranks = Pipeline::conditional([
        (formula("level >= 10").into(), 3.0.into()),
        (formula("level >= 5").into(), 2.0.into()),
    ])?;
    let pipeline = Pipeline::new().then(10.0)?.then(ranks)?;
    let values = [12.0, 6.0, 1.0].map(|level| added(pipeline.clone(), &hero().with_level(level)));
    assert_eq!(values, [30.0, 20.0, 10.0]);
    Ok(())
}

#[test]
fn a_broken_condition_picks_no_branch() -> Outcome {
    let pipeline = Pipeline::conditional([(formula("ln(-level)").into(), 3.0.into())])?;
    assert!(MagnitudeSource::from(pipeline).evaluate(&())?.is_nan());
    Ok(())
}

#[test]
fn an_empty_chain_is_one_and_an_empty_sum_is_zero() -> Outcome {
    assert_eq!([Pipeline::chain([])?, Pipeline::parallel([])?].map(|p| added(p, &())), [1.0, 0.0]);
    Ok(())
}

#[test]
fn nesting_past_the_limit_is_an_error() -> Outcome {
    assert_eq!(added(nested(Pipeline::MAX_DEPTH)?, &()), 2.0);
    assert_eq!(nested(Pipeline::MAX_DEPTH + 1), Err(MagnitudeError::TooDeep));
    Ok(())
}

#[test]
fn a_stage_that_is_not_finite_is_refused() {
    let error = Pipeline::new().then(f64::INFINITY).unwrap_err();
    assert_eq!(error.to_string(), "a fixed magnitude must be a finite number, but is inf");
}
