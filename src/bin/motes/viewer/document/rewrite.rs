//! Gives a file's text other values, and leaves every other byte as it is.
//!
//! `toml_edit` says where each value stands, and the edits are spliced in there. Its own printer
//! would change line endings, and gather dotted keys.

use anyhow::{Result, ensure};
use toml_edit::{Array, ArrayOfTables, Document, InlineTable, Item, Table, TableLike, Value};

use super::{
    layout::{Layout, Span, header, last_value, span_of},
    tree::{self, LISTS, Tree, literal, name_of},
};

const BOM: &str = "\u{feff}";

type Splice = (Span, String);
type Entries<'a> = Vec<(&'a String, &'a Tree)>;

pub fn parse(text: &str) -> Result<Tree> {
    Ok(tree::of_root(Document::parse(text.trim_start_matches(BOM))?.as_table()))
}

/// `text`, changed as little as makes it [`parse`] as `wanted`.
pub fn rewrite(text: &str, wanted: &Tree) -> Result<String> {
    let (bom, body) = text.split_at(text.len() - text.trim_start_matches(BOM).len());
    let mut body = body.to_owned();
    // Adding or removing moves what follows, so each such change takes a pass of its own.
    for pass in 0.. {
        ensure!(pass < 10_000, "this edit cannot be written in the file's layout");
        let document = Document::parse(body.as_str())?;
        let mut plan = Plan { text: Layout(&body), swaps: Vec::new(), change: None };
        let root = document.as_table();
        plan.block(root, wanted, &Place { path: "", host: root, prefix: "" });
        let Plan { swaps, change, .. } = plan;
        let is_last = change.is_none();
        body = splice(&body, change.filter(|_| swaps.is_empty()).unwrap_or(swaps));
        if is_last {
            break;
        }
    }
    Ok(format!("{bom}{body}"))
}

fn splice(text: &str, mut splices: Vec<Splice>) -> String {
    splices.sort_by_key(|(span, _)| span.start);
    let (mut spliced, mut done) = (String::with_capacity(text.len()), 0);
    for (span, new) in &splices {
        spliced.extend([&text[done..span.start.max(done)], new]);
        done = done.max(span.end);
    }
    spliced + &text[done..]
}

struct Plan<'a> {
    text: Layout<'a>,
    /// Values and keys that take others' places.
    swaps: Vec<Splice>,
    /// The first addition or removal that is called for.
    change: Option<Vec<Splice>>,
}

/// Where a table that is not inline stands.
struct Place<'a> {
    /// Its key in a header, with a `.` after it.
    path: &'a str,
    /// The nearest table that has a header, or the root.
    host: &'a Table,
    /// Its dotted key in that, with a `.` after it.
    prefix: &'a str,
}

/// How a list comes one step nearer to the length of another.
enum Step {
    Remove(usize),
    Insert(usize),
}

impl Step {
    fn between(old: &[Tree], new: &[Tree]) -> Self {
        let is_kept =
            |(old, new)| old == new || name_of(old).is_some_and(|it| name_of(new) == Some(it));
        let index = old.iter().zip(new).take_while(|&pair| is_kept(pair)).count();
        if old.len() > new.len() { Self::Remove(index) } else { Self::Insert(index) }
    }
}

