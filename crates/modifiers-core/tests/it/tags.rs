use modifiers_core::{
    BasicContext, Calculator, DefinitionError, Limits, ModifierError, ModifierOutcome,
    TagCondition, TagId, TagRegistry, TagRequirement, TagSet,
};

use crate::support::{add, outcomes, steps};

#[test]
fn a_tag_counts_as_its_parents_but_not_as_a_prefix_of_its_name() {
    let mut tags = TagRegistry::new();
    let held = [tags.register("状态.stunned.hard").unwrap()];
    let stun = tags.register("状态.stun").unwrap();
    let set = tags.set(held);
    let names: Vec<_> = set.iter().filter_map(|tag| tags.name(tag)).collect();
    assert_eq!(names, ["状态", "状态.stunned", "状态.stunned.hard"]);
    assert!(!set.contains(stun));
}

#[test]
fn a_bad_tag_is_refused_and_registers_nothing() {
    let mut tags = TagRegistry::new();
    for name in ["", "a.", ".a", "a..b"] {
        assert_eq!(tags.register(name), Err(DefinitionError::InvalidTag(name.into())));
    }
    let deep = tags.register(&["a"; 33].join(".")).unwrap_err();
    assert_eq!(deep.to_string(), "too many parts in a tag: the limit is 32");
    assert_eq!(tags, TagRegistry::new());
}

#[test]
fn a_tag_whose_parents_do_not_fit_is_refused_whole() {
    let mut tags = TagRegistry::new();
    for number in 1..TagRegistry::MAX_TAGS {
        tags.register(&number.to_string()).unwrap();
    }
    assert_eq!(tags.register("a.b"), Err(DefinitionError::TooMany { what: "tags", limit: 65_536 }));
    assert_eq!(tags.register("c"), Ok(TagId(u16::MAX)));
}

#[test]
fn sets_with_the_same_tags_are_equal_whatever_they_once_held() {
    let mut set = TagSet::from_iter([TagId(900)]);
    set.clear();
    set.extend([TagId(1)]);
    assert_eq!(set, TagSet::from_iter([TagId(1)]));
}

#[test]
fn a_requirement_needs_all_any_and_none() {
    let requirement = TagRequirement::new()
        .with_all([TagId(0), TagId(1)])
        .with_any([TagId(2), TagId(3)])
        .with_none([TagId(4)]);
    let met: Vec<u32> =
        (0..32).filter(|bits| requirement.is_met(|tag| bits >> tag.0 & 1 == 1)).collect();
    assert_eq!(met, [0b00111, 0b01011, 0b01111]);
    assert!(TagRequirement::new().is_met(|_| false));
}

#[test]
fn a_condition_reads_the_side_that_it_names() {
    let fire = TagId(0);
    let mut calculator = Calculator::new();
    let [by_fire, on_fire] = [TagCondition::on_source, TagCondition::on_target].map(|side| {
        calculator.add_condition(side(TagRequirement::new().with_all([fire]))).unwrap()
    });
    let list = [add(1.0).with_condition(by_fire), add(10.0).with_condition(on_fire)];
    let value = |context: &BasicContext| calculator.calculate(list, 0.0, context).unwrap().value;

    let mut context = BasicContext::new();
    assert_eq!(value(&context), 0.0);
    context.source_tags.extend([fire]);
    assert_eq!(value(&context), 1.0);
    context.target_tags.extend([fire]);
    assert_eq!(value(&context), 11.0);
    assert_eq!(
        outcomes(&steps(&calculator, &list, Limits::NONE)),
        [ModifierOutcome::ConditionUnmet; 2]
    );
}

#[test]
fn another_calculators_condition_is_an_error() {
    let condition = Calculator::new().add_condition(TagCondition::default()).unwrap();
    let outcome = Calculator::new().calculate([add(1.0).with_condition(condition)], 0.0, &());
    assert_eq!(outcome, Err(ModifierError::UnknownCondition { index: 0, condition }));
}

#[test]
fn tags_come_and_go_one_at_a_time() {
    let mut set = TagSet::new();
    set.remove(TagId(900));
    set.insert(TagId(3));
    set.insert(TagId(200));
    set.remove(TagId(3));
    assert!(set.iter().eq([TagId(200)]) && !set.is_empty());
    set.remove(TagId(200));
    assert!(set.is_empty());
}

#[test]
fn a_condition_on_both_sides_needs_both() {
    let needs = |tag| TagRequirement::new().with_all([TagId(tag)]);
    let (condition, mut context) = (TagCondition::new(needs(1), needs(2)), BasicContext::new());
    context.source_tags.extend([TagId(1), TagId(2)]);
    assert!(!condition.is_met(&context));
    context.target_tags.insert(TagId(2));
    assert!(condition.is_met(&context));
}
