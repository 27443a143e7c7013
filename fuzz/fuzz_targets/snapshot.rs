//! Any state behind a sound header and checksum is refused, or gives a world that saves and steps.
#![no_main]

use hitgrid::World;

libfuzzer_sys::fuzz_target!(|state: &[u8]| {
    let _ = World::from_bytes(state);
    for version in [1_u32, 2] {
        let (version, length) = (version.to_le_bytes(), (state.len() as u64).to_le_bytes());
        let mut bytes = [&b"hitgrid\0"[..], &version, &length, state].concat();
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        if let Ok(mut world) = World::from_bytes(&bytes) {
            let saved = world.to_bytes();
            let mut again = World::from_bytes(&saved).unwrap();
            assert_eq!(again.to_bytes(), saved);
            assert_eq!(world.events(), again.events());
            assert_eq!(world.try_step(), again.try_step());
            assert_eq!(world.events(), again.events());
        }
    }
});
