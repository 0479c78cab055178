// Generated from the crate waymark-api. Rewrite it with `UPDATE_BINDINGS=1 cargo test bindings`.

/**
 * Any text may hold `{{input}}` and `{{secret:name}}`.
 */
export type Action = { "verb": "go", url: string, } | { "verb": "back" } | { "verb": "reload" } | { "verb": "tab", words: string, } | { "verb": "click" } | { "verb": "double_click" } | { "verb": "right_click" } | { "verb": "hover" } | { "verb": "scroll" } | { "verb": "drag" } | { "verb": "press", key: string, } | { "verb": "fill", text: string, } | { "verb": "select", label: string, } | { "verb": "check" } | { "verb": "uncheck" } | { "verb": "upload", path: string, } | { "verb": "read", name: string, form?: ValueForm, } | { "verb": "read_rows", name: string, listing: Listing, } | { "verb": "expect", text: string | null, } | { "verb": "expect_gone" } | { "verb": "expect_url", part: string, } | { "verb": "print", path: string, } | { "verb": "read_download", name: string, } | { "verb": "expect_download", text: string, } | { "verb": "wait" } | { "verb": "each", name: string, listing: Listing, only_new: boolean, } | { "verb": "if", gone: boolean, } | { "verb": "end" } | { "verb": "call", route: string, inputs: { [key in string]: string }, returns: Array<string>, };

export type AddNotifier = { route: string, on: Occasion, to: Receiver, };

export type AgentCall = {
/**
 * Counts from the engine's start.
 */
number: number, task: string, status: Status,
/**
 * The size of the reply.
 */
characters: number, called_at: number, took_ms: number, };

export type Aim = "control" | "value" | "pager";

export type AliasRef = { route: string, wording: string, };

export type Answer = { "kind": "dismiss" } | { "kind": "accept", text: string, } | { "kind": "choose", index: number, } | { "kind": "files", paths: Array<string>, };

export type AnswerQuestion = { screen: number, answer: Answer, };

/**
 * `message` names the cause and the fix.
 */
export type ApiError = { code: ErrorCode, message: string, };

export type ApproveRepairs = { ids: Array<number>, };

export type Author = "waymark" | "agent" | "person";

/**
 * The route still fits its site, and the run failed for the data that it was given.
 */
export type BadData = "absent" | "refused";

export type BatchDetail = {
/**
 * How it stands, as a reply says it.
 */
text: string, rows: Array<BatchRow>,
/**
 * The run of the broken row that waits on its page. Once it is repaired, the batch goes on.
 */
repairable?: number, id: number, route: string, file: string, profile: string, dry_run: boolean, state: BatchState,
/**
 * Why it stopped early, or while it runs, why it rests.
 */
cause: string | null, total: number,
/**
 * With the rehearsed ones.
 */
done: number, failed: number, unknown: number,
/**
 * How many were done before it was last started, and so were not run again.
 */
kept: number, started_at: number, };

/**
 * A file's rows as a batch would run them.
 */
export type BatchPreview = { rows: Array<BatchRow>, at_once: number,
/**
 * Stands for all of its rows.
 */
digest: string,
/**
 * What was guessed or passed over in the file.
 */
remarks: Array<string>, };

export type BatchRow = {
/**
 * Its number in the file.
 */
row: number, inputs: { [key in string]: string },
/**
 * The file's columns in their order. That of an input has no text here.
 */
columns?: Array<[string, string | null]>, state: RowState, cause: string | null, run: number | null,
/**
 * It failed for its own data, and the route needs no repair.
 */
bad_data?: BadData, values: Record<string, unknown>, };

export type BatchState = "running" | "done" | "broken" | "stopped" | "waiting";

export type BatchSummary = { id: number, route: string, file: string, profile: string, dry_run: boolean, state: BatchState,
/**
 * Why it stopped early, or while it runs, why it rests.
 */
cause: string | null, total: number,
/**
 * With the rehearsed ones.
 */
done: number, failed: number, unknown: number,
/**
 * How many were done before it was last started, and so were not run again.
 */
kept: number, started_at: number, };

/**
 * What is absent is as the computer has it.
 */
export type BrowserSetup = {
/**
 * The page's width and height.
 */
window: [number, number] | null,
/**
 * Such as `de-DE`.
 */
locale: string | null,
/**
 * Such as `Europe/Berlin`.
 */
zone: string | null,
/**
 * It runs in a window on the screen.
 */
visible: boolean, };

export type Call = {
/**
 * The job in plain words, or a route's name.
 */
task: string,
/**
 * The name of the route that `task` means. The wording becomes an alias of it.
 */
same_as: string | null, url: string | null, steps: string | null, save: boolean, inputs: { [key in string]: string }, profile: string | null,
/**
 * Asks for this run's result and starts nothing.
 */
run: number | null,
/**
 * Replay only as far as the first step that changes data, and answer `ok`.
 */
dry_run: boolean,
/**
 * The same, but that step is done, and its write is shown and dropped.
 */
rehearse: boolean,
/**
 * Replay once for each row of this file, or of this text of JSON.
 */
each: string | null,
/**
 * The CSV or xlsx file that its values are added to.
 */
append?: string, origin: Origin, dialect?: Dialect, purpose: Purpose,
/**
 * The folder that relative upload paths start from.
 */
folder: string | null,
/**
 * Answer `waiting` if the run is still going after this long. Absent: wait for its end.
 */
patience_ms: number | null, secrets?: { [key in string]: string }, };

/**
 * One of the route's values in a write.
 */
export type Carried = {
/**
 * As the route writes it: `tea`, or `{{amount}}`.
 */
value: string,
/**
 * Where it stood. It may move, but not into another value's place.
 */
field: string, spellings: Array<Spelling>,
/**
 * A step had put it into a control, so a run that skips that step does not need it.
 */
entered: boolean,
/**
 * It is a date that is typed with its day first, or with its month.
 */
day_first: boolean | null, };

/**
 * Why a control is not worked until the person has said so once more.
 */
export type Caution = {
/**
 * As a page view writes it.
 */
control: string,
/**
 * The step has been sent, or perhaps done by hand. Otherwise it is only that it cannot be taken back.
 */
may_repeat: boolean, };

export type Cell = { text: string,
/**
 * The header of the cell's column, or else its class.
 */
slot: string,
/**
 * How many of the record's siblings have the same text.
 */
shared: number,
/**
 * It is a row header, a heading or a link, as the name of a record usually is.
 */
prominent: boolean,
/**
 * It is the wording of a button, which says what can be done and not to whom.
 */
action: boolean, };

