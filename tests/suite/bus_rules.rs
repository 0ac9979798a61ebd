//! What a system owes its buses: no stray transfer, an answer to each transfer after a Wishbone
//! ERR, and a warning wherever it does less than its design suggests.

use std::fs;

use crate::lint::assert_silent;
use crate::support::{Project, Run, examples};

/// A crossbar of these endpoints, which are written as the inside of `{}`.
fn system(network: usize, managers: &[&str], subordinates: &[&str]) -> String {
    let managers = managers
        .iter()
        .enumerate()
        .map(|(k, keys)| format!("  - {{name: m{k}, role: manager, protocol: {keys}}}\n"));
    let subordinates = subordinates.iter().enumerate().map(|(k, keys)| {
        format!(
            "  - {{name: s{k}, role: subordinate, base: {k}MiB, size: 64KiB, protocol: {keys}}}\n"
        )
    });
    let endpoints: String = managers.chain(subordinates).collect();
    format!("topology: {{kind: crossbar}}\ndata_width: {network}\nendpoints:\n{endpoints}")
}

/// Runs the generated testbench, with `probe` as the body of a module beside it.
fn simulate(project: &Project, probe: &str, options: &[&str]) -> Run {
    project.write("out/probe.v", format!("module probe;\n{probe}\nendmodule\n"));
    project
        .tool("iverilog", &["-o", "run", "-f", "noc.f", "-f", "tb/noc_tb.f", "probe.v"])
        .succeeded();
    project.tool("vvp", &[&["-n", "run"], options].concat())
}

/// The design passes, and fails with these words once a block's sound text is replaced.
#[track_caller]
fn is_guarded(design: &str, pause: f64, faults: &[(&str, &str, &str, &str)]) {
    let options = ["+rate=1", "+cycles=1500", "+trials=0", &format!("+pause={pause}")];
    let project = Project::generated(design);
    assert_silent(&project);
    simulate(&project, "", &options).said("PASSED");
    for (block, sound, faulty, words) in faults {
        let path = format!("out/rtl/noc_{block}.v");
        let text = project.read(&path);
        assert!(text.contains(sound), "no `{sound}` in {path}");
        project.write(&path, text.replace(sound, faulty));
        let said = simulate(&project, "", &options).stdout;
        assert!(said.contains(words), "{block} without `{sound}`:\n{said}");
        project.write(&path, text);
    }
}

fn warnings(design: &str) -> Vec<String> {
    serde_json::from_value(Project::new(design).json("check noc.yaml")["warnings"].take()).unwrap()
}

#[test]
fn no_write_without_strobes_reaches_a_register() {
    let empty_beat = ("write_converter", "&& ~|strb_o", "&& 1'b0", "FAIL stray");
    is_guarded(&system(32, &["axi4, data_width: 64"], &["apb"]), 0.2, &[empty_beat]);
    let whole_write = ("id_tracker", " && !local_i", "", "FAIL ");
    is_guarded(&system(32, &["axi4_lite", "wishbone"], &["axi4_lite"]), 0.2, &[whole_write]);
}

#[test]
fn no_read_reaches_the_gaps_of_a_wishbone_sel() {
    let narrower = ("read_converter", "&& &gaps_o", "&& 1'b0", "FAIL stray");
    is_guarded(&system(32, &["wishbone"], &["apb, data_width: 8"]), 0.2, &[narrower]);
    is_guarded(&system(8, &["wishbone, data_width: 32"], &["apb"]), 0.2, &[narrower]);
    let as_wide = ("read_lanes", " & ~gaps_i", "", "SEL has a byte too many");
    is_guarded(&system(32, &["wishbone, pipeline: 1"], &["wishbone"]), 0.2, &[as_wide]);
}

#[test]
fn nothing_strays_through_two_converters() {
    let managers =
        ["axi4, data_width: 128", "axi4_lite, data_width: 64", "wishbone, data_width: 32"];
    let subordinates =
        ["wishbone, data_width: 8", "apb, data_width: 16", "axi4_lite, data_width: 64"];
    for network in [16, 64] {
        let project = Project::generated(&system(network, &managers, &subordinates));
        simulate(&project, "", &["+rate=1", "+max_length=2"]).said("PASSED");
    }
}

#[test]
fn every_transfer_is_answered_after_a_wishbone_error() {
    let design = system(32, &["axi4_lite", "wishbone"], &["wishbone, in_flight: 4"]);
    is_guarded(
        &design,
        0.7,
        &[
            ("wishbone_cycle", "(cyc_o & err_i) | mute_o", "1'b0", "CYC stays high after ERR"),
            // The subordinate that forgets, and the one that goes on answering.
            ("wishbone_cycle", " | silence_q[5] :", " :", "FAIL stuck"),
            ("wishbone_cycle", "answers | silence_q[5]", "1'b1", "FAIL "),
            ("wishbone_cycle", "~(err_i | mute_o)", "~err_i", "FAIL "),
            // The manager that drops CYC.
            ("wishbone_port", "~is_idle & ~is_wanted", "1'b0", "FAIL "),
        ],
    );
}

/// With every read exclusive: whether some reach `s0` without their lock, and whether some with it.
fn locks_seen(design: &str, managers: &[&str]) -> [bool; 2] {
    let forces = managers.iter().map(|name| format!("initial force noc_tb.{name}_arlock = 1;\n"));
    let probe = forces.collect::<String>()
        + r#"always @(posedge noc_tb.clk)
               if (noc_tb.s0_arvalid) $display("lock %b", noc_tb.s0_arlock);"#;
    let options = ["+rate=1", "+cycles=300", "+max_length=1", "+trials=0"];
    let run = simulate(&Project::generated(design), &probe, &options).said("PASSED");
    ["lock 0", "lock 1"].map(|line| run.stdout.contains(line))
}

