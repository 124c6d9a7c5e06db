//! Results as files.

use std::{
    io::Write,
    path::{Path, PathBuf},
};

use anyhow::Result;
use motes::headless::{Format, Picture};
use plotters::{
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};

use super::{
    report::Report,
    table::{Style, figure},
};
use crate::output::{self, Claims, Kind, Output};

#[derive(clap::Args, Debug)]
pub struct ExportArgs {
    /// Write every result and sample as JSON
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
    /// Write a row for each case as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Write the tables as Markdown
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Draw each case's frame time as an SVG chart
    #[arg(long, value_name = "FILE")]
    svg: Option<PathBuf>,
}

/// The files that were asked for, known to be writable.
pub struct Exports {
    json: Option<Output>,
    csv: Option<Output>,
    markdown: Option<Output>,
    svg: Option<Output>,
}

impl ExportArgs {
    /// Only the JSON may go to the file of the `baseline`, which it then renews.
    pub fn claim(&self, claims: &mut Claims, baseline: Option<&Path>) -> Result<Exports> {
        let json = self.json.as_deref().map(|path| claims.write(path, Kind::JSON)).transpose()?;
        baseline.into_iter().for_each(|path| claims.read(path, "the baseline"));
        let mut claim = |path: &Option<PathBuf>, kind| {
            path.as_deref().map(|path| claims.write(path, kind)).transpose()
        };
        Ok(Exports {
            json,
            csv: claim(&self.csv, Kind::CSV)?,
            markdown: claim(&self.markdown, Kind::MARKDOWN)?,
            svg: claim(&self.svg, Kind::SVG)?,
        })
    }
}

impl Exports {
    /// Holds the JSON back from [`publish`](Self::publish), if it goes to the file at `path`.
    pub fn withhold(&mut self, path: &Path) -> Option<Output> {
        self.json.take_if(|json| json.is(path))
    }

    /// Writes the files, and prints the page.
    pub fn publish(self, report: &Report, page: impl Fn(Style) -> String) -> Result<()> {
        type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> Result<()>;
        let files: [(_, Writer); 4] = [
            (self.json, &|file| json(report, file)),
            (self.csv, &|file| csv(report, file)),
            (self.markdown, &|file| Ok(file.write_all(page(Style::Markdown).as_bytes())?)),
            (self.svg, &|file| Ok(file.write_all(chart(report)?.as_bytes())?)),
        ];
        for (output, write) in files {
            output.map(|output| output.finish(|file| write(file))).transpose()?;
        }
        output::say(page(Style::Terminal).trim_end())
    }
}

/// Where a picture is to go, known to be writable.
pub struct ImageFile(Format, Output);

impl ImageFile {
    pub fn claim(claims: &mut Claims, path: &Path) -> Result<Self> {
        let format = Format::of(path)?;
        Ok(Self(format, claims.write(path, format.into())?))
    }

    pub fn save(self, picture: &Picture) -> Result<()> {
        self.1.finish(|file| Ok(picture.write(file, self.0)?))
    }
}

pub fn json(report: &Report, file: &mut dyn Write) -> Result<()> {
    Ok(writeln!(file, "{}", serde_json::to_string_pretty(report)?)?)
}

/// A spreadsheet takes a cell that starts with one of these signs for a formula.
fn inert(cell: &str) -> String {
    let cell = Style::Terminal.text(cell);
    if cell.trim_start().starts_with(['=', '+', '-', '@']) { format!("'{cell}") } else { cell }
}

