use modifiers_core::ModifierOutcome::{
    Counted, Inactive, NotFinite, Outranked, Overridden, Weighted,
};
use modifiers_core::{
    Calculator, FixedRecorder, GroupRule, Limits, Modifier, ModifierError, ModifierMetadata,
    Rounding, StepKind,
};

use crate::support::{Game, KEY, Size, add, mul, outcomes, percent, set, steps};

#[test]
fn steps_lead_from_the_base_to_the_final_value() {
    let limits = Limits::NONE.with_rounding(Rounding::Floor).with_max(300.0);
    let steps = steps(&Calculator::new(), &[mul(2.0), percent(0.5), add(10.25)], limits);
    let trail: Vec<_> = steps.iter().map(|step| (step.contribution, step.value)).collect();
    assert_eq!(
        trail,
        [(10.25, 110.25), (55.125, 165.375), (165.375, 330.75), (-0.75, 330.0), (-30.0, 300.0)]
    );
    assert_eq!([steps[3].kind, steps[4].kind], [StepKind::Rounding, StepKind::Max]);
}

#[test]
fn an_add_contributes_exactly_its_magnitude() {
    assert_eq!(steps(&Calculator::new(), &[add(0.1)], Limits::NONE)[0].contribution, 0.1);
}

#[test]
fn a_step_names_its_source() {
    let mut calculator = Calculator::new();
    let sword = ModifierMetadata::new("铁剑").with_property("icon", "sword.png");
    let id = calculator.add_metadata(sword.clone()).unwrap();
    let list = [add(5.0).with_source(42).with_metadata(id).with_stacks(2)];
    let StepKind::Modifier(seen) = steps(&calculator, &list, Limits::NONE)[0].kind else {
        panic!()
    };
    assert_eq!((seen.source, seen.stacks, seen.magnitude), (42, 2, Some(5.0)));
    assert_eq!(calculator.metadata(seen.metadata.unwrap()), Some(&sword));
}

#[test]
fn each_modifier_that_did_not_count_says_why() {
    let mut calculator = Calculator::new();
    let ranked = calculator.add_group(GroupRule::Ranked(vec![0.5])).unwrap();
    let list = [
        add(1.0).with_stacks(0),
        add(f64::NAN),
        add(2.0).with_group(ranked),
        add(3.0).with_group(ranked),
        mul(2.0).with_channel(1),
        set(1.0).with_channel(1),
        set(2.0).with_channel(1),
    ];
    let weighted = Weighted { rank: 0, weight: 0.5 };
    let expected = [Inactive, NotFinite, Outranked, weighted, Overridden, Overridden, Counted];
    assert_eq!(outcomes(&steps(&calculator, &list, Limits::NONE)), expected);
}

#[test]
fn caps_floors_and_overflows_are_steps_of_their_own() {
    let mut calculator = Calculator::new();
    let cap = calculator.add_group(GroupRule::Capped { min: 0.0, max: 10.0 }).unwrap();
    let last = |list: &[Modifier]| {
        let step = steps(&calculator, list, Limits::NONE).pop().unwrap();
        (step.kind, step.contribution)
    };
    assert_eq!(last(&[add(8.0).with_group(cap); 2]), (StepKind::GroupCap(cap), -6.0));
    assert_eq!(last(&[percent(-0.75); 2]), (StepKind::PercentFloor, 50.0));
    assert_eq!(last(&[add(5.0), mul(f64::MAX)]), (StepKind::Overflow, -5.0));
}

#[test]
fn a_fixed_recorder_is_reused_and_refuses_what_does_not_fit() {
    let mut recorder = FixedRecorder::<16>::new();
    let mut explain = |count| {
        let list = std::iter::repeat_n(add(1.0), count);
        let result = Calculator::new().explain(list, 0.0, &(), &Limits::NONE, &mut recorder);
        result.map(|_| recorder.len())
    };
    assert_eq!([16, 17, 3].map(&mut explain), [Ok(16), Err(ModifierError::RecorderFull), Ok(3)]);
}

#[test]
fn random_magnitudes_draw_once_each_and_alike_when_recorded() {
    let mut calculator = Calculator::new();
    let ranked = calculator.add_group(GroupRule::Ranked(vec![1.0, 0.5])).unwrap();
    let roll = Modifier::add(KEY, Size::Random);
    let list =
        [Modifier::mul(KEY, Size::Random), roll.with_group(ranked), roll, roll.with_group(ranked)];
    let (quiet, recorded) = (Game::default(), Game::default());
    let explained = calculator.explain(list, 100.0, &recorded, &Limits::NONE, &mut Vec::new());
    assert_eq!(calculator.calculate(list, 100.0, &quiet), explained);
    assert_eq!([quiet.evaluations.get(), recorded.evaluations.get()], [4, 4]);
}
