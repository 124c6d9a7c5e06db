//! Mistakes in an effect, and where they are.

use std::{fmt::Write, ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

/// Why an effect or one of its textures cannot be used.
///
/// A mistake in a file is displayed over several lines, with an excerpt.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{report}")]
pub struct EffectError {
    report: String,
    line: Option<usize>,
}

impl EffectError {
    /// The line of the effect file that holds the mistake, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

/// One step from a table or a list to something in it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Key(&'static str),
    Index(usize),
}

/// A mistake on its way to becoming an [`EffectError`].
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub(super) struct Fault {
    message: String,
    help: Option<String>,
    /// The way from the effect to the wrong value.
    pub path: Vec<Step>,
    /// The bytes of the file that are wrong. Where it is unknown, `path` leads to it.
    pub span: Option<Range<usize>>,
}

impl Fault {
    pub fn new(message: impl ToString) -> Self {
        Self { message: message.to_string(), help: None, path: Vec::new(), span: None }
    }

    /// Adds the remedy.
    pub fn help(self, help: impl ToString) -> Self {
        Self { help: Some(help.to_string()), ..self }
    }

    /// Places it at `span`, unless it has been placed more exactly.
    pub fn at(self, span: Range<usize>) -> Self {
        Self { span: self.span.or(Some(span)), ..self }
    }

    /// Places it within the value of `key`.
    pub fn under(mut self, key: &'static str) -> Self {
        self.path.insert(0, Step::Key(key));
        self
    }

    /// Places it within an item of the list at `key`.
    pub fn under_item(mut self, key: &'static str, index: usize) -> Self {
        self.path.insert(0, Step::Index(index));
        self.under(key)
    }

    /// The report, with the lines of `text` that its span covers.
    pub fn with_excerpt(self, text: &str, file: Option<&Path>) -> EffectError {
        let Some(span) = &self.span else { return self.into() };
        let start = text.floor_char_boundary(span.start);
        let first_line = text[start..text.ceil_char_boundary(span.end)].lines().next();
        let span = start..start + first_line.map_or(0, str::len);
        let snippet = Snippet::source(text)
            .path(file.map(Path::to_string_lossy))
            .annotation(AnnotationKind::Primary.span(span));
        let group = (Level::ERROR.no_name().primary_title(&self.message).element(snippet))
            .elements(self.help.as_ref().map(|help| Level::HELP.message(help)));
        let line = 1 + text[..start].matches('\n').count();
        EffectError { report: Renderer::plain().render(&[group]), line: Some(line) }
    }
}

impl From<Fault> for EffectError {
    fn from(fault: Fault) -> Self {
        let mut place = String::new();
        for step in &fault.path {
            _ = match step {
                Step::Key(key) => write!(place, ".{key}"),
                Step::Index(index) => write!(place, "[{index}]"),
            };
        }
        let place = place.strip_prefix('.').map(|place| format!("{place}: ")).unwrap_or_default();
        let help = fault.help.map(|help| format!("; {help}")).unwrap_or_default();
        Self { report: format!("{place}{}{help}", fault.message), line: None }
    }
}
