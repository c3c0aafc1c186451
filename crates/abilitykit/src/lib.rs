//! The gameplay core for Rust games: an ECS, and exact, data-driven stats and effects.

#![no_std]
