import { Plus, Send, Trash2 } from "lucide-react";
import { useState } from "react";
import { type Delivery, type Notifier, type Receiver, request } from "../backend";
import { useRead } from "../data/queries";
import { Button, IconButton } from "../kit/Button";
import { Ago, fileName, sentence } from "../kit/format";
import { Badge } from "../kit/Notice";
import { Empty, Loaded } from "../kit/states";
import { type Column, Table } from "../kit/Table";
import { useCommands } from "../state/commands";
import { attempt, toast } from "../state/toasts";
import { NotifierDialog, OCCASIONS } from "./NotifierDialog";

const STATES = { delivered: ["good", "Delivered"], waiting: ["warn", "Waiting"], failed: ["bad", "Failed"] } as const;

/** The rest of a webhook's address is often its key. */
function named(to: Receiver) {
  if (to.kind === "webhook") return `Webhook at ${new URL(to.url).host}`;
  return to.kind === "command" ? to.line : fileName(to.path);
}

function Task({ route }: { route: string }) {
  return useRead("list_routes", {}).data?.find(({ name }) => name === route)?.task ?? route;
}

function Entry({ notifier: { id, ...notifier } }: { notifier: Notifier }) {
  async function remove() {
    await request("delete_notifier", { id });
    toast("Deleted a notifier", { undo: () => attempt(request("add_notifier", notifier)) });
  }
  return (
    <li className="grid grid-cols-[1fr_1fr_1fr_auto] items-center gap-4 border-b py-1.5 pr-2 pl-3">
      <p className="truncate font-semibold">
        <Task route={notifier.route} />
      </p>
      <p>{OCCASIONS[notifier.on]}</p>
      <p className="truncate text-muted">{named(notifier.to)}</p>
      <IconButton icon={Trash2} label={`Delete notifier ${id}`} onClick={() => attempt(remove())} />
    </li>
  );
}

const COLUMNS: Column<Delivery>[] = [
  { title: "State", cell: ({ state }) => <Badge tone={STATES[state][0]}>{STATES[state][1]}</Badge> },
  { title: "When", cell: ({ made_at }) => <Ago at={made_at} /> },
  { title: "Route", cell: ({ route }) => <Task route={route} /> },
  { title: "To", cell: ({ to }) => named(to) },
  {
    title: "What",
    cell: ({ id, about, problem }) => (
      <div className="flex items-center justify-between gap-3">
        <p className="wrap-anywhere">
          {about}
          {problem && <span className="block text-small text-warn">{sentence(problem)}</span>}
        </p>
        {problem && <Button onClick={() => attempt(request("retry_delivery", { id }))}>Try now</Button>}
      </div>
    ),
  },
];

export function DeliveriesView() {
  const notifiers = useRead("list_notifiers", {}).data ?? [];
  const deliveries = useRead("list_deliveries", {});
  const [isAdding, setAdding] = useState(false);
  useCommands([{ label: "New notifier…", run: () => setAdding(true) }]);
  return (
    <>
      <div className="bar pr-2">
        <h1 className="flex-1 font-semibold text-title">Deliveries</h1>
        <Button icon={Plus} onClick={() => setAdding(true)}>
          New notifier
        </Button>
      </div>
      <ul aria-label="Notifiers" className="max-h-64 shrink-0 overflow-y-auto">
        {notifiers.map((notifier) => (
          <Entry key={notifier.id} notifier={notifier} />
        ))}
      </ul>
      <Loaded query={deliveries} what="deliveries">
        {(all) =>
          all.length === 0 ? (
            <Empty icon={Send} title="Nothing has been handed on yet">
              A notifier tells a webhook or a command how a route's runs end. What it is told shows here, as do the rows
              that are added to files.
            </Empty>
          ) : (
            <Table label="Deliveries" columns={COLUMNS} rows={all} className="flex-1" />
          )
        }
      </Loaded>
      {isAdding && <NotifierDialog onClose={() => setAdding(false)} />}
    </>
  );
}
