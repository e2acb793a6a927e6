//! The `.tw` format and gzip, through their public interfaces.

mod damage;
mod gzip;
mod inputs;
mod round_trips;
mod samples;
mod tensors;
