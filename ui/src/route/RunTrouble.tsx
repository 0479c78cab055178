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
  const repair = () =>
    askToPoint({
      prompt: `Point at the control for “${failed?.intent}”. The run goes on from there.`,
      aim: "control",
      pick: (at) => request("repair_by_pointing", at),
    });
  return (
    <Notice
      tone={run.state === "broken" ? "bad" : run.state === "rehearsed" ? "info" : "warn"}
      actions={
        repairable && (
          <Button icon={Crosshair} onClick={repair}>
            Repair by pointing
          </Button>
        )
      }
    >
      {sentence(run.cause)}
    </Notice>
  );
}
