import { Copy } from "lucide-react";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { showModal } from "../state/navigation";
import { copy } from "../state/toasts";

const SETUPS = {
  "Claude Code": "claude mcp add waymark -- waymark mcp",
  Codex: "codex mcp add waymark -- waymark mcp",
  "Clients with a settings file":
    '{\n  "mcpServers": {\n    "waymark": { "command": "waymark", "args": ["mcp"] }\n  }\n}',
};

export function AgentDialog() {
  return (
    <Dialog title="Connect an agent" onClose={() => showModal(null)}>
      <p className="text-muted">
        Add Waymark to your agent as an MCP server, then ask it to do a job on a site. You can watch it here. The{" "}
        <code className="code">waymark</code> command has to be on your PATH.
      </p>
      {Object.entries(SETUPS).map(([client, text]) => (
        <div key={client} className="grid gap-0.5">
          <h3 className="caption">{client}</h3>
          <div className="flex items-start rounded-control border bg-panel p-1 pl-2">
            <pre className="code flex-1 whitespace-pre-wrap py-0.5">{text}</pre>
            <IconButton icon={Copy} label={`Copy the set-up for ${client}`} onClick={() => copy(text)} />
          </div>
        </div>
      ))}
    </Dialog>
  );
}
