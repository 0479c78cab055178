import { useState } from "react";
import { request, type Screen } from "../backend";
import { Button } from "../kit/Button";
import { Empty } from "../kit/states";
import { show } from "../state/navigation";
import { attempt } from "../state/toasts";

/** Beside a page that is open for a person to sign in. */
export function SigningIn({ screen }: { screen: Screen }) {
  const [keeping, setKeeping] = useState(false);
  async function finish() {
    setKeeping(true);
    await attempt(request("finish_sign_in", { id: screen.id }).then(() => show({ kind: "sites" })));
    setKeeping(false);
  }
  return (
    <section aria-label="Signing in" className="flex min-h-0 flex-1 flex-col">
      <h1 className="bar font-semibold text-title">Sign in</h1>
      <Empty
        title={screen.driver === "person" ? "Sign in on this page" : "Take over, and sign in on this page"}
        actions={
          <Button look="primary" disabled={keeping} onClick={finish}>
            {keeping ? "Keeping the login…" : "I have signed in"}
          </Button>
        }
      >
        The profile {screen.profile} keeps the login. What you type is not recorded.
      </Empty>
    </section>
  );
}
