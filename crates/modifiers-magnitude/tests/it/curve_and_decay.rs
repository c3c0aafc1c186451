use modifiers_magnitude::*;

fn shapes() -> [DecayShape; 7] {
    use DecayShape::*;
    let samples = Samples(DecaySamples::new([1.0, 0.8, 0.2]).unwrap());
    [Linear, Exponential, Logarithmic, EaseIn, EaseOut, EaseInOut, samples]
}

#[test]
fn each_shape_follows_its_equation() {
    let early = [0.75, (-0.5_f64).exp(), 1.0 - 1.25_f64.log2(), 0.9375, 0.5625, 0.875, 0.9];
    let late = [0.25, (-1.5_f64).exp(), 1.0 - 1.75_f64.log2(), 0.4375, 0.0625, 0.125, 0.5];
    for (index, shape) in shapes().into_iter().enumerate() {
        let decay = Decay::new(100.0, 8.0, shape).unwrap();
        assert!((decay.value_at(2.0) - 100.0 * early[index]).abs() < 1e-12, "{decay:?}");
        assert!((decay.value_at(6.0) - 100.0 * late[index]).abs() < 1e-12, "{decay:?}");
    }
}

#[test]
fn a_decay_is_exactly_its_initial_value_before_it_starts_and_its_end_value_once_over() {
    for shape in shapes() {
        // 0.7 + (0.1 - 0.7) is not 0.1 in binary.
        let decay = Decay::new(0.1, 3.0, shape).unwrap().with_end(0.7).unwrap();
        let values = [-5.0, 0.0, 3.0, f64::INFINITY].map(|age| decay.value_at(age));
        assert_eq!(values, [0.1, 0.1, 0.7, 0.7], "{decay:?}");
    }
}

#[test]
fn an_age_or_level_that_is_nan_gives_nan() {
    assert!(shapes().iter().all(|shape| shape.fade(1.0, 0.0, f64::NAN).is_nan()));
    assert!(LevelCurve::new(1.0, [(1.0, 1.0)]).unwrap().value_at(f64::NAN).is_nan());
}

#[test]
fn the_last_instant_of_a_sampled_decay_is_its_last_sample() {
    let shape = DecayShape::Samples(DecaySamples::new([1.0, 0.9, 0.7, 0.5]).unwrap());
    assert!((shape.fade(1.0, 0.0, 1.0_f64.next_down()) - 0.5).abs() < 1e-12);
}

#[test]
fn a_curve_is_linear_between_points_and_flat_beyond_them() {
    let curve = LevelCurve::new(10.0, [(1.0, 1.0), (5.0, 3.0), (6.0, 0.5)]).unwrap();
    let curve = curve.with_coefficient(2.0).unwrap();
    let values = [-9.0, 1.0, 2.0, 5.0, 5.5, 6.0, 99.0].map(|level| curve.value_at(level));
    assert_eq!(values, [20.0, 20.0, 30.0, 60.0, 35.0, 10.0, 10.0]);
}

#[test]
fn bad_curves_say_what_is_wrong() {
    let error = |points: &[(f64, f64)]| LevelCurve::new(1.0, points.to_vec()).unwrap_err();
    assert_eq!(error(&[]), MagnitudeError::EmptyCurve);
    for level in [2.0, 5.0] {
        let unsorted = MagnitudeError::UnsortedCurve { previous: 5.0, level };
        assert_eq!(error(&[(5.0, 1.0), (level, 2.0)]), unsorted);
    }
    assert!(error(&[(f64::NAN, 1.0)]).to_string().contains("level must be a finite number"));
    assert!(error(&[(1.0, f64::INFINITY)]).to_string().contains("factor must be a finite number"));
}

#[test]
fn bad_decays_say_what_is_wrong() {
    let error = |initial, duration| Decay::new(initial, duration, DecayShape::Linear).unwrap_err();
    assert_eq!(error(1.0, 0.0), MagnitudeError::DurationNotPositive(0.0));
    assert_eq!(error(1.0, -2.0), MagnitudeError::DurationNotPositive(-2.0));
    assert!(error(1.0, f64::NAN).to_string().contains("duration must be a finite number"));
    assert!(error(f64::INFINITY, 1.0).to_string().contains("initial value must be a finite"));
    assert_eq!(DecaySamples::new([1.0]), Err(MagnitudeError::TooFewSamples(1)));
}
