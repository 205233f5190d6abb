//! The binary, end to end.

mod campaigns;
mod exchange;
mod files;
mod layers;
mod library;
mod sandbox;
mod solve;
