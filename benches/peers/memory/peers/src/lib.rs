//! The memory that the other ECS libraries take. Each one's checksum covers its positions, its healths, and every rare
//! component as read back from the world.

pub mod bevy;
pub mod flecs;
pub mod hecs;
pub mod shipyard;
