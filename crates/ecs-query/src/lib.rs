//! Typed and run-time queries with exact change detection for the abilitykit ECS.

#![no_std]