export type Change = { kind: RepairKind,
/**
 * The step that broke, as it was.
 */
before: Step,
/**
 * The step that replaces it or goes in front of it. Absent for `drop`.
 */
after: Step | null, };

/**
 * What one MCP client has to be told, in the format of its file.
 */
export type ClientSetup = {
/**
 * As `waymark connect` takes it.
 */
client: string, title: string, file: string, stdio: string,
/**
 * Present while the endpoint listens. It holds the token.
 */
http: string | null, };

export type Concern = {
/**
 * Empty for a recording.
 */
route: string, task: string, } & ({ "kind": "doubt", run: number, profile: string, step: number, intent: string, } | { "kind": "unknown_row", profile: string, key: string, } | { "kind": "run", run: RunSummary, } | { "kind": "retired" } | { "kind": "repairs", first: number, count: number, } | { "kind": "batch", batch: BatchSummary, } | { "kind": "recording", url: string, profile: string, steps: number, } | { "kind": "delivery", delivery: Delivery, } | { "kind": "schedule", id: number, news: string, });

export type ConsoleLine = { at_ms: number, level: string, text: string, };

export type Contract = { writes: Array<LearnedWrite>,
/**
 * The choices of its form that no step has made.
 */
presets: Array<Preset>, };

export type ControlRun = { run: number, command: RunCommand, };

export type Delivery = { id: number, route: string, to: Receiver,
/**
 * What it holds, in a few words.
 */
about: string, state: DeliveryState, tries: number,
/**
 * Why its last try did not work.
 */
problem: string | null, made_at: number, next_at: number | null, };

export type DeliveryState = "waiting" | "delivered" | "failed";

export type Demo = { url: string,
/**
 * The name of the route that has been learned on it.
 */
route: string,
/**
 * Values to run it with.
 */
inputs: { [key in string]: string }, design: DemoDesign,
/**
 * How many meter readings the site has received.
 */
readings: number, };

/**
 * The looks of the demo site, each of which shows one thing that a replay has to cope with.
 */
export type DemoDesign = "original" | "restyled" | "reworked" | "row_gone" | "estimating";

/**
 * How a caller writes its arguments, and so how a reply names them.
 */
export type Dialect = "tool" | "shell";

/**
 * Who may act on a screen. `send_input` and `navigate` are a `conflict` unless it is `person`.
 */
export type Driver = "job" | "person";

/**
 * What becomes of the rows that an earlier batch of the same file has done.
 */
export type EarlierRows = "ask" | "keep" | "repeat";

/**
 * In a `pattern`, `*` stands for a part that varies; in a `text`, `#` stands for a number and `#=` for the same again.
 */
export type Effect = { "kind": "address", pattern: string, } | { "kind": "request", method: string, pattern: string, page: boolean, } | { "kind": "heading", text: string, } | { "kind": "message", text: string, } | { "kind": "confirmation", text: string, } | { "kind": "tab", pattern: string, } | { "kind": "download", extension: string, } | { "kind": "content", format: string, } | { "kind": "changed" } | { "kind": "state", name: string, on: boolean, } | { "kind": "no_objection" } | { "kind": "holds" } | { "kind": "fed_by", method: string, pattern: string, } | { "kind": "in_answer" } | { "kind": "replaces", placeholder: string, };

/**
 * MCP over Streamable HTTP on loopback.
 */
export type Endpoint = { on: boolean,
/**
 * Present while it listens, as is the token.
 */
url: string | null, token: string | null, token_file: string,
/**
 * Why it does not listen although it is on, with the fix.
 */
problem: string | null, };

export type EngineInfo = { version: string, pid: number, home: string,
/**
 * The path of the browser that it would start.
 */
browser: string | null,
/**
 * Why there is none, with the fix.
 */
browser_problem: string | null, profiles: Array<string>, };

/**
 * Front ends branch on this, never on a message.
 */
export type ErrorCode = "invalid" | "not_found" | "conflict" | "storage" | "browser" | "disconnected" | "internal";

/**
 * What the engine tells the clients that have subscribed.
 */
export type Event = { "kind": "routes" } | { "kind": "repairs" } | { "kind": "sites" } | { "kind": "screens" } | { "kind": "jobs" } | { "kind": "agents" } | { "kind": "schedules" } | { "kind": "deliveries" } | { "kind": "batch", batch: BatchSummary, } | { "kind": "run", run: RunSummary, } | { "kind": "step", run: number | null, task: string, of: number, outcome: StepOutcome, } | { "kind": "missed" };

export type ExportFormat = "route" | "playwright";

export type ExportRoute = { route: string, format: ExportFormat, };

export type Exported = {
/**
 * A name to save it under.
 */
file_name: string, text: string,
/**
 * What the text lacks.
 */
notes: Array<string>, };

export type FindLocator = { screen: number,
/**
 * Its `{{inputs}}` take the screen's values.
 */
locator: Locator, };

/**
 * The state of one thing that Waymark needs.
 */
export type Finding = { subject: string, ok: boolean,
/**
 * What was found; if it is not ok, with the fix.
 */
text: string, };

/**
 * An empty text means that the element has no such thing.
 */
export type Fingerprint = { tag: string,
/**
 * The ARIA role, or `text` for an element that has none.
 */
role: string,
/**
 * The accessible name.
 */
name: string,
/**
 * The visible text. Empty for a field.
 */
text: string,
/**
 * The words that introduce a value or an unnamed field, such as a card's caption.
 */
label: string, id: string,
/**
 * The `name` attribute.
 */
field_name: string, test_id: string, classes: Array<string>, href: string, input_type: string, placeholder: string, title: string,
/**
 * The name of the picture in a control that has no words.
 */
icon: string,
/**
 * What its tooltip or its icon calls a control that has no name.
 */
hint: string,
/**
 * What a list shows as chosen, which its name may hold too.
 */
choice: string,
/**
 * It is all that a cell of a table holds.
 */
is_cell: boolean,
/**
 * Its text is data, so it is known as a value is: by its row and its column.
 */
is_data: boolean,
/**
 * Its author named it without its figures.
 */
figures_vary: boolean,
/**
 * What it says and stands among differs from input to input, so only its author's words find it.
 */
goes_by_query: boolean,
/**
 * It lies in a menu or a list of choices.
 */
in_popup: boolean,
/**
 * The rows, cards and list items around it, innermost first.
 */
records: Array<OwnerRecord>,
/**
 * The texts of the box around it, where that has none like it beside it and may be a list's only row.
 */
lone_row: Array<string>,
/**
 * Those texts hold an input, so they are the row's key whatever they look like.
 */
lone_row_exact: boolean,
/**
 * The header of its column.
 */
column: string,
/**
 * The headings above it, nearest first.
 */
sections: Array<Heading>,
/**
 * The dialog that it is in: its title, or else its first words.
 */
dialog: string,
/**
 * `navigation`, `banner`, `main`, `contentinfo` or `complementary`.
 */
landmark: string,
/**
 * The titles or addresses of the frames around it, outermost first.
 */
frames: Array<string>,
/**
 * The text that stands around it.
 */
nearby: string,
/**
 * The names of the nearest other controls. What stood beside it is not it.
 */
peers: Array<string>,
/**
 * Its absolute XPath.
 */
path: string,
/**
 * Its XPath from the nearest id.
 */
id_path: string, bounds: Rect,
/**
 * How many other visible elements have its role and name.
 */
twins: number,
/**
 * Others on the page have the same wording around another number, which makes the number a key.
 */
numbered: boolean,
/**
 * Its name holds an input, so nothing but that name will do.
 */
exact: boolean,
/**
 * The page's `lang`.
 */
language: string,
/**
 * It lies in a closed shadow root, which a page script cannot enter unaided.
 */
closed_root: boolean, };

