import { useOutage } from "../data/events";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";

export function Faults() {
  const { reason } = useOutage();
  const engine = useRead("hello", {});
  if (reason)
    return (
      <Notice tone="bad" details={reason}>
        The engine is not answering. Reconnecting… Your edits are kept.
      </Notice>
    );
  if (!engine.data?.browser_problem) return null;
  return (
    <Notice
      tone="warn"
      details={engine.data.browser_problem}
      actions={<Button onClick={() => engine.refetch()}>Look again</Button>}
    >
      No browser was found. Waymark needs Chrome, Chromium, Edge or Brave on this computer.
    </Notice>
  );
}
