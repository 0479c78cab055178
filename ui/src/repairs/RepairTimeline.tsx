import { type Policy, type RouteDetail, request } from "../backend";
import { useRead } from "../data/queries";
import { Select } from "../kit/fields";
import { Ago, AUTHORS } from "../kit/format";
import { StateIcon, stateWord } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { TwoLines } from "../kit/VirtualList";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";
import { REPAIR_KINDS } from "./Evidence";

const POLICIES: Record<Policy, string> = {
  try: "is used, unless its step is risky",
  ask: "is not used until I approve it",
  auto: "is used, and approved after three clean runs",
};

export function RepairTimeline({ route }: { route: RouteDetail }) {
  const repairs = useRead("list_repairs", { route: route.name, all: true });
  const setPolicy = (policy: Policy) => attempt(request("set_policy", { route: route.name, policy }));
  return (
    <>
      <div className="flex items-center gap-2 whitespace-nowrap border-b px-3 py-1.5 text-muted">
        A pending repair
        <Select
          label="A pending repair"
          className="text-ink"
          value={route.policy}
          options={POLICIES}
          onChange={setPolicy}
        />
      </div>
      <Loaded query={repairs} what="repairs">
        {(all) =>
          all.length === 0 ? (
            <Empty title="This route has never needed a repair" />
          ) : (
            <ol aria-label="Repair history" className="p-1.5">
              {all.map((repair) => (
                <li
                  key={repair.id}
                  className="relative not-last:after:absolute after:top-6 after:-bottom-0.5 after:left-3 after:w-px after:bg-line"
                >
                  <button
                    type="button"
                    onClick={() => show({ kind: "repairs", id: repair.id })}
                    className="flex w-full gap-2 rounded-control px-1.5 py-1 text-left hover:bg-well"
                  >
                    <StateIcon state={repair.state} className="mt-0.5" />
                    <TwoLines
                      first={`Step ${repair.step}: ${repair.change.before.intent}`}
                      second={
                        <>
                          {stateWord(repair.state)} · {REPAIR_KINDS[repair.change.kind]} · by {AUTHORS[repair.author]},{" "}
                          <Ago at={repair.made_at} />
                        </>
                      }
                    />
                  </button>
                </li>
              ))}
            </ol>
          )
        }
      </Loaded>
    </>
  );
}
