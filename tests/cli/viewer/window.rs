//! The viewer on an X server of its own, worked through xdotool.

use std::{
    fs::{self, File},
    io::{BufRead, BufReader},
    process::{Child, Command, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use image::RgbaImage;

use crate::support::Folder;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

/// A process that ends with the test.
struct Process(Child);

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

pub struct Window<'a> {
    viewer: Process,
    _server: Process,
    display: String,
    id: String,
    folder: &'a Folder,
}

impl<'a> Window<'a> {
    /// Runs `motes view e.toml` with more arguments.
    pub fn open(folder: &'a Folder, arguments: &str, scale: u32) -> Self {
        let mut server = Command::new("Xvfb");
        server.args("-displayfd 1 -screen 0 1024x768x24 -nolisten tcp -noreset".split(' '));
        let server = server.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut server = Process(server.expect("these tests need Xvfb"));
        let number = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next();
        let display = format!(":{}", number.expect("Xvfb did not start").unwrap());

        let mut viewer = folder.motes(&format!("view e.toml {arguments}"));
        viewer.env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        if arguments.contains("--renderdoc") {
            // The viewer must pass this over for X11.
            viewer.env("WAYLAND_DISPLAY", folder.path("wayland"));
        }
        viewer.env("WINIT_X11_SCALE_FACTOR", scale.to_string());
        let log = File::create(folder.path("log")).unwrap();
        let viewer = Process(viewer.stdout(log.try_clone().unwrap()).stderr(log).spawn().unwrap());
        Self { viewer, _server: server, display, id: String::new(), folder }
    }

    pub fn log(&self) -> String {
        String::from_utf8(self.folder.read("log")).unwrap()
    }

    /// Polls until `outcome` gives something.
    #[track_caller]
    fn until<T>(&mut self, what: &str, mut outcome: impl FnMut(&mut Self) -> Option<T>) -> T {
        let start = Instant::now();
        loop {
            let exit = self.viewer.0.try_wait().unwrap();
            if let Some(outcome) = outcome(self) {
                return outcome;
            }
            let may_come = exit.is_none() && start.elapsed() < PATIENCE;
            assert!(may_come, "no {what}; the viewer's exit is {exit:?}, after:\n{}", self.log());
            sleep(Duration::from_millis(20));
        }
    }

    fn xdotool(&self, script: &str) -> Option<String> {
        let mut command = Command::new("xdotool");
        command.env("DISPLAY", &self.display).args(script.replace("WINDOW", &self.id).split(' '));
        let output = command.output().expect("these tests need xdotool");
        output.status.success().then(|| String::from_utf8(output.stdout).unwrap())
    }

    /// Runs xdotool's commands, in which `WINDOW` stands for the viewer's.
    #[track_caller]
    pub fn act(&self, script: &str) {
        assert!(self.xdotool(script).is_some(), "`{script}` failed:\n{}", self.log());
    }

    /// With no window manager, nothing else gives the window the keyboard.
    pub fn focus(&mut self) {
        let id = self.until("window", |it| it.xdotool("search --onlyvisible --name Motes"));
        self.id = id.trim().to_owned();
        self.act("windowfocus --sync WINDOW");
    }

    #[track_caller]
    pub fn await_log(&mut self, phrase: &str) {
        self.until(phrase, |window| window.log().contains(phrase).then_some(()));
    }

    /// Presses the screenshot key until the picture is as `is_right` wants.
    #[track_caller]
    pub fn await_picture(&mut self, what: &str, is_right: impl Fn(&RgbaImage) -> bool) {
        let path = self.folder.path("e-1.png");
        self.until(what, |window| {
            window.act("key s");
            window.until("screenshot", |_| path.exists().then_some(()));
            let picture = window.folder.png("e-1.png");
            fs::remove_file(&path).unwrap();
            is_right(&picture).then_some(())
        });
    }

    /// Waits for the viewer to succeed, and returns all that it printed.
    #[track_caller]
    pub fn await_exit(mut self) -> String {
        let status = self.until("exit", |window| window.viewer.0.try_wait().unwrap());
        assert!(status.success(), "{status}:\n{}", self.log());
        self.log()
    }
}
