import { CircleCheck } from "lucide-react";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Split } from "../kit/Split";
import { Empty, Loaded } from "../kit/states";
import { LiveView } from "../live/LiveView";
import { SigningIn } from "../sites/SigningIn";
import { show } from "../state/navigation";
import { Learning } from "./Learning";
import { Recorder } from "./Recorder";

/** A page that belongs to no saved route: a recording, a task that an agent is learning, or a sign-in. */
export function JobView({ id }: { id: number }) {
  return (
    <Loaded query={useRead("list_screens", {})} what="the page">
      {(screens) => {
        const screen = screens.find((open) => open.id === id);
        if (!screen) {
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
