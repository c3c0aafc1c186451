use modifiers_core::{Calculator, ModifierStack, StackKind};

use crate::support::{add, mul, of_100, set};

fn value(stack: &ModifierStack) -> f64 {
    stack.stacked_value(&Calculator::new(), 100.0, &()).unwrap()
}

#[test]
fn aggregate_layers_equal_separate_modifiers() {
    for layer in [add(50.0), mul(1.1)] {
        let mut stack = ModifierStack::new(StackKind::Aggregate, 5);
        for count in 1..=5 {
            assert_eq!(stack.try_push(layer), Ok(None));
            assert_eq!(value(&stack), of_100(&Calculator::new(), &vec![layer; count]));
        }
    }
}

#[test]
fn a_full_stack_hands_the_modifier_back() {
    for kind in [StackKind::Aggregate, StackKind::Exclusive] {
        let mut stack = ModifierStack::new(kind, 1);
        stack.try_push(add(1.0)).unwrap();
        let refusal = stack.try_push(add(2.0).with_source(9)).unwrap_err();
        assert_eq!((refusal.modifier, stack.layers()), (add(2.0).with_source(9), &[add(1.0)][..]));
        assert_eq!(refusal.to_string(), "the stack is at its maximum of 1");
    }
}

#[test]
fn an_exclusive_stack_replaces_the_same_source_even_when_full_and_makes_it_latest() {
    let mut stack = ModifierStack::new(StackKind::Exclusive, 2);
    stack.try_push(set(1.0).with_source(1)).unwrap();
    stack.try_push(set(2.0).with_source(2)).unwrap();
    assert_eq!(stack.try_push(set(3.0).with_source(1)), Ok(Some(set(1.0).with_source(1))));
    assert_eq!((stack.layers().len(), value(&stack)), (2, 3.0));
}

#[test]
fn pop_takes_the_latest_layer() {
    let mut stack = ModifierStack::new(StackKind::Aggregate, 5);
    stack.try_push(add(1.0)).unwrap();
    stack.try_push(add(2.0)).unwrap();
    assert_eq!((stack.pop(), value(&stack)), (Some(add(2.0)), 101.0));
    assert_eq!([stack.pop(), stack.pop()], [Some(add(1.0)), None]);
}

#[test]
fn taking_out_one_sources_layer_makes_room() {
    let mut gear = ModifierStack::new(StackKind::Exclusive, 2);
    gear.try_push(add(1.0).with_source(1)).unwrap();
    gear.try_push(add(20.0).with_source(2)).unwrap();
    gear.retain(|layer| layer.source != 1);
    gear.try_push(add(300.0).with_source(3)).unwrap();
    assert_eq!(gear.stacked_value(&Calculator::new(), 0.0, &()), Ok(320.0));
}
