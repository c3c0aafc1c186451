//! Tests of the scheduler, and of the three ECS crates together.

mod allocations;
mod events;
mod examples;
mod failures;
mod functions;
mod parallel;
mod random;
mod resources;
mod scheduler;
mod support;
mod systems;
mod time;
mod traps;
