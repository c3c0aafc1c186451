use modifiers_strategy::{StrategyData as Data, StrategyState};
use proptest::prelude::*;

use crate::Actor;

/// Changes that always fit, on few enough keys that they pile up.
fn data() -> impl Strategy<Value = Data> {
    (0..13_u8, any::<bool>(), 0..5, 0..5).prop_map(|(kind, known, a, b): (u8, bool, i32, i32)| {
        let [number, state, tag] =
            if known { ["speed", "movement", "alive"] } else { ["x", "y", "z"] };
        match kind {
            0 => Data::numeric_add(number, f64::from(a) * 0.1),
            1 => Data::numeric_mult(number, a),
            2 => Data::numeric_override(number, a),
            3 => Data::numeric_percent(number, f64::from(a - 2) * 0.3),
            4 => Data::state_restore(number),
            5 => Data::state_set(state, a),
            6 => Data::state_restore(state),
            7 => Data::tag_add(tag),
            8 => Data::tag_remove(tag),
            9 => Data::tag_toggle(tag),
            10 => Data::list_add("skills", a),
            11 => Data::list_remove("skills", a),
            _ => Data::list_replace("skills", a, b),
        }
    })
}

/// An owner applies something or, with `None`, is reverted.
pub(crate) fn steps() -> impl Strategy<Value = Vec<(u64, Option<Data>)>> {
    prop::collection::vec((0..6_u64, prop::option::weighted(0.85, data())), 0..40)
}

pub(crate) fn play<'a>(steps: impl IntoIterator<Item = &'a (u64, Option<Data>)>) -> Actor {
    let mut hero = Actor::new();
    for (owner, data) in steps {
        match data {
            Some(data) => hero.apply(*owner, data.clone()),
            None => hero.revert(*owner),
        };
    }
    hero
}

proptest! {
    #[test]
    fn reverting_owners_in_any_order_restores_the_target(
        steps in steps(),
        order in Just(Vec::from_iter(0..6_u64)).prop_shuffle(),
    ) {
        let mut hero = play(&steps);
        order.into_iter().fold(&mut hero, Actor::revert).expect_untouched();
    }

    #[test]
    fn a_reverted_owner_might_as_well_never_have_applied(steps in steps()) {
        let reverted_later = |index: usize| steps[index..].contains(&(steps[index].0, None));
        let lasting = (0..steps.len()).filter(|&index| !reverted_later(index));
        prop_assert_eq!(play(&steps).state, play(lasting.map(|index| &steps[index])).state);
    }

    #[test]
    fn a_checkpoint_holds_all_that_a_revert_needs(steps in steps(), older in steps()) {
        let (mut hero, mut checkpoint): (_, StrategyState) = (play(&steps), play(&older).state);
        checkpoint.clone_from(&hero.state);
        prop_assert_eq!(&checkpoint, &hero.state);

        let count = checkpoint.repository().as_slice().len();
        hero.state = checkpoint;
        prop_assert_eq!(hero.executor.revert_all(&mut hero.state), Ok(count));
        hero.expect_untouched();
    }
}
