import { type ReactNode, useEffect, useRef, useState } from "react";
import type { Screen } from "../backend";
import { isGoing } from "../data/progress";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { useCommands } from "../state/commands";
import { type PointingRequest, stopPointing, usePointing } from "../state/pointing";
import { BrowserBar } from "./BrowserBar";
import { QuestionDialog } from "./QuestionDialog";
import { Stage } from "./Stage";

/** `cover` is shown over the page, as a step's picture is. */
export function LiveView({ screen, cover }: { screen: Screen; cover?: ReactNode }) {
  const asked = usePointing((pointing) => pointing.asked);
  // The wanted element may be on another page, so a request to point can be put off.
  const [putOff, setPutOff] = useState<PointingRequest | null>(null);
  const browsing = asked !== null && asked === putOff;
  const address = useRef<HTMLInputElement>(null);
  const stage = useRef<HTMLDivElement>(null);
  const state = useRead("get_run", screen.run === null ? null : { id: screen.run }).data?.state;
  const shared = screen.job === "learning" || screen.job === "sign_in" || isGoing(state) || state === "broken";
  const driving = screen.driver === "person";

  useCommands([
    { label: "Stop pointing", keys: "Escape", disabled: !asked, run: stopPointing },
    {
      label: "Go into the page",
      keys: "F6",
      disabled: !driving && !asked,
      run: () => stage.current?.querySelector<HTMLElement>("textarea, button")?.focus(),
    },
  ]);
  useEffect(() => {
    if (!driving) setPutOff(null);
  }, [driving]);
  // biome-ignore lint/correctness/useExhaustiveDependencies: a request to point ends with the screen it was made on
  useEffect(() => stopPointing, [screen.id]);

  return (
    <section aria-label="Live view" className="flex min-h-0 flex-1 flex-col">
      <BrowserBar screen={screen} shared={shared} address={address} />
      {asked && (
        <Notice
          tone="info"
          actions={
            <>
              {driving && (
                <Button onClick={() => setPutOff(browsing ? null : asked)}>
                  {browsing ? "Point now" : "Browse first"}
                </Button>
              )}
              <Button keys="Escape" onClick={stopPointing}>
                Cancel
              </Button>
            </>
          }
        >
          {browsing ? "Go to the right page, then point." : asked.prompt}
        </Notice>
      )}
      <div ref={stage} className="relative min-h-0 flex-1 bg-well">
        <Stage
          key={screen.id}
          screen={screen}
          asked={browsing ? null : asked}
          onLeave={() => address.current?.focus()}
        />
        {!asked && cover}
      </div>
      {screen.question && (
        <QuestionDialog key={JSON.stringify(screen.question)} screen={screen.id} question={screen.question} />
      )}
    </section>
  );
}