/**
 * What happened when a schedule was last due.
 */
export type Firing = { at: number, state: RunState,
/**
 * Absent if no run began.
 */
run: number | null,
/**
 * What a person should know: a failure, a repair or a changed value.
 */
news: string | null, };

export type Found = {
/**
 * The first of the routes, if the words are its name.
 */
named: RouteDetail | null,
/**
 * Best first.
 */
routes: Array<RouteSummary>,
/**
 * The sites that the words name.
 */
sites: Array<SiteKnowledge>, };

export type Frame = {
/**
 * From 1. It grows when the picture, the tab or `control` changes.
 */
sequence: number,
/**
 * A JPEG in base64, of any resolution, that shows the whole viewport.
 */
jpeg: string, width: number, height: number,
/**
 * The control of the step that is running.
 */
control: Rect | null, };

export type GetRoute = { route: string,
/**
 * Absent: the newest.
 */
version: number | null, };

export type Heading = { text: string,
/**
 * 1 is the page's own heading. A legend or a region's name counts as 6.
 */
level: number, };

export type HeldWrite = { method: string,
/**
 * Without its query, which may hold a key.
 */
url: string,
/**
 * The route's values in it, by the names of their fields.
 */
carries: Record<string, string>, };

export type Id = { id: number, };

export type ImportPreview = { task: string, url: string,
/**
 * Its steps as step lines.
 */
lines: Array<string>, reach: Reach,
/**
 * Those of `reach.secrets` that no site of `reach.sites` has in this home.
 */
missing_secrets: Array<string>,
/**
 * The name of the route that has its task on its site, with other steps.
 */
replaces: string | null,
/**
 * What is left out or changed on the way in.
 */
notes: Array<string>, };

export type ImportRoute = {
/**
 * For messages, and as the task of a file that names none.
 */
file_name: string,
/**
 * A route file, or the JSON of Chrome's Recorder.
 */
text: string,
/**
 * It may become the next version of the route that has its task on its site.
 */
replace: boolean, };

export type Imported = {
/**
 * The route's name.
 */
name: string, version: number,
/**
 * The route had the file's steps already, so it got no new version.
 */
unchanged: boolean, task: string, url: string,
/**
 * Its steps as step lines.
 */
lines: Array<string>, reach: Reach,
/**
 * Those of `reach.secrets` that no site of `reach.sites` has in this home.
 */
missing_secrets: Array<string>,
/**
 * The name of the route that has its task on its site, with other steps.
 */
replaces: string | null,
/**
 * What is left out or changed on the way in.
 */
notes: Array<string>, };

/**
 * `modifiers` is a sum, as in the DevTools protocol: Alt 1, Control 2, Meta 4, Shift 8.
 * `button` and `buttons` are as in the DOM's `MouseEvent`.
 */
export type InputEvent = { "kind": "move", x: number, y: number, buttons: number, modifiers: number, } | { "kind": "button", x: number, y: number, down: boolean, button: number, clicks: number, modifiers: number, } | { "kind": "wheel", x: number, y: number, delta_x: number, delta_y: number, modifiers: number, } | { "kind": "key", down: boolean, key: string, code: string, key_code: number, text: string, modifiers: number, } | { "kind": "text", text: string, };

export type InputKind = { "type": "text" } | { "type": "number" } | { "type": "date", format: string, } | { "type": "choice", options: Array<string>, } | { "type": "file" };

export type Inspected = { bounds: Rect,
/**
 * As a page view writes it, without the ref: `button "Save"`.
 */
words: string, };

/**
 * A job that is being learned or repaired.
 */
export type JobSummary = { task: string, site: string, profile: string, updated_at: number,
/**
 * As an agent reads it.
 */
ledger: string, };

export type KnownPage = { path: string, title: string, };

export type LearnedWrite = {
/**
 * `SOCKET` for a frame.
 */
method: string, pattern: string,
/**
 * The name of a GraphQL mutation or a JSON-RPC method.
 */
operation: string, carries: Array<Carried>,
/**
 * It had a long token, so one is no sign that its body has been encrypted since.
 */
had_token: boolean,
/**
 * A service worker took it, and sent nothing on.
 */
is_relayed: boolean,
/**
 * Checksums of its fields that hold a code word, such as `intent=draft`. They tell one button's write from the next one's.
 */
codes: { [key in string]: number },
/**
 * The signs by which its answer is judged, such as `json` and `ok=true`.
 */
answer: Array<string>,
/**
 * The shapes of the frames that answered it.
 */
frames: Array<string>, };

export type ListRepairs = { route: string | null,
/**
 * Also those that are no longer pending.
 */
all: boolean, };

export type ListRuns = { route: string | null, state: RunState | null, origin: Origin | null,
/**
 * Only runs with a smaller id, for the next page.
 */
before: number | null,
/**
 * Absent: 100.
 */
limit: number | null, };

/**
 * What tells a list from others.
 */
export type ListShape = { columns: Array<string>,
/**
 * Its columns have headers. A card's parts go by their labels, and some may be missing.
 */
headed: boolean, id: string,
/**
 * The heading of its section, unless that is the page's own.
 */
heading: string,
/**
 * The tag and class of its cards. Empty for a table.
 */
item: string,
/**
 * The columns that hold several texts of a card, as its cards differ in how many they have.
 */
joined?: Array<string>,
/**
 * A page with fewer rows than this is the last. 0 if that is not known.
 */
full_page: number,
/**
 * Its pager stays on offer at the list's end.
 */
pager_idles: boolean, };

