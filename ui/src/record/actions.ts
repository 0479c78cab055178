import { request, type StartRecording } from "../backend";
import { reread } from "../data/queries";
import { show } from "../state/navigation";

/** Begins a recording, or takes up one that was cut off, and shows it. */
export async function record(start: StartRecording) {
  const { id } = await request("start_recording", start);
  await Promise.all([reread("list_screens"), reread("list_concerns")]);
  show({ kind: "screen", id });
}
