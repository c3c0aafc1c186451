//! The modifier itself.

use alloc::collections::BTreeMap;
use alloc::string::String;

use crate::view::Sealed;
use crate::{ConditionId, GroupId, MetadataId, ModifierKey, ModifierOp, ModifierView};

/// One change to one value.
///
/// `M` is its [`Magnitude`](crate::Magnitude), and `D` any data of yours that it carries. With the
/// defaults it is `Copy` and takes 32 bytes.
///
/// ```
/// use modifiers_core::{Modifier, ModifierKey};
///
/// let root = Modifier::override_with(ModifierKey::MOVE_SPEED, 0.0).with_source(7).with_priority(10);
/// assert_eq!(size_of_val(&root), 32);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
// The four fields that decide whether a modifier is a bare one share a word, and one comparison.
#[repr(C)]
pub struct Modifier<M = f64, D = ()> {
    /// The size of one stack.
    pub magnitude: M,
    /// How many copies it stands for; 1 unless set. With 0 it is switched off.
    pub stacks: u16,
    /// Channels run in rising order, each on the output of the one before.
    pub channel: i16,
    /// The group that reduces it with its like.
    pub group: Option<GroupId>,
    /// The tags that it needs in order to count.
    pub condition: Option<ConditionId>,
    /// How it changes the value.
    pub op: ModifierOp,
    /// Its name, and whatever else is shown about it.
    pub metadata: Option<MetadataId>,
    /// What it modifies. The calculator does not filter by key: pass it one key's modifiers.
    pub key: ModifierKey,
    /// Among overrides the highest priority wins, then the latest in the list.
    pub priority: i32,
    /// Who or what it came from, in your own numbering.
    pub source: u32,
    /// Your own data.
    pub data: D,
}

impl<M> Modifier<M> {
    /// One stack in channel 0, with priority 0 and source 0.
    pub fn new(key: ModifierKey, op: impl Into<ModifierOp>, magnitude: M) -> Self {
        Self {
            magnitude,
            stacks: 1,
            channel: 0,
            group: None,
            condition: None,
            op: op.into(),
            metadata: None,
            key,
            priority: 0,
            source: 0,
            data: (),
        }
    }

    /// Adds `magnitude`.
    pub fn add(key: ModifierKey, magnitude: M) -> Self {
        Self::new(key, ModifierOp::Add, magnitude)
    }

    /// Adds a share of the value: 0.2 is +20%.
    pub fn percent_add(key: ModifierKey, magnitude: M) -> Self {
        Self::new(key, ModifierOp::PercentAdd, magnitude)
    }

    /// Multiplies by `magnitude`.
    pub fn mul(key: ModifierKey, magnitude: M) -> Self {
        Self::new(key, ModifierOp::Mul, magnitude)
    }

    /// Replaces the value with `magnitude`.
    pub fn override_with(key: ModifierKey, magnitude: M) -> Self {
        Self::new(key, ModifierOp::Override, magnitude)
    }
}

impl<D> Modifier<f64, D> {
    /// A modifier whose meaning is in its data, for a [handler](crate::ModifierHandler). Its
    /// magnitude is 0.
    pub fn from_data(key: ModifierKey, op: impl Into<ModifierOp>, data: D) -> Self {
        Modifier::new(key, op, 0.0).with_data(data)
    }
}

impl<M, D> Modifier<M, D> {
    /// Sets the source.
    #[must_use]
    pub fn with_source(self, source: u32) -> Self {
        Self { source, ..self }
    }

    /// Sets the priority.
    #[must_use]
    pub fn with_priority(self, priority: i32) -> Self {
        Self { priority, ..self }
    }

    /// Sets the channel.
    #[must_use]
    pub fn with_channel(self, channel: i16) -> Self {
        Self { channel, ..self }
    }

    /// Sets the number of stacks.
    #[must_use]
    pub fn with_stacks(self, stacks: u16) -> Self {
        Self { stacks, ..self }
    }

    /// Puts it in a group.
    #[must_use]
    pub fn with_group(self, group: GroupId) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Makes it count only while a condition holds.
    #[must_use]
    pub fn with_condition(self, condition: ConditionId) -> Self {
        Self { condition: Some(condition), ..self }
    }

    /// Gives it a name and metadata.
    #[must_use]
    pub fn with_metadata(self, metadata: MetadataId) -> Self {
        Self { metadata: Some(metadata), ..self }
    }

    /// Attaches data of any type.
    pub fn with_data<T>(self, data: T) -> Modifier<M, T> {
        Modifier {
            magnitude: self.magnitude,
            stacks: self.stacks,
            channel: self.channel,
            group: self.group,
            condition: self.condition,
            op: self.op,
            metadata: self.metadata,
            key: self.key,
            priority: self.priority,
            source: self.source,
            data,
        }
    }
}

impl<M, D> ModifierView for Modifier<M, D> {
    type Magnitude = M;

    fn op(&self) -> ModifierOp {
        self.op
    }

    fn magnitude(&self) -> &M {
        &self.magnitude
    }

    fn stacks(&self) -> u32 {
        self.stacks.into()
    }

    fn channel(&self) -> i32 {
        self.channel.into()
    }

    fn priority(&self) -> i32 {
        self.priority
    }

    fn group(&self) -> Option<GroupId> {
        self.group
    }

    fn condition(&self) -> Option<ConditionId> {
        self.condition
    }

    fn source(&self) -> u32 {
        self.source
    }

    fn metadata(&self) -> Option<MetadataId> {
        self.metadata
    }

    fn is_bare(&self, _: Sealed) -> bool {
        let word = u64::from(self.stacks)
            | u64::from(self.channel.cast_unsigned()) << 16
            | u64::from(self.group.map_or(0, GroupId::number)) << 32
            | u64::from(self.condition.map_or(0, ConditionId::number)) << 48;
        word == 1
    }
}

/// What is shown about a modifier. It is held once by the calculator, and never affects a value.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[cfg_attr(feature = "serde", serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct ModifierMetadata {
    /// The name, such as "Iron sword".
    pub name: String,
    /// Anything else: a description, an icon.
    pub properties: BTreeMap<String, String>,
}

impl ModifierMetadata {
    /// A name alone.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), properties: BTreeMap::new() }
    }

    /// Sets a property.
    #[must_use]
    pub fn with_property(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        self.properties.insert(name.into(), value.into());
        self
    }
}
