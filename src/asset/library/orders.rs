//! A page has one thread, so it orders its assets from a worker, which is a second copy of the program.
//!
//! Loading is not asynchronous. A load that wants an asset notes that and fails, and is run again once it has come.
//! So it must change nothing outside itself until its last asset is there.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, Weak};

use anyhow::{Result, anyhow, ensure};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::key::{Asset, Key};
use crate::asset::{OnlyClips, parcel};
use crate::files::Store;

/// An error, in a form that can travel.
#[derive(Clone, Serialize, Deserialize)]
struct Failure {
    /// From the root cause outward.
    causes: Vec<String>,
    has_only_clips: bool,
}

impl Failure {
    fn of(error: &anyhow::Error) -> Self {
        Self { causes: error.chain().rev().map(ToString::to_string).collect(), has_only_clips: error.is::<OnlyClips>() }
    }

    fn into_error(self) -> anyhow::Error {
        let mut causes = self.causes.into_iter();
        let root = causes.next().unwrap_or_default();
        causes.fold(if self.has_only_clips { anyhow!(OnlyClips) } else { anyhow!(root) }, anyhow::Error::context)
    }
}

type Delivery = Result<Asset, Failure>;

#[derive(Default)]
struct Book {
    wanted: FxHashSet<Key>,
    delivered: FxHashMap<Key, Delivery>,
}

/// Where a library gets its assets. Outside [`Supplier::retry`] it loads them itself.
#[derive(Clone, Default)]
pub struct Supplier(Weak<Mutex<Book>>);

impl Supplier {
    /// Fails unless all have come. Asking for them together saves a worker for each.
    pub fn order<'a>(&self, keys: impl IntoIterator<Item = &'a Key>) -> Result<()> {
        let Some(book) = self.0.upgrade() else { return Ok(()) };
        let Book { wanted, delivered } = &mut *book.lock().expect("nothing panics while it is held");
        wanted.extend(keys.into_iter().filter(|key| key.is_slow() && !delivered.contains_key(key)).cloned());
        ensure!(wanted.is_empty(), "it is still being loaded");
        Ok(())
    }

    pub fn load(&self, key: &Key, store: &Store) -> Result<Asset> {
        self.order([key])?;
        let delivered = self.0.upgrade().and_then(|book| book.lock().ok()?.delivered.get(key).cloned());
        delivered.map_or_else(|| key.load(store), |it| it.map_err(Failure::into_error))
    }

    /// Runs `work` until it wants nothing more. `worker` takes an order to [`fill_order`], with the files that it names.
    pub async fn retry<T>(
        worker: impl AsyncFn(Vec<u8>, Vec<PathBuf>) -> Result<Vec<u8>>,
        work: impl Fn(Self) -> T,
    ) -> T {
        let book = Arc::new(Mutex::new(Book::default()));
        let open = || book.lock().expect("nothing panics while it is held");
        loop {
            let outcome = work(Self(Arc::downgrade(&book)));
            let keys = Vec::from_iter(open().wanted.drain());
            if keys.is_empty() {
                return outcome;
            }
            let files = keys.iter().flat_map(Key::named_files).collect();
            let answer = async { parcel::unpack(&worker(parcel::pack(&keys)?, files).await?) }.await;
            let deliveries: Vec<Delivery> = answer.unwrap_or_else(|error| vec![Err(Failure::of(&error)); keys.len()]);
            open().delivered.extend(keys.into_iter().zip(deliveries));
        }
    }
}

/// The worker's side.
pub fn fill_order(order: &[u8], store: &Store) -> Result<Vec<u8>> {
    let deliver = |key: &Key| key.load(store).map_err(|error| Failure::of(&error));
    parcel::pack(&Vec::from_iter(parcel::unpack::<Vec<Key>>(order)?.iter().map(deliver)))
}
