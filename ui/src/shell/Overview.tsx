import { ChevronRight, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import type { Concern } from "../backend";
import { useRead } from "../data/queries";
import { Ago, count, fileName, moment, ORIGINS, sentence, whyOf } from "../kit/format";
import { type State, StateIcon, stateWord } from "../kit/Status";
import { record } from "../record/actions";
import { suggest } from "../route/useRunner";
import { show, type View } from "../state/navigation";
import { attempt } from "../state/toasts";

const LISTED = 8;

interface Item {
  state: State;
  title: string;
  text: string;
  open: () => void;
  aside?: ReactNode;
}

const going = (to: View) => () => show(to);

function itemOf(concern: Concern): Item {
  const openRoute = () => {
    const profile = concern.kind === "run" ? concern.run.profile : "profile" in concern ? concern.profile : undefined;
    if (profile) suggest(concern.route, { profile });
    show({ kind: "route", name: concern.route });
  };
  const of = (state: State, aside: string, text: string, open = openRoute) => ({
    state,
    title: concern.task,
    text,
    open,
    aside,
  });
  switch (concern.kind) {
    case "doubt":
      return of("unknown", "In doubt", `Run ${concern.run} sent “${concern.intent}”, which may have taken effect.`);
    case "unknown_row":
      return of("unknown", "Unknown row", `The write for the row “${concern.key}” may have taken effect.`);
    case "run": {
      const { state, profile } = concern.run;
      return of(state, stateWord(state) + (profile === "default" ? "" : ` in ${profile}`), whyOf(concern.run) ?? "");
    }
    case "recording":
      return of("paused", "Recording", `It was cut off after ${count(concern.steps, "step")}. Go on with it.`, () =>
        attempt(record(concern)),
      );
    case "retired":
      return of("stopped", "Retired", "It does not run until it is brought back or recorded anew.");
    case "repairs":
      return of(
        "repaired",
        "To review",
        `${count(concern.count, "repair")} to approve or reject.`,
        going({ kind: "repairs", id: concern.first }),
      );
    case "batch": {
      const { id, file, done, total, unknown } = concern.batch;
      const text = `${done} of ${count(total, "row")} of ${fileName(file)} passed${unknown ? `, ${unknown} unknown` : ""}.`;
      return of(unknown ? "unknown" : "failed", "Batch", text, going({ kind: "batches", id }));
    }
    case "delivery": {
      const { about, problem } = concern.delivery;
      return of(
        "failed",
        "Not delivered",
        `${sentence(problem ?? "it failed")}: ${about}`,
        going({ kind: "deliveries" }),
      );
    }
    case "schedule":
      return of("failed", "Schedule", sentence(concern.news), going({ kind: "schedules" }));
  }
}

function Items({ title, items, none }: { title: string; items: Item[]; none: ReactNode }) {
  return (
    <section aria-label={title} className="min-w-0">
      <h2 className="mb-1.5 font-semibold">{title}</h2>
      <ul className="divide-y overflow-hidden rounded-card border">
        {items.length === 0 && <li className="flex items-center gap-2 bg-panel px-3 py-3 text-muted">{none}</li>}
        {items.map(({ state, title, text, open, aside }, place) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: an item holds no state
          <li key={place}>
            <button type="button" onClick={open} className="flex w-full gap-2.5 px-3 py-2 text-left hover:bg-panel">
              <StateIcon state={state} className="mt-0.75" />
              <span className="min-w-0 flex-1">
                <span className="block truncate font-medium">{title}</span>
                <span className="wrap-anywhere line-clamp-2 text-muted text-small">{text}</span>
              </span>
              <span className="whitespace-nowrap text-muted text-small">{aside}</span>
              <ChevronRight className="mt-0.75 text-muted" />
            </button>
          </li>
        ))}
      </ul>
    </section>
  );
}

/** What needs a person, what ran, and what runs next. */
export function Overview({ concerns }: { concerns: Concern[] }) {
  const runs = useRead("list_runs", { route: null, state: null, origin: null, before: null, limit: LISTED }).data ?? [];
  const routes = useRead("list_routes", {}).data ?? [];
  const ran = runs.map(
    (run): Item => ({
      state: run.state,
      title: run.task,
      text: `Run ${run.id} · ${ORIGINS[run.origin]}`,
      open: going({ kind: "runs", id: run.id }),
      aside: <Ago at={run.started_at} />,
    }),
  );
  const next = (useRead("list_schedules", {}).data ?? [])
    .flatMap(({ next_at, ...schedule }) => (next_at === null ? [] : [{ ...schedule, next_at }]))
    .toSorted((a, b) => a.next_at - b.next_at)
    .slice(0, LISTED)
    .map(
      ({ route, next_at, rehearse }): Item => ({
        state: "idle",
        title: routes.find(({ name }) => name === route)?.task ?? route,
        text: moment(next_at),
        open: going({ kind: "schedules" }),
        aside: rehearse && "Rehearsal",
      }),
    );
  return (
    <>
      <Items
        title="Needs you"
        items={concerns.map(itemOf)}
        none={
          <>
            <CircleCheck className="text-good" /> Nothing needs you.
          </>
        }
      />
      <div className="grid grid-cols-2 gap-4">
        <Items title="What ran" items={ran} none="Nothing has run yet." />
        <Items title="What runs next" items={next} none="Nothing is scheduled." />
      </div>
    </>
  );
}
