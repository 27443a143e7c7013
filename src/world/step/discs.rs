//! The short way for a block of discs. A disc is its own bounding circle, so one pass rejects the
//! pairs, tests them and writes their contacts.

use fearless_simd::prelude::*;

use super::findings::Findings;
use super::reuse::OldContacts;
use super::stretch::Stretch;
use crate::body::BodyId;
use crate::contact::Contact;
use crate::grid::Pair;
use crate::math::lanes::Wide;
use crate::math::with_simd;
use crate::narrow::DiscTouches;
use crate::shape::Kind;
use crate::world::storage::Storage;

/// Enough that a block with many other pairs, which are slow this way, is seldom taken for discs.
const SAMPLES: usize = 16;

/// Whether every pair in a sample of the block is of solid discs. A wrong guess only costs time.
pub(super) fn is_mostly_discs(pairs: &[Pair], storage: &Storage) -> bool {
    let is_solid_disc = |slot| storage.tag(slot).kind == Kind::Disc && !storage.tag(slot).sensor;
    let mut samples = pairs.iter().step_by(pairs.len().div_ceil(SAMPLES));
    samples.all(|pair| is_solid_disc(pair.a()) && is_solid_disc(pair.b()))
}

pub(super) fn test(
    mut rest: Stretch<'_>,
    storage: &Storage,
    old: &mut OldContacts<'_>,
    found: &mut Findings,
) {
    found.stats.effort += rest.pairs.len();
    while let Some(&next) = rest.pairs.first() {
        old.copy_before(next, &mut found.contacts);
        let mut run = rest.take(count_up_to(rest.pairs, old.next_pair()));
        while !run.pairs.is_empty() {
            let tested = with_simd!(storage.simd, simd => test_plain(simd, run, storage, found));
            run.skip(tested);
            if let &[pair] = run.take(1).pairs {
                test_other(pair, storage, found);
            }
        }
    }
}

fn count_up_to(sorted: &[Pair], last: Pair) -> usize {
    if sorted.last() <= Some(&last) {
        return sorted.len();
    }
    sorted.iter().take_while(|&&pair| pair <= last).count()
}

/// Tests pairs up to the first that needs more care, and returns how many.
#[inline(always)]
fn test_plain<S: Simd>(
    simd: S,
    run: Stretch<'_>,
    storage: &Storage,
    found: &mut Findings,
) -> usize {
    let (lanes, start) = (Wide::<S>::LANES, found.contacts.len());
    let room = found.contacts.append(run.pairs.len() + lanes);
    let (mut tested, mut written) = (0, 0);
    while tested < run.pairs.len() {
        let pairs = run.load(simd, tested, storage);
        let touches = DiscTouches::new(pairs.a.fields, pairs.b.fields, storage.margin);
        let plain = pairs.a.solid_discs()
            & pairs.b.solid_discs()
            & !(pairs.never_paired() | touches.unsure);
        let ([a, b], touching, plain) = (
            pairs.ids(),
            touches.touching.to_bitmask(),
            plain.to_bitmask(),
        );

        // Every lane is written, and one that does not touch is written over, with no branch.
        let (places, mut place) = (&mut room[written..written + lanes], 0);
        for lane in 0..lanes {
            places[place] = Contact {
                a: BodyId::from_bits(a[lane]),
                b: BodyId::from_bits(b[lane]),
                manifold: touches.manifold(lane),
            };
            place += (touching >> lane & 1) as usize;
        }
        if plain != (1 << lanes) - 1 {
            let count = plain.trailing_ones();
            tested += count as usize;
            written += (touching & ((1 << count) - 1)).count_ones() as usize;
            break;
        }
        tested += lanes;
        written += place;
    }
    found.contacts.truncate(start + written);
    found.stats.candidates += tested;
    found.stats.exact_tests += written;
    tested
}

/// For any pair at all, even one that a stale entry left.
#[inline(never)]
fn test_other(pair: Pair, storage: &Storage, found: &mut Findings) {
    let slots @ [a, b] = [pair.a(), pair.b()];
    if a != b && storage.tag(a).pairs_with(storage.tag(b)) {
        found.stats.candidates += 1;
        found.stats.exact_tests += 1;
        found.test_alone(slots.map(|slot| storage.id(slot)), storage);
    }
}
