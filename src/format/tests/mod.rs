mod cells;
mod fuzz;
mod layouts;
mod maps;
mod recordings;
mod ron;
mod round_trips;
mod samples;
mod tables;
mod versions;

#[track_caller]
fn assert_mentions(message: impl ToString, part: &str) {
    let message = message.to_string();
    assert!(message.contains(part), "{message:?} should hold {part:?}");
}
