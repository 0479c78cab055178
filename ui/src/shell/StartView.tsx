import { Bot, CircleDot, type LucideIcon, Play } from "lucide-react";
import type { ReactNode } from "react";
import { useRead, useWrite } from "../data/queries";
import { Button } from "../kit/Button";
import { ErrorNotice } from "../kit/Notice";
import { Loaded } from "../kit/states";
import { suggest } from "../route/useRunner";
import { keysLabel } from "../state/commands";
import { show, showModal } from "../state/navigation";
import { Overview } from "./Overview";

function Way({
  icon: Icon,
  title,
  children,
  action,
}: {
  icon: LucideIcon;
  title: string;
  children: string;
  action: ReactNode;
}) {
  return (
    <li className="flex flex-col items-start gap-1 rounded-card border bg-panel p-4">
      <Icon className="mb-2 size-5! text-accent" />
      <h2 className="font-semibold text-title">{title}</h2>
      <p className="mb-3 flex-1 text-muted">{children}</p>
      {action}
    </li>
  );
}

function Ways() {
  const demo = useWrite("open_demo");
  const tryDemo = () =>
    demo.mutate(
      { design: null },
      {
        onSuccess: ({ route, inputs }) => {
          suggest(route, { inputs });
          show({ kind: "route", name: route });
        },
      },
    );
  return (
    <>
      <ul className="grid grid-cols-3 gap-3">
        <Way
          icon={Play}
          title="See it work"
          action={
            <Button look="primary" disabled={demo.isPending} onClick={tryDemo}>
              {demo.isPending ? "Learning the demo…" : "Try the demo"}
            </Button>
          }
        >
          A small billing site on this computer, with a route that signs in and downloads an invoice.
        </Way>
        <Way
          icon={CircleDot}
          title="Show it how"
          action={<Button onClick={() => showModal("record")}>Record a route</Button>}
        >
          Do the job in the live view with mouse and keyboard. The steps are written for you.
        </Way>
        <Way
          icon={Bot}
          title="Let an agent teach it"
          action={<Button onClick={() => show({ kind: "agents" })}>Connect an agent</Button>}
        >
          Any MCP client can learn a route once, and then run it with a single call.
        </Way>
      </ul>
      <ErrorNotice error={demo.error} />
    </>
  );
}

export function StartView() {
  const routes = useRead("list_routes", {}).data;
  return (
    <Loaded query={useRead("list_concerns", {})} what="the overview">
      {(concerns) =>
        routes &&
        (routes.length + concerns.length > 0 ? (
          <>
            <h1 className="bar font-semibold text-title">Start</h1>
            <div className="min-h-0 flex-1 overflow-y-auto">
              <div className="mx-auto grid max-w-232 grid-cols-1 gap-5 p-5">
                <Overview concerns={concerns} />
                <Ways />
              </div>
            </div>
          </>
        ) : (
          <div className="m-auto grid max-w-208 gap-6 overflow-y-auto p-8">
            <div>
              <h1 className="font-semibold text-display leading-9 tracking-tight">
                Do a browser task once. Replay it any time.
              </h1>
              <p className="mt-1 max-w-150 text-muted text-title leading-6">
                Waymark saves the task as a route and checks every step when it replays. If the site has changed, it
                repairs the step or stops and tells you why.
              </p>
            </div>
            <Ways />
            <p className="text-muted">Press {keysLabel("Mod+K")} to find any command or route.</p>
          </div>
        ))
      }
    </Loaded>
  );
}
