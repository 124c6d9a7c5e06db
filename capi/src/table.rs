//! What handles name. C never holds a pointer to any of it, so it cannot use what has been freed.

use std::sync::{Arc, LazyLock, PoisonError, RwLock};

use motes::{Error, Result};
use slotmap::{DefaultKey, Key, KeyData, SlotMap};

use crate::arguments::invalid;

/// The key in a handle, unless that is null.
pub fn optional_key<K: Key>(id: u64) -> Option<K> {
    (id != 0).then(|| KeyData::from_ffi(id).into())
}

/// The same where it must name a `kind` of thing.
pub fn key<K: Key>(kind: &str, id: u64) -> Result<K> {
    optional_key(id).ok_or_else(|| invalid(format!("the handle of this {kind} is null")))
}

/// Empty once it has been removed, for any call that had already found it.
type Entry<T> = Arc<RwLock<Option<T>>>;

/// All the things of one kind. A call holds the lock of its own alone, however long it takes.
pub struct Table<T> {
    kind: &'static str,
    entries: LazyLock<RwLock<SlotMap<DefaultKey, Entry<T>>>>,
}

impl<T> Table<T> {
    pub const fn new(kind: &'static str) -> Self {
        Self { kind, entries: LazyLock::new(RwLock::default) }
    }

    pub fn insert(&self, value: T) -> u64 {
        let mut entries = self.entries.write().unwrap_or_else(PoisonError::into_inner);
        entries.insert(Arc::new(Some(value).into())).data().as_ffi()
    }

    pub fn read<R>(&self, id: u64, body: impl FnOnce(&T) -> Result<R>) -> Result<R> {
        let entry = self.find(id)?;
        let value = entry.read().unwrap_or_else(PoisonError::into_inner);
        body(value.as_ref().ok_or(Error::Stale(self.kind))?)
    }

    pub fn write<R>(&self, id: u64, body: impl FnOnce(&mut T) -> Result<R>) -> Result<R> {
        let entry = self.find(id)?;
        let mut value = entry.write().unwrap_or_else(PoisonError::into_inner);
        body(value.as_mut().ok_or(Error::Stale(self.kind))?)
    }

    /// Drops a thing once the calls that are using it have returned. Like `free`, it takes a null.
    pub fn remove(&self, id: u64) -> Result<()> {
        let Some(key) = optional_key(id) else { return Ok(()) };
        let entry = self.entries.write().unwrap_or_else(PoisonError::into_inner).remove(key);
        let entry = entry.ok_or(Error::Stale(self.kind))?;
        *entry.write().unwrap_or_else(PoisonError::into_inner) = None;
        Ok(())
    }

    fn find(&self, id: u64) -> Result<Entry<T>> {
        let entries = self.entries.read().unwrap_or_else(PoisonError::into_inner);
        entries.get(key(self.kind, id)?).cloned().ok_or(Error::Stale(self.kind))
    }
}
