import { Check, CheckCheck, Crosshair, X } from "lucide-react";
import { type Repair, request } from "../backend";
import { useRead, useWrite } from "../data/queries";
import { Button, Keys } from "../kit/Button";
import { count } from "../kit/format";
import { ErrorNotice } from "../kit/Notice";
import { StateBadge } from "../kit/Status";
import { Loaded } from "../kit/states";
import { LiveView } from "../live/LiveView";
import { useRouteScreen } from "../live/useRouteScreen";
import { ACTIONS } from "../route/forms";
import { Intent } from "../route/Intent";
import { useCommands } from "../state/commands";
import { show } from "../state/navigation";
import { usePointing } from "../state/pointing";
import { attempt, toast } from "../state/toasts";
import { Evidence } from "./Evidence";

function Review({ repair, onDecided }: { repair: Repair; onDecided: () => void }) {
  const { id, change } = repair;
  const run = useRead("get_run", repair.run === null ? null : { id: repair.run }).data;
  const { screen, point } = useRouteScreen({
    route: repair.route,
    profile: run?.profile ?? null,
    inputs: run?.inputs ?? {},
  });
  const pointing = usePointing(({ asked }) => asked !== null) && screen;
  const approving = useWrite("approve_repair");
  const rejecting = useWrite("reject_repair");
  const approvingAll = useWrite("approve_repairs");
  const writes = [approving, approvingAll, rejecting];
  const error = writes.find((write) => write.error)?.error;
  const disabled = repair.state !== "pending" || Boolean(pointing) || writes.some((write) => write.isPending);
  const ids = [id, ...repair.shared_with.map((other) => other.id)];
  const aim = ACTIONS[(change.after ?? change.before).action.verb].aim;

  const decided = (word: string) => ({
    onSuccess: () => {
      toast(`${word} the repair of step ${repair.step} of “${repair.task}”`);
      onDecided();
    },
  });
  /** A control that a person has chosen has never been worked, so it is rehearsed as an edit is. */
  function rehearseIfUntried() {
    if (!change.after?.sketch) return;
    const setup = { route: repair.route, inputs: run?.inputs ?? {}, profile: run?.profile ?? null };
    attempt(request("start_run", { ...setup, pause_before: null, restart: false, dry_run: false, rehearse: true }));
    show({ kind: "route", name: repair.route });
  }
  const approve = {
    label: "Approve the repair",
    keys: "A",
    disabled,
    run: () => approving.mutateAsync({ id }, decided("Approved")).then(rehearseIfUntried, () => {}),
  };
  const approveAll = {
    label: "Approve every repair of this control",
    disabled: disabled || ids.length === 1,
    run: () => approvingAll.mutate({ ids }, decided(`Approved ${count(ids.length - 1, "like repair")}, and`)),
  };
  const reject = {
    label: "Reject the repair",
    keys: "R",
    disabled,
    run: () => rejecting.mutate({ id }, decided("Rejected")),
  };
  const redirect = {
    label: "Choose another control",
    keys: "C",
    disabled: disabled || !aim,
    run: () =>
      aim &&
      point({
        prompt: `Point at the control for “${change.before.intent}”.`,
        aim,
        pick: async (at) => show({ kind: "repairs", id: (await request("redirect_repair", { repair: id, at })).id }),
      }),
  };
  useCommands([approve, approveAll, reject, redirect]);

  return (
    <section aria-label="Repair" className="flex min-h-0 flex-1 flex-col">
      <div className="bar pr-2">
        <h2 className="truncate font-semibold text-title">
          <Intent text={change.before.intent} />
        </h2>
        <StateBadge state={repair.state} />
        <Button className="ml-auto" onClick={() => show({ kind: "route", name: repair.route })}>
          Open the route
        </Button>
      </div>
      {pointing ? <LiveView screen={pointing} /> : <Evidence repair={repair} />}
      <ErrorNotice error={error} />
      {repair.state === "pending" && !pointing && (
        <div className="flex shrink-0 flex-wrap gap-1.5 border-t bg-panel px-4 py-2">
          <Button look="primary" icon={Check} aria-keyshortcuts="A" disabled={disabled} onClick={approve.run}>
            Approve <Keys keys="A" className="text-on-accent" />
          </Button>
          {ids.length > 1 && (
            <Button icon={CheckCheck} disabled={disabled} onClick={approveAll.run}>
              Approve all {ids.length}
            </Button>
          )}
          <Button icon={X} aria-keyshortcuts="R" disabled={disabled} onClick={reject.run}>
            Reject <Keys keys="R" />
          </Button>
          <Button icon={Crosshair} aria-keyshortcuts="C" disabled={redirect.disabled} onClick={redirect.run}>
            {redirect.label} <Keys keys="C" />
          </Button>
        </div>
      )}
    </section>
  );
}

export function RepairPane({ id, onDecided }: { id: number; onDecided: () => void }) {
  return (
    <Loaded query={useRead("get_repair", { id })} what="the repair">
      {(repair) => <Review repair={repair} onDecided={onDecided} />}
    </Loaded>
  );
}
