//! The elements that the pairs of near edges lead to.

use smallvec::SmallVec;

use super::crossing::CrossingSearch;
use super::element::Element;
use super::near::EdgePair;
use super::outlines::Outlines;
use super::selection::{Choice, select};

/// Past this many findings, the shallower ones count only if they are [selected](select).
const MOST_FINDINGS: usize = 256;

/// How many of the latest elements a new one is compared with. Pairs that lie together come
/// together, and a repeat that is missed costs only time.
const RECENT: usize = 4;

/// That a pair leads to an element. The crossings at both ends of an overlap often lead to one.
#[derive(Clone, Copy)]
pub(super) struct Finding<'a> {
    pub separation: f64,
    /// Its position in [`Findings::elements`].
    pub element: usize,
    pub source: &'a EdgePair,
}

pub(super) struct Findings<'a> {
    pub elements: SmallVec<[Element; 16]>,
    /// The deepest first.
    pub order: SmallVec<[Finding<'a>; 16]>,
    /// The pairs whose cores meet, and those of them that led to no element.
    pub meeting: SmallVec<[&'a EdgePair; 16]>,
    pub stuck: SmallVec<[&'a EdgePair; 16]>,
}

impl<'a> Findings<'a> {
    #[inline(always)]
    pub(super) fn new() -> Self {
        Self {
            elements: SmallVec::new(),
            order: SmallVec::new(),
            meeting: SmallVec::new(),
            stuck: SmallVec::new(),
        }
    }

    pub(super) fn search(
        &mut self,
        outlines: &Outlines<'_>,
        pairs: &'a [EdgePair],
        margin: f64,
        budget: &mut usize,
    ) {
        let mut search = CrossingSearch::new();
        for pair in pairs {
            if pair.closest.distance > outlines.slack {
                outlines.across_gap(pair, margin, |element| self.push(element, pair));
                continue;
            }
            self.meeting.push(pair);
            // Where a corner pokes through a face, the way out of one of its edges serves the other.
            let is_at_corner = |it: &Element| {
                it.reference.is(&pair.edges[it.side])
                    && pair.edges[1 - it.side].ends().contains(&it.vertex())
                    && it.height < -outlines.slack
            };
            if pair.closest.crossing
                && let Some(element) = self.recent(is_at_corner)
            {
                self.note(element, pair);
                continue;
            }
            let before = self.order.len();
            search.run(outlines, pair, margin, budget, |element| {
                self.push(element, pair)
            });
            // Two lone points on one spot have no face, and any way parts them.
            if pair.edges.iter().all(|edge| edge.start == edge.end) {
                self.push(&Element::between(pair), pair);
            }
            if self.order.len() == before {
                self.stuck.push(pair);
            }
        }
        self.order
            .sort_by(|a, b| a.separation.total_cmp(&b.separation));
        if self.order.len() > MOST_FINDINGS {
            self.keep_selected();
        }
    }

    #[inline(always)]
    fn recent(&self, is_wanted: impl Fn(&Element) -> bool) -> Option<usize> {
        let elements = &self.elements[..];
        (elements.len().saturating_sub(RECENT)..elements.len()).find(|&it| is_wanted(&elements[it]))
    }

    fn push(&mut self, element: &Element, source: &'a EdgePair) {
        let is_same = |it: &Element| {
            it.height == element.height
                && (it.side, it.corner) == (element.side, element.corner)
                && it.reference.is(&element.reference)
                && it.vertex() == element.vertex()
                && it.incident.radius == element.incident.radius
        };
        let index = self.recent(is_same).unwrap_or_else(|| {
            self.elements.push(*element);
            self.elements.len() - 1
        });
        self.note(index, source);
    }

    #[inline(always)]
    fn note(&mut self, element: usize, source: &'a EdgePair) {
        let separation = self.elements[element].separation();
        self.order.push(Finding {
            separation,
            element,
            source,
        });
    }

    #[cold]
    fn keep_selected(&mut self) {
        let mut chosen = select(self.order.len(), &|index| {
            let element = &self.elements[self.order[index].element];
            Choice {
                normal: element.normal(),
                position: element.middle(),
                separation: element.separation(),
            }
        });
        chosen.sort_unstable();
        let rest = chosen.into_iter().filter(|&it| it >= MOST_FINDINGS);
        self.order = (0..MOST_FINDINGS)
            .chain(rest)
            .map(|it| self.order[it])
            .collect();
    }
}
