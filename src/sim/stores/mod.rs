//! A game's state. Each store keeps its own in order, and knows no rule about another's.

mod accounts;
mod agenda;
mod ailments;
mod attacks;
mod body;
mod defenders;
mod effects;
mod enemies;
mod heroes;
mod log;
mod maze;
mod ranking;
mod shots;
mod slab;
mod waves;
mod weapons;

pub use accounts::{Accounts, Standing, Tally};
pub use agenda::{Agenda, Cue, Step, Turn, Watching};
pub use ailments::{Ailments, Timer};
pub use attacks::{Attack, Firing, Power};
pub use body::{Body, BodyId, Health};
pub use defenders::{Ally, Boosts, Defender, Defenders, Garrison, Role, Tower};
pub use effects::{EffectSet, Effects};
pub use enemies::{Birth, Crossing, Enemies, Enemy, Lane, Lookout, Motion, Place, Stride};
pub use heroes::Heroes;
pub use log::{Log, News};
pub use maze::{Footprint, Maze};
pub use ranking::{Candidate, Ranking};
pub use shots::{Course, Forecast, Line, Pursuit, Shot, Shots};
pub use slab::{Handle, Slab};
pub use waves::{Spawn, WaveRecord, Waves};
pub use weapons::{Armory, Model, Origin, Weapon};
