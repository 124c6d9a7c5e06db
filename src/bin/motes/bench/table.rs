//! Tables and figures, on a terminal or as Markdown.

#[derive(Clone, Copy, PartialEq)]
pub enum Style {
    Terminal,
    Markdown,
}

impl Style {
    /// Keeps a name from acting as markup, or as a terminal's control sequence.
    pub fn text(self, text: &str) -> String {
        let mut plain = String::new();
        for c in text.chars() {
            match c {
                _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                    plain.push('\u{fffd}')
                }
                '<' if self == Self::Markdown => plain.push_str("&lt;"),
                '&' if self == Self::Markdown => plain.push_str("&amp;"),
                _ if self == Self::Markdown && r"\`*_[]|~$@:#".contains(c) => {
                    plain.extend(['\\', c])
                }
                _ => plain.push(c),
            }
        }
        plain
    }

    /// Keeps each of `lines` on its own.
    pub fn lines(self, lines: &[String]) -> String {
        lines.join(if self == Self::Markdown { "\n\n" } else { "\n" }) + "\n"
    }

    /// Lays out a heading and rows. The first column holds names, and the others figures.
    pub fn table(self, heading: &[&str], rows: impl IntoIterator<Item = Vec<String>>) -> String {
        let heading = heading.iter().map(|&title| title.to_owned()).collect();
        let mut rows: Vec<Vec<String>> = std::iter::once(heading).chain(rows).collect();
        rows.iter_mut().for_each(|row| row[0] = self.text(&row[0]));
        let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<_> = (0..rows[0].len()).filter_map(width).collect();
        if self == Self::Markdown {
            let rule = |(column, &width): (usize, &usize)| {
                format!("{:->width$}", if column == 0 { "--" } else { "-:" })
            };
            rows.insert(1, widths.iter().enumerate().map(rule).collect());
        }
        let line = |row: &Vec<String>| {
            let padded = row.iter().zip(&widths).enumerate().map(|(column, (cell, &width))| {
                if column == 0 { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            });
            let cells: Vec<_> = padded.collect();
            match self {
                Self::Terminal => format!("{}\n", cells.join("  ")),
                Self::Markdown => format!("| {} |\n", cells.join(" | ")),
            }
        };
        rows.iter().map(line).collect()
    }
}

/// Three significant figures, or every whole digit.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    match value.into() {
        Some(value) if value > 0.0 => {
            format!("{value:.*}", (2.0 - value.log10().floor()).clamp(0.0, 4.0) as usize)
        }
        Some(_) => "0".into(),
        None => "-".into(),
    }
}
