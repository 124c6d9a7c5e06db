//! The paths in a file, which start from its folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{parse, rewrite::rewrite, tree::Tree};

/// A built-in texture or mesh has none of these in its name.
pub fn is_path(text: &str) -> bool {
    text.contains(['.', '/', '\\'])
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's move to another folder.
pub struct Move {
    from: PathBuf,
    to: PathBuf,
    /// The files that come along, by their paths in the new folder.
    companions: Vec<PathBuf>,
}

impl Move {
    /// `None` if both files are in one folder.
    pub fn between(old: &Path, new: &Path, companions: Vec<PathBuf>) -> Result<Option<Self>> {
        let [old, new] = [old, new].map(folder_of);
        let to = new.canonicalize().with_context(|| format!("cannot save in {}", new.display()))?;
        let from = old.canonicalize().or_else(|_| std::path::absolute(old))?;
        Ok((from != to).then_some(Self { from, to, companions }))
    }

    /// `text`, with paths that lead from the new folder to the same files.
    pub fn apply(&self, text: &str) -> Result<String> {
        let Ok(mut root) = parse(text) else { return Ok(text.into()) };
        self.visit("", &mut root);
        rewrite(text, &root)
    }

    fn visit(&self, key: &str, value: &mut Tree) {
        match value {
            _ if ["name", "spawn_on", "parameters"].contains(&key) => {}
            Tree::Object(table) => table.iter_mut().for_each(|(key, it)| self.visit(key, it)),
            Tree::Array(items) => items.iter_mut().for_each(|item| self.visit(key, item)),
            Tree::String(text) if is_path(text) || key == "code" => {
                let path = PathBuf::from(text.replace('\\', "/"));
                if path.is_relative() && !self.companions.contains(&path) {
                    *text = self.way_to(&path).to_string_lossy().replace('\\', "/");
                }
            }
            _ => {}
        }
    }

    fn way_to(&self, path: &Path) -> PathBuf {
        let file = self.from.join(path);
        let real = folder_of(&file).canonicalize().ok().zip(path.file_name());
        let file = real.map_or(file, |(folder, name)| folder.join(name));
        let mut ways = self.to.ancestors().enumerate().filter_map(|(steps, above)| {
            Some(PathBuf::from_iter(vec![".."; steps]).join(file.strip_prefix(above).ok()?))
        });
        ways.next().unwrap_or(file)
    }
}
