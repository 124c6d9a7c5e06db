//! Images that are made from others. Each is made once for as long as anything holds it, so that
//! loading an effect again neither makes its textures anew nor has to compare their pixels.

use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::{Channels, Image};

#[derive(PartialEq)]
pub enum Derivation {
    ReadAs(Channels),
    /// The first image, with this channel of the second as its alpha.
    AlphaFrom(usize),
}

struct Derived {
    how: Derivation,
    from: [Weak<Image>; 2],
    image: Weak<Image>,
}

pub fn derive(how: Derivation, from: [&Arc<Image>; 2], make: impl FnOnce() -> Image) -> Arc<Image> {
    static KNOWN: Mutex<Vec<Derived>> = Mutex::new(Vec::new());
    let known = || KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
    let from = from.map(Arc::downgrade);
    let is_same =
        |it: &&Derived| it.how == how && it.from.iter().zip(&from).all(|(a, b)| a.ptr_eq(b));
    if let Some(image) = known().iter().filter(is_same).find_map(|it| it.image.upgrade()) {
        return image;
    }
    let image = Arc::new(make());
    let mut known = known();
    known.retain(|it| it.image.strong_count() > 0);
    known.push(Derived { how, from, image: Arc::downgrade(&image) });
    image
}

#[cfg(test)]
mod tests {
    use crate::effect::{Channels, Texture};

    #[test]
    fn a_texture_that_is_read_twice_in_one_way_is_one_image() {
        let read = || Texture::SoftDisc.load_as(Channels::Data).unwrap();
        assert!(std::sync::Arc::ptr_eq(&read(), &read()));
    }
}
