import clsx from "clsx";
import { Pencil, Search, Wrench } from "lucide-react";
import { useMemo, useRef, useState } from "react";
import type { RouteSummary, RunState } from "../backend";
import { useRead } from "../data/queries";
import { Form, Input } from "../kit/fields";
import { Ago, count, matches } from "../kit/format";
import { StateIcon, stateWord } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { TwoLines, VirtualList } from "../kit/VirtualList";
import { useDrafts } from "../route/drafts";
import { useCommands } from "../state/commands";
import { show, useNavigation } from "../state/navigation";

export const searchRoutes = (routes: RouteSummary[], search: string) =>
  routes.filter(({ task, name, site }) => matches(search, `${task} ${name} ${site}`));

const open = (route: RouteSummary | undefined) => route && show({ kind: "route", name: route.name });

function RecentRuns({ states }: { states: RunState[] }) {
  const look = (state: RunState) =>
    state === "done" ? "h-2.5 bg-good" : state === "broken" ? "h-1 bg-bad" : "h-2.5 border border-edge";
  return (
    <span
      role="img"
      aria-label={`Last runs: ${states.map(stateWord).join(", ")}`}
      className="mr-1.5 inline-flex h-2.5 items-end gap-px"
    >
      {states.map((state, place) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: the place is all that a mark is
        <span key={place} className={clsx("w-1", look(state))} />
      ))}
    </span>
  );
}

function RouteRow({ route }: { route: RouteSummary }) {
  const edited = useDrafts((drafts) => Boolean(drafts[route.id]));
  const history = route.last_run_at ? (
    <>
      <RecentRuns states={route.recent} />
      <Ago at={route.last_run_at} />
    </>
  ) : (
    count(route.steps, "step")
  );
  return (
    <>
      <StateIcon state={route.recent.at(-1) ?? "idle"} className="mt-1.5 self-start" />
      <TwoLines first={route.task} second={history} />
      <span className="sr-only">on {route.site}</span>
      {edited && <Pencil role="img" aria-label="Unsaved edits" className="text-info" />}
      {route.pending_repairs > 0 && (
        <Wrench role="img" aria-label={count(route.pending_repairs, "pending repair")} className="text-warn" />
      )}
    </>
  );
}

export function RouteList() {
  const routes = useRead("list_routes", {});
  const [search, setSearch] = useState("");
  const field = useRef<HTMLInputElement>(null);
  const current = useNavigation(({ view }) => view.kind === "route" && view.name);
  const found = useMemo(() => searchRoutes(routes.data ?? [], search), [routes.data, search]);
  useCommands([{ label: "Search routes", keys: "Mod+F", run: () => field.current?.focus() }]);
  return (
    <>
      <Form onSubmit={() => open(found[0])} className="relative mx-2 mt-2 flex items-center">
        <Search className="pointer-events-none absolute left-2 text-muted" />
        <Input
          ref={field}
          aria-label="Search routes"
          placeholder="Search routes"
          value={search}
          onChange={setSearch}
          className="pl-7"
        />
      </Form>
      <div className="flex min-h-0 flex-1 flex-col">
        <Loaded query={routes} what="routes">
          {(all) => {
            if (all.length === 0)
              return <Empty title="No routes yet">Those that you or an agent teach appear here.</Empty>;
            if (found.length === 0) return <Empty title="No route matches" />;
            return (
              <VirtualList
                label="Routes"
                items={found}
                rowHeight={44}
                chosen={found.findIndex(({ name }) => name === current)}
                onChoose={open}
                groupOf={({ site }) => site}
              >
                {(route) => <RouteRow route={route} />}
              </VirtualList>
            );
          }}
        </Loaded>
      </div>
    </>
  );
}
