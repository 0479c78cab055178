import { useState } from "react";
import type { SecretRef } from "../backend";
import { useWrite } from "../data/queries";
import { Dialog } from "../kit/Dialog";
import { Field } from "../kit/fields";

type Props = SecretRef & { onClose: () => void };

/** With an empty `name` it adds a secret. */
export function SecretDialog({ site, name: known, onClose }: Props) {
  const [name, setName] = useState(known);
  const [value, setValue] = useState("");
  const saving = useWrite("set_secret");
  const run = () => saving.mutate({ site, name, value }, { onSuccess: onClose });
  return (
    <Dialog
      title={known ? `Change ${known}` : "Add a secret"}
      onClose={onClose}
      error={saving.error}
      submit={{ label: "Save", run, busy: saving.isPending }}
    >
      {!known && (
        <Field
          label="Name"
          hint={`A step types it with {{secret:${name || "name"}}}.`}
          required
          value={name}
          onChange={setName}
        />
      )}
      <Field
        label="Value"
        hint={`It is stored encrypted, and typed only into ${site}.`}
        type="password"
        required
        value={value}
        onChange={setValue}
      />
    </Dialog>
  );
}

export function DeleteSecretDialog({ site, name, onClose }: Props) {
  const deleting = useWrite("delete_secret");
  const run = () => deleting.mutate({ site, name }, { onSuccess: onClose });
  return (
    <Dialog
      title={`Delete ${name}?`}
      onClose={onClose}
      error={deleting.error}
      submit={{ label: "Delete", run, busy: deleting.isPending }}
    >
      <p>Routes on {site} that type it will stop until it is set again. This cannot be undone.</p>
    </Dialog>
  );
}
