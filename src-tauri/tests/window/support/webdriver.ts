// The few WebDriver commands that are needed, against WebKitWebDriver.

import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { until } from "./until";

export interface Point {
  x: number;
  y: number;
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

export class WebDriver {
  private session = "";

  private constructor(
    private readonly server: ChildProcess,
    private readonly address: string,
  ) {}

  static async start(env: NodeJS.ProcessEnv): Promise<WebDriver> {
    const port = await freePort();
    const server = spawn("WebKitWebDriver", [`--port=${port}`], {
      env: { ...env, TAURI_WEBVIEW_AUTOMATION: "true" },
      stdio: "ignore",
    });
    const driver = new WebDriver(server, `http://127.0.0.1:${port}`);
    await until("WebKitWebDriver to listen", () => driver.send("GET", "/status"));
    return driver;
  }

  async send<T>(method: string, path: string, body?: object): Promise<T> {
    const answer = await fetch(this.address + this.session + path, { method, body: body && JSON.stringify(body) });
    const { value } = await answer.json();
    if (!answer.ok) throw new Error(`${path}: ${value.error}: ${value.message}`);
    return value;
  }

  async open(binary: string): Promise<void> {
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary }, timeouts: { script: 90_000 } } };
    this.session = `/session/${(await this.send<{ sessionId: string }>("POST", "/session", { capabilities })).sessionId}`;
  }

  /** Runs the function in the window. It can use nothing from around it. */
  async run<A extends unknown[], T>(work: (...parts: A) => T, ...args: A): Promise<Awaited<T>> {
    const script = `const done = arguments[arguments.length - 1];
      (async () => (${work})(...[...arguments].slice(0, -1)))()
        .then((value) => done({ json: JSON.stringify(value ?? null) }), (error) => done({ thrown: error.message ?? String(error) }));`;
    const { json, thrown } = await this.send<{ json: string; thrown?: string }>("POST", "/execute/async", {
      script,
      args,
    });
    if (thrown) throw new Error(thrown);
    return JSON.parse(json);
  }

  async screenshot(): Promise<Buffer> {
    return Buffer.from(await this.send<string>("GET", "/screenshot"), "base64");
  }

  async close(): Promise<void> {
    if (this.session) await this.send("DELETE", "").catch(() => {});
    this.session = "";
  }

  async stop(): Promise<void> {
    await this.close();
    this.server.kill();
  }
}
