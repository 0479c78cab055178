//! Every wait and time limit of a step, a job and the live view, each with its reason.
//!
//! Names that end in `_MS` are compared with the page's clock, in milliseconds. "Quiet" is time in which the
//! page has neither changed nor waited for a request of its own.

use std::time::Duration;

const fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

const fn seconds(count: u64) -> Duration {
    Duration::from_secs(count)
}

// A step's deadline, which is the setting `step_timeout_s`

/// The share of its time after which a step says what is wrong, before the deadline says only that it is late.
pub const NEARLY_OVER: f64 = 0.8;
/// A download may take this many times as long as any other step.
pub const DOWNLOAD_FACTOR: u32 = 20;
/// Changes in a page send no event, so a waiting step looks again: soon at first, and less often later.
pub const FIRST_LOOK: Duration = millis(4);
pub const SLOWEST_LOOK: Duration = millis(60);
/// A shorter wait is not worth a line in the step's log.
pub const LOGGED_WAIT: Duration = millis(300);

// Whether the page is quiet

/// A request for data that stays open longer than this is a channel, and no question.
pub const CHANNEL_MS: f64 = 12_000.0;
/// The same for one that a page opens as it loads, and for one that an action opens while learning.
pub const LOADING_CHANNEL_MS: f64 = 3000.0;
pub const ACTION_CHANNEL_MS: f64 = 10_000.0;
/// Redraws and spinners count for this long after the last request. Beyond it they are the page's way.
pub const RESTLESS_MS: f64 = 8000.0;
pub const RESTLESS_LEARNING_MS: f64 = 2500.0;
/// Time for a page to use an answer that has arrived, before the next action is sent.
pub const USE_ANSWER_MS: f64 = 25.0;
/// Quiet after which what was opened, closed or scrolled to has appeared or gone.
pub const APPEAR_MS: f64 = 150.0;
/// A page needs a moment to begin that.
pub const BEGIN_TO_APPEAR: Duration = millis(30);
/// The protocol may tell of an answer this much later than the page has had it.
pub const STATUS_TOLD: Duration = millis(300);

/// How long an answer may fall silent and still be taken to go on: one of unknown length, which the page may
/// never read, and one that says that more is to come.
pub const STREAM_PAUSE_MS: f64 = 3000.0;
pub const LONG_STREAM_PAUSE_MS: f64 = 12_000.0;
/// Frames that come later than this after the one that was sent are the site's own news, unless they are awaited.
pub const FIRST_FRAMES_MS: f64 = 1500.0;

/// A step that waits although the network has been idle for this long may be waiting for a picture that is held.
pub const PICTURES_MISSED_MS: f64 = 40.0;
/// The same for a page whose network is never idle.
pub const LONGEST_PICTURE_HOLD_MS: f64 = 500.0;

// Finding a control

/// Quiet after which the page is complete, so that a changed control may stand in for the old one.
pub const COMPLETE_MS: f64 = 350.0;
/// Quiet after which a control, a list or a list's next page is not coming.
pub const ABSENT_MS: f64 = 2000.0;
/// The same for an optional step's control, and for what an `if` asks about. Both are often not there.
pub const OPTIONAL_MS: f64 = 500.0;
pub const CONDITION_MS: f64 = 700.0;
/// The most that a step's learned lull adds to those.
pub const LONGEST_LULL_MS: f64 = 4000.0;
/// The same for a target as its author wrote it. The author is there to be told.
pub const WRITTEN_TARGET_MS: f64 = 1500.0;
/// Quiet that a page is given before it is first shown, or before a written step is fitted to it.
pub const FIRST_VIEW_MS: f64 = 250.0;
/// Quiet after which a page has shown whether it wants a sign-in, and after which it is not going to.
pub const SIGN_IN_SHOWN_MS: f64 = 400.0;
pub const SIGN_IN_UNDECIDED_MS: f64 = 1500.0;

// Aiming and sending

/// How long a quiet page is given to enable, show or uncover a control, or to listen to it.
pub const READY_MS: f64 = 2500.0;
/// How long a toast or a tooltip that covers a control is given to go.
pub const TOAST_MS: f64 = 12_000.0;
/// A page that is older than this has loaded its scripts, even if it never comes to rest.
pub const SCRIPTS_LOADED_MS: f64 = 10_000.0;
/// How long a quiet page is given to offer an option, and to open a file chooser.
pub const OPTION_MS: f64 = 1000.0;
pub const FILE_CHOOSER_MS: f64 = 1500.0;
/// What was seen of a field stands for about as long as asking again would take.
pub const GLANCE_IS_FRESH: Duration = millis(3);
/// A second try types as slowly as a quick person does, for masks that work on a timer.
pub const KEY_PAUSE: Duration = millis(25);
/// Between the moves of a drag, for a page that follows it on a timer.
pub const DRAG_PAUSE: Duration = millis(60);
/// A field that a script controls may show its new state only after its next redraw.
pub const FIELD_REDRAW: Duration = millis(250);
/// Quiet after which a switch that waits for its server is not going to move.
pub const SWITCH_MS: f64 = 500.0;
/// How long a page that is asked for is given to replace the old one, which a download never does.
pub const COMMIT_MS: f64 = 100.0;
/// Writes are still dropped for this long after a banner was closed, as a page may report that on a timer.
pub const DISMISSAL_MS: f64 = 400.0;
/// A one-time code with less time left could run out before it is sent.
pub const SHORTEST_CODE_LIFE: Duration = seconds(2);

// Judging

