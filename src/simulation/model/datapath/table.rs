//! A vector with 32-bit indices, which keep the parts that point at each other small.

use std::ops::{Index, IndexMut};

pub type Id = u32;

#[derive(Clone)]
pub struct Table<T>(pub Vec<T>);

impl<T> Table<T> {
    /// The index that the next item gets.
    pub fn end(&self) -> Id {
        self.0.len() as Id
    }

    pub fn add(&mut self, item: T) -> Id {
        self.0.push(item);
        self.end() - 1
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<Id> for Table<T> {
    type Output = T;

    fn index(&self, id: Id) -> &T {
        &self.0[id as usize]
    }
}

impl<T> IndexMut<Id> for Table<T> {
    fn index_mut(&mut self, id: Id) -> &mut T {
        &mut self.0[id as usize]
    }
}

pub trait PushIf<T> {
    /// Without a branch. Whether a flit ends a packet, say, is too random for one to be predicted.
    fn push_if(&mut self, is_wanted: bool, item: T);
}

impl<T: Copy> PushIf<T> for Vec<T> {
    fn push_if(&mut self, is_wanted: bool, item: T) {
        let len = self.len() + usize::from(is_wanted);
        self.push(item);
        self.truncate(len);
    }
}
