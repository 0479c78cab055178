import type { ApiError, ErrorCode } from "./bindings";

export class EngineError extends Error {
  constructor(
    readonly code: ErrorCode,
    message: string,
  ) {
    super(message);
  }
}

export function asEngineError(thrown: unknown): EngineError {
  if (thrown instanceof EngineError) return thrown;
  if (typeof thrown !== "object" || thrown === null) return new EngineError("internal", String(thrown));
  const { code, message } = thrown as Partial<ApiError>;
  return new EngineError(code ?? "internal", message ?? "The engine gave no reason.");
}