impl Plan<'_> {
    fn propose(&mut self, change: impl IntoIterator<Item = Splice>) {
        self.change.get_or_insert_with(|| change.into_iter().collect());
    }

    fn erase(&mut self, spans: Vec<Span>) {
        self.propose(spans.into_iter().map(|span| (span, String::new())));
    }

    /// `at` is the start of a line, or the end of the text.
    fn insert_lines(&mut self, at: usize, lines: impl IntoIterator<Item = String>) {
        let newline = self.text.newline();
        let start = if self.text.line(at).start == at { "" } else { newline };
        let lines = lines.into_iter().skip_while(|line| at == 0 && line.is_empty());
        self.propose([(at..at, lines.fold(start.to_owned(), |all, line| all + &line + newline))]);
    }

    fn insert_section(&mut self, at: usize, header: String, table: &Tree) {
        let keys = tree::statements(table.as_object().into_iter().flatten());
        let gap = (at == 0 && !self.text.0.is_empty()).then(String::new);
        self.insert_lines(at, [String::new(), header].into_iter().chain(keys).chain(gap));
    }

    /// The keys that `table` must lose and those that it must gain, unless one is only renamed.
    fn compare<'t, 'w>(
        &mut self,
        table: &'t dyn TableLike,
        wanted: &'w Tree,
    ) -> (Vec<(&'t str, &'t Item)>, Entries<'w>) {
        let lost = Vec::from_iter(table.iter().filter(|(key, _)| wanted.get(key).is_none()));
        let entries = wanted.as_object().into_iter().flatten();
        let gained = Vec::from_iter(entries.filter(|(key, _)| !table.contains_key(key)));
        if let ([(old, Item::Value(value))], [(new, same)]) = (&lost[..], &gained[..])
            && !value.as_inline_table().is_some_and(InlineTable::is_dotted)
            && tree::of_value(value) == **same
            && let Some(span) = table.key(old).and_then(|key| key.span())
        {
            self.swaps.push((span, tree::key(new)));
            return Default::default();
        }
        (lost, gained)
    }

    fn block(&mut self, table: &Table, wanted: &Tree, place: &Place) {
        let (lost, gained) = self.compare(table, wanted);
        if let Some((_, item)) = lost.first() {
            self.erase(self.text.extents(item));
        } else if !gained.is_empty() {
            self.add_keys(table, gained, place);
        }
        for (key, item) in table.iter() {
            wanted.get(key).inspect(|wanted| self.item(key, item, wanted, place));
        }
    }

    fn add_keys(&mut self, table: &Table, gained: Entries, place: &Place) {
        let Place { path, host, prefix } = *place;
        let first_section =
            || self.text.sections(host).first().map_or(self.text.0.len(), |it| it.start);
        let is_section =
            |(_, value): &&(_, &Tree)| tree::items(value).first().is_some_and(Tree::is_object);
        if let Some((key, value)) = gained.iter().find(is_section).filter(|_| path.is_empty()) {
            let key = tree::key(key);
            return match value {
                Tree::Array(all) if all.iter().all(Tree::is_object) => {
                    self.insert_section(self.text.0.len(), format!("[[{key}]]"), &all[0])
                }
                Tree::Array(_) => {
                    self.insert_lines(first_section(), [format!("{key} = {}", literal(value))])
                }
                _ => self.insert_section(first_section(), format!("[{key}]"), value),
            };
        }
        let last = last_value(table).or_else(|| last_value(host)).or_else(|| header(host));
        let indent = last.as_ref().map_or("", |last| self.text.indent(last.start));
        let at = last.map_or_else(first_section, |last| self.text.line(last.end).end);
        let lines = tree::statements(gained).into_iter();
        self.insert_lines(at, lines.map(|line| format!("{indent}{prefix}{line}")));
    }

    fn item(&mut self, key: &str, item: &Item, wanted: &Tree, place: &Place) {
        let stands_for_list = place.path.is_empty() && LISTS.contains(&key) && item.is_table_like();
        let wanted = match wanted.as_array().filter(|_| stands_for_list).map(Vec::as_slice) {
            Some([one]) => one,
            Some([_, ..]) if let Some(span) = item.as_table().map_or(item.span(), header) => {
                let Span { start, end } = span;
                return self.propose([(start..start, "[".into()), (end..end, "]".into())]);
            }
            _ => wanted,
        };
        let path = || format!("{}{}.", place.path, tree::key(key));
        match (item, wanted) {
            (Item::Value(value), _) => self.value(value, wanted),
            (Item::Table(table), Tree::Object(_)) => {
                let (host, prefix) = match header(table) {
                    Some(_) => (table, String::new()),
                    None => (place.host, format!("{}{}.", place.prefix, tree::key(key))),
                };
                self.block(table, wanted, &Place { path: &path(), host, prefix: &prefix });
            }
            (Item::ArrayOfTables(tables), Tree::Array(all)) if all.iter().all(Tree::is_object) => {
                self.sections(tables, all, &path());
            }
            _ => self.erase(self.text.extents(item)),
        }
    }

    fn sections(&mut self, tables: &ArrayOfTables, wanted: &[Tree], path: &str) {
        let tables = Vec::from_iter(tables);
        if tables.len() == wanted.len() {
            for (host, wanted) in tables.into_iter().zip(wanted) {
                self.block(host, wanted, &Place { path, host, prefix: "" });
            }
            return;
        }
        let old = Vec::from_iter(tables.iter().map(|&table| tree::of_table(table)));
        let (text, header) = (self.text, format!("[[{}]]", path.trim_end_matches('.')));
        match Step::between(&old, wanted) {
            Step::Remove(index) => self.erase(text.extents_of_table(tables[index])),
            Step::Insert(0) => {
                self.insert_section(text.extents_of_table(tables[0])[0].start, header, &wanted[0]);
            }
            Step::Insert(index) => {
                let before = text.extents_of_table(tables[index - 1]);
                let at = before[before.len() - 1].end;
                let mut renamed = old[index - 1].clone();
                tree::put(&mut renamed, "name", wanted[index]["name"].clone());
                if renamed != wanted[index] {
                    return self.insert_section(at, header, &wanted[index]);
                }
                // A duplicate gets the comments too. A later pass names it.
                let copy = before.into_iter().flat_map(|span| text.0[span].lines());
                let copy = copy.skip_while(|line| line.trim().is_empty());
                self.insert_lines(at, [""].into_iter().chain(copy).map(str::to_owned));
            }
        }
    }

    fn value(&mut self, value: &Value, wanted: &Tree) {
        let is_written = match (value, wanted) {
            (Value::Array(list), Tree::Array(items)) => self.list(list, items),
            (Value::InlineTable(table), Tree::Object(_)) => self.inline(table, wanted),
            (Value::String(text), Tree::String(wanted)) => text.value() == wanted,
            _ => tree::of_value(value) == *wanted,
        };
        if !is_written {
            self.swaps.push((span_of(value), literal(wanted)));
        }
    }

    /// This and the next return false if it is better written anew.
    fn list(&mut self, list: &Array, wanted: &[Tree]) -> bool {
        if list.len() == wanted.len() {
            list.iter().zip(wanted).for_each(|(item, wanted)| self.value(item, wanted));
            return true;
        }
        let (whole, members) =
            (list.span().unwrap_or_default(), Vec::from_iter(list.iter().map(span_of)));
        if (list.is_empty() || list.len().abs_diff(wanted.len()) > 1)
            && !self.has_comment(&whole, &members)
        {
            return false;
        }
        match Step::between(&Vec::from_iter(list.iter().map(tree::of_value)), wanted) {
            Step::Remove(index) => self.remove_member(&members, index),
            Step::Insert(index) => {
                self.insert_member(&whole, &members, index, literal(&wanted[index]))
            }
        }
        true
    }

    fn inline(&mut self, table: &InlineTable, wanted: &Tree) -> bool {
        let is_dotted = |value: &Value| value.as_inline_table().is_some_and(InlineTable::is_dotted);
        if table.iter().any(|(_, value)| is_dotted(value)) {
            return self.dotted(table, wanted);
        }
        let (lost, gained) = self.compare(table, wanted);
        let start_of = |key| table.key(key).and_then(|key| key.span()).unwrap_or_default().start;
        let members =
            || Vec::from_iter(table.iter().map(|(key, it)| start_of(key)..span_of(it).end));
        let whole = table.span().unwrap_or_default();
        if lost.len() == table.len()
            && lost.len() + gained.len() > 0
            && !self.has_comment(&whole, &members())
        {
            return false;
        }
        if let Some(index) = table.iter().position(|(key, _)| lost.iter().any(|it| it.0 == key)) {
            self.remove_member(&members(), index);
        } else if !gained.is_empty() {
            self.insert_member(
                &whole,
                &members(),
                table.len(),
                tree::statements(gained).join(", "),
            );
        }
        for (key, value) in table {
            wanted.get(key).inspect(|wanted| self.value(value, wanted));
        }
        true
    }

    /// An inline table with dotted keys keeps its layout only while it keeps its keys.
    fn dotted(&mut self, table: &InlineTable, wanted: &Tree) -> bool {
        fn has_keys(table: &InlineTable, wanted: &Tree) -> bool {
            let is_there = |(key, value): (&str, &Value)| match value.as_inline_table() {
                Some(inner) if inner.is_dotted() => has_keys(inner, &wanted[key]),
                _ => wanted.get(key).is_some(),
            };
            wanted.as_object().is_some_and(|it| it.len() == table.len())
                && table.iter().all(is_there)
        }
        let has_keys = has_keys(table, wanted);
        for (keys, value) in table.get_values().into_iter().filter(|_| has_keys) {
            self.value(value, keys.iter().fold(wanted, |wanted, key| &wanted[key.get()]));
        }
        has_keys
    }

    fn has_comment(&self, whole: &Span, members: &[Span]) -> bool {
        let starts = [whole.start].into_iter().chain(members.iter().map(|member| member.end));
        let ends = members.iter().map(|member| member.start).chain([whole.end]);
        starts.zip(ends).any(|(start, end)| self.text.0[start..end].contains('#'))
    }

    fn comma_after(&self, member: &Span) -> Option<usize> {
        Some(self.text.next_token(member.end)).filter(|&at| self.text.0[at..].starts_with(','))
    }

    fn remove_member(&mut self, members: &[Span], index: usize) {
        let (text, member) = (self.text, members[index].clone());
        let comma = self.comma_after(&member);
        let is_apart = comma.is_some_and(|comma| comma >= text.line(member.end).end);
        let end = comma.map_or(member.end, |comma| comma + 1);
        let before = index.checked_sub(1).and_then(|it| self.comma_after(&members[it]));
        let span = match (comma, before) {
            (Some(comma), _) if is_apart => return self.erase(vec![member, comma..end]),
            _ if text.starts_line(member.start) && text.ends_line(end) => text.lines(&member),
            (Some(_), _) if text.ends_line(end) => member.start..end,
            (Some(_), _) => member.start..text.next_token(end),
            (None, Some(before)) if !text.ends_line(before + 1) => before..end,
            (None, _) => member,
        };
        self.erase(vec![span]);
    }

    fn insert_member(&mut self, whole: &Span, members: &[Span], index: usize, new: String) {
        let (text, newline) = (self.text, self.text.newline());
        let put = |at: usize, new: String| (at..at, new);
        match (members.get(index), members.last()) {
            (Some(next), _) if text.starts_line(next.start) => {
                self.propose([put(
                    next.start,
                    format!("{new},{newline}{}", text.indent(next.start)),
                )]);
            }
            (Some(next), _) => self.propose([put(next.start, format!("{new}, "))]),
            (None, Some(last)) => {
                let comma = self.comma_after(last);
                let end = comma.map_or(last.end, |comma| comma + 1);
                if !(text.starts_line(last.start) && text.ends_line(end)) {
                    return self.propose([put(last.end, format!(", {new}"))]);
                }
                let (before, after) = if comma.is_some() { ("", ",") } else { (",", "") };
                let line = format!("{}{new}{after}{newline}", text.indent(last.start));
                self.propose([put(end, before.into()), put(text.line(end).end, line)]);
            }
            (None, None) => self.propose([put(whole.start + 1, new)]),
        }
    }
}
