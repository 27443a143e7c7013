//! Chooses the skin, and when to enter all the moving bodies again. Neither changes a result.
//!
//! This is a Verlet list that need not be rebuilt whole. A thicker skin lasts longer, but brings
//! more candidates to test at every step.

/// Costs, in nanoseconds: of entering a body, and of finding and sorting a candidate.
const ENTER: f64 = 20.0;
const FIND: f64 = 16.0;
/// The cost of rejecting a candidate, for discs and for other shapes. Bounding circles fit those
/// loosely, so some of their candidates go on to an exact test.
const REJECT: [f64; 2] = [3.0, 20.0];
/// A body that is entered on its own costs this many times as much, since it must search the old
/// generations too.
const ALONE: usize = 5;
/// If one body in this many has expired, a rebuild is worth more than new memory for them.
const MANY: usize = 16;
/// A rebuild may take this many times as long as it would with no skin, which keeps frames even.
const LONGEST_REBUILD: f64 = 1.6;
/// Evenly spaced bodies give no sign of the candidates that a thicker skin would bring. Each is
/// taken to have at least so many, which makes the skin grow in stages.
const UNSEEN: f64 = 0.5;
/// The numbers of steps for which a skin may be meant to last.
const LIFETIMES: [f64; 11] = [2., 3., 4., 6., 8., 12., 16., 24., 32., 48., 64.];
/// The skin suits this share of the bodies, and any up to `STRETCH` times as fast. The rest are
/// entered again on their own.
const QUANTILE: f64 = 0.92;
const STRETCH: f64 = 1.25;
/// Some bodies are a little faster than any in the sample.
const SPARE: f64 = 1.1;
/// A share of a body's size. Bodies that seem slower get a skin as if they moved this far a step.
const LEAST_SPEED: f64 = 1.0 / 4096.0;

/// The bodies keep their course if this share of them swerve by at most this share of the usual speed.
const STEADY: [f64; 2] = [0.85, 0.25];

pub(super) const SAMPLES: usize = 32;

#[derive(Clone, Copy, Default)]
pub(super) struct Skin {
    pub width: f64,
    /// A body is entered where its last move would take it in so many steps.
    pub lead: f64,
}

#[derive(Clone, Default)]
pub(super) struct SkinPolicy {
    pub skin: Skin,
    /// Whether the bodies were last seen to change course.
    swerves: bool,
    /// The steps since the last rebuild, and what entering bodies has cost in them.
    age: usize,
    spent: usize,
}

/// One moving body.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub size: f64,
    pub is_disc: bool,
    pub pace: Pace,
}

/// How far a body goes along an axis in a step.
#[derive(Clone, Copy)]
pub(super) struct Pace {
    /// By its origin's motion.
    pub speed: f64,
    /// By turning, at its farthest point.
    pub turning: f64,
    /// How far its last move differs from its mean one, if it has been seen to make several.
    pub swerve: Option<f64>,
}

impl SkinPolicy {
    /// Whether to enter all the `moved` bodies again, of which some have `expired` entries. It is
    /// time when going on costs more than the mean step since the last rebuild.
    pub(super) fn is_due(&mut self, expired: usize, moved: usize, has_room: bool) -> bool {
        self.age += 1;
        let cost = ALONE * expired;
        let is_due = cost.saturating_mul(self.age) > moved + self.spent
            || (!has_room && MANY * expired > moved);
        self.spent += cost;
        if is_due {
            (self.age, self.spent) = (0, 0);
        }
        is_due
    }

