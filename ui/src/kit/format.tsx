import { useSyncExternalStore } from "react";
import { type Author, type Origin, type RunSummary, withoutCommands } from "../backend";

export const AUTHORS: Record<Author, string> = { waymark: "Waymark", agent: "an agent", person: "a person" };
export const ORIGINS: Record<Origin, string> = {
  agent: "Agent",
  cli: "Command line",
  studio: "Studio",
  batch: "Batch",
  schedule: "Schedule",
};

export function duration(ms: number) {
  if (ms < 1000) return `${ms} ms`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${(ms / 1000).toFixed(1)} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** The engine quotes a page's words as JSON does, which keeps an agent from taking them for its own. */
export const readable = (text: string) =>
  text.replace(/"((?:[^"\\]|\\.)*)"/g, (_, words: string) => {
    const plain = words.replace(/\\(["\\nrt])/g, (_, sign: string) => ('"\\'.includes(sign) ? sign : " "));
    return `“${plain.replace(/"([^"]*)"/g, "‘$1’")}”`;
  });

/** The engine's phrases start in lower case. One that starts with a host or a name is left as it is. */
export const sentence = (phrase: string) =>
  readable(withoutCommands(phrase)).replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase());

/** Why a run did not reach its end, if it did not. */
export const whyOf = ({ setback, cause }: RunSummary) =>
  setback ? [setback.step, sentence(setback.sentence)].filter(Boolean).join(" · ") : cause && sentence(cause);

export const count = (n: number, noun: string) => `${n.toLocaleString()} ${noun}${n === 1 ? "" : "s"}`;

/** Whether every word of a search occurs in the text. */
export function matches(search: string, text: string) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}

const MINUTE = 60_000;
const DAY_AND_TIME = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "medium" });

const WEEKDAY_AND_TIME = new Intl.DateTimeFormat(undefined, {
  weekday: "short",
  day: "numeric",
  month: "short",
  year: "numeric",
  hour: "numeric",
  minute: "2-digit",
});

export const moment = (at: number) => WEEKDAY_AND_TIME.format(at);
export const fileName = (path: string) => path.split(/[\\/]/).at(-1) ?? path;

function everyMinute(tick: () => void) {
  const timer = setInterval(tick, MINUTE);
  return () => clearInterval(timer);
}

function ago(at: number) {
  const minutes = Math.floor((Date.now() - at) / MINUTE);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440 ? `${Math.floor(minutes / 60)} h ago` : `${count(Math.floor(minutes / 1440), "day")} ago`;
}

export function Ago({ at }: { at: number }) {
  const words = useSyncExternalStore(everyMinute, () => ago(at));
  return (
    <time dateTime={new Date(at).toISOString()} title={DAY_AND_TIME.format(at)} className="whitespace-nowrap">
      {words}
    </time>
  );
}
