//! Choosing among bodies. Ties go to the oldest.

use super::Handle;
use crate::level::EPSILON;
use crate::sim::Dice;

/// The least is chosen: by class, then by rank with the usual allowance, then by age.
#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub slot: u32,
    pub class: u32,
    pub rank: f64,
    /// Its number in order of appearance.
    pub serial: u64,
}

impl Candidate {
    #[inline(always)]
    pub fn handle<T>(&self) -> Handle<T> {
        Handle::new(self.slot)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Ranking(Vec<Candidate>);

impl std::ops::Deref for Ranking {
    type Target = [Candidate];

    #[inline(always)]
    fn deref(&self) -> &[Candidate] {
        &self.0
    }
}

impl Ranking {
    #[inline(always)]
    pub fn clear(&mut self) {
        self.0.clear();
    }

    #[inline(always)]
    pub fn push(&mut self, candidate: Candidate) {
        self.0.push(candidate);
    }

    /// Quicker than a branch that cannot be predicted.
    #[inline(always)]
    pub fn push_if(&mut self, candidate: Candidate, is_wanted: bool) {
        self.0.push(candidate);
        self.0.truncate(self.0.len() - usize::from(!is_wanted));
    }

    pub fn put_first(&mut self, candidate: Candidate) {
        self.0.insert(0, candidate);
    }

    /// As `Vec::retain`, without its branch.
    #[inline(always)]
    pub fn retain(&mut self, mut is_wanted: impl FnMut(&Candidate) -> bool) {
        let mut kept = 0;
        for index in 0..self.0.len() {
            self.0[kept] = self.0[index];
            kept += usize::from(is_wanted(&self.0[kept]));
        }
        self.0.truncate(kept);
    }

    #[inline]
    pub fn best(&self) -> Option<Candidate> {
        if self.0.len() <= 1 {
            return self.0.first().copied();
        }
        let first = self.0[0];
        let better = |(class, rank): (u32, f64), other: &Candidate| {
            let is_better = (other.class < class) | ((other.class == class) & (other.rank < rank));
            std::hint::select_unpredictable(is_better, (other.class, other.rank), (class, rank))
        };
        let (class, least) = self.0.iter().fold((first.class, first.rank), better);
        let age = |peer: &Candidate| {
            if (peer.class == class) & (peer.rank <= least + EPSILON) { peer.serial } else { u64::MAX }
        };
        self.0.iter().min_by_key(|peer| age(peer)).copied()
    }

    pub fn rank_by(&mut self, mut rank: impl FnMut(&Candidate) -> f64) {
        self.0.iter_mut().for_each(|candidate| candidate.rank = rank(candidate));
    }

    /// Leaves the best `count`, in order.
    pub fn keep_best(&mut self, count: usize) {
        if count == 1 {
            let best = self.best();
            self.0.clear();
            return self.0.extend(best);
        }
        self.0.sort_unstable_by(|a, b| a.class.cmp(&b.class).then(a.rank.total_cmp(&b.rank)));
        for tied in self.0.chunk_by_mut(|a, b| a.class == b.class && b.rank <= a.rank + EPSILON).take(count) {
            tied.sort_unstable_by_key(|candidate| candidate.serial);
        }
        self.0.truncate(count);
    }

    /// Leaves the oldest `count`, in order.
    #[inline]
    pub fn keep_oldest(&mut self, count: usize) {
        self.0.sort_unstable_by_key(|candidate| candidate.serial);
        self.0.truncate(count);
    }

    /// Leaves `count`, each drawn from the best class that has any left.
    pub fn keep_drawn(&mut self, count: usize, dice: &mut Dice) {
        self.0.sort_unstable_by_key(|candidate| (candidate.class, candidate.serial));
        for index in 0..count.min(self.0.len()) {
            let peers = self.0[index..].partition_point(|peer| peer.class == self.0[index].class);
            if peers > 1 {
                self.0.swap(index, index + dice.below(peers));
            }
        }
        self.0.truncate(count);
    }
}
