//! A small billing site of a made-up power company, with designs that show each side of healing.

mod business;
mod invoices;
mod look;
mod pages;
mod pdf;
mod server;
pub mod story;
#[cfg(test)]
mod tests;

pub use server::{Site, host};
