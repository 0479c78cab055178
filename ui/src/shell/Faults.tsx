import { useOutage } from "../data/events";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";

export function Faults() {
  const { reason } = useOutage();
  const engine = useRead("hello", {});
  if (reason) return <Notice tone="bad">{reason} Reconnecting… Your edits are kept.</Notice>;
  if (!engine.data?.browser_problem) return null;
  return (
    <Notice tone="warn" actions={<Button onClick={() => engine.refetch()}>Look again</Button>}>
      {engine.data.browser_problem}
    </Notice>
  );
}
