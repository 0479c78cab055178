import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { EngineError, login, request } from "../backend";
import { reread } from "../data/queries";
import { Button } from "../kit/Button";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";
import { sentence } from "../kit/format";
import { Notice } from "../kit/Notice";
import { ProfileField } from "../kit/ProfileField";
import { show } from "../state/navigation";

async function openInLiveView(url: string, profile: string) {
  const reply = await request("call", {
    task: "Sign in",
    purpose: "sign_in",
    origin: "studio",
    url,
    profile,
    inputs: {},
    same_as: null,
    steps: null,
    save: false,
    run: null,
    dry_run: false,
    rehearse: false,
    each: null,
    folder: null,
    patience_ms: null,
  });
  const screen = (await request("list_screens", {})).findLast(
    (open) => open.job === "sign_in" && open.profile === profile,
  );
  if (reply.status !== "waiting" || !screen)
    throw new EngineError("invalid", sentence(reply.text.replace(/^\w+: /, "")));
  await request("set_driver", { screen: screen.id, driver: "person" });
  await reread("list_screens");
  show({ kind: "screen", id: screen.id });
}

export function SignInDialog(props: { url: string; profile: string; onClose: () => void }) {
  const [url, setUrl] = useState(props.url);
  const [profile, setProfile] = useState(props.profile);
  const opening = useMutation({
    mutationFn: (where: "window" | "view") => (where === "window" ? login : openInLiveView)(url, profile || "default"),
    onSuccess: props.onClose,
  });
  return (
    <Dialog
      title="Sign in by hand"
      onClose={props.onClose}
      error={opening.error}
      aside={
        <Button disabled={opening.isPending || !url} onClick={() => opening.mutate("window")}>
          In a browser window
        </Button>
      }
      submit={{ label: "In the live view", run: () => opening.mutate("view"), busy: opening.isPending }}
    >
      <Field label="Address" placeholder="https://example.com/" required value={url} onChange={setUrl} />
      <ProfileField
        hint="It keeps the login for later runs. A new name makes a new profile."
        value={profile}
        onChange={setProfile}
      />
      {opening.isPending && opening.variables === "window" && (
        <Notice tone="info">Sign in in the browser that opens, then quit it.</Notice>
      )}
    </Dialog>
  );
}
