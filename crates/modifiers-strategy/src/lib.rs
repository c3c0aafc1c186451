//! Reversible changes to game state, tags and lists.

#![no_std]
