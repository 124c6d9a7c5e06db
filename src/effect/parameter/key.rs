//! The way from a table to a value in it, such as `forces[0].position[1]`.

use std::fmt;

/// One step of a [`Key`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Name(Box<str>),
    Index(usize),
}

impl Part {
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Name(name) => Some(name),
            Self::Index(_) => None,
        }
    }
}

/// Like a warning's key, it leaves out the kind of a shape, force, collider or motion.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Key(pub Vec<Part>);

impl Key {
    /// Anything that is not a number is a name, so a mistake shows when the key is looked up.
    pub fn parse(text: &str) -> Self {
        let words = text.split(['.', '[', ']']).filter(|word| !word.is_empty());
        let part = |word: &str| word.parse().map_or_else(|_| Part::Name(word.into()), Part::Index);
        Self(words.map(part).collect())
    }

    /// The name at step `index`, or else nothing.
    pub fn name(&self, index: usize) -> &str {
        self.0.get(index).and_then(Part::name).unwrap_or_default()
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(step, part)| match part {
            Part::Name(name) if step == 0 => f.write_str(name),
            Part::Name(name) => write!(f, ".{name}"),
            Part::Index(index) => write!(f, "[{index}]"),
        })
    }
}
