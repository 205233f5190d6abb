//! Players, and the solver. They act through the same actions as a person.

mod entrant;
mod progress;

pub use entrant::{Contestant, Entrant};
pub use progress::Progress;
