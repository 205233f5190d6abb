//! The binary, end to end.

mod audit;
mod balance;
mod campaigns;
mod events;
mod exchange;
mod files;
mod json_keys;
mod layers;
mod library;
mod live;
mod manual;
mod people;
mod publish;
mod sandbox;
mod saving;
mod shipped;
mod solve;
mod tuning;
