import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { program } from "./studio";

/** Calls `waymark_run` as an agent does, over MCP, and returns the reply. */
export async function callAsAgent(env: NodeJS.ProcessEnv, args: object): Promise<string> {
  const server = spawn(program("waymark"), ["mcp"], { env, stdio: ["pipe", "pipe", "inherit"] });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo } });
  try {
    for await (const line of createInterface(server.stdout)) {
      const { id, result, error } = JSON.parse(line);
      if (error) throw new Error(error.message);
      if (id === 2) return result.content[0].text;
      if (id !== 1) continue;
      send({ method: "notifications/initialized" });
      send({ id: 2, method: "tools/call", params: { name: "waymark_run", arguments: args } });
    }
    throw new Error("the MCP server ended without an answer");
  } finally {
    server.stdin.end();
  }
}