/**
 * What a step wants of a list.
 */
export type Listing = {
/**
 * The column that tells the rows apart.
 */
key: string | null, conditions: Array<RowCondition>,
/**
 * It goes on through further pages: by the step's `destination` if it has one, or by what the list offers.
 */
more: boolean, limit: number | null, typed: Array<TypedColumn>,
/**
 * The only columns that its records have, in this order. Empty for all.
 */
picked?: Array<PickedColumn>, dropped?: Array<string>,
/**
 * The list as it was learned. Absent if it has never been seen.
 */
shape: ListShape | null, };

export type Locator = { kind: LocatorKind,
/**
 * For `role`, the role, a space and the name: `button Save`.
 */
value: string, state: LocatorState, };

/**
 * In the order of trust that a new locator starts with.
 */
export type LocatorKind = "test_id" | "link" | "label" | "role" | "placeholder" | "alt" | "title" | "text" | "css";

/**
 * A person's say over a locator's rank.
 */
export type LocatorState = "pinned" | "ranked" | "disabled";

export type Login = { url: string, profile: string | null,
/**
 * The client's variables that name its screen, such as `DISPLAY`.
 */
display: { [key in string]: string }, };

/**
 * A person's word on the rows of a route's loop that are unknown.
 */
export type MarkRows = { route: string,
/**
 * Needed only if a key is unknown in several profiles.
 */
profile: string | null, keys: Array<string>,
/**
 * The site has them. Otherwise the next run does them.
 */
done: boolean, };

export type Navigate = { screen: number, to: Navigation, };

export type Navigation = { "kind": "go", url: string, } | { "kind": "back" } | { "kind": "forward" } | { "kind": "reload" } | { "kind": "tab", id: string, };

export type NextFrame = { screen: number,
/**
 * The `sequence` of the frame that the viewer has. With 0 it always gets one, even of a still page.
 */
after: number, };

export type Nothing = Record<symbol, never>;

export type Notifier = { id: number, route: string, on: Occasion, to: Receiver, };

export type Occasion = "failure" | "change" | "always";

/**
 * The routes that an agent hears of before its first call.
 */
export type Offer = {
/**
 * The most used first.
 */
most_used: Array<RouteSummary>, published: Array<PublishedRoute>, };

export type OpenDemo = {
/**
 * Absent: leave it as it is.
 */
design: DemoDesign | null, };

export type OpenScreen = { route: string, profile: string | null,
/**
 * A picked target has `{{name}}` wherever it holds one of these values.
 */
inputs: { [key in string]: string }, };

/**
 * Which front end asked.
 */
export type Origin = "agent" | "cli" | "studio" | "batch" | "schedule";

/**
 * One of several like things: a row, a card, a list item.
 */
export type OwnerRecord = {
/**
 * Its pieces of text, without the element's own.
 */
cells: Array<Cell>,
/**
 * How many like it stand beside it.
 */
siblings: number, };

/**
 * How the page behaved around a step while it was learned, which tells a replay how patient to be.
 */
export type Pace = {
/**
 * The longest silence before one of its effects, as a debounce makes.
 */
lull_ms: number,
/**
 * How long after its field was set the page had work due, such as handing the text to its form.
 */
defers_ms: number, wiring: Wiring,
/**
 * A later step changed what this one had put into its field, as picking a suggestion does.
 */
transient: boolean,
/**
 * The checksum of the answers that came before its value was read, and left that value alone. 0 for none.
 */
idle_answers: number, };

export type PauseSchedule = { id: number, paused: boolean, };

export type PickForStep = { at: Pointing, step: Step,
/**
 * The steps before it. In a loop, a control of one row stands for that of each.
 */
after: Array<Step>,
/**
 * It is the place to drag to, or the list's pager.
 */
is_destination: boolean, };

export type PickedColumn = { column: string,
/**
 * What the records call it.
 */
name: string | null, };

export type Picture = {
/**
 * A JPEG in base64.
 */
jpeg: string, };

/**
 * Pointing sends nothing to the page, and works whoever drives.
 */
export type Pointing = { screen: number, x: number, y: number, aim: Aim, };

/**
 * What a pending repair may do.
 */
export type Policy = "try" | "ask" | "auto";

/**
 * A box, a group of radio buttons or a list, as the site has set it.
 */
export type Preset = { label: string,
/**
 * Its `name` attribute.
 */
field: string, is_box: boolean,
/**
 * The label of what is chosen. For a box it is `on`, or empty.
 */
chosen: string,
/**
 * The `value` attribute of what is chosen.
 */
value: string,
/**
 * It is a list that stands at its first option.
 */
is_first: boolean, };

export type Proof = {
/**
 * The place of the step whose write it proves, from 1.
 */
step: number,
/**
 * The name of the route that is run.
 */
by: string, };

export type ProposedInput = { step_id: number,
/**
 * The text that it would stand for.
 */
text: string, input: RouteInput, };

export type PublishedRoute = {
/**
 * The name of its tool.
 */
tool: string, typed_inputs: Array<RouteInput>, route: RouteSummary,
/**
 * The names of the values that it reads.
 */
reads: Array<string>,
/**
 * The JSON type of each of them, where that is known.
 */
types: { [key in string]: string },
/**
 * A step changes something on the site.
 */
writes: boolean,
/**
 * A step cannot be taken back.
 */
risky: boolean, };

export type Purpose = "any" | "replay" | "learn" | "sign_in";

/**
 * What the browser would draw outside the page, and so is missing from the frames.
 */
export type Question = { "kind": "alert", message: string, } | { "kind": "confirm", message: string, } | { "kind": "prompt", message: string, suggestion: string, } | { "kind": "select", options: Array<SelectOption>, } | { "kind": "files", multiple: boolean, };

export type RankedLocator = { locator: Locator, hits: number, misses: number, missed_in_a_row: number, last_hit_at: number | null, };

/**
 * As far as its steps say. A site can always lead a browser to another.
 */
export type Reach = { sites: Array<string>,
/**
 * The names of the secrets that it types.
 */
secrets: Array<string>,
/**
 * The paths that it uploads.
 */
files: Array<string>,
/**
 * The paths that it saves files under.
 */
saves?: Array<string>,
/**
 * The routes that it calls, with what it gives them.
 */
calls: Array<string>,
/**
 * The lines of the steps that cannot be taken back.
 */
risky: Array<string>,
/**
 * How many steps have never been done. Their first run accepts whatever confirmation they raise.
 */
unlearned: number, };

