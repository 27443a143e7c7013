//! Any bytes are refused with a place, or give a scene that saves, loads again, steps and draws.
#![no_main]

use hitgrid::Scene;
use hitgrid::draw::{Drawing, Options};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match Scene::from_json(bytes) {
        Err(error) => assert!(error.line() <= bytes.len() + 1 && error.column() <= bytes.len() + 1),
        Ok(scene) => {
            assert_eq!(Scene::from_json(scene.to_json()).as_ref(), Ok(&scene));
            let mut world = scene.to_world().unwrap();
            let contacts = world.step();
            let svg = Drawing::new(&world, &contacts, Options::new()).to_svg();
            assert!(!svg.contains("NaN"));
        }
    }
});
