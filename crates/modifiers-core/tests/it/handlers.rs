use std::cmp::Ordering;

use modifiers_core::ModifierOp::{self, Add, Override};
use modifiers_core::ModifierOutcome::{Counted, Inactive, Outranked, Overridden};
use modifiers_core::{
    BoolHandler, Calculator, EnumHandler, FloatHandler, GroupRule, IntegerHandler, KeyCategory,
    Modifier, ModifierContext, ModifierError, ModifierHandler, ModifierKey, Rounding,
    SkillIdHandler,
};

use crate::operators::{CUSTOM, Doubler};
use crate::support::{Game, KEY, Size, add, mul, percent, set};

fn resolve<H: ModifierHandler>(
    handler: H,
    base: H::Value,
    modifiers: &[Modifier<f64, H::Data>],
) -> Result<H::Value, ModifierError> {
    Ok(handler.resolve(&Calculator::new(), modifiers, base, &())?.value)
}

#[test]
fn a_float_is_calculated_wide_and_narrowed_once() {
    let handler = FloatHandler::<f32>::new();
    assert_eq!(resolve(handler, 16_777_216.0, &[add(1.0), add(1.0)]), Ok(16_777_218.0));
    assert_eq!(resolve(handler, f32::MAX, &[mul(2.0)]), Err(ModifierError::OutOfRange));
    assert_eq!(handler.apply(100.0, ModifierOp::PercentAdd, 0.5, &(), &()), Some(150.0));
    assert_eq!(resolve(FloatHandler::<f64>::new(), 100.0, &[percent(0.25); 2]), Ok(150.0));
}

#[test]
fn an_integer_is_rounded_once() {
    let floor = IntegerHandler::<i32>::new(Rounding::Floor);
    assert_eq!(resolve(floor, 100, &[percent(0.05)]), Ok(105));
    assert_eq!(resolve(floor, 100, &[mul(1.15)]), Ok(115));
    assert_eq!(resolve(floor, 5, &[mul(0.5), mul(2.0).with_channel(1)]), Ok(5));
    assert_eq!(resolve(floor, 5, &[mul(0.5)]), Ok(2));
    assert_eq!(resolve(IntegerHandler::default(), 5, &[mul(0.5)]), Ok(3));
}

#[test]
fn an_integer_is_exact_or_an_error() {
    let wide = IntegerHandler::<i64>::default();
    assert_eq!(resolve(wide, (1 << 53) - 2, &[add(1.0)]), Ok((1 << 53) - 1));
    assert_eq!(resolve(wide, (1 << 53) - 2, &[add(3.0)]), Err(ModifierError::OutOfRange));
    assert_eq!(resolve(wide, i64::MAX, &[]), Err(ModifierError::OutOfRange));
    let byte = IntegerHandler::<u8>::default();
    assert_eq!(resolve(byte, 200, &[add(56.0)]), Err(ModifierError::OutOfRange));
    assert_eq!(resolve(byte, 0, &[add(-1.0)]), Err(ModifierError::OutOfRange));
}

#[test]
fn a_number_handler_takes_any_magnitude_and_lists_its_sources() {
    let list = [Modifier::add(KEY, Size::PerLevel(1.5)).with_source(7)];
    let (game, mut sources) = (Game { level: 4.0, ..Game::default() }, Vec::new());
    let result =
        IntegerHandler::default().explain(&Calculator::new(), list, 10_u32, &game, |seen| {
            sources.push((seen.source, seen.magnitude));
        });
    let result = result.unwrap();
    assert_eq!(
        (result.base, result.value, result.count, sources),
        (10, 16, 1, vec![(7, Some(6.0))])
    );
}

#[test]
fn overriding_a_flag_with_one_makes_it_true() {
    let invincible = Modifier::override_with(ModifierKey::new(KeyCategory::STATUS, 0, 0), 1.0);
    assert_eq!(resolve(BoolHandler, false, &[invincible]), Ok(true));
    assert_eq!(resolve(BoolHandler, true, &[set(0.0).with_priority(1), invincible]), Ok(false));
}

#[test]
fn on_a_flag_add_is_or_and_mul_is_and() {
    assert_eq!(resolve(BoolHandler, false, &[add(1.0), add(0.0)]), Ok(true));
    assert_eq!(resolve(BoolHandler, false, &[mul(0.0), add(1.0)]), Ok(false));
    let result = BoolHandler.resolve(&Calculator::new(), [set(f64::NAN)], false, &()).unwrap();
    assert_eq!((result.value, result.count, result.non_finite), (false, 0, 1));
}

