import { Inbox } from "lucide-react";
import { useState } from "react";
import type { Repair } from "../backend";
import { useRead } from "../data/queries";
import { Checkbox } from "../kit/fields";
import { Ago } from "../kit/format";
import { Split } from "../kit/Split";
import { StateIcon } from "../kit/Status";
import { Empty, Loaded } from "../kit/states";
import { TwoLines, VirtualList } from "../kit/VirtualList";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { RepairPane } from "./RepairPane";

const choose = (repair: Repair | undefined) => show({ kind: "repairs", id: repair?.id });

export function RepairsView({ id }: { id: number | undefined }) {
  const [all, setAll] = useState(false);
  const query = useRead("list_repairs", { route: null, all });
  // A repair may build on an older one, which has to be decided on first.
  const repairs = (all ? query.data : query.data?.toReversed()) ?? [];
  // Fixed once shown, so that a repair that arrives just then is never the one that a key approves.
  const [first, setFirst] = useState<number>();
  if (first === undefined && repairs[0]) setFirst(repairs[0].id);
  const chosen = id ?? first;
  const at = repairs.findIndex((repair) => repair.id === chosen);
  const [previous, next] = [repairs[at - 1], repairs[at + 1]];
  useCommands([
    { label: "Next repair", keys: "J", disabled: !next, run: () => choose(next) },
    { label: "Previous repair", keys: "K", disabled: !previous, run: () => choose(previous) },
  ]);

  return (
    <Split name="the repairs" sizes={[22, 29, 45]}>
      <section aria-label="Inbox" className="flex min-h-0 flex-1 flex-col">
        <div className="bar justify-between">
          <h1 className="font-semibold text-title">Repairs</h1>
          <Checkbox checked={all} onChange={setAll}>
            Show decided
          </Checkbox>
        </div>
        <Loaded query={query} what="repairs">
          {() =>
            repairs.length === 0 ? (
              <Empty title={all ? "No repairs yet" : "Nothing to review"} />
            ) : (
              <VirtualList label="Repairs" items={repairs} rowHeight={44} chosen={at} onChoose={choose}>
                {(repair) => (
                  <>
                    <StateIcon state={repair.state} className="mt-1.5 self-start" />
                    <TwoLines
                      first={repair.change.before.intent}
                      second={
                        <>
                          <Ago at={repair.made_at} /> · {repair.task}
                        </>
                      }
                    />
                  </>
                )}
              </VirtualList>
            )
          }
        </Loaded>
      </section>
      {chosen === undefined ? (
        <Empty icon={Inbox} title="Repairs wait here for your decision">
          When a site changes and a step is given another control, you see the old and the new side by side.
        </Empty>
      ) : (
        <RepairPane key={chosen} id={chosen} onDecided={() => choose(next ?? previous ?? repairs[at])} />
      )}
    </Split>
  );
}
