//! Writes that settle at once.

use core::borrow::Borrow;

use super::{Drive, Stats, StatsEdit};
use crate::{ModifierId, NameOrId, StatError, StatId, StatModifier, StatValue, Tag};

impl Stats {
    /// The most modifiers that can be [added](Self::add) to one actor.
    pub const MAX_MODIFIERS: usize = 10_000;

    /// Makes several writes as one change, so that swapping gear moves each pool's max just once.
    ///
    /// It is no transaction: a write that fails leaves the earlier ones standing.
    ///
    /// ```
    /// # use gameplay_stats::*;
    /// # let rules = StatRules::builder()
    /// #     .attribute("max_health", AttributeDef::new().base(100))
    /// #     .pool("health", PoolDef::new("max_health"))
    /// #     .build()?;
    /// # let mut hero = Stats::new(&rules);
    /// hero.add(StatModifier::add("max_health", 50.0).source("old belt"))?;
    /// hero.change("health", 50.0)?;
    /// hero.edit(|edit| {
    ///     edit.remove_source("old belt");
    ///     edit.add(StatModifier::add("max_health", 80.0).source("new belt"))
    /// })?;
    /// assert_eq!(hero["health"], 150.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn edit<R>(&mut self, edit: impl FnOnce(&mut StatsEdit<'_>) -> R) -> R {
        /// Settles on the way out, so that a panic in `edit` leaves no value stale.
        struct Settling<'a>(&'a mut Stats);

        impl Drop for Settling<'_> {
            #[inline]
            fn drop(&mut self) {
                self.0.settle(&mut ());
            }
        }

        Settling(self).0.edit_unsettled(edit).0
    }

    /// The stats as they would be after an [`edit`](Self::edit), such as putting on an item.
    ///
    /// # Errors
    /// The error of `edit`.
    pub fn preview<R>(
        &self,
        edit: impl FnOnce(&mut StatsEdit<'_>) -> Result<R, StatError>,
    ) -> Result<Self, StatError> {
        let mut copy = self.clone();
        copy.edit(edit).map(|_| copy)
    }

    /// Adds a modifier.
    ///
    /// # Errors
    /// If it has an unknown name or a number that is not finite, or does not suit its stat or group,
    /// or if the actor has [`MAX_MODIFIERS`](Self::MAX_MODIFIERS).
    #[inline(always)]
    pub fn add(&mut self, modifier: StatModifier<'_>) -> Result<ModifierId, StatError> {
        let id = StatsEdit { stats: self, retagged: false }.add(modifier)?;
        self.settle(&mut ());
        Ok(id)
    }

    /// Removes a modifier, and says whether it was still there.
    #[inline]
    pub fn remove(&mut self, modifier: ModifierId) -> bool {
        self.edit(|edit| edit.remove(modifier))
    }

    /// Removes every modifier added with this source, and says how many there were.
    pub fn remove_source(&mut self, source: &str) -> usize {
        self.edit(|edit| edit.remove_source(source))
    }

    /// Makes these the only modifiers from `source`, as one change: the way to put on or swap gear.
    ///
    /// ```
    /// # use gameplay_stats::*;
    /// # let rules = StatRules::builder().attribute("armor", AttributeDef::new()).build()?;
    /// # let mut hero = Stats::new(&rules);
    /// hero.replace_source("helmet", [StatModifier::add("armor", 5.0)])?;
    /// hero.replace_source("helmet", [StatModifier::add("armor", 8.0)])?;
    /// assert_eq!(hero["armor"], 8.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// As for [`add`](Self::add), and then the old modifiers stay and none of the new is added.
    pub fn replace_source<'a>(
        &mut self,
        source: &str,
        modifiers: impl IntoIterator<Item: Borrow<StatModifier<'a>>>,
    ) -> Result<(), StatError> {
        self.edit(|edit| edit.replace_source(source, modifiers))
    }

    /// Replaces a base, with its formula and any changes made to it.
    ///
    /// # Errors
    /// If the stat is unknown or a pool, or the value does not suit it.
    pub fn set_base<'a>(
        &mut self,
        stat: impl Into<NameOrId<'a, StatId>>,
        value: impl Into<StatValue<'a>>,
    ) -> Result<(), StatError> {
        self.edit(|edit| edit.set_base(stat, value))
    }

    /// Gives a base back to the rules, undoing [`set_base`](Self::set_base) and
    /// [`change`](Self::change).
    ///
    /// # Errors
    /// If the stat is unknown or a pool.
    pub fn reset_base<'a>(
        &mut self,
        stat: impl Into<NameOrId<'a, StatId>>,
    ) -> Result<(), StatError> {
        self.edit(|edit| edit.reset_base(stat))
    }

    /// Moves a pool's value, or an attribute's base, for good. A formula base stays live under the
    /// offset. Returns how far it moved, which is less than `by` where a pool runs empty or full.
    ///
    /// # Errors
    /// If the stat is unknown, a flag or an enum, or the result is not finite.
    pub fn change<'a>(
        &mut self,
        stat: impl Into<NameOrId<'a, StatId>>,
        by: f64,
    ) -> Result<f64, StatError> {
        let moved = self.shift(self.rules.index(stat)?, by, &mut ())?;
        self.settle(&mut ());
        Ok(moved)
    }

    /// Sets a pool's value, within 0 and its max.
    ///
    /// # Errors
    /// If the stat is unknown or no pool, or the value is not finite.
    pub fn set_pool<'a>(
        &mut self,
        pool: impl Into<NameOrId<'a, StatId>>,
        value: f64,
    ) -> Result<(), StatError> {
        self.pour(self.rules.index(pool)?, value, &mut ())?;
        self.settle(&mut ());
        Ok(())
    }

    /// Makes every pool full.
    pub fn fill_pools(&mut self) {
        self.edit(|edit| edit.fill_pools());
    }

    /// Gives the actor a tag until it is removed, and says whether that is new.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    pub fn add_tag<'a>(&mut self, tag: impl Into<NameOrId<'a, Tag>>) -> Result<bool, StatError> {
        self.edit(|edit| edit.add_tag(tag))
    }

    /// Takes away a tag given by [`add_tag`](Self::add_tag), and says whether it was there.
    ///
    /// # Errors
    /// If the rules neither declare nor mention the tag.
    pub fn remove_tag<'a>(&mut self, tag: impl Into<NameOrId<'a, Tag>>) -> Result<bool, StatError> {
        self.edit(|edit| edit.remove_tag(tag))
    }
}
