use std::panic::{AssertUnwindSafe, catch_unwind};

#[derive(Debug, PartialEq)]
pub(crate) struct Health(pub(crate) u32);

#[derive(Debug, PartialEq)]
pub(crate) struct Mana(pub(crate) u32);

#[derive(Debug, PartialEq)]
pub(crate) struct Stunned;

/// The message with which `f` panics.
#[track_caller]
pub(crate) fn panic_of<R>(f: impl FnOnce() -> R) -> String {
    let payload = catch_unwind(AssertUnwindSafe(f)).err().expect("it should have panicked");
    let literal = payload.downcast_ref::<&str>().map(ToString::to_string);
    literal.or_else(|| payload.downcast_ref::<String>().cloned()).unwrap()
}
