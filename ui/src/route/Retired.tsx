import { type RouteDetail, request } from "../backend";
import { reread } from "../data/queries";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";

export function Retired({ route: { name, task, url, version }, profile }: { route: RouteDetail; profile: string }) {
  async function record() {
    const { id } = await request("start_recording", { task, url, profile: profile || null });
    await reread("list_screens");
    show({ kind: "screen", id });
  }
  return (
    <Notice
      tone="warn"
      actions={
        <>
          <Button onClick={() => attempt(request("restore_version", { route: name, version }))}>Bring it back</Button>
          <Button onClick={() => attempt(record())}>Record it anew</Button>
        </>
      }
    >
      This route is retired, and does not run. Bring it back to repair it step by step, or record it anew. Both keep its
      name and history.
    </Notice>
  );
}