/**
 * What one run that ended `done` has read, without its tables and files.
 */
export type Reading = { run: number, started_at: number, profile: string, inputs: { [key in string]: string }, values: Record<string, unknown>,
/**
 * The names whose values differ from those of the last run before it with the same profile and inputs.
 */
changed: Array<string>, };

export type Receiver = { "kind": "webhook", url: string, } | { "kind": "command", line: string, folder: string | null, } | { "kind": "file", path: string, };

export type RecordPointing = { at: Pointing,
/**
 * Reads the value under this name. Absent: expects the text that stands there now.
 */
read_as: string | null, };

/**
 * What a recording holds so far. Any change to it sends `Event::Screens`.
 */
export type Recording = { steps: Array<StepDetail>,
/**
 * What its reads have returned.
 */
values: Record<string, unknown>, proposed_inputs: Array<ProposedInput>,
/**
 * Why the page may not be where the steps have left it, if the recording was taken up again.
 */
caveat: string | null, };

/**
 * A box in CSS pixels.
 */
export type Rect = { x: number, y: number, width: number, height: number, };

export type RedirectRepair = { repair: number, at: Pointing, };

/**
 * What lets a parked run go on.
 */
export type Remedy = { "kind": "point" } | { "kind": "take_over" } | { "kind": "approve", repair: number, } | { "kind": "store_secret", site: string, name: string, };

export type RenameRoute = { route: string, name: string, task: string, };

export type Repair = { id: number,
/**
 * The route's name.
 */
route: string, task: string,
/**
 * The step's place in the route, from 1.
 */
step: number, state: RepairState, change: Change,
/**
 * `change.before` and `change.after` as step lines.
 */
before_line: string, after_line: string | null,
/**
 * Why this control or check was chosen.
 */
reason: string,
/**
 * What the old and the new control have in common, and what not, in words.
 */
agrees: Array<string>, differs: Array<string>, author: Author,
/**
 * What the check saw, in words. Absent if the repair has not been tried.
 */
check_result: string | null, before_picture: number | null, after_picture: number | null,
/**
 * Runs that used it and reached their end.
 */
clean_runs: number, run: number | null, made_at: number, decided_at: number | null,
/**
 * The repair of the same control in another route, which this one is a copy of.
 */
shared_from: number | null,
/**
 * The other pending repairs of that control.
 */
shared_with: Array<SharedRepair>, };

export type RepairByPointing = {
/**
 * The control may send another write than the broken step did.
 */
confirm?: boolean,
/**
 * The `control` of a caution that the person has accepted.
 */
sure_of?: string, screen: number, x: number, y: number, aim: Aim, };

export type RepairKind = "replace" | "check" | "insert" | "drop";

export type RepairState = "pending" | "approved" | "rejected" | "superseded";

export type Reply = { status: Status,
/**
 * The whole reply as an agent reads it, starting with the status and holding the values.
 */
text: string, values: Record<string, unknown>,
/**
 * The route's name, once there is one.
 */
route: string | null, run: number | null,
/**
 * What a rehearsal has kept from leaving.
 */
held?: Array<HeldWrite>,
/**
 * The run failed for its data, and the route needs no repair.
 */
bad_data?: BadData, };

export type ResetDemo = {
/**
 * Learn the route even if the home has it.
 */
relearn: boolean, };

export type RestoreVersion = { route: string, version: number, };

export type Results = { "kind": "run", id: number, value: string | null, } | { "kind": "batch", id: number, };

export type ResumeBatch = { id: number, secrets?: { [key in string]: string }, };

export type Route = {
/**
 * Where it starts.
 */
url: string,
/**
 * The inputs that have a type or a default.
 */
declared: Array<RouteInput>, steps: Array<Step>,
/**
 * Requests that the site makes by itself, as `METHOD pattern`. No step waits for them.
 */
background: Array<string>, browser?: BrowserSetup, };

/**
 * One version of a route, with all that a person reads about it.
 */
export type RouteDetail = {
/**
 * The version that is shown; `version` is the newest.
 */
shown_version: number, url: string, browser?: BrowserSetup,
/**
 * Every input, in the order of its first use.
 */
typed_inputs: Array<RouteInput>, details: Array<StepDetail>, proofs: Array<Proof>,
/**
 * The profile that it was recorded in, where it runs unless another is named.
 */
profile?: string, id: number,
/**
 * Unique in a home.
 */
name: string, task: string, site: string, version: number, steps: number,
/**
 * The names of its `{{inputs}}`, in the order of their first use.
 */
inputs: Array<string>, policy: Policy,
/**
 * Its site was rebuilt, or it was learned anew. It keeps its history and no longer runs.
 */
retired: boolean,
/**
 * Other wordings of its task.
 */
aliases: Array<string>,
/**
 * Agents see it as a tool of its own.
 */
published: boolean, pending_repairs: number,
/**
 * How its last eight runs ended, oldest first.
 */
recent: Array<RunState>, last_run_at: number | null, };

export type RouteInput = { name: string, kind: InputKind,
/**
 * It may be a relative date.
 */
default: string | null, };

/**
 * A route's name, or its task if that names only one.
 */
export type RouteRef = { route: string, };

export type RouteSummary = { id: number,
/**
 * Unique in a home.
 */
name: string, task: string, site: string, version: number, steps: number,
/**
 * The names of its `{{inputs}}`, in the order of their first use.
 */
inputs: Array<string>, policy: Policy,
/**
 * Its site was rebuilt, or it was learned anew. It keeps its history and no longer runs.
 */
retired: boolean,
/**
 * Other wordings of its task.
 */
aliases: Array<string>,
/**
 * Agents see it as a tool of its own.
 */
published: boolean, pending_repairs: number,
/**
 * How its last eight runs ended, oldest first.
 */
recent: Array<RunState>, last_run_at: number | null, };

export type RowCondition = { column: string,
/**
 * It may hold an input.
 */
text: string, negated: boolean, };

export type RowState = "pending" | "running" | "done" | "rehearsed" | "failed" | "unknown";

export type RunCommand = { "kind": "pause" } | { "kind": "step" } | { "kind": "resume" } | { "kind": "run_to", step_id: number, } | { "kind": "stop" };

