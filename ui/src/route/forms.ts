// How each kind of action and check is shown in a form. Whether one is valid is for the engine to say.
import type { Action, Aim, Effect, Listing, LocatorKind, Step } from "../backend";

interface ActionForm<A> {
  label: string;
  blank: A;
  /** The property that a person types, and its label. */
  text?: [property: string, label: string];
  /** What to point at, if it has a target. */
  aim?: Aim;
}

const ALL_ROWS: Listing = { key: null, conditions: [], more: false, limit: null, typed: [], shape: null };

export const ACTIONS: { [V in Action["verb"]]: ActionForm<Extract<Action, { verb: V }>> } = {
  click: { label: "Click", blank: { verb: "click" }, aim: "control" },
  fill: { label: "Fill in", blank: { verb: "fill", text: "" }, text: ["text", "Text"], aim: "control" },
  select: {
    label: "Select an option",
    blank: { verb: "select", label: "" },
    text: ["label", "Option"],
    aim: "control",
  },
  check: { label: "Check", blank: { verb: "check" }, aim: "control" },
  uncheck: { label: "Uncheck", blank: { verb: "uncheck" }, aim: "control" },
  press: { label: "Press a key", blank: { verb: "press", key: "Enter" }, text: ["key", "Key"], aim: "control" },
  upload: { label: "Upload a file", blank: { verb: "upload", path: "" }, text: ["path", "File"], aim: "control" },
  hover: { label: "Hover", blank: { verb: "hover" }, aim: "control" },
  scroll: { label: "Scroll to the end", blank: { verb: "scroll" }, aim: "value" },
  double_click: { label: "Double-click", blank: { verb: "double_click" }, aim: "control" },
  right_click: { label: "Right-click", blank: { verb: "right_click" }, aim: "control" },
  drag: { label: "Drag", blank: { verb: "drag" }, aim: "control" },
  read: { label: "Read a value", blank: { verb: "read", name: "value" }, text: ["name", "Read as"], aim: "value" },
  read_rows: {
    label: "Read a table or list",
    blank: { verb: "read_rows", name: "rows", listing: ALL_ROWS },
    text: ["name", "Read as"],
    aim: "value",
  },
  expect: { label: "Expect an element", blank: { verb: "expect", text: null }, text: ["text", "Text"], aim: "value" },
  expect_gone: { label: "Expect it gone", blank: { verb: "expect_gone" }, aim: "value" },
  expect_url: { label: "Expect an address", blank: { verb: "expect_url", part: "" }, text: ["part", "Contains"] },
  expect_download: {
    label: "Expect a text in the download",
    blank: { verb: "expect_download", text: "" },
    text: ["text", "Text"],
  },
  read_download: {
    label: "Read the download",
    blank: { verb: "read_download", name: "text" },
    text: ["name", "Read as"],
  },
  print: { label: "Save the page as a PDF", blank: { verb: "print", path: "" }, text: ["path", "Save as"] },
  wait: { label: "Wait for an element", blank: { verb: "wait" }, aim: "value" },
  go: { label: "Go to an address", blank: { verb: "go", url: "" }, text: ["url", "Address"] },
  back: { label: "Go back", blank: { verb: "back" } },
  reload: { label: "Reload", blank: { verb: "reload" } },
  tab: { label: "Switch tab", blank: { verb: "tab", words: "" }, text: ["words", "Tab"] },
  each: {
    label: "Repeat for each row",
    blank: { verb: "each", name: "row", listing: ALL_ROWS, only_new: false },
    text: ["name", "Key as"],
    aim: "value",
  },
  if: { label: "Only if…", blank: { verb: "if", gone: false }, aim: "control" },
  end: { label: "End", blank: { verb: "end" } },
  call: { label: "Call another route", blank: { verb: "call", route: "", inputs: {}, returns: [] } },
};

/** A new step gets its title from the engine when it is saved. */
export const titleOf = ({ intent, action }: Step) => intent || ACTIONS[action.verb].label;

export const opensBlock = ({ action }: Step) => action.verb === "each" || action.verb === "if";

/** How far each step is indented. */
export function depthsOf(steps: Step[]) {
  let open = 0;
  return steps.map((step) => {
    if (step.action.verb === "end") open = Math.max(0, open - 1);
    return opensBlock(step) ? open++ : open;
  });
}

export const textOf = (value: object, property: string) => String((value as Record<string, unknown>)[property] ?? "");

export function newStep({ blank }: ActionForm<Action>): Step {
  const pace = { lull_ms: 0, defers_ms: 0, wiring: "nowhere", transient: false, idle_answers: 0 } as const;
  return {
    id: 0,
    intent: "",
    action: blank,
    target: null,
    destination: null,
    check: [],
    tolerated: [],
    risky: false,
    optional: false,
    pace,
  };
}

/** `blank` marks the checks that a person can add. */
export const CHECKS: Record<Effect["kind"], { label: string; texts: string[]; blank?: Effect }> = {
  message: { label: "Message appears", texts: ["text"], blank: { kind: "message", text: "" } },
  heading: { label: "Page is headed", texts: ["text"], blank: { kind: "heading", text: "" } },
  address: { label: "Address becomes", texts: ["pattern"], blank: { kind: "address", pattern: "" } },
  request: {
    label: "Request is answered",
    texts: ["method", "pattern"],
    blank: { kind: "request", method: "POST", pattern: "", page: false },
  },
  download: { label: "File is downloaded", texts: ["extension"], blank: { kind: "download", extension: "" } },
  content: { label: "File holds", texts: ["format"] },
  confirmation: { label: "Browser asks", texts: ["text"], blank: { kind: "confirmation", text: "" } },
  tab: { label: "Tab opens at", texts: ["pattern"], blank: { kind: "tab", pattern: "" } },
  changed: { label: "Page changes", texts: [], blank: { kind: "changed" } },
  state: { label: "Control takes its state", texts: [] },
  no_objection: { label: "Page raises no objection", texts: [] },
  holds: { label: "Field holds the value", texts: [] },
  fed_by: { label: "Value comes with", texts: ["method", "pattern"] },
  in_answer: { label: "Answer holds the value", texts: [] },
  replaces: { label: "Value replaces", texts: ["placeholder"] },
};

export const LOCATOR_KINDS: Record<LocatorKind, string> = {
  test_id: "test id",
  link: "link",
  label: "label",
  role: "role",
  placeholder: "placeholder",
  alt: "alt",
  title: "title",
  text: "text",
  css: "css",
};
