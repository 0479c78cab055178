import { request, type Screen } from "../backend";
import { useRead } from "../data/queries";
import { Button } from "../kit/Button";
import { Notice } from "../kit/Notice";
import { attempt } from "../state/toasts";

interface Props {
  route: string;
  /** The screen of a parked run, which offers its own ways on. */
  parked: Screen | undefined;
  onSettled: () => void;
}

/** The writes of a route that may have taken effect, and a person's word on each. */
export function Doubts({ route, parked, onSettled }: Props) {
  const concerns = useRead("list_concerns", {}).data?.filter((concern) => concern.route === route) ?? [];
  const settle = (word: Promise<unknown>) => attempt(word.then(onSettled));
  return (
    <div className="max-h-48 shrink-0 overflow-y-auto">
      {concerns.map((concern) => {
        if (concern.kind === "doubt" && concern.run !== parked?.run) {
          const lift = () => settle(request("lift_doubt", { id: concern.run }));
          return (
            <Notice key={concern.run} tone="warn" actions={<Button onClick={lift}>I have checked the site</Button>}>
              Run {concern.run} sent step {concern.step}, “{concern.intent}”, and did not finish. Until you have checked
              the site, the route does not run in the profile {concern.profile}. Its next run does every step anew.
            </Notice>
          );
        }
        if (concern.kind !== "unknown_row" || parked?.profile === concern.profile) return null;
        const { profile, key } = concern;
        const mark = (done: boolean) => () => settle(request("mark_rows", { route, profile, keys: [key], done }));
        return (
          <Notice
            key={`${profile} ${key}`}
            tone="warn"
            actions={
              <>
                <Button aria-label={`Mark as done: ${key}`} onClick={mark(true)}>
                  Mark as done
                </Button>
                <Button aria-label={`Mark as to do: ${key}`} onClick={mark(false)}>
                  Mark as to do
                </Button>
              </>
            }
          >
            The write for the row “{key}” was sent in the profile {profile}, and may have taken effect. Does the site
            have it?
          </Notice>
        );
      })}
    </div>
  );
}
