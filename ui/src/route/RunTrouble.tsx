import { Check, Crosshair, Hand, KeyRound } from "lucide-react";
import { useState } from "react";
import { type Caution, type RepairByPointing, type RunDetail, request, type Screen, type Setback } from "../backend";
import { useWrite } from "../data/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { readable, sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { SecretDialog } from "../sites/secrets";
import { show } from "../state/navigation";
import { askToPoint } from "../state/pointing";
import { attempt } from "../state/toasts";

type Asked = Caution & { repair: RepairByPointing };

function CautionDialog({
  asked: { control, may_repeat, repair },
  onClose,
}: {
  asked: Asked;
  onClose: (next: Asked | null) => void;
}) {
  const pressing = useWrite("repair_by_pointing");
  // The engine asks anew if another control has come to lie there.
  const run = () =>
    pressing.mutate({ ...repair, sure_of: control }, { onSuccess: (next) => onClose(next && { ...next, repair }) });
  return (
    <Dialog
      title={may_repeat ? "Send it a second time?" : "This may not be undone"}
      onClose={() => onClose(null)}
      error={pressing.error}
      submit={{ label: may_repeat ? "Send it again" : "Go ahead", destroys: may_repeat, run, busy: pressing.isPending }}
    >
      <p>
        Waymark is about to use the {readable(control)} on the real site.{" "}
        {may_repeat
          ? "The step may have taken effect already. If it has, the site will get it twice."
          : "Go ahead only if that is what the step is for."}
      </p>
    </Dialog>
  );
}

function Repairing({ run, setback, screen }: { run: RunDetail; setback: Setback; screen: Screen }) {
  const [asked, setAsked] = useState<Asked | null>(null);
  const failed = run.steps.find(({ state }) => state === "failed");
  const repair = (confirm: boolean) => () =>
    askToPoint({
      prompt: `Point at the control for “${failed?.intent}”. ${confirm ? "Whatever it sends will be sent." : "The run goes on from there."}`,
      aim: "control",
      pick: async (at) => {
        const caution = await request("repair_by_pointing", { ...at, confirm });
        setAsked(caution && { ...caution, repair: { ...at, confirm } });
      },
    });
  const accept = () =>
    askToPoint({
      prompt: "Point at the text that shows that it worked. Nothing is sent again, and the run goes on.",
      aim: "value",
      pick: (at) => request("accept_by_pointing", at),
    });
  return (
    <>
      {(setback.was_sent || screen.worked_by_hand) && (
        <Button icon={Check} onClick={accept}>
          It did work
        </Button>
      )}
      {setback.remedy?.kind === "point" && (
        <Button icon={Crosshair} onClick={repair(false)}>
          Repair by pointing
        </Button>
      )}
      {failed?.needs_confirming && <Button onClick={repair(true)}>Allow the changed write</Button>}
      {asked && <CautionDialog asked={asked} onClose={setAsked} />}
    </>
  );
}

/** The buttons that let a waiting run go on. */
function Waiting({
  run,
  setback: { remedy },
  screen,
}: {
  run: RunDetail;
  setback: Setback;
  screen: Screen | undefined;
}) {
  const [storing, setStoring] = useState(false);
  const resume = () => screen && attempt(request("control_run", { run: run.id, command: { kind: "resume" } }));
  switch (remedy?.kind) {
    case "approve":
      return <Button onClick={() => show({ kind: "repairs", id: remedy.repair })}>Review the repair</Button>;
    case "take_over":
      return screen ? (
        screen.driver === "job" && (
          <Button icon={Hand} onClick={() => attempt(request("set_driver", { screen: screen.id, driver: "person" }))}>
            Do it by hand
          </Button>
        )
      ) : (
        <Button onClick={() => show({ kind: "sites" })}>Go to Sites to sign in</Button>
      );
    case "store_secret":
      return (
        <>
          <Button icon={KeyRound} onClick={() => setStoring(true)}>
            Store the secret
          </Button>
          {storing && (
            <SecretDialog
              {...remedy}
              title={`Store ${remedy.name}`}
              onSaved={resume}
              onClose={() => setStoring(false)}
            />
          )}
        </>
      );
    default:
      return null;
  }
}

/** Why the run did not reach its end, and the way on. */
export function RunTrouble({ run, screen: newest }: { run: RunDetail; screen: Screen | undefined }) {
  const { cause, setback, state } = run;
  if (!cause || state === "running" || state === "done") return null;
  if (!setback) {
    // The reply also has what was read, which the result shows.
    const held = state === "rehearsed" && run.reply?.match(/^[A-Z]+ [^=].*/gm)?.join("\n");
    return (
      <Notice tone={state === "broken" ? "bad" : state === "rehearsed" ? "info" : "warn"}>
        {sentence(cause).replace(/\.?$/, ".")}{" "}
        {held && (
          <output aria-label="Held back" className="code wrap-anywhere mt-1 block whitespace-pre-line">
            {held}
          </output>
        )}
      </Notice>
    );
  }
  const screen = newest?.run === run.id ? newest : undefined;
  const actions =
    state === "waiting" ? (
      <Waiting run={run} setback={setback} screen={screen} />
    ) : (
      state === "broken" && screen && <Repairing run={run} setback={setback} screen={screen} />
    );
  return (
    <Notice tone={state === "broken" ? "bad" : "warn"} details={readable(cause)} actions={actions}>
      {setback.step && <p className="font-medium">{setback.step}</p>}
      <p>{sentence(setback.sentence)}</p>
      {setback.was_sent && <p className="mt-1 font-medium">It was sent, and may have taken effect.</p>}
      {setback.refusal && <p className="mt-1">Your pointing did not repair it. {sentence(setback.refusal)}</p>}
    </Notice>
  );
}
