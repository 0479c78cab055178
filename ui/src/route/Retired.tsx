import { type RouteDetail, request } from "../backend";

import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { record } from "../record/actions";
import { attempt } from "../state/toasts";

export function Retired({ route: { name, task, url, version }, profile }: { route: RouteDetail; profile: string }) {
  return (
    <Notice
      tone="warn"
      actions={
        <>
          <Button onClick={() => attempt(request("restore_version", { route: name, version }))}>Bring it back</Button>
          <Button onClick={() => attempt(record({ task, url, profile: profile || null }))}>Record it anew</Button>
        </>
      }
    >
      This route is retired, and does not run. Bring it back to repair it step by step, or record it anew. Both keep its
      name and history.
    </Notice>
  );
}
