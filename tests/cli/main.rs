//! The binary, end to end.

mod campaigns;
mod exchange;
mod files;
mod library;
mod sandbox;
