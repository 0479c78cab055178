import { Copy, Power, RefreshCw } from "lucide-react";
import { useState } from "react";
import type { Endpoint } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Badge, Notice } from "../kit/Notice";
import { Loaded } from "../kit/states";
import { useCommands } from "../state/commands";
import { copy } from "../state/toasts";
import { Snippet } from "./Snippet";

/** The engine takes it as any free port. */
const ANY_PORT = 0;

function RenewDialog({ onClose }: { onClose: () => void }) {
  const renew = useWrite("renew_token");
  const run = () => renew.mutate({}, { onSuccess: onClose });
  return (
    <Dialog
      title="Renew the token"
      onClose={onClose}
      error={renew.error}
      submit={{ label: "Renew", run, busy: renew.isPending }}
    >
      <p>Agents that use the endpoint are disconnected until you give them the new token.</p>
    </Dialog>
  );
}

function Controls({ endpoint: { on, url, token, problem } }: { endpoint: Endpoint }) {
  const [renewing, setRenewing] = useState(false);
  const change = useWrite("set_endpoint");
  const toggle = () => change.mutate({ on: !on, port: null });
  const trouble = change.error?.message ?? problem;
  const portIsTaken = change.error ? change.error.code === "conflict" : problem !== null;
  useCommands([{ label: `Turn the endpoint ${on ? "off" : "on"}`, run: toggle }]);
  return (
    <>
      <div className="flex items-center gap-2">
        <h2 className="font-semibold">HTTP endpoint</h2>
        <Badge tone={url ? "good" : on ? "bad" : "muted"}>{url ? "Listening" : on ? "Not listening" : "Off"}</Badge>
        <Button icon={Power} className="ml-auto" onClick={toggle}>
          {on ? "Turn off" : "Turn on"}
        </Button>
      </div>
      {trouble && (
        <Notice
          tone="bad"
          details={portIsTaken ? trouble : null}
          actions={
            portIsTaken && <Button onClick={() => change.mutate({ on: true, port: ANY_PORT })}>Use a free port</Button>
          }
        >
          {portIsTaken ? "The endpoint cannot listen on its port. Another program may have it." : trouble}
        </Notice>
      )}
      {url && token ? (
        <>
          <Snippet what="the address" text={url} />
          <div className="flex flex-wrap gap-1.5">
            <Button icon={Copy} onClick={() => copy(token)}>
              Copy the token
            </Button>
            <Button icon={RefreshCw} onClick={() => setRenewing(true)}>
              Renew…
            </Button>
          </div>
        </>
      ) : (
        <p className="text-muted">
          For clients that connect by address. Only programs on this computer that hold its token get in.
        </p>
      )}
      {renewing && <RenewDialog onClose={() => setRenewing(false)} />}
    </>
  );
}

export function EndpointPanel() {
  const endpoint = useRead("get_endpoint", {});
  return (
    <section aria-label="HTTP endpoint" className="grid gap-2 p-3">
      <Loaded query={endpoint} what="the endpoint">
        {(state) => <Controls endpoint={state} />}
      </Loaded>
    </section>
  );
}
