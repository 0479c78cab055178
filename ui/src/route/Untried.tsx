import type { RouteDetail } from "../backend";
import { Button } from "../kit/Button";
import { count } from "../kit/format";
import { Notice } from "../kit/Notice";
import type { Runner } from "./useRunner";

/** For steps that no rehearsal has come to, as when it lacked an input's value. */
export function Untried({ route, runner }: { route: RouteDetail; runner: Runner }) {
  const untried = route.details.filter(({ step }) => step.sketch && !step.sketch.held).length;
  const newest = runner.runs.data?.[0];
  if (untried === 0 || !runner.runs.data || newest?.version === route.version || runner.going || runner.hasEdits)
    return null;
  return (
    <Notice tone="info" actions={<Button onClick={runner.rehearse}>Rehearse</Button>}>
      {count(untried, "step")} {untried === 1 ? "has" : "have"} not been tried. A rehearsal sends nothing.
    </Notice>
  );
}
