import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";
import { ProfileField } from "../kit/ProfileField";
import { showModal } from "../state/navigation";
import { record } from "./actions";

export function RecordDialog() {
  const [task, setTask] = useState("");
  const [url, setUrl] = useState("");
  const [profile, setProfile] = useState("");
  const start = useMutation({ mutationFn: record });
  const run = () => start.mutate({ task, url, profile: profile || null });
  return (
    <Dialog
      title="Record a route"
      onClose={() => showModal(null)}
      error={start.error}
      submit={{ label: start.isPending ? "Opening the site…" : "Start recording", run, busy: start.isPending }}
    >
      <Field label="Task" placeholder="Download the invoice" required value={task} onChange={setTask} />
      <Field label="Start address" placeholder="https://billing.example" required value={url} onChange={setUrl} />
      <ProfileField
        hint="A profile keeps its own sign-ins. A new name makes a new one."
        value={profile}
        onChange={setProfile}
      />
    </Dialog>
  );
}
