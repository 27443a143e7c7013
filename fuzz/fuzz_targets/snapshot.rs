//! Any state behind a sound header and checksum is refused, or gives a world that saves and steps.
#![no_main]

use hitgrid::World;

libfuzzer_sys::fuzz_target!(|state: &[u8]| {
    let _ = World::from_bytes(state);
    let length = (state.len() as u64).to_le_bytes();
    let mut bytes = [b"hitgrid\0\x01\0\0\0", &length[..], state].concat();
    bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
    if let Ok(mut world) = World::from_bytes(&bytes) {
        let mut again = World::from_bytes(&world.to_bytes()).unwrap();
        assert_eq!(world.events(), again.events());
        assert_eq!(world.step(), again.step());
        assert_eq!(world.events(), again.events());
    }
});