#[test]
fn locks_survive_narrow_ids_and_changes_of_width() {
    let five = ["m00", "m01", "m02", "m03", "m04"];
    let wide = "axi4, data_width: 64";
    for (design, managers) in [
        (system(32, &["axi4, count: 5"], &["axi4"]), &five[..]),
        (system(32, &["axi4, count: 2, id_width: 32"], &["axi4"]), &five[..2]),
        (system(32, &[wide], &["axi4"]), &["m0"]),
        (system(32, &[wide], &[wide]), &["m0"]),
    ] {
        assert_eq!(locks_seen(&design, managers), [false, true], "{design}");
    }
}

#[test]
fn a_lock_that_can_be_lost_is_warned_of() {
    let wide = "axi4, data_width: 256";
    let narrow = system(256, &[wide], &["axi4, data_width: 8"]);
    assert_eq!(locks_seen(&narrow, &["m0"]), [true, true]);
    for (design, bytes, advice) in [
        (narrow, 16, "`data_width: 64` for `s0`"),
        (system(32, &[wide], &[wide]), 64, "`data_width: 64` for the network"),
        (system(32, &["axi4"], &["axi4, max_burst: 3"]), 8, "`max_burst: 16` for `s0`"),
    ] {
        let [warning] = &warnings(&design)[..] else { panic!("not one warning: {design}") };
        assert!(warning.contains(&format!("over {bytes} bytes")), "{warning}");
        assert!(warning.ends_with(&format!("write {advice}")), "{warning}");
    }
    assert_eq!(warnings(&system(64, &[wide], &["axi4, max_burst: 16"])), [""; 0]);
}

#[test]
fn a_manager_that_its_subordinates_throttle_is_warned_of() {
    let deep = ["axi4, in_flight: 100"];
    let said = warnings(&system(32, &deep, &["apb", "axi4, in_flight: 2"])).concat();
    assert!(said.contains("`m0` gains nothing, since the subordinates take only 3"), "{said}");
    for memory in ["axi4", "axi4, latency: 100"] {
        assert_eq!(warnings(&system(32, &deep, &[memory])), [""; 0]);
    }
}

#[test]
fn following_the_warning_about_ids_ends_it() {
    for (managers, advice, mended) in [
        ("axi4, count: 5", "`id_width: 7` for `s0`", ["axi4, count: 5", "axi4, id_width: 7"]),
        ("axi4, count: 2", "`id_width: 5` for `s0`", ["axi4, count: 2", "axi4, id_width: 5"]),
        (
            "axi4, count: 2, id_width: 32",
            "`id_width: 32` for `s0` and `id_width: 31` for the managers",
            ["axi4, count: 2, id_width: 31", "axi4, id_width: 32"],
        ),
    ] {
        let design = system(32, &[managers], &["axi4"]);
        let [warning] = &warnings(&design)[..] else { panic!("not one warning: {design}") };
        assert!(warning.contains("IDs are remapped") && warning.ends_with(advice), "{warning}");
        assert!(Project::generated(&design).read("out/README.md").contains(warning));
        let mended = system(32, &mended[..1], &mended[1..]);
        assert_eq!(warnings(&mended), [""; 0]);
        assert!(!Project::generated(&mended).read("out/noc.f").contains("id_table"));
    }
}

#[test]
fn the_warning_about_in_flight_gives_what_is_reached() {
    // The manager only reads whole words, and the subordinate never answers.
    let probe = r#"integer taken = 0;
        initial force {noc_tb.s0_ack, noc_tb.s0_err, noc_tb.verdict.failed} = 0;
        always @(posedge noc_tb.clk) if (noc_tb.s0_stb && !noc_tb.s0_stall) taken = taken + 1;
        initial #20000 begin $display("taken %0d.", taken); $finish; end"#;
    let (lite, wishbone) = ("noc_tb.m0_awvalid = 0", "{noc_tb.m0_we, noc_tb.m0_sel} = 255");
    for (manager, reads_only, width, most) in [
        ("axi4_lite, in_flight: 7", lite, 32, 7),
        ("axi4_lite, in_flight: 5", lite, 16, 10),
        ("wishbone, pipelined: false, data_width: 64", wishbone, 16, 4),
    ] {
        let design = |in_flight: usize| {
            system(
                32,
                &[manager],
                &[&format!("wishbone, data_width: {width}, in_flight: {in_flight}")],
            )
        };
        let said = warnings(&design(16)).concat();
        assert!(said.contains(&format!("at most {most} in")), "{said}");
        assert!(said.contains(&format!("`in_flight: {most}`")), "{said}");
        assert_eq!(warnings(&design(most)), [""; 0]);
        let probe = format!("initial force {reads_only};\n{probe}");
        simulate(
            &Project::generated(&design(16)),
            &probe,
            &["+rate=1", "+misaddress=0", "+trials=0"],
        )
        .said(&format!("taken {most}."));
    }
}

#[test]
fn warnings_are_few_and_the_examples_have_none() {
    let many = warnings(&system(32, &["axi4, count: 5"], &["axi4"; 20]));
    assert!(many.len() == 1 && many[0].contains("`s7` and 12 more"), "{many:?}");
    let systems = examples().into_iter().filter(|file| file.parent().unwrap().ends_with("systems"));
    for file in systems {
        assert_eq!(warnings(&fs::read_to_string(&file).unwrap()), [""; 0], "{file:?}");
    }
}
