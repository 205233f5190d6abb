//! What heroes keep from one life to the next.

use super::{Defender, Handle};
use crate::level::{Point, UpgradeSet};
use crate::sim::{NEVER, Tick};

#[derive(Clone, Debug)]
pub struct Hero {
    pub kind: usize,
    pub post: Point,
    pub kills: u64,
    pub upgrades: UpgradeSet,
    body: Option<Handle<Defender>>,
    returns_at: Tick,
}

impl Hero {
    pub fn body(&self) -> Option<Handle<Defender>> {
        self.body
    }

    pub fn returns_at(&self) -> Option<Tick> {
        (self.returns_at != NEVER).then_some(self.returns_at)
    }
}

#[derive(Clone, Debug)]
pub struct Heroes {
    heroes: Vec<Hero>,
    next_return: Tick,
}

impl std::ops::Deref for Heroes {
    type Target = [Hero];

    fn deref(&self) -> &[Hero] {
        &self.heroes
    }
}

impl std::ops::DerefMut for Heroes {
    fn deref_mut(&mut self) -> &mut [Hero] {
        &mut self.heroes
    }
}

impl Heroes {
    /// From their kinds and posts. None has a body yet.
    pub fn new(heroes: impl Iterator<Item = (usize, Point)>) -> Self {
        let hero =
            |(kind, post)| Hero { kind, post, kills: 0, upgrades: UpgradeSet::NONE, body: None, returns_at: NEVER };
        Self { heroes: heroes.map(hero).collect(), next_return: NEVER }
    }

    #[inline(always)]
    pub fn next_return(&self) -> Tick {
        self.next_return
    }

    pub fn appear(&mut self, hero: usize, body: Handle<Defender>) {
        self.set(hero, Some(body), NEVER);
    }

    pub fn fall(&mut self, hero: usize, returns_at: Option<Tick>) {
        self.set(hero, None, returns_at.unwrap_or(NEVER));
    }

    fn set(&mut self, hero: usize, body: Option<Handle<Defender>>, returns_at: Tick) {
        (self.heroes[hero].body, self.heroes[hero].returns_at) = (body, returns_at);
        self.next_return = self.heroes.iter().map(|hero| hero.returns_at).min().unwrap_or(NEVER);
    }
}
