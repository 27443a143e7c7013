//! One hash over a long run. `tests/platforms` checks the same hash on other targets.

mod run;

#[test]
fn the_run_has_the_golden_hash() {
    let hash = run::hash().unwrap();
    assert_eq!(hash, run::GOLDEN, "the hash is {hash:#018x}");
}
