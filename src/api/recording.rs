//! The calls that record commands. `crate::frame` has what they record.

use ash::vk;
use slotmap::Key;

use super::{Loader, Motes, ViewId};
use crate::{
    error::{Result, require},
    frame,
    gpu::{Frame, Recorder, SceneDepth},
    render::{Camera, Casting, Progress},
};

impl Motes {
    /// The most seconds that one update simulates. The rest of a longer frame is dropped, so that a
    /// hitch brings neither a long frame after it nor a surge of births.
    pub const MAX_FRAME_SECONDS: f64 = 0.25;

    /// Starts a frame, and moves every instance on by `seconds`.
    ///
    /// # Safety
    ///
    /// `commands` is recording, outside a render pass. The frame `frames_in_flight` before this one
    /// has finished. All frames go to one queue in the order in which they were recorded, unless
    /// they are [abandoned](Self::abandon_frame).
    pub unsafe fn update(&mut self, commands: vk::CommandBuffer, seconds: f64) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.update_in_scene(commands, seconds, None) }
    }

    /// The same, with a depth buffer for `depth` colliders: the one that goes with the camera of the
    /// view's last [`begin_view`](Self::begin_view). Without one, particles pass through the scene.
    ///
    /// # Safety
    ///
    /// As for [`update`](Self::update), and compute shaders can sample the depth.
    pub unsafe fn update_in_scene(
        &mut self,
        commands: vk::CommandBuffer,
        seconds: f64,
        scene: Option<(ViewId, SceneDepth)>,
    ) -> Result<()> {
        self.in_frame = false;
        require(
            seconds >= 0.0 && seconds.is_finite(),
            "a time step must be a finite number of seconds, not below 0",
        )?;
        let optics = |(view, depth)| self.view(view).map(|view| (view.optics, depth));
        let scene = scene.map(optics).transpose()?.filter(|(optics, _)| optics.pixels() > 0);
        self.in_frame = true;
        self.next_frame()?;
        let (frame, readback) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder = unsafe { self.loader.recorder(frame, commands, self.profiling, None) };
        let seconds = seconds.min(Self::MAX_FRAME_SECONDS);
        let room = self.events.expect(self.scene.simulation.schedule.has_events());
        readback.events.make_room(&self.device, room)?;
        let reports = (&mut readback.events, &mut readback.photometer);
        frame::update(&mut recorder, &mut self.scene, seconds, scene, reports)?;
        let (ledger, schedule) =
            (&self.scene.simulation.ledger, &mut self.scene.simulation.schedule);
        readback.request_births(&recorder, ledger, schedule.round.born, schedule.round.dropped);
        let failure = schedule.failure.take();
        readback.usage = self.scene.simulation.usage();
        self.tidy();
        self.retire_hooks();
        failure.map_or(Ok(()), Err)
    }

    /// Aims a view for this frame, wakes the instances that it sees, and readies its meshes and cut-outs.
    ///
    /// # Safety
    ///
    /// `commands` is recording, outside a render pass, and runs after this frame's earlier commands.
    pub unsafe fn begin_view(
        &mut self,
        commands: vk::CommandBuffer,
        view: ViewId,
        camera: &Camera,
    ) -> Result<()> {
        // SAFETY: the caller's promise is the same.
        unsafe { self.begin(commands, view, camera, None) }
    }

    /// The same, perhaps for a shadow map.
    pub(super) unsafe fn begin(
        &mut self,
        commands: vk::CommandBuffer,
        view: ViewId,
        camera: &Camera,
        casting: Option<Casting>,
    ) -> Result<()> {
        let order = "`begin_view` comes once for each view after each `update`";
        self.expect(view, |progress| progress == Progress::NotBegun, order)?;
        let (frame, readback) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder =
            unsafe { self.loader.recorder(frame, commands, self.profiling, Some(view)) };
        let before = self.views[view].setup;
        self.views[view].casting = casting;
        let wakes = frame::begin_view(
            &mut recorder,
            &mut self.scene,
            &mut self.views[view],
            camera,
            &readback.events,
        )?;
        let simulation = &self.scene.simulation;
        readback.usage = simulation.usage();
        if wakes {
            let round = &simulation.schedule.round;
            readback.request_births(&recorder, &simulation.ledger, round.born, round.dropped);
        }
        if self.views[view].setup != before {
            self.publish_setups();
        }
        Ok(())
    }

    /// Draws a view's opaque meshes, cut-outs and background. A host that has none may leave this out.
    ///
    /// # Safety
    ///
    /// `commands` is recording, inside a render pass like the view's opaque target with a writable depth,
    /// and runs after this frame's earlier commands. The viewport lies within the attachments.
    pub unsafe fn draw_opaque(&mut self, commands: vk::CommandBuffer, view: ViewId) -> Result<()> {
        let order = "`draw_opaque` comes after the view's `begin_view`";
        self.expect(view, |progress| progress >= Progress::Begun, order)?;
        let (frame, _) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder =
            unsafe { self.loader.recorder(frame, commands, self.profiling, Some(view)) };
        frame::draw_opaque(&mut recorder, &self.scene, &self.views[view])
    }

    /// Orients, culls and sorts a view's blended particles, and rasterises them if that is to be done
    /// in compute.
    ///
    /// `depth` is the scene's, with all opaque geometry in it. Without it no particle is soft, and a
    /// target that has a depth attachment gets the quad path.
    ///
    /// # Safety
    ///
    /// As for [`begin_view`](Self::begin_view). Compute shaders can sample `depth` now, and fragment
    /// shaders can in [`draw`](Self::draw).
    pub unsafe fn prepare(
        &mut self,
        commands: vk::CommandBuffer,
        view: ViewId,
        depth: Option<SceneDepth>,
    ) -> Result<()> {
        let order = "`prepare` comes once after the view's `begin_view`";
        self.expect(view, |progress| progress == Progress::Begun, order)?;
        let ((frame, readback), state) = (&mut self.frames[self.current], &mut self.views[view]);
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder =
            unsafe { self.loader.recorder(frame, commands, self.profiling, Some(view)) };
        let calibration = self.learns.then_some(&mut self.calibration);
        frame::prepare(&mut recorder, &mut self.scene, state, depth, calibration)?;
        readback.request_view(&recorder, view, state);
        Ok(())
    }

    /// Draws a view's blended particles, and then its foreground.
    ///
    /// # Safety
    ///
    /// As for [`draw_opaque`](Self::draw_opaque), but the pass is like the view's blended target,
    /// and the depth may be read-only.
    pub unsafe fn draw(&mut self, commands: vk::CommandBuffer, view: ViewId) -> Result<()> {
        let order = "`draw` comes after the view's `prepare`";
        self.expect(view, |progress| progress == Progress::Prepared, order)?;
        let (frame, _) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        let mut recorder =
            unsafe { self.loader.recorder(frame, commands, self.profiling, Some(view)) };
        frame::draw(&mut recorder, &self.scene, &mut self.views[view])
    }

    /// Begins a pass of the host's own, which is labelled and timed like those of Motes. This is how
    /// the draws are timed, since a timestamp inside a render pass means little. Passes do not nest:
    /// between this and [`end_pass`](Self::end_pass), Motes may only draw.
    ///
    /// # Safety
    ///
    /// `commands` is recording, outside a render pass, after this frame's [`update`](Self::update).
    pub unsafe fn begin_pass(
        &mut self,
        commands: vk::CommandBuffer,
        name: &'static str,
        view: Option<ViewId>,
    ) -> Result<()> {
        require(self.in_frame, "`begin_pass` comes after `update`")?;
        require(
            !std::mem::replace(&mut self.in_pass, true),
            "`begin_pass` cannot come inside another pass",
        )?;
        let (frame, _) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        unsafe { self.loader.recorder(frame, commands, self.profiling, view) }.begin_pass(name);
        Ok(())
    }

    /// Ends the pass that [`begin_pass`](Self::begin_pass) began.
    ///
    /// # Safety
    ///
    /// `commands` is the one in which it began, and is outside a render pass.
    pub unsafe fn end_pass(&mut self, commands: vk::CommandBuffer) -> Result<()> {
        require(std::mem::take(&mut self.in_pass), "`end_pass` comes after `begin_pass`")?;
        let (frame, _) = &mut self.frames[self.current];
        // SAFETY: the caller vouches for the command buffer.
        unsafe { self.loader.recorder(frame, commands, self.profiling, None) }.end_pass();
        Ok(())
    }

    /// Fails with `order` unless a view has come as far as `is_ready` wants.
    pub(super) fn expect(
        &self,
        view: ViewId,
        is_ready: impl FnOnce(Progress) -> bool,
        order: &str,
    ) -> Result<()> {
        let view = self.view(view)?;
        let (_, readback) = &self.frames[self.current];
        require(self.in_frame && readback.is_pending() && is_ready(view.progress), order)
    }
}

impl Loader {
    /// # Safety
    ///
    /// As for [`Recorder::new`].
    pub(super) unsafe fn recorder<'a>(
        &'a self,
        frame: &'a mut Frame,
        commands: vk::CommandBuffer,
        timed: bool,
        view: Option<ViewId>,
    ) -> Recorder<'a> {
        // SAFETY: the caller's promise is the same.
        let mut recorder =
            unsafe { Recorder::new(&self.0.device, &self.0.pipelines, frame, commands, timed) };
        recorder.owner = view.map(|view| view.data().as_ffi());
        recorder
    }
}
