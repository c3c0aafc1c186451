//! The binary frame: a signature, a length, a checksum, a version, and then postcard.
//!
//! The length and the checksum are of all that follows them, and keep their places in every
//! version, so damage is never taken for a newer save.

use alloc::vec::Vec;

use ecs_core::LoadError;
use serde::Serialize;

use super::{Contents, VERSION, check_version, corrupt};

/// No UTF-8 text starts with its first byte.
const SIGNATURE: [u8; 4] = *b"\x89AKS";

const HEAD: usize = SIGNATURE.len() + size_of::<u64>() + size_of::<u32>();

pub(super) fn is_framed(bytes: &[u8]) -> bool {
    bytes.starts_with(&SIGNATURE) || SIGNATURE.starts_with(bytes)
}

pub(super) fn encode(value: &impl Serialize) -> postcard::Result<Vec<u8>> {
    let mut bytes = postcard::to_extend(value, [&[0; HEAD][..], &VERSION.to_le_bytes()].concat())?;
    let (head, body) = bytes.split_at_mut(HEAD);
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    head.copy_from_slice(
        &[&SIGNATURE[..], &length.to_le_bytes(), &checksum.to_le_bytes()].concat(),
    );
    Ok(bytes)
}

pub(super) fn read<'a, C: Contents<'a>>(
    mut bytes: &'a [u8],
    contents: C,
) -> Result<C::Value, LoadError> {
    take::<{ SIGNATURE.len() }>(&mut bytes)?;
    let length = u64::from_le_bytes(take(&mut bytes)?);
    let checksum = u32::from_le_bytes(take(&mut bytes)?);
    let intact = crc32fast::hash(bytes) == checksum;
    if !intact && length > bytes.len() as u64 {
        return Err(LoadError::Truncated);
    }
    if length != bytes.len() as u64 {
        return Err(corrupt("its length is not the one that it states"));
    }
    if !intact {
        return Err(corrupt("its checksum does not match"));
    }
    check_version(u32::from_le_bytes(take(&mut bytes)?))?;

    let mut data = postcard::Deserializer::from_bytes(bytes);
    let value = contents.read(&mut data)?;
    match data.finalize() {
        Ok([]) => Ok(value),
        _ => Err(corrupt("it holds more than its types read")),
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Result<[u8; N], LoadError> {
    let (taken, rest) = bytes.split_first_chunk().ok_or(LoadError::Truncated)?;
    *bytes = rest;
    Ok(*taken)
}
