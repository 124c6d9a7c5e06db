//! Sends the loading thread its orders, and acts on its news.

use std::time::Instant;

use anyhow::{Context, Result, ensure};
use motes::glam::UVec2;

use super::{Viewer, milliseconds};
use crate::{
    output,
    viewer::{
        explain,
        loading::{Arrival, Change, News, Values},
        parameters,
        show::Show,
    },
};

impl Viewer {
    /// So that this very frame shows the edit. One that needs new pipelines shows later.
    pub(super) fn await_edit(&mut self) -> Result<()> {
        let start = Instant::now();
        while self.status.is_busy
            && let Some(news) = self.loading.news(Self::PATIENCE.saturating_sub(start.elapsed()))
        {
            self.hear(news)?;
        }
        Ok(())
    }

    /// Sends the loading thread whatever the controls have changed.
    pub(super) fn place_order(&mut self, stage: UVec2) {
        let order = &mut self.controls.order;
        if self.status.source == order.source {
            order.look.chose_quads |= self.show.as_ref().is_some_and(Show::has_outgrown_eight_bits);
        }
        if self.ordered.as_ref() != Some(order) {
            self.loading.order(self.ordered.insert(order.clone()).clone(), stage);
        }
    }

    pub(super) fn hear(&mut self, news: News) -> Result<()> {
        self.status.is_busy = !matches!(news, News::Loaded { .. } | News::LookReady(_));
        match news {
            News::Busy => {}
            News::Saved => self.editor.hear_of_save(),
            News::Recounted => {
                self.controls.order.count = None;
                self.status.tell("the file's births have changed, so the count is its own again");
            }
            News::Reset(name) => {
                self.controls.order.values.remove(&name);
                self.status.tell(&format!("the file has changed, so `{name}` loses its value"));
            }
            News::Caveat(caveat) => {
                caveat.iter().for_each(|it| output::remark(format_args!("warning: {it}")));
                self.status.caveat = caveat;
            }
            News::Failed(error) => self.complain(error)?,
            News::Loaded { source, change, defaults, reading, arrival } => {
                self.editor.loaded = reading;
                self.welcome(source, change, defaults, *arrival)?
            }
            News::LookReady(look) => {
                if let Some(show) = self.show.as_mut().filter(|show| show.look != look) {
                    self.frames.finish()?;
                    show.dress(look)?;
                    self.profile.samples.clear();
                }
            }
        }
        Ok(())
    }

    /// Shows why an effect cannot be loaded. Only a timed run ends for that.
    fn complain(&mut self, error: String) -> Result<()> {
        ensure!(!self.is_timed, error);
        output::remark(format_args!("error: {error}"));
        (self.status.error, self.edited_at) = (Some(error), None);
        Ok(())
    }

    fn welcome(
        &mut self,
        source: String,
        change: Change,
        defaults: Values,
        arrival: Arrival,
    ) -> Result<()> {
        // A revision frees nothing that a frame may be using.
        if change != Change::Edit || matches!(arrival, Arrival::Show(_)) {
            self.frames.finish()?;
        }
        let (clock, mut lives_on) = (&mut self.controls.clock, false);
        let show = match arrival {
            Arrival::Show(show) => self.show.insert(show),
            Arrival::Effect(effect, ready) => {
                let show = self.show.as_mut().context("an effect came before its show")?;
                let outcome = match change {
                    Change::Edit => {
                        show.revise(effect, ready, clock.is_paused).map(|it| lives_on = it)
                    }
                    _ => show.replace(effect, ready),
                };
                if let Err(error) = outcome {
                    return self.complain(explain(error));
                }
                show
            }
        };
        if change != Change::Edit {
            output::remark(format_args!("loaded {source}"));
        } else if !lives_on {
            show.replay(clock)?;
        }
        self.editor.latency = self
            .edited_at
            .take()
            .map(milliseconds)
            .or(self.editor.latency)
            .filter(|_| change == Change::Edit);
        self.controls.welcome(show.player.effect(), defaults, change);
        (self.status.source, self.status.error) = (source, None);
        self.profile.samples.clear();
        if let Err(error) = parameters::catch_up(show, &self.controls) {
            self.status.tell(&explain(error));
        }
        Ok(())
    }
}
