//! Tests of typed queries, matchers and change detection, through the public API.

mod changes;
mod conflicts;
mod hidden;
mod matchers;
mod queries;
mod removals;
mod support;
mod threads;

/// `TRYBUILD=overwrite` records the messages of a new compiler.
#[test]
fn compile_fail() {
    trybuild::TestCases::new().compile_fail("tests/compile_fail/*.rs");
}
