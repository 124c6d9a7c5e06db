//! The viewer on an X server of its own, worked through xdotool.

use std::{
    collections::HashMap,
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

    /// The frame's number and its widgets, from the file of `--widgets widgets`.
    fn widgets(&mut self) -> (u64, HashMap<String, [f32; 4]>) {
        let list = self.until("frame", |it| fs::read_to_string(it.folder.path("widgets")).ok());
        let widget = |line: &str| {
            let mut words = line.splitn(5, ' ');
            let place = [(); 4].map(|()| words.next().unwrap().parse().unwrap());
            (words.next().unwrap().to_owned(), place)
        };
        let (frame, widgets) = list.split_once('\n').unwrap();
        (frame.parse().unwrap(), widgets.lines().map(widget).collect())
    }

    /// Runs xdotool's commands, and waits until a whole frame has seen them.
    fn act_in_a_frame(&mut self, script: &str) {
        // Asking for the pointer makes the server handle them first.
        self.act(&format!("{script} getmouselocation"));
        let (frame, _) = self.widgets();
        self.until("next frame", |it| (it.widgets().0 > frame + 1).then_some(()));
    }

    /// Waits for a widget to come to rest, and returns its left, top, right and bottom.
    #[track_caller]
    pub fn await_widget(&mut self, name: &str) -> [f32; 4] {
        let mut last = None;
        self.until(&format!("widget `{name}`"), |window| {
            let (frame, widgets) = window.widgets();
            let place = *widgets.get(name)?;
            let (earlier, old) = last.replace((frame, place))?;
            (earlier < frame && old == place).then_some(place)
        })
    }

    /// Moves the pointer to the middle of a widget.
    #[track_caller]
    fn point_at(&mut self, name: &str) -> [i32; 2] {
        let [left, top, right, bottom] = self.await_widget(name);
        let [x, y] = [left + right, top + bottom].map(|sum| sum as i32 / 2);
        self.act_in_a_frame(&format!("mousemove --window WINDOW {x} {y}"));
        [x, y]
    }

    /// Clicks each widget in turn. The last may close the window.
    #[track_caller]
    pub fn click(&mut self, names: &[&str]) {
        for name in names {
            self.point_at(name);
            self.act("click --delay 0 1 getmouselocation");
            let (frame, _) = self.widgets();
            let has_ended = |it: &mut Self| it.viewer.0.try_wait().unwrap().is_some();
            self.until("click", |it| (it.widgets().0 > frame + 1 || has_ended(it)).then_some(()));
        }
    }

    /// Drags a widget through places, in pixels from where it is.
    #[track_caller]
    pub fn drag(&mut self, name: &str, way: &[[i32; 2]]) {
        let [x, y] = self.point_at(name);
        self.act_in_a_frame("mousedown 1");
        for [right, down] in way {
            self.act_in_a_frame(&format!("mousemove --window WINDOW {} {}", x + right, y + down));
        }
        self.act_in_a_frame("mouseup 1");
    }

    /// Waits for the viewer to succeed, and returns all that it printed.
    #[track_caller]
    pub fn await_exit(mut self) -> String {
        let status = self.until("exit", |window| window.viewer.0.try_wait().unwrap());
        assert!(status.success(), "{status}:\n{}", self.log());
        self.log()
    }
}
