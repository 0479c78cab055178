//! The real `waymark` and a real browser, on sites that the tests serve themselves.

mod accounts;
mod bad_input;
mod batch_control;
mod batches;
#[cfg(target_os = "linux")]
mod benchmarks;
mod browser_setup;
mod calls;
mod contracts;
mod course;
mod deliveries;
mod demo;
mod distant_sites;
#[cfg(target_os = "linux")]
mod doubt;
mod dropped_writes;
mod dry_runs;
mod edits;
mod faults;
mod flow;
#[cfg(target_os = "linux")]
mod kills;
mod learning;
mod ledger;
mod lists;
#[cfg(target_os = "linux")]
mod outsiders;
mod paced_batches;
mod pagers;
#[cfg(target_os = "linux")]
mod proofs;
#[cfg(target_os = "linux")]
mod real_computers;
mod recordings;
#[cfg(target_os = "linux")]
mod rehearsal_commands;
mod rehearsed_steps;
mod released;
mod repairs;
mod rest;
mod restart;
mod saved_files;
mod schedules;
mod secrets;
mod sent_once;
mod shared_repairs;
mod sign_ins;
#[cfg(target_os = "linux")]
mod soak;
mod sockets;
mod suite;
mod support;
mod transfer;
mod unattended_chore;
mod unseen_writes;
mod widgets;
