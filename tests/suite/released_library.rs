//! A program written against the library of version 0.1.0, which uses every public item. It must
//! compile and pass as it stands.

use std::fmt::Debug;
use std::io;
use std::path::PathBuf;
use std::process::ExitCode;

use flitwright::{Error, Network, generate};

use crate::support::Project;

const MESH: &str = "topology: {kind: mesh, size: [4, 4]}";
const RING: &str =
    "{topology: {kind: ring, size: 4, one_way: true}, router: {virtual_channels: 1}}";

#[test]
fn a_network_answers_questions() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    let mesh: Network = Network::from_text("tiles.yaml", MESH, &["routing=yx".into()])?;
    let name: &str = mesh.name();
    let sizes: [usize; 3] = [mesh.inputs(), mesh.outputs(), mesh.virtual_channels()];
    let warnings: &[String] = mesh.warnings();
    let route: Vec<usize> = mesh.route(0_usize, 5_usize)?;
    assert_eq!((name, sizes, warnings.len(), route), ("tiles", [16, 16, 1], 0, vec![0, 4, 5]));
    assert!(mesh.is_deadlock_free());

    let ring = Network::from_text("ring.yaml", RING, &["allow_deadlock=true".into()])?;
    assert!(!ring.is_deadlock_free() && !ring.warnings().is_empty());

    let omega = Network::from_text("omega.yaml", "topology: {kind: omega, size: 8}", &[])?;
    let settings: Vec<String> = omega.settings(&[(1_usize, 6_usize), (3, 7)])?;
    assert_eq!(settings, ["40000040", "80800080"]);

    fn is_shareable(_: impl Debug + Send + Sync + 'static) {}
    is_shareable(omega);
    let _: fn() -> ExitCode = flitwright::cli::run;
    Ok(())
}

#[test]
fn folders_are_written_as_the_command_writes_them() -> Result<(), Error> {
    let project = Project::generated("topology: {kind: crossbar, size: 2}");
    let () = Network::from_file(project.path("noc.yaml"), &[])?.generate(project.path("one"))?;
    let warnings: Vec<String> = generate(project.path("noc.yaml"), &[], project.path("two"))?;
    assert!(warnings.is_empty());
    for folder in ["one", "two"] {
        assert_eq!(project.read(&format!("{folder}/rtl/noc.v")), project.read("out/rtl/noc.v"));
    }
    let design = project.path("noc.yaml");
    generate(design.to_str().unwrap(), &["ports=named".to_owned()], project.path("named"))?;
    assert!(project.read("named/rtl/noc.v").contains("ep1_s_axis_tvalid"));
    Ok(())
}

#[test]
fn errors_keep_their_variants() {
    let project = Project::new(MESH);
    let mesh = Network::from_text("noc.yaml", MESH, &[]).unwrap();
    let errors = [
        Network::from_text("noc.yaml", "topology: {kind: nonesuch}", &[]).unwrap_err(),
        mesh.route(0, 16).unwrap_err(),
        Network::from_text("noc.yaml", RING, &[]).unwrap_err(),
        Error::Tool("no yosys".to_owned()),
        mesh.generate(project.path("noc.yaml/out")).unwrap_err(),
        Error::Write { path: PathBuf::from("out"), source: io::Error::other("full") },
    ];
    let variants = errors.map(|error| match &error {
        Error::Input(message) if *message == error.to_string() => "input",
        Error::Deadlock(message) if *message == error.to_string() => "deadlock",
        Error::Tool(message) if *message == error.to_string() => "tool",
        Error::Write { path: _, source } if error.to_string().contains(&source.to_string()) => {
            "write"
        }
        _ => "another",
    });
    assert_eq!(variants, ["input", "input", "deadlock", "tool", "write", "write"]);
}
