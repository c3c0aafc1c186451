//! The facade's tests.

#[cfg(feature = "ron")]
mod gameplay;
