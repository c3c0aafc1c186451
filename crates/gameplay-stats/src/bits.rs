//! A set of small numbers.

use alloc::boxed::Box;
use alloc::vec::Vec;

/// The first 64 members are inline, which is all that most rules need.
#[derive(Debug, Default)]
pub struct Bits {
    low: u64,
    high: Option<Box<High>>,
}

#[derive(Clone, Debug, Default)]
struct High {
    words: Vec<u64>,
    /// The words before this one are empty, which keeps draining a large set linear.
    start: usize,
}

impl Bits {
    #[inline]
    pub fn contains(&self, member: u16) -> bool {
        let word = match usize::from(member / 64).checked_sub(1) {
            None => self.low,
            Some(word) => self.high().get(word).copied().unwrap_or(0),
        };
        word >> (member % 64) & 1 == 1
    }

    #[inline]
    pub fn contains_any(&self, members: &[u16]) -> Option<u16> {
        members.iter().copied().find(|&member| self.contains(member))
    }

    /// The members, in rising order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = u16> {
        let words = core::iter::once(self.low).chain(self.high().iter().copied());
        words.zip(0..).flat_map(|(word, index): (u64, u16)| {
            let rests =
                core::iter::successors(Some(word), |rest| Some(rest & rest.wrapping_sub(1)));
            rests
                .take_while(|&rest| rest != 0)
                .map(move |rest| index * 64 + rest.trailing_zeros() as u16)
        })
    }

    #[inline]
    pub fn insert(&mut self, member: u16) {
        if member < 64 { self.low |= 1 << member } else { self.insert_high(member) }
    }

    #[inline]
    pub fn insert_all(&mut self, members: &[u16]) {
        members.iter().for_each(|&member| self.insert(member));
    }

    #[inline]
    pub(crate) fn insert_low(&mut self, mask: u64) {
        self.low |= mask;
    }

    pub(crate) fn remove(&mut self, member: u16) {
        let word = match usize::from(member / 64).checked_sub(1) {
            None => Some(&mut self.low),
            Some(word) => self.high.as_mut().and_then(|high| high.words.get_mut(word)),
        };
        word.into_iter().for_each(|word| *word &= !(1 << (member % 64)));
    }

    #[inline]
    pub fn clear(&mut self) {
        self.low = 0;
        if let Some(high) = &mut self.high {
            high.words.clear();
            high.start = 0;
        }
    }

    #[inline]
    pub(crate) fn first(&self) -> Option<u16> {
        if self.low != 0 {
            return Some(self.low.trailing_zeros() as u16);
        }
        self.high.as_ref()?.first()
    }

    #[inline]
    pub(crate) fn pop_first(&mut self) -> Option<u16> {
        if self.low != 0 {
            let first = self.low.trailing_zeros() as u16;
            self.low &= self.low - 1;
            return Some(first);
        }
        self.high.as_mut()?.pop_first()
    }

    #[cold]
    fn insert_high(&mut self, member: u16) {
        let High { words, start } = &mut **self.high.get_or_insert_default();
        let count = usize::from(member / 64);
        words.resize(count.max(words.len()), 0);
        words[count - 1] |= 1 << (member % 64);
        *start = (count - 1).min(*start);
    }

    /// What a copy has to allocate for.
    #[inline]
    fn high_in_use(&self) -> Option<&High> {
        self.high.as_deref().filter(|high| high.first().is_some())
    }

    #[inline]
    fn high(&self) -> &[u64] {
        self.high.as_ref().map_or(&[], |high| &high.words)
    }
}

impl High {
    fn first(&self) -> Option<u16> {
        let index = self.start + self.words[self.start..].iter().position(|&word| word != 0)?;
        Some((index as u16 + 1) * 64 + self.words[index].trailing_zeros() as u16)
    }

    #[cold]
    fn pop_first(&mut self) -> Option<u16> {
        let first = self.first();
        self.start = first.map_or(self.words.len(), |first| usize::from(first / 64) - 1);
        let word = self.words.get_mut(self.start)?;
        *word &= *word - 1;
        first
    }
}

impl PartialEq for Bits {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.high(), other.high());
        let word = |words: &[u64], index: usize| words.get(index).copied().unwrap_or(0);
        self.low == other.low
            && (0..ours.len().max(theirs.len())).all(|i| word(ours, i) == word(theirs, i))
    }
}

impl Clone for Bits {
    #[inline]
    fn clone(&self) -> Self {
        Self { low: self.low, high: self.high_in_use().map(|high| Box::new(high.clone())) }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.clear();
        self.low = source.low;
        if let Some(high) = source.high_in_use() {
            self.high.get_or_insert_default().words.extend(&high.words);
        }
    }
}
