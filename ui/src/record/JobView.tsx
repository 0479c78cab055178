import { CircleCheck, CircleDot } from "lucide-react";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { count } from "../kit/format";
import { Split } from "../kit/Split";
import { Empty, Loaded } from "../kit/states";
import { LiveView } from "../live/LiveView";
import { SigningIn } from "../sites/SigningIn";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";
import { record } from "./actions";
import { Learning } from "./Learning";
import { Recorder } from "./Recorder";

function Closed() {
  const cutOff = useRead("list_concerns", {}).data?.find((concern) => concern.kind === "recording");
  if (cutOff) {
    const goOn = (
      <Button look="primary" onClick={() => attempt(record(cutOff))}>
        Go on recording
      </Button>
    );
    return (
      <Empty icon={CircleDot} title="The recording was cut off" actions={goOn}>
        “{cutOff.task}” has kept its {count(cutOff.steps, "step")}. Nothing that it has sent is sent again.
      </Empty>
    );
  }
  return (
    <Empty
      icon={CircleCheck}
      title="This page has been closed"
      actions={<Button onClick={() => show({ kind: "start" })}>Go to Start</Button>}
    >
      If its route was saved, it is in the list.
    </Empty>
  );
}

/** A page that belongs to no saved route: a recording, a task that an agent is learning, or a sign-in. */
export function JobView({ id }: { id: number }) {
  return (
    <Loaded query={useRead("list_screens", {})} what="the page">
      {(screens) => {
        const screen = screens.find((open) => open.id === id);
        if (!screen)
          return (
            <>
              <h1 className="sr-only">Closed page</h1>
              <Closed />
            </>
          );
        return (
          <Split name="the draft" sizes={[24, 32, 50]}>
            {screen.job === "recording" ? (
              <Recorder screen={screen} />
            ) : screen.job === "sign_in" ? (
              <SigningIn screen={screen} />
            ) : (
              <Learning screen={screen} />
            )}
            <LiveView screen={screen} />
          </Split>
        );
      }}
    </Loaded>
  );
}
