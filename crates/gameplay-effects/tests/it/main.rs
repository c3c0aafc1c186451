//! The engine, through its public API.

mod allocation;
mod amounts;
mod captures;
mod casts;
mod chains;
mod costs;
mod events;
mod game;
mod hosts;
mod misuse;
mod prepared;
mod random;
mod reloading;
mod rolls;
mod rules;
mod saving;
mod stacking;
mod strategies;
mod tags;
mod timing;
mod triggers;
