use std::time::Duration;

use ecs_schedule::FixedStep;

const MS: Duration = Duration::from_millis(1);

#[test]
fn uneven_frames_give_equal_steps_without_drift() {
    let step = Duration::from_secs(1) / 60;
    let (mut clock, mut rng) = (FixedStep::new(step), fastrand::Rng::with_seed(1));
    let (mut elapsed, mut stepped) = (Duration::ZERO, Duration::ZERO);
    for _ in 0..100_000 {
        let frame = Duration::from_nanos(rng.u64(..40_000_000));
        elapsed += frame;
        stepped += clock.advance(frame).inspect(|&dt| assert_eq!(dt, step)).sum();
        assert!(elapsed - stepped < step);
    }
    assert_eq!(clock.fraction(), (elapsed - stepped).div_duration_f32(step));
    assert_eq!(clock.dropped(), Duration::ZERO);
}

#[test]
fn time_beyond_the_most_steps_is_dropped_and_counted() {
    let mut clock = FixedStep::new(10 * MS).with_max_steps(3);
    assert_eq!(clock.advance(105 * MS).len(), 3);
    assert_eq!((clock.dropped(), clock.fraction()), (70 * MS, 0.5));
    assert_eq!(clock.advance(5 * MS).len(), 1);
    assert_eq!(clock.advance(Duration::MAX).len(), 3);
}

#[test]
#[should_panic = "a fixed step must be longer than zero"]
fn a_step_of_zero_is_refused() {
    FixedStep::new(Duration::ZERO);
}
