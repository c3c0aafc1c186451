//! A spatial hash of entities that can be moved one at a time.
//!
//! The plane is cut into square cells, and each cell belongs to one of `side * side` buckets, so
//! the plane needs no bounds. A bucket is a doubly linked list through `members`, which is indexed
//! by entity index. The order in a list depends on history, so callers sort what they find.

use alloc::vec::Vec;
use core::hint::black_box;

use ecs_core::Entity;

/// The end of a list.
const NOBODY: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Cells {
    /// The reciprocal of a cell's side.
    scale: f64,
    /// A power of two, whose square is at least `placed`.
    side: u32,
    /// How many members are in a list.
    placed: usize,
    heads: Vec<u32>,
    members: Vec<Option<Member>>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) entity: Entity,
    pub(super) team: Option<u32>,
    /// Finite if it is in a list, and otherwise meaningless.
    at: [f32; 3],
    /// `NOBODY` if it has no position.
    bucket: u32,
    previous: u32,
    next: u32,
}

impl Member {
    pub(super) fn position(&self) -> Option<[f32; 3]> {
        (self.bucket != NOBODY).then_some(self.at)
    }

    pub(super) fn distance_squared(&self, to: [f32; 3]) -> f64 {
        let [x, y, z] = [0, 1, 2].map(|axis| f64::from(self.at[axis]) - f64::from(to[axis]));
        x * x + y * y + z * z
    }
}

impl Cells {
    pub(super) fn new(cell: f64) -> Self {
        let heads = alloc::vec![NOBODY];
        Self { scale: cell.recip(), side: 1, placed: 0, heads, members: Vec::new() }
    }

    pub(super) fn cell(&self) -> f64 {
        self.scale.recip()
    }

    pub(super) fn clear(&mut self) {
        self.heads.fill(NOBODY);
        self.members.clear();
        self.placed = 0;
    }

    pub(super) fn get(&self, entity: Entity) -> Option<&Member> {
        self.members.get(entity.index() as usize)?.as_ref().filter(|own| own.entity == entity)
    }

    /// Adds or moves an entity, in place of any other that has its index.
    #[inline]
    pub(super) fn put(&mut self, entity: Entity, at: Option<[f32; 3]>, team: Option<u32>) {
        let index = entity.index();
        let at = at.filter(|at| at.iter().all(|coordinate| coordinate.is_finite()));
        let (bucket, at) = (at.map_or(NOBODY, |at| self.bucket_of(at)), at.unwrap_or_default());
        match self.member(index).filter(|own| own.bucket == bucket) {
            Some(own) => (own.entity, own.team, own.at) = (entity, team, at),
            None => {
                self.relink(Member { entity, team, at, bucket, previous: NOBODY, next: NOBODY });
            }
        }
    }

    /// The rest of [`put`](Self::put), for a member that is new to its bucket.
    fn relink(&mut self, member: Member) {
        let index = member.entity.index();
        if self.members.len() <= index as usize {
            self.members.resize(index as usize + 1, None);
        }
        self.unlink(index);
        self.members[index as usize] = Some(member);
        if member.bucket != NOBODY {
            self.link(index, member);
            self.placed += 1;
            if self.placed > self.heads.len() {
                self.grow();
            }
        }
    }

    pub(super) fn remove(&mut self, entity: Entity) {
        if self.get(entity).is_some() {
            self.unlink(entity.index());
        }
    }

    /// Shows each member within `range` of `centre` once, with its squared distance. Says whether
    /// it had to look at everyone, in which case a longer range would cost no more.
    #[inline]
    pub(super) fn around(
        &self,
        centre: [f32; 3],
        range: f64,
        mut visit: impl FnMut(&Member, f64),
    ) -> bool {
        let mut consider = |member: &Member| {
            let distance = member.distance_squared(centre);
            if distance <= range * range {
                visit(member, distance);
            }
        };
        // A little more, so that rounding never hides a cell with a member that is just in range.
        let reach = range * (1.0 + 1e-9);
        let [columns, rows] = [centre[0], centre[1]]
            .map(|middle| [-reach, reach].map(|offset| self.line(f64::from(middle) + offset)));
        // Fewer than `side` rows of fewer than `side` cells have no bucket twice.
        let is_wide = |[first, last]: [i64; 2]| last.abs_diff(first) >= u64::from(self.side - 1);
        if is_wide(columns) || is_wide(rows) {
            self.members.iter().flatten().filter(|own| own.bucket != NOBODY).for_each(consider);
            return true;
        }
        for row in rows[0]..=rows[1] {
            for column in columns[0]..=columns[1] {
                let mut next = self.heads[self.bucket(column, row) as usize];
                while let Some(Some(member)) = self.members.get(next as usize) {
                    consider(member);
                    next = member.next;
                }
            }
        }
        false
    }

    /// Reads a member ahead of its use. Nothing branches on what it reads, so in a loop of these the
    /// waits for memory overlap.
    #[inline]
    pub(super) fn preload(&self, index: u32) {
        if let Some(last) = self.members.len().checked_sub(1) {
            black_box(self.members[last.min(index as usize)]);
        }
    }

    /// The row or column of a coordinate. It rounds towards zero, which is as good as down: all that
    /// matters is that a greater coordinate never has a lesser line.
    #[inline]
    fn line(&self, coordinate: f64) -> i64 {
        (coordinate * self.scale) as i64
    }

    #[inline]
    fn bucket_of(&self, [x, y, _]: [f32; 3]) -> u32 {
        self.bucket(self.line(x.into()), self.line(y.into()))
    }

    /// The stride between rows is odd, so a game that lies along either axis uses every bucket.
    #[inline]
    fn bucket(&self, column: i64, row: i64) -> u32 {
        let cell = (row as u32).wrapping_mul(self.side | 1).wrapping_add(column as u32);
        cell & (self.heads.len() as u32 - 1)
    }

    #[inline]
    fn member(&mut self, index: u32) -> Option<&mut Member> {
        self.members.get_mut(index as usize)?.as_mut()
    }

    /// Stores a member at the head of its bucket's list.
    fn link(&mut self, index: u32, member: Member) {
        let next = core::mem::replace(&mut self.heads[member.bucket as usize], index);
        self.members[index as usize] = Some(Member { previous: NOBODY, next, ..member });
        if let Some(after) = self.member(next) {
            after.previous = index;
        }
    }

    /// Takes out whichever member has this index.
    fn unlink(&mut self, index: u32) {
        let placed = self.members[index as usize].take().filter(|own| own.bucket != NOBODY);
        let Some(Member { bucket, previous, next, .. }) = placed else { return };
        self.placed -= 1;
        match self.member(previous) {
            Some(before) => before.next = next,
            None => self.heads[bucket as usize] = next,
        }
        if let Some(after) = self.member(next) {
            after.previous = previous;
        }
    }

    #[cold]
    fn grow(&mut self) {
        self.side *= 2;
        self.heads.clear();
        self.heads.resize((self.side as usize).pow(2), NOBODY);
        for index in 0..self.members.len() {
            if let Some(member) = self.members[index].filter(|own| own.bucket != NOBODY) {
                self.link(index as u32, Member { bucket: self.bucket_of(member.at), ..member });
            }
        }
    }
}
