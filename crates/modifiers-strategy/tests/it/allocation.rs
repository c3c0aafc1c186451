use modifiers_strategy::{StrategyData as Data, StrategyState};

use crate::Actor;

#[test]
fn once_warm_applying_checkpointing_and_reverting_allocate_nothing() {
    let batch = [
        Data::state_set("form", "Bear"),
        Data::numeric_percent("speed", 0.5),
        Data::state_restore("speed"),
        Data::tag_toggle("lit"),
        Data::list_add("songs", "March"),
        Data::list_replace("skills", 2, 20),
    ];
    let (mut hero, mut checkpoint) = (Actor::new(), StrategyState::new());
    let mut round = || {
        for owner in [1, 2] {
            hero.executor.execute_all(&mut hero.state, &batch, owner).unwrap();
        }
        checkpoint.clone_from(&hero.state);
        hero.revert(1).state.clone_from(&checkpoint);
        hero.revert(1).revert(2);
        checkpoint.clone_from(&hero.state);
    };
    assert!(allocation_counter::measure(&mut round).count_total > 0);
    assert_eq!(allocation_counter::measure(&mut round).count_total, 0);
    hero.expect_untouched();
}
