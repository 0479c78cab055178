import { setTimeout as sleep } from "node:timers/promises";

/** Long, as a loaded machine is no reason to fail. */
const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 45_000);

type Truthy<T> = Exclude<T, false | null | undefined | "" | 0>;

/** Asks again until the answer is truthy. An error counts as no, and the last is reported. */
export async function until<T>(what: string, look: () => Promise<T> | T): Promise<Truthy<T>> {
  let cause: unknown;
  for (const end = Date.now() + PATIENCE_MS; Date.now() < end; await sleep(40)) {
    try {
      const found = await look();
      if (found) return found as Truthy<T>;
    } catch (error) {
      cause = error;
    }
  }
  throw new Error(`gave up waiting for ${what}`, { cause });
}
