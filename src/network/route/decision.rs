//! A switch's routing rule, as a tree of tests.

use super::expr::{Expr, RandomBits, Situation};

/// Which output ports and virtual channels a packet may take.
#[derive(Clone, Debug)]
pub enum Decision {
    Take {
        port: Expr,
        channel: Expr,
    },
    If {
        condition: Expr,
        then: Box<Decision>,
        otherwise: Box<Decision>,
    },
    /// Whichever is free, of the hops that these offer. A port that has no link is passed over.
    Any(Vec<Decision>),
    /// `detour` if the random bits are less than `below`. Each switch draws anew for each packet.
    Chance {
        random: RandomBits,
        below: Expr,
        detour: Box<Decision>,
        otherwise: Box<Decision>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Hop {
    pub port: u32,
    pub channel: u32,
}

impl Decision {
    /// Leave by `port`, on channel 0.
    pub fn take(port: impl Into<Expr>) -> Self {
        Self::take_on(port, 0)
    }

    /// Leave by `port`, on `channel` or the highest that the network has, whichever is lower.
    /// So a rule may ask for as many channels as make it safe, and the proof finds how few do.
    pub fn take_on(port: impl Into<Expr>, channel: impl Into<Expr>) -> Self {
        Self::Take { port: port.into(), channel: channel.into() }
    }

    pub fn when(condition: Expr, then: Self, otherwise: Self) -> Self {
        Self::If { condition, then: Box::new(then), otherwise: Box::new(otherwise) }
    }

    /// The first case whose condition holds, or else `otherwise`.
    pub fn first_of(cases: impl IntoIterator<Item = (Expr, Self)>, otherwise: Self) -> Self {
        let cases: Vec<_> = cases.into_iter().collect();
        cases.into_iter().rfold(otherwise, |rest, (test, then)| Self::when(test, then, rest))
    }

    /// Every case whose condition holds.
    pub fn any_of(cases: impl IntoIterator<Item = (Expr, Self)>) -> Self {
        let offer = |(test, then)| Self::when(test, then, Self::Any(Vec::new()));
        Self::Any(cases.into_iter().map(offer).collect())
    }

    /// Any of `ports`, on channel 0. The first choice is `first`, which must be one of them.
    pub fn any_port(first: impl Into<Expr>, ports: std::ops::Range<usize>) -> Self {
        Self::Any([Self::take(first)].into_iter().chain(ports.map(Self::take)).collect())
    }

    /// The first detour whose random bits are below its value, or else `otherwise`.
    pub fn by_chance(detours: Vec<(RandomBits, Expr, Self)>, otherwise: Self) -> Self {
        detours.into_iter().rfold(otherwise, |rest, (random, below, detour)| Self::Chance {
            random,
            below,
            detour: Box::new(detour),
            otherwise: Box::new(rest),
        })
    }

    /// Whether one situation can lead to more than one hop.
    pub fn has_choice(&self) -> bool {
        match self {
            Self::Take { .. } => false,
            Self::If { then, otherwise, .. } => then.has_choice() || otherwise.has_choice(),
            Self::Any(_) | Self::Chance { .. } => true,
        }
    }

    /// A copy with each leaf put through `read`, and then each port and channel through `take`.
    pub fn rewrite(
        &self,
        read: &impl Fn(&Expr) -> Expr,
        take: &impl Fn(Expr, Expr) -> Self,
    ) -> Self {
        let inner = |decision: &Self| decision.rewrite(read, take);
        match self {
            Self::Take { port, channel } => take(port.substitute(read), channel.substitute(read)),
            Self::If { condition, then, otherwise } => {
                Self::when(condition.substitute(read), inner(then), inner(otherwise))
            }
            Self::Any(options) => Self::Any(options.iter().map(inner).collect()),
            Self::Chance { random, below, detour, otherwise } => {
                let detour = (*random, below.substitute(read), inner(detour));
                Self::by_chance(vec![detour], inner(otherwise))
            }
        }
    }

    /// A copy with each leaf of each expression put through `replace`.
    pub fn substitute(&self, replace: &impl Fn(&Expr) -> Expr) -> Self {
        self.rewrite(replace, &|port, channel| Self::Take { port, channel })
    }

    /// A copy with each choice of channel put through `change`.
    pub fn map_channels(&self, change: &impl Fn(&Expr) -> Expr) -> Self {
        self.rewrite(&Expr::clone, &|port, channel| Self::take_on(port, change(&channel)))
    }

    /// The one hop, or `None` where there is a choice.
    #[inline]
    pub fn evaluate(&self, situation: &Situation) -> Option<Hop> {
        let mut decision = self;
        loop {
            match decision {
                Self::Take { port, channel } => {
                    let (port, channel) = (port.evaluate(situation), channel.evaluate(situation));
                    return Some(Hop { port, channel });
                }
                Self::If { condition, then, otherwise } => {
                    decision = if condition.evaluate(situation) != 0 { then } else { otherwise };
                }
                Self::Any(_) | Self::Chance { .. } => return None,
            }
        }
    }

    /// Shows `accept` every hop that some random number offers, the first choice first.
    /// True if, however they fall, it accepts one of those on offer.
    pub fn offer(&self, situation: &Situation, accept: &mut impl FnMut(Hop) -> bool) -> bool {
        match self {
            Self::Take { .. } => self.evaluate(situation).is_some_and(accept),
            Self::If { condition, then, otherwise } => match condition.evaluate(situation) {
                0 => otherwise.offer(situation, accept),
                _ => then.offer(situation, accept),
            },
            Self::Any(options) => {
                options.iter().filter(|option| option.offer(situation, accept)).count() > 0
            }
            Self::Chance { random, below, detour, otherwise } => {
                let below = below.evaluate(situation);
                (below >= random.values() || otherwise.offer(situation, accept))
                    & (below == 0 || detour.offer(situation, accept))
            }
        }
    }
}
