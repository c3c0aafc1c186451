use std::fmt::Debug;

use insta::assert_snapshot;
use modifiers_core::{
    BasicContext, BoolHandler, Calculator, GroupRule, Limits, Modifier, ModifierHandler,
    ModifierKey, ModifierMetadata, ModifierOp, ModifierStack, PercentRule, Rounding, StackKind,
    TagCondition, TagId, TagRegistry, TagRequirement, TagSet,
};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::operators::CUSTOM;
use crate::support::{KEY, add, set, steps};

/// The RON text, having checked that it and a binary form both read back equal.
fn text<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: &T) -> String {
    let bytes = postcard::to_allocvec(value).unwrap();
    assert_eq!(&postcard::from_bytes::<T>(&bytes).unwrap(), value);
    let text = ron::to_string(value).unwrap();
    assert_eq!(&ron::from_str::<T>(&text).unwrap(), value);
    text
}

fn refusal<T: DeserializeOwned + Debug>(text: &str) -> String {
    ron::from_str::<T>(text).unwrap_err().code.to_string()
}

#[test]
fn a_modifier_round_trips() {
    assert_snapshot!(text(&add(0.1)), @r#"(key:"10.1.0",op:Add,magnitude:0.1)"#);

    let mut calculator = Calculator::new();
    let full = Modifier::new(ModifierKey::from_bits(u32::MAX), CUSTOM, -2.0)
        .with_stacks(3)
        .with_channel(-1)
        .with_priority(5)
        .with_source(42)
        .with_group(calculator.add_group(GroupRule::Lowest).unwrap())
        .with_condition(calculator.add_condition(TagCondition::default()).unwrap())
        .with_metadata(calculator.add_metadata(ModifierMetadata::new("")).unwrap())
        .with_data(String::from("幽灵 \"mode\""));
    assert_snapshot!(text(&full), @r#"(key:"255.255.255.255",op:Custom(100),magnitude:-2.0,stacks:3,channel:-1,priority:5,source:42,group:Some(1),condition:Some(1),metadata:Some(1),data:"幽灵 \"mode\"")"#);
    assert_snapshot!(text(&Modifier::from_data(KEY, ModifierOp::Override, None::<u8>)), @r#"(key:"10.1.0",op:Override,magnitude:0.0,data:None)"#);
}

#[test]
fn a_calculators_rules_round_trip() {
    let capped = GroupRule::Capped { min: f64::NEG_INFINITY, max: 0.4 };
    assert_eq!(ron::from_str("Capped(max: 0.4)"), Ok(capped.clone()));
    let groups = [GroupRule::Highest, GroupRule::Lowest, capped, GroupRule::Ranked(vec![1.0, 0.5])];
    assert_snapshot!(text(&groups.to_vec()), @"[Highest,Lowest,Capped(max:0.4),Ranked([1.0,0.5])]");
    assert_snapshot!(text(&vec![PercentRule::Summed, PercentRule::Compounded, PercentRule::OfBase]), @"[Summed,Compounded,OfBase]");
    assert_snapshot!(text(&Limits::NONE.with_min(1.0).with_rounding(Rounding::Floor)), @"(min:Some(1.0),max:None,rounding:Some(Floor))");
    assert_snapshot!(text(&ModifierMetadata::new("Sword").with_property("icon", "a.png")), @r#"(name:"Sword",properties:{"icon":"a.png"})"#);
}

#[test]
fn tags_and_contexts_round_trip() {
    let mut tags = TagRegistry::new();
    let stun = tags.register("state.stun").unwrap();
    assert_snapshot!(text(&tags), @r#"["state","state.stun"]"#);
    assert_snapshot!(text(&TagCondition::on_target(TagRequirement::new().with_none([stun]))), @"(source:(all:[],any:[],none:[]),target:(all:[],any:[],none:[1]))");

    let mut context = BasicContext::new()
        .with_attribute(ModifierKey::STRENGTH, 12.0)
        .with_level(3.0)
        .with_time(0.5);
    context.source_tags = TagSet::from_iter([TagId(70), stun]);
    assert_snapshot!(text(&context), @r#"(attributes:{"5.1.0":12.0},level:3.0,time:0.5,source_tags:[1,70],target_tags:[])"#);
}

#[test]
fn stacks_results_and_steps_round_trip() {
    let mut stack = ModifierStack::new(StackKind::Exclusive, 2);
    stack.try_push(add(1.0)).unwrap();
    assert_snapshot!(text(&stack), @r#"(kind:Exclusive,max:2,layers:[(key:"10.1.0",op:Add,magnitude:1.0)])"#);

    let calculator = Calculator::new();
    assert_snapshot!(text(&calculator.calculate([add(1.0)], 2.0, &()).unwrap()), @"(base:2.0,value:3.0,add_sum:1.0,percent_sum:0.0,mul_product:1.0,override_value:None,count:1,non_finite:0)");
    assert_snapshot!(text(&BoolHandler.resolve(&calculator, [set(1.0)], false, &()).unwrap()), @"(base:false,value:true,count:1,non_finite:0)");
    assert_snapshot!(text(&steps(&calculator, &[add(1.0)], Limits::NONE.with_max(50.0))), @"[(kind:Modifier((index:0,source:0,metadata:None,op:Add,channel:0,group:None,stacks:1,magnitude:Some(1.0),outcome:Counted)),contribution:1.0,value:101.0),(kind:Max,contribution:-51.0,value:50.0)]");
}

#[test]
fn a_bad_modifier_is_refused_with_the_reason() {
    let modifier = |fields| refusal::<Modifier>(&format!("({fields})"));
    assert_snapshot!(modifier(r#"key: "1", op: Add, magnitude: NaN"#), @"a magnitude must be a finite number");
    assert_snapshot!(modifier(r#"key: "1", op: Custom(7), magnitude: 1"#), @"operator code 7 is reserved: custom codes start at 100");
    assert_snapshot!(modifier(r#"key: "1.256", op: Add, magnitude: 1"#), @r#""1.256" is not a key: expected up to four numbers from 0 to 255, as in "2.1.0""#);
    assert!(modifier(r#"key: "1.2.3.4.5", op: Add, magnitude: 1"#).contains("is not a key"));
    assert!(modifier(r#"key: "1", op: Add, magnitude: 1, chanel: 2"#).contains("`chanel`"));
    assert_snapshot!(refusal::<Modifier<f64, u32>>(r#"(key: "1", op: Add, magnitude: 1)"#), @"Unexpected missing field named `data`");
}

#[test]
fn bad_rules_are_refused_with_the_reason() {
    assert_snapshot!(refusal::<GroupRule>("Capped(min: 2, max: 1)"), @"a capped group's min is above its max");
    assert_snapshot!(refusal::<GroupRule>("Ranked([inf])"), @"a rank's weight must be a finite number");
    assert_snapshot!(refusal::<Limits>("(max: Some(NaN))"), @"a bound must be a finite number");
    assert_snapshot!(refusal::<TagRegistry>(r#"["a.b", "a"]"#), @r#"the tag "a.b" must be listed once, after its parent"#);
    assert_snapshot!(refusal::<TagRegistry>(r#"["a", "a"]"#), @r#"the tag "a" must be listed once, after its parent"#);
    assert_snapshot!(refusal::<BasicContext>("(time: inf)"), @"a level or time must be a finite number");
    assert_snapshot!(refusal::<BasicContext>(r#"(attributes: {"1": 1, "1.0": 2})"#), @"the attribute 1.0.0 is given twice");
}

#[test]
fn a_stack_that_pushing_could_not_build_is_refused() {
    let layer = r#"(key: "1", op: Add, magnitude: 1)"#;
    let stack = |head| refusal::<ModifierStack>(&format!("({head}, layers: [{layer}, {layer}])"));
    assert_snapshot!(stack("kind: Aggregate, max: 1"), @"too many layers: the limit is 1");
    assert_snapshot!(stack("kind: Exclusive, max: 2"), @"an exclusive stack has source 0 twice");
}

#[test]
fn what_is_unbounded_reads_back_from_any_format() {
    let open = Limits::NONE.with_min(0.0).with_max(f64::INFINITY);
    let read: Limits = ron::from_str(&ron::to_string(&open).unwrap()).unwrap();
    assert_eq!(read, Limits::NONE.with_min(0.0));

    for (min, max) in [(0.0, f64::INFINITY), (f64::NEG_INFINITY, f64::INFINITY), (0.0, 1.0)] {
        let cap = GroupRule::Capped { min, max };
        text(&cap);
        let json = serde_json::to_string(&cap).unwrap();
        assert_eq!(serde_json::from_str::<GroupRule>(&json).unwrap(), cap, "{json}");
    }
}

#[test]
fn what_could_not_be_loaded_is_not_saved() {
    fn refusal(value: impl Serialize) -> String {
        ron::to_string(&value).unwrap_err().to_string()
    }
    assert_eq!(refusal(add(f64::NAN)), "a magnitude must be a finite number");
    let timeless = BasicContext::new().with_time(f64::INFINITY);
    assert_eq!(refusal(timeless), "a level or time must be a finite number");
    let broken = BasicContext::new().with_attribute(KEY, f64::NAN);
    assert_eq!(refusal(broken), "an attribute must be a finite number");
    let crossed = GroupRule::Capped { min: 1.0, max: 0.0 };
    assert_eq!(refusal(crossed), "a capped group's min is above its max");
}
