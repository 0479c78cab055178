// All that the interface knows of the world outside it.
export type * from "./bindings";
export * from "./errors";
export * from "./tauri";
