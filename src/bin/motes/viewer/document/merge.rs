//! Joins the edits that the editor and another program have made to one file.

use std::collections::BTreeSet;

use super::tree::{Tree, name_of};

/// `theirs` with what `ours` has changed since `base`, and the keys that both have changed in
/// different ways. For those, ours prevails.
pub fn merge(base: &Tree, ours: &Tree, theirs: &Tree) -> (Tree, Vec<String>) {
    let mut clashes = Vec::new();
    (join([base, ours, theirs], "", &mut clashes), clashes)
}

fn join(all: [&Tree; 3], path: &str, clashes: &mut Vec<String>) -> Tree {
    let [base, ours, theirs] = all;
    if ours == base || ours == theirs {
        return theirs.clone();
    }
    if theirs == base {
        return ours.clone();
    }
    let joined = match (ours, theirs) {
        // A table of one key may be a kind, and nothing can be of two kinds.
        (Tree::Object(a), Tree::Object(b))
            if !is_top(path) && a.len() == 1 && b.len() == 1 && !a.keys().eq(b.keys()) =>
        {
            None
        }
        (Tree::Object(a), Tree::Object(b)) => {
            let keys = BTreeSet::from_iter(a.keys().chain(b.keys())).into_iter();
            let entries = keys
                .map(|key| (key, join(all.map(|it| &it[key]), &format!("{path}.{key}"), clashes)));
            Some(entries.filter(|(_, value)| !value.is_null()).collect())
        }
        (Tree::Array(ours), Tree::Array(theirs)) => {
            join_lists([super::tree::items(base), ours, theirs], path, clashes)
        }
        _ => None,
    };
    joined.unwrap_or_else(|| {
        clashes.push(path.trim_start_matches('.').to_owned());
        ours.clone()
    })
}

/// Whether it is the root, or a table that has a header there.
fn is_top(path: &str) -> bool {
    path.matches('.').count() <= 1
}

/// Only tables are joined, and only if it is plain which is which: by their places or their names.
fn join_lists(all: [&[Tree]; 3], path: &str, clashes: &mut Vec<String>) -> Option<Tree> {
    let [base, ours, theirs] = all;
    let items = || all.into_iter().flatten();
    let has_moved = |(item, old): (&Tree, &Tree)| {
        let is_other = |other: &Tree| {
            other == item || name_of(item).is_some_and(|it| name_of(other) == Some(it))
        };
        !is_other(old) && base.iter().any(is_other)
    };
    let is_in_place =
        |list: &[Tree]| list.len() == base.len() && !list.iter().zip(base).any(has_moved);
    let triples = if items().all(Tree::is_object) && is_in_place(ours) && is_in_place(theirs) {
        Vec::from_iter((0..base.len()).map(|index| all.map(|list| &list[index])))
    } else {
        items().try_for_each(|item| name_of(item).map(drop))?;
        let mut seen = BTreeSet::new();
        let names = theirs.iter().chain(ours).map(name_of).filter(|&name| seen.insert(name));
        let named = |name| {
            all.map(|list| list.iter().find(|it| name_of(it) == name).unwrap_or(&Tree::Null))
        };
        names.map(named).collect()
    };
    let joined = triples
        .into_iter()
        .zip(0..)
        .map(|(all, index)| join(all, &format!("{path}[{index}]"), clashes));
    Some(joined.filter(|item| !item.is_null()).collect())
}
