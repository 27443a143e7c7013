//! hitgrid, with default settings.

use hitgrid::{Contacts, Pairs, World};

use super::{Answers, Engine, push_apart};
use crate::scenes::probes::{self, Probe, Question};
use crate::scenes::stage::Stage;
use crate::scenes::{Frame, Scene};

pub struct Hitgrid {
    stage: Stage,
    contacts: Option<Contacts>,
}

impl Hitgrid {
    pub fn new(scene: &Scene) -> Self {
        Self {
            stage: Stage::new(scene),
            contacts: None,
        }
    }
}

impl Engine for Hitgrid {
    fn load(&mut self, frame: &Frame) {
        self.stage.load(frame);
    }

    fn step(&mut self, frame: &Frame) {
        // As in a user's loop, the last contacts are dropped before the next step.
        self.contacts = None;
        self.contacts = Some(self.stage.play(frame));
    }

    fn read(&self, pushes: &mut [[f64; 2]]) {
        let Some(contacts) = &self.contacts else {
            return;
        };
        for contact in contacts {
            let pair = [contact.a().index(), contact.b().index()];
            push_apart(pushes, pair, contact.normal().into(), contact.depth());
        }
    }

    fn touching(&self) -> usize {
        self.contacts.as_ref().map_or(0, |contacts| {
            crate::agreement::separations(contacts).count()
        })
    }
}

pub struct HitgridPairs {
    stage: Stage,
    pairs: Option<Pairs>,
}

impl HitgridPairs {
    pub fn new(scene: &Scene) -> Self {
        Self {
            stage: Stage::new(scene),
            pairs: None,
        }
    }
}

impl Engine for HitgridPairs {
    fn load(&mut self, frame: &Frame) {
        self.stage.load(frame);
    }

    fn step(&mut self, frame: &Frame) {
        self.pairs = None;
        self.stage.apply(frame);
        self.pairs = Some(self.stage.world.step_pairs());
    }

    fn touching(&self) -> usize {
        self.pairs.as_ref().map_or(0, |pairs| pairs.len())
    }
}

impl Answers for World {
    fn answer(&self, question: Question, probe: &Probe) -> f64 {
        probes::answer(self, question, probe)
    }
}
