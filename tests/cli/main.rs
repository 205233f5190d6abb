//! The binary, end to end.

mod balance;
mod campaigns;
mod exchange;
mod files;
mod layers;
mod library;
mod sandbox;
mod shipped;
mod solve;
