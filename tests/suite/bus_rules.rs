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
    let options = ["+rate=1", "+cycles=1500", &format!("+pause={pause}")];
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
    let last_beat = ("write_converter", "&& mapped_i", "&& len_i != 8'd0", "FAIL stray");
    is_guarded(&system(32, &["axi4, data_width: 64"], &["apb"]), 0.2, &[last_beat]);
    let whole_write = ("decode_error", " & ~empty_i", "", "FAIL stray");
    is_guarded(&system(32, &["axi4_lite", "wishbone"], &["axi4_lite"]), 0.2, &[whole_write]);
}

#[test]
fn no_read_reaches_the_gaps_of_a_wishbone_sel() {
    let narrower = ("read_converter", "SKIPS = GAPS != 0", "SKIPS = 0", "FAIL stray");
    is_guarded(&system(32, &["wishbone"], &["apb, data_width: 8"]), 0.2, &[narrower]);
    is_guarded(&system(8, &["wishbone, data_width: 32"], &["apb"]), 0.2, &[narrower]);
    let as_wide = ("read_lanes", " & ~gaps_i", "", "SEL has a byte too many");
    is_guarded(&system(32, &["wishbone"], &["wishbone"]), 0.2, &[as_wide]);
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
            ("shared_bus", "(cyc_o & err_i) | is_abandoned", "1'b0", "CYC stays high after ERR"),
            // The subordinate that forgets, and the one that goes on answering.
            ("shared_bus", " | silence_q[5] :", " :", "FAIL stuck"),
            ("shared_bus", "ack_i | err_i | silence_q[5]", "1'b1", "FAIL "),
            ("shared_bus", "err_i | is_abandoned;", "err_i;", "FAIL "),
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
    let options = ["+rate=1", "+cycles=300", "+max_length=1"];
    let run = simulate(&Project::generated(design), &probe, &options).said("PASSED");
    ["lock 0", "lock 1"].map(|line| run.stdout.contains(line))
}

#[test]
fn following_a_warning_restores_every_lock() {
    let five = ["m00", "m01", "m02", "m03", "m04"];
    let wide = "axi4, data_width: 64";
    for (design, managers, some_kept, advice, mended) in [
        (
            system(32, &["axi4, count: 5"], &["axi4"]),
            &five[..],
            false,
            "write `id_width: 7` for `s0`",
            system(32, &["axi4, count: 5"], &["axi4, id_width: 7"]),
        ),
        (
            system(32, &["axi4, count: 2"], &["axi4"]),
            &five[..2],
            true,
            "write `id_width: 5` for `s0`",
            system(32, &["axi4, count: 2"], &["axi4, id_width: 5"]),
        ),
        (
            system(32, &[wide], &["axi4"]),
            &["m0"],
            false,
            "write `data_width: 32` for `m0`",
            system(32, &["axi4, data_width: 32"], &["axi4"]),
        ),
        (
            system(32, &[wide], &[wide]),
            &["m0"],
            false,
            "write `data_width: 64` for the network",
            system(64, &[wide], &[wide]),
        ),
        (
            system(32, &["axi4, count: 2, id_width: 32"], &["axi4"]),
            &five[..2],
            true,
            "write `id_width: 32` for `s0` and `id_width: 31` for the managers",
            system(32, &["axi4, count: 2, id_width: 31"], &["axi4, id_width: 32"]),
        ),
    ] {
        let [warning] = &warnings(&design)[..] else { panic!("not one warning: {design}") };
        assert!(warning.contains("lose their lock") && warning.ends_with(advice), "{warning}");
        assert!(Project::generated(&design).read("out/README.md").contains(warning));
        assert_eq!(locks_seen(&design, managers), [true, some_kept], "{design}");
        assert_eq!(warnings(&mended), [""; 0]);
        assert_eq!(locks_seen(&mended, managers), [false, true], "{mended}");
    }
}

#[test]
fn the_warning_about_in_flight_gives_what_is_reached() {
    // The manager only reads whole words, and the subordinate never answers.
    let probe = r#"integer taken = 0;
        initial force {noc_tb.s0_ack, noc_tb.s0_err} = 0;
        always @(posedge noc_tb.clk) if (noc_tb.s0_stb && !noc_tb.s0_stall) taken = taken + 1;
        initial #20000 begin $display("taken %0d.", taken); $finish; end"#;
    let (lite, wishbone) = ("noc_tb.m0_awvalid = 0", "{noc_tb.m0_we, noc_tb.m0_sel} = 255");
    for (manager, reads_only, width, most, advice) in [
        ("axi4_lite", lite, 32, 7, 4),
        ("axi4_lite", lite, 16, 14, 8),
        ("wishbone, pipelined: false, data_width: 64", wishbone, 16, 4, 4),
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
        assert!(said.contains(&format!("`in_flight: {advice}`")), "{said}");
        assert_eq!(warnings(&design(advice)), [""; 0]);
        let probe = format!("initial force {reads_only};\n{probe}");
        simulate(&Project::generated(&design(16)), &probe, &["+rate=1", "+misaddress=0"])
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
