//! Which adapter is chosen, what its driver holds on to, and what happens when its device is lost.
//! `tests/driver` injects the losses.

use std::ffi::OsString;

use crate::desk::*;
use crate::support::*;

const MOMENTS: [&str; 2] = ["LOSE_AT_WAIT", "LOSE_AT_SUBMIT"];

/// The device is lost at `moment` while the lab has a file called `lose`.
fn faulty_driver(lab: &Lab, moment: &'static str) -> Vec<(&'static str, OsString)> {
    assert!(
        std::process::Command::new(project("tests/driver/build")).arg(lab.path("")).output().unwrap().status.success()
    );
    vec![
        ("VK_ICD_FILENAMES", lab.path("driver.json").into()),
        (moment, lab.path("lose").into()),
        ("WGPU_BACKEND", "vulkan".into()),
    ]
}

#[test]
fn a_command_that_loses_its_device_says_so_and_writes_nothing() {
    for moment in MOMENTS {
        let lab = Lab::new();
        let driver = faulty_driver(&lab, moment);
        lab.write("lose", "");
        let before = lab.names("");
        for command in ["render outlines -o a.png", "record beams -o a.gif", "measure outlines", "bench outlines"] {
            let output = lab.command(&format!("{command} --size 64x64")).envs(driver.clone()).output().unwrap();
            fails(&output, 1, &["error: the graphics device was lost"]);
        }
        assert_eq!(lab.names(""), before);
    }
}

#[test]
fn the_window_recovers_from_one_loss_and_keeps_the_work_after_many() {
    for moment in MOMENTS {
        let mut desk = Desk::new();
        let driver = faulty_driver(&desk.lab, moment);
        desk.environment = [&driver[..], &[("LOSE_ONCE", "1".into())]].concat();
        desk.start("scene.toml");
        desk.drag((200, 42), (215, 42));
        let edited = desk.screenshot();
        desk.lab.write("lose", "");
        desk.key("F12");
        wait_for("a new device", || desk.log().contains("rebuilt"));
        assert!(desk.screenshot() == edited && !desk.log().contains("panicked"), "{}", desk.log());

        desk.environment = driver;
        std::fs::remove_dir_all(desk.lab.path("state/shadelab")).unwrap();
        desk.start("scene.toml");
        desk.drag((200, 42), (215, 42));
        desk.lab.write("lose", "");
        desk.key("F12");
        assert_eq!(desk.exit_status(), Some(1), "{}", desk.log());
        let log = desk.log();
        assert!(
            log.contains("device was lost") && log.contains("changes are kept") && !log.contains("panicked"),
            "{log}"
        );
        let kept = desk.lab.names("state/shadelab").pop().unwrap();
        desk.lab.run(&format!("render state/shadelab/{kept} --size 950x720 -o kept.png"));
        desk.lab.picture("kept.png").assert_same(&edited);
    }
}

#[test]
fn a_real_gpu_that_has_only_gl_is_preferred_to_software_vulkan() {
    let lab = Lab::new();
    let driver = faulty_driver(&lab, MOMENTS[0]).swap_remove(0);
    let mut command = lab.command("bench outlines --size 16x16 --frames 1 --json");
    // Mesa's GL takes any name, and wgpu tells software by its name.
    let output = command.envs([driver]).env("force_gl_renderer", "Older Laptop Graphics").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("(Gl)"), "{output:?}");
}

#[test]
fn a_command_waits_for_the_gpu_and_the_window_never_does() {
    let mut desk = Desk::new();
    desk.environment = [&faulty_driver(&desk.lab, MOMENTS[0])[..], &[("REPORT_WAITS", "1".into())]].concat();
    let slow = "[[emitter]]\nrate=2000\n[[object]]\nmesh='sphere'\nimpostor=true\nposition=[1.5,0,0]\n";
    desk.lab.write("scene.toml", format!("{SCENE}{slow}"));
    let command = desk.lab.command("render scene.toml -o a.png").envs(desk.environment.clone()).output().unwrap();
    assert!(String::from_utf8_lossy(&command.stderr).contains("waiting for the GPU"));
    desk.start("scene.toml");
    desk.drag((800, 400), (900, 400));
    desk.drag((800, 360), (800, 360));
    assert!(!desk.log().contains("waiting"), "{}", desk.log());
}

/// In megabytes.
#[expect(clippy::zombie_processes, reason = "wait4 reaps it")]
fn peak_memory(lab: &Lab, arguments: &str) -> i64 {
    let child = lab.command(arguments).stdout(std::process::Stdio::null()).spawn().unwrap();
    let mut status = -1;
    // SAFETY: all zeros is a valid `rusage`, and both pointers outlive the call.
    let usage = unsafe {
        let mut usage = std::mem::zeroed();
        libc::wait4(child.id() as i32, &mut status, 0, &mut usage);
        usage
    };
    assert_eq!(status, 0, "{arguments}");
    usage.ru_maxrss / 1024
}

/// A uniform branch in the lamps' loop, or in an impostor's shadow, makes Mesa 22 lose 6 MB a frame or more.
#[test]
fn more_frames_take_no_more_memory() {
    let lab = Lab::new();
    for preset in ["cave", "parade"] {
        let peak = |frames| peak_memory(&lab, &format!("bench {preset} --size 96x54 --frames {frames}"));
        let [few, many] = [2, 42].map(peak);
        assert!(many < few + 120, "{preset}: {few} MB, then {many}");
    }
}
