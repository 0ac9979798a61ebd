//! The boards that the self-test knows, and the pins that it uses on each.

use crate::support::error::{Error, Result};
use crate::toolchain::tools::{Chip, Family};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Board {
    Icebreaker,
    Hx8kBreakout,
    Ulx3s,
}

/// How the self-test meets a board.
pub struct Pinout {
    /// A PCF or LPF file.
    pub text: String,
    pub clock_mhz: f64,
    pub leds_active_low: bool,
    /// Inputs that nothing reads, on pins that the board needs pulled up.
    pub pulled_up: Vec<&'static str>,
}

struct Facts {
    name: &'static str,
    family: Family,
    /// The devices that it is sold with, the default first.
    devices: &'static [&'static str],
    package: &'static str,
    clock_mhz: f64,
    /// The pins of `clk`, `led_pass` and `led_fail`.
    pins: [&'static str; 3],
    leds_active_low: bool,
    /// Each port's name, and its pin.
    pulled_up: &'static [(&'static str, &'static str)],
}

const ICEBREAKER: Facts = Facts {
    name: "iCEBreaker",
    family: Family::Ice40,
    devices: &["up5k"],
    package: "sg48",
    clock_mhz: 12.0,
    pins: ["35", "37", "11"],
    leds_active_low: true,
    pulled_up: &[],
};

const HX8K_BREAKOUT: Facts = Facts {
    name: "iCE40-HX8K breakout",
    family: Family::Ice40,
    devices: &["hx8k"],
    package: "ct256",
    clock_mhz: 12.0,
    pins: ["J3", "B5", "C3"],
    leds_active_low: false,
    pulled_up: &[],
};

const ULX3S: Facts = Facts {
    name: "ULX3S",
    family: Family::Ecp5,
    devices: &["85k", "45k", "25k", "12k"],
    package: "CABGA381",
    clock_mhz: 25.0,
    pins: ["G2", "C1", "B2"],
    leds_active_low: false,
    // The ESP32's GPIO0 must be high. It is L2 up to v3.1.4, and F1 from v3.1.6. The other pin is
    // then its enable or its GPIO22, which something else may hold low, so neither is driven.
    pulled_up: &[("wifi_l2", "L2"), ("wifi_f1", "F1")],
};

impl Board {
    /// The board's chip. Whatever the user says of it must be true of the board.
    pub fn chip(
        self,
        family: Option<Family>,
        device: Option<&str>,
        package: Option<&str>,
    ) -> Result<Chip> {
        let facts = self.facts();
        let (device, package) =
            (device.or(Some(facts.devices[0])), package.or(Some(facts.package)));
        let is_fitted = |chip: &Chip| {
            facts.devices.contains(&chip.device)
                && chip.package == facts.package
                && family.is_none_or(|family| family == facts.family)
        };
        Chip::new(facts.family, device, package).ok().filter(is_fitted).ok_or_else(|| {
            let Facts { name, family, package, .. } = facts;
            let devices = facts.devices.join(" or ");
            Error::Input(format!(
                "the {name} has an {family} {devices} in the package {package}; \
                 for another chip, give your own --pins"
            ))
        })
    }

    pub fn pinout(self) -> Pinout {
        let Facts { family, pins, clock_mhz, leds_active_low, pulled_up, .. } = self.facts();
        let line = |(port, pin)| {
            let pull = |words| if pulled_up.contains(&(port, pin)) { words } else { "" };
            match family {
                Family::Ice40 => format!("set_io {}{port} {pin}\n", pull("-pullup yes ")),
                Family::Ecp5 => format!(
                    "LOCATE COMP \"{port}\" SITE \"{pin}\";\n\
                     IOBUF PORT \"{port}\" {}IO_TYPE=LVCMOS33;\n",
                    pull("PULLMODE=UP ")
                ),
            }
        };
        let ports = ["clk", "led_pass", "led_fail"].into_iter().zip(pins);
        let text = ports.chain(pulled_up.iter().copied()).map(line).collect();
        let pulled_up = pulled_up.iter().map(|&(port, _)| port).collect();
        Pinout { text, clock_mhz, leds_active_low, pulled_up }
    }

    fn facts(self) -> Facts {
        match self {
            Self::Icebreaker => ICEBREAKER,
            Self::Hx8kBreakout => HX8K_BREAKOUT,
            Self::Ulx3s => ULX3S,
        }
    }
}
