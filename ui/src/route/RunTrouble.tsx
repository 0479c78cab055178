import { Crosshair } from "lucide-react";
import { type RunDetail, request, type Screen } from "../backend";
import { Button } from "../kit/Button";
import { sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { askToPoint } from "../state/pointing";

/** Why the run did not reach its end, and the way on. */
export function RunTrouble({ run, screen }: { run: RunDetail; screen: Screen | undefined }) {
  if (!run.cause || run.state === "running" || run.state === "done") return null;
  const failed = run.steps.findLast(({ state }) => state === "failed");
  const repairable = run.state === "broken" && screen?.run === run.id && failed;
  // Below its first line, which is the cause, the reply has what was read and the writes that were held.
  const held = run.state === "rehearsed" && run.reply?.split("\n").slice(1).join("\n");
  const repair = (confirm: boolean) => () =>
    askToPoint({
      prompt: `Point at the control for “${failed?.intent}”. ${confirm ? "Whatever it sends will be sent." : "The run goes on from there."}`,
      aim: "control",
      pick: (at) => request("repair_by_pointing", { ...at, confirm }),
    });
  return (
    <Notice
      tone={run.state === "broken" ? "bad" : run.state === "rehearsed" ? "info" : "warn"}
      actions={
        repairable && (
          <>
            <Button icon={Crosshair} onClick={repair(false)}>
              Repair by pointing
            </Button>
            {failed.needs_confirming && <Button onClick={repair(true)}>Allow the changed write</Button>}
          </>
        )
      }
    >
      {sentence(run.cause)}
      {held && (
        <output aria-label="Held back" className="code wrap-anywhere mt-1 block whitespace-pre-line">
          {held}
        </output>
      )}
    </Notice>
  );
}
