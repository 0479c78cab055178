import type { ApiError, ErrorCode } from "./bindings";

const QUOTED = /"(?:[^"\\]|\\.)*"/g;
const SENTENCE = /(?:"(?:[^"\\]|\\.)*"|.)+?(?:\.\s+|$)/gs;
const COMMAND = /\bwaymark [a-z]|\s--[a-z]|WAYMARK_[A-Z]|\b[Ss]end (look|restart|relearn)\b/;

/** The engine gives every front end the same message: its cause, and then what to type. Here nobody types. */
export function withoutCommands(message: string) {
  const [cause = "", ...advice] = message.match(SENTENCE) ?? [];
  const kept = advice.filter((sentence) => !COMMAND.test(sentence.replace(QUOTED, "")));
  return [cause.replace(/: waymark [^"]*$/, ". "), ...kept].join("").trimEnd();
}

export class EngineError extends Error {
  /** All that the engine has said, if that is more than `message`. */
  readonly details: string | null;

  constructor(
    readonly code: ErrorCode,
    said: string,
  ) {
    super(withoutCommands(said));
    this.details = this.message === said ? null : said;
  }
}

export function asEngineError(thrown: unknown): EngineError {
  if (thrown instanceof EngineError) return thrown;
  if (typeof thrown !== "object" || thrown === null) return new EngineError("internal", String(thrown));
  const { code, message } = thrown as Partial<ApiError>;
  return new EngineError(code ?? "internal", message ?? "The engine gave no reason.");
}
