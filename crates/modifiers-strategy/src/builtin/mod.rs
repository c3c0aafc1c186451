//! The strategies that every default registry has.
//!
//! Each revert looks at the target first, so that it takes back its own change and not one that
//! the game has made directly since.

mod list;
mod numeric;
mod state;
mod tag;

use crate::{
    Strategy, StrategyContext, StrategyData, StrategyError, StrategyRegistry, StrategyTarget,
    StrategyUndo,
};
use numeric::Numeric;

#[derive(Clone, Copy)]
enum Kind {
    Numeric(Numeric),
    StateSet,
    StateRestore,
    /// Sets the tag to this, or else toggles it.
    Tag(Option<bool>),
    ListAdd,
    ListRemove,
    ListReplace,
}

struct Builtin(&'static str, Kind, &'static str);

const ALL: [Builtin; 12] = [
    Builtin("numeric.add", Kind::Numeric(Numeric::Add), "Adds to a number"),
    Builtin("numeric.mult", Kind::Numeric(Numeric::Mult), "Multiplies a number"),
    Builtin("numeric.override", Kind::Numeric(Numeric::Override), "Replaces a number"),
    Builtin("numeric.percent", Kind::Numeric(Numeric::Percent), "Adds a share of a number to it"),
    Builtin("state.set", Kind::StateSet, "Sets a state"),
    Builtin("state.restore", Kind::StateRestore, "Shows a state as it was before any strategy"),
    Builtin("tag.add", Kind::Tag(Some(true)), "Gives a tag"),
    Builtin("tag.remove", Kind::Tag(Some(false)), "Takes a tag away"),
    Builtin("tag.toggle", Kind::Tag(None), "Gives an absent tag, or takes a present one away"),
    Builtin("list.add", Kind::ListAdd, "Appends an item to a list"),
    Builtin("list.remove", Kind::ListRemove, "Takes an item out of a list"),
    Builtin("list.replace", Kind::ListReplace, "Puts one item of a list in the place of another"),
];

pub(crate) fn register_all<T: StrategyTarget + ?Sized>(registry: &mut StrategyRegistry<T>) {
    for strategy in ALL {
        registry.register(strategy);
    }
}

impl<T: StrategyTarget + ?Sized> Strategy<T> for Builtin {
    fn id(&self) -> &str {
        self.0
    }

    fn description(&self) -> &str {
        self.2
    }

    fn validate(&self, data: &StrategyData) -> Result<(), StrategyError> {
        match self.1 {
            Kind::Numeric(_) => data.expect_values(1).and(numeric::operand(data).map(drop)),
            Kind::StateRestore | Kind::Tag(_) => data.expect_values(0),
            Kind::StateSet | Kind::ListAdd | Kind::ListRemove => data.expect_values(1),
            Kind::ListReplace => data.expect_values(2),
        }
    }

    fn apply(
        &self,
        target: &mut T,
        context: &StrategyContext<'_>,
    ) -> Result<StrategyUndo, StrategyError> {
        let (data, key) = (context.data(), context.data().key());
        match self.1 {
            Kind::Numeric(op) => op.apply(target, data),
            Kind::StateSet => state::set(target, key, Some(data.required_value()?.clone())),
            Kind::StateRestore => state::restore(target, context),
            Kind::Tag(present) => tag::set(target, key, present),
            Kind::ListAdd => list::add(target, key, data.required_value()?),
            Kind::ListRemove => list::remove(target, key, data.required_value()?),
            Kind::ListReplace => list::replace(target, data),
        }
    }

    fn revert(
        &self,
        target: &mut T,
        context: &StrategyContext<'_>,
        undo: &StrategyUndo,
    ) -> Result<(), StrategyError> {
        let (data, key) = (context.data(), context.data().key());
        match (self.1, undo) {
            (_, StrategyUndo::State { before, after }) if target.state(key) == *after => {
                target.set_state(key, before.clone())
            }
            (Kind::Numeric(op), StrategyUndo::State { .. }) => op.invert(target, data),
            (_, &StrategyUndo::Tag { had }) => target.set_tag(key, had),
            (Kind::ListAdd, &StrategyUndo::Item(at)) => list::undo_add(target, data, at),
            (Kind::ListRemove, &StrategyUndo::Item(at)) => list::undo_remove(target, data, at),
            (Kind::ListReplace, &StrategyUndo::Item(at)) => list::undo_replace(target, data, at),
            _ => Ok(()),
        }
    }

    fn calculate(&self, base: f64, data: &StrategyData) -> Result<f64, StrategyError> {
        match self.1 {
            Kind::Numeric(op) => Ok(op.calculate(base, numeric::operand(data)?)),
            _ => Ok(base),
        }
    }
}