/// The most time between an answer and the redraw that it is taken to have caused.
pub const FED_WITHIN_MS: f64 = 400.0;
/// Silence after which a value that was not rewritten is taken to have stayed the same.
pub const SAME_VALUE_MS: f64 = 2500.0;
/// How long a request that was not learned may hold up a read.
pub const OTHER_REQUEST_MS: f64 = 8000.0;
/// The longest between two beats of a figure that counts up.
pub const BEAT_MS: f64 = 70.0;
/// The page's clock is rounded, and the network's is not.
pub const CLOCK_SLACK_MS: f64 = 3.0;
/// A request that leaves this soon after an action is the action's, even if the page also polls that address.
pub const OWN_REQUEST_MS: f64 = 60.0;
/// A redraw within this time of typing is the field's own, and no answer to it.
pub const OWN_REDRAW_MS: f64 = 120.0;
/// Silence after which a spinner is taken to be the page's way, and no sign of work.
pub const BUSY_PATIENCE_MS: f64 = 12_000.0;
/// Time for a page to renew a token and try again.
pub const RENEWAL_MS: f64 = 600.0;
/// Silence after which an effect that has not come is taken not to be coming.
pub const PATIENCE_MS: f64 = 1200.0;
/// The same, for a step that commits and would otherwise fail.
pub const LONG_PATIENCE_MS: f64 = 3000.0;
/// Time for a page to show an answer that has arrived.
pub const DRAW_MS: f64 = 120.0;
/// Redraws count for this long after the last request, or a page that never rests would keep a step waiting for ever.
pub const RESTLESS_CHECK_MS: f64 = 6000.0;

/// Silence after which the frames that answered a step while learning are not coming.
pub const FRAMES_MS: f64 = 8000.0;
/// The longest that a replay waits for what a page puts off when a field is set.
pub const LONGEST_DEFERRAL_MS: f64 = 2500.0;
/// A timer fires a little late, and its request is told of later still.
pub const TIMER_SLACK_MS: f64 = 40.0;

// Learning

/// Quiet that ends the watch over an action. Typing is given longer, as searches wait for a pause in it.
pub const WATCH_MS: f64 = 350.0;
pub const WATCH_TYPING_MS: f64 = 550.0;
/// How long after an action a value or a last step is given to show that there was more to come.
pub const AFTERMATH_MS: f64 = 1200.0;
/// A write that leaves up to this long after an action, as an autosave does, belongs to that action.
pub const LATE_WRITE_MS: f64 = 6000.0;
/// A page that never comes to rest is read all the same after this long.
pub const READ_ANYWAY: Duration = seconds(4);

// Values and lists

/// How long a quiet page is given to meet an `expect`. One that was quiet before still gets all but the head start.
pub const EXPECT_MS: f64 = 2500.0;
pub const EXPECT_HEAD_START_MS: f64 = 500.0;
/// New requests put a read off for no longer than this, as some pages never stop sending them.
pub const NEW_REQUESTS: Duration = seconds(3);
/// Quiet after which a list's rows have all been drawn, and after which one with none, or none further, stays so.
pub const ROWS_DRAWN_MS: f64 = 120.0;
pub const NO_ROWS_MS: f64 = 700.0;

// Jobs

/// A result that nobody has fetched for this long is no longer news.
pub const KEPT_UNDELIVERED: Duration = seconds(15 * 60);
/// How long a window is kept after its job has ended, and while its job waits for someone.
pub const KEPT_ENDED: Duration = seconds(60);
pub const KEPT_UNFINISHED: Duration = seconds(60 * 60);
/// How often unused windows are closed, and waiting runs are looked at.
pub const SWEEP_EVERY: Duration = seconds(3);
/// Lets a cancelled run write down how far it came before the engine ends.
pub const LAST_TURN: Duration = seconds(2);
/// A running browser writes web storage down a second after it has changed, and a copy of its profile waits for that.
pub const STORAGE_WRITTEN: Duration = millis(1500);
/// The browser of an engine that was killed may write into its profile for this long.
pub const ORPHAN_ENDS: Duration = seconds(5);
/// A page that gives no view in this time is stuck, and a reply must not wait for it.
pub const VIEW_LIMIT: Duration = seconds(8);
/// A picture is never worth holding a step up for longer.
pub const PICTURE_LIMIT: Duration = seconds(3);

// The live view and recording

/// A page that a person is looking at answers in this time, or is stuck.
pub const PAGE_LIMIT: Duration = seconds(10);
/// The browser itself answers for tabs and history, however busy the page is.
pub const BROWSER_LIMIT: Duration = seconds(1);
/// How long a request for the next frame waits for one.
pub const FRAME_WAIT: Duration = seconds(1);
/// How often a change of tab, control, title or driver is looked for, as no event tells of them.
pub const SCREEN_LOOK: Duration = millis(50);
/// A page that is slower to say where things are does not hold its frames up.
pub const MEASURING_LIMIT: Duration = millis(60);
/// How long the secrets to paint over are used before they are read again.
pub const SECRETS_KEPT: Duration = seconds(2);
/// A page that was opened for pointing is closed once nobody has looked at it for this long.
pub const KEPT_UNWATCHED: Duration = seconds(120);
/// A person's next input waits at most this long for the last step's answers, so that each gets its own effects.
pub const HANDOVER: Duration = millis(400);
pub const HANDOVER_QUIET_MS: f64 = 30.0;
/// A page takes a moment to act on a person's answer, and is not at rest before that.
pub const REACTION: Duration = millis(350);
/// A window for signing in by hand is closed after this long.
pub const LONGEST_LOGIN: Duration = seconds(60 * 60);
/// A viewer that has not asked for a frame for this long has gone.
pub const WATCHED_FOR: Duration = seconds(3);
