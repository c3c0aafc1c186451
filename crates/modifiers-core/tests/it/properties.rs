//! Random lists through every path, against each other and against a naive model.

use modifiers_core::ModifierOp::{Add, Mul, Override, PercentAdd};
use modifiers_core::{
    Calculator, GroupRule, Limits, Modifier, ModifierCache, ModifierOp, ModifierOutcome,
    PercentRule, Rounding, StepKind, TagCondition, TagId, TagRequirement,
};
use proptest::collection::vec;
use proptest::option::weighted;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::operators::{CUSTOM, Doubler};
use crate::support::{Game, KEY, Size, outcomes};

#[derive(Clone, Debug)]
struct Case {
    calculator: Calculator,
    list: Vec<Modifier>,
    limits: Limits,
}

fn tame() -> BoxedStrategy<f64> {
    // Quarters give ties and exact boundaries, which arbitrary numbers never do.
    prop_oneof![(-8..12).prop_map(|quarters| f64::from(quarters) / 4.0), -2.0..3.0].boxed()
}

fn wild() -> BoxedStrategy<f64> {
    let extremes = [f64::NAN, f64::INFINITY, f64::NEG_INFINITY, f64::MAX, -1e308, 1e200, -0.0];
    prop_oneof![8 => tame(), 1 => select(extremes.to_vec())].boxed()
}

fn limits() -> impl Strategy<Value = Limits> {
    let ways = vec![Rounding::Floor, Rounding::Ceil, Rounding::Nearest, Rounding::Truncate];
    (weighted(0.3, tame()), weighted(0.3, tame()), weighted(0.3, select(ways))).prop_map(|drawn| {
        let mut limits = Limits::NONE;
        (limits.min, limits.max, limits.rounding) = drawn;
        limits
    })
}

/// Lists of four grades, so that the bare loop, the short cut and the evaluator all get many.
fn case(number: BoxedStrategy<f64>, custom: bool) -> impl Strategy<Value = Case> {
    let mut ops = vec![Add, Add, PercentAdd, PercentAdd, Mul, Mul, Override];
    ops.extend(custom.then_some(ModifierOp::from(CUSTOM)));
    let modifier = (select(ops), number, 0..4_u16, -1..2_i16, -1..2, 0..7_usize, 0..6_usize);
    let rule = select(vec![PercentRule::Summed, PercentRule::Compounded, PercentRule::OfBase]);
    let operator = (-5..25, any::<bool>(), any::<bool>());
    (vec(modifier, 0..12), 0..4, rule, operator, limits()).prop_map(
        |(drawn, grade, rule, operator, limits)| {
            let mut calculator = Calculator::new().with_percent_rule(rule);
            let (priority, terminal, additive) = operator;
            calculator.operators_mut().register(CUSTOM, Doubler { priority, terminal, additive });
            let capped = GroupRule::Capped { min: -0.5, max: 1.5 };
            let groups =
                [GroupRule::Highest, GroupRule::Lowest, capped, GroupRule::Ranked(vec![1.0, 0.5])]
                    .map(|rule| calculator.add_group(rule).unwrap());
            let conditions = [TagRequirement::new(), TagRequirement::new().with_all([TagId(0)])]
                .map(|requirement| {
                    calculator.add_condition(TagCondition::on_source(requirement)).unwrap()
                });
            let list =
                drawn.into_iter().map(|(op, size, stacks, channel, priority, group, condition)| {
                    let mut modifier = Modifier::new(KEY, op, size).with_priority(priority);
                    if grade >= 1 {
                        (modifier.stacks, modifier.condition) =
                            (stacks, conditions.get(condition).copied());
                    }
                    if grade >= 2 {
                        let allowed = if matches!(op, Add | PercentAdd | Mul) { 4 } else { 2 };
                        modifier.group = groups[..allowed].get(group).copied();
                    }
                    modifier.with_channel(if grade == 3 { channel } else { 0 })
                });
            Case { list: list.collect(), calculator, limits }
        },
    )
}

