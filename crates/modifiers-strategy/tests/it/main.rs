//! Tests of the public API, a module for each concept.

mod allocation;
mod built_in;
mod direct_writes;
mod executor;
mod own_target;
mod properties;
#[cfg(feature = "serde")]
mod saving;

use modifiers_strategy::*;

/// A target with the default executor at hand.
struct Actor {
    executor: StrategyExecutor,
    state: StrategyState,
}

fn hero() -> StrategyState {
    StrategyState::new()
        .with_state("movement", "Walk")
        .with_state("speed", 100)
        .with_tag("alive")
        .with_list("skills", [1, 2, 3])
}

impl Actor {
    fn new() -> Self {
        Self { executor: StrategyExecutor::default(), state: hero() }
    }

    #[track_caller]
    fn apply(&mut self, owner: u64, data: StrategyData) -> &mut Self {
        self.executor.execute(&mut self.state, &data, owner).unwrap();
        self
    }

    #[track_caller]
    fn revert(&mut self, owner: u64) -> &mut Self {
        self.executor.revert_by_owner(&mut self.state, owner).unwrap();
        self
    }

    #[track_caller]
    fn expect(&mut self, key: &str, value: impl Into<StrategyValue>) -> &mut Self {
        assert_eq!(self.state.get(key), Some(&value.into()));
        self
    }

    #[track_caller]
    fn expect_tag(&mut self, tag: &str, present: bool) -> &mut Self {
        assert_eq!(self.state.has_tag(tag), present);
        self
    }

    #[track_caller]
    fn expect_skills(&mut self, skills: &[i64]) -> &mut Self {
        let actual: Vec<_> = self.state.list("skills").map(|item| item.as_i64().unwrap()).collect();
        assert_eq!(actual, skills);
        self
    }

    #[track_caller]
    fn expect_untouched(&self) {
        assert_eq!(self.state, hero());
    }
}
