//! The packed name of a thing that can be modified.

use core::fmt;
use core::str::FromStr;

use crate::DefinitionError;

/// Names a value that can be modified: an attribute, a skill parameter, a flag.
///
/// It is packed as `category | subcategory << 8 | custom << 16`. The top byte is yours: a host
/// with its own numbering can pass any `u32` through [`from_bits`](Self::from_bits).
///
/// ```
/// use modifiers_core::{KeyCategory, ModifierKey};
///
/// const PETS: KeyCategory = KeyCategory(100);
/// const PET_DAMAGE: ModifierKey = ModifierKey::new(PETS, 2, 0);
/// assert_eq!(PET_DAMAGE.to_bits(), 100 | 2 << 8);
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ModifierKey(u32);

impl ModifierKey {
    /// Maximum health, 1.1.
    pub const HEALTH_MAX: Self = Self::new(KeyCategory::HEALTH, 1, 0);
    /// Maximum shield, 2.1.
    pub const SHIELD_MAX: Self = Self::new(KeyCategory::SHIELD, 1, 0);
    /// Shield regeneration, 2.3.
    pub const SHIELD_REGEN: Self = Self::new(KeyCategory::SHIELD, 3, 0);
    /// Movement speed, 4.1.
    pub const MOVE_SPEED: Self = Self::new(KeyCategory::SPEED, 1, 0);
    /// Strength, 5.1.
    pub const STRENGTH: Self = Self::new(KeyCategory::ATTRIBUTE, 1, 0);
    /// Ability power, 5.2.
    pub const ABILITY_POWER: Self = Self::new(KeyCategory::ATTRIBUTE, 2, 0);
    /// Damage dealt, 10.1.
    pub const DAMAGE: Self = Self::new(KeyCategory::DAMAGE, 1, 0);
    /// The amount that a heal over time restores, 21.5.
    pub const HOT_HEAL: Self = Self::new(KeyCategory::HOT, 5, 0);

    /// Packs a key from its three parts.
    pub const fn new(category: KeyCategory, subcategory: u8, custom: u8) -> Self {
        Self(u32::from_le_bytes([category.0, subcategory, custom, 0]))
    }

    /// The key with this packed form. Every `u32` is a key.
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits)
    }

    /// The packed form.
    pub const fn to_bits(self) -> u32 {
        self.0
    }

    /// The lowest byte.
    pub const fn category(self) -> KeyCategory {
        KeyCategory(self.0.to_le_bytes()[0])
    }

    /// The second byte.
    pub const fn subcategory(self) -> u8 {
        self.0.to_le_bytes()[1]
    }

    /// The third byte.
    pub const fn custom(self) -> u8 {
        self.0.to_le_bytes()[2]
    }
}

impl fmt::Display for ModifierKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [category, subcategory, custom, top] = self.0.to_le_bytes();
        write!(f, "{category}.{subcategory}.{custom}")?;
        if top != 0 {
            write!(f, ".{top}")?;
        }
        Ok(())
    }
}

/// Reads what `Display` writes. Parts that are left off the end are 0.
impl FromStr for ModifierKey {
    type Err = DefinitionError;

    fn from_str(text: &str) -> Result<Self, DefinitionError> {
        let mut bytes = [0; 4];
        for (index, part) in text.split('.').enumerate() {
            match (bytes.get_mut(index), part.parse()) {
                (Some(byte), Ok(number)) => *byte = number,
                _ => return Err(DefinitionError::InvalidKey(text.into())),
            }
        }
        Ok(Self(u32::from_le_bytes(bytes)))
    }
}

impl fmt::Debug for ModifierKey {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ModifierKey({self})")
    }
}

/// The first part of a [`ModifierKey`]. Numbers from 100 up will never be predefined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
pub struct KeyCategory(pub u8);

impl KeyCategory {
    /// Health.
    pub const HEALTH: Self = Self(1);
    /// Shields.
    pub const SHIELD: Self = Self(2);
    /// Mana.
    pub const MANA: Self = Self(3);
    /// Movement.
    pub const SPEED: Self = Self(4);
    /// Primary attributes, such as strength.
    pub const ATTRIBUTE: Self = Self(5);
    /// Damage dealt.
    pub const DAMAGE: Self = Self(10);
    /// Armour and resistances.
    pub const DEFENSE: Self = Self(11);
    /// Attack speed.
    pub const ATTACK_SPEED: Self = Self(12);
    /// Cooldowns.
    pub const COOLDOWN: Self = Self(13);
    /// Reach.
    pub const RANGE: Self = Self(14);
    /// Damage over time.
    pub const DOT: Self = Self(20);
    /// Healing over time.
    pub const HOT: Self = Self(21);
    /// Life steal.
    pub const LIFESTEAL: Self = Self(22);
    /// Projectile parameters.
    pub const PROJECTILE: Self = Self(30);
    /// Area-of-effect parameters.
    pub const AOE: Self = Self(31);
    /// Skills.
    pub const SKILL: Self = Self(40);
    /// Costs.
    pub const COST: Self = Self(41);
    /// Flags, such as invincible or silenced.
    pub const STATUS: Self = Self(50);
}

/// A key is written as it is displayed, `"2.1.0"`, or as its bits in a binary format.
#[cfg(feature = "serde")]
mod text {
    use alloc::string::String;

    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::ModifierKey;

    impl Serialize for ModifierKey {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            if serializer.is_human_readable() {
                serializer.collect_str(self)
            } else {
                serializer.serialize_u32(self.0)
            }
        }
    }

    impl<'de> Deserialize<'de> for ModifierKey {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            if !deserializer.is_human_readable() {
                return u32::deserialize(deserializer).map(Self);
            }
            String::deserialize(deserializer)?.parse().map_err(D::Error::custom)
        }
    }
}
