//! Where things are in a file's text: its lines, its sections, and the comments that go with them.

use std::ops::Range;

use toml_edit::{Item, Table, Value};

pub type Span = Range<usize>;

#[derive(Clone, Copy)]
pub struct Layout<'a>(pub &'a str);

/// Where a table's `[header]` is, unless dotted keys or deeper headers alone make it.
pub fn header(table: &Table) -> Option<Span> {
    table.span().filter(|span| !(table.is_implicit() || table.is_dotted() || span.is_empty()))
}

pub fn span_of(value: &Value) -> Span {
    value.span().expect("a document that has been parsed has spans")
}

/// The last value of those that stand under a table's header, or that dotted keys give it.
pub fn last_value(table: &Table) -> Option<Span> {
    table.get_values().into_iter().map(|(_, value)| span_of(value)).max_by_key(|span| span.end)
}

impl<'a> Layout<'a> {
    /// That of the first line.
    pub fn newline(self) -> &'static str {
        if self.0[self.line(0)].ends_with("\r\n") { "\r\n" } else { "\n" }
    }

    /// The line that holds the byte `at`, with its newline.
    pub fn line(self, at: usize) -> Span {
        let start = self.0[..at].rfind('\n').map_or(0, |newline| newline + 1);
        start..self.0[at..].find('\n').map_or(self.0.len(), |newline| at + newline + 1)
    }

    pub fn lines(self, span: &Span) -> Span {
        self.line(span.start).start..self.line(span.end).end
    }

    pub fn indent(self, at: usize) -> &'a str {
        let line = &self.0[self.line(at)];
        &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
    }

    pub fn starts_line(self, at: usize) -> bool {
        self.line(at).start + self.indent(at).len() == at
    }

    /// Whether no more than a comment follows on the line.
    pub fn ends_line(self, at: usize) -> bool {
        let rest = self.0[at..self.line(at).end].trim();
        rest.is_empty() || rest.starts_with('#')
    }

    /// The first byte from `at` that is neither space nor comment.
    pub fn next_token(self, mut at: usize) -> usize {
        while at < self.0.len() && self.ends_line(at) {
            at = self.line(at).end;
        }
        self.0.len() - self.0[at..].trim_start().len()
    }

    /// Where the run of such lines starts that ends at the start of a line.
    fn above(self, mut at: usize, is_such: impl Fn(&str) -> bool) -> usize {
        while at > 0 && is_such(self.0[self.line(at - 1)].trim()) {
            at = self.line(at - 1).start;
        }
        at
    }

    /// A header with its keys, the comments that touch them, and the gap above. A comment that opens
    /// the file is about all of it, and one that touches the next header is about that.
    fn section(self, header: &Span, table: &Table) -> Span {
        let own = self.lines(&(header.start..last_value(table).map_or(header.end, |it| it.end)));
        let commented = self.above(own.start, |line| line.starts_with('#'));
        let start = self.above(if commented == 0 { own.start } else { commented }, str::is_empty);
        let mut end = own.end;
        while self.0[end..self.line(end).end].trim().starts_with('#') {
            end = self.line(end).end;
        }
        start..if self.0[end..self.line(end).end].trim().is_empty() { end } else { own.end }
    }

    /// The runs of whole lines that state `item`, in order.
    pub fn extents(self, item: &Item) -> Vec<Span> {
        self.sorted(|spans| self.gather(item, false, spans))
    }

    pub fn extents_of_table(self, table: &Table) -> Vec<Span> {
        self.sorted(|spans| self.gather_table(table, false, spans))
    }

    /// Those of the sections within `table`.
    pub fn sections(self, table: &Table) -> Vec<Span> {
        self.sorted(|spans| self.gather_table(table, true, spans))
    }

    fn sorted(self, gather: impl FnOnce(&mut Vec<Span>)) -> Vec<Span> {
        let mut spans = Vec::new();
        gather(&mut spans);
        spans.sort_by_key(|span| span.start);
        spans
    }

    fn gather(self, item: &Item, is_covered: bool, spans: &mut Vec<Span>) {
        match item {
            Item::Value(value) if !is_covered => spans.push(self.lines(&span_of(value))),
            Item::Table(table) => self.gather_table(table, is_covered, spans),
            Item::ArrayOfTables(all) => {
                all.iter().for_each(|it| self.gather_table(it, true, spans))
            }
            _ => {}
        }
    }

    fn gather_table(self, table: &Table, is_covered: bool, spans: &mut Vec<Span>) {
        let header = header(table);
        spans.extend(header.iter().map(|header| self.section(header, table)));
        table.iter().for_each(|(_, item)| self.gather(item, is_covered || header.is_some(), spans));
    }
}
