//! Files are written whole or not at all, and what cannot be done is refused before the work.

use crate::support::{Folder, NO_DRIVER, assert_mentions, expect};

#[test]
fn no_driver_is_reported_with_its_remedy() {
    let folder = Folder::new();
    for arguments in ["devices", "render fog --out a.png", "capture --out a.rdc"] {
        let (_, error) = expect(1, folder.motes(arguments).envs(NO_DRIVER));
        assert_mentions(&error, &["no Vulkan driver", "mesa-vulkan-drivers"]);
    }
    expect(0, folder.motes("check fog").envs(NO_DRIVER));
    assert!(folder.names().is_empty());
}

#[test]
fn what_cannot_be_done_is_refused_before_a_device_is_opened() {
    let folder = Folder::new();
    folder.write("fog.png", "mine");
    for (status, arguments, remedy) in [
        (1, "", "exists already"),
        (1, "--out missing/a.png", "create the folder missing"),
        (1, "--out missing/a_##.png", "create the folder missing"),
        (1, "--out a.png/", "add a file name"),
        (1, "--out a.png --stats .", "add a file name"),
        (1, "--out a.png --count 1e12", "past the limit"),
        (2, "--out a.png --stats a.png", "of its own"),
        (2, "--out a.bmp", ".png, .exr, .tga, .jpg, .gif or .apng"),
        (2, "--out a.exr --frames 2", "####"),
        (2, "--out a.gif --transparent", "no alpha"),
        (2, "--out a.jpg --sheet 2x2", "no alpha"),
        (2, "--out a.gif --fps 60", "lower --fps"),
        (2, "--out a.gif --frames 2000000", "1000000"),
        (2, "--out a.gif --frames 9-3", "20-39"),
        (2, "--out a.gif --frames 200000", "3600 s"),
        (2, "--out a.gif --sheet 2x2", "one .png"),
        (2, "--out a.png --sheet 2x2 --frames 5", "enlarge --sheet"),
        (2, "--out a.png --sheet 8x8 --resolution 1920x1080", "8192"),
        (2, "--out a.png --sheet 100x100", "4096"),
        (2, "--out a.png --resolution 9000x1", "8192"),
        (2, "--out a.png --time -1", "from 0"),
        (2, "--out a.png --time nan", "from 0"),
        (2, "--out a.png --fps 0", "0.01"),
        (2, "--out a.png --billboard sperical", "spherical"),
    ] {
        let mut command = folder.motes(&format!("render fog {arguments}"));
        assert_mentions(&expect(status, command.envs(NO_DRIVER)).1, &[remedy]);
    }
    assert_eq!(folder.names(), ["fog.png"]);
}

#[test]
fn too_long_a_simulation_is_refused() {
    let folder = Folder::with_effect("[[emitter]]\nburst = 1\nlifetime = 1e6");
    assert_mentions(&folder.fails(1, "render e.toml -o a.png --time 5000"), &["3600 s"]);
    let error = folder.fails(1, "render e.toml -o a.png --time 3000 --fps 1000");
    assert_mentions(&error, &["lower frame rate"]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    for arguments in ["list", "schema", "devices", "check fog", "completions zsh", "new fog", "-h"]
    {
        let (_, writer) = std::io::pipe().unwrap();
        expect(0, folder.motes(arguments).stderr(writer.try_clone().unwrap()).stdout(writer));
    }
}

#[cfg(unix)]
mod unix {
    use std::{fs, os::unix::fs::FileTypeExt, process::Command, thread, time::Duration};

    use super::*;

    #[test]
    #[cfg(target_os = "linux")]
    fn a_full_disk_leaves_the_old_file_whole() {
        let tools = Folder::new();
        let full_disk = tools.path("full_disk.so");
        let source = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/cli/full_disk.c");
        let flags = ["-shared", "-fPIC", "-Wall", "-Wextra", "-Werror", "-o"];
        expect(0, Command::new("cc").args(flags).arg(&full_disk).arg(source));
        let folder = Folder::new();
        for command in
            ["render a.png", "render a.exr", "render a.gif", "render a.apng", "capture a.rdc"]
        {
            let (command, name) = command.split_once(' ').unwrap();
            folder.write(name, "old");
            let mut motes =
                folder.motes(&format!("{command} fog --count 50 --resolution 96x96 --out {name}"));
            let (_, error) = expect(1, motes.env("LD_PRELOAD", &full_disk));
            assert_mentions(&error, &[&format!("cannot write {name}"), "space"]);
            assert_eq!((folder.read(name), folder.names().len()), (b"old".to_vec(), 1));
            fs::remove_file(folder.path(name)).unwrap();
        }
    }

    #[test]
    fn ctrl_c_leaves_the_old_file_and_no_draft() {
        let folder = Folder::new();
        folder.write("a.apng", "old");
        let arguments = "render fog --count 50 --resolution 64x64 --frames 100000 --out a.apng";
        let mut motes = folder.motes(arguments).spawn().unwrap();
        let has_begun = |name: &String| {
            fs::metadata(folder.path(name).join("draft")).is_ok_and(|draft| draft.len() > 0)
        };
        while !folder.names().iter().any(has_begun) {
            assert_eq!(motes.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(10));
        }
        expect(0, Command::new("sh").args(["-c", &format!("kill -INT {}", motes.id())]));
        assert_eq!(motes.wait().unwrap().code(), Some(130));
        assert_eq!((folder.read("a.apng"), folder.names().len()), (b"old".to_vec(), 1));
    }

    #[test]
    fn links_and_pipes_are_written_through() {
        let folder = Folder::with_effect("[[emitter]]\nburst = 3");
        folder.write("real.png", "old");
        std::os::unix::fs::symlink("real.png", folder.path("link.png")).unwrap();
        let pipe = folder.path("pipe");
        expect(0, Command::new("mkfifo").arg(&pipe));
        let reader = thread::spawn(move || fs::read_to_string(pipe).unwrap());
        folder.render("--out link.png --stats pipe");
        assert!(fs::metadata(folder.path("pipe")).unwrap().file_type().is_fifo());
        assert_mentions(&reader.join().unwrap(), &["\"alive\": 3"]);
        assert!(folder.path("link.png").is_symlink());
        assert_eq!(folder.png("real.png").dimensions(), (16, 16));
    }
}
