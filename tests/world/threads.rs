//! Steps in a program that has other work for rayon. A step that waited for it would hang here.

use std::sync::{Barrier, Mutex, mpsc};
use std::time::Duration;

use hitgrid::{Body, BodyId, Pose, Shape, World};
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

const SIDE: usize = 200;
const CONTACTS: usize = 2 * SIDE * (SIDE - 1);

/// Enough discs for every phase to ask for help.
struct Lattice {
    world: World,
    ids: Vec<BodyId>,
}

impl Lattice {
    fn new() -> Self {
        let (mut world, disc) = (World::new(), Shape::circle(0.6).unwrap());
        let insert = |_| {
            world
                .insert(Body::new(disc.clone(), Pose::IDENTITY))
                .unwrap()
        };
        let ids = (0..SIDE * SIDE).map(insert).collect();
        Self { world, ids }
    }

    fn step(&mut self, shift: usize) -> usize {
        let position = |index| [index % SIDE + shift, index / SIDE].map(|k| k as f64);
        let positions: Vec<_> = (0..SIDE * SIDE).map(position).collect();
        self.world.set_positions(&self.ids, &positions).unwrap();
        self.world.step().len()
    }
}

fn finishes(work: impl FnOnce(ThreadPool) + Send + 'static) {
    let (done, wait) = mpsc::channel();
    std::thread::spawn(move || {
        work(ThreadPoolBuilder::new().num_threads(4).build().unwrap());
        done.send(())
    });
    wait.recv_timeout(Duration::from_secs(120)).unwrap();
}

#[test]
fn a_step_finishes_while_every_other_worker_is_busy() {
    finishes(|pool| {
        let (all_busy, stepped) = (Barrier::new(4), Barrier::new(4));
        pool.broadcast(|worker| {
            all_busy.wait();
            if worker.index() == 0 {
                assert_eq!(Lattice::new().step(0), CONTACTS);
            }
            stepped.wait();
        });
    });
}

#[test]
fn jobs_may_share_a_world_behind_a_mutex() {
    finishes(|pool| {
        let lattice = Mutex::new(Lattice::new());
        let step = |job| assert_eq!(lattice.lock().unwrap().step(job), CONTACTS);
        pool.install(|| (0..24).into_par_iter().with_max_len(1).for_each(step));
    });
}