fn csv(report: &Report, file: &mut dyn Write) -> Result<()> {
    let (mut writer, passes) = (csv::Writer::from_writer(file), report.pass_names());
    for (index, run) in report.runs.iter().enumerate() {
        let names = [
            ("drawn_by", run.drawn_by.clone()),
            ("device", report.device.name.clone()),
            ("tuning", report.tuning().name().into()),
        ];
        let figures = [
            ("particles", Some(run.particles as f64)),
            ("visible", Some(run.visible as f64)),
            ("frame_ms", Some(run.frame_ms.median)),
            ("spread_ms", Some(run.frame_ms.spread)),
            ("worst_ms", Some(run.frame_ms.worst)),
            ("wall_ms", Some(run.wall_ms.median)),
            ("ns_per_vertex", run.ns_per_vertex),
            ("shader_ns_per_vertex", run.shader_ns_per_vertex),
            ("ns_per_particle", run.ns_per_particle),
            ("particles_per_second", Some(run.particles_per_second)),
            ("memory_bytes", Some(run.memory_bytes as f64)),
            ("dispatches", Some(run.dispatches.into())),
            ("barriers", Some(run.barriers.into())),
            ("total_light", Some(run.light())),
            ("light_lost", run.light_lost),
        ];
        let number = |value: Option<f64>| value.map_or(String::new(), |value| value.to_string());
        let pass = |&name| (format!("{name}_ms"), number(run.passes.get(name).map(|ms| ms.median)));
        let (heading, row): (Vec<_>, Vec<_>) = (run.case.fields().into_iter().chain(names))
            .map(|(name, text)| (name.to_owned(), inert(&text)))
            .chain(figures.map(|(name, value)| (name.to_owned(), number(value))))
            .chain(passes.iter().map(pass))
            .unzip();
        if index == 0 {
            writer.write_record(heading)?;
        }
        writer.write_record(row)?;
    }
    Ok(writer.flush()?)
}

/// A bar to each case's median frame, and a line on to its worst.
fn chart(report: &Report) -> Result<String> {
    const BAR: RGBColor = RGBColor(0x3b, 0x75, 0xaf);
    let labels: Vec<_> = report.labels().iter().map(|label| Style::Terminal.text(label)).collect();
    let gutter =
        20 + 8 * labels.iter().map(|label| label.chars().count() as u32).max().unwrap_or(0);
    let worst = report.runs.iter().map(|run| run.frame_ms.worst).fold(0.0, f64::max);
    let (rows, device) = (labels.len() as u32, &report.device);
    let font = |side| TextStyle::from(("sans-serif", 16)).pos(Pos::new(side, VPos::Center));

    let mut svg = String::new();
    {
        let page =
            SVGBackend::with_string(&mut svg, (gutter + 640, 110 + 28 * rows)).into_drawing_area();
        page.fill(&WHITE)?;
        let title =
            Style::Terminal.text(&format!("{}, {} tuning", device.name, report.tuning().name()));
        let mut chart = ChartBuilder::on(&page)
            .caption(title, ("sans-serif", 20))
            .margin(12)
            .margin_left(gutter)
            .x_label_area_size(48)
            .build_cartesian_2d(0.0..worst * 1.15, 0.0..f64::from(rows))?;
        chart
            .configure_mesh()
            .disable_y_mesh()
            .max_light_lines(0)
            .label_style(("sans-serif", 16))
            .x_desc("ms a frame: the median, and a line to the worst")
            .draw()?;
        for ((run, label), row) in report.runs.iter().zip(&labels).zip((0..rows).rev()) {
            let (y, ms) = (f64::from(row) + 0.5, &run.frame_ms);
            let area = chart.plotting_area();
            area.draw(&Rectangle::new([(0.0, y - 0.35), (ms.median, y + 0.35)], BAR.filled()))?;
            area.draw(&PathElement::new([(ms.median, y), (ms.worst, y)], BAR))?;
            let [start, end] = [0.0, ms.worst].map(|x| chart.backend_coord(&(x, y)));
            page.draw_text(label, &font(HPos::Right), (start.0 - 8, start.1))?;
            page.draw_text(&figure(ms.median), &font(HPos::Left), (end.0 + 6, end.1))?;
        }
        page.present()?;
    }
    Ok(svg)
}
