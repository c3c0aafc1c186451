//! The plugin in a real `App`.

mod actors;
mod assets;
mod calls;
mod events;
mod game;
mod markers;
mod near;
mod reflection;
mod rollback;
mod saves;
mod time;