export type RunDetail = { inputs: { [key in string]: string }, values: Record<string, unknown>,
/**
 * The names in `values` that are paths of downloaded files.
 */
downloads: Array<string>,
/**
 * The steps that it has reached, in order.
 */
steps: Array<StepOutcome>,
/**
 * The reply that it ended with.
 */
reply: string | null,
/**
 * What its lists and loops have left out.
 */
caveats?: Array<string>, id: number, route_id: number, route: string, task: string, site: string, version: number, profile: string, origin: Origin, state: RunState,
/**
 * Why it did not reach its end, in a sentence.
 */
cause: string | null, setback?: Setback, started_at: number,
/**
 * Absent while it is going.
 */
took_ms: number | null, };

export type RunOfCall = { run: number, call: Call, };

/**
 * A program's request to run a published route.
 */
export type RunPublished = { route: string, inputs: { [key in string]: string }, profile: string | null,
/**
 * A request that repeats it gets the first one's run. `conflict` if it asks for something else.
 */
key: string | null,
/**
 * Answer `waiting` if the run is still going after this long.
 */
patience_ms: number, };

export type RunSetup = { inputs: { [key in string]: string }, profile: string | null, };

export type RunState = "running" | "paused" | "done" | "rehearsed" | "broken" | "stopped" | "waiting";

export type RunSummary = { id: number, route_id: number, route: string, task: string, site: string, version: number, profile: string, origin: Origin, state: RunState,
/**
 * Why it did not reach its end, in a sentence.
 */
cause: string | null, setback?: Setback, started_at: number,
/**
 * Absent while it is going.
 */
took_ms: number | null, };

export type SaveRecording = {
/**
 * Its screen.
 */
id: number,
/**
 * Those of the proposed ones that are wanted, with any names and types.
 */
inputs: Array<ProposedInput>, };

export type SaveRoute = { route: string,
/**
 * The version that was edited. If a newer one exists, the answer is a `conflict`.
 */
base_version: number, url: string,
/**
 * The inputs' types and defaults. Absent: as they are.
 */
declared?: Array<RouteInput>,
/**
 * Absent: as it is.
 */
browser?: BrowserSetup,
/**
 * A step with the id 0 is new, and is given an id.
 */
steps: Array<Step>,
/**
 * Starts a rehearsal, which learns the steps that were changed. An input that was a text needs no value.
 */
rehearse_with?: RunSetup, };

export type SaveSchedule = {
/**
 * Absent: a new one.
 */
id: number | null, route: string,
/**
 * A cron pattern, in local time.
 */
when: string,
/**
 * A relative date is worked out anew for each run.
 */
inputs: { [key in string]: string }, profile: string | null,
/**
 * A time that was missed is left out. Otherwise one run makes up for all that were.
 */
skip_missed: boolean,
/**
 * It rehearses the route, and sends nothing. Without inputs, it takes those of the last clean run each time.
 */
rehearse?: boolean,
/**
 * The CSV or xlsx file that its values are added to.
 */
append?: string,
/**
 * It runs a batch of this file's rows that are not done yet.
 */
each?: string,
/**
 * The folder that relative upload paths start from.
 */
folder: string | null, };

export type Schedule = { id: number, route: string, when: string,
/**
 * `when` as a sentence.
 */
when_in_words: string, inputs: { [key in string]: string }, profile: string, skip_missed: boolean, rehearse: boolean, folder: string | null,
/**
 * The CSV or xlsx file that its values are added to.
 */
append?: string,
/**
 * It runs a batch of this file's rows that are not done yet.
 */
each?: string,
/**
 * Absent while it is paused.
 */
next_at: number | null, last: Firing | null, };

/**
 * The tabs of one job, in its profile's browser. Any change to one sends `Event::Screens`.
 */
export type Screen = {
/**
 * Grows with each new screen, and is never given twice by one engine.
 */
id: number, job: ScreenJob, run: number | null,
/**
 * The route's name. Absent while learning or recording.
 */
route: string | null, task: string, profile: string, driver: Driver,
/**
 * In the order in which they opened. Exactly one is current.
 */
tabs: Array<ScreenTab>, can_go_back: boolean, can_go_forward: boolean,
/**
 * What the page is asking. Only a person's own input raises one; a step answers its own.
 */
question: Question | null,
/**
 * A person has worked the page since its run broke, and so may have done the step themselves.
 */
worked_by_hand: boolean, };

export type ScreenJob = "run" | "learning" | "sign_in" | "recording" | "editing";

export type ScreenTab = { id: string, title: string, url: string, current: boolean, };

export type Search = {
/**
 * Words of a task, a route's name, a site or an address. Empty: the most used routes.
 */
words: string, };

export type SecretRef = { site: string, name: string, };

export type SelectOption = { label: string, selected: boolean, disabled: boolean, };

/**
 * The events are sent in order, and the answer comes when the browser has them or has raised a question.
 */
export type SendInput = { screen: number, events: Array<InputEvent>, };

/**
 * The entry that starts the engine when its user logs in.
 */
export type Service = { installed: boolean, file: string, };

export type SetDriver = { screen: number, driver: Driver, };

export type SetEndpoint = { on: boolean,
/**
 * Absent: the one it had last, or a free one.
 */
port: number | null, };

/**
 * Without `was` it adds a fact, and without `fact` it deletes one.
 */
export type SetFact = { site: string, was: string | null, fact: string | null, };

export type SetPolicy = { route: string, policy: Policy, };

export type SetProof = { route: string,
/**
 * From 1. Absent: the route's only write, or all where proofs are taken away.
 */
step: number | null,
/**
 * Absent: none.
 */
by: string | null, };

export type SetPublished = { route: string, published: boolean, };

export type SetSecret = { site: string, name: string, value: string,
/**
 * It is the seed of one-time codes, and is refused if it cannot be one.
 */
totp?: boolean,
/**
 * `value` is a command line that prints it, as a password manager has one.
 */
from_command?: boolean, };

export type SetService = { installed: boolean, };

export type SetSignInRoute = { site: string,
/**
 * Absent: none.
 */
route: string | null, };

/**
 * Why a run did not reach its end, for a person who has buttons and no command line.
 */
export type Setback = {
/**
 * The step that failed, as `Step 3: Pay the bill`.
 */
step: string | null, sentence: string,
/**
 * The step's write has left, and may have taken effect.
 */
was_sent: boolean, remedy: Remedy | null,
/**
 * Why the last try at a repair by pointing came to nothing.
 */
refusal: string | null, bad_data?: BadData, };

/**
 * A person's word on rows that failed or are unknown, or that they have marked before.
 */
export type SettleRows = { batch: number, rows: Array<number>,
/**
 * The site has them. Otherwise they are run when the batch is resumed.
 */
done: boolean, };

