//! One actor's attributes and pools, as a plain value that is never stale.

#![no_std]
