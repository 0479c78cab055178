import { useRun } from "../data/progress";
import { useRead } from "../data/queries";
import { LiveView } from "../live/LiveView";
import { RunTrouble } from "../route/RunTrouble";

/** The page that a broken row waits on, with the means to repair its step. */
export function RowRepair({ run: id }: { run: number }) {
  const { run } = useRun(id);
  const screen = useRead("list_screens", {}).data?.find((shown) => shown.run === id);
  return (
    <section aria-label="Repair" className="flex min-h-0 flex-1 flex-col">
      {run && <RunTrouble run={run} screen={screen} />}
      {screen && <LiveView screen={screen} />}
    </section>
  );
}