export type SharedRepair = { id: number, route: string, step: number, };

/**
 * What was last seen of a profile on a site.
 */
export type SignInState = { profile: string, signed_in: boolean, seen_at: number, };

export type SiteKnowledge = { site: string, facts: Array<string>,
/**
 * Names only.
 */
secrets: Array<string>, pages: Array<KnownPage>, };

export type SiteRef = { site: string, };

export type SiteSummary = { site: string, routes: number,
/**
 * What has been learned about it, such as "needs a sign-in".
 */
facts: Array<string>,
/**
 * Names only. `password@work` is the `password` of the profile `work` alone.
 */
secrets: Array<string>,
/**
 * The name of the route that runs when another meets its sign-in page.
 */
sign_in_route: string | null, sign_ins: Array<SignInState>, };

export type Sketch = {
/**
 * Other ways to name its control, best first, for when its own target fits none or several.
 */
alternatives: Array<string>,
/**
 * What a rehearsal has kept it from sending. More may follow once that is answered, so it is not yet its contract.
 */
held?: Contract, };

export type Spelling = "whole" | "within" | "cents" | "option_value" | "year_first" | "day_first" | "month_first";

export type StartBatch = { route: string,
/**
 * The path of a CSV, xlsx or JSON Lines file; with `text`, only a name for the rows.
 */
file: string, text: string | null,
/**
 * For all rows. A column of the same name goes first.
 */
inputs: { [key in string]: string }, profile: string | null,
/**
 * Absent: as many as suit the route.
 */
at_once: number | null, dry_run: boolean, earlier: EarlierRows, sheet: string | null, encoding: string | null,
/**
 * How the file writes numbers and dates, such as `de` or `en-GB`. Absent: as each column shows.
 */
language?: string, allow_empty: boolean,
/**
 * The CSV or xlsx file that each finished row is added to.
 */
append?: string,
/**
 * A preview's `digest`. It is refused if the rows are no longer those.
 */
previewed?: string, origin: Origin,
/**
 * The folder that relative paths start from.
 */
folder: string | null, secrets?: { [key in string]: string }, };

export type StartRecording = { task: string,
/**
 * As for `Navigation::Go`.
 */
url: string, profile: string | null, };

export type StartRun = { route: string, inputs: { [key in string]: string }, profile: string | null,
/**
 * Pause in front of the step with this id.
 */
pause_before: number | null,
/**
 * Run even though a risky step of the last run may have taken effect. Without it, that is a `conflict`.
 */
restart: boolean, dry_run: boolean, rehearse?: boolean,
/**
 * The full path of the CSV or xlsx file that its values are added to.
 */
append?: string, };

export type StartedBatch = { batch: BatchSummary, remarks: Array<string>, };

export type Status = "done" | "new" | "ok" | "saved" | "broken" | "stopped" | "waiting" | "error";

export type Step = {
/**
 * Unique in its route and kept through edits, so that repairs and records can name the step.
 */
id: number, intent: string, action: Action, target: Target | null,
/**
 * Where a drag ends, or the control that brings a list's further rows.
 */
destination: Target | null,
/**
 * The keys that are held during its click, such as `Control+Shift`.
 */
held_keys?: string,
/**
 * What it types into the prompt that it raises.
 */
answer?: string,
/**
 * Where its download is put.
 */
save_as?: string, check: Array<Effect>,
/**
 * Alerts that the page showed even when the step worked.
 */
tolerated: Array<string>,
/**
 * It cannot be taken back.
 */
risky: boolean,
/**
 * It is skipped when its control is not there.
 */
optional: boolean, pace: Pace,
/**
 * Absent until a run has watched what it sends.
 */
contract?: Contract,
/**
 * It has never been done, and the next run learns it.
 */
sketch?: Sketch, };

export type StepDetail = { step: Step,
/**
 * The step as a step line.
 */
line: string,
/**
 * Each effect of `step.check`, in words.
 */
checks: Array<string>,
/**
 * Each write of its contract, in words.
 */
sends: Array<string>,
/**
 * Best first.
 */
locators: Array<RankedLocator>,
/**
 * Why the step may not replay well.
 */
weakness: string | null, pending_repair: number | null, };

export type StepOutcome = { step_id: number,
/**
 * Its place in the route, from 1.
 */
number: number, intent: string, state: StepState, took_ms: number,
/**
 * What it tried and saw.
 */
log: Array<string>,
/**
 * For a failed step.
 */
expected: string | null, seen: string | null,
/**
 * It would send another write than it did, which its repairer has to confirm.
 */
needs_confirming?: boolean, picture: number | null, };

export type StepState = "running" | "passed" | "healed" | "repaired" | "skipped" | "failed";

export type Target = {
/**
 * The element as a step line writes it: `button "Save"`.
 */
query: string, locators: Array<Locator>,
/**
 * Absent when the element has never been seen; `query` alone finds it then.
 */
fingerprint: Fingerprint | null, };

export type Times = { in_words: string, next_at: Array<number>, };

export type ToolName = { tool: string, };

export type Trace = { waymark_trace: number, task: string, url: string, started_at: number, took_ms: number,
/**
 * Why it did not reach its end.
 */
cause: string | null, steps: Array<TraceStep>, console: Array<ConsoleLine>,
/**
 * Pages, data and scripts, without headers and bodies.
 */
requests: Array<TraceRequest>,
/**
 * The page view at the failure.
 */
page: string | null, };

export type TraceFile = {
/**
 * The full path of a `trace.json`.
 */
path: string, };

export type TraceImage = { path: string,
/**
 * A step's `image`.
 */
image: string, };

export type TraceRequest = { at_ms: number, method: string, url: string, status: number | null,
/**
 * The network's error.
 */
failure: string | null, took_ms: number | null, };

export type TraceStep = { line: string,
/**
 * The task of the called route that it is a step of.
 */
within: string | null, at_ms: number,
/**
 * The name of a JPEG beside the trace.
 */
image: string | null, step_id: number,
/**
 * Its place in the route, from 1.
 */
number: number, intent: string, state: StepState, took_ms: number,
/**
 * What it tried and saw.
 */
log: Array<string>,
/**
 * For a failed step.
 */
expected: string | null, seen: string | null,
/**
 * It would send another write than it did, which its repairer has to confirm.
 */
needs_confirming?: boolean, picture: number | null, };

export type TypedColumn = { column: string, form: ValueForm, };

/**
 * What a value is read as, where that is not its text.
 */
