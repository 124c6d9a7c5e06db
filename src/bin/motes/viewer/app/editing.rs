//! Passes on what the user has done in the editor and to the parameters.

use super::Viewer;
use crate::{
    output,
    viewer::{
        controls::Errand,
        editor::{Departure, Notice},
        explain, parameters,
    },
};

impl Viewer {
    pub(super) fn apply_edits(&mut self) {
        let Some(show) = &mut self.show else { return };
        for (name, value) in std::mem::take(&mut self.controls.edits) {
            if let Err(error) = parameters::edit(show, &mut self.controls, &name, value) {
                self.status.show(&explain(error));
            }
        }
    }

    /// Brings the order and the window into line with the editor. Returns whether it has made an edit.
    pub(super) fn follow_editor(&mut self) -> bool {
        let quit = self.take(Errand::Quit).then_some(Departure::Quit);
        let Self { editor, controls, status, .. } = self;
        quit.or(controls.picked.take().map(Departure::Open))
            .into_iter()
            .for_each(|it| editor.depart(it));
        match editor.departure.take() {
            Some(Departure::Quit) => self.has_quit = true,
            Some(Departure::Open(source)) => {
                editor.open(&source);
                controls.start_afresh();
            }
            None => {}
        }
        for notice in editor.notices.drain(..) {
            match notice {
                Notice::Lasting(notice) => status.tell(&notice),
                Notice::Fleeting(notice) => status.show(&notice),
            }
        }
        *output::rescue() = editor.document.rescue();
        controls.call_it(editor.source());
        let title = format!(
            "{}{} - Motes",
            editor.source(),
            if editor.document.is_unsaved() { " *" } else { "" }
        );
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        let draft = editor.draft();
        let is_edited = draft.is_some() && draft != controls.order.draft;
        // Meeting a count takes trial runs, which an edit cannot wait for.
        controls.order.count.take_if(|_| is_edited && self.show.is_some());
        controls.order.draft = draft;
        is_edited
    }
}
