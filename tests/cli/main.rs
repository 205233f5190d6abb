//! The binary, end to end.

mod balance;
mod campaigns;
mod exchange;
mod files;
mod json_keys;
mod layers;
mod library;
mod manual;
mod sandbox;
mod saving;
mod shipped;
mod solve;
