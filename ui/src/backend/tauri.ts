import { Channel, type InvokeArgs, invoke } from "@tauri-apps/api/core";
import { open, save } from "@tauri-apps/plugin-dialog";
import { readFile, writeTextFile } from "@tauri-apps/plugin-fs";
import type { Event, Frame, NextFrame, Operations } from "./bindings";
import { asEngineError, EngineError } from "./errors";

export type Method = keyof Operations;
export type ParamsOf<M extends Method> = Operations[M]["params"];
export type AnswerOf<M extends Method> = Operations[M]["answer"];

/** What the shell says of its connection, and the engine's events. */
export type News = { kind: "connected" } | { kind: "disconnected"; reason: string } | { kind: "event"; event: Event };

export type LiveFrame = Omit<Frame, "jpeg"> & { picture: Blob };

function command<T>(name: string, args?: InvokeArgs): Promise<T> {
  return invoke<T>(name, args).catch((thrown) => Promise.reject(asEngineError(thrown)));
}

export function request<M extends Method>(method: M, params: ParamsOf<M>): Promise<AnswerOf<M>> {
  return command("request", { request: { method, params } });
}

/** The bytes are the length of a JSON header, the header, and the JPEG. There are none if nothing changed. */
export async function nextFrame(wanted: NextFrame): Promise<LiveFrame | null> {
  const bytes = new Uint8Array(await command<ArrayBuffer>("frame", { wanted }));
  if (bytes.length === 0) return null;
  const end = 4 + new DataView(bytes.buffer).getUint32(0);
  const header = JSON.parse(new TextDecoder().decode(bytes.subarray(4, end)));
  return { ...header, picture: new Blob([bytes.subarray(end)], { type: "image/jpeg" }) };
}

export function listen(hear: (news: News) => void): Promise<void> {
  return command("listen", { channel: new Channel(hear) });
}

/** Asks where to save it. The answer is the path, or nothing if the person declined. */
export async function saveText(name: string, text: string): Promise<string | null> {
  const path = await save({ defaultPath: name });
  if (path) await writeTextFile(path, text);
  return path;
}

export async function chooseFiles(multiple: boolean): Promise<string[]> {
  return [(await open({ multiple })) ?? []].flat();
}

export function chooseFile(name: string, extensions: string[]): Promise<string | null> {
  return open({ filters: [{ name, extensions }] });
}

const LARGEST_TEXT = 2 << 20;

/** A file that the person has chosen, in UTF-8 or the UTF-16 that Windows writes. */
export async function readText(path: string): Promise<string> {
  const bytes = await readFile(path);
  if (bytes.length > LARGEST_TEXT) throw new EngineError("invalid", `${path} is over 2 MB. Choose a route file.`);
  const encoding = bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8";
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch {
    throw new EngineError("invalid", `${path} is not text. Save it as UTF-8.`);
  }
}

/** Opens a real browser window, and answers when the person has closed it. */
export function login(url: string, profile: string | null): Promise<void> {
  return command("login", { url, profile });
}

/** With `reveal`, shows the file in its folder instead. `cell` is its place in a table. */
export function openDownload(
  run: number,
  name: string,
  reveal: boolean,
  cell?: [row: number, column: string],
): Promise<void> {
  return command("open_download", { run, name, reveal, cell });
}
