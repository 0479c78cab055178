import { Channel, type InvokeArgs, invoke } from "@tauri-apps/api/core";
import { open, save } from "@tauri-apps/plugin-dialog";
import { writeTextFile } from "@tauri-apps/plugin-fs";
import type { Event, Frame, NextFrame, Operations } from "./bindings";
import { asEngineError } from "./errors";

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

/** A file that the person has chosen. */
export function readText(path: string): Promise<string> {
  return command("read_text", { path });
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
