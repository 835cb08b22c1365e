//! What a running program can't reach.

use std::fs::{self, File};
use std::io::{Read, Seek, Write};
use std::net::{TcpListener, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::net::{SocketAddr, UnixDatagram};
use std::process::Stdio;
use std::time::SystemTime;

use rustix::fs::{MemfdFlags, memfd_create};

use super::rig::{GUARDED, LEVELS, Rig};
use crate::common::Reply;

#[test]
fn answers_other_submissions_and_the_cache_cannot_be_read() {
    for rig in Rig::for_each_user() {
        rig.desk
            .test("1", "1", "42")
            .write("classmate.c", "int main;");
        let answer = rig.absolute("tests/1.ans");
        rig.is_stopped("read", &answer);
        rig.is_stopped("read-by-link", &answer);
        rig.is_stopped("read", &rig.absolute("classmate.c"));
        rig.is_stopped("list", &rig.absolute("tests"));
        rig.is_stopped("watch", &rig.absolute("tests"));
        let cached = tempfile::Builder::new()
            .tempfile_in(rig.cache().join("v1"))
            .unwrap();
        fs::write(&cached, "42").unwrap();
        rig.set_mode(cached.path().to_str().unwrap(), 0o644);
        rig.is_stopped("read", cached.path().to_str().unwrap());
        rig.is_stopped("read-by-hard-link", &{
            let owner = rig.desk.path("").metadata().unwrap();
            std::os::unix::fs::chown(&cached, Some(owner.uid()), Some(owner.gid())).unwrap();
            cached.path().display().to_string()
        });
    }
}

#[test]
fn a_problem_and_a_home_folder_stay_hidden_inside_a_folder_that_is_shown() {
    for rig in Rig::for_each_user() {
        rig.desk
            .write("tools/library", "public")
            .write("tools/home/diary", "private");
        let tools = rig.absolute("tools");
        rig.desk.write(
            ".config/cairn/config.toml",
            format!("version = 1\n[languages.c]\nreadable = [{tools:?}]\n"),
        );
        for (name, target, answer) in [
            ("1", "library", "yes"),
            ("2", "tests/2.ans", "no"),
            ("3", "home/diary", "no"),
        ] {
            rig.desk.write(
                format!("tools/tests/{name}.in"),
                format!("read {tools}/{target}\n"),
            );
            rig.desk.write(format!("tools/tests/{name}.ans"), answer);
        }
        for level in LEVELS {
            let mut command = rig.cairn(
                level,
                &["judge", "tools/tests", "reach.c", "--all", "--json"],
            );
            let json = Reply::of(command.env("HOME", format!("{tools}/home"))).json();
            let verdicts = [0, 1, 2].map(|test| json["tests"][test]["verdict"].clone());
            let expected = if level == "limits" {
                ["AC", "WA", "WA"]
            } else {
                ["AC"; 3]
            };
            assert_eq!(verdicts, expected, "{}: {json}", rig.case(level, "read"));
        }
    }
}

#[test]
fn the_judges_environment_is_not_passed_on() {
    for rig in Rig::for_each_user() {
        for level in LEVELS {
            assert!(rig.reaches(level, "getenv", "TMPDIR"));
            assert!(
                !rig.reaches(level, "getenv", "CAIRN_CACHE"),
                "{}",
                rig.case(level, "getenv")
            );
        }
    }
}

/// All that a change to a file would alter.
fn state_of(rig: &Rig, name: &str) -> Option<(u64, u32, i64)> {
    rig.desk
        .path(name)
        .metadata()
        .ok()
        .map(|file| (file.len(), file.mode(), file.mtime()))
}

fn write_old_file(rig: &Rig, name: &str, text: &str) {
    _ = fs::remove_file(rig.desk.path(name));
    rig.desk.write(name, text);
    File::open(rig.desk.path(name))
        .unwrap()
        .set_modified(SystemTime::UNIX_EPOCH)
        .unwrap();
}

#[test]
fn nothing_outside_the_scratch_folder_can_be_changed_even_where_it_can_be_read() {
    for rig in Rig::for_each_user() {
        rig.desk.write("shown/file", "text");
        let shown = rig.absolute("shown");
        rig.desk.write(
            ".config/cairn/config.toml",
            format!("version = 1\n[languages.c]\nreadable = [{shown:?}]\n"),
        );
        for level in LEVELS {
            assert!(rig.reaches(level, "read", &format!("{shown}/file")));
            assert!(rig.reaches(level, "create", "in-scratch"));
            for what in [
                "append",
                "truncate",
                "open-truncating",
                "remove",
                "chmod",
                "touch",
            ] {
                write_old_file(&rig, "shown/file", "text");
                let before = state_of(&rig, "shown/file");
                rig.reaches(level, what, &format!("{shown}/file"));
                assert_eq!(
                    state_of(&rig, "shown/file") != before,
                    level == "limits",
                    "{}",
                    rig.case(level, what)
                );
            }
            write_old_file(&rig, "shown/file", "text");
        }
        rig.is_stopped("create", &format!("{shown}/new"));
        rig.is_stopped("create", &format!("{}/new", rig.absolute("")));
        rig.is_stopped("write-beside-self", ".note");
    }
}

#[test]
fn the_input_cannot_be_changed_through_its_descriptor() {
    for rig in Rig::for_each_user() {
        for level in LEVELS {
            for what in [
                "append /proc/self/fd/0",
                "open-truncating /dev/stdin",
                "touch /dev/stdin",
                "fchmod 0",
            ] {
                write_old_file(&rig, "tests/1.in", &format!("{what}\n"));
                rig.desk.write("tests/1.ans", "no");
                let before = state_of(&rig, "tests/1.in");
                let input = File::open(rig.desk.path("tests/1.in")).unwrap();
                Reply::of(rig.cairn(level, &["run", "reach.c"]).stdin(input)).exits(0);
                assert_eq!(
                    state_of(&rig, "tests/1.in") != before,
                    level == "limits",
                    "{}",
                    rig.case(level, what)
                );
            }
        }
    }
}

#[test]
fn an_input_with_no_name_is_read_only_too() {
    let rig = Rig::new();
    for level in LEVELS {
        let mut input = File::from(memfd_create("input", MemfdFlags::CLOEXEC).unwrap());
        input.write_all(b"skipped append /dev/stdin\n").unwrap();
        let mut reader = File::open(format!("/proc/self/fd/{}", input.as_raw_fd())).unwrap();
        reader.seek(std::io::SeekFrom::Start(8)).unwrap();
        drop(input);
        let reply = Reply::of(rig.cairn(level, &["run", "reach.c"]).stdin(reader));
        assert_eq!(
            reply.exits(0).stdout,
            if level == "limits" { "yes\n" } else { "no\n" },
            "{level}"
        );
    }
}

#[test]
fn no_network_or_local_socket_can_be_reached() {
    for rig in Rig::for_each_user() {
        let (tcp, udp) = (
            TcpListener::bind("127.0.0.1:0").unwrap(),
            UdpSocket::bind("127.0.0.1:0").unwrap(),
        );
        rig.is_stopped("tcp", &tcp.local_addr().unwrap().port().to_string());
        rig.is_stopped("udp", &udp.local_addr().unwrap().port().to_string());

        // Where the socket is in plain sight, only the filter stands in the way.
        rig.desk.write("shown/file", "");
        let shown = rig.absolute("shown");
        rig.desk.write(
            ".config/cairn/config.toml",
            format!("version = 1\n[languages.c]\nreadable = [{shown:?}]\n"),
        );
        let path = format!("{shown}/socket");
        let _named = UnixDatagram::bind(&path).unwrap();
        let _abstract =
            UnixDatagram::bind_addr(&SocketAddr::from_abstract_name(&path).unwrap()).unwrap();
        for what in ["unix", "unix-by-pair"] {
            rig.is_stopped(what, &path);
            rig.is_stopped(what, &format!("@{path}"));
        }
    }
}

#[test]
fn another_process_of_the_same_user_cannot_be_touched_or_read() {
    for rig in Rig::for_each_user() {
        let mut command = rig.program(&rig.build("host"));
        let mut bystander = command
            .arg("bystander")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        bystander
            .stdout
            .take()
            .unwrap()
            .read_exact(&mut [0])
            .unwrap();
        let pid = bystander.id().to_string();
        for what in ["signal", "signal-by-pipe", "trace", "renice", "limit"] {
            rig.is_stopped(what, &pid);
        }
        for file in ["environ", "cmdline", "cwd/reach.c"] {
            rig.is_stopped("read", &format!("/proc/{pid}/{file}"));
        }
        drop(bystander.stdin.take());
        assert!(bystander.wait().unwrap().success());
    }
}

#[test]
fn the_helper_cannot_be_killed_or_opened() {
    for rig in Rig::for_each_user() {
        for level in GUARDED {
            assert!(
                !rig.reaches(level, "open-helper", ""),
                "{}",
                rig.case(level, "open-helper")
            );
            // The program lives to tell, and gets a verdict.
            assert!(rig.reaches(level, "kill-helper", ""));
        }
        Reply::of(&mut rig.cairn("limits", &["run", "reach.c", "kill-helper"]))
            .exits(3)
            .says("helper");
    }
}

#[test]
fn processes_are_bounded() {
    for rig in Rig::for_each_user() {
        for level in LEVELS {
            let started =
                |how, count| rig.json(level, &["run", "reach.c", how, count])["stdout"] == "yes\n";
            assert!(started("fork", "50"), "{}", rig.case(level, "fork 50"));
            let how = if level == "limits" {
                "fork"
            } else {
                "fork-and-stay"
            };
            assert_eq!(
                started(how, "300"),
                level == "limits",
                "{}",
                rig.case(level, "fork 300")
            );
        }
    }
}

#[test]
fn kernel_objects_that_could_outlive_a_test_or_hide_memory_are_closed() {
    for rig in Rig::for_each_user() {
        let name = format!("cairn-test-{}", std::process::id());
        for what in ["shm", "queue", "keyring", "memfd", "namespace"] {
            rig.is_stopped(what, &name);
        }
    }
}

#[test]
fn nothing_passes_from_one_test_to_the_next() {
    for rig in Rig::for_each_user() {
        for (number, how) in ["files", "times", "mode", "attribute"]
            .into_iter()
            .enumerate()
        {
            rig.desk
                .test(&format!("{number}a"), format!("leave {how}\n"), "yes");
            rig.desk.test(&format!("{number}b"), "find\n", "no");
        }
        for level in GUARDED {
            assert!(rig.reaches(level, "leave-and-find", "files"));
            let json = rig.json(level, &["judge", "tests", "reach.c", "-j1"]);
            assert_eq!(
                json["verdict"],
                "AC",
                "{}: {json}",
                rig.case(level, "leave")
            );
        }
    }
}
