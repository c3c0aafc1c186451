use modifiers_core::GroupRule::{self, Capped, Highest, Lowest, Ranked};
use modifiers_core::{Calculator, DefinitionError, Modifier, ModifierError, ModifierOp};

use crate::support::{add, mul, of_100, percent, set};

fn try_grouped(rule: GroupRule, members: &[Modifier]) -> Result<f64, ModifierError> {
    let mut calculator = Calculator::new();
    let group = calculator.add_group(rule).unwrap();
    let members = members.iter().map(|member| member.with_group(group));
    Ok(calculator.calculate(members, 100.0, &())?.value)
}

fn grouped(rule: GroupRule, members: &[Modifier]) -> f64 {
    try_grouped(rule, members).unwrap()
}

#[test]
fn only_the_highest_or_lowest_member_counts() {
    let slows = [percent(-0.25), percent(-0.5), percent(-0.125)];
    assert_eq!([grouped(Lowest, &slows), grouped(Highest, &slows)], [50.0, 87.5]);
}

#[test]
fn members_compete_only_within_a_group_channel_and_operator() {
    let members = [add(1.0), add(2.0), mul(2.0), add(4.0).with_channel(1)];
    assert_eq!(grouped(Highest, &members), 208.0);

    let mut calculator = Calculator::new();
    let [a, b] = [Highest, Highest].map(|rule| calculator.add_group(rule).unwrap());
    let list = [add(1.0).with_group(b), add(2.0).with_group(a), add(4.0), add(8.0).with_group(b)];
    assert_eq!(of_100(&calculator, &list), 114.0);
}

#[test]
fn a_stack_is_one_member_of_its_whole_size() {
    let members = [add(10.0), add(4.0).with_stacks(3)];
    assert_eq!(grouped(Highest, &members), 112.0);
    assert_eq!(grouped(Ranked(vec![1.0, 0.5]), &members), 117.0);
}

#[test]
fn a_member_that_takes_no_part_cannot_win() {
    assert_eq!(
        grouped(Lowest, &[add(5.0), add(1.0).with_stacks(0), add(f64::NEG_INFINITY)]),
        105.0
    );
    assert_eq!(grouped(Capped { min: 10.0, max: 20.0 }, &[add(1.0).with_stacks(0)]), 100.0);
}

#[test]
fn a_capped_group_clamps_its_sum_or_product() {
    let cap = Capped { min: 0.5, max: 4.0 };
    assert_eq!(grouped(cap.clone(), &[add(3.0), add(3.0)]), 104.0);
    assert_eq!(grouped(cap.clone(), &[add(9.0), add(-6.0)]), 103.0);
    assert_eq!(grouped(cap, &[mul(0.5), mul(0.5)]), 50.0);
}

#[test]
fn bonuses_and_penalties_are_ranked_apart() {
    let members = [add(8.0), add(-2.0), add(4.0), add(16.0), add(-32.0)];
    assert_eq!(grouped(Ranked(vec![1.0, 0.5]), &members), 100.0 + 16.0 + 4.0 - 32.0 - 1.0);
    assert_eq!(grouped(Ranked(vec![]), &members), 100.0);
}

#[test]
fn ranking_weights_a_factors_distance_from_one() {
    let members = [mul(1.5), mul(0.5), mul(2.0), mul(0.75)];
    assert_eq!(grouped(Ranked(vec![1.0, 0.5]), &members), 100.0 * 2.0 * 1.25 * 0.5 * 0.875);
}

#[test]
fn a_group_can_have_any_number_of_members() {
    let members: Vec<_> = (1..=20_000).map(|size| add(size.into())).collect();
    let top: f64 = (0..64).map(|rank| f64::from(20_000 - rank)).sum();
    assert_eq!(grouped(Ranked(vec![1.0; GroupRule::MAX_RANKS]), &members), 100.0 + top);
}

#[test]
fn a_groups_override_competes_with_its_own_priority() {
    let mut calculator = Calculator::new();
    let lowest = calculator.add_group(Lowest).unwrap();
    let mut list = vec![set(1.0).with_group(lowest), set(2.0).with_group(lowest).with_priority(9)];
    assert_eq!(of_100(&calculator, &list), 1.0);
    list.push(set(3.0));
    assert_eq!(of_100(&calculator, &list), 3.0);
    list.rotate_right(1);
    assert_eq!(of_100(&calculator, &list), 1.0);
}

#[test]
fn an_override_cannot_be_capped_or_ranked() {
    for rule in [Capped { min: 0.0, max: 1.0 }, Ranked(vec![1.0])] {
        assert!(rule.admits(ModifierOp::Mul) && !rule.admits(ModifierOp::Override));
        let refusal = ModifierError::OperatorNotGroupable { index: 1, op: ModifierOp::Override };
        assert_eq!(try_grouped(rule, &[add(1.0), set(1.0)]), Err(refusal));
    }
}

#[test]
fn another_calculators_group_is_an_error() {
    let group = Calculator::new().add_group(Highest).unwrap();
    let outcome = Calculator::new().calculate([add(1.0).with_group(group)], 0.0, &());
    assert_eq!(outcome, Err(ModifierError::UnknownGroup { index: 0, group }));
}

#[test]
fn a_rule_with_bad_numbers_is_refused() {
    let refusal = |rule| Calculator::new().add_group(rule).unwrap_err().to_string();
    assert_eq!(refusal(Capped { min: 2.0, max: 1.0 }), "a capped group's min is above its max");
    assert_eq!(
        refusal(Capped { min: f64::NAN, max: 1.0 }),
        "a capped group's min must be a finite number"
    );
    assert_eq!(refusal(Ranked(vec![f64::INFINITY])), "a rank's weight must be a finite number");
    assert_eq!(refusal(Ranked(vec![1.0; 65])), "too many ranks: the limit is 64");
}

#[test]
fn the_group_past_the_limit_is_refused() {
    let mut calculator = Calculator::new();
    let last = (0..65_535).map(|_| calculator.add_group(Lowest).unwrap()).max().unwrap();
    assert_eq!(calculator.group(last), Some(&Lowest));
    let refusal = DefinitionError::TooMany { what: "groups", limit: 65_535 };
    assert_eq!(calculator.add_group(Highest), Err(refusal));
}
