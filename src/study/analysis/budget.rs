//! A limit on work that is counted in steps, so that a design gives the same figures everywhere.

/// Networks of up to this many switches have their hard figures enumerated, whatever it costs.
pub const ALWAYS_ENUMERATED: usize = 20;

/// For each figure, and each 1,024 endpoints. A step is about one look at one link.
const STEPS: usize = 40_000_000;

/// The steps that are left. Each figure is given a copy of its own.
#[derive(Clone, Copy)]
pub struct Budget(usize);

impl Budget {
    pub fn for_endpoints(endpoints: usize) -> Self {
        Self(STEPS * endpoints.div_ceil(1024))
    }

    #[cfg(test)]
    pub fn of(steps: usize) -> Self {
        Self(steps)
    }

    pub fn times(self, factor: usize) -> Self {
        Self(self.0.saturating_mul(factor))
    }

    pub fn covers(self, steps: usize) -> bool {
        steps <= self.0
    }

    /// `None` once the steps have run out.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.0 = self.0.saturating_sub(steps);
        (self.0 > 0).then_some(())
    }
}
