//! The engine, through its public API.

mod allocation;
mod amounts;
mod captures;
mod costs;
mod events;
mod game;
mod hosts;
mod random;
mod reloading;
mod rules;
mod saving;
mod stacking;
mod strategies;
mod tags;
mod timing;
mod triggers;
