//! Tests of the scheduler, and of the three ECS crates together.

mod random;
