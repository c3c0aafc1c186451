//! Phases, systems, events and the scheduler for the abilitykit ECS.

#![no_std]