    /// Takes the skin that makes the mean step cheapest, given the candidates that each body has
    /// with the present one, and the share of the bodies that must search the fixed ones too.
    pub(super) fn choose(&mut self, samples: &mut [Sample], candidates: f64, visitors: f64) {
        if samples.is_empty() {
            return;
        }
        let size = quantile(samples, 0.5, &|sample| sample.size);
        if samples.iter().any(|sample| sample.pace.swerve.is_some()) {
            let swerve = quantile(samples, STEADY[0], &|it| it.pace.swerve.unwrap_or(0.0));
            self.swerves = swerve > STEADY[1] * quantile(samples, STEADY[0], &|it| it.pace.speed);
        }
        // The share of a body's way that its anchor is ahead.
        let ahead = if self.swerves { 0.0 } else { 0.5 };
        let wear = |Sample { size, pace, .. }: &Sample| match pace.speed + pace.turning < *size {
            true => (1.0 - ahead) * pace.speed + pace.turning,
            false => f64::INFINITY,
        };
        let usual = quantile(samples, QUANTILE, &wear);
        let suited = samples.iter().map(wear).filter(|&it| it <= STRETCH * usual);
        let speed = suited.fold(size * LEAST_SPEED, f64::max);
        let rejects = samples.iter().map(|it| REJECT[usize::from(!it.is_disc)]);
        let reject = rejects.sum::<f64>() / samples.len() as f64;
        let present = self.skin.width;
        let candidates = |skin: f64| {
            let growth = (size + 2.0 * skin) / (size + 2.0 * present);
            let area = growth * growth;
            area * candidates + (area - 1.0).max(0.0) * (UNSEEN - candidates).max(0.0)
        };
        let enter = ENTER * (1.0 + visitors * (ALONE - 1) as f64);
        let rebuild = |skin: f64| enter + FIND * candidates(skin);
        let mean_step = |skin: f64, steps: f64| reject * candidates(skin) + rebuild(skin) / steps;
        let longest = LONGEST_REBUILD * mean_step(0.0, 1.0);

        let mut best = (mean_step(0.0, 1.0), Skin::default());
        for steps in LIFETIMES {
            // It must outlast all but the last of the steps.
            let skin = speed * (steps - 1.0) * SPARE;
            let is_allowed = skin <= size && mean_step(skin, 1.0) <= longest;
            if is_allowed && mean_step(skin, steps) < best.0 {
                let lead = ahead * (steps - 1.0);
                best = (mean_step(skin, steps), Skin { width: skin, lead });
            }
        }
        self.skin = best.1;
    }
}

fn quantile(samples: &mut [Sample], share: f64, value: &dyn Fn(&Sample) -> f64) -> f64 {
    let rank = (samples.len() as f64 * share) as usize;
    let order = |a: &Sample, b: &Sample| value(a).total_cmp(&value(b));
    value(samples.select_nth_unstable_by(rank, order).1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn skin_for(speeds: impl Fn(usize) -> f64) -> f64 {
        choose(speeds, 1.0).width
    }

    /// `swerve` is a share of the speed.
    fn choose(speeds: impl Fn(usize) -> f64, swerve: f64) -> Skin {
        let mut samples: [Sample; SAMPLES] = std::array::from_fn(|index| Sample {
            size: 1.0,
            is_disc: true,
            pace: Pace {
                speed: speeds(index),
                turning: 0.0,
                swerve: Some(swerve * speeds(index)),
            },
        });
        let mut policy = SkinPolicy::default();
        policy.choose(&mut samples, 1.0, 0.0);
        policy.skin
    }

    #[test]
    fn the_skin_follows_the_slow_majority() {
        let skin = skin_for(|_| 0.02);
        assert!((0.04..0.5).contains(&skin), "{skin}");
        assert_eq!(skin_for(|index| if index == 7 { 9.0 } else { 0.02 }), skin);
        assert_eq!(skin_for(|_| 9.0), 0.0);
        assert_eq!(skin_for(|_| f64::INFINITY), 0.0);
    }

    #[test]
    fn only_bodies_that_keep_their_course_are_entered_ahead() {
        let Skin { width, lead } = choose(|_| 0.05, 0.1);
        assert!(lead >= 1.0 && 0.05 * lead < width, "{width}, {lead}");
        assert_eq!(choose(|_| 0.05, 1.0).lead, 0.0);
    }

    #[test]
    fn a_steady_few_never_force_a_rebuild() {
        let mut policy = SkinPolicy::default();
        assert!((0..1_000).all(|_| !policy.is_due(100, 10_000, false)));
        assert!(policy.is_due(5_000, 10_000, true));
    }
}
