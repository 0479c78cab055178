import { type InputEvent, request } from "../backend";
import { attempt } from "../state/toasts";

/** Sends input in order, one request at a time. While one is under way, moves and wheel turns are merged. */
export function inputQueue(screen: number) {
  const waiting: InputEvent[] = [];
  let sending = false;

  async function drain() {
    sending = true;
    while (waiting.length > 0) {
      const events = waiting.splice(0);
      const sent = request("send_input", { screen, events });
      // A lost move is not worth a message.
      await (events.every(({ kind }) => kind === "move") ? sent.catch(() => {}) : attempt(sent));
    }
    sending = false;
  }

  return (event: InputEvent) => {
    const last = waiting.at(-1);
    if (last?.kind === "wheel" && event.kind === "wheel") {
      last.delta_x += event.delta_x;
      last.delta_y += event.delta_y;
    } else if (last?.kind === "move" && event.kind === "move") {
      Object.assign(last, event);
    } else {
      waiting.push(event);
    }
    if (!sending) drain();
  };
}
