import { Ellipsis } from "lucide-react";
import { useState } from "react";
import { type RouteDetail, request } from "../backend";
import { useWrite } from "../data/queries";
import { exportRoute } from "../files/actions";
import { IconButton } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";
import { count } from "../kit/format";
import { Menu } from "../kit/Menu";
import { Badge } from "../kit/Notice";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { attempt, copy, toast } from "../state/toasts";
import { DeleteDialog, deleteRoute, dependentsOf } from "./DeleteRoute";

const showRoute = ({ name }: { name: string }) => show({ kind: "route", name });

function RenameDialog({ route, onClose }: { route: RouteDetail; onClose: () => void }) {
  const [task, setTask] = useState(route.task);
  const [name, setName] = useState(route.name);
  const rename = useWrite("rename_route");
  const run = () =>
    rename.mutate(
      { route: route.name, name, task },
      {
        onSuccess: (renamed) => {
          onClose();
          showRoute(renamed);
        },
      },
    );
  return (
    <Dialog
      title="Rename the route"
      onClose={onClose}
      error={rename.error}
      submit={{ label: "Rename", run, busy: rename.isPending }}
    >
      <Field label="Task" hint="An agent asks for the route by these words." required value={task} onChange={setTask} />
      <Field label="Name" hint="The command line and scripts use this." required value={name} onChange={setName} />
    </Dialog>
  );
}

function ForgetDialog({ route, onClose }: { route: string; onClose: () => void }) {
  const forget = useWrite("forget_rows");
  const onSuccess = (rows: number) => {
    onClose();
    toast(`Forgot ${count(rows, "row")}`);
  };
  const run = () => forget.mutate({ route }, { onSuccess });
  return (
    <Dialog
      title="Forget which rows are done?"
      onClose={onClose}
      error={forget.error}
      submit={{ label: "Forget", run, busy: forget.isPending }}
    >
      <p>The next run takes every row as new, and does its steps for each of them again. This cannot be undone.</p>
    </Dialog>
  );
}

export function RouteHeader({ route }: { route: RouteDetail }) {
  const [renaming, setRenaming] = useState(false);
  const [forgetting, setForgetting] = useState(false);
  const [dependents, setDependents] = useState<string[] | null>(null);
  const named = { route: route.name };
  const remembersRows = route.details.some(({ step: { action } }) => action.verb === "each" && action.only_new);

  async function remove() {
    const found = await dependentsOf(route);
    if (found.length > 0) setDependents(found);
    else await deleteRoute(route);
  }

  const commands = [
    { label: "Rename route…", keys: "F2", run: () => setRenaming(true) },
    { label: "Duplicate route", run: () => attempt(request("duplicate_route", named).then(showRoute)) },
    {
      label: route.published ? "Stop publishing as a tool" : "Publish as a tool for agents",
      run: () => attempt(request("set_published", { ...named, published: !route.published })),
    },
    ...(remembersRows ? [{ label: "Forget which rows are done…", run: () => setForgetting(true) }] : []),
    { label: "Export as a route file…", run: () => exportRoute(route.name, "route") },
    { label: "Export as a Playwright test…", run: () => exportRoute(route.name, "playwright") },
    { label: "Copy route name", run: () => copy(route.name) },
    { label: "Delete route", run: () => attempt(remove()) },
  ];
  useCommands(commands);
  return (
    <div className="bar pr-2">
      <h1 className="truncate font-semibold text-title" title={route.task}>
        {route.task}
      </h1>
      <Badge>v{route.version}</Badge>
      {route.published && <Badge tone="info">Published</Badge>}
      {route.retired && <Badge tone="warn">Retired</Badge>}
      <Menu commands={commands}>
        <IconButton icon={Ellipsis} label="Route actions" className="ml-auto" />
      </Menu>
      {forgetting && <ForgetDialog route={route.name} onClose={() => setForgetting(false)} />}
      {dependents && <DeleteDialog route={route} dependents={dependents} onClose={() => setDependents(null)} />}
      {renaming && <RenameDialog route={route} onClose={() => setRenaming(false)} />}
    </div>
  );
}
