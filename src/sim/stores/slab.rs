//! Things that keep their place in a list for as long as they exist.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

/// Names one thing until it is removed. Whoever may outlive that keeps the thing's serial too.
pub struct Handle<T>(u32, PhantomData<fn() -> T>);

impl<T> Handle<T> {
    #[inline(always)]
    pub fn new(slot: u32) -> Self {
        Self(slot, PhantomData)
    }

    #[inline(always)]
    pub fn slot(self) -> u32 {
        self.0
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

// Deriving these would ask the same of `T`.
impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::new(0)
    }
}

impl<T> std::fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// What is removed can still be read until its slot is used again, since a rule may meet a body that has just gone.
#[derive(Clone, Debug)]
pub struct Slab<T> {
    items: Vec<T>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { items: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    #[inline(always)]
    pub fn insert(&mut self, item: T) -> Handle<T> {
        if let Some(slot) = self.free.pop() {
            self.items[slot as usize] = item;
            return Handle::new(slot);
        }
        self.items.push(item);
        Handle::new(self.items.len() as u32 - 1)
    }

    #[inline(always)]
    pub fn remove(&mut self, handle: Handle<T>) {
        self.free.push(handle.0);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.items.len() - self.free.len()
    }

    /// The removed too.
    pub fn slots(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        (0..).map(Handle::new).zip(&self.items)
    }
}

impl<T> Index<Handle<T>> for Slab<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, handle: Handle<T>) -> &T {
        &self.items[handle.index()]
    }
}

impl<T> IndexMut<Handle<T>> for Slab<T> {
    #[inline(always)]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        &mut self.items[handle.index()]
    }
}
