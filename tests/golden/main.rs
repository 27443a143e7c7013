//! Hashes over long runs. `tests/platforms` checks the same hashes on other targets.

mod run;

fn check((kinds, golden): (run::Kinds, u64)) {
    let hash = run::hash(kinds).unwrap();
    assert_eq!(hash, golden, "the hash is {hash:#018x}");
}

#[test]
fn convex_shapes_give_the_golden_hash() {
    check(run::GOLDEN[0]);
}

#[test]
fn all_shapes_give_the_golden_hash() {
    check(run::GOLDEN[1]);
}

#[test]
fn scenery_gives_the_golden_hash() {
    check(run::GOLDEN[2]);
}

#[test]
fn sensing_gives_the_golden_hash() {
    check(run::GOLDEN[3]);
}
