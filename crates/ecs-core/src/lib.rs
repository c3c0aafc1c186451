//! Entities, component storage and change stamps for the abilitykit ECS.

#![no_std]