#[test]
fn a_skill_can_be_forced() {
    let force =
        |skill| Modifier::from_data(ModifierKey::new(KeyCategory::SKILL, 0, 0), Override, skill);
    assert_eq!(resolve(SkillIdHandler::new(), 1, &[]), Ok(1));
    assert_eq!(resolve(SkillIdHandler::new(), 1, &[force(7), force(u32::MAX)]), Ok(u32::MAX));
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Phase {
    Idle,
    Cast,
    Recover,
}

#[test]
fn a_group_chooses_an_enum_by_the_handlers_order() {
    let mut calculator = Calculator::new();
    let [highest, lowest] =
        [GroupRule::Highest, GroupRule::Lowest].map(|rule| calculator.add_group(rule).unwrap());
    let winner = |group| {
        let list = [Phase::Recover, Phase::Idle, Phase::Cast];
        let list = list.map(|phase| Modifier::from_data(KEY, Override, phase).with_group(group));
        EnumHandler::new().resolve(&calculator, list, Phase::Cast, &()).unwrap().value
    };
    assert_eq!([winner(highest), winner(lowest)], [Phase::Recover, Phase::Idle]);
}

#[test]
fn an_operator_or_group_with_no_meaning_for_the_type_is_an_error() {
    let list = [Override, Add].map(|op| Modifier::from_data(KEY, op, Phase::Cast));
    let refusal = ModifierError::UnsupportedOperator { index: 1, op: Add };
    assert_eq!(resolve(EnumHandler::new(), Phase::Idle, &list), Err(refusal));

    let mut calculator = Calculator::new();
    let group = calculator.add_group(GroupRule::Ranked(vec![1.0])).unwrap();
    let outcome = BoolHandler.resolve(&calculator, [add(1.0).with_group(group)], false, &());
    assert_eq!(outcome, Err(ModifierError::UnsupportedGroup { index: 0, group }));
}

/// Appends for every operator but Override, so that the value spells out the order of application.
struct Text;

impl ModifierHandler for Text {
    type Value = String;
    type Data = &'static str;

    fn apply<C>(&self, value: String, op: ModifierOp, _: f64, data: &&str, _: &C) -> Option<String>
    where
        C: ModifierContext + ?Sized,
    {
        Some(if op == Override { data.to_string() } else { value + data })
    }

    fn compare(&self, a: &String, b: &String) -> Ordering {
        a.len().cmp(&b.len())
    }
}

fn text(op: impl Into<ModifierOp>, data: &'static str) -> Modifier<f64, &'static str> {
    Modifier::from_data(KEY, op, data)
}

#[test]
fn a_users_type_is_modified_by_channel_then_operator_then_list_order() {
    let list = [
        text(Add, "e").with_channel(1),
        text(CUSTOM, "d"),
        text(ModifierOp::Mul, "c"),
        text(Add, "a").with_stacks(2),
        text(Add, "b"),
    ];
    assert_eq!(resolve(Text, ">".into(), &list).unwrap(), ">aabcde");

    let mut calculator = Calculator::new();
    calculator.operators_mut().register(CUSTOM, Doubler { priority: 5, ..Doubler::default() });
    assert_eq!(Text.resolve(&calculator, list, ">".into(), &()).unwrap().value, ">daabce");
}

#[test]
fn a_handler_says_why_each_modifier_did_not_count() {
    let mut calculator = Calculator::new();
    let longest = calculator.add_group(GroupRule::Highest).unwrap();
    let list = [
        text(Add, "x"),
        text(Override, "new"),
        text(Override, "y").with_stacks(0),
        text(Add, "er!").with_channel(1).with_group(longest),
        text(Add, "z").with_channel(1).with_group(longest),
    ];
    let mut outcomes = [None; 5];
    let result = Text.explain(&calculator, list, String::new(), &(), |seen| {
        outcomes[seen.index] = Some(seen.outcome);
    });
    assert_eq!(result.unwrap().value, "newer!");
    assert_eq!(outcomes, [Overridden, Counted, Inactive, Counted, Outranked].map(Some));
}

#[test]
fn each_handler_compares_and_combines_its_values() {
    let byte = IntegerHandler::<u8>::default();
    assert_eq!(
        [byte.combine([1, 2, 3]), byte.combine([200, 100]), byte.combine([])],
        [Some(6), None, None]
    );
    assert_eq!(FloatHandler::<f32>::new().combine([0.5, 0.25]), Some(0.75));
    assert_eq!(BoolHandler.combine([false, true, false]), Some(true));
    assert_eq!(SkillIdHandler::new().combine([9, 4]), Some(4));
    let orders = [
        byte.compare(&1, &2),
        FloatHandler::<f32>::new().compare(&-1.0, &0.5),
        BoolHandler.compare(&false, &true),
    ];
    assert_eq!(orders, [Ordering::Less; 3]);
}

#[test]
fn whole_percentages_of_large_integers_are_exact() {
    let calculator = Calculator::new();
    for base in [100, 123_456_700, 33_333_333_300_i64] {
        for share in -99..200 {
            let list = [percent(share as f64 / 100.0)];
            for way in [Rounding::Floor, Rounding::Ceil] {
                let result = IntegerHandler::new(way).resolve(&calculator, list, base, &());
                assert_eq!(result.unwrap().value, base / 100 * (100 + share));
            }
        }
    }
}
