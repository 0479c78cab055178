//! The names and values of the fields by which an answer says how it went.

use crate::words::phrases::Phrases;

pub static ERROR: Phrases = Phrases::new(
    "error errors err exception fault usererrors errorcode errcode errormessage errmsg errno",
);

pub static SUCCESS: Phrases =
    Phrases::new("ok success successful succeeded issuccess saved accepted");

pub static OUTCOME: Phrases =
    Phrases::new("status code statuscode result resultcode retcode ret outcome");

pub static KIND: Phrases = Phrases::new("type event kind");

pub static REASON: Phrases =
    Phrases::new("message msg reason detail description errormessage errmsg");

pub static REFUSED: Phrases = Phrases::new(
    "error failed failure fail denied declined rejected refused invalid forbidden unauthorized nack",
);
