import { Play } from "lucide-react";
import type { BatchSummary } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { Button } from "../kit/Button";
import { count, fileName } from "../kit/format";
import { ErrorNotice, Notice } from "../kit/Notice";
import { show } from "../state/navigation";

/** The route's newest batch, while that is running or has stopped with rows left. */
export function useRouteBatch(route: string): BatchSummary | undefined {
  const batches = useRead("list_batches", {}).data?.filter((batch) => batch.route === route);
  const newest = batches?.find(({ state }) => state === "running") ?? batches?.[0];
  return newest?.state === "running" || (newest?.state === "stopped" && !newest.dry_run) ? newest : undefined;
}

export function RouteBatch({ batch: { id, file, state, done, total } }: { batch: BatchSummary }) {
  const resuming = useWrite("resume_batch");
  const running = state === "running";
  const actions = (
    <>
      {!running && (
        <Button icon={Play} disabled={resuming.isPending} onClick={() => resuming.mutate({ id })}>
          Resume the batch
        </Button>
      )}
      <Button onClick={() => show({ kind: "batches", id })}>Show its rows</Button>
    </>
  );
  return (
    <>
      <Notice tone="info" actions={actions}>
        The batch of {fileName(file)} {running ? "is running" : "has stopped"}, with {done} of {count(total, "row")}{" "}
        passed.{running && " Pause and Stop let the rows in progress finish."}
      </Notice>
      <ErrorNotice error={resuming.error} />
    </>
  );
}
