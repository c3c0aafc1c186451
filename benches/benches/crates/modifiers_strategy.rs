use abilitykit::modifiers::{StrategyData, StrategyExecutor, StrategyState};

use crate::Group;

pub(crate) fn run(group: &mut Group) {
    let executor = StrategyExecutor::default();
    for (name, data) in [
        ("set a state and revert", StrategyData::state_set("movement", "Fly")),
        ("add a tag and revert", StrategyData::tag_add("stunned")),
        ("add to a list and revert", StrategyData::list_add("spells", "blink")),
    ] {
        let mut hero = StrategyState::new()
            .with_state("movement", "Walk")
            .with_list("spells", ["fire", "frost"]);
        // Other owners hold the same thing, as they would in a fight.
        for owner in 1..=4 {
            executor.execute(&mut hero, &data, owner).unwrap();
        }
        group.bench_function(name, |bencher| {
            bencher.iter(|| {
                executor.execute(&mut hero, &data, 0).unwrap();
                executor.revert_by_owner(&mut hero, 0).unwrap()
            });
        });
    }
}
