//! Tests of entities, storage, commands and resources, through the public API.

mod blueprints;
mod checkpoints;
mod commands;
mod components;
mod entities;
mod exclusive;
mod fields;
mod hierarchy;
mod memory;
mod panics;
mod peers;
mod support;
