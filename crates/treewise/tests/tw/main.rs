//! The `.tw` format and gzip, through their public interfaces.

mod damage;
mod deltas;
mod gzip;
mod inputs;
mod layouts;
mod round_trips;
mod samples;
mod tensors;
