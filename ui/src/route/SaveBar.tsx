import { useState } from "react";
import type { RouteDetail } from "../backend";
import { queries, reread, useWrite } from "../data/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { ErrorNotice, Notice } from "../kit/Notice";
import { useCommands } from "../state/commands";
import { dismissToasts, toast } from "../state/toasts";
import { Comparison } from "./Comparison";
import { type Draft, setDraft, useDrafts } from "./drafts";
import type { Runner } from "./useRunner";

interface Props {
  route: RouteDetail;
  runner: Runner;
}

function Unsaved({ route, runner, draft }: Props & { draft: Draft }) {
  const saving = useWrite("save_route");
  /** The newest version when the review began: only what has been seen may be replaced. */
  const [reviewed, setReviewed] = useState<number | null>(null);
  const overtaken = route.version !== draft.baseVersion && !saving.isPending;

  async function saveOver(base_version: number) {
    setReviewed(null);
    const steps = draft.rows.map(({ step }) => step);
    // A run that stands still goes on with the edits, and learns them itself.
    const rehearse_with = runner.state === "paused" || runner.state === "waiting" ? undefined : runner.runSetup;
    const saved = await saving
      .mutateAsync({
        route: route.name,
        base_version,
        url: draft.url,
        declared: draft.declared,
        browser: draft.browser,
        steps,
        rehearse_with,
      })
      .catch(() => null);
    if (!saved) return reread("get_route");
    queries.setQueryData(["get_route", { route: route.name, version: null }], saved);
    // What was typed while it was being saved is still unsaved.
    const now = useDrafts.getState()[route.id];
    setDraft(route.id, now && now !== draft ? { ...now, baseVersion: saved.version } : undefined);
    dismissToasts(({ ofDraft }) => ofDraft);
    toast(`Saved as version ${saved.version}`);
  }

  function discard() {
    setDraft(route.id, undefined);
    toast("Discarded your edits", { undo: () => setDraft(route.id, draft) });
  }

  const save = () => (overtaken ? setReviewed(route.version) : saveOver(draft.baseVersion));
  useCommands([
    { label: "Save edits", keys: "Mod+S", disabled: saving.isPending, run: save },
    { label: "Discard edits", run: discard },
  ]);

  return (
    <section aria-label="Unsaved edits" className="shrink-0 border-t">
      {overtaken && (
        <Notice tone="warn">
          Version {route.version} was saved while you were editing version {draft.baseVersion}.
        </Notice>
      )}
      {saving.error?.code !== "conflict" && <ErrorNotice error={saving.error} />}
      <div className="flex items-center gap-1.5 bg-panel px-3 py-2">
        <p className="flex-1 truncate text-muted text-small">Save your edits to try and run them</p>
        <Button onClick={discard}>Discard</Button>
        <Button look="primary" keys="Mod+S" disabled={saving.isPending} onClick={save}>
          {overtaken ? "Review…" : "Save"}
        </Button>
      </div>
      {reviewed !== null && (
        <Dialog
          wide
          title="What changed while you were editing"
          onClose={() => setReviewed(null)}
          aside={<Button onClick={discard}>Discard my edits</Button>}
          submit={{ label: "Save mine over it", run: () => saveOver(reviewed) }}
        >
          <p className="text-muted">Saving yours takes these changes back. Version {reviewed} stays in the history.</p>
          <Comparison route={route.name} from={draft.baseVersion} to={reviewed} />
        </Dialog>
      )}
    </section>
  );
}

export function SaveBar({ route, runner }: Props) {
  const draft = useDrafts((drafts) => drafts[route.id]);
  return draft && <Unsaved route={route} runner={runner} draft={draft} />;
}