impl Case {
    /// The rules as written, with sorting and allocation.
    fn model(&self, base: f64) -> f64 {
        let holds = |id| self.calculator.condition(id).unwrap().is_met(&());
        let live = self
            .list
            .iter()
            .filter(|modifier| modifier.stacks > 0 && modifier.condition.is_none_or(holds));
        let mut value = base;
        for channel in -1..2 {
            let members = |op| {
                self.reduce(op, live.clone().filter(|one| (one.op, one.channel) == (op, channel)))
            };
            let sizes = |op| members(op).into_iter().map(|(size, _)| size);
            let (add, mul) = (sizes(Add).sum::<f64>(), sizes(Mul).product::<f64>());
            let percent: f64 = sizes(PercentAdd).sum();
            value = match (
                members(Override).iter().max_by_key(|(_, rank)| *rank),
                self.calculator.percent_rule(),
            ) {
                (Some((size, _)), _) => *size,
                (_, PercentRule::Summed) => (value + add) * (1.0 + percent).max(0.0) * mul,
                (_, PercentRule::OfBase) => (value + add + value * percent) * mul,
                _ => {
                    (value + add) * sizes(PercentAdd).map(|size| 1.0 + size).product::<f64>() * mul
                }
            };
        }
        value
    }

    /// The sizes that count, each with its priority and position.
    fn reduce<'a>(
        &self,
        op: ModifierOp,
        list: impl Iterator<Item = &'a Modifier>,
    ) -> Vec<(f64, (i32, usize))> {
        let compounded = self.calculator.percent_rule() == PercentRule::Compounded;
        let mut groups = std::collections::BTreeMap::<_, Vec<_>>::new();
        for (position, modifier) in list.enumerate() {
            let copies = std::iter::repeat_n(modifier.magnitude, modifier.stacks.into());
            let size = match op {
                Override => modifier.magnitude,
                Mul => copies.product(),
                PercentAdd if compounded => copies.map(|one| 1.0 + one).product::<f64>() - 1.0,
                _ => copies.sum(),
            };
            groups.entry(modifier.group).or_default().push((size, (modifier.priority, position)));
        }
        let neutral = if op == Mul { 1.0 } else { 0.0 };
        let mut counted = Vec::new();
        for (group, mut members) in groups {
            members.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let sizes = members.iter().map(|(size, _)| *size);
            match group.and_then(|group| self.calculator.group(group)) {
                Some(GroupRule::Highest) => counted.extend(members.last()),
                Some(GroupRule::Lowest) => {
                    counted.extend(members.iter().rfind(|member| member.0 == members[0].0));
                }
                Some(GroupRule::Capped { min, max }) => {
                    let total: f64 = if op == Mul { sizes.product() } else { sizes.sum() };
                    counted.push((total.clamp(*min, *max), (0, 0)));
                }
                Some(GroupRule::Ranked(weights)) => {
                    let penalties = sizes.clone().filter(|size| *size < neutral).zip(weights);
                    let bonuses = sizes.rev().filter(|size| *size > neutral).zip(weights);
                    let weigh = |(size, weight)| (neutral + (size - neutral) * weight, (0, 0));
                    counted.extend(penalties.chain(bonuses).map(weigh));
                }
                _ => counted.extend(members),
            }
        }
        counted
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_value_matches_a_naive_model(case in case(tame(), false), base in tame()) {
        let value = case.calculator.calculate(&case.list, base, &()).unwrap().value;
        let expected = case.model(base);
        prop_assert!((value - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{value} != {expected}");
    }

    #[test]
    fn explaining_gives_the_same_result_and_lists_each_modifier_once(case in case(wild(), true), base in wild()) {
        let Case { calculator, list, limits } = case;
        let mut steps = Vec::new();
        let explained = calculator.explain(&list, base, &(), &limits, &mut steps).unwrap();
        let result = calculator.calculate_within(&list, base, &(), &limits).unwrap();
        // As text, so that a sum that is NaN equals itself.
        prop_assert_eq!(format!("{result:?}"), format!("{explained:?}"));
        prop_assert!(result.value.is_finite());
        let outcomes = outcomes(&steps);
        prop_assert_eq!(outcomes.len(), list.len());
        use ModifierOutcome::{ConditionUnmet, Inactive, NotFinite};
        let absent = outcomes.iter().filter(|outcome| matches!(outcome, Inactive | ConditionUnmet | NotFinite));
        prop_assert_eq!(result.count, list.len() - absent.count());
    }

    /// Only the evaluator explains, so this holds the short cut to it, on lists that it takes whole.
    #[test]
    fn crowded_groups_give_the_same_bits_and_errors_when_explained(
        case in prop_oneof![case(tame(), false), case(wild(), false)],
        joins in vec(0..7_usize, 36),
        base in tame(),
    ) {
        let Case { mut calculator, list, limits } = case;
        let open = GroupRule::Capped { min: f64::NEG_INFINITY, max: 2.0 };
        let long = GroupRule::Ranked(vec![0.9, 1.0, 0.3, 0.1]);
        let groups = [open, long, GroupRule::Ranked(vec![]), GroupRule::Highest, GroupRule::Lowest]
            .map(|rule| calculator.add_group(rule).unwrap());
        let mut list = list.repeat(3);
        for (modifier, &join) in list.iter_mut().zip(&joins) {
            // An Override in one of the first three is an error, which one list in seven may have.
            if modifier.op != Override || join > 2 || joins[0] == 0 {
                modifier.group = groups.get(join).copied();
            }
        }
        let explained = calculator.explain(&list, base, &(), &limits, &mut Vec::new());
        let result = calculator.calculate_within(&list, base, &(), &limits);
        prop_assert_eq!(format!("{result:?}"), format!("{explained:?}"));
    }

    #[test]
    fn contributions_add_up(case in case(tame(), true), base in tame()) {
        let mut steps = Vec::new();
        let result = case.calculator.explain(&case.list, base, &(), &case.limits, &mut steps).unwrap();
        let tolerance = 1e-12 * steps.iter().map(|step| step.value.abs()).fold(1.0, f64::max);
        let mut running = base;
        for step in &steps {
            running += step.contribution;
            prop_assert!((running - step.value).abs() <= tolerance, "{steps:#?}");
            if let StepKind::Modifier(modifier) = step.kind {
                let counted = matches!(modifier.outcome, ModifierOutcome::Counted | ModifierOutcome::Weighted { .. });
                prop_assert!(counted || step.contribution == 0.0);
            }
        }
        prop_assert!((running - result.value).abs() <= tolerance, "{steps:#?}");
    }

    #[test]
    fn a_batch_equals_single_calculations_bit_for_bit(
        case in prop_oneof![case(tame(), true), case(wild(), true)],
        bases in prop_oneof![vec(tame(), 0..50), vec(wild(), 0..20)],
        offset in 0..4_usize,
    ) {
        let Case { calculator, list, limits } = case;
        let mut room = vec![0.0; offset + bases.len()];
        let values = &mut room[offset..];
        calculator.calculate_batch(&list, &bases, &(), &limits, values).unwrap();
        for (base, value) in bases.into_iter().zip(values) {
            let single = calculator.calculate_within(&list, base, &(), &limits).unwrap().value;
            prop_assert_eq!(value.to_bits(), single.to_bits(), "{} from {}, not {}", value, base, single);
        }
    }

    #[test]
    fn cached_equals_uncached_after_every_edit(
        case in case(tame(), true),
        edits in vec((0..14, 0..12_usize, tame()), 1..12),
    ) {
        let Case { calculator, list, mut limits } = case;
        let mut list: Vec<_> = list.iter().map(|old| {
            let mut new = Modifier::new(KEY, old.op, Size::Fixed(old.magnitude));
            (new.stacks, new.channel, new.group, new.condition) = (old.stacks, old.channel, old.group, old.condition);
            new
        }).collect();
        let (mut cache, mut game, mut base) = (ModifierCache::new(), Game::default(), 1.0);
        for (edit, at, number) in edits {
            let at = at % list.len().max(1);
            match (edit, list.get_mut(at)) {
                (0, _) => base = number,
                (1, _) => game.level = number,
                (2, _) => game.strength = number,
                (3, _) => limits.max = Some(number),
                (4, _) => list.push(Modifier::add(KEY, Size::OfStrength(number))),
                (5, Some(_)) => drop(list.remove(at)),
                (6, Some(_)) => list.swap(0, at),
                (7, Some(modifier)) => modifier.magnitude = Size::PerLevel(number),
                (8, Some(modifier)) => modifier.stacks ^= 1,
                (9, Some(modifier)) => modifier.channel += 1,
                (10, Some(modifier)) => modifier.priority += 1,
                (11, Some(modifier)) => (modifier.group, modifier.condition) = (None, None),
                (12, Some(modifier)) => modifier.op = Override,
                _ => {}
            }
            let cached = cache.calculate(&calculator, &list, base, &game, &limits);
            prop_assert_eq!(cached, calculator.calculate_within(&list, base, &game, &limits));
        }
    }
}