export type ValueForm = { "kind": "number" } | { "kind": "date", format: string | null, } | { "kind": "attribute", name: string, };

export type Version = { version: number, author: Author,
/**
 * What made it, in words: `Learned`, `Repair 4 approved`, `Version 2 restored`.
 */
note: string, saved_at: number, route: Route, };

export type When = { when: string, };

/**
 * Where the page listened for a control's events.
 */
export type Wiring = "nowhere" | "delegated" | "own";

export interface Operations {
  open_demo: { params: OpenDemo; answer: Demo };
  reset_demo: { params: ResetDemo; answer: Demo };
  get_service: { params: Nothing; answer: Service };
  set_service: { params: SetService; answer: Service };
  get_endpoint: { params: Nothing; answer: Endpoint };
  set_endpoint: { params: SetEndpoint; answer: Endpoint };
  renew_token: { params: Nothing; answer: Endpoint };
  list_client_setups: { params: Nothing; answer: Array<ClientSetup> };
  hello: { params: Nothing; answer: EngineInfo };
  stop: { params: Nothing; answer: null };
  diagnose: { params: Nothing; answer: Array<Finding> };
  call: { params: Call; answer: Reply };
  start_run: { params: StartRun; answer: RunSummary };
  control_run: { params: ControlRun; answer: null };
  list_runs: { params: ListRuns; answer: Array<RunSummary> };
  get_run: { params: Id; answer: RunDetail };
  get_picture: { params: Id; answer: Picture };
  get_csv: { params: Results; answer: string };
  list_readings: { params: RouteRef; answer: Array<Reading> };
  list_concerns: { params: Nothing; answer: Array<Concern> };
  lift_doubt: { params: Id; answer: null };
  preview_batch: { params: StartBatch; answer: BatchPreview };
  start_batch: { params: StartBatch; answer: StartedBatch };
  resume_batch: { params: ResumeBatch; answer: StartedBatch };
  await_batch: { params: Id; answer: BatchDetail };
  stop_batch: { params: Id; answer: null };
  settle_rows: { params: SettleRows; answer: BatchSummary };
  list_batches: { params: Nothing; answer: Array<BatchSummary> };
  get_batch: { params: Id; answer: BatchDetail };
  list_schedules: { params: Nothing; answer: Array<Schedule> };
  save_schedule: { params: SaveSchedule; answer: Schedule };
  pause_schedule: { params: PauseSchedule; answer: Schedule };
  delete_schedule: { params: Id; answer: Schedule };
  explain_times: { params: When; answer: Times };
  list_notifiers: { params: Nothing; answer: Array<Notifier> };
  add_notifier: { params: AddNotifier; answer: Notifier };
  delete_notifier: { params: Id; answer: Notifier };
  list_deliveries: { params: Nothing; answer: Array<Delivery> };
  retry_delivery: { params: Id; answer: null };
  list_routes: { params: Nothing; answer: Array<RouteSummary> };
  get_route: { params: GetRoute; answer: RouteDetail };
  save_route: { params: SaveRoute; answer: RouteDetail };
  rename_route: { params: RenameRoute; answer: RouteSummary };
  duplicate_route: { params: RouteRef; answer: RouteSummary };
  delete_route: { params: RouteRef; answer: RouteSummary };
  undelete_route: { params: Id; answer: RouteSummary };
  set_policy: { params: SetPolicy; answer: RouteSummary };
  set_proof: { params: SetProof; answer: RouteDetail };
  list_versions: { params: RouteRef; answer: Array<Version> };
  restore_version: { params: RestoreVersion; answer: RouteDetail };
  export_route: { params: ExportRoute; answer: Exported };
  preview_import: { params: ImportRoute; answer: ImportPreview };
  import_route: { params: ImportRoute; answer: Imported };
  convert_import: { params: ImportRoute; answer: Exported };
  open_trace: { params: TraceFile; answer: Trace };
  get_trace_image: { params: TraceImage; answer: Picture };
  list_repairs: { params: ListRepairs; answer: Array<Repair> };
  get_repair: { params: Id; answer: Repair };
  approve_repair: { params: Id; answer: Repair };
  approve_repairs: { params: ApproveRepairs; answer: Array<Repair> };
  reject_repair: { params: Id; answer: Repair };
  list_jobs: { params: Nothing; answer: Array<JobSummary> };
  remove_alias: { params: AliasRef; answer: RouteSummary };
  set_published: { params: SetPublished; answer: RouteSummary };
  get_offer: { params: Nothing; answer: Offer };
  find_published: { params: ToolName; answer: PublishedRoute | null };
  search: { params: Search; answer: Found };
  run_published: { params: RunPublished; answer: Reply };
  get_published_run: { params: Id; answer: Reply };
  is_run_of_call: { params: RunOfCall; answer: boolean };
  list_agent_calls: { params: Nothing; answer: Array<AgentCall> };
  list_sites: { params: Nothing; answer: Array<SiteSummary> };
  add_site: { params: SiteRef; answer: null };
  forget_site: { params: SiteRef; answer: null };
  set_fact: { params: SetFact; answer: null };
  set_secret: { params: SetSecret; answer: null };
  delete_secret: { params: SecretRef; answer: null };
  set_sign_in_route: { params: SetSignInRoute; answer: null };
  login: { params: Login; answer: null };
  forget_rows: { params: RouteRef; answer: number };
  mark_rows: { params: MarkRows; answer: null };
  list_screens: { params: Nothing; answer: Array<Screen> };
  open_screen: { params: OpenScreen; answer: Screen };
  close_screen: { params: Id; answer: null };
  finish_sign_in: { params: Id; answer: null };
  next_frame: { params: NextFrame; answer: Frame | null };
  set_driver: { params: SetDriver; answer: null };
  send_input: { params: SendInput; answer: null };
  navigate: { params: Navigate; answer: null };
  answer_question: { params: AnswerQuestion; answer: null };
  inspect_point: { params: Pointing; answer: Inspected | null };
  pick_for_step: { params: PickForStep; answer: Step };
  find_locator: { params: FindLocator; answer: Array<Rect> };
  start_recording: { params: StartRecording; answer: Screen };
  get_recording: { params: Id; answer: Recording };
  record_pointing: { params: RecordPointing; answer: null };
  undo_recording: { params: Id; answer: null };
  save_recording: { params: SaveRecording; answer: RouteSummary };
  repair_by_pointing: { params: RepairByPointing; answer: Caution | null };
  accept_by_pointing: { params: Pointing; answer: null };
  redirect_repair: { params: RedirectRepair; answer: Repair };
}
