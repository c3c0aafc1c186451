//! The project tasks, run as `cargo xtask`.

fn main() {}
